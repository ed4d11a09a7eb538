//! A `.world`: which maps it has, and where each of them is.

use std::path::Path;

use glam::Vec2;

use super::{FileKind, parse_file};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted};
use crate::files::{self, Files, Found};
use crate::import::intake::Intake;
use crate::import::tiled::join::Joiner;
use crate::import::tiled::raw::Field;
use crate::import::{Imported, LevelAddress, ListedLevel, Scope, limits, overlaps};
use crate::map::Orientation;

pub(in crate::import::tiled) const EXTENSION: &str = "world";
const MOST_PATTERNS: usize = 100;
const LEFT_OUT: &str = "it is left out of the world";

struct PlacedMap {
    /// As the world names it.
    name: String,
    file: Found,
    origin: Vec2,
}

pub(in crate::import::tiled) fn list(files: &dyn Files, path: &Path) -> Result<Vec<ListedLevel>> {
    let maps = placed_maps(&mut Intake::new(files), path)?.into_iter().filter(|map| map.file.exists);
    let rooms = maps.map(|map| ListedLevel {
        name: map.name,
        address: LevelAddress::of(map.file.path),
        scope: Scope::Room,
    });
    Ok([ListedLevel { scope: Scope::World, ..ListedLevel::of(path) }].into_iter().chain(rooms).collect())
}

pub(in crate::import::tiled) fn load(files: &dyn Files, address: &LevelAddress) -> Result<Imported> {
    let path = &address.file;
    let mut intake = Intake::new(files);
    let mut joiner = Joiner::default();
    let mut first_fault = None;
    for placed in placed_maps(&mut intake, path)? {
        intake.follow(&placed.file, &placed.name, |finding| finding.in_file(path));
        match load_room(files, &placed, address) {
            Ok(room) => {
                intake.checksum.update(&room.fingerprint.to_le_bytes());
                intake.sources.extend(room.sources);
                for diagnostic in room.diagnostics {
                    intake.warn(Diagnostic { at: diagnostic.at.map(|at| at + placed.origin), ..diagnostic });
                }
                joiner
                    .add(&placed.file.path, placed.origin, room.map)
                    .map_err(|error| error.in_file(path))?;
            }
            Err(fault) => {
                first_fault.get_or_insert_with(|| fault.clone().with_severity(Severity::Error));
                let warning = match fault.kind {
                    Code::MissingFile => fault,
                    Code::NotOrthogonal => fault.with_severity(Severity::Note),
                    _ => fault.recoded(Code::BrokenFile),
                };
                intake.warn(warning.with_consequence(LEFT_OUT));
            }
        }
    }
    let Some(mut map) = joiner.finish() else {
        let message = "the world lists no map, and its patterns match none";
        return Err(first_fault.unwrap_or_else(|| Diagnostic::new(Code::BadField, message).in_file(path)));
    };
    for finding in overlaps::findings(&map) {
        intake.warn(finding.in_file(path));
    }
    intake.images = std::mem::take(&mut map.images);
    Ok(intake.finish(map))
}

fn load_room(files: &dyn Files, placed: &PlacedMap, world: &LevelAddress) -> Result<Imported> {
    if !placed.file.exists {
        let message = format!("the map {} is missing", quoted(&placed.name));
        return Err(Diagnostic::new(Code::MissingFile, message).in_file(&world.file));
    }
    let room = super::load(files, &placed.file.path, world.editor_project.as_deref())?;
    if room.map.orientation != Orientation::Orthogonal {
        let message = format!("this map is {}", room.map.orientation.name());
        return Err(Diagnostic::new(Code::NotOrthogonal, message).in_file(&placed.file.path));
    }
    Ok(room)
}

fn placed_maps(intake: &mut Intake<'_>, path: &Path) -> Result<Vec<PlacedMap>> {
    let mut warnings = Vec::new();
    intake.sources.insert(path.to_owned());
    let file = parse_file(intake.files, path, FileKind::World, &mut warnings, &mut intake.checksum)?;
    let maps = read_maps(intake.files, path, &Field::root(&file)).map_err(|error| error.in_file(path))?;
    for warning in warnings.into_iter().chain(file.take_warnings()) {
        intake.warn(warning.in_file(path));
    }
    Ok(maps)
}

fn read_maps(files: &dyn Files, path: &Path, root: &Field<'_>) -> Result<Vec<PlacedMap>> {
    let listed = root.get("maps");
    let patterns = root.get("patterns");
    let too_many = || {
        listed.finding(
            Code::OverLimit,
            format!("a world may have up to {} maps and {MOST_PATTERNS} patterns", limits::ROOMS),
        )
    };
    if listed.items()?.count() > limits::ROOMS || patterns.items()?.count() > MOST_PATTERNS {
        return Err(too_many());
    }
    let mut maps = Vec::new();
    for entry in listed.tables()? {
        let name = entry.get("fileName").text()?;
        if name.is_empty() {
            return Err(entry.get("fileName").missing());
        }
        maps.push(PlacedMap {
            file: files::find(files, path, &name),
            name,
            origin: entry.vec2("x", "y", 0.0)?,
        });
    }
    let mut taken: std::collections::BTreeSet<_> = maps.iter().map(|map| map.file.path.clone()).collect();
    for pattern in patterns.tables()? {
        // An entry of its own comes before any pattern.
        maps.extend(
            matches_of(files, path, &pattern)?.into_iter().filter(|map| taken.insert(map.file.path.clone())),
        );
    }
    if maps.len() > limits::ROOMS { Err(too_many()) } else { Ok(maps) }
}

fn matches_of(files: &dyn Files, path: &Path, pattern: &Field<'_>) -> Result<Vec<PlacedMap>> {
    let written = pattern.get("regexp");
    let expression = regex::Regex::new(&written.text()?)
        .map_err(|error| written.finding(Code::BadField, format!("this pattern cannot be used: {error}")))?;
    if expression.captures_len() != 3 {
        return Err(written.finding(Code::BadField, "a pattern needs exactly two captures, for x and y"));
    }
    let multiplier = pattern.vec2("multiplierX", "multiplierY", 1.0)?.as_dvec2();
    let offset = pattern.vec2("offsetX", "offsetY", 0.0)?.as_dvec2();
    let mut maps = Vec::new();
    for name in files.list(path.parent().unwrap_or(Path::new(""))) {
        let Some(captures) = expression.captures(&name) else { continue };
        // As in Tiled, a capture that is no number counts as 0.
        let number = |group: usize| {
            captures.get(group).and_then(|text| text.as_str().parse::<i32>().ok()).unwrap_or(0)
        };
        let origin = glam::ivec2(number(1), number(2)).as_dvec2() * multiplier + offset;
        let file = files::find(files, path, &name);
        // A pattern is not anchored, so it also matches a map's backup and its picture.
        if super::super::IMPORTER.holds_levels(files, &file.path)
            && !files::has_extension(&file.path, &[EXTENSION])
        {
            let origin = Vec2::new(written.within_reach(origin.x)?, written.within_reach(origin.y)?);
            maps.push(PlacedMap { name, file, origin });
        }
    }
    Ok(maps)
}

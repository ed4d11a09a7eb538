//! LDtk's projects, from 0.9 to 1.5. The tiles of auto-layers are in the file, so no rule of LDtk's is ever run.

mod entities;
mod layers;
mod layout;
mod locate;
mod project;
mod schema;
#[cfg(test)]
mod tests;
mod tilesets;

use std::path::Path;

use glam::IVec2;

use self::layers::Builder;
use self::project::{LdtkProject, parse};
use self::schema::LevelData;
use super::intake::Intake;
use super::{EditorWords, Extract, Imported, Importer, LevelAddress, overlaps};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, quoted};
use crate::files::{self, Files};
use crate::map::{Map, Room, TileRef};

pub(super) static IMPORTER: Importer = Importer {
    editor: "LDtk",
    level_extensions: &["ldtk"],
    other_extensions: &["ldtkl"],
    index_extensions: &[],
    shared_extensions: &["json"],
    looks_like_a_level: looks_like_a_project,
    looks_like_its_own: looks_like_a_project,
    list: |files, path| Ok(LdtkProject::read(files, path)?.listed(path)),
    project_file: |_, _| None,
    // LDtk keeps old copies of a project in such a folder.
    is_passed_over: |_, folder, path| {
        path.strip_prefix(folder).is_ok_and(|below| below.iter().any(|part| part == "backups"))
    },
    load,
    extract: |files, address| Extract::of(files, &load(files, address)?, |_| false),
    words: EditorWords { tile: tile_in_words, layer: layers::editors_name_of, position: "Coords" },
    locate: locate::locate,
};

fn tile_in_words(map: &Map, tile: TileRef) -> String {
    let tileset = &map.tilesets[tile.tileset];
    match map.tile_data(tile).map(|data| data.name.as_str()) {
        _ if !tileset.is_of_values => format!("tile {} of {}", tile.id, quoted(&tileset.name)),
        None | Some("") => format!("IntGrid value {}", tile.id),
        Some(name) => format!("IntGrid value {}, {}", tile.id, quoted(name)),
    }
}

/// LDtk can save a project as `.json`.
fn looks_like_a_project(files: &dyn Files, path: &Path) -> bool {
    files.head(path).contains("\"LDtk Project JSON\"")
}

fn load(files: &dyn Files, address: &LevelAddress) -> Result<Imported> {
    let path = &address.file;
    let project = LdtkProject::read(files, path)?;
    let mut intake = Intake::new(files);
    intake.sources.insert(path.clone());
    intake.checksum.update(&project.definitions_checksum.to_le_bytes());
    let levels = project.levels_named(address.name.as_deref()).map_err(|error| error.in_file(path))?;
    let (origins, remarks) =
        layout::arrange(levels.members, levels.layout).map_err(|error| error.in_file(path))?;
    for remark in project.warnings.iter().cloned().chain(remarks).chain(levels.remark) {
        intake.warn(remark.in_file(path));
    }
    let is_a_world = levels.members.len() > 1;
    let mut builder = Builder::new(intake, &project, path);
    let mut rooms = Vec::new();
    let mut first_fault = None;
    for (level, origin) in levels.members.iter().zip(origins) {
        match add_level(&mut builder, level, origin, is_a_world) {
            Ok(()) => rooms.push(Room {
                name: level.identifier.clone(),
                origin: origin.as_vec2(),
                bounds: layout::bounds_of(level, origin),
                file: None,
                own_layers: None,
            }),
            Err(fault)
                if is_a_world && (fault.kind == Code::MissingFile || fault.file.as_ref() != Some(path)) =>
            {
                first_fault.get_or_insert_with(|| fault.clone());
                let warning =
                    if fault.kind == Code::MissingFile { fault } else { fault.recoded(Code::BrokenFile) };
                builder.intake.warn(warning.with_consequence("the level is left out of the world"));
            }
            Err(fault) => return Err(fault.with_severity(Severity::Error)),
        }
    }
    let Some(area) = rooms.iter().map(|room| room.bounds).reduce(|a, b| a.union(&b)) else {
        let fault = first_fault
            .unwrap_or_else(|| Diagnostic::new(Code::BadField, "the project has no level").in_file(path));
        return Err(fault.with_severity(Severity::Error));
    };
    let (mut map, mut intake) = builder.finish();
    map.cover(area);
    if is_a_world {
        map.rooms = rooms;
        for finding in overlaps::findings(&map) {
            intake.warn(finding.in_file(path));
        }
    }
    Ok(intake.finish(map))
}

fn add_level(builder: &mut Builder<'_>, level: &LevelData, origin: IVec2, is_in_a_world: bool) -> Result<()> {
    let project_path = builder.path;
    let in_the_project = |finding: Diagnostic| finding.in_file(project_path).in_level(&level.identifier);
    if level.layer_instances.is_some() {
        return builder.add(level, origin, is_in_a_world).map_err(|error| error.in_file(project_path));
    }
    let Some(written) = &level.external_rel_path else {
        return Err(in_the_project(Diagnostic::new(
            Code::BadField,
            "it has neither `layerInstances` nor `externalRelPath`",
        )));
    };
    let found = files::find(builder.intake.files, project_path, written);
    builder.intake.follow(&found, written, in_the_project);
    if !found.exists {
        return Err(in_the_project(Diagnostic::new(
            Code::MissingFile,
            format!("its file {} is missing", quoted(written)),
        )));
    }
    let external: Result<LevelData> = parse(&builder.intake.text(&found.path)?);
    external
        .and_then(|external| builder.add(&external, origin, is_in_a_world))
        .map_err(|error| error.in_file(&found.path))
}

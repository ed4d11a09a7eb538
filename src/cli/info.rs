//! `tileprobe info`: one description, printed as JSON or as text.

use std::collections::BTreeMap;
use std::fmt;
use std::fmt::Write;
use std::path::Path;

use glam::Vec2;
use serde::Serialize;

use super::output::{print, report};
use super::{diagnostics_of, game, start_of};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, counted, quoted, short, short_pair};
use crate::files::versioned;
use crate::import::{self, ListedLevel, Scope};
use crate::level::rules::{Origin, Rule};
use crate::level::{Level, MapFile, place_of};
use crate::map::{Artwork, Room};
use crate::physics::Device;
use crate::physics::settings::{Overrides, SETTINGS, Value};
use crate::physics::{Choice, Kind, Kinds};
use crate::project;
use crate::project::{Opened, Options};

#[derive(Default, Serialize)]
struct Info {
    world_from: &'static str,
    orientation: &'static str,
    tile_size: [i32; 2],
    /// In cells.
    size: [i32; 2],
    infinite: bool,
    cells: BTreeMap<Kind, usize>,
    shapes: BTreeMap<Kind, usize>,
    spawn: Option<Vec2>,
    spawn_from: Option<String>,
    body_size: Option<Vec2>,
    solver: Option<&'static str>,
    scale: Option<f32>,
    settings_file: Option<String>,
    settings: Overrides,
    layers: Vec<LayerInfo>,
    tilesets: Vec<TilesetInfo>,
    rules: Vec<RuleInfo>,
    warnings: Vec<String>,
    notes: Vec<String>,
    diagnostics: Vec<DiagnosticJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colliders: Option<Vec<ColliderInfo>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    triggers: Option<Vec<ColliderInfo>>,
    /// Where the level's own files give a setting.
    settings_from: BTreeMap<&'static str, StatedInfo>,
    /// In the user's game.
    measured: Overrides,
    /// What `--level` takes.
    levels: Vec<String>,
    rooms: Vec<RoomInfo>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mechanisms: Vec<MechanismInfo>,
}

#[derive(Serialize)]
struct StatedInfo {
    value: Option<Value>,
    file: String,
    line: Option<usize>,
    name: String,
    #[serde(skip)]
    in_words: String,
}

#[derive(Serialize)]
struct MechanismInfo {
    source: String,
    kinds: Vec<Kind>,
    bounds: [f32; 4],
    does: Vec<String>,
}

#[derive(Serialize)]
struct RoomInfo {
    name: String,
    bounds: [f32; 4],
}

#[derive(Serialize)]
struct LayerInfo {
    name: String,
    #[serde(rename = "type")]
    layer_type: &'static str,
    groups: Vec<String>,
    visible: bool,
    /// Filled cells, or objects.
    count: usize,
    collides: bool,
}

#[derive(Serialize)]
struct TilesetInfo {
    name: String,
    first_gid: Option<u32>,
    missing: bool,
}

#[derive(Serialize)]
struct RuleInfo {
    rule: Rule,
    proposed: bool,
    why: String,
    cells: usize,
    objects: usize,
}

#[derive(Serialize)]
struct DiagnosticJson {
    code: &'static str,
    severity: String,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Vec2>,
}

#[derive(Serialize)]
struct ColliderInfo {
    kind: Option<Kind>,
    kinds: Vec<Kind>,
    layer: String,
    bounds: [f32; 4],
    shape: &'static str,
    source: String,
}

pub(super) fn describe(path: &Path, as_json: bool, with_colliders: bool, options: &Options) -> Result<()> {
    let (mut info, diagnostics) = match game::open(path, options) {
        Ok(opened) => Info::of_level(&opened, with_colliders),
        Err(error) if error.kind == Code::NotOrthogonal => {
            let file =
                project::open_map_file(&options.disk, options.address_of(path)).map_err(|_| error.clone())?;
            let diagnostics =
                [vec![Diagnostic { severity: Severity::Warning, ..error }], file.diagnostics.clone()]
                    .concat();
            (Info { colliders: with_colliders.then(Vec::new), ..Info::of_map(&file) }, diagnostics)
        }
        Err(error) => return Err(error),
    };
    let levels = import::levels_in(&options.disk, &options.address_of(path).file).unwrap_or_default();
    let is_the_whole_file = |level: &ListedLevel| level.scope == Scope::World && level.address.name.is_none();
    info.levels =
        levels.into_iter().filter(|level| !is_the_whole_file(level)).map(|level| level.name).collect();
    for diagnostic in &diagnostics {
        let message = diagnostic.to_string();
        if diagnostic.severity == Severity::Note { &mut info.notes } else { &mut info.warnings }
            .push(message.clone());
        info.diagnostics.push(DiagnosticJson {
            code: diagnostic.code,
            severity: diagnostic.severity.to_string(),
            message,
            at: diagnostic.at,
        });
    }
    print(&if as_json { versioned::to_text(&info) } else { format!("{}\n{info}", path.display()) })?;
    report(&diagnostics);
    Ok(())
}

impl Info {
    fn of_map(file: &MapFile) -> Self {
        let map = &file.map;
        let layers = map.layers.iter().zip(&file.censuses).map(|(layer, census)| LayerInfo {
            name: layer.name.clone(),
            layer_type: layer.type_name(),
            groups: layer.groups.clone(),
            visible: layer.visible,
            count: census.values().sum::<usize>() + layer.objects().len(),
            collides: false,
        });
        let tilesets = map.tilesets.iter().map(|set| TilesetInfo {
            name: set.name.clone(),
            first_gid: if set.ids_by_number.is_none() { set.first_number } else { None },
            missing: set.is_missing,
        });
        Self {
            world_from: if file.underlay.is_some() { "game" } else { "files" },
            orientation: map.orientation.name(),
            tile_size: map.tile_size.to_array(),
            size: map.cells.size().to_array(),
            infinite: map.is_infinite,
            cells: Kinds::COLLIDERS.iter().map(|kind| (kind, 0)).collect(),
            layers: layers.collect(),
            tilesets: tilesets.collect(),
            rooms: map
                .rooms
                .iter()
                .map(|Room { name, bounds, .. }| RoomInfo {
                    name: name.clone(),
                    bounds: [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y],
                })
                .collect(),
            ..Self::default()
        }
    }

    fn of_level(opened: &Opened, with_colliders: bool) -> (Self, Vec<Diagnostic>) {
        let level = &opened.level;
        let start = start_of(opened);
        let settings = start.world.settings;
        let mut info = Self::of_map(&level.file);
        info.cells =
            level.cell_counts().into_iter().filter(|(kind, _)| Kinds::COLLIDERS.has(*kind)).collect();
        let of_objects = || level.rulings.iter().flat_map(|verdicts| &verdicts.objects);
        info.shapes = Kind::ALL
            .map(|kind| (kind, of_objects().filter(|verdict| verdict.kinds.has(kind)).count()))
            .into();
        info.spawn = Some(start.player().position);
        info.body_size = Some(settings.body_size());
        info.spawn_from = opened.take.start.at.map(|_| "--at".to_owned()).or(level.spawn.place.clone());
        info.solver = Some(settings.solver.word());
        info.scale = Some(level.scale);
        info.settings_file = opened.project.file().map(|path| path.display().to_string());
        for setting in SETTINGS {
            info.settings.set(setting, Some(setting.get(&settings)));
            if level.drawn().is_measured(setting) {
                info.measured.set(setting, level.drawn().stated.get(setting));
            } else if let Some(citation) = level.citation_of(setting)
                && opened.take.overrides.get(setting).is_none()
            {
                let stated = StatedInfo {
                    value: level.stated.get(setting),
                    file: citation.file.display().to_string(),
                    line: citation.line,
                    name: citation.name.clone(),
                    in_words: citation.to_string(),
                };
                info.settings_from.insert(setting.key, stated);
            }
        }
        for (layer, colliders) in info.layers.iter_mut().zip(&level.terrain.layers) {
            layer.collides = colliders.kinds().meets(Kinds::COLLIDERS);
        }
        let rules = level.rules.iter().filter(|active| active.is_worth_showing()).map(|active| {
            let proposed = matches!(active.origin, Origin::Proposed(_));
            RuleInfo {
                rule: active.rule.clone(),
                proposed,
                why: active.why.clone(),
                cells: active.cells,
                objects: active.objects,
            }
        });
        info.rules = rules.collect();
        let mechanisms =
            level.terrain.devices().into_iter().map(|Device { layer, piece, mechanism, bounds }| {
                MechanismInfo {
                    source: place_of(&level.file.map.layers[layer], piece.source),
                    kinds: piece.kinds.iter().collect(),
                    bounds: [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y],
                    does: mechanism.deeds(),
                }
            });
        info.mechanisms = mechanisms.collect();
        info.colliders = with_colliders.then(|| list(level, Kinds::COLLIDERS));
        info.triggers = with_colliders.then(|| list(level, Kinds::TRIGGERS));
        (info, [Artwork::decode(&level.file.map).diagnostics, diagnostics_of(opened, &settings)].concat())
    }
}

fn list(level: &Level, kinds: Kinds) -> Vec<ColliderInfo> {
    let entries = level.colliders(kinds).map(|entry| {
        let layer = &level.file.map.layers[entry.layer];
        ColliderInfo {
            kind: entry.kinds.iter().next(),
            kinds: entry.kinds.iter().collect(),
            layer: layer.name.clone(),
            bounds: [entry.bounds.min.x, entry.bounds.min.y, entry.bounds.max.x, entry.bounds.max.y],
            shape: entry.shape,
            source: place_of(layer, entry.source),
        }
    });
    entries.collect()
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [columns, rows] = self.size;
        let [width, height] = self.tile_size;
        writeln!(
            f,
            "  {}, {columns}×{rows} cells of {width}×{height} px{}",
            self.orientation,
            if self.infinite { ", infinite" } else { "" }
        )?;
        if self.world_from == "game" {
            writeln!(f, "  Its collision is that of the running game, and the files give the art.")?;
        }
        writeln!(f, "\nLayers, back to front")?;
        for layer in &self.layers {
            let mut facts = match layer.layer_type {
                "image" => String::new(),
                kind => counted(layer.count, if kind == "tile" { "cell" } else { "object" }),
            };
            for (holds, word) in [(layer.collides, "collides"), (!layer.visible, "hidden")] {
                if holds {
                    write!(facts, "{}{word}", if facts.is_empty() { "" } else { ", " })?;
                }
            }
            let name = quoted(&[&layer.groups[..], std::slice::from_ref(&layer.name)].concat().join(" / "));
            writeln!(f, "{}", format!("  {:<7}{name:<24} {facts}", layer.layer_type).trim_end())?;
        }
        let (Some(spawn), Some(size)) = (self.spawn, self.body_size) else { return Ok(()) };

        writeln!(f, "\nRules, in the order they are tried")?;
        for RuleInfo { rule, why, cells, objects, .. } in &self.rules {
            writeln!(
                f,
                "  {:<11}{}: {}. {why}",
                rule.kind.word(),
                rule.conditions(),
                crate::level::rules::matched(*cells, *objects)
            )?;
        }
        let counts = |counts: &BTreeMap<Kind, usize>| {
            let parts: Vec<_> = counts
                .iter()
                .filter(|(_, count)| **count > 0)
                .map(|(kind, count)| format!("{count} {}", kind.word()))
                .collect();
            if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
        };
        writeln!(f, "\nCells     {}\nObjects   {}", counts(&self.cells), counts(&self.shapes))?;
        writeln!(
            f,
            "Spawn     {}, from {}",
            short_pair(spawn),
            self.spawn_from.as_deref().unwrap_or("a search for free ground")
        )?;
        writeln!(
            f,
            "Body      {}×{} px\nSolver    {}",
            short(size.x),
            short(size.y),
            self.solver.unwrap_or_default()
        )?;
        writeln!(
            f,
            "Settings  {}, with unset lengths and speeds ×{}",
            self.settings_file.as_deref().unwrap_or("no file"),
            short(self.scale.unwrap_or(1.0))
        )?;
        for (key, StatedInfo { value, in_words, .. }) in &self.settings_from {
            let assignment = format!("{key}={}", value.map(|value| value.to_string()).unwrap_or_default());
            writeln!(f, "  {assignment:<28} {in_words}")?;
        }
        for (setting, value) in self.measured.iter() {
            writeln!(f, "  {:<28} measured in your game", format!("{}={value}", setting.key))?;
        }
        if !self.mechanisms.is_empty() {
            writeln!(f, "\nMechanisms")?;
        }
        for MechanismInfo { source, does, .. } in &self.mechanisms {
            writeln!(f, "  {source}: it {}", does.join(", and "))?;
        }
        if self.levels.len() > 1 {
            writeln!(f, "\nLevels, for --level\n  {}", self.levels.join("\n  "))?;
        }
        if let Some(colliders) = &self.colliders {
            writeln!(f, "\nColliders")?;
            for ColliderInfo { kinds, bounds, shape, source, .. } in colliders {
                let [x0, y0, x1, y1] = bounds.map(short);
                let kinds = kinds.iter().map(|kind| kind.key()).collect::<Vec<_>>().join("+");
                writeln!(f, "  {kinds:<8} {shape:<9} {x0}..{x1}, {y0}..{y1}  {source}")?;
            }
        }
        Ok(())
    }
}

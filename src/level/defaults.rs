//! The settings that a level starts with: ours, scaled to it, under whatever its own files give.

use glam::Vec2;

use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::engine;
use crate::map::{Map, StatedSetting};
use crate::physics::settings::{Overrides, Preset, key};
use crate::physics::{Settings, Terrain};

pub(super) struct StartingSettings {
    pub scale: f32,
    pub defaults: Settings,
    pub stated: Overrides,
}

impl StartingSettings {
    pub(super) fn of(
        map: &Map,
        terrain: &Terrain,
        spawn_size: Option<Vec2>,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let stated = parsed(&map.stated_settings, faults);
        let stated_size =
            stated.has_any(&[key::body_height]).then(|| stated.applied_to(Settings::default()).body_size());
        let size = stated_size.or(spawn_size);
        let scale = (map.cell_size().y / 16.0).max(size.map_or(0.0, |size| size.y / 32.0));
        let mut ours = Settings::scaled(scale);
        [ours.body_width, ours.body_height] = size.unwrap_or(ours.body_size()).to_array();
        ours.solver = engine::default_for(terrain);
        let preset = map.engine_preset.and_then(|name| Preset::named(name).ok());
        let mut defaults =
            stated.applied_to(preset.map_or(ours, |preset| preset.overrides().applied_to(ours)));
        defaults.respawn = ours.respawn;
        if !stated.has_any(&[key::jump_speed]) && defaults.gravity > 0.0 {
            // The same height as under our own gravity.
            defaults.jump_speed *= (defaults.gravity / ours.gravity).sqrt();
        }
        Self { scale, defaults, stated }
    }
}

fn parsed(settings: &[StatedSetting], faults: &mut Vec<Diagnostic>) -> Overrides {
    let mut overrides = Overrides::default();
    for StatedSetting { key, value, citation } in settings {
        if let Err(fault) = overrides.parse(key, value) {
            let fault = Diagnostic::new(
                Code::BadValue,
                format!("{} is not used: {}", quoted(&citation.name), fault.message),
            );
            let fault = fault.in_file(&citation.file);
            faults.push(match citation.line {
                Some(line) => fault.on_line(line),
                None => fault,
            });
        }
    }
    overrides
}

//! Which settings have an effect under which engine.

use crate::physics::settings::{Controller, Domain, FarEdge, Group, SETTINGS, Setting, Solver, key};
use crate::physics::{Choice, Settings};

/// The first engine that claims the setting; `None` if all share it.
pub(crate) fn owner_of(key: &str) -> Option<Solver> {
    Solver::ALL.iter().copied().find(|solver| super::of(*solver).profile().own_settings.contains(&key))
}

pub(crate) fn uses(solver: Solver, key: &str) -> bool {
    super::of(solver).profile().own_settings.contains(&key) || owner_of(key).is_none()
}

/// Why a setting has no effect under these settings, if it has none.
pub(crate) fn why_unused(setting: &Setting, settings: &Settings) -> Option<String> {
    let name_of = |solver| super::of(solver).profile().name;
    if let Some(owner) = owner_of(setting.key)
        && !uses(settings.solver, setting.key)
    {
        Some(format!("This is for {}, and {} is running.", name_of(owner), name_of(settings.solver)))
    } else if setting.group == Group::Assists && settings.controller == Controller::Classic {
        Some("The classic controller has no assists.".to_owned())
    } else if setting.key == key::tolerance && settings.far_edge == FarEdge::Exact {
        Some("The exact far edge needs no tolerance.".to_owned())
    } else {
        None
    }
}

/// The engine's settings that are a choice of method, and not a number.
pub(crate) fn switches(solver: Solver) -> impl Iterator<Item = &'static Setting> {
    SETTINGS.iter().filter(move |setting| {
        let is_method = setting.group == Group::Switches
            || setting.key == key::controller
            || owner_of(setting.key).is_some();
        let is_number = matches!(setting.domain, Domain::Number { .. });
        is_method && !is_number && uses(solver, setting.key)
    })
}

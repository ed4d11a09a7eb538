//! What each change is called in the history.

use super::command::SettingChange;
use crate::level::rules::RuleEdit;
use crate::project::Edit;
use crate::sim::Event;

pub(super) fn of_settings(changes: &[SettingChange]) -> String {
    let label = |(setting, _): &SettingChange| setting.label.to_lowercase();
    match changes {
        [only @ (_, Some(value))] => format!("Set {} to {value}", label(only)),
        [only] => format!("Reset {}", label(only)),
        _ if changes.iter().all(|(_, value)| value.is_none()) => "Reset the settings".to_owned(),
        [first, second] => format!("Set {} and {}", label(first), label(second)),
        _ => format!("Change {} settings", changes.len()),
    }
}

pub(super) fn of_a_tuning(changes: &[(String, Option<f64>)]) -> String {
    match changes {
        [(name, Some(value))] => format!("Set {name} to {value}"),
        [(name, None)] => format!("Reset {name}"),
        _ => format!("Change {} of the game's numbers", changes.len()),
    }
}

pub(super) fn of_event(event: &Event) -> &'static str {
    match event {
        Event::Settings(_) => "Change the settings",
        Event::Layer { collides: true, .. } => "Switch a layer on",
        Event::Layer { .. } => "Switch a layer off",
        Event::Place { .. } => "Place the body",
        Event::Teleport { .. } => "Move the body",
        Event::Push { .. } => "Push the body",
        Event::Add { .. } => "Add a body",
        Event::Configure { .. } => "Change the body",
        Event::Remove { .. } => "Remove a body",
        Event::Tune(_) => "Retune the game",
        Event::Input(_) => "Play",
        Event::Mark => "Drop a marker",
    }
}

pub(super) fn of_edit(edit: &Edit) -> &'static str {
    match edit {
        Edit::Rules(edit) => match **edit {
            RuleEdit::Add(_) => "Add a rule",
            RuleEdit::AddAll(_) => "Add rules",
            RuleEdit::Replace(_, Some(_)) => "Change a rule",
            RuleEdit::Replace(_, None) => "Remove a rule",
            RuleEdit::TryEarlier(_) => "Reorder the rules",
            RuleEdit::RestoreProposals => "Restore the proposed rules",
            RuleEdit::SetInCategory(..) | RuleEdit::ResetCategory(_) => "Change a Box2D category",
        },
        Edit::SetPreset(_, Some(_)) => "Add a preset",
        Edit::SetPreset(_, None) => "Delete a preset",
        Edit::AddTarget(_) => "Keep a target",
        Edit::Silence(_) => "Silence a problem",
        Edit::StopSilencing(_) => "Stop silencing a problem",
    }
}

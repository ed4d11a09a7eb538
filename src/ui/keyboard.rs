//! The keyboard belongs to the body, unless the user is typing or a dialog is open.
//!
//! Movement goes by where a key is, so that WASD keeps its shape on every layout. A shortcut goes by what the key says.

use std::collections::BTreeSet;

use egui::{Context, Event, FocusDirection, Key, Modifiers};

use super::actions::Action;
use crate::physics::Keys;

/// By the names that these places have on a US keyboard.
const MOVEMENT: [(Keys, [Key; 2]); 6] = [
    (Keys::LEFT, [Key::ArrowLeft, Key::A]),
    (Keys::RIGHT, [Key::ArrowRight, Key::D]),
    (Keys::UP, [Key::ArrowUp, Key::W]),
    (Keys::DOWN, [Key::ArrowDown, Key::S]),
    (Keys::JUMP, [Key::Space; 2]),
    (Keys::DASH, [Key::X, Key::J]),
];
/// Some layouts need Shift or AltGr to type these, or have them among the movement keys.
const PUNCTUATION: [Key; 4] = [Key::Period, Key::Comma, Key::OpenBracket, Key::CloseBracket];
const ALSO: [(Key, Modifiers, Action); 6] = [
    (Key::F8, Modifiers::NONE, Action::Mark),
    (Key::F9, Modifiers::NONE, Action::PlayPause),
    (Key::F10, Modifiers::NONE, Action::Step),
    (Key::Y, Modifiers::COMMAND, Action::Redo),
    (Key::P, Modifiers::COMMAND, Action::ShowPalette),
    (Key::Backspace, Modifiers::NONE, Action::Delete),
];

#[derive(Default)]
pub(super) struct Keyboard {
    /// By place.
    held: BTreeSet<Key>,
    /// The Escape that ends the typing has taken the focus away before it is read here.
    was_typing: bool,
}

impl Keyboard {
    /// The movement keys that are down, and the actions whose shortcuts were pressed.
    pub(super) fn read(&mut self, context: &Context, is_dialog_open: bool) -> (Keys, Vec<Action>) {
        // A tap can begin and end between two passes.
        let mut tapped = BTreeSet::new();
        let mut actions = Vec::new();
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                    let place = place_of(key, physical_key);
                    if !modifiers.command {
                        self.held.insert(place);
                        tapped.insert(place);
                    }
                    actions.extend(action_of(key, place, modifiers));
                }
                Event::Key { key, physical_key, pressed: false, .. } => {
                    self.held.remove(&place_of(key, physical_key));
                }
                // A key that is let go in another window is never reported.
                Event::WindowFocused(false) => self.held.clear(),
                _ => {}
            }
        }
        let is_typing = context.text_edit_focused();
        if std::mem::replace(&mut self.was_typing, is_typing) {
            actions.retain(|action| *action != Action::Deselect);
        }
        if is_dialog_open || is_typing || egui::Popup::is_any_open(context) {
            return (Keys::NONE, Vec::new());
        }

        let mut keys = Keys::NONE;
        for (meaning, places) in MOVEMENT {
            keys = keys
                .set(meaning, places.iter().any(|place| self.held.contains(place) || tapped.contains(place)));
        }
        // Otherwise Space would also press a focused button, and the arrows and Tab would move the focus.
        if keys != Keys::NONE || actions.contains(&Action::TogglePanels) {
            context.memory_mut(|memory| {
                memory.move_focus(FocusDirection::None);
                if let Some(id) = memory.focused() {
                    memory.surrender_focus(id);
                }
            });
        }
        (keys, actions)
    }
}

/// An arrow is an arrow wherever it is, as on the number pad.
fn place_of(key: Key, physical_key: Option<Key>) -> Key {
    let is_arrow = MOVEMENT.iter().any(|(meaning, [arrow, _])| *arrow == key && *meaning != Keys::DASH);
    if is_arrow { key } else { physical_key.unwrap_or(key) }
}

fn action_of(key: Key, place: Key, modifiers: Modifiers) -> Option<Action> {
    let is_movement = MOVEMENT.iter().any(|(_, places)| places.contains(&place));
    if is_movement && !modifiers.command {
        return None;
    }
    // On AZERTY the full stop is the shifted semicolon, and the key steps with or without Shift.
    let key = if key == Key::Semicolon && place == Key::Comma { Key::Period } else { key };
    // AZERTY has the digits under Shift.
    let by_place = || {
        bound_to(place, modifiers).filter(|action| PUNCTUATION.contains(&place) || action.tool().is_some())
    };
    bound_to(key, modifiers).or_else(by_place)
}

fn bound_to(key: Key, modifiers: Modifiers) -> Option<Action> {
    // Windows reports AltGr as Ctrl and Alt.
    let is_only_typing = PUNCTUATION.contains(&key) && (modifiers.alt || !modifiers.command);
    let modifiers = if is_only_typing { Modifiers::NONE } else { modifiers };
    if let Some((.., action)) =
        ALSO.iter().find(|(own, with, _)| *own == key && modifiers.matches_exact(*with))
    {
        return Some(*action);
    }
    let is_bound = |action: &Action| {
        action
            .shortcut()
            .is_some_and(|bound| bound.logical_key == key && modifiers.matches_exact(bound.modifiers))
    };
    Action::ALL.iter().copied().find(is_bound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_work_on_common_layouts() {
        let alt_gr = Modifiers::COMMAND | Modifiers::ALT;
        let cases = [
            ("US", Key::Period, Key::Period, Modifiers::NONE, Some(Action::Step)),
            ("AZERTY", Key::Period, Key::Comma, Modifiers::SHIFT, Some(Action::Step)),
            ("AZERTY", Key::Semicolon, Key::Comma, Modifiers::NONE, Some(Action::Step)),
            ("AZERTY", Key::Comma, Key::M, Modifiers::NONE, Some(Action::StepBack)),
            ("AZERTY", Key::OpenBracket, Key::Num5, alt_gr, Some(Action::PreviousMarker)),
            ("AZERTY", Key::Z, Key::W, Modifiers::COMMAND, Some(Action::Undo)),
            ("QWERTZ", Key::Plus, Key::CloseBracket, Modifiers::NONE, Some(Action::NextMarker)),
            ("Dvorak", Key::W, Key::Comma, Modifiers::NONE, Some(Action::StepBack)),
            ("Dvorak", Key::E, Key::D, Modifiers::NONE, None),
            ("Colemak", Key::R, Key::S, Modifiers::NONE, None),
            ("US", Key::Period, Key::Period, Modifiers::COMMAND, None),
        ];
        for (layout, key, place, modifiers, action) in cases {
            assert_eq!(action_of(key, place, modifiers), action, "{layout} {key:?}");
        }
    }
}

//! Nothing is lost, whatever the order of edits, outside edits, openings, restores and saves.
//!
//! The oracle is a flat table of values. It shares no code with the merge, and reads the file as plain JSON.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::keeping::{Game, add_rule, in_window, restored};
use crate::level::rules::{Origin, RuleEdit};
use crate::physics::settings::{Setting, Value};
use crate::physics::{Keys, Kind};
use crate::project::{Edit, Saving, UnsavedWork, Version};
use crate::session::{Command, Session};
use crate::testing::{overrides, seeded};

/// One value of the settings file.
#[derive(Clone, Copy, Debug)]
enum Slot {
    Setting(&'static str),
    Preset(&'static str),
    RuleForTile(&'static str),
    Target(&'static str),
    Silence(&'static str),
}

const SLOTS: [Slot; 9] = [
    Slot::Setting("gravity"),
    Slot::Setting("run_speed"),
    Slot::Preset("moon"),
    Slot::Preset("ice"),
    Slot::RuleForTile("1"),
    Slot::RuleForTile("2"),
    Slot::Target("door"),
    Slot::Silence("spawn-in-wall"),
    Slot::Silence("unknown-target"),
];
const KINDS: [(&str, Kind); 3] = [("hazard", Kind::Hazard), ("ladder", Kind::Ladder), ("exit", Kind::Exit)];

/// For each slot, which of three values it has, if any.
type Table = [Option<usize>; SLOTS.len()];

fn number(value: usize) -> f32 {
    100.0 * (value + 1) as f32
}

impl Slot {
    fn entry(self, value: usize) -> Json {
        match self {
            Self::Setting(_) => json!(number(value)),
            Self::Preset(_) => json!({"gravity": number(value)}),
            Self::RuleForTile(tile) => json!({"kind": KINDS[value].0, "ids": tile}),
            Self::Target(name) => json!({"to": name, "inputs": format!("{} right", value + 1)}),
            Self::Silence(code) => json!(code),
        }
    }

    /// A silence is there or not.
    fn possible(self, value: Option<usize>) -> Option<usize> {
        if matches!(self, Self::Silence(_)) { value.map(|_| 0) } else { value }
    }

    /// `None` where the window has no way to do it.
    fn command(self, old: Option<usize>, new: Option<usize>) -> Option<Command> {
        let edit = match (self, new) {
            (Self::Setting(key), _) => {
                let value = new.map(|value| Value::Number(number(value)));
                return Some(Command::Set(Setting::named(key).unwrap(), value));
            }
            (Self::Preset(name), _) => {
                let preset = new.map(|value| overrides(&format!("gravity={}", number(value))));
                Edit::SetPreset(name.to_owned(), preset)
            }
            (Self::RuleForTile(_), _) if old.is_none() => return Some(add_rule(self.entry(new?))),
            (Self::RuleForTile(_), _) => {
                let rule = |value| serde_json::from_value(self.entry(value)).unwrap();
                Edit::Rules(Box::new(RuleEdit::Replace(Origin::User(Box::new(rule(old?))), new.map(rule))))
            }
            (Self::Target(_), _) => Edit::AddTarget(serde_json::from_value(self.entry(new?)).unwrap()),
            (Self::Silence(_), Some(_)) => Edit::Silence(serde_json::from_value(self.entry(0)).unwrap()),
            (Self::Silence(_), None) => Edit::StopSilencing(serde_json::from_value(self.entry(0)).unwrap()),
        };
        Some(Command::Edit(edit))
    }
}

fn file_of(table: &Table) -> Json {
    let mut file = json!({"settings": {}, "presets": {}, "rules": [], "targets": [], "silence": []});
    for (slot, value) in SLOTS.into_iter().zip(table) {
        let Some(entry) = value.map(|value| slot.entry(value)) else { continue };
        match slot {
            Slot::Setting(key) => file["settings"][key] = entry,
            Slot::Preset(name) => file["presets"][name] = entry,
            Slot::RuleForTile(_) => file["rules"].as_array_mut().unwrap().push(entry),
            Slot::Target(_) => file["targets"].as_array_mut().unwrap().push(entry),
            Slot::Silence(_) => file["silence"].as_array_mut().unwrap().push(entry),
        }
    }
    file
}

fn table_of(file: &Json) -> Table {
    let has = |list: &str, entry: &Json| file[list].as_array().is_some_and(|list| list.contains(entry));
    SLOTS.map(|slot| {
        (0..3).find(|value| {
            let entry = slot.entry(*value);
            match slot {
                Slot::Setting(key) => file["settings"][key] == entry,
                Slot::Preset(name) => file["presets"][name] == entry,
                Slot::RuleForTile(_) => has("rules", &entry),
                Slot::Target(_) => has("targets", &entry),
                Slot::Silence(_) => has("silence", &entry),
            }
        })
    })
}

/// What a window should hold.
#[derive(Clone, Copy)]
struct Expected {
    base: Table,
    mine: Table,
}

impl Expected {
    fn conflicts_with(&self, disk: &Table) -> Vec<usize> {
        let all_differ = |slot: &usize| {
            let [base, mine, theirs] = [self.base[*slot], self.mine[*slot], disk[*slot]];
            mine != base && theirs != base && mine != theirs
        };
        (0..SLOTS.len()).filter(all_differ).collect()
    }

    fn reload(&mut self, disk: &Table) {
        let conflicts = self.conflicts_with(disk);
        for slot in (0..SLOTS.len()).filter(|slot| !conflicts.contains(slot)) {
            if self.mine[slot] == self.base[slot] {
                self.mine[slot] = disk[slot];
            }
            self.base[slot] = disk[slot];
        }
    }
}

#[derive(Clone, Debug)]
enum Action {
    Edit(usize, Option<usize>),
    OutsideEdit(usize, Option<usize>),
    MakeTypo,
    Reload,
    Open { is_recording: bool },
    Restore,
    Save { keeps_mine: bool },
    SwitchWindow,
}

fn action() -> impl Strategy<Value = Action> {
    let change = || (0..SLOTS.len(), proptest::option::weighted(0.75, 0..3_usize));
    prop_oneof![
        8 => change().prop_map(|(slot, value)| Action::Edit(slot, SLOTS[slot].possible(value))),
        6 => change().prop_map(|(slot, value)| Action::OutsideEdit(slot, SLOTS[slot].possible(value))),
        1 => Just(Action::MakeTypo),
        2 => Just(Action::Reload),
        2 => any::<bool>().prop_map(|is_recording| Action::Open { is_recording }),
        2 => Just(Action::Restore),
        3 => any::<bool>().prop_map(|keeps_mine| Action::Save { keeps_mine }),
        1 => Just(Action::SwitchWindow),
    ]
}

/// Two windows on one game, and the work that they have put aside.
struct Desk {
    game: Game,
    disk: Table,
    has_typo: bool,
    session: Session,
    expected: Expected,
    other_window: (Session, Expected),
    shelf: Vec<(UnsavedWork, Expected)>,
}

impl Desk {
    fn new() -> Self {
        let game = Game::new();
        let mut recorder = in_window(&game.map());
        recorder.must(super::tuning::set("run_speed", 33.0)).steps(3, Keys::RIGHT);
        recorder.save_recording_now(&game.path("run.tileprobe")).unwrap();
        let disk = Table::default();
        game.write(file_of(&disk));
        let expected = Expected { base: disk, mine: disk };
        let session = in_window(&game.map());
        let other_window = (in_window(&game.map()), expected);
        Self { game, disk, has_typo: false, session, expected, other_window, shelf: Vec::new() }
    }

    fn perform(&mut self, action: &Action) {
        match *action {
            Action::Edit(slot, value) => {
                if let Some(command) = SLOTS[slot].command(self.expected.mine[slot], value) {
                    self.session.must(command).must(Command::EndEdit);
                    self.expected.mine[slot] = value;
                }
            }
            Action::OutsideEdit(slot, value) => {
                self.disk[slot] = value;
                self.game.write(file_of(&self.disk));
                self.has_typo = false;
            }
            Action::MakeTypo => {
                self.game.write(format!(",{}", self.game.text()));
                self.has_typo = true;
            }
            Action::Reload => {
                assert_eq!(self.session.reload_project().is_err(), self.has_typo);
                self.expect_reload();
            }
            Action::Open { is_recording } => {
                self.shelve();
                self.session =
                    in_window(&self.game.path(if is_recording { "run.tileprobe" } else { "a.tmx" }));
                self.expected = Expected { base: Table::default(), mine: Table::default() };
                self.expect_reload();
            }
            Action::Restore => {
                let Some((work, expected)) = self.shelf.pop() else { return };
                self.shelve();
                self.session = restored(&work);
                self.expected = expected;
                self.expect_reload();
            }
            Action::Save { keeps_mine } => self.save(keeps_mine),
            Action::SwitchWindow => {
                std::mem::swap(&mut self.session, &mut self.other_window.0);
                std::mem::swap(&mut self.expected, &mut self.other_window.1);
            }
        }
    }

    fn expect_reload(&mut self) {
        if !self.has_typo {
            self.expected.reload(&self.disk);
        }
    }

    fn shelve(&mut self) {
        match self.session.unsaved_work() {
            Some(work) => self.shelf.insert(0, (work, self.expected)),
            None => assert_eq!(self.expected.mine, self.expected.base, "edits were not put aside"),
        }
    }

    fn save(&mut self, keeps_mine: bool) {
        let path = self.game.settings_file();
        let text_before = self.game.text();
        let saving = self.session.save_project(&path, &[]);
        if self.has_typo {
            assert!(saving.is_err());
            assert_eq!(self.game.text(), text_before);
            return;
        }

        let conflicts = self.expected.conflicts_with(&self.disk);
        let mut asked = Vec::new();
        if let Saving::Conflicts(found) = saving.unwrap() {
            assert_eq!(self.game.text(), text_before, "it wrote before it had the answer");
            let choice = if keeps_mine { Version::Mine } else { Version::Theirs };
            asked = found.into_iter().map(|conflict| (conflict, choice)).collect();
            assert!(!matches!(self.session.save_project(&path, &asked).unwrap(), Saving::Conflicts(_)));
        }
        // The table does not know the order of a list, which both sides may have changed.
        asked.retain(|(conflict, _)| !conflict.what.contains("order"));
        assert_eq!(asked.len(), conflicts.len(), "{asked:?}");

        self.expected.reload(&self.disk);
        if !keeps_mine {
            for slot in conflicts {
                self.expected.mine[slot] = self.disk[slot];
            }
        }
        self.disk = self.expected.mine;
        self.expected.base = self.disk;
        assert_eq!(table_of(&self.game.read()), self.disk);
    }

    fn check_window(&mut self) {
        let shown = serde_json::to_value(self.session.project().config()).unwrap();
        assert_eq!(table_of(&shown), self.expected.mine);
        if !self.session.follows_project() {
            return;
        }
        self.session.must(Command::Seek(0));
        assert_eq!(self.session.now().overrides, self.session.project().config().settings);
        let counts = self.session.level().cell_counts();
        for (value, (_, kind)) in KINDS.iter().enumerate() {
            let is_ruled_so = |(slot, mine): &(Slot, Option<usize>)| {
                matches!(slot, Slot::RuleForTile(_)) && *mine == Some(value)
            };
            let ruled_so = SLOTS.into_iter().zip(self.expected.mine).filter(is_ruled_so).count();
            assert_eq!(counts.get(kind).copied().unwrap_or_default(), ruled_so, "{kind:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_sequence_loses_an_edit_or_an_outside_change(actions in proptest::collection::vec(action(), 40)) {
        let mut desk = Desk::new();
        for action in &actions {
            desk.perform(action);
            desk.check_window();
        }
    }
}

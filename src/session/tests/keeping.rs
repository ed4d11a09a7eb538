//! Nothing is lost: the faults that once lost work, each by name.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::session_of;
use super::tuning::set;
use crate::diagnostic::Code;
use crate::level::rules::{Rule, RuleEdit};
use crate::physics::{Keys, Kind};
use crate::project::{Conflict, Edit, Opened, Options, Saving, UnsavedWork, Version, open};
use crate::session::{Command, Session};
use crate::testing::{csv_layer, marked, overrides, path_of, png, tmx};

/// A game's folder: a map whose floor is tile 0, and a place for its settings file.
pub(super) struct Game(tempfile::TempDir);

impl Game {
    pub(super) fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        let cells = csv_layer("main", "0,0,0,0, 0,0,2,3, 1,1,1,1");
        std::fs::write(game.map(), tmx([4, 3], &marked(0, "solid", "true"), &cells)).unwrap();
        std::fs::write(game.path("t.png"), png(64, 64)).unwrap();
        game
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(super) fn map(&self) -> PathBuf {
        self.path("a.tmx")
    }

    pub(super) fn settings_file(&self) -> PathBuf {
        self.path("tileprobe.json")
    }

    pub(super) fn write(&self, text: impl ToString) {
        std::fs::write(self.settings_file(), text.to_string()).unwrap();
    }

    pub(super) fn text(&self) -> String {
        std::fs::read_to_string(self.settings_file()).unwrap()
    }

    pub(super) fn read(&self) -> Json {
        serde_json::from_str(&self.text()).unwrap()
    }

    fn save(&self, session: &mut Session) -> Saving {
        session.save_project(&self.settings_file(), &[]).unwrap()
    }
}

pub(super) fn in_window(path: &Path) -> Session {
    session_of(open(path, &Options { forgives_settings_file: true, ..Options::default() }).unwrap())
}

/// By way of its text, as at the next start.
pub(super) fn restored(work: &UnsavedWork) -> Session {
    let stored = serde_json::from_str(&serde_json::to_string(work).unwrap()).unwrap();
    let mut session = session_of(Opened::restored(&stored).unwrap());
    session.mark_restored();
    session
}

pub(super) fn add_rule(rule: Json) -> Command {
    let rule: Rule = serde_json::from_value(rule).unwrap();
    Command::Edit(Edit::Rules(Box::new(RuleEdit::Add(rule))))
}

fn gravity_of(session: &Session) -> f32 {
    session.now().world.settings.gravity
}

#[test]
fn saving_with_a_recording_open_keeps_the_projects_settings_and_rules() {
    let game = Game::new();
    let recording = game.path("bug.tileprobe");
    in_window(&game.map())
        .must(set("run_speed", 33.0))
        .steps(5, Keys::RIGHT)
        .save_recording_now(&recording)
        .unwrap();
    let text = r#"{"settings": {"gravity": 700}, "rules": [{"kind": "hazard", "ids": "1"}]}"#;
    game.write(text);

    let mut session = in_window(&recording);
    assert_eq!(game.save(&mut session), Saving::NothingNew(game.settings_file()));
    assert_eq!(game.text(), text, "not even its layout changes");

    game.save(session.must(set("jump_speed", 200.0)));
    assert_eq!(game.read()["settings"], json!({"gravity": 700.0, "jump_speed": 200.0}));
    assert_eq!(game.read()["rules"], json!([{"kind": "hazard", "ids": "1"}]));
    assert_eq!(session.now().world.settings.run_speed, 33.0, "the recording keeps its own");
}

#[test]
fn a_save_keeps_what_was_changed_outside_whether_or_not_it_was_noticed() {
    for was_noticed in [false, true] {
        let game = Game::new();
        game.write(json!({"settings": {"gravity": 700, "run_speed": 50}}));
        let mut session = in_window(&game.map());
        session.must(set("jump_speed", 200.0));
        game.write(json!({"settings": {"gravity": 800}, "silence": ["spawn-in-wall"]}));
        if was_noticed {
            session.reload_project().unwrap();
        }
        game.save(&mut session);
        assert_eq!(game.read()["settings"], json!({"gravity": 800.0, "jump_speed": 200.0}));
        assert_eq!(game.read()["silence"], json!(["spawn-in-wall"]));
        assert_eq!(gravity_of(&session), 800.0);
    }
}

#[test]
fn a_file_with_a_typo_is_never_replaced_and_is_merged_once_mended() {
    let game = Game::new();
    let typo = r#"{"settings": {"gravity": 700,}}"#;
    game.write(typo);
    let mut session = in_window(&game.map());
    let refusal =
        session.must(set("jump_speed", 200.0)).save_project(&game.settings_file(), &[]).unwrap_err();
    assert_eq!((refusal.kind, game.text()), (Code::BadSettingsFile, typo.to_owned()));

    game.write(typo.replace(',', ""));
    game.save(&mut session);
    assert_eq!(game.read()["settings"], json!({"gravity": 700.0, "jump_speed": 200.0}));
}

#[test]
fn a_choice_holds_only_for_the_values_that_it_was_made_between() {
    let game = Game::new();
    let mut session = in_window(&game.map());
    session.must(set("gravity", 500.0));
    let conflict = |theirs: &str| Conflict {
        what: "`gravity`".to_owned(),
        mine: Some("500.0".to_owned()),
        theirs: Some(theirs.to_owned()),
    };
    game.write(json!({"settings": {"gravity": 600}}));
    assert_eq!(game.save(&mut session), Saving::Conflicts(vec![conflict("600.0")]));

    game.write(json!({"settings": {"gravity": 700}}));
    let saving = session.save_project(&game.settings_file(), &[(conflict("600.0"), Version::Mine)]);
    assert_eq!(saving.unwrap(), Saving::Conflicts(vec![conflict("700.0")]));
    assert_eq!(game.read()["settings"]["gravity"], 700);
}

#[test]
fn a_preset_alone_is_work_and_comes_back() {
    let game = Game::new();
    let mut session = in_window(&game.map());
    assert_eq!(session.unsaved_work(), None);
    session.must(Command::Edit(Edit::SetPreset("moon".to_owned(), Some(overrides("gravity=160")))));
    game.save(&mut restored(&session.unsaved_work().unwrap()));
    assert_eq!(game.read()["presets"], json!({"moon": {"gravity": 160.0}}));
}

#[test]
fn settings_from_the_command_line_outlive_a_reload() {
    let game = Game::new();
    let options = Options { overrides: overrides("gravity=123"), ..Options::default() };
    let mut session = session_of(open(&game.map(), &options).unwrap());
    game.write(json!({"settings": {"gravity": 700, "run_speed": 50}}));
    session.reload_project().unwrap();
    assert_eq!([gravity_of(&session), session.now().world.settings.run_speed], [123.0, 50.0]);
}

#[test]
fn both_of_two_rule_edits_during_one_replay_take_effect() {
    let game = Game::new();
    let mut opened = open(&game.map(), &Options::default()).unwrap();
    opened.take = crate::testing::take(&opened.level, "", Some([2.0, 2.0]), "1 right; 30000");
    let mut session = session_of(opened);
    session.apply(add_rule(json!({"kind": "hazard", "ids": "1"}))).unwrap();
    session.must(add_rule(json!({"kind": "ladder", "ids": "2"})));
    let replayed_on = session.timeline().level().cell_counts();
    assert_eq!([replayed_on[&Kind::Hazard], replayed_on[&Kind::Ladder]], [1, 1]);
    assert_eq!(session.project().config().rulebook.rules.len(), 2);
}

#[test]
fn undo_takes_back_the_users_edit_and_not_the_outside_one() {
    let game = Game::new();
    let mut session = in_window(&game.map());
    session.must(set("jump_speed", 200.0));
    game.write(json!({"settings": {"gravity": 800}}));
    session.reload_project().unwrap();
    session.must(Command::Undo);
    assert!(!session.project().has_unsaved_edits());
    assert_eq!(session.now().overrides, overrides("gravity=800"));
}

#[test]
fn a_recording_plays_by_the_rules_in_it_and_not_by_todays_reading() {
    let game = Game::new();
    let recording = game.path("run.tileprobe");
    let mut session = in_window(&game.map());
    session.steps(60, Keys::RIGHT).save_recording_now(&recording).unwrap();
    let mut saved: Json = serde_json::from_slice(&std::fs::read(&recording).unwrap()).unwrap();
    assert_eq!(saved["proposed_rules"][0]["kind"], "solid");

    // As if an earlier reading had found no floor.
    saved["proposed_rules"] = json!([]);
    std::fs::write(&recording, saved.to_string()).unwrap();
    let reopened = in_window(&recording);
    assert_eq!(reopened.level().cell_counts().get(&Kind::Solid).copied().unwrap_or_default(), 0);
    assert_ne!(path_of(reopened.timeline()), path_of(session.timeline()));
}

#[test]
fn a_version_1_recording_that_now_runs_otherwise_blames_the_reading() {
    let game = Game::new();
    let recording = game.path("run.tileprobe");
    in_window(&game.map()).steps(60, Keys::RIGHT).save_recording_now(&recording).unwrap();
    let mut saved: Json = serde_json::from_slice(&std::fs::read(&recording).unwrap()).unwrap();
    saved["version"] = json!(1);
    saved.as_object_mut().unwrap().remove("proposed_rules");
    let verdict = |saved: &Json| {
        std::fs::write(&recording, saved.to_string()).unwrap();
        open(&recording, &Options::default()).unwrap().verify().unwrap().fault
    };
    assert_eq!(verdict(&saved), None);

    saved["expected"]["checks"][1] = json!("000".repeat(30));
    let (difference, frame) = verdict(&saved).unwrap();
    assert_eq!(frame, Some(31));
    assert!(difference.message.contains("reads the map more correctly"), "{difference}");
    assert!(difference.message.contains("version 1"), "{difference}");
}

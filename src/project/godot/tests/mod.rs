//! Against the real Godot that `TILEPROBE_GODOT` names.

mod plain;

use std::path::PathBuf;

use glam::Vec2;
use serde::Deserialize;

use self::plain::{likeness_to_plain_godot, played};
use crate::judge::GlitchLog;
use crate::live::{Thing, Variable};
use crate::physics::GlitchKind;
use crate::sim::Run;

fn case(name: &str) -> PathBuf {
    format!("tests/games/godot/cases/{name}.tscn").into()
}

fn run_of(name: &str, inputs: &str) -> Run {
    played(&case(name), inputs).unwrap()
}

fn glitches_in(run: &Run) -> Vec<GlitchKind> {
    GlitchLog::of(run).episodes().iter().map(|episode| episode.glitch.kind).collect()
}

fn thing(run: &Run, frame: usize, name: &str) -> Thing {
    run.facts(frame).unwrap().world.things().find(|thing| thing.form.node.ends_with(name)).unwrap().clone()
}

fn endings_in(run: &Run) -> Vec<String> {
    (1..=run.last()).filter_map(|frame| run.facts(frame)?.ending.clone()).collect()
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn the_path_and_the_world_are_those_of_plain_godot() {
    let arrows = "10; 50 Right; 20 Right Space; 45 Right; 15 Left Space; 20 Left";
    let cases = [
        "changing_tiles",
        "dasher",
        "downhill",
        "exit",
        "input_elsewhere",
        "landing_lag",
        "lip",
        "moved_by_others",
        "moving_things",
        "probes",
        "replaced_player",
        "scene_in_ready",
        "spikes",
        "sub_viewport",
    ];
    let others = [("other_language", "10; 20 U; 10 U O; 30 I")];
    for (name, steps) in cases.map(|name| (name, arrows)).into_iter().chain(others) {
        let likeness = likeness_to_plain_godot(&case(name), "Player", steps).unwrap();
        assert!(likeness.places_visited > 40 && likeness.solid_points > 40, "{name}: {likeness:?}");
        assert_eq!((likeness.first_other_frame, likeness.other_points), (None, Vec::new()), "{name}");
    }
}

/// For the figures in the manual. The file lists games that are no part of the project.
#[test]
#[ignore = "needs TILEPROBE_GODOT_GAMES"]
fn other_games_play_as_in_plain_godot() {
    #[derive(Deserialize)]
    struct Listed {
        level: PathBuf,
        player: String,
        steps: String,
    }
    let list = std::env::var("TILEPROBE_GODOT_GAMES").expect("it names a list of games");
    let games: Vec<Listed> = serde_json::from_slice(&std::fs::read(list).unwrap()).unwrap();
    let is_unlike = |game: &&Listed| {
        let likeness = likeness_to_plain_godot(&game.level, &game.player, &game.steps);
        println!("{}: {:.300}", game.level.display(), format!("{likeness:?}"));
        !likeness.is_ok_and(|found| found.is_whole())
    };
    assert_eq!(games.iter().filter(is_unlike).count(), 0);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn every_frame_keeps_the_world_as_it_was() {
    let run = run_of("moving_things", "150 right");
    assert_eq!(glitches_in(&run), []);
    assert_eq!([1, 30].map(|frame| thing(&run, frame, "Wall").form.shapes.len()), [1, 0]);
    assert_eq!([0, 30].map(|frame| thing(&run, frame, "Bar").bounds.size().x.round()), [8.0, 80.0]);
    let walked = thing(&run, 120, "Enemy").origin() - thing(&run, 60, "Enemy").origin();
    assert_eq!(walked.round(), Vec2::new(20.0, 0.0));
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_frame_has_its_contacts_casts_areas_and_variables() {
    let run = run_of("probes", "5; 40 right");
    let [resting, in_the_coin, at_the_wall] = [5, 20, 45].map(|frame| run.facts(frame).unwrap());
    let state = |name: &str| Some(Variable::Text(name.into()));
    assert_eq!(resting.variable("state").cloned(), state("RESTING"));
    assert_eq!(in_the_coin.variable("state").cloned(), state("RUNNING"));
    assert_eq!((resting.areas.len(), &in_the_coin.areas[..]), (0, &["Level/Coin".to_owned()][..]));
    assert_eq!(resting.casts[0].hit, None);
    assert_eq!(at_the_wall.casts[0].hit.as_ref().unwrap().at.round(), Vec2::new(96.0, 185.0));
    let wall = at_the_wall.contacts.iter().find(|contact| contact.with == "Level/Wall").unwrap();
    assert_eq!((wall.normal, glitches_in(&run)), (Vec2::NEG_X, Vec::new()));
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_death_an_exit_and_a_lag_are_no_collisions() {
    let [death, exit, lag] =
        ["spikes", "exit", "landing_lag"].map(|name| run_of(name, "60 right; 1 jump; 50; 20 right"));
    assert_eq!([&death, &exit, &lag].map(glitches_in), [[], [], []]);
    assert_eq!(endings_in(&death), ["the game loaded `cases/spikes.tscn`, 0.5 s after `Level/Spikes` fired"]);
    assert_eq!(endings_in(&exit), ["the game loaded `level.tscn` as `Level/Exit` fired"]);
    assert_eq!(endings_in(&lag), [""; 0]);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_lip_and_a_lost_floor_are_glitches_and_a_step_is_none() {
    assert_eq!(glitches_in(&run_of("lip", "40 right")), [GlitchKind::Snag]);
    assert_eq!(glitches_in(&run_of("lip", "50 left")), []);
    assert_eq!(glitches_in(&run_of("downhill", "60 right")).first(), Some(&GlitchKind::LostFloor));
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn what_waits_to_be_on_screen_begins_when_it_is() {
    let run = run_of("enabler", "200 right");
    assert_eq!(thing(&run, 60, "Crate").origin().y, 16.0);
    assert_eq!(thing(&run, 200, "Crate").origin().y.round(), 176.0);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn saves_sounds_presses_and_a_turning_ball_are_as_in_a_new_process() {
    let run = run_of("engine_habits", "20; 10 jump");
    for mark in ["FreshProject", "FreshSaves", "EndlessSound"] {
        assert_eq!(thing(&run, 20, mark).origin(), Vec2::new(404.0, 4.0));
    }
    assert!((1..30).all(|frame| run.bodies(frame)[0].bounds().size().round() == Vec2::splat(14.0)));
    assert!(run.bodies(30)[0].position.y < 160.0);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn keys_are_found_by_trying_them_and_any_action_can_be_pressed() {
    let end_of = |inputs| {
        let run = run_of("other_language", inputs);
        run.bodies(run.last())[0].position.round()
    };
    assert_eq!(end_of("60 right"), Vec2::new(84.0, 178.0));
    assert_eq!(end_of("1 action:tuer; 60 right"), Vec2::new(134.0, 178.0));
    assert!(end_of("5; 6 left jump").cmplt(Vec2::new(30.0, 170.0)).all());
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_tween_an_animation_and_a_platform_are_never_taken_for_a_line() {
    let run = run_of("moved_by_others", "70");
    let sideways_in = |frame: usize| -> Vec<String> {
        let facts = run.facts(frame).unwrap();
        let sideways = facts.moves.iter().filter(|told| told.displacement().x.abs() > 0.01);
        sideways.map(|told| told.mover_in_words()).collect()
    };
    assert_eq!(sideways_in(12), ["the platform `Level/Lift`"]);
    assert_eq!(sideways_in(33), ["a tween of `Level/Player` that cases/moved_by_others.gd:19 started"]);
    assert_eq!(sideways_in(56), ["an animation that `Level/Cutscene` plays"]);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn an_area_that_has_just_fired_is_no_excuse_for_a_dash_into_a_wall() {
    for inputs in ["5; 40 right; 1 right down", "5; 40 right; 1 down"] {
        let run = run_of("dasher", inputs);
        assert!((1..run.last()).any(|frame| !run.facts(frame).unwrap().entered.is_empty()));
        assert_eq!(glitches_in(&run), [GlitchKind::Embed], "{inputs}");
    }
}

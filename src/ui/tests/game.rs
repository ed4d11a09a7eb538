use std::time::Duration;

use egui::Key;
use egui::accesskit::Role;

use super::Window;
use crate::physics::Keys;
use crate::session::Command;
use crate::testing::stand_in_game;
use crate::ui::view::Selection;

const LEVEL: &str = "tests/games/level.tmj";

fn playing(command: &str) -> Window {
    let mut window = Window::on(LEVEL);
    window.click("Game").click_containing("Play my own game");
    window.type_into(Role::TextInput, "The command that starts it", command);
    window
}

#[test]
fn the_game_moves_the_body_and_an_edited_key_redraws_its_run() {
    let mut window = playing(&stand_in_game(""));
    assert!(window.shows("Your game is the engine") && window.shows("900 px/s²"));
    assert_eq!(window.step_holding(Key::ArrowRight, 10).player().position.x, 52.0);
    window.0.state_mut().apply(Command::SetKey { frames: 1..=4, key: Keys::RIGHT, is_held: false });
    window.settle();
    assert_eq!(window.player().position.x, 44.0);
    assert_eq!(window.press(Key::Comma, 2).step_holding(Key::ArrowLeft, 1).player().position.x, 38.0);
    assert!(window.click("Stop my game").session().source().stand_in().is_none());
}

#[test]
fn a_wall_that_only_the_game_has_is_a_problem() {
    let mut window = playing(&stand_in_game("other-walls world"));
    assert!(window.click("Show the differences").shows("missing-in-map"));
}

#[test]
fn the_games_variables_follow_the_cursor() {
    let mut window = playing(&stand_in_game("world"));
    window.step_holding(Key::ArrowRight, 2).step_holding(Key::Space, 2);
    assert!(window.click("Frame").shows("flying"));
    assert!(window.press(Key::Comma, 2).shows("standing"));
}

#[test]
fn a_godot_project_offers_its_game_and_does_not_start_it() {
    let window = Window::on("tests/games/godot/level.tscn");
    assert!(window.shows("Run my game") && window.session().source().stand_in().is_none());
}

#[test]
fn a_game_that_will_not_start_gets_a_notice_with_its_last_lines() {
    let window = playing("echo no such game");
    assert!(window.shows("| no such game") && window.session().source().stand_in().is_none());
}

#[test]
fn a_game_that_hangs_leaves_the_window_answering() {
    let mut window = playing(&stand_in_game("hangs"));
    window
        .0
        .state_mut()
        .apply(Command::Record(crate::sim::Event::Place { body: 0, at: glam::vec2(450.0, 178.0) }));
    window.settle();
    window.0.state_mut().document.as_mut().unwrap().session.patience = Duration::ZERO;
    window.0.state_mut().apply(Command::Step(Keys::DOWN));
    window.0.run_steps(3);
    assert!(window.0.state().is_busy() && window.session().timeline().last() == 0);
    assert!(window.click("Stop my game").session().source().stand_in().is_none());
}

#[test]
fn a_hunt_of_the_game_says_which_keys_to_hold() {
    let mut window = playing(&stand_in_game("corner-bug"));
    window.click("Tools").click_containing("Hunt for glitches");
    assert!(window.shows("Your game did each of these twice") && window.shows(" frames."));
    assert!(
        ["Left", "Right"]
            .iter()
            .any(|key| window.shows(&format!("{key} for ")) || window.shows(&format!("{key} + ")))
    );
}

#[test]
fn a_click_selects_one_of_the_games_own_things() {
    let mut window = playing(&stand_in_game("world"));
    window.click_map(72.0, 200.0);
    assert_eq!(window.0.state().view.selection, Some(Selection::Thing("node `Tiles`".to_owned())));
    assert!(window.shows("it stops the player"));
}

#[test]
fn a_games_recording_opens_at_its_glitch_with_its_line_and_no_key_changes_it() {
    let mut window = Window::on("tests/data/recording-v4-frames.tileprobe");
    assert!(window.shows("position.x += DASH_PX") && window.shows("These frames were recorded in a game"));
    let (cursor, last) = (window.session().cursor(), window.session().timeline().last());
    window.step_holding(Key::ArrowLeft, 1);
    assert_eq!((window.session().cursor(), window.session().timeline().last()), (cursor + 1, last));
    assert!(!window.press(Key::R, 1).session().shows_a_recording());
    assert!(window.command(Key::Z).session().shows_a_recording() && window.session().episodes().len() == 1);
}

#[test]
fn a_marker_is_put_on_taken_off_and_stopped_at() {
    let mut window = Window::on(LEVEL);
    window.play("40").press(Key::Comma, 5).press(Key::M, 1).press(Key::End, 1);
    assert_eq!(window.press(Key::OpenBracket, 1).session().cursor(), 35);
    assert_eq!(window.press(Key::M, 1).session().timeline().marks().count(), 0);
}

#[test]
fn reach_plays_the_game_and_words_a_miss_as_no_more_than_that() {
    let mut window = playing(&stand_in_game("guard"));
    window.click("Tools").click_containing("See what can be reached");
    assert!(window.shows("1 of 2 pickups and exits are confirmed in your game"));
    assert!(window.shows("frames of play; the closest was") && !window.shows("Out of reach"));
}

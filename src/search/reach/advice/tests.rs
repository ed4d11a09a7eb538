use glam::vec2;
use serde_json::json;

use super::Advice;
use crate::search::Arena;
use crate::search::reach::{Reach, ReachOptions};
use crate::source::Source;
use crate::task::Progress;
use crate::testing::{drawn_at, path_of, take, timeline};

/// The body starts on the floor at the left, and the exit is the cell marked `E`.
fn explored(rows: &[&str], settings: &str) -> Reach {
    let row = rows.iter().position(|row| row.contains('E')).unwrap();
    let column = rows[row].find('E').unwrap();
    let exit = json!([{ "name": "exit", "x": column * 16, "y": row * 16, "width": 16, "height": 16 }]);
    let level = drawn_at(rows, [16, 16], [0, 0], exit);
    let floor = 16.0 * (rows.len() - 1) as f32;
    let mut setup = take(&level, &format!("robust {settings}"), None, "");
    setup.start.at = Some(vec2(17.0, floor - level.settings_with(&setup.overrides).body_height));
    Reach::everywhere(
        Arena::new(&Source::model(&level), setup).unwrap(),
        ReachOptions::default(),
        &Progress::default(),
    )
    .unwrap()
}

/// Each easing's route is replayed on the way.
fn advice(reach: &Reach) -> (Advice, Vec<String>) {
    let advice = reach.advice(&Progress::default()).unwrap();
    let miss = &advice.misses[0];
    for proved in &miss.easings {
        let path = path_of(&timeline(reach.arena.level(), &proved.route.take));
        assert!(miss.goal.is_met_by(&path.last().unwrap().bounds()), "{proved:?}");
    }
    let words = miss.easings.iter().map(|proved| proved.in_words()).collect();
    (advice, words)
}

const HIGH_EXIT: [&str; 9] = ["####", "#.E#", "#..#", "#..#", "#..#", "#..#", "#..#", "#..#", "####"];

#[test]
fn a_target_overhead_needs_just_the_jump_that_was_missing() {
    let reach = explored(&HIGH_EXIT, "");
    let (advice, words) = advice(&reach);
    // The head gets to 128 − 14 − 78.3, and the exit ends at 32.
    assert!(advice.misses[0].closest.unwrap().in_words().starts_with("4 px below it"), "{advice:?}");
    assert_eq!(words, ["4 px more jump", "one more jump in the air"]);
    assert!(!advice.ran_out_of_budget);
}

#[test]
fn only_movement_that_nobody_set_gets_a_finishing_jump() {
    let unset = explored(&HIGH_EXIT, "");
    assert!(unset.has_default_movement());
    let jump = advice(&unset).0.finishing_jump.unwrap();
    assert_eq!(jump.in_words(), "a jump of 82 px completes the level");
    assert_eq!(explored(&HIGH_EXIT, &jump.settings.to_string()).missed().count(), 0);

    let set = explored(&HIGH_EXIT, "gravity=980");
    assert_eq!((set.has_default_movement(), advice(&set).0.finishing_jump), (false, None));
}

#[test]
fn only_the_hazard_that_cannot_be_avoided_is_named() {
    let rows = [&["#.....######"; 6][..], &["#..^....^.E#", "############"]].concat();
    assert_eq!(advice(&explored(&rows, "")).1, ["through the hazard at (136, 104)"]);
}

#[test]
fn a_tight_passage_needs_a_body_that_fits_it() {
    let tunnel = ["#######", "#..####", "#....E#", "#######"];
    assert_eq!(advice(&explored(&tunnel, "body_height=19")).1, ["a body 3 px shorter"]);
    let shaft = ["######", "#E####", "#.####", "#....#", "######"];
    assert_eq!(advice(&explored(&shaft, "body_width=20.5")).1, ["a body 5 px narrower"]);
}

#[test]
fn a_hazard_and_a_jump_are_joined_where_neither_will_do_alone() {
    let rows = [&["#####E#"][..], &["#####.#"; 6], &["#..^..#", "#######"]].concat();
    let words = advice(&explored(&rows, "")).1;
    assert_eq!(words[0], "20 px more jump, through the hazard at (56, 120)");
}

#[test]
fn nothing_is_offered_for_a_target_that_is_walled_in() {
    let (advice, words) = advice(&explored(&["######", "#..#E#", "######"], ""));
    assert_eq!((words, advice.misses[0].closest.unwrap().gap), (vec![], vec2(16.0, 0.0)));
}

/// The change is played, with its route, on the way.
fn change_of_ground(rows: &[&str], settings: &str) -> Option<(String, Vec<String>)> {
    let reach = explored(rows, settings);
    let miss = reach.advice(&Progress::default()).unwrap().misses.remove(0);
    let change = miss.ground?;
    let changed = reach.arena.level().with_sketch(change.sketch.clone()).unwrap();
    let path = path_of(&timeline(&changed, &change.route.take));
    assert!(miss.goal.is_met_by(&path.last().unwrap().bounds()), "{change:?}");
    Some((change.in_words(), change.steps))
}

#[test]
fn the_fewest_cells_are_filled_or_cleared_wherever_the_way_is_barred() {
    assert_eq!(change_of_ground(&HIGH_EXIT, "").unwrap().0, "fill 1 cell");
    let walled = ["################", "#...#..........#", "#...#.........E#", "################"];
    let (words, steps) = change_of_ground(&walled, "").unwrap();
    assert_eq!((words.as_str(), steps.len()), ("clear 1 cell", 1));
    assert!(steps[0].starts_with("erase cell (4, ") && steps[0].ends_with("on layer `main`"), "{steps:?}");
    let pit = ["................", "................", "...............E", "###..........###"];
    assert_eq!(change_of_ground(&pit, "").unwrap().0, "fill 1 cell");
    let both = ["................", "............####", "............#..E", "###........#####"];
    assert_eq!(change_of_ground(&both, "jump_speed=330").unwrap().0, "fill 1 cell and clear 1 cell");
}

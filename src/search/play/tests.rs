//! A model is played here as a game would be, so what can be reached is known.

use glam::vec2;

use super::experience::Lesson;
use super::hops::HopKind;
use super::log::LifeLog;
use super::{Explorer, PlayEnd, PlayLimits};
use crate::search::arena::Arena;
use crate::search::goal::Goal;
use crate::search::route::Route;
use crate::source::Source;
use crate::task::Progress;
use crate::testing::{drawn, on_threads, take};

const BUDGET: usize = 60_000;

/// The body begins in the bottom left, and the goal is in the cell marked `G`.
fn searched(rows: &[&str], settings: &str, most_frames: usize) -> (Option<Route>, Explorer, PlayEnd) {
    let cells =
        rows.iter().enumerate().find_map(|(row, text)| Some(vec2(text.find('G')? as f32, row as f32)));
    let goals = [Goal::point(16.0 * cells.unwrap() + 8.0)];
    let plain: Vec<String> = rows.iter().map(|row| row.replace('G', ".")).collect();
    let level = drawn(&plain.iter().map(String::as_str).collect::<Vec<_>>());
    let start = [18.0, 16.0 * (rows.len() - 1) as f32 - 14.0];
    let setup = take(
        &level,
        &format!("robust gravity=1000 jump_speed=340 run_speed=130 {settings}"),
        Some(start),
        "",
    );
    let progress = Progress::default();
    let arena = Arena::new(&Source::model(&level), setup).unwrap();
    let mut explorer = Explorer::begin(arena, &goals, 0, &mut |_, _| {}, &progress).unwrap();
    let end =
        explorer.explore(&PlayLimits { most_frames, goals: &goals }, &mut |_, _| {}, &progress).unwrap();
    let route = explorer.routes_to(&[explorer.target_for(&goals[0])], &progress).unwrap().remove(0);
    (route, explorer, end)
}

const TOWER: [&str; 11] = [
    "#.........................G#",
    "#.................--....####",
    "#..........................#",
    "#............###...........#",
    "#..........................#",
    "#..................###.....#",
    "#..........................#",
    "#........................###",
    "#..........................#",
    "#......##..........#.......#",
    "####...###..####...#########",
];

const SHAFT: [&str; 7] =
    ["#.......G#", "#....#####", "#....#####", "#....#####", "#....#####", "#....#####", "##########"];

#[test]
fn it_crosses_pits_and_climbs_ledges_in_few_frames() {
    let (route, explorer, end) = searched(&TOWER, "", BUDGET);
    assert!(route.is_some_and(|route| route.glitch.is_none()));
    assert_eq!(end, PlayEnd::Done);
    assert!(explorer.frames < 10_000, "{}", explorer.frames);
}

#[test]
fn it_learns_a_move_that_it_was_not_told_of() {
    assert!(searched(&SHAFT, "air_jumps=1", BUDGET).0.is_some());
    let (route, explorer, _) = searched(&SHAFT, "", BUDGET);
    let (body, goal) = explorer.target_for(&explorer.bearings.landmarks[0].goal).closest.unwrap();
    assert_eq!(route, None);
    assert!((body.max.x - 80.0).abs() < 1.0 && body.min.y - goal.max.y < 22.0, "{body:?}");
}

#[test]
fn a_walk_into_a_gap_that_is_just_too_low_fails_at_the_gap_and_not_beneath_it() {
    let sky = "#..........................#";
    let level = drawn(&[sky, sky, sky, sky, sky, "#.......############.......#", sky, &"#".repeat(28)]);
    let settings = "robust gravity=1000 jump_speed=340 run_speed=130 body_height=16.5";
    let arena = Arena::new(&Source::model(&level), take(&level, settings, Some([18.0, 95.5]), "")).unwrap();
    let progress = Progress::default();
    let mut explorer = Explorer::begin(arena, &[], 0, &mut |_, _| {}, &progress).unwrap();
    let mut failed_at = Vec::new();
    let mut note_failed_walks = |_: &Explorer, log: &LifeLog| {
        for lesson in &log.lessons {
            if let Lesson::Tried { key: [from, _], kind: HopKind::Walk, has_won: false, .. } = lesson {
                failed_at.extend((from.y == 112).then_some(from.x));
            }
        }
    };
    explorer
        .explore(&PlayLimits { most_frames: 10_000, goals: &[] }, &mut note_failed_walks, &progress)
        .unwrap();
    assert!(!failed_at.is_empty());
    assert!(failed_at.iter().all(|x| !(144..304).contains(x)), "{failed_at:?}");
}

#[test]
fn it_ends_within_one_life_of_its_budget() {
    let (_, explorer, end) = searched(&SHAFT, "", 4000);
    assert_eq!(end, PlayEnd::OutOfBudget);
    assert!((4000..5500).contains(&explorer.frames), "{}", explorer.frames);
}

#[test]
fn it_is_the_same_on_any_number_of_threads() {
    let [one, four] = [1, 4].map(|threads| {
        let (route, explorer, _) = on_threads(threads, || searched(&TOWER, "", BUDGET));
        (route, explorer.frames, explorer.feet().collect::<Vec<_>>())
    });
    assert_eq!(one, four);
}

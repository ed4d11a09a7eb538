//! The usual search against an exhaustive one.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::arena;
use crate::level::Level;
use crate::search::Arena;
use crate::search::reach::lattice::Lattice;
use crate::search::reach::search::{Bounds, Flights, explore};
use crate::search::reach::targets::Targets;
use crate::search::reach::{
    Destination, Footing, Goal, Ground, Reach, ReachOptions, Stand, Thoroughness, Verdict, ground_alone,
    preview, routes_to,
};
use crate::task::Progress;
use crate::testing::{demo, drawn_at, on_threads, seeded, thing};

const WIDTH: usize = 22;
const HEIGHT: usize = 15;
const START: Option<[f32; 2]> = Some([18.0, 16.0 * (HEIGHT - 1) as f32 - 14.0]);

/// Jumps are low, so that much is only just within reach or only just out of it.
const FEELS: [&str; 6] = [
    "robust floaty jump_speed=170 gravity=700",
    "robust tight",
    "robust tight wall_jump_speed=0 wall_slide_speed=0",
    "robust heavy jump_speed=420",
    "godot jump_speed=300 jump_cut=0.5 coyote_time=0.1",
    "robust jump_speed=280 air_acceleration=600 dash_speed=260",
];

/// A room with a bottomless part, strewn with ledges, walls, hazards and ladders, and perhaps a lift or a spring.
fn strewn(seed: u64) -> (Arc<Level>, Vec<Goal>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut rows = vec![vec!['.'; WIDTH]; HEIGHT];
    let pit = random.usize(5..WIDTH - 4);
    for (x, cell) in rows[HEIGHT - 1].iter_mut().enumerate() {
        *cell = if (pit..pit + seed as usize % 7).contains(&x) { '.' } else { '#' };
    }
    for _ in 0..random.usize(6..16) {
        let [x, y] = [random.usize(3..WIDTH), random.usize(2..HEIGHT - 1)];
        let length = random.usize(1..5);
        let (mark, is_upright) =
            [('#', false), ('#', false), ('#', false), ('-', false), ('#', true), ('^', false), ('H', true)]
                [random.usize(..7)];
        for step in 0..length {
            let [x, y] = if is_upright { [x, y + step] } else { [x + step, y] };
            rows[y.min(HEIGHT - 1)][x.min(WIDTH - 1)] = mark;
        }
    }
    let mut somewhere = || glam::vec2(random.u16(48..330).into(), random.u16(20..210).into());
    let place = somewhere();
    let things: Value = match seed % 5 {
        0 => json!([thing([place.x, place.y, 32.0, 8.0], json!({ "move_y": -60, "speed": 50 }))]),
        1 => json!([thing([place.x, place.y, 16.0, 8.0], json!({ "spring": 420 }))]),
        _ => json!([]),
    };
    let goals = (0..seed % 4).map(|_| Goal::point(somewhere())).collect();
    let rows: Vec<String> = rows.into_iter().map(String::from_iter).collect();
    (drawn_at(&rows, [16, 16], [0, 0], things), goals)
}

fn searched(
    level: &Arc<Level>,
    goals: &[Goal],
    feel: &str,
    at: Option<[f32; 2]>,
    thoroughness: Thoroughness,
) -> Reach {
    let options = ReachOptions { thoroughness, ..ReachOptions::default() };
    Reach::everywhere_for(goals.to_vec(), arena(level, feel, at), options, &Progress::default()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(18) })]

    #[test]
    fn it_finds_every_stand_target_and_way_out(seed in 0..1_000_000_u64, feel in prop::sample::select(&FEELS[..])) {
        let (level, goals) = strewn(seed);
        let usual = searched(&level, &goals, feel, START, Thoroughness::Usual);
        let exhaustive = searched(&level, &goals, feel, START, Thoroughness::Exhaustive);
        prop_assert!(usual.is_exhausted() && exhaustive.is_exhausted());
        let lost = exhaustive.beyond(&usual);
        prop_assert_eq!(lost.stands, []);
        prop_assert_eq!(lost.goals, []);
        prop_assert_eq!(usual.ground.traps_not_in(&exhaustive.ground), []);
        prop_assert_eq!(exhaustive.ground.traps_not_in(&usual.ground), []);
        prop_assert_eq!(traps_on_a_free_floor(&usual.ground), []);
    }
}

#[test]
fn a_small_level_keeps_the_ground_that_takes_a_frame_perfect_jump() {
    let (level, _) = strewn(61_489);
    let arena = arena(&level, FEELS[4], START);
    let fine = ground_of(&arena, Flights::Fine);
    assert_eq!(fine.not_in(&ground_of(&arena, Flights::Refined)).len(), 1);
    assert_eq!(fine.not_in(&searched(&level, &[], FEELS[4], START, Thoroughness::Usual).ground), []);
}

#[test]
fn the_end_of_an_open_floor_is_no_trap_for_a_body_that_brakes_slowly() {
    let (level, goals) = strewn(936_223);
    let [usual, exhaustive] = [Thoroughness::Usual, Thoroughness::Exhaustive]
        .map(|thoroughness| searched(&level, &goals, FEELS[3], START, thoroughness).ground);
    assert_eq!(usual.stands(), exhaustive.stands());
    assert_eq!(usual.traps_not_in(&exhaustive), []);
    assert_eq!(traps_on_a_free_floor(&usual), []);
    assert_eq!(traps_on_a_free_floor(&exhaustive), []);
    for braking in [100, 200, 400, 800] {
        let floor = drawn_at(&["#".repeat(40)], [16, 16], [0, 0], json!([]));
        let feel = format!("robust ground_acceleration={braking} ground_braking={braking} run_speed=200");
        assert_eq!(
            searched(&floor, &[], &feel, Some([8.0, -14.0]), Thoroughness::Usual).traps(),
            [],
            "{feel}"
        );
    }
}

/// With no belt in the room, a body can walk back along any level floor.
fn traps_on_a_free_floor(ground: &Ground) -> Vec<Stand> {
    let stands = ground.stands();
    let joins_free_ground = |trap: &Stand| {
        let mut free = stands.iter().filter(|stand| stand.footing == Footing::Free);
        free.any(|stand| stand.bounds().grown(4.0).touches(&trap.bounds()) && (stand.y - trap.y).abs() < 0.5)
    };
    stands
        .iter()
        .copied()
        .filter(|stand| stand.footing == Footing::Trapped && joins_free_ground(stand))
        .collect()
}

fn ground_of(arena: &Arena, flights: Flights) -> Ground {
    let lattice = Lattice::new(arena, 1.0);
    ground_alone(arena, &lattice, flights, ReachOptions::default(), &Progress::default()).unwrap()
}

#[test]
fn the_first_search_alone_finds_the_ground_of_ordinary_rooms() {
    for (seed, feel) in (1000..).zip(&FEELS[1..]) {
        let arena = arena(&strewn(seed).0, feel, START);
        assert_eq!(
            ground_of(&arena, Flights::Fine).not_in(&ground_of(&arena, Flights::Refined)),
            [],
            "{feel}"
        );
    }
}

/// Too large to have every flight tried for the sake of its ground. Past the pit, only a tight jump gets to the exit.
fn beyond_a_pit() -> (Arena, Goal) {
    let mut rows = vec!["......................"; 60];
    rows[2..6].copy_from_slice(&[
        "................#.##..",
        "................####..",
        "................#.....",
        "................#.....",
    ]);
    rows[8..11].fill("........#.............");
    rows[12..15].copy_from_slice(&[
        "...............##.....",
        "................#.....",
        "#####....#############",
    ]);
    let things = json!([
        thing([292.0, 189.0, 32.0, 8.0], json!({ "move_y": -60, "speed": 50 })),
        thing([196.0, 216.0, 8.0, 8.0], json!({ "name": "exit" })),
    ]);
    let level = drawn_at(&rows, [16, 16], [0, 0], things);
    let feel = "godot jump_speed=300 run_speed=130 ground_acceleration=1000 air_acceleration=400";
    (arena(&level, feel, START), Goal::of(&level, &Destination::Named("exit".into())).unwrap())
}

#[test]
fn a_target_that_the_first_search_loses_is_found_however_it_is_asked_for() {
    let progress = Progress::default();
    let options = ReachOptions::default();
    let (arena, exit) = beyond_a_pit();
    let lattice = Lattice::new(&arena, options.detail);
    let bounds = Bounds::up_to_the_targets(Flights::Refined, 100_000);
    let first = explore(&arena, &lattice, &Targets::only(vec![exit.clone()]), bounds, &progress).unwrap();
    assert!(first.is_exhausted && first.hits[0].is_none(), "the first search no longer loses it");

    let towards = routes_to(&arena, &[exit], options, &progress).unwrap();
    let everywhere = Reach::everywhere(arena, options, &progress).unwrap();
    assert!(towards[0].is_fair() && everywhere.is_exhausted());
    assert_eq!(everywhere.goals[0].1, towards[0]);
}

#[test]
fn a_budget_that_ends_in_the_full_search_is_not_exhaustion() {
    let (level, _) = strewn(1002);
    let in_the_sky = [Goal::point(glam::vec2(20.0, -200.0))];
    let within = |budget| {
        let options = ReachOptions { budget, ..ReachOptions::default() };
        let arena = arena(&level, FEELS[2], START);
        Reach::everywhere_for(in_the_sky.to_vec(), arena, options, &Progress::default()).unwrap()
    };
    let [cut_short, whole] = [Some(15_000), None].map(within);
    let crate::search::reach::SearchMethod::OverStates(search) = &cut_short.method else {
        panic!("it is a model")
    };
    assert!(search.graph.is_exhausted, "the first search fits in the budget");
    assert_eq!((&cut_short.goals[0].1, cut_short.is_exhausted()), (&Verdict::OutOfBudget, false));
    assert_eq!((&whole.goals[0].1, whole.is_exhausted()), (&Verdict::Exhausted, true));
}

#[test]
fn with_assists_the_first_search_explores_far_fewer_states_and_the_same_at_any_thread_count() {
    let level = demo("meadow");
    let goals = Goal::pickups_and_exits(&level);
    let arena = arena(&level, "robust heavy", None);
    let lattice = Lattice::new(&arena, 1.0);
    let targets = Targets::only(goals);
    let states = |flights| {
        let bounds = Bounds {
            ends_at_the_targets: false,
            finds_traps: true,
            follows_glitches: true,
            ..Bounds::up_to_the_targets(flights, 1_000_000)
        };
        explore(&arena, &lattice, &targets, bounds, &Progress::default()).unwrap().nodes.len()
    };
    let refined = on_threads(1, || states(Flights::Refined));
    assert_eq!(on_threads(3, || states(Flights::Refined)), refined);
    assert!(2 * refined < states(Flights::Fine), "{refined}");
}

#[test]
fn a_preview_follows_the_settings_and_claims_no_trap() {
    let level = super::step_of(4);
    let highest = |settings: &str| {
        let arena = arena(&level, settings, Some([8.0, -14.0]));
        let stands = preview(&arena, ReachOptions::default(), &Progress::default()).unwrap();
        assert!(stands.iter().all(|stand| stand.footing == Footing::Free));
        stands.iter().map(|stand| stand.y).fold(0.0, f32::min).round()
    };
    assert_eq!([highest("gravity=900"), highest("gravity=1500")], [-64.0, 0.0]);
}

//! A focused search against an exhaustive one.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::arena;
use crate::level::Level;
use crate::search::reach::{Footing, Goal, Reach, ReachOptions, Thoroughness, sketch};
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
        let focused = searched(&level, &goals, feel, START, Thoroughness::Focused);
        let exhaustive = searched(&level, &goals, feel, START, Thoroughness::Exhaustive);
        prop_assert!(focused.is_exhausted() && exhaustive.is_exhausted());
        let lost = exhaustive.beyond(&focused);
        prop_assert_eq!(lost.stands, []);
        prop_assert_eq!(lost.goals, []);
        prop_assert_eq!(focused.ground.traps_not_in(&exhaustive.ground), []);
        prop_assert_eq!(exhaustive.ground.traps_not_in(&focused.ground), []);
    }
}

#[test]
fn a_small_level_is_searched_exhaustively_and_so_keeps_its_frame_perfect_jump() {
    let (level, goals) = strewn(61_489);
    let searched = |thoroughness| searched(&level, &goals, FEELS[4], START, thoroughness);
    let exhaustive = searched(Thoroughness::Exhaustive);
    assert_eq!(exhaustive.beyond(&searched(Thoroughness::Focused)).stands.len(), 1);
    assert_eq!(exhaustive.beyond(&searched(Thoroughness::Usual)).stands, []);
}

#[test]
fn only_a_focused_search_that_misses_a_target_admits_to_a_jump_that_it_may_have_missed() {
    let (level, _) = strewn(61_489);
    let admits = |goals: &[Goal], thoroughness| {
        searched(&level, goals, FEELS[4], START, thoroughness).may_have_missed_a_jump()
    };
    let in_the_sky = [Goal::point(glam::vec2(20.0, -200.0))];
    assert!(admits(&in_the_sky, Thoroughness::Focused));
    assert!(!admits(&in_the_sky, Thoroughness::Exhaustive) && !admits(&[], Thoroughness::Focused));
}

#[test]
fn with_assists_it_explores_far_fewer_states_and_the_same_at_any_thread_count() {
    let level = demo("meadow");
    let goals = Goal::pickups_and_exits(&level);
    let states = |thoroughness| searched(&level, &goals, "robust heavy", None, thoroughness).states();
    let focused = on_threads(1, || states(Thoroughness::Focused));
    assert_eq!(on_threads(3, || states(Thoroughness::Focused)), focused);
    assert!(2 * focused < states(Thoroughness::Exhaustive), "{focused}");
}

#[test]
fn a_sketch_follows_the_settings_and_claims_no_trap() {
    let level = super::step_of(4);
    let highest = |settings: &str| {
        let arena = arena(&level, settings, Some([8.0, -14.0]));
        let stands = sketch(&arena, ReachOptions::default(), &Progress::default()).unwrap();
        assert!(stands.iter().all(|stand| stand.footing == Footing::Free));
        stands.iter().map(|stand| stand.y).fold(0.0, f32::min).round()
    };
    assert_eq!([highest("gravity=900"), highest("gravity=1500")], [-64.0, 0.0]);
}

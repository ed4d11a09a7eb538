mod focus;
mod mechanisms;

use std::sync::Arc;

use glam::vec2;
use serde_json::json;

use super::mender::Mender;
use super::replayer::Replayer;
use super::slack::slack_of;
use super::{Destination, Footing, Goal, Reach, ReachOptions, Route, Verdict, routes_to};
use crate::jump::measure_jump;
use crate::level::Level;
use crate::physics::GlitchKind;
use crate::search::arena::Arena;
use crate::source::Source;
use crate::task::Progress;
use crate::testing::{demo, drawn, drawn_at, on_threads, path_of, take, timeline};

fn arena(level: &Arc<Level>, settings: &str, at: Option<[f32; 2]>) -> Arena {
    Arena::new(&Source::model(level), take(level, settings, at, "")).unwrap()
}

fn explored(arena: Arena) -> Reach {
    Reach::everywhere(arena, ReachOptions::default(), &Progress::default()).unwrap()
}

fn verdict(arena: &Arena, x: f32, y: f32) -> Verdict {
    routes_to(arena, &[Goal::point(vec2(x, y))], ReachOptions::default(), &Progress::default())
        .unwrap()
        .remove(0)
}

/// A floor at y = 0, and from x = 64 a step that is this many tiles high and too long to jump along.
fn step_of(tiles: usize) -> Arc<Level> {
    let rows: Vec<&str> = [vec!["....##########"; tiles], vec!["##############"; 3]].concat();
    drawn_at(&rows, [16, 16], [0, -(tiles as i32)], json!([]))
}

fn rects(rects: &[[f32; 4]]) -> Arc<Level> {
    let objects =
        rects.iter().map(|[x, y, width, height]| json!({ "x": x, "y": y, "width": width, "height": height }));
    drawn_at(&["."], [16, 16], [0, 0], objects.collect())
}

#[test]
fn an_80_px_ledge_depends_on_the_frame_rate() {
    let top_of = |tiles: usize, rate: u32| {
        verdict(
            &arena(&step_of(tiles), &format!("rate={rate}"), Some([8.0, -14.0])),
            200.0,
            -16.0 * tiles as f32 - 4.0,
        )
    };
    assert!(top_of(4, 60).is_fair() && top_of(5, 144).is_fair());
    assert_eq!(top_of(5, 60), Verdict::Exhausted);
}

#[test]
fn each_modelled_engine_climbs_as_high_as_it_jumps() {
    for engine in ["godot", "phaser", "bump", "pixel"] {
        let settings = format!("{engine} gravity=1000 jump_speed=330");
        let top_of = |tiles: usize| {
            verdict(&arena(&step_of(tiles), &settings, Some([8.0, -14.0])), 200.0, -16.0 * tiles as f32 - 4.0)
        };
        assert!(top_of(3).is_fair(), "{engine}");
        assert_eq!(top_of(5), Verdict::Exhausted, "{engine}");
    }
}

#[test]
fn a_floating_ledge_within_a_quarter_pixel_of_the_apex_is_reached() {
    let level = rects(&[[0.0, 0.0, 100.0, 32.0], [120.0, -80.0, 200.0, 32.0]]);
    assert!(verdict(&arena(&level, "robust rate=144", Some([8.0, -14.0])), 300.0, -84.0).is_fair());
}

#[test]
fn the_search_crosses_nearly_the_widest_gap_and_no_wider_one() {
    for feel in ["robust", "robust tight"] {
        let widest = measure_jump(arena(&step_of(1), feel, None).settings()).unwrap().widest_gap_px.unwrap();
        let across = |gap: f32| {
            let level = rects(&[[-100.0, 0.0, 100.0, 4.0], [gap, 0.0, 200.0, 4.0]]);
            verdict(
                &arena(&level, &format!("{feel} wall_jump_speed=0"), Some([-90.0, -14.0])),
                gap + 150.0,
                -4.0,
            )
        };
        assert!(across(widest - 3.0).is_fair(), "{feel}");
        assert_eq!(across(widest + 6.0), Verdict::Exhausted, "{feel}");
    }
}

#[test]
fn ladders_shafts_and_one_way_platforms_are_used() {
    let level = drawn(&[
        "#.......#",
        "###.#####",
        "#.......#",
        "#.......#",
        "######H##",
        "#.....H.#",
        "#.....H.#",
        "#.....H.#",
        "#.....H.#",
        "#.....H.#",
        "#.....H.#",
        "#-#######",
        "#.......#",
        "#########",
    ]);
    let arena = arena(&level, "robust", Some([64.0, 162.0]));
    assert!(verdict(&arena, 120.0, 10.0).is_fair() && verdict(&arena, 120.0, 200.0).is_fair());
}

#[test]
fn a_hazard_ends_a_route_unless_hazards_are_ignored() {
    let level = drawn(&["########", "#..^^..#", "########"]);
    let harmless =
        Arena::with_harmless_hazards(&Source::model(&level), take(&level, "robust", Some([16.0, 18.0]), ""))
            .unwrap();
    assert!(verdict(&harmless, 100.0, 24.0).is_fair());
    for settings in ["robust", "robust respawn=false"] {
        assert_eq!(verdict(&arena(&level, settings, Some([16.0, 18.0])), 100.0, 24.0), Verdict::Exhausted);
    }
}

#[test]
fn a_route_that_needs_a_glitch_is_marked() {
    let level = drawn(&["########", "#..#...#", "########"]);
    let through = |settings: &str| {
        verdict(
            &arena(&level, &format!("{settings} run_speed=2400 max_speed=2400"), Some([16.0, 18.0])),
            80.0,
            24.0,
        )
    };
    assert!(matches!(through("").route().unwrap().glitch, Some((GlitchKind::Tunnel | GlitchKind::Embed, _))));
    assert_eq!(through("robust"), Verdict::Exhausted);
}

#[test]
fn running_out_of_budget_is_not_exhaustion() {
    let arena = arena(&step_of(5), "", Some([8.0, -14.0]));
    let options = ReachOptions { budget: Some(50), ..ReachOptions::default() };
    assert_eq!(
        routes_to(&arena, &[Goal::point(vec2(200.0, -84.0))], options, &Progress::default()).unwrap(),
        [Verdict::OutOfBudget]
    );
}

#[test]
fn a_pit_too_deep_to_leave_is_a_trap_and_a_shallow_one_is_not() {
    let traps = |depth: usize| {
        let rows = [vec!["#..........#"; 7], vec!["######...###"; depth], vec!["############"]].concat();
        explored(arena(&drawn(&rows), "robust", Some([20.0, 98.0]))).traps()
    };
    assert_eq!(traps(4), []);
    let deep = traps(5);
    assert!(
        deep.len() == 1 && deep[0].min.y == 192.0 && (96.0..144.0).contains(&deep[0].center().x),
        "{deep:?}"
    );
}

#[test]
fn walls_that_can_be_jumped_make_no_trap() {
    let rows = [
        "#........................#",
        "#........#.......#.......#",
        "#...#....#.......#.......#",
        "#...#....#...#...#.......#",
    ];
    let level = drawn(&[&[rows[0]; 8][..], &rows, &["##########################"]].concat());
    for settings in [
        "robust",
        "robust rate=30",
        "robust rate=144",
        "robust gravity=1100",
        "robust heavy",
        "robust floaty",
    ] {
        assert_eq!(explored(arena(&level, settings, Some([20.0, 178.0]))).traps(), [], "{settings}");
    }

    let narrow = drawn(&[&["#..........#"; 8][..], &["#...#...#..#"; 3], &["############"]].concat());
    for settings in ["robust", "robust rate=30", "robust gravity=1100"] {
        assert_eq!(explored(arena(&narrow, settings, Some([20.0, 162.0]))).traps(), [], "{settings}");
    }
}

#[test]
fn a_change_of_gravity_shows_what_was_lost_and_gained() {
    let [usual, heavy] = ["robust", "robust gravity=1400"]
        .map(|settings| explored(arena(&step_of(4), settings, Some([8.0, -14.0]))));
    let lost = usual.beyond(&heavy).stands;
    assert!(!lost.is_empty() && lost.iter().all(|stand| stand.y == -64.0), "{lost:?}");
    assert_eq!(heavy.beyond(&usual).stands, []);
}

#[test]
fn slack_counts_the_frames_that_a_jump_can_be_moved_by() {
    let level = rects(&[[-100.0, 0.0, 100.0, 32.0], [80.0, 0.0, 200.0, 32.0]]);
    let arena = arena(&level, "robust", Some([-90.0, -14.0]));
    let goal = Goal::point(vec2(250.0, -4.0));
    let route = verdict(&arena, 250.0, -4.0).route().unwrap().clone();
    let [jump] = slack_of(&route, &goal, &arena, &Progress::default()).unwrap()[..] else {
        panic!("one jump will do")
    };
    let crosses = |run_up: usize| {
        let path = path_of(&timeline(
            &level,
            &take(&level, "robust", Some([-90.0, -14.0]), &format!("{run_up} right; 1 right jump; 60 right")),
        ));
        path.iter().any(|body| body.is_grounded() && body.position.x > 60.0)
    };
    assert_eq!(
        (1..80).filter(|run_up| crosses(*run_up)).collect::<Vec<_>>(),
        (jump.frame - 1 - jump.earlier..jump.frame + jump.later).collect::<Vec<_>>()
    );
}

#[test]
fn a_plan_is_mended_for_a_slower_body_and_given_up_for_one_that_cannot_follow() {
    let level = rects(&[[-100.0, 0.0, 100.0, 32.0], [70.0, 0.0, 100.0, 32.0], [240.0, 0.0, 100.0, 32.0]]);
    let running_at = |speed: u32| arena(&level, &format!("robust run_speed={speed}"), Some([-90.0, -14.0]));
    let (goal, options, progress) =
        (Goal::point(vec2(320.0, -4.0)), ReachOptions::default(), &Progress::default());
    let planned = Reach::towards(vec![goal.clone()], running_at(200), options, progress).unwrap();
    let super::SearchMethod::OverStates(search) = &planned.method else { panic!("it is a model") };
    let hit = search.graph.hits.last().unwrap().unwrap();
    let plan = super::mender::legs_to(hit, &search.lattice, &search.graph);
    let is_followed = [200, 170, 40].map(|speed| {
        Mender::within(&running_at(speed), options, progress)
            .route_along(plan.clone(), &goal)
            .unwrap()
            .is_some()
    });
    assert_eq!(is_followed, [true, true, false]);
}

#[test]
fn every_route_replays_under_either_solver_and_at_any_thread_count() {
    let rows = [
        "#............#",
        "#........--..#",
        "#............#",
        "#.....###....#",
        "#............#",
        "#./##\\.......#",
        "##############",
    ];
    let level = drawn_at(
        &rows,
        [16, 16],
        [0, 0],
        json!([{ "name": "gem", "x": 150, "y": 0, "width": 8, "height": 8 }]),
    );
    for solver in ["solver=tiles", "solver=box2d"] {
        let [one, three] =
            [1, 3].map(|threads| on_threads(threads, || explored(arena(&level, solver, Some([16.0, 60.0])))));
        assert_eq!(
            (one.states(), one.ground.stands(), &one.goals),
            (three.states(), three.ground.stands(), &three.goals)
        );
        let (gem, verdict) = &one.goals[0];
        let end = *path_of(&timeline(&level, &verdict.route().unwrap().take)).last().unwrap();
        assert!(gem.is_met_by(&end.bounds()) && one.is_exhausted(), "{solver}");
        assert!(
            one.route_to(&Goal::point(vec2(120.0, 40.0)), &Progress::default()).unwrap().is_fair(),
            "{solver}"
        );
    }
}

#[test]
fn routes_that_share_their_beginning_are_as_if_each_were_replayed_alone() {
    let level = rects(&[[0.0, 0.0, 9000.0, 32.0]]);
    let runs = [
        ("1500 right", 3000.0),
        ("1500 right", 500.0),
        ("1100 right; 1 jump; 900 right", 4500.0),
        ("600 right", 8000.0),
        ("1100 right; 900 left", 2000.0),
    ];
    for solver in ["robust", "solver=box2d"] {
        let arena = arena(&level, &format!("{solver} run_speed=180"), Some([8.0, -14.0]));
        let mut replayer = Replayer::new(&arena);
        let reached = runs.map(|(inputs, x)| {
            let script = take(&level, solver, None, inputs).script;
            let goal = Goal::point(vec2(x, -4.0));
            let alone = Route::confirmed(&arena, &script, &goal).unwrap();
            assert_eq!(replayer.confirm(script, &goal).unwrap(), alone, "{solver}: {inputs}");
            alone.is_some()
        });
        assert_eq!(reached, [true, true, true, false, true], "{solver}");
    }
}

#[test]
fn the_meadow_can_be_finished_and_its_ground_is_shaded() {
    let level = demo("meadow");
    let reach = explored(arena(&level, "", None));
    assert!(reach.goals.len() > 3 && reach.goals.iter().all(|(_, verdict)| verdict.is_fair()));
    let feet = reach.arena.world.bodies()[0].bounds().bottom_center();
    assert!(
        reach
            .ground
            .stands()
            .iter()
            .any(|stand| stand.footing == Footing::Free && stand.bounds().grown(8.0).contains(feet))
    );
    let unknown = Goal::of(&level, &Destination::Named("exot".into())).unwrap_err();
    assert_eq!(unknown.message, "unknown object `exot`; the nearest is `exit`");
}

#[test]
fn a_pickup_inside_a_block_is_reached_by_touching_the_block() {
    let coin = |x: u32, y: u32| json!({ "name": "coin", "x": x, "y": y, "width": 16, "height": 16 });
    let rows = ["........", "..#..###", ".....###", ".....###", "########"];
    let level = drawn_at(&rows, [16, 16], [0, 0], json!([coin(32, 16), coin(96, 32)]));
    for solver in ["robust", "solver=box2d"] {
        let reach = explored(arena(&level, solver, Some([2.0, 50.0])));
        let reached: Vec<bool> = reach.goals.iter().map(|(_, verdict)| verdict.is_fair()).collect();
        assert_eq!(reached, [true, false], "{solver}: the second is in a block that has no open side");
    }
}

#[test]
fn box2d_finds_the_same_pen_however_far_its_ground_goes_on() {
    let stands_with = |points: usize| {
        let line: Vec<_> = (0..points).map(|index| json!({ "x": 8 * index, "y": index % 2 })).collect();
        let wall = |x: i32| json!({ "x": x, "y": -200, "width": 16, "height": 220 });
        let level = drawn_at(
            &["."],
            [16, 16],
            [0, 0],
            json!([{ "x": 0, "y": 0, "polyline": line }, wall(0), wall(160)]),
        );
        let feet: Vec<_> =
            explored(arena(&level, "solver=box2d", Some([40.0, -20.0]))).ground.feet().collect();
        crate::geom::Aabb::around(feet).unwrap()
    };
    let [short, long] = [30, 3000].map(stands_with);
    assert!(short.size().x > 120.0, "{short:?}");
    assert!(long.min.distance(short.min) < 2.0 && long.max.distance(short.max) < 2.0, "{long:?}");
}

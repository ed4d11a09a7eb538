use glam::{Vec2, vec2};
use proptest::prelude::*;
use serde_json::json;

use crate::engine::tiles::TileMover;
use crate::geom::Aabb;
use crate::physics::{Body, CollisionLayer, Kind, Operation, Terrain, World};
use crate::sim::Moment;
use crate::source::Source;
use crate::testing::{drawn, drawn_at, seeded, take, wandering};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_step_gives_the_same_bits_traced_or_not(
        cells in prop::collection::vec(prop::sample::select("......................########--H/\\".chars().collect::<Vec<_>>()), 16 * 12),
        has_ramps: bool,
        tile in prop::sample::select(vec![[8, 8], [16, 16], [18, 18], [24, 16], [35, 35]]),
        origin in prop::sample::select(vec![[0, 0], [-9, -7], [3000, 0], [-60_000, 60_000]]),
        size in [1.0..60.0_f32, 1.0..60.0_f32],
        speed in prop::sample::select(vec![100.0, 700.0, 3000.0]),
        rects in prop::collection::vec([0.0..15.0_f32, 0.0..11.0_f32, 0.05..3.0_f32], 0..3),
        switches: [bool; 4],
        order in prop::sample::select(vec!["independent", "x-then-y", "y-then-x"]),
        tolerance in prop::sample::select(vec![0.0, 0.001, 3.0]),
        seed: u32,
    ) {
        let mark = |mark: &char| if has_ramps || !"/\\".contains(*mark) { *mark } else { '.' };
        let rows: Vec<String> = cells.chunks(16).map(|row| row.iter().map(mark).collect()).collect();
        let at = |col: f32, row: f32| [(origin[0] as f32 + col) * tile[0] as f32, (origin[1] as f32 + row) * tile[1] as f32];
        let rects = rects.iter().map(|[x, y, side]| json!({ "x": at(*x, *y)[0], "y": at(*x, *y)[1], "width": side * 16.0, "height": side * 9.0 }));
        let level = drawn_at(&rows, tile, origin, rects.collect());
        let [sweep, is_exact, every_cell, is_classic] = switches;
        let settings = format!(
            "{} axis_order={order} sweep={sweep} far_edge={} edge_probes={} tolerance={tolerance} body_width={} body_height={} run_speed={speed} max_speed={speed}",
            if is_classic { "classic" } else { "" },
            if is_exact { "exact" } else { "tolerance" },
            if every_cell { "every-cell" } else { "corners" },
            size[0],
            size[1],
        );
        let take = take(&level, &settings, Some(at(7.1, 1.1)), &wandering(seed, 12));
        let mut quick = Moment::starting(&Source::model(&level), take.overrides.clone(), take.start).world;
        for input in take.script.inputs() {
            let mut traced = quick.clone();
            quick.step(input.dt, input.keys);
            let Ok(()) = traced.step_with(&mut TileMover, input.dt, |_| input.keys, &mut Vec::<(usize, Operation)>::new());
            prop_assert_eq!(quick.bodies(), traced.bodies());
        }
    }

    /// A traced step probes every layer, and any other only those near it.
    #[test]
    fn so_does_a_step_among_many_layers(seed: u32, is_robust: bool, speed in prop::sample::select(vec![300.0, 9000.0])) {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let mut layer = |_| {
            let corner = vec2(random.f32(), random.f32()) * 1600.0 - 800.0;
            if random.bool() {
                let slab = Aabb::from_min_size(corner, vec2(random.f32(), random.f32()) * 700.0);
                return CollisionLayer::from_rects("slab", [(slab, Kind::Solid)]);
            }
            let mut room = CollisionLayer::from_rows("room", Vec2::splat(32.0), &["#..--..#", "........", "########"]);
            room.offset = corner;
            room
        };
        let terrain = Terrain::new((0..30).map(&mut layer).collect());
        let level = drawn(&["#"]);
        let settings = format!("{} run_speed={speed} max_speed={speed}", if is_robust { "robust" } else { "" });
        let take = take(&level, &settings, None, &wandering(seed, 12));
        let mut quick = World::new(terrain, level.settings_with(&take.overrides));
        quick.add_body(Body::player(vec2(0.0, -500.0), vec2(12.0, 14.0)));
        for input in take.script.inputs() {
            let mut traced = quick.clone();
            quick.step(input.dt, input.keys);
            let Ok(()) = traced.step_with(&mut TileMover, input.dt, |_| input.keys, &mut Vec::<(usize, Operation)>::new());
            prop_assert_eq!(quick.bodies(), traced.bodies());
        }
    }
}

//! The library, used as its docs show.

use std::error::Error;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tileprobe::{
    Aabb, Anchor, AxisOrder, Body, BodyShape, Collider, CollisionLayer, Controller, Diagnostic, DtPolicy,
    EdgeProbes, FarEdge, Happening, Keys, Kind, Level, Pair, Settings, Severity, Solver, SpeedLimit, Terrain,
    Vec2, World,
};

const FRAME: f32 = 1.0 / 60.0;

fn round_trips<T>(values: &[T], json: &str)
where
    T: Copy + Eq + Debug + serde::Serialize + serde::de::DeserializeOwned + Send + Sync,
{
    assert_eq!(serde_json::to_string(values).ok().as_deref(), Some(json));
    assert_eq!(serde_json::from_str::<Vec<T>>(json).ok().as_deref(), Some(values));
}

#[test]
fn a_level_and_its_world_can_be_sent_to_another_thread() -> Result<(), Diagnostic> {
    let level = Level::open("assets/demo/meadow.tmj")?;
    let world = level.world();
    let is_the_same = std::thread::spawn(move || level.world().bodies() == world.bodies());
    assert_eq!(is_the_same.join().ok(), Some(true));
    Ok(())
}

#[test]
fn choices_keep_their_names() {
    round_trips(&[Solver::Tiles, Solver::Box2d], r#"["tiles","box2d"]"#);
    round_trips(&[Controller::Platformer, Controller::Classic], r#"["platformer","classic"]"#);
    round_trips(
        &[AxisOrder::Independent, AxisOrder::YThenX, AxisOrder::XThenY],
        r#"["independent","y-then-x","x-then-y"]"#,
    );
    round_trips(&[EdgeProbes::Corners, EdgeProbes::EveryCell], r#"["corners","every-cell"]"#);
    round_trips(&[SpeedLimit::AfterMove, SpeedLimit::BeforeMove], r#"["after-move","before-move"]"#);
    round_trips(&[DtPolicy::Skip, DtPolicy::Clamp, DtPolicy::Substep], r#"["skip","clamp","substep"]"#);
    round_trips(&[FarEdge::Tolerance, FarEdge::Exact], r#"["tolerance","exact"]"#);
    round_trips(&[BodyShape::Box, BodyShape::Capsule], r#"["box","capsule"]"#);
    round_trips(&[Anchor::TopLeft, Anchor::Top, Anchor::TopRight], r#"["top-left","top","top-right"]"#);
    round_trips(&[Anchor::Left, Anchor::Center, Anchor::Right], r#"["left","center","right"]"#);
    round_trips(
        &[Anchor::BottomLeft, Anchor::Bottom, Anchor::BottomRight],
        r#"["bottom-left","bottom","bottom-right"]"#,
    );
    round_trips(
        &[Kind::Solid, Kind::OneWay, Kind::Slope, Kind::Ladder],
        r#"["solid","one_way","slope","ladder"]"#,
    );
    round_trips(
        &[Kind::Hazard, Kind::Pickup, Kind::Exit, Kind::Trigger],
        r#"["hazard","pickup","exit","trigger"]"#,
    );

    let colliders = [Collider::Box(Vec2::new(1.0, 2.0)), Collider::Circle(3.0)];
    let json = r#"[{"box":[1.0,2.0]},{"circle":3.0}]"#;
    assert_eq!(serde_json::to_string(&colliders).unwrap(), json);
    assert_eq!(serde_json::from_str::<[Collider; 2]>(json).unwrap(), colliders);
    assert_eq!(colliders.map(Collider::size), [Vec2::new(1.0, 2.0), Vec2::splat(6.0)]);
}

#[test]
fn a_box_keeps_its_fields_and_methods() {
    const UNIT: Aabb = Aabb::new(Vec2::ZERO, Vec2::ONE);
    let wide = Aabb::from_min_size(Vec2::X, Vec2::new(4.0, 2.0));
    assert_eq!(wide, Aabb { min: Vec2::X, max: Vec2::new(5.0, 2.0) });
    assert_eq!((wide.size(), wide.center()), (Vec2::new(4.0, 2.0), Vec2::new(3.0, 1.0)));
    assert!(wide.contains(wide.min) && !wide.contains(wide.max) && !wide.overlaps(&UNIT));
    assert_eq!((Aabb::default(), Keys::default()), (Aabb::new(Vec2::ZERO, Vec2::ZERO), Keys::NONE));
}

#[test]
fn settings_keep_their_fields_and_defaults() -> Result<(), Diagnostic> {
    let mut s = Settings::default();
    let world: [f32; 4] = [s.gravity, s.max_speed, s.tolerance, s.dt_cap];
    assert_eq!(world, [980.0, 500.0, 0.001, 0.05]);
    let movement =
        [s.run_speed, s.jump_speed, s.friction, s.body_width, s.body_height, s.climb_speed, s.mass];
    assert_eq!(movement, [100.0_f32, 400.0, 0.9, 12.0, 14.0, 100.0, 1.0]);
    assert_eq!([s.ground_acceleration, s.ground_braking, s.air_acceleration, s.air_braking], [0.0_f32; 4]);
    let flight =
        [s.jump_cut, s.jump_hold_time, s.fall_gravity, s.apex_gravity, s.apex_speed, s.max_fall_speed];
    assert_eq!(flight, [1.0_f32, 0.0, 1.0, 1.0, 40.0, 0.0]);
    assert_eq!([s.coyote_time, s.jump_buffer, s.air_jumps, s.corner_correction], [0.0_f32; 4]);
    assert_eq!([s.wall_slide_speed, s.wall_jump_speed, s.wall_jump_lock], [0.0_f32, 0.0, 0.15]);
    assert_eq!([s.rate, s.pixels_per_metre, s.body_friction, s.box2d_substeps], [60.0_f32, 16.0, 0.0, 4.0]);
    assert_eq!(
        [s.respawn, s.sweep, s.anchor_drift, s.merge_cells, s.seam_guard],
        [true, false, false, true, true]
    );
    assert_eq!((s.controller, s.anchor, s.solver), (Controller::Platformer, Anchor::Center, Solver::Tiles));
    assert_eq!((s.axis_order, s.edge_probes), (AxisOrder::Independent, EdgeProbes::Corners));
    assert_eq!((s.speed_limit, s.dt_policy), (SpeedLimit::AfterMove, DtPolicy::Skip));
    assert_eq!((s.far_edge, s.body_shape), (FarEdge::Tolerance, BodyShape::Box));

    s.gravity = 1.0;
    s.set("axis_order", "y-then-x")?;
    assert_eq!((s.gravity, s.axis_order), (1.0, AxisOrder::YThenX));
    for preset in ["classic", "robust", "tight", "floaty", "heavy"] {
        s.apply_preset(preset)?;
    }
    assert_eq!((s.gravity, s.sweep), (1500.0, true));
    assert_eq!(s.apply_preset("nothing").map_err(|error| error.code), Err("bad-setting"));
    Ok(())
}

#[test]
fn a_diagnostic_keeps_its_fields_and_prints_them() {
    let Err(error) = Level::open("no-such-level.tmx") else { panic!("it opened") };
    let Diagnostic { code, severity, file, place, at, message, .. } = error.clone();
    let fields: (&'static str, Severity, Option<PathBuf>, Option<String>, Option<Vec2>, String) =
        (code, severity, file, place, at, message);
    let file = Some(PathBuf::from("no-such-level.tmx"));
    assert_eq!(fields, ("unreadable-file", Severity::Error, file, None, None, "no such file".to_owned()));
    assert!(error == error.clone());

    let boxed: Box<dyn Error + Send + Sync> = error.into();
    assert_eq!(boxed.to_string(), "no-such-level.tmx: no such file");
    let severities = [Severity::Note, Severity::Warning, Severity::Error];
    assert!(severities.is_sorted());
    assert_eq!(severities.map(|severity| severity.to_string()), ["note", "warning", "error"]);
}

#[test]
fn a_level_opens_with_its_settings() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let map = folder.path().join("room.tmx");
    let layer = r#"<layer name="collision"><data encoding="csv">0,0,0,0,0,0,1,1,1</data></layer>"#;
    let tileset =
        r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>"#;
    std::fs::write(
        &map,
        format!(r#"<map width="3" height="3" tilewidth="16" tileheight="16">{tileset}{layer}</map>"#),
    )?;
    std::fs::write(
        folder.path().join("tileprobe.json"),
        r#"{"settings": {"gravity": 700, "solver": "box2d"}}"#,
    )?;
    std::fs::write(folder.path().join("other.json"), r#"{"settings": {"gravity": 800}}"#)?;

    let level: Level = Level::open(&map)?;
    assert_eq!((level.settings().gravity, level.settings().solver), (700.0, Solver::Box2d));
    assert_eq!(
        Level::open_with_settings(Path::new(&map), folder.path().join("other.json"))?.settings().gravity,
        800.0
    );
    let diagnostics: Vec<Diagnostic> = level.diagnostics();
    assert_eq!(
        diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(),
        ["missing-image", "no-spawn", "guessed-collision"]
    );

    let mut world: World = level.world();
    world.step(FRAME, Keys::JUMP);
    assert_eq!(
        (world.settings.solver, world.bodies()[0].position),
        (Solver::Tiles, Vec2::new(18.0, 11.527777))
    );
    Ok(())
}

fn room() -> World {
    let cells = CollisionLayer::from_rows("room", Vec2::splat(16.0), &["....#", "H...#", "H.^.#", "#####"]);
    let coin = Aabb::from_min_size(Vec2::new(50.0, 40.0), Vec2::splat(8.0));
    let terrain = Terrain::new(vec![cells, CollisionLayer::from_rects("things", [(coin, Kind::Pickup)])]);
    let world = World::new(terrain.clone(), Settings::default());
    World::new(Arc::new(terrain), world.settings)
}

#[test]
fn a_body_keeps_its_fields_and_methods() {
    let mut body = Body::new(Vec2::new(17.0, 0.0), Collider::Circle(4.0));
    assert_eq!(
        (body.velocity, body.force, body.mass, body.start),
        (Vec2::ZERO, Vec2::ZERO, 1.0, body.position)
    );
    assert_eq!(
        [body.uses_gravity, body.is_enabled, body.is_trigger, body.is_controlled],
        [true, true, false, false]
    );
    body.anchor = Anchor::Bottom;
    body.collider = Collider::Box(Vec2::splat(8.0));
    assert_eq!(body.anchor_position(), Vec2::new(21.0, 8.0));
    assert_eq!(body.bounds(), Aabb::new(Vec2::new(17.0, 0.0), Vec2::new(25.0, 8.0)));

    use Happening::*;
    let plain =
        [Jumped, Landed, HitWall, HitCeiling, SpeedLimited, TouchedHazard, FellOut, Respawned, Skipped];
    let assists = [
        CoyoteJump,
        BufferedJump,
        AirJump,
        WallJump,
        JumpCut,
        ApexHang,
        FallLimited,
        WallSlide,
        CornerCorrected,
    ];
    assert!(!plain.into_iter().chain(assists).any(|happening| body.happened(happening)));
    assert!(!body.is_grounded() && !body.is_climbing());
}

#[test]
fn a_world_steps_as_it_did() {
    let mut world = room();
    assert_eq!(
        world.terrain().layers().iter().map(CollisionLayer::name).collect::<Vec<_>>(),
        ["room", "things"]
    );
    let climber: usize = world.add_body(Body::player(Vec2::new(2.0, 34.0), Vec2::new(12.0, 14.0)));
    let runner = world.add_body(Body::player(Vec2::new(50.0, 34.0), Vec2::new(12.0, 14.0)));
    assert!(world.bodies()[climber].is_grounded());

    for _ in 0..4 {
        world.step_each(FRAME, |body| if body == climber { Keys::UP } else { Keys::RIGHT });
    }
    assert!(world.bodies()[climber].is_climbing() && world.bodies()[runner].happened(Happening::HitWall));
    let &[Pair::Trigger { body, layer, shape, .. }] = world.pairs() else { panic!("{:?}", world.pairs()) };
    assert_eq!([body, layer, shape], [runner, 1, 0]);

    world.set_layer_enabled(1, false);
    world.teleport(climber, Vec2::new(51.0, 30.0), Vec2::ZERO);
    assert_eq!((world.is_layer_enabled(1), world.pairs()), (false, &[Pair::Bodies(0, 1)][..]));
    assert_eq!(world.remove_body(climber).map(|body| body.position), Some(Vec2::new(51.0, 30.0)));

    world.settings.jump_speed = 120.0;
    world.bodies_mut()[0].force = Vec2::new(0.0, -980.0);
    const HELD: [Keys; 2] = [Keys::LEFT, Keys::DOWN];
    let keys = HELD[0] | Keys::JUMP;
    assert!(keys.holds(Keys::JUMP) && !keys.holds(HELD[1]));
    world.step(FRAME, keys);
    assert_eq!(world.bodies()[0].velocity, Vec2::new(-100.0, -120.0));
}

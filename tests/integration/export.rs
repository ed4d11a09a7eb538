//! A game's side of `tileprobe export`: a Box2D world built from that file alone, as `docs/outputs.md` describes.

use boxdd::prelude::*;
use serde_json::Value;

use crate::tileprobe;

fn number(value: &Value) -> f32 {
    value.as_f64().expect("a number") as f32
}

fn point(value: &Value) -> [f32; 2] {
    [number(&value[0]), number(&value[1])]
}

fn items(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

fn attach(body: &mut Body<'_>, fixture: &Value) -> Result<()> {
    let bits = |key: &str| fixture[key].as_u64().expect("bits");
    let filter = Filter {
        category_bits: bits("category_bits"),
        mask_bits: bits("mask_bits"),
        group_index: number(&fixture["group_index"]) as i32,
    };
    let surface = SurfaceMaterial::new()
        .with_friction(number(&fixture["friction"]))?
        .with_restitution(number(&fixture["restitution"]))?;
    let definition = ShapeDef::builder()
        .material(surface)
        .density(number(&fixture["density"]))
        .filter(filter)
        .sensor(fixture["sensor"] == true)
        .build()?;
    let shape = &fixture["shape"];
    match shape["type"].as_str() {
        Some("box" | "polygon") => body
            .create_polygon_from_points(&definition, items(&shape["vertices"]).iter().map(point), 0.0)
            .map(drop),
        Some("circle") => body
            .create_circle(&definition, &Circle::new(point(&shape["center"]), number(&shape["radius"]))?)
            .map(drop),
        Some("capsule") => body
            .create_capsule_between(
                &definition,
                point(&shape["center1"]),
                point(&shape["center2"]),
                number(&shape["radius"]),
            )
            .map(drop),
        _ => {
            let chain = ChainDef::builder()
                .points(items(&shape["points"]).iter().map(point))
                .is_loop(shape["loop"] == true);
            body.create_chain(&chain.filter(filter).single_material(&surface).build()?).map(drop)
        }
    }
}

#[test]
fn a_world_built_from_the_export_gives_the_same_trajectory() -> Result<()> {
    // It lands, shoves the crates and jumps among them. Stopping dead keeps the game's controller to two lines.
    let options = ["demo:workshop", "--at", "82,240", "--set", "seam_guard=false", "--set", "friction=0"];
    let file = tileprobe(&[&["export"], &options[..]].concat()).json();
    let run =
        tileprobe(&[&["run", "--inputs", "40; 50 right; 20 left; 55 left jump"], &options[..]].concat())
            .succeeded();

    let foundation = Foundation::initialize_default().expect("Box2D starts");
    let mut world = foundation
        .create_world(WorldBuilder::from(foundation.world_def()).gravity(point(&file["gravity"])).build()?)?;
    let mut first_crate = None;
    for body in items(&file["bodies"]) {
        let body_type = if body["type"] == "dynamic" { BodyType::Dynamic } else { BodyType::Static };
        let id = world.create_body(
            BodyBuilder::from(foundation.body_def())
                .body_type(body_type)
                .position(point(&body["position"]))
                .build()?,
        )?;
        items(&body["fixtures"]).iter().try_for_each(|fixture| attach(&mut world.body(id)?, fixture))?;
        first_crate =
            first_crate.or((body_type == BodyType::Dynamic).then_some((id, point(&body["position"]))));
    }
    let player = &file["player"];
    let definition = BodyBuilder::from(foundation.body_def())
        .body_type(BodyType::Dynamic)
        .position(point(&player["position"]));
    let id = world.create_body(
        definition
            .motion_locks(MotionLocks::new(false, false, true))
            .enable_sleep(false)
            .enable_contact_recycling(false)
            .build()?,
    )?;
    attach(&mut world.body(id)?, &player["fixture"])?;
    world.body(id)?.set_mass_data(MassData::new(number(&player["mass"]), Vec2::new(0.0, 0.0), 0.0)?)?;

    let scale = number(&file["pixels_per_metre"]);
    let half = point(&player["fixture"]["shape"]["half_size"]);
    for (frame, expected) in (1..).zip(run.column::<f32>("x").into_iter().zip(run.column::<f32>("y"))) {
        let direction = match frame {
            ..=40 => 0.0,
            41..=90 => 1.0,
            _ => -1.0,
        };
        let vy =
            if frame == 111 { number(&player["jump_speed"]) } else { world.body(id)?.linear_velocity()?.y };
        world.body(id)?.set_linear_velocity([direction * number(&player["run_speed"]), vy])?;
        drop(world.step(number(&file["time_step"]), number(&file["substeps"]) as i32)?);
        let center = world.body(id)?.position()?;
        assert_eq!(
            (center.x * scale - half[0] * scale, -center.y * scale - half[1] * scale),
            expected,
            "frame {frame}"
        );
    }
    let (crate_id, rested_at) = first_crate.expect("the workshop has crates");
    assert!(world.body(crate_id)?.position()?.x > rested_at[0] + 0.5, "the run pushed a crate");
    Ok(())
}

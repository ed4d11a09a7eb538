//! The Box2D bodies as JSON in metres with y up, for a game to load. `docs/outputs.md` describes the fields.

use glam::Vec2;
use serde::Serialize;

use super::Level;
use crate::diagnostic::Result;
use crate::engine::box2d::body_geometry;
use crate::engine::{FixtureShape, Plan, box2d};
use crate::files::versioned;
use crate::physics::{Body, Kind, Material, Settings};

#[derive(Serialize)]
struct Export<'a> {
    format: &'static str,
    version: u32,
    pixels_per_metre: f32,
    gravity: Vec2,
    time_step: f32,
    substeps: u32,
    seam_guard: bool,
    bodies: Vec<ExportedBody<'a>>,
    player: Player,
}

#[derive(Serialize)]
struct ExportedBody<'a> {
    layer: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<ObjectRef<'a>>,
    #[serde(rename = "type")]
    body_type: &'static str,
    position: Vec2,
    fixtures: Vec<ExportedFixture>,
}

#[derive(Serialize)]
struct ObjectRef<'a> {
    id: u32,
    name: &'a str,
    class: &'a str,
}

#[derive(Serialize)]
struct ExportedFixture {
    shape: FixtureShape,
    kinds: Vec<Kind>,
    friction: f32,
    restitution: f32,
    density: f32,
    sensor: bool,
    category_bits: u32,
    mask_bits: u32,
    group_index: i32,
}

#[derive(Serialize)]
struct Player {
    position: Vec2,
    mass: f32,
    fixture: ExportedFixture,
    run_speed: f32,
    jump_speed: f32,
    max_speed: f32,
}

impl ExportedFixture {
    fn new(shape: FixtureShape, kinds: Vec<Kind>, material: Material, group_index: i32) -> Self {
        let Material { friction, restitution, density, sensor, category_bits, mask_bits, dynamic: _ } =
            material;
        Self { shape, kinds, friction, restitution, density, sensor, category_bits, mask_bits, group_index }
    }
}

impl Level {
    pub(crate) fn export_box2d(&self, settings: &Settings, player: &Body) -> Result<String> {
        let plan = box2d::plan(&self.terrain, settings, &self.engine_cache)
            .map_err(|error| error.in_file(self.file.path()))?;
        let scale = plan.scale;
        let (shape, material) = body_geometry(player, settings, scale);
        Ok(versioned::to_text(&Export {
            format: "tileprobe-box2d",
            version: 1,
            pixels_per_metre: scale.pixels_per_metre,
            gravity: scale.to_metres(Vec2::Y * settings.gravity),
            time_step: settings.frame_time(),
            substeps: settings.box2d_substeps as u32,
            seam_guard: settings.seam_guard,
            bodies: self.exported_bodies(&plan),
            player: Player {
                position: scale.to_metres(player.bounds().center()),
                mass: player.mass,
                fixture: ExportedFixture::new(shape, Vec::new(), material, 0),
                run_speed: scale.length_in_metres(settings.run_speed),
                jump_speed: scale.length_in_metres(settings.jump_speed),
                max_speed: scale.length_in_metres(settings.max_speed),
            },
        }))
    }

    fn exported_bodies(&self, plan: &Plan) -> Vec<ExportedBody<'_>> {
        let bodies = plan.bodies.iter().map(|body| {
            let layer = &self.file.map.layers[body.layer];
            let fixtures = body.fixtures.iter().map(|fixture| {
                ExportedFixture::new(
                    fixture.geometry.clone(),
                    fixture.kinds.iter().collect(),
                    fixture.material,
                    fixture.group(),
                )
            });
            let object = body.object.map(|index| &layer.objects()[index]);
            ExportedBody {
                layer: &layer.name,
                object: object.map(|object| ObjectRef {
                    id: object.id,
                    name: &object.name,
                    class: &object.class,
                }),
                body_type: match (body.is_dynamic, body.is_kinematic()) {
                    (true, _) => "dynamic",
                    (false, true) => "kinematic",
                    (false, false) => "static",
                },
                position: body.position,
                fixtures: fixtures.collect(),
            }
        });
        bodies.collect()
    }
}

//! The Box2D fixture that was clicked: where it came from, and its values in pixels and metres.

use egui::Ui;
use glam::Vec2;

use crate::diagnostic::{counted, short, short_pair};
use crate::engine::FixtureShape;
use crate::ui::map::placed;
use crate::ui::pass::Pass;
use crate::ui::widgets::{capitalized, card, facts, hint, prose};

const MOST_VERTICES_LISTED: usize = 8;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let Some(plan) = pass.document.plan.as_deref() else { return };
    let Some(placed) = placed(pass, plan).find(|placed| Some(placed.index) == pass.view.fixture) else {
        return;
    };
    let level = pass.level();
    let body = &plan.bodies[placed.index.0];
    let fixture = placed.fixture;
    let scale = plan.scale;
    let layer = &level.file.map.layers[body.layer];
    let source = fixture.piece.map(|piece| level.terrain.layers[body.layer].pieces()[piece].source);
    let point =
        |pixels: Vec2| format!("{} px\n{} m", short_pair(pixels), short_pair(scale.to_metres(pixels)));
    let length = |metres: f32| format!("{} px, {} m", short(scale.length_in_pixels(metres)), short(metres));
    let material = fixture.material;

    let mut rows = vec![
        (
            "From",
            prose(
                &source.map_or_else(|| level.name_of(body), |source| crate::level::place_of(layer, source)),
            ),
        ),
        ("Kind", fixture.kinds.words()),
        (
            "Body",
            if !body.is_dynamic {
                "static"
            } else if placed.is_asleep {
                "dynamic, asleep"
            } else {
                "dynamic, awake"
            }
            .to_owned(),
        ),
        ("Centre", point(placed.shape.bounds().center())),
    ];
    match &fixture.geometry {
        FixtureShape::Box { half_size, .. } => {
            rows.extend([("Width", length(half_size.x * 2.0)), ("Height", length(half_size.y * 2.0))])
        }
        FixtureShape::Circle { radius, .. } => rows.push(("Radius", length(*radius))),
        FixtureShape::Capsule { center1, center2, radius } => {
            rows.extend([("Radius", length(*radius)), ("Straight part", length(center1.distance(*center2)))])
        }
        FixtureShape::Polygon { .. } | FixtureShape::Chain { .. } => {
            let vertices = placed.shape.outline();
            rows.push(("Outline", counted(vertices.len(), "point")));
            let listed = vertices.iter().take(MOST_VERTICES_LISTED);
            rows.extend(listed.map(|vertex| {
                (
                    "",
                    format!(
                        "{} px, {} m",
                        short_pair((*vertex * 10.0).round() / 10.0),
                        short_pair((scale.to_metres(*vertex) * 100.0).round() / 100.0)
                    ),
                )
            }));
        }
    }
    rows.extend([
        ("Friction", short(material.friction)),
        ("Restitution", short(material.restitution)),
        ("Density", format!("{} kg/m²", short(material.density))),
        ("Filter", format!("category {:#x}, mask {:#x}", material.category_bits, material.mask_bits)),
    ]);
    ui.add_space(4.0);
    card(ui, None, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let sort = if fixture.is_sensor() { "sensor" } else { "fixture" };
        ui.strong(format!("{} {sort}", capitalized(fixture.geometry.noun())));
        facts(ui, rows);
        for remark in plan
            .remarks
            .iter()
            .filter(|remark| (remark.layer, Some(remark.piece)) == (body.layer, fixture.piece))
        {
            hint(ui, format!("{}.", capitalized(&remark.diagnostic.message)));
        }
    });
}

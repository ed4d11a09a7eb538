//! What Box2D was given, and what it is doing.

use glam::{Affine2, Vec2};

use super::Canvas;
use crate::engine::{Fixture, FixtureShape, Plan};
use crate::geom::{Shape, polygon};
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::theme;

const MOST_DRAWN: usize = 30_000;
const TICK_GAP_POINTS: f32 = 14.0;

/// A fixture where it now is.
pub(in crate::ui) struct Placed<'a> {
    /// Its body's index in the plan, and its own in the body.
    pub index: (usize, usize),
    pub fixture: &'a Fixture,
    pub pixels_from_body: Affine2,
    pub shape: Shape,
    pub is_asleep: bool,
}

pub(in crate::ui) fn placed<'a>(
    pass: &Pass<'a>,
    plan: &'a Plan,
) -> impl Iterator<Item = Placed<'a>> + use<'a> {
    let now = pass.session().now();
    plan.bodies
        .iter()
        .enumerate()
        .filter(|(_, body)| now.world.is_layer_enabled(body.layer))
        .filter(|(_, body)| {
            body.mechanism.as_ref().is_none_or(|mechanism| mechanism.is_present(&now.world.state))
        })
        .flat_map(move |(at, body)| {
            let prop =
                now.world.dynamics.props.iter().find(|prop| body.is_dynamic && prop.planned as usize == at);
            let offset = body
                .mechanism
                .as_ref()
                .map_or(Vec2::ZERO, |mechanism| now.world.surroundings().offset_of(mechanism));
            let pixels_from_body = Affine2::from_translation(offset)
                * plan.scale.pixels_from_metres()
                * prop.map_or(Affine2::from_translation(body.position), |prop| prop.world_from_body());
            body.fixtures.iter().enumerate().map(move |(index, fixture)| Placed {
                index: (at, index),
                fixture,
                pixels_from_body,
                shape: fixture.geometry.shape().transformed(&pixels_from_body),
                is_asleep: prop.is_some_and(|prop| !prop.is_awake),
            })
        })
}

/// A solid fixture is picked anywhere inside it; a chain or a sensor only near its edge, or it would swallow every click.
pub(super) fn at(pass: &Pass<'_>, point: Vec2, reach: f32) -> Option<(usize, usize)> {
    let is_under = |placed: &Placed<'_>| {
        let is_inside = || {
            placed.shape.is_filled()
                && !placed.fixture.is_sensor()
                && polygon::contains(&placed.shape.outline(), point)
        };
        let is_small = placed.shape.bounds().size().max_element() < 12.0 * reach;
        placed.shape.bounds().grown(reach).contains(point)
            && (is_small
                || is_inside()
                || placed
                    .shape
                    .edges()
                    .iter()
                    .any(|(a, b)| polygon::distance_to_segment(point, *a, *b) <= reach))
    };
    placed(pass, pass.document.plan.as_ref()?).filter(is_under).last().map(|placed| placed.index)
}

pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>, plan: &Plan) {
    let shows = |overlay| pass.preferences.shows(overlay);
    let seen: Vec<Placed<'_>> =
        placed(pass, plan).filter(|placed| canvas.sees(&placed.shape.bounds())).take(MOST_DRAWN).collect();
    for parts in seen.chunk_by(|a, b| {
        a.index.0 == b.index.0 && a.fixture.piece.is_some() && a.fixture.piece == b.fixture.piece
    }) {
        let filled = || parts.iter().filter(|part| parts.len() > 1 && part.shape.is_filled());
        let edges_of_all: Vec<(Vec2, Vec2)> = filled().flat_map(|part| part.shape.edges()).collect();
        for part in parts {
            let color = part.fixture.kinds.iter().last().map_or(theme::ASLEEP, theme::kind_color);
            if part.is_asleep && shows(Overlay::Sleeping) {
                let corners = part.shape.outline().iter().map(|point| canvas.lens.screen(*point)).collect();
                canvas.painter.add(egui::Shape::convex_polygon(
                    corners,
                    theme::ASLEEP.gamma_multiply(0.45),
                    egui::Stroke::NONE,
                ));
                canvas.painter.text(
                    canvas.lens.screen(part.shape.bounds().center()),
                    egui::Align2::CENTER_CENTER,
                    "z",
                    egui::FontId::proportional(13.0),
                    theme::BODY,
                );
            }
            let edges = part.shape.edges();
            for &(a, b) in
                edges.iter().filter(|(a, b)| canvas.sees(&crate::geom::Aabb::new(a.min(*b), a.max(*b))))
            {
                let is_split = edges_of_all.contains(&(b, a));
                match (is_split, part.fixture.is_sensor()) {
                    (true, _) if shows(Overlay::SplitLines) && (a.x, a.y) < (b.x, b.y) => {
                        canvas.dashed(a, b, color.gamma_multiply(0.6))
                    }
                    (false, true) if shows(Overlay::Fixtures) => canvas.dashed(a, b, color),
                    (false, false) if shows(Overlay::Fixtures) => {
                        canvas.painter.line_segment([a, b].map(|end| canvas.lens.screen(end)), (2.0, color));
                    }
                    _ => {}
                }
                if shows(Overlay::SolidSides) && !part.shape.is_filled() {
                    paint_ticks(canvas, a, b, color);
                }
            }
            if let (FixtureShape::Chain { points, is_loop: false }, true) =
                (&part.fixture.geometry, shows(Overlay::Ghosts))
            {
                for [ghost, end] in [[0, 1], [points.len() - 1, points.len() - 2]]
                    .map(|ends| ends.map(|at| part.pixels_from_body.transform_point2(points[at])))
                {
                    canvas.dashed(end, ghost, theme::ASLEEP);
                    canvas.ring(ghost, 3.0, theme::ASLEEP);
                }
            }
            if pass.view.fixture == Some(part.index) {
                canvas.outline(&part.shape, 3.0, theme::HIGHLIGHT);
            }
        }
    }
}

fn paint_ticks(canvas: &Canvas, a: Vec2, b: Vec2, color: egui::Color32) {
    let from = canvas.lens.screen(a);
    let to = canvas.lens.screen(b);
    // The right of a chain's direction with y up is the same side on screen, since the picture is not mirrored.
    let outwards = (to - from).normalized().rot90() * -5.0;
    let count = ((from.distance(to) / TICK_GAP_POINTS).round() as usize).min(2000);
    for foot in (0..count)
        .map(|at| from.lerp(to, (at as f32 + 0.5) / count as f32))
        .filter(|foot| canvas.lens.rect.contains(*foot))
    {
        canvas.painter.line_segment([foot, foot + outwards], (1.0, color));
    }
}

pub(super) fn paint_contacts(canvas: &Canvas, pass: &Pass<'_>) {
    for contact in pass.session().now().world.dynamics.contacts.iter() {
        let is_pushing = contact.impulse > 0.0;
        canvas.arrow(
            contact.point,
            contact.normal * 18.0 / canvas.lens.zoom,
            if is_pushing { theme::HIT } else { theme::MISS },
        );
        canvas.probe(contact.point, is_pushing);
    }
}

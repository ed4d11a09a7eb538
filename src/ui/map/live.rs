//! A running game's own world, and what its player touched and tested in this frame.

use glam::{Affine2, Vec2};

use super::canvas::Canvas;
use super::colliders::{MOST_PIECES_DRAWN, add_shape};
use crate::diagnostic::{quoted, short_size};
use crate::geom::{Aabb, Shape, convex};
use crate::live::{FrameFacts, Thing, ThingRole, ThingShape};
use crate::physics::{Kind, Kinds};
use crate::scene::Weight;
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::theme;

const NORMAL_POINTS: f32 = 18.0;
/// Further out, names would hide the level.
const LEAST_ZOOM_OF_NAMES: f32 = 0.6;
const MOST_NAMES: usize = 24;

fn name_of(thing: &Thing) -> &str {
    thing.form.node.rsplit('/').next().unwrap_or_default()
}

/// A half-plane is far larger than a mesh can be drawn.
fn within_view(canvas: &Canvas, own: &ThingShape, placed: Shape) -> Shape {
    if own.is_endless {
        Shape::Polygon(convex::clipped(&placed.outline(), &canvas.lens.area().grown(8.0)))
    } else {
        placed
    }
}

/// `None` for a body that the player goes through.
fn kind_of(thing: &Thing, shape: &ThingShape, facts: &FrameFacts, pass: &Pass<'_>) -> Option<Kind> {
    match thing.form.role {
        ThingRole::Area => {
            let named = pass.document.kinds_of_areas.get(&format!("node {}", quoted(&thing.form.node)));
            Some(named.and_then(|kinds| kinds.iter().next()).unwrap_or(Kind::Trigger))
        }
        // While there is no player, the ground is still the ground.
        ThingRole::Ground if facts.world.player().is_none() || facts.world.stops_the_player(thing) => {
            Some(if shape.one_way.is_some() { Kind::OneWay } else { Kind::Solid })
        }
        _ => None,
    }
}

pub(super) fn paint_world(canvas: &Canvas, pass: &Pass<'_>, facts: &FrameFacts) {
    let area = canvas.lens.area();
    let mut fills = Kind::ALL.map(|kind| pass.document.textures.pattern_mesh(kind, Weight::Bold));
    let things = facts.world.things_near(area).filter(|thing| !thing.is_of_the_player());
    let shapes =
        things.flat_map(|thing| thing.shapes_near(area).map(move |(own, placed)| (thing, own, placed)));
    let shapes: Vec<_> = shapes
        .take(MOST_PIECES_DRAWN)
        .map(|(thing, own, placed)| {
            (thing, kind_of(thing, own, facts, pass), within_view(canvas, own, placed))
        })
        .collect();
    for (_, kind, shape) in &shapes {
        add_shape(canvas, shape, kind.map_or(Kinds::NONE, Kinds::from), &mut fills);
    }
    canvas.painter.extend(fills.into_iter().map(egui::Shape::mesh));
    for (thing, kind, shape) in &shapes {
        match kind {
            _ if facts.areas.contains(&thing.form.node) => canvas.outline(shape, 2.0, theme::PAIR),
            Some(kind) => canvas.outline(shape, 1.0, theme::kind_color(*kind).gamma_multiply(0.8)),
            None if facts.world.stops_the_player(thing) => canvas.outline(shape, 2.0, theme::MECHANISM),
            None => {
                for (a, b) in shape.edges() {
                    canvas.dashed(a, b, theme::ASLEEP);
                }
            }
        }
    }
    let actors = facts.world.things_near(area).filter(|thing| thing.form.role == ThingRole::Actor);
    let named =
        actors.filter(|thing| !thing.form.shapes.is_empty() && canvas.lens.zoom >= LEAST_ZOOM_OF_NAMES);
    for thing in named.take(MOST_NAMES) {
        canvas.tag(
            thing.bounds.center().with_y(thing.bounds.min.y),
            egui::vec2(0.0, -10.0),
            name_of(thing),
            theme::MECHANISM,
        );
    }
}

/// Its real shapes, and those of its parts.
pub(super) fn paint_player(canvas: &Canvas, pass: &Pass<'_>, facts: &FrameFacts) {
    let Some(player) = facts.world.player() else { return };
    // A body that has just been put somewhere has not been told to the game yet.
    let shift = pass.session().now().player().position - player.bounds.min;
    let is_placed_by_hand = !player.form.shapes.is_empty() && shift.length() > 1.0;
    let moved = Affine2::from_translation(if is_placed_by_hand { shift } else { Vec2::ZERO });
    let parts = facts.world.things_near(player.bounds.grown(256.0)).filter(|thing| thing.is_of_the_player());
    for part in parts {
        for shape in &part.form.shapes {
            canvas.outline(&part.placed(shape).transformed(&moved), 1.0, theme::LINK);
        }
    }
    for shape in &player.form.shapes {
        let placed = player.placed(shape).transformed(&moved);
        canvas.outline(&placed, 3.5, theme::SHADOW);
        canvas.outline(&placed, 1.5, theme::BODY);
    }
}

pub(super) fn paint_probes(canvas: &Canvas, pass: &Pass<'_>, facts: &FrameFacts) {
    let normal_px = NORMAL_POINTS / canvas.lens.zoom;
    if pass.preferences.shows(Overlay::Casts) {
        for cast in &facts.casts {
            let end = cast.hit.as_ref().map_or(cast.to, |hit| hit.at);
            let color = if cast.hit.is_some() { theme::HIT } else { theme::MISS };
            match &cast.shape {
                Some(shape) => {
                    canvas.outline(
                        &shape.transformed(&Affine2::from_translation(cast.to - cast.from)),
                        1.0,
                        color,
                    );
                    canvas.dashed(cast.from, cast.to, color);
                }
                None => {
                    canvas.path(vec![canvas.lens.screen(cast.from), canvas.lens.screen(end)], 1.25, color)
                }
            }
            canvas.small_probe(end, cast.hit.is_some());
        }
    }
    if pass.preferences.shows(Overlay::Contacts) {
        for contact in &facts.contacts {
            canvas.arrow(contact.at, contact.normal * normal_px, theme::HIT);
            canvas.probe(contact.at, true);
        }
    }
}

/// Each with the shape of it that is there. Bodies come before areas, which may cover a whole room.
pub(super) fn things_at(facts: &FrameFacts, at: Vec2) -> impl Iterator<Item = (&Thing, &ThingShape)> {
    let point = Aabb::new(at, at).grown(0.5);
    let with_its_shape =
        |thing| Some((thing, Thing::shapes_near(thing, point).find(|(_, shape)| shape.overlaps(&point))?.0));
    let mut things: Vec<_> = facts
        .world
        .player()
        .into_iter()
        .chain(facts.world.things_near(point))
        .filter_map(with_its_shape)
        .collect();
    things.sort_by_key(|(thing, _)| thing.form.role == ThingRole::Area);
    things.into_iter()
}

pub(in crate::ui) fn describe_thing(
    thing: &Thing,
    own: Option<&ThingShape>,
    facts: &FrameFacts,
) -> Vec<(&'static str, String)> {
    let form = &thing.form;
    let kind = match form.role {
        ThingRole::Area if facts.areas.contains(&form.node) => "an area that has the player now",
        ThingRole::Area | ThingRole::Player | ThingRole::PlayerPart => form.role.word(),
        _ if !facts.world.stops_the_player(thing) => "the player goes through it",
        _ if own.is_some_and(|own| own.one_way.is_some()) => "it stops the player from one side",
        _ => "it stops the player",
    };
    let figure = |own: &ThingShape| {
        let shape = thing.placed(own);
        let size = shape.bounds().size();
        if own.is_endless {
            "half-plane".to_owned()
        } else {
            format!("{}, {}", shape.noun(), short_size(size))
        }
    };
    let mut rows = vec![("Kind", kind.to_owned())];
    rows.extend(own.map(|own| ("Shape", figure(own))));
    rows.extend([("Layers", bits(form.layer_bits)), ("Mask", bits(form.mask_bits))]);
    rows
}

/// As Godot numbers them, from 1.
fn bits(set: u32) -> String {
    let numbers: Vec<String> =
        (0..32).filter(|bit| set >> bit & 1 == 1).map(|bit| (bit + 1).to_string()).collect();
    if numbers.is_empty() { "none".to_owned() } else { numbers.join(" ") }
}

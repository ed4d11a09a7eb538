//! The map as its game shows it.

use std::collections::BTreeMap;

use egui::epaint::Vertex;
use egui::{Color32, FontId, Mesh, Painter, Pos2, Rect};
use glam::{Affine2, Vec2};

use super::canvas::{Canvas, MOST_CELLS_DRAWN};
use super::shown_body;
use crate::geom::{Aabb, CellRect};
use crate::level::Rulings;
use crate::live::{FrameFacts, Thing, ThingRole};
use crate::map::{Content, Geometry, Layer};
use crate::physics::Surroundings;
use crate::scene;
use crate::scene::{MapStyle, Sprite, for_each_sprite, tile_sprite};
use crate::ui::pass::Pass;
use crate::ui::textures::Overview;
use crate::ui::textures::draw_overview;
use crate::ui::theme;

/// Faint enough for the probes to stand out, and still there to show which way the body faces.
const OPACITY_IN_PHASES: f32 = 0.25;

/// Of a key that has been taken, or a gate that has opened.
const OPACITY_ONCE_GONE: f32 = 0.2;

pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let level = pass.level();
    let lens = canvas.lens;
    let map = &level.file.map;
    let view = viewport(canvas, pass);
    let style = pass.preferences.map_style;
    let backdrop = theme::color32(scene::BACKDROP);
    let veil = theme::color32(scene::VEIL);
    if style == MapStyle::Collision {
        return canvas.fill(map.bounds(), backdrop.blend(veil));
    }
    canvas.fill(map.bounds(), map.background.map_or(backdrop, |color| backdrop.blend(theme::color32(color))));
    let facts = pass.session().now().world.facts.as_deref();
    if facts.is_some_and(|facts| !level.is_the_scene_of(facts)) {
        // The art is of the level that it has left.
        return canvas.fill(map.bounds(), backdrop.blend(veil));
    }
    let mut moved: BTreeMap<_, _> = facts.map(|facts| movements_of_art(pass, facts)).unwrap_or_default();
    moved.extend(moved_objects(pass).into_iter().map(|(object, movement)| (object, Some(movement))));

    for (index, layer) in
        map.layers.iter().enumerate().filter(|(index, _)| pass.view.shows_layer(level, *index))
    {
        if paint_overview(canvas, pass, index, &view) {
            continue;
        }
        // A repeating backdrop has no end of its own, so it stops where a finite map does.
        let is_endless =
            matches!(&layer.content, Content::Image(image) if image.repeat.any()) && !map.is_infinite;
        let painter = canvas.painter.with_clip_rect(if is_endless {
            lens.screen_rect(map.bounds())
        } else {
            lens.rect
        });
        let mut batch = Batch { painter, mesh: Mesh::default() };
        let census = &level.file.censuses[index];
        let around = pass.session().now().world.surroundings();
        let rulings = &level.rulings[index];
        let mechanisms =
            rulings.tiles.values().chain(&rulings.objects).filter_map(|ruling| ruling.mechanism.as_deref());
        let farthest_px =
            mechanisms.map(|mechanism| around.offset_of(mechanism).abs().max_element()).reduce(f32::max);
        let widened = scene::Viewport { area: view.area.grown(farthest_px.unwrap_or(0.0)), ..view };
        for_each_sprite(map, layer, census, &widened, |mut sprite| {
            if farthest_px.is_some() {
                follow_its_mechanism(&mut sprite, rulings, around);
            }
            if sprite.object.is_none_or(|object| !moved.contains_key(&(index, object))) {
                batch.add(canvas, pass, &sprite);
            }
        });
        for (&object, movement) in moved.range((index, 0)..(index + 1, 0)) {
            if let Some(movement) = *movement
                && (style == MapStyle::Art || Some(object) != level.spawn.object)
            {
                batch.add_moved(canvas, pass, object, movement);
            }
        }
        batch.painter.add(batch.mesh);
        paint_text(canvas, layer, view.shift(map, layer));
    }
    if style == MapStyle::Dimmed {
        canvas.painter.rect_filled(lens.rect, 0.0, veil);
    }
}

fn follow_its_mechanism(sprite: &mut Sprite, rulings: &Rulings, around: Surroundings<'_>) {
    let ruling =
        sprite.object.map(|object| &rulings.objects[object]).or_else(|| rulings.tiles.get(&sprite.tile?));
    let Some(mechanism) = ruling.and_then(|ruling| ruling.mechanism.as_deref()) else { return };
    sprite.world_from_sprite.translation += around.offset_of(mechanism);
    let is_taken = mechanism.key.as_ref().is_some_and(|key| around.state.keys.holds(key));
    if is_taken || !mechanism.is_present(around.state) {
        sprite.opacity *= OPACITY_ONCE_GONE;
    }
}

/// In the dimmed view the player stays as bright as it was drawn.
pub(super) fn paint_player_over_the_veil(canvas: &Canvas, pass: &Pass<'_>) {
    let level = pass.level();
    let Some(object) = level.spawn.object else { return };
    if pass.preferences.map_style == MapStyle::Dimmed && pass.view.shows_layer(level, object.0) {
        let mut batch = Batch { painter: canvas.painter.clone(), mesh: Mesh::default() };
        batch.add_moved(canvas, pass, object, player_movement(pass));
        batch.painter.add(batch.mesh);
    }
}

fn viewport(canvas: &Canvas, pass: &Pass<'_>) -> scene::Viewport {
    let time_ms = Some((pass.session().now().time_s * 1000.0) as u64);
    scene::Viewport { area: canvas.lens.area(), has_parallax: true, time_ms }
}

/// From where the player's picture was drawn in the editor to where its box is.
fn player_movement(pass: &Pass<'_>) -> Affine2 {
    let body = shown_body::player_box(pass);
    let drawn_feet =
        Aabb::from_min_size(pass.level().spawn.corner_for(body.size()), body.size()).bottom_center();
    let facing = Affine2::from_scale(Vec2::new(if pass.document.faces_left { -1.0 } else { 1.0 }, 1.0));
    Affine2::from_translation(body.bottom_center()) * facing * Affine2::from_translation(-drawn_feet)
}

/// The player's picture goes with the body, and a crate's with its Box2D body. By layer and object.
fn moved_objects(pass: &Pass<'_>) -> BTreeMap<(usize, usize), Affine2> {
    let level = pass.level();
    let now = pass.session().now();

    let props = pass.document.plan.iter().flat_map(|plan| {
        now.world.dynamics.props.iter().filter_map(move |prop| {
            let planned = plan.bodies.get(prop.planned as usize)?;
            let pixels_from_metres = plan.scale.pixels_from_metres();
            let movement = pixels_from_metres
                * prop.world_from_body()
                * Affine2::from_translation(-planned.position)
                * pixels_from_metres.inverse();
            Some(((planned.layer, planned.object?), movement))
        })
    });
    props.chain(level.spawn.object.map(|object| (object, player_movement(pass)))).collect()
}

/// Sprites that share a texture and follow one another go in one mesh, which keeps the paint order.
struct Batch {
    painter: Painter,
    mesh: Mesh,
}

impl Batch {
    /// `object` is a layer and an index in it.
    fn add_moved(&mut self, canvas: &Canvas, pass: &Pass<'_>, object: (usize, usize), movement: Affine2) {
        let map = &pass.level().file.map;
        let layer = &map.layers[object.0];
        let time_ms = viewport(canvas, pass).time_ms;
        for mut sprite in scene::object_sprites(map, layer, &layer.objects()[object.1], time_ms) {
            sprite.world_from_sprite = movement * sprite.world_from_sprite;
            if Some(object) == pass.level().spawn.object && shown_body::current_phase(pass).is_some() {
                sprite.opacity *= OPACITY_IN_PHASES;
            }
            self.add(canvas, pass, &sprite);
        }
    }

    fn add(&mut self, canvas: &Canvas, pass: &Pass<'_>, sprite: &Sprite) {
        let (texture, uv) = pass.document.textures.of(sprite.art);
        if texture != self.mesh.texture_id {
            self.painter.add(std::mem::replace(&mut self.mesh, Mesh::with_texture(texture)));
        }
        let color = theme::color32(sprite.tint).gamma_multiply(sprite.opacity);
        let axes = sprite.world_from_sprite.matrix2.x_axis;
        let is_upright = axes.x == 0.0 || axes.y == 0.0;
        let first = self.mesh.vertices.len() as u32;
        for (corner, uv) in Aabb::new(Vec2::ZERO, sprite.size).corners().into_iter().zip([
            uv.left_top(),
            uv.right_top(),
            uv.right_bottom(),
            uv.left_bottom(),
        ]) {
            let world = sprite.world_from_sprite.transform_point2(corner);
            // Two tiles can reach their shared corner with different last bits, which could round apart.
            let pos = if is_upright {
                canvas.lens.snapped((world * 64.0).round() / 64.0)
            } else {
                canvas.lens.screen(world)
            };
            self.mesh.vertices.push(Vertex { pos, uv, color });
        }
        self.mesh.add_triangle(first, first + 1, first + 2);
        self.mesh.add_triangle(first, first + 2, first + 3);
    }
}

/// Returns whether the layer was too far away to draw tile by tile.
fn paint_overview(canvas: &Canvas, pass: &Pass<'_>, index: usize, view: &scene::Viewport) -> bool {
    let map = &pass.level().file.map;
    let layer = &map.layers[index];
    let origin = layer.offset + view.shift(map, layer);
    let in_view = CellRect::touching(&view.area, origin, layer.cell_size);
    if layer.tiles().is_none_or(|grid| grid.stored_in(in_view) <= MOST_CELLS_DRAWN) {
        return false;
    }
    let prepare = || {
        let file = pass.level().file.clone();
        let artwork = pass.document.artwork.clone();
        move || {
            let layer = &file.map.layers[index];
            let mut colors = BTreeMap::new();
            let mean_color =
                |packed| theme::color32(artwork.mean_color(tile_sprite(&file.map, layer, packed, None).art));
            let color_of = |packed| *colors.entry(packed).or_insert_with(|| mean_color(packed));
            layer.tiles().map(|grid| draw_overview(grid, color_of)).unwrap_or_default()
        }
    };
    let Some((texture, cells)) =
        pass.document.textures.overview(canvas.painter.ctx(), Overview::Art(index), prepare)
    else {
        return true;
    };
    paint_texture(
        canvas,
        texture,
        cells.in_pixels(origin, layer.cell_size),
        theme::color32(layer.tint).gamma_multiply(layer.opacity),
    );
    true
}

pub(super) fn paint_texture(canvas: &Canvas, texture: egui::TextureId, area: Aabb, tint: Color32) {
    let rect = Rect::from_min_max(canvas.lens.screen(area.min), canvas.lens.screen(area.max));
    canvas.painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), tint);
}

fn paint_text(canvas: &Canvas, layer: &Layer, shift: Vec2) {
    for object in layer.objects().iter().filter(|object| object.visible) {
        let Geometry::Text(text) = &object.geometry else { continue };
        let zoom = canvas.lens.zoom;
        let corner = object.position + layer.offset + shift;
        // Whole sizes, and none too large, keep the font atlas small.
        let size = (text.size_px * zoom).round();
        if !(3.0..=256.0).contains(&size)
            || !canvas.sees(&Aabb::new(corner, corner).grown(object.size.length()))
        {
            continue;
        }
        let color = theme::color32(text.color).gamma_multiply(layer.opacity * object.opacity);
        let galley = canvas.painter.layout(
            text.text.clone(),
            FontId::proportional(size),
            color,
            if text.wraps { object.size.x * zoom } else { f32::INFINITY },
        );
        let spare = (object.size - Vec2::new(galley.size().x, galley.size().y) / zoom) * text.alignment;
        let at = canvas
            .lens
            .screen(corner + crate::geom::rotation_degrees(object.rotation).transform_vector2(spare));
        canvas
            .painter
            .add(egui::epaint::TextShape::new(at, galley, color).with_angle(object.rotation.to_radians()));
    }
}

/// By layer and object, how far each body's art has gone with it. `None` for one that is no longer there.
fn movements_of_art(pass: &Pass<'_>, facts: &FrameFacts) -> BTreeMap<(usize, usize), Option<Affine2>> {
    let Some(underlay) = &pass.level().file.underlay else { return BTreeMap::new() };
    // By node, since a level that is loaded again has the same nodes and other things.
    let now: BTreeMap<&str, &Thing> =
        facts.world.things().map(|thing| (thing.form.node.as_str(), thing)).collect();
    let movement = |first: &Thing| {
        let thing = now.get(first.form.node.as_str())?;
        Some(thing.world_from_thing * first.world_from_thing.inverse())
            .filter(|movement| movement.is_finite())
    };
    let of_others = underlay.things_drawn.iter().filter(|(_, first)| first.form.role != ThingRole::Player);
    let moved = of_others.map(|(object, first)| (*object, movement(first)));
    moved
        .filter(|(_, movement)| {
            !movement.is_some_and(|movement| movement.abs_diff_eq(Affine2::IDENTITY, 1e-3))
        })
        .collect()
}

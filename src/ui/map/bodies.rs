//! The bodies, their trail and their glitches.

use std::ops::RangeInclusive;

use egui::{Color32, Pos2};
use glam::Vec2;

use super::Canvas;
use crate::geom::{Aabb, Shape};
use crate::physics::{Collider, Happening, Pair};
use crate::scene::MapStyle;
use crate::session::Session;
use crate::sim::Run;
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::theme;

/// While playing the trail is short, so that it does not hide the level.
const PLAYING_TRAIL_FRAMES: usize = 150;
const PAUSED_TRAIL_FRAMES: usize = 1800;

/// A body's centre in each frame, and whether it jumped there without travelling.
pub(super) fn path_of(
    run: &Run,
    index: usize,
    frames: RangeInclusive<usize>,
) -> impl Iterator<Item = (usize, Vec2, bool)> {
    frames.filter_map(move |frame| {
        let body = run.bodies(frame).get(index)?;
        let before = frame.checked_sub(1).and_then(|before| run.bodies(before).get(index));
        let step = run.motions(frame).iter().position(|motion| motion.body as usize == index);
        let from = step
            .map(|step| run.rides(frame).get(step).map_or(run.motions(frame)[step].from, |ride| ride.from));
        let was_moved = from.zip(before).is_some_and(|(from, before)| from != before.position)
            && run.source().first_facts().is_none()
            && !body.happened(Happening::CornerCorrected);
        Some((
            frame,
            body.bounds().center(),
            was_moved || body.happened(Happening::Respawned) || body.happened(Happening::Teleported),
        ))
    })
}

/// The selected body's path in the frames around the cursor.
pub(super) fn trail(session: &Session) -> impl Iterator<Item = (usize, Vec2, bool)> {
    let run = session.timeline();
    let cursor = session.cursor();
    let reach = if session.playback.is_playing() { PLAYING_TRAIL_FRAMES } else { PAUSED_TRAIL_FRAMES };
    path_of(run, session.selected_body(), cursor.saturating_sub(reach)..=(cursor + reach).min(run.last()))
}

pub(super) fn paint_trail(canvas: &Canvas, session: &Session) {
    let cursor = session.cursor();
    paint_path(
        canvas,
        trail(session).filter(|(frame, ..)| *frame >= cursor),
        1.25,
        theme::TRAIL.gamma_multiply(0.6),
        PathStyle::Dotted,
    );
    paint_path(
        canvas,
        trail(session).filter(|(frame, ..)| *frame <= cursor),
        1.25,
        theme::TRAIL.gamma_multiply(0.9),
        PathStyle::Dotted,
    );
}

pub(super) fn paint_measured_range(canvas: &Canvas, pass: &Pass<'_>) {
    let session = pass.session();
    if let Some(frames) = pass.view.time.range(session) {
        let path = path_of(session.timeline(), session.selected_body(), frames);
        paint_path(canvas, path, 2.5, theme::HIGHLIGHT, PathStyle::Plain);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathStyle {
    Plain,
    /// Each frame is marked, where there is room.
    Dotted,
    Dashed,
}

pub(super) fn paint_path(
    canvas: &Canvas,
    path: impl Iterator<Item = (usize, Vec2, bool)>,
    width: f32,
    color: Color32,
    style: PathStyle,
) {
    let mut stretch: Vec<Pos2> = Vec::new();
    let paint = |points: Vec<Pos2>| match style {
        PathStyle::Dashed => canvas.dashed_path(&points, width, color),
        _ => canvas.path(points, width, color),
    };
    for (_, center, is_break) in path {
        let at = canvas.lens.screen(center);
        if is_break {
            paint(std::mem::take(&mut stretch));
        }
        if stretch.last().is_none_or(|last| last.distance(at) >= 1.0) {
            if style == PathStyle::Dotted && stretch.last().is_some_and(|last| last.distance(at) >= 7.0) {
                canvas.painter.circle_filled(at, 1.75, color);
            }
            stretch.push(at);
        }
    }
    paint(stretch);
}

pub(super) fn paint_bodies(canvas: &Canvas, pass: &Pass<'_>) {
    let session = pass.session();
    let world = &pass.session().now().world;

    for (index, body) in world.bodies().iter().enumerate() {
        let bounds = body.bounds();
        // A game's own shapes are drawn with its world.
        if pass.preferences.shows(Overlay::Bodies) && world.facts.is_none() {
            let color = if body.is_trigger { theme::PAIR } else { theme::BODY };
            let color = color.gamma_multiply(if !body.is_enabled {
                0.3
            } else if index == session.selected_body() {
                1.0
            } else {
                0.7
            });
            let has_picture =
                index == 0
                    && pass.preferences.map_style != MapStyle::Collision
                    && pass.level().spawn.object.is_some_and(|(layer, at)| {
                        pass.level().file.map.layers[layer].objects()[at].has_art()
                    });
            let fill = if has_picture {
                Color32::TRANSPARENT
            } else {
                theme::BODY.gamma_multiply(if body.is_moved() && pass.view.phase.is_none() {
                    0.45
                } else {
                    0.12
                })
            };
            if (world.contact_model.is_round)(body, &world.settings)
                || matches!(body.collider, Collider::Circle(_))
            {
                let rect = canvas.lens.screen_rect(bounds);
                canvas.painter.rect_filled(rect, (rect.size().min_elem() / 2.0).min(255.0), fill);
                canvas.outline(&Shape::capsule_in(bounds), 1.5, color);
            } else {
                canvas.fill(bounds, fill);
                canvas.frame(bounds, 1.5, color);
            }
            let anchor = canvas.lens.screen(body.anchor_position());
            for axis in [egui::Vec2::X, egui::Vec2::Y] {
                canvas.path(vec![anchor - axis * 3.0, anchor + axis * 3.0], 1.0, color);
            }
        }
        if pass.preferences.shows(Overlay::Velocity) && pass.view.phase.is_none() {
            canvas.arrow(
                bounds.center(),
                (body.velocity * 0.1).clamp_length_max(400.0 / canvas.lens.zoom),
                theme::VELOCITY,
            );
        }
    }
}

pub(super) fn paint_pairs(canvas: &Canvas, session: &Session) {
    let world = &session.now().world;
    for pair in world.pairs() {
        let (a, b) = match *pair {
            Pair::Bodies(a, b) => (world.bodies()[a].bounds(), world.bodies()[b].bounds()),
            Pair::Trigger { body, layer, shape } => {
                let Some(trigger) =
                    world.surroundings().placed(&world.terrain().layers()[layer].pieces()[shape])
                else {
                    continue;
                };
                (world.bodies()[body].bounds(), trigger.shape.bounds())
            }
        };
        canvas.fill(Aabb::new(a.min.max(b.min), a.max.min(b.max)), theme::PAIR.gamma_multiply(0.45));
        canvas.frame(b, 2.0, theme::PAIR);
    }
}

pub(super) fn paint_glitches(canvas: &Canvas, pass: &Pass<'_>) {
    let session = pass.session();
    for episode in session.episodes().iter().rev().take(500) {
        let motion = episode.glitch.motion;
        let start = Aabb::from_min_size(motion.from, motion.size);
        let end = Aabb::from_min_size(motion.to, motion.size);
        if (episode.first..=episode.last).contains(&session.cursor()) {
            if let Some(obstacle) = episode.glitch.obstacle {
                canvas.frame(obstacle.bounds, 2.0, theme::GLITCH);
            }
            if let Some(witness) = episode.glitch.witness {
                canvas.ring(witness.at, 12.0, theme::GLITCH);
            }
        } else if pass.view.phase.is_none() {
            canvas.ring(start.center().midpoint(end.center()), 7.0, theme::GLITCH);
        }
    }
}

//! Which part of the world the map shows.

use egui::{Pos2, Rect};
use glam::Vec2;

use crate::geom::Aabb;

const ZOOM: std::ops::RangeInclusive<f32> = 1e-6..=512.0;
/// A new level opens at about a game's own zoom, which shows this many bodies from top to bottom.
const BODIES_IN_VIEW: f32 = 15.0;

/// In points: enough to keep the body out from under the readout and the buttons.
const ROOM_AROUND_THE_BODY: f32 = 64.0;

pub(in crate::ui) struct Camera {
    pub center: Vec2,
    /// Points for each world pixel. `None` until the level has been seen once.
    zoom: Option<f32>,
    pub is_following: bool,
    /// With how many points at the right of the view are covered.
    wants_fit: Option<f32>,
    /// Kept for as long as the zoom is the one that fitting gave.
    zoom_before_fit: Option<f32>,
    /// Following acts only when the body moves, so a paused view can be zoomed anywhere.
    followed: Option<Aabb>,
    view_size: Vec2,
    /// The frame at which following is held off, and the zoom to go back to after it.
    held: Option<(usize, Option<f32>)>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            center: Vec2::ZERO,
            zoom: None,
            is_following: true,
            wants_fit: None,
            zoom_before_fit: None,
            followed: None,
            view_size: Vec2::ZERO,
            held: None,
        }
    }
}

impl Camera {
    pub(in crate::ui) fn zoom(&self) -> f32 {
        self.zoom.unwrap_or(1.0)
    }

    pub(in crate::ui) fn toggle_following(&mut self) {
        self.is_following ^= true;
        self.followed = None;
        if let Some((_, Some(zoom))) = self.held.take() {
            self.zoom = Some(zoom);
        }
        // With the whole map in view there would be nothing to follow.
        if let Some(zoom) = self.zoom_before_fit.take() {
            self.zoom = Some(zoom);
        }
    }

    pub(in crate::ui) fn fit_map(&mut self, covered_width: f32) {
        self.wants_fit = Some(covered_width);
        self.is_following = false;
    }

    pub(in crate::ui) fn look_at(&mut self, point: Vec2) {
        self.center = point;
        self.is_following = false;
    }

    /// Fills the view with this area, until the run is played again.
    pub(in crate::ui) fn close_in_on(&mut self, area: Aabb, frame: usize) {
        let before = self.held.and_then(|(_, zoom)| zoom).or(self.zoom_before_fit.take()).or(self.zoom);
        self.held = Some((frame, before));
        self.center = area.center();
        self.wants_fit = None;
        let zoom =
            (self.view_size.max(Vec2::splat(100.0)) / area.size().max(Vec2::splat(1e-3))).min_element();
        self.zoom = Some(if zoom > 1.0 { zoom.floor().min(*ZOOM.end()) } else { zoom.max(*ZOOM.start()) });
    }

    /// An edit moves the body, and the view must not run off with it from under the pointer.
    pub(in crate::ui) fn hold_at(&mut self, frame: usize) {
        self.held = Some((frame, self.held.and_then(|(_, zoom)| zoom)));
    }

    /// Call it before each update.
    pub(in crate::ui) fn follow(&mut self, body: Aabb, frame: usize, is_playing: bool) {
        match self.held {
            Some((_, Some(zoom))) if is_playing => {
                self.zoom = Some(zoom);
                self.held = None;
            }
            Some((held, _)) if held == frame && !is_playing => self.followed = Some(body),
            Some((_, None)) => self.held = None,
            _ => {}
        }
    }

    pub(in crate::ui) fn pan(&mut self, points: egui::Vec2) {
        self.look_at(self.center - Vec2::new(points.x, points.y) / self.zoom());
    }

    /// The world point under the pointer stays there.
    pub(in crate::ui) fn zoom_at(&mut self, anchor: Vec2, factor: f32) {
        let zoom = (self.zoom() * factor).clamp(*ZOOM.start(), *ZOOM.end());
        self.center = anchor + (self.center - anchor) * (self.zoom() / zoom);
        self.zoom_before_fit = None;
        self.zoom = Some(zoom);
    }

    pub(in crate::ui) fn update(
        &mut self,
        rect: Rect,
        pixels_per_point: f32,
        map: Aabb,
        body: Aabb,
        cell_height: f32,
    ) -> Lens {
        let size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
        let to_fit = (size / map.size().max(Vec2::ONE)).min_element();
        if self.zoom.is_none() {
            let pixels = (size.y / (BODIES_IN_VIEW * cell_height.max(body.size().y / 1.5)))
                .max(to_fit.min(6.0))
                * pixels_per_point;
            // Whole screen pixels for each world pixel keep pixel art even.
            self.zoom = Some(
                if pixels >= 0.75 { (pixels + 0.25).floor().max(1.0) } else { pixels } / pixels_per_point,
            );
        }
        if let Some(covered_width) = self.wants_fit.take() {
            let covered = Vec2::X * covered_width.min(size.x * 0.6);
            let to_fit = ((size - covered) / map.size().max(Vec2::ONE)).min_element();
            self.zoom_before_fit = self.zoom_before_fit.or(self.zoom);
            self.zoom = Some((to_fit * 0.97).clamp(*ZOOM.start(), *ZOOM.end()));
            self.center = map.center() + covered / 2.0 / self.zoom();
        }
        let is_resized = std::mem::replace(&mut self.view_size, size) != size;
        if self.is_following && (self.followed != Some(body) || (is_resized && self.held.is_none())) {
            let half = size / self.zoom() / 2.0;
            let leeway = if self.followed.is_some() { half * Vec2::new(0.2, 0.4) } else { Vec2::ZERO };
            // What matters in a platformer is above the ground, so the body sits below the middle.
            let aim = body.center() - Vec2::Y * half.y * 0.3;
            self.center = self.center.max(aim - leeway).min(aim + leeway);
            // As in a game, the view stops at the map's edges, for as long as the body is within them.
            let kept = map.union(&body.grown(ROOM_AROUND_THE_BODY / self.zoom()));
            self.center = self
                .center
                .max((kept.min + half).min(kept.center()))
                .min((kept.max - half).max(kept.center()));
            self.followed = Some(body);
        }
        Lens { rect, center: self.center, zoom: self.zoom(), pixels_per_point }
    }
}

/// Between the world and the screen, for one pass.
#[derive(Clone, Copy)]
pub(in crate::ui) struct Lens {
    pub rect: Rect,
    pub center: Vec2,
    pub zoom: f32,
    pub pixels_per_point: f32,
}

impl Lens {
    pub(in crate::ui) fn screen(&self, world: Vec2) -> Pos2 {
        self.rect.center() + egui::Vec2::from(((world - self.center) * self.zoom).to_array())
    }

    pub(in crate::ui) fn world(&self, screen: Pos2) -> Vec2 {
        self.center + Vec2::from(<[f32; 2]>::from(screen - self.rect.center())) / self.zoom
    }

    /// On a whole screen pixel. Neighbouring tiles round their shared edge alike, so there is never a seam,
    /// and no pixel's centre falls outside its tile's own texels.
    pub(in crate::ui) fn snapped(&self, world: Vec2) -> Pos2 {
        let to_pixel = |value: f32| (value * self.pixels_per_point).round() / self.pixels_per_point;
        let at = self.screen(world);
        Pos2::new(to_pixel(at.x), to_pixel(at.y))
    }

    /// Cut to just outside the view, since at a high zoom a box can be millions of points wide.
    pub(in crate::ui) fn screen_rect(&self, world: Aabb) -> Rect {
        let limit = self.rect.expand(16.0);
        Rect::from_min_max(limit.clamp(self.snapped(world.min)), limit.clamp(self.snapped(world.max)))
    }

    pub(in crate::ui) fn area(&self) -> Aabb {
        Aabb::new(self.world(self.rect.min), self.world(self.rect.max))
    }
}

//! Drawing in world coordinates. Lines have a dark edge, so that they read on any art.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, StrokeKind};
use glam::Vec2;

use crate::geom::{Aabb, Shape};
use crate::ui::theme;
use crate::ui::view::Lens;

/// With more cells than this in view, a layer is drawn from its overview.
pub(super) const MOST_CELLS_DRAWN: usize = 60_000;
const TOOLS_WIDTH: f32 = 40.0;

pub(super) struct Canvas {
    pub painter: Painter,
    pub lens: Lens,
}

impl Canvas {
    pub(super) fn sees(&self, bounds: &Aabb) -> bool {
        self.lens.area().touches(bounds)
    }

    pub(super) fn fill(&self, area: Aabb, color: Color32) {
        self.painter.rect_filled(self.lens.screen_rect(area), 0.0, color);
    }

    pub(super) fn frame(&self, area: Aabb, width: f32, color: Color32) {
        let rect = self.lens.screen_rect(area);
        self.painter.rect_stroke(
            rect,
            0.0,
            Stroke::new(1.0, theme::SHADOW.gamma_multiply(f32::from(color.a()) / 255.0)),
            StrokeKind::Outside,
        );
        self.painter.rect_stroke(rect, 0.0, Stroke::new(width, color), StrokeKind::Inside);
    }

    pub(super) fn path(&self, points: Vec<Pos2>, width: f32, color: Color32) {
        let shadow = theme::SHADOW.gamma_multiply(f32::from(color.a()) / 400.0);
        self.painter.line(points.clone(), Stroke::new(width + 1.5, shadow));
        self.painter.line(points, Stroke::new(width, color));
    }

    /// Edge by edge, because a joined stroke spikes at sharp corners.
    pub(super) fn outline(&self, shape: &Shape, width: f32, color: Color32) {
        match shape {
            Shape::Point(at) => self.ring(*at, 3.5, color),
            Shape::Rect(rect) if rect.size().min_element() > 0.0 => {
                self.painter.rect_stroke(
                    self.lens.screen_rect(*rect),
                    0.0,
                    (width, color),
                    StrokeKind::Inside,
                );
            }
            _ => {
                for (a, b) in shape.edges() {
                    self.painter.line_segment([self.lens.screen(a), self.lens.screen(b)], (width, color));
                }
            }
        }
    }

    pub(super) fn dashed(&self, a: Vec2, b: Vec2, color: Color32) {
        self.dashed_path(&[self.lens.screen(a), self.lens.screen(b)], 1.5, color);
    }

    pub(super) fn dashed_path(&self, points: &[Pos2], width: f32, color: Color32) {
        // At a high zoom a line would be millions of dashes.
        let length: f32 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let dash = (length / (400 + points.len()) as f32).max(4.0);
        self.painter.extend(egui::Shape::dashed_line(points, Stroke::new(width, color), dash, dash * 0.75));
    }

    pub(super) fn dot(&self, at: Vec2, radius: f32, color: Color32) {
        self.painter.circle(self.lens.screen(at), radius, color, (1.0, theme::SHADOW));
    }

    pub(super) fn ring(&self, at: Vec2, radius: f32, color: Color32) {
        self.painter.circle(
            self.lens.screen(at),
            radius,
            theme::SHADOW.gamma_multiply(if radius < 6.0 { 1.0 } else { 0.0 }),
            (1.5, color),
        );
    }

    /// Nothing else on the map is a diamond. A hit is filled and crossed and a miss is hollow, so they differ by more than colour.
    pub(super) fn probe(&self, at: Vec2, is_hit: bool) {
        self.diamond(at, if is_hit { 7.5 } else { 5.5 }, is_hit);
        let center = self.lens.screen(at);
        if is_hit {
            for arm in [egui::vec2(2.2, 2.2), egui::vec2(2.2, -2.2)] {
                self.painter.line_segment([center - arm, center + arm], (1.5, Color32::WHITE));
            }
        }
    }

    pub(super) fn small_probe(&self, at: Vec2, is_hit: bool) {
        self.diamond(at, 3.5, is_hit);
    }

    fn diamond(&self, at: Vec2, radius: f32, is_hit: bool) {
        let center = self.lens.screen(at);
        let corners = |radius: f32| {
            [egui::Vec2::UP, egui::Vec2::RIGHT, egui::Vec2::DOWN, egui::Vec2::LEFT]
                .map(|way| center + way * radius)
                .to_vec()
        };
        let (fill, edge) =
            if is_hit { (theme::HIT, Color32::WHITE) } else { (Color32::TRANSPARENT, theme::MISS) };
        self.painter.add(egui::Shape::convex_polygon(corners(radius + 2.0), theme::SHADOW, Stroke::NONE));
        self.painter.add(egui::Shape::convex_polygon(corners(radius), fill, (1.25, edge)));
    }

    /// A few words on a dark ground, centred this far from a point.
    pub(super) fn tag(&self, at: Vec2, offset: egui::Vec2, text: &str, color: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.0), color);
        let mut rect = Align2::CENTER_CENTER.anchor_size(self.lens.screen(at) + offset, galley.size());
        // While its point is in view, all of it is.
        if self.lens.rect.contains(self.lens.screen(at)) {
            let beside_the_tools = self.lens.rect.with_min_x(self.lens.rect.min.x + TOOLS_WIDTH);
            let room = beside_the_tools.shrink2(galley.size() / 2.0 + egui::vec2(6.0, 4.0));
            rect.set_center(rect.center().max(room.min).min(room.max));
        }
        self.painter.rect_filled(rect.expand2(egui::vec2(4.0, 1.5)), 3.0, Color32::from_black_alpha(200));
        self.painter.galley(rect.min, galley, color);
    }

    pub(super) fn arrow(&self, from: Vec2, by: Vec2, color: Color32) {
        let tail = self.lens.screen(from);
        let tip = self.lens.screen(from + by);
        let length = tail.distance(tip);
        if length >= 1.5 {
            let back = (tail - tip) / length * (length * 0.5).min(6.0);
            self.path(vec![tail, tip], 1.5, color);
            self.path(
                vec![tip + back + back.rot90() * 0.6, tip, tip + back - back.rot90() * 0.6],
                1.5,
                color,
            );
        }
    }
}

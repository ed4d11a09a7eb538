//! Lanes for what a running game says: the areas that have the player, and the player's variables.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2};

use super::ruler::gutter_label;
use crate::live::{Tracks, ValueTrack};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::TimeAxis;

const LANE: f32 = 14.0;
const MOST_VARIABLES: usize = 4;
const LONGEST_NAME: usize = 8;

enum FactLane {
    Areas,
    Variable(String),
}

impl FactLane {
    fn name(&self) -> &str {
        match self {
            Self::Areas => "areas",
            Self::Variable(name) => name,
        }
    }

    fn track_in<'a>(&self, tracks: &'a Tracks) -> Option<&'a ValueTrack<Arc<str>>> {
        match self {
            Self::Areas => Some(&tracks.areas),
            Self::Variable(name) => tracks.words(name),
        }
    }
}

fn lanes_of(pass: &Pass<'_>) -> Vec<FactLane> {
    let Some(facts) = &pass.session().now().world.facts else { return Vec::new() };
    let variables = facts.variables.iter().filter(|(name, value)| pass.view.time.has_a_lane(name, value));
    let variables = variables.take(MOST_VARIABLES).map(|(name, _)| FactLane::Variable(name.to_string()));
    [FactLane::Areas].into_iter().chain(variables).collect()
}

pub(super) fn height(pass: &Pass<'_>) -> f32 {
    LANE * lanes_of(pass).len() as f32
}

/// From the top of `area`.
pub(super) fn show(ui: &mut Ui, pass: &Pass<'_>, axis: &TimeAxis, area: Rect) {
    let session = pass.session();
    let frames = axis.frames(session);
    // Far out, one frame stands for all that fall on a point.
    let stride = (frames.clone().count() / area.width().max(1.0) as usize).max(1);
    for (index, lane) in lanes_of(pass).iter().enumerate() {
        let rect = Rect::from_min_size(
            area.min + egui::vec2(0.0, LANE * index as f32),
            egui::vec2(area.width(), LANE - 1.0),
        );
        let last_word = lane.name().rsplit(['.', '_']).next().unwrap_or_default();
        gutter_label(ui, rect, &last_word.chars().take(LONGEST_NAME).collect::<String>());
        ui.painter().rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
        let track = lane.track_in(session.timeline().tracks());
        let text_at = |frame: usize| track.and_then(|track| track.at(frame)).map_or("", |(text, _)| &**text);
        let texts: Vec<(usize, &str)> =
            frames.clone().step_by(stride).map(|frame| (frame, text_at(frame))).collect();
        let color = if matches!(lane, FactLane::Areas) { theme::PAIR } else { theme::LINK };
        for span in texts.chunk_by(|a, b| a.1 == b.1).filter(|span| !span[0].1.is_empty()) {
            let xs = axis.xs_of_frames(
                session,
                span[0].0.max(1).min(span[span.len() - 1].0),
                span[span.len() - 1].0,
            );
            let bar = Rect::from_x_y_ranges(xs, rect.y_range().shrink(1.0)).intersect(rect);
            let painter = ui.painter_at(bar.expand(0.5));
            painter.rect_filled(
                bar.with_max_x((bar.max.x - 1.0).max(bar.min.x + 1.0)),
                2.0,
                color.gamma_multiply(0.85),
            );
            if bar.width() > 18.0 {
                let at = pos2(bar.min.x + 3.0, bar.center().y);
                painter.text(at, Align2::LEFT_CENTER, span[0].1, FontId::proportional(10.0), Color32::BLACK);
            }
        }
        let response = ui.interact(rect, egui::Id::unique(("fact lane", index)), Sense::hover());
        if let Some(pointer) = response.hover_pos() {
            let frame = axis.frame_under(session, pointer.x);
            let text = Some(text_at(frame)).filter(|text| !text.is_empty());
            response.on_hover_text_at_pointer(format!(
                "Frame {frame}, {}: {}",
                lane.name(),
                text.unwrap_or("none")
            ));
        }
    }
}

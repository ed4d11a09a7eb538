//! A slider of the panel's whole width, with a fine drag.

use egui::{CursorIcon, Rect, Response, Sense, Ui, WidgetInfo, pos2, vec2};

const HEIGHT: f32 = 9.0;
const KNOB: f32 = 4.0;
/// With Shift held, a drag goes this much slower.
const FINE: f32 = 10.0;
/// A logarithmic slider that begins at 0 goes on from this.
const LEAST_POSITIVE: f32 = 1e-4;

#[derive(Clone, Copy)]
pub(super) struct SliderRange {
    pub ends: [f32; 2],
    pub is_logarithmic: bool,
    /// No step is smaller.
    pub least_step: f32,
}

impl SliderRange {
    fn share_of(self, value: f32) -> f32 {
        let [from, to] = self.ends;
        let from_positive = from.max(LEAST_POSITIVE);
        let share = if self.is_logarithmic {
            (value.max(from_positive) / from_positive).ln() / (to / from_positive).ln()
        } else {
            (value - from) / (to - from)
        };
        share.clamp(0.0, 1.0)
    }

    fn exactly_at(self, share: f32) -> f32 {
        let [from, to] = self.ends;
        let from_positive = from.max(LEAST_POSITIVE);
        if self.is_logarithmic {
            from_positive * (to / from_positive).powf(share)
        } else {
            from + (to - from) * share
        }
    }

    /// With no more digits than a move of `least_share` can tell apart.
    fn value_at(self, share: f32, least_share: f32) -> f32 {
        if share <= 0.0 || share >= 1.0 {
            return self.ends[usize::from(share >= 1.0)];
        }
        let value = self.exactly_at(share);
        let digits = (self.exactly_at(share + least_share) - value).abs().log10().round();
        let step = 10_f64.powf(digits.into()).max(self.least_step.into());
        ((f64::from(value) / step).round() * step) as f32
    }
}

/// A drag goes on from the value that it has, wherever it is taken hold of.
pub(super) fn slider(ui: &mut Ui, name: &str, value: &mut f32, track: SliderRange) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    let rail = rect.shrink2(vec2(KNOB, 0.0));
    let (pointer_x, is_fine, is_pressed) = ui.input(|input| {
        (
            input.pointer.latest_pos().map(|pointer| pointer.x),
            input.modifiers.shift,
            input.pointer.primary_pressed(),
        )
    });
    let share_a_point = 1.0 / rail.width().max(1.0) / if is_fine { FINE } else { 1.0 };
    let held: Option<(f32, f32)> = ui.data(|data| data.get_temp(response.id));
    match (pointer_x, held) {
        (Some(x), _) if response.is_pointer_button_down_on() && is_pressed => {
            ui.data_mut(|data| data.insert_temp(response.id, (x, track.share_of(*value))));
        }
        (Some(x), Some((last_x, share))) if response.is_pointer_button_down_on() && x != last_x => {
            let share = share + (x - last_x) * share_a_point;
            ui.data_mut(|data| data.insert_temp(response.id, (x, share)));
            *value = track.value_at(share, share_a_point);
        }
        _ => {}
    }
    response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), f64::from(*value), format!("{name} slider")));

    let visuals = ui.visuals();
    let knob = pos2(rail.min.x + rail.width() * track.share_of(*value), rail.center().y);
    let line = Rect::from_center_size(rail.center(), vec2(rect.width(), 3.0));
    let painter = ui.painter();
    painter.rect_filled(line, 1.5, visuals.widgets.inactive.bg_fill);
    painter.rect_filled(line.with_max_x(knob.x), 1.5, super::theme::ACCENT);
    let radius = if response.hovered() || response.dragged() { KNOB + 1.0 } else { KNOB };
    painter.circle_filled(knob, radius, ui.style().interact(&response).fg_stroke.color);
    response.on_hover_cursor(CursorIcon::ResizeHorizontal)
}

/// It fits a field of a fixed width. The whole number is there once the field is typed in.
pub(super) fn briefly(number: f32) -> String {
    let whole = number.to_string();
    if whole.len() <= 7 {
        whole
    } else if (0.001..1e6).contains(&number.abs()) {
        let decimals = 6 - (number.abs().trunc().to_string().len()).min(6);
        format!("{number:.decimals$}")
    } else {
        format!("{number:.1e}")
    }
}

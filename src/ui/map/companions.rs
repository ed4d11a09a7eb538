//! The other runs on the map.

use super::Canvas;
use super::bodies::{PathStyle, paint_path, path_of};
use crate::session::{CompanionId, Session};
use crate::ui::theme;

/// How much of each is drawn on either side of the cursor.
const PLAYING_S: f64 = 2.5;
const PAUSED_S: f64 = 30.0;

pub(super) fn paint_runs(canvas: &Canvas, session: &Session) {
    let now_s = session.now().time_s;
    let reach_s = if session.playback.is_playing() { PLAYING_S } else { PAUSED_S };
    for companion in session.companions() {
        let run = companion.run;
        let color = theme::companion_color(companion.id);
        let frames = run.frame_near(now_s - reach_s)..=run.frame_near(now_s + reach_s);
        // The ghost is lightened, since on the map it is the art that it must stand out from.
        let color =
            if companion.id == CompanionId::Ghost { color.lerp_to_gamma(theme::BODY, 0.35) } else { color };
        let style = if companion.id == CompanionId::Ghost { PathStyle::Dashed } else { PathStyle::Plain };
        paint_path(canvas, path_of(run, 0, frames), 2.0, color, style);
        let body = run.bodies(run.frame_near(now_s))[0].bounds();
        canvas.fill(body, color.gamma_multiply(0.22));
        canvas.frame(body, 1.25, color);
    }
}

pub(super) fn paint_first_difference(canvas: &Canvas, session: &Session) {
    let Some(parting) = session.parting().filter(|parting| parting.frame <= session.timeline().last()) else {
        return;
    };
    let at = session.timeline().bodies(parting.frame)[0].bounds().center();
    canvas.ring(at, 8.0, theme::HIGHLIGHT);
    canvas.tag(at, egui::vec2(0.0, -34.0), &parting.in_words(), theme::HIGHLIGHT);
}

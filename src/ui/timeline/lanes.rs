//! The markers, and a lane for each key.

use egui::{Align2, Color32, FontId, Id, PointerButton, Rangef, Rect, Response, Role, Sense, Ui, pos2};

use super::ruler::gutter_label;
use super::{key_lane, ruler};
use crate::live::FrameFacts;
use crate::physics::Keys;
use crate::session::{Command, Session};
use crate::sim::{Event, MarkerKind};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::view::TimeAxis;
use crate::ui::widgets::{capitalized, named, prose};

const RULER: f32 = 24.0;
const MARKERS: f32 = 14.0;
const LANE: f32 = 10.0;

pub(super) const MARKER_STYLES: [(MarkerKind, &str, Color32, &str); 8] = [
    (MarkerKind::Landing, "⏷", Color32::from_rgb(70, 190, 120), "Landing"),
    (MarkerKind::Wall, "■", Color32::from_rgb(235, 135, 50), "Wall hit"),
    (MarkerKind::Ceiling, "⏶", Color32::from_rgb(50, 165, 225), "Ceiling hit"),
    (MarkerKind::Trigger, "★", Color32::from_rgb(225, 175, 30), "Trigger"),
    (MarkerKind::Hazard, "☠", Color32::from_rgb(215, 110, 200), "Hazard, fall, crush or the end of a life"),
    (MarkerKind::Skipped, "⏸", Color32::from_rgb(215, 150, 90), "Skipped frame"),
    (MarkerKind::SpeedLimit, "⏩", Color32::from_rgb(150, 130, 235), "Speed limited"),
    (MarkerKind::Assist, "✚", Color32::from_rgb(60, 195, 190), "Assist"),
];

/// Lays them out at the top of `track`, and returns the room that they took.
pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, axis: &TimeAxis, track: Rect) -> Rect {
    let lanes = shown_lanes(pass, axis);
    let area = track.with_max_y(track.min.y + RULER + MARKERS + LANE * lanes.len() as f32);
    let (top, keys) = area.split_top_bottom_at_y(area.min.y + RULER + MARKERS);
    let (ruler, markers) = top.split_top_bottom_at_y(top.min.y + RULER);
    ruler::paint(ui, pass.session(), axis, ruler);
    paint_markers(ui, pass, axis, markers);
    let response =
        named(ui.interact(top, Id::unique("ruler"), Sense::CLICK | Sense::DRAG), Role::Canvas, "Ruler");
    scrub(ui, pass, axis, &response);
    if let Some(pointer) = response.hover_pos() {
        response.on_hover_ui_at_pointer(|ui| marker_tooltip(ui, pass.session(), axis, pointer.x));
    }
    for (index, (name, key)) in lanes.into_iter().enumerate() {
        let lane = Rect::from_x_y_ranges(
            keys.x_range(),
            Rangef::new(keys.min.y + LANE * index as f32, keys.min.y + LANE * (index + 1) as f32 - 1.0),
        );
        gutter_label(ui, lane, name);
        key_lane::show(ui, pass, axis, lane, name, key);
    }
    area
}

fn shown_lanes(pass: &mut Pass<'_>, axis: &TimeAxis) -> Vec<(&'static str, Keys)> {
    let session = pass.session();
    let may_have_a_dash = pass.shows_a_game();
    let time = &mut pass.view.time;
    let climbs = |keys: Keys| keys.holds(Keys::UP) || keys.holds(Keys::DOWN);
    if !time.has_seen_climbing_keys {
        time.has_seen_climbing_keys =
            axis.frames(session).any(|frame| climbs(session.timeline().input(frame).keys));
    }
    let shows_all = time.has_seen_climbing_keys || time.is_enlarged;
    let can_dash = session.now().world.settings.dash_speed > 0.0 || may_have_a_dash;
    Keys::NAMED
        .into_iter()
        .filter(|(_, key)| if *key == Keys::DASH { can_dash } else { shows_all || !climbs(*key) })
        .collect()
}

/// A click or drag seeks, and with shift it marks a loop.
fn scrub(ui: &Ui, pass: &mut Pass<'_>, axis: &TimeAxis, response: &Response) {
    let session = pass.session();
    if !response.clicked() && !response.dragged_by(PointerButton::Primary) {
        return;
    }
    let Some(pointer) = response.interact_pointer_pos() else {
        return;
    };
    let frame = axis.frame_near(session, pointer.x);
    match ui
        .input(|input| if input.modifiers.shift { input.pointer.press_origin() } else { None })
        .map(|origin| axis.frame_near(session, origin.x))
    {
        Some(origin) => pass.send(Command::Loop(Some((origin.min(frame), origin.max(frame))))),
        None => pass.send(Command::Seek(frame)),
    }
}

fn paint_markers(ui: &Ui, pass: &Pass<'_>, axis: &TimeAxis, row: Rect) {
    let session = pass.session();
    let painter = ui.painter_at(row);
    let frames = axis.frames(session);
    gutter_label(ui, row, "events");
    painter.rect_filled(row.shrink2(egui::vec2(0.0, 1.0)), 0.0, ui.visuals().extreme_bg_color);
    for (frame, event) in session.timeline().events_in(frames.clone()) {
        let x = axis.x_of_frame(session, *frame);
        match event {
            Event::Input(_) => {}
            Event::Mark => drop(painter.text(
                pos2(x - 2.0, row.center().y),
                Align2::LEFT_CENTER,
                "⚑",
                FontId::proportional(12.0),
                theme::HIGHLIGHT,
            )),
            _ => drop(painter.vline(x, row.y_range(), (1.5, theme::ACCENT))),
        }
    }
    // When zoomed out, one glyph of a kind stands for all that would land on it.
    let mut last_x = [f32::NEG_INFINITY; MARKER_STYLES.len()];
    let markers = session.timeline().markers().iter().filter(|marker| {
        usize::from(marker.body) == session.selected_body() && frames.contains(&(marker.frame as usize))
    });
    for marker in markers.filter(|marker| !pass.view.time.hidden_markers.contains(&marker.kind)) {
        let x = axis.x_of_frame(session, marker.frame as usize);
        let (_, glyph, color, _) = MARKER_STYLES[marker.kind as usize];
        if x - last_x[marker.kind as usize] >= 6.0 {
            painter.text(
                pos2(x, row.center().y),
                Align2::CENTER_CENTER,
                glyph,
                FontId::proportional(11.0),
                color,
            );
            last_x[marker.kind as usize] = x;
        }
    }
    for episode in session
        .episodes()
        .iter()
        .filter(|episode| episode.last >= *frames.start() && episode.first <= *frames.end())
    {
        let xs = Rangef::new(axis.x_of_frame(session, episode.first), axis.x_of_frame(session, episode.last))
            .expand(2.0);
        painter.rect_filled(
            Rect::from_x_y_ranges(xs, row.y_range().shrink(1.0)),
            2.0,
            theme::GLITCH.gamma_multiply(0.8),
        );
    }
}

fn marker_tooltip(ui: &mut Ui, session: &Session, axis: &TimeAxis, x: f32) {
    let near = axis.frame_near(session, x - 6.0)..=axis.frame_near(session, x + 6.0);
    let markers = session
        .timeline()
        .markers()
        .iter()
        .filter(|marker| usize::from(marker.body) == session.selected_body());
    let markers = markers.filter(|marker| near.contains(&(marker.frame as usize))).map(|marker| {
        let frame = marker.frame as usize;
        let name = MARKER_STYLES[marker.kind as usize].3;
        let assists: Vec<_> =
            session.timeline().bodies(frame)[session.selected_body()].assists_fired().collect();
        let facts = session.timeline().facts(frame);
        let what = match (marker.kind, facts.as_deref()) {
            (MarkerKind::Assist, _) => format!("{name}: {}", assists.join(", ")),
            (MarkerKind::Trigger, Some(facts)) if !facts.entered.is_empty() => {
                format!("{} fired", facts.entered.join(", "))
            }
            (MarkerKind::Hazard, Some(FrameFacts { ending: Some(ending), .. })) => {
                capitalized(&prose(ending))
            }
            _ => name.to_owned(),
        };
        (frame, what)
    });
    let glitches = session.episodes().iter().map(|episode| {
        (episode.first.max(*near.start()).min(episode.last), format!("Glitch: {}", episode.glitch.kind.key()))
    });
    let events = session.timeline().events_in(near.clone()).iter().filter_map(|(frame, event)| {
        let what = match event {
            Event::Settings(_) => "Settings changed",
            Event::Tune(_) => "The game was retuned",
            Event::Mark => "Your marker",
            Event::Input(_) => return None,
            Event::Layer { .. } => "Layer switched",
            Event::Place { .. } | Event::Teleport { .. } => "Body moved by hand",
            Event::Push { .. } | Event::Add { .. } | Event::Configure { .. } | Event::Remove { .. } => {
                "Bodies changed"
            }
        };
        Some((*frame, what.to_owned()))
    });
    ui.strong(format!("Frame {}", axis.frame_near(session, x)));
    for (frame, what) in
        glitches.chain(markers).chain(events).filter(|(frame, _)| near.contains(frame)).take(8)
    {
        ui.label(format!("{what}, frame {frame}"));
    }
}

//! The few things that float on the map.

use egui::{
    Align, Button, Color32, CornerRadius, Frame, Layout, Margin, Rect, RichText, Role, Ui, UiBuilder,
};

use super::card::{GROUND, on_a_ground};
use super::{legend, ruler, toolbar};
use crate::diagnostic::counted;
use crate::physics::{Happening, Keys, Kinds};
use crate::scene::{MapStyle, Weight};
use crate::session::{Command, Direction, PlayStage};
use crate::ui::actions::Action;
use crate::ui::pane::Pane;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, named, popup};

const TEXT: Color32 = Color32::from_gray(230);
const STYLES: [(MapStyle, &str, &str); 3] = [
    (MapStyle::Art, "Art", "The art alone"),
    (MapStyle::Dimmed, "Dimmed", "Dimmed art under bold collision"),
    (MapStyle::Collision, "Collision", "Collision alone, with the grid, and cell numbers at close zoom"),
];

pub(super) fn show(ui: &mut Ui, rect: Rect, pass: &mut Pass<'_>) {
    let area = rect.shrink(8.0);
    let mut child = |area: Rect, layout: Layout| ui.new_child(UiBuilder::new().max_rect(area).layout(layout));
    if !pass.is_being_pictured {
        let mut right = child(area, Layout::right_to_left(Align::Min));
        on_a_ground(&mut right, |ui| view_controls(ui, pass));
        let mut left = child(area, Layout::top_down(Align::Min));
        on_a_ground(&mut left, |ui| toolbar::show_tools(ui, pass));
        let between = area.with_min_x(left.min_rect().max.x + 6.0).with_max_x(right.min_rect().min.x - 6.0);
        let mut between = child(between, Layout::top_down(Align::Min));
        between.horizontal(|ui| {
            toolbar::show_options(ui, pass);
            state(ui, pass);
        });
        let below = area.with_min_x(between.min_rect().min.x).with_min_y(right.min_rect().max.y + 4.0);
        calls_to_act(&mut child(below, Layout::top_down(Align::Min)), pass);
    }
    let mut bottom = child(area, Layout::bottom_up(Align::Min));
    bottom.spacing_mut().item_spacing.y = 3.0;
    readout(&mut bottom, pass);
    if pass.preferences.map_style != MapStyle::Art {
        kind_key(&mut bottom, pass);
    }
    for companion in pass.session().companions().collect::<Vec<_>>().into_iter().rev() {
        chip(&mut bottom, RichText::new(companion.label).small().color(theme::companion_color(companion.id)));
    }
}

/// Laid out from the right.
fn view_controls(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    pass.action_button(ui, Action::Fit, Some("Fit"), false);
    pass.action_button(ui, Action::Follow, Some("Follow"), pass.view.camera.is_following);
    popup(ui, "Overlays", false, |ui| legend::show_overlays(ui, pass));
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.x = 1.0;
    let key = Action::NextStyle.shortcut_text(ui.ctx());
    for (index, (style, label, help)) in STYLES.into_iter().enumerate().rev() {
        let west = if index == 0 { 4 } else { 0 };
        let east = if index + 1 == STYLES.len() { 4 } else { 0 };
        let button = Button::new(label)
            .selected(pass.preferences.map_style == style)
            .min_size(egui::vec2(0.0, 20.0))
            .corner_radius(CornerRadius { nw: west, sw: west, ne: east, se: east });
        let response = named(ui.add(button), Role::Button, &format!("{label} view"));
        if response.on_hover_text(format!("{help}. {key} goes to the next view.")).clicked() {
            pass.preferences.map_style = style;
        }
    }
}

fn state(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let is_past = session.cursor() < session.timeline().last();
    let state = match (session.playback.direction, &session.playback.stopped_by) {
        _ if let Some(gesture) = &pass.view.gesture => Some(super::gesture::hint(gesture).to_owned()),
        _ if pass.view.is_drawing_region => Some("Drag to draw the region".to_owned()),
        (_, reason) if let Some(stage) = session.play_stage() => Some(match (stage, reason) {
            (PlayStage::CatchingUp(last), _) => format!("Your game is catching up to frame {last}…"),
            (PlayStage::AwaitingAKey, _) => "Press a key in your game's window".to_owned(),
            (PlayStage::Running, _) => "Recording".to_owned(),
            (PlayStage::Paused, Some(reason)) => format!("Breakpoint: {reason}"),
            (PlayStage::Paused, None) => "Your game is paused".to_owned(),
        }),
        _ if let Some((_, share)) = session.replay_progress().map(|progress| progress.status()) => {
            Some(format!("Replaying… {:.0}%", share.unwrap_or(0.0) * 100.0))
        }
        _ if let Some(progress) = pass.document.game.as_ref().and_then(|game| game.progress()) => {
            Some(format!("{}…", progress.status().0))
        }
        _ if let Some(facts) = &session.now().world.facts
            && !session.level().is_the_scene_of(facts) =>
        {
            Some(format!("Now in {}", facts.scene.trim_start_matches("res://")))
        }
        _ if session.playback.awaits_a_key => Some("Ready: the first key starts the run".to_owned()),
        _ if session.is_behind() => Some("Catching up…".to_owned()),
        _ if let Some(report) = session.game_trace() => Some(format!("Your game: {}", report.trace.name())),
        (None, Some(reason)) => Some(format!("Breakpoint: {reason}")),
        (None, None) => Some("Paused".to_owned()),
        (Some(Direction::Backwards), _) => Some("Rewinding".to_owned()),
        (Some(Direction::Forwards), _) if session.shows_a_recording() => {
            Some("Playing the recording".to_owned())
        }
        (Some(Direction::Forwards), _) => is_past.then(|| "Replaying: move to take over".to_owned()),
    };
    if let Some(state) = state {
        chip(ui, RichText::new(state));
    }
}

fn calls_to_act(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    if let Some(verdict) = ruler::verdict(pass) {
        chip(ui, RichText::new(verdict).color(theme::ARC));
    }
    if pass.document.home.is_some() && session.game_trace().is_none() {
        ui.horizontal(|ui| game_buttons(ui, pass));
    }
    super::confirming::offer(ui, pass);
    let count = session.episodes().len();
    if count > 0 {
        let button = egui::Button::new(
            RichText::new(format!("⚠ {}: explain", counted(count, "glitch"))).color(Color32::WHITE),
        );
        if ui
            .add(button.fill(theme::GLITCH.gamma_multiply(0.85)).min_size(egui::vec2(0.0, 21.0)))
            .on_hover_text(Action::NextGlitch.help())
            .clicked()
        {
            pass.act(Action::NextGlitch);
        }
    }
    // Running into a wall is no news, but a jump that a change has taken out of the run is.
    let lost: Vec<usize> = pass
        .document
        .idle_presses
        .iter()
        .filter(|press| press.key == Keys::JUMP)
        .map(|press| *press.frames.start())
        .collect();
    if let Some(first) = lost.first() {
        let text = RichText::new(format!("{} did nothing: explain", counted(lost.len(), "jump")))
            .color(Color32::BLACK);
        if ui.add(Button::new(text).fill(theme::TRAPPED).min_size(egui::vec2(0.0, 21.0))).clicked() {
            pass.view.reveal(Pane::Frame);
            pass.send(Command::Seek(*lost.iter().find(|frame| **frame > session.cursor()).unwrap_or(first)));
        }
    }
}

fn game_buttons(ui: &mut Ui, pass: &mut Pass<'_>) {
    const QUIET: Color32 = Color32::from_gray(62);
    ui.spacing_mut().item_spacing.x = 4.0;
    let session = pass.session();
    let can_take_over = session.cursor() > 0 && !session.playback.is_playing();
    let buttons = [
        (Action::RunGame, "▶ Run my game", theme::ACCENT, pass.document.game.is_none()),
        (Action::Record, "⏺ Record", QUIET, true),
        (Action::TakeOver, "Take over here", QUIET, can_take_over && pass.shows_a_game()),
        (Action::StopRecording, "⏹ Stop recording", theme::GLITCH.gamma_multiply(0.85), true),
    ];
    for (action, label, fill, is_offered) in buttons {
        if is_offered && pass.is_enabled(action) {
            let button = Button::new(RichText::new(label).color(Color32::WHITE));
            let button = ui.add(button.fill(fill).min_size(egui::vec2(0.0, 21.0)));
            let help = format!("{}    {}", action.help(), action.shortcut_text(ui.ctx()));
            if named(button, Role::Button, action.label()).on_hover_text(help.trim_end()).clicked() {
                pass.act(action);
            }
        }
    }
}

fn readout(ui: &mut Ui, pass: &Pass<'_>) {
    if pass.document.awaits_its_game() {
        return;
    }
    let session = pass.session();
    let body = &session.now().world.bodies()[session.selected_body()];
    if session.playback.awaits_a_key && session.timeline().last() == 0 {
        return chip(
            ui,
            RichText::new("Arrows run, Space jumps, P pauses. Click anything to inspect it. F1 for more."),
        );
    }
    let state = match body {
        _ if body.happened(Happening::Skipped) => "skipped",
        _ if body.is_climbing() => "climbing",
        _ if body.is_grounded() => "grounded",
        _ => "airborne",
    };
    let position = body.position;
    let velocity = body.velocity;
    chip(
        ui,
        RichText::new(format!(
            "x {:<8.2} y {:<8.2} vx {:<7.1} vy {:<7.1} {state:<8}",
            position.x, position.y, velocity.x, velocity.y
        ))
        .monospace(),
    );
}

/// Only the kinds that this level has.
fn kind_key(ui: &mut Ui, pass: &Pass<'_>) {
    let kinds = pass.level().terrain.kinds;
    if kinds == Kinds::NONE {
        return;
    }
    let font = egui::FontId::proportional(11.0);
    let names: Vec<_> = kinds
        .iter()
        .map(|kind| (kind, ui.painter().layout_no_wrap(capitalized(kind.word()), font.clone(), TEXT)))
        .collect();
    let width: f32 = names.iter().map(|(_, name)| name.size().x + 24.0).sum();
    // Beside the minimap there is room for only one column.
    let is_column = width > ui.available_width() * 0.64;
    let size = if is_column {
        egui::vec2(78.0, 15.0 * names.len() as f32 + 5.0)
    } else {
        egui::vec2(width + 4.0, 20.0)
    };
    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    ui.painter().rect_filled(rect, 4.0, GROUND);
    let mut corner = rect.min + egui::vec2(6.0, 4.0);
    for (kind, name) in names {
        let swatch = Rect::from_min_size(corner, egui::vec2(12.0, 12.0));
        pass.document.textures.paint_kind(ui.painter(), swatch, kind, Weight::Bold);
        corner += if is_column { egui::vec2(0.0, 15.0) } else { egui::vec2(name.size().x + 24.0, 0.0) };
        ui.painter().galley(swatch.right_top() + egui::vec2(4.0, -0.5), name, TEXT);
    }
}

fn chip(ui: &mut Ui, text: RichText) {
    Frame::new().fill(GROUND).corner_radius(4).inner_margin(Margin::symmetric(8, 3)).show(ui, |ui| {
        ui.visuals_mut().override_text_color = Some(TEXT);
        ui.add(egui::Label::new(text).truncate());
    });
}

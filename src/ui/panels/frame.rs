//! Inside the frame at the cursor: its glitches with their cures, and its phases.

use egui::{Align, Layout, Panel, RichText, Ui};

use super::{magnifier, scrolling};
use crate::diagnostic::short;
use crate::judge::Diagnosis;
use crate::judge::Episode;
use crate::physics::Happening;
use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, card, hint, prose, section};

const MOST_GLITCHES_LISTED: usize = 60;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let phases = &pass.document.phases;
    let current = pass.view.phase.map(|phase| phase.min(phases.len().saturating_sub(1)));
    if let Some(at) = current.filter(|at| phases.get(*at).is_some_and(|phase| phase.focus.is_some())) {
        let frame = egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 4));
        Panel::bottom("magnifier").frame(frame).resizable(false).show(ui, |ui| magnifier::show(ui, pass, at));
    }
    scrolling(ui, "frame", |ui| {
        let session = pass.session();
        if !session.note.is_empty() {
            card(ui, Some(theme::ACCENT), |ui| ui.label(prose(&session.note)));
        }
        for (episode, diagnosis) in pass.document.diagnoses.iter() {
            glitch_card(ui, pass, episode, diagnosis);
        }
        skipped_card(ui, pass);
        ui.horizontal(|ui| {
            let input = session.timeline().input(session.cursor());
            ui.strong(format!("Frame {}", session.cursor()));
            ui.weak(format!("{} ms", short((input.dt * 1e5).round() / 100.0)));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                pass.action_button(ui, Action::NextPhase, Some("⏷"), false);
                pass.action_button(ui, Action::PreviousPhase, Some("⏶"), false);
            });
        });
        if let Some(facts) = session.timeline().facts(session.cursor()) {
            super::facts::show(ui, pass, facts);
        } else if session.game_trace().is_some() {
            hint(
                ui,
                "Your game ran this frame, so there is no looking inside it. Under Compare, open the simulation for that.",
            );
        } else if session.playback.is_playing() {
            hint(ui, "Pause, or press N, to step through a frame.");
        } else if phases.is_empty() {
            hint(
                ui,
                if session.cursor() == 0 {
                    "This is the start. Step once to see inside a frame."
                } else {
                    "This body is not moved."
                },
            );
        } else {
            phase_list(ui, pass, current);
        }
        glitch_list(ui, pass);
    });
}

fn phase_list(ui: &mut Ui, pass: &mut Pass<'_>, current: Option<usize>) {
    let seen = ui.scope_id().with("scrolled to");
    for (index, phase) in pass.document.phases.iter().enumerate().take(400) {
        let is_current = current == Some(index);
        let response = card(ui, is_current.then_some(theme::ACCENT), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(RichText::new(&phase.name).small().weak());
            for sentence in &phase.sentences {
                ui.label(prose(sentence));
            }
        });
        let response = ui
            .interact(response.response.rect, ui.scope_id().with(index), egui::Sense::CLICK)
            .on_hover_cursor(egui::CursorIcon::PointingHand);
        if crate::ui::widgets::named(response.clone(), egui::Role::Button, &format!("Phase: {}", phase.name))
            .clicked()
        {
            pass.view.phase = (!is_current).then_some(index);
        }
        // The magnifier takes its room a pass after it appears, so the room is part of what was scrolled for.
        let shown = (index, ui.clip_rect().height() as u32);
        if is_current && ui.data(|data| data.get_temp(seen)) != Some(shown) {
            ui.data_mut(|data| data.insert_temp(seen, shown));
            response.scroll_to_me_animation(Some(Align::Center), egui::style::ScrollAnimation::none());
        }
    }
}

fn glitch_card(ui: &mut Ui, pass: &mut Pass<'_>, episode: &Episode, diagnosis: Option<&Diagnosis>) {
    card(ui, Some(theme::GLITCH), |ui| {
        ui.label(RichText::new(format!("⚠ {}", title(episode))).strong().color(ui.visuals().error_fg_color));
        let Some(diagnosis) = diagnosis else {
            return crate::ui::widgets::progress(
                ui,
                ("Replaying the run to find the cause".to_owned(), None),
            );
        };
        ui.label(prose(&diagnosis.what));
        if !diagnosis.cause.is_empty() {
            ui.label(prose(&diagnosis.cause));
        }
        for cure in &diagnosis.cures {
            let help = "A replay has shown that this mends it. The same inputs are run again, and Undo takes it back.";
            if ui
                .add(egui::Button::new(format!("Replay with {}", cure.label)).wrap())
                .on_hover_text(help)
                .clicked()
            {
                pass.send(Command::ReplayWith(cure.overrides.clone()));
            }
        }
    });
}

/// A skipped frame is no glitch, since nothing moved, but it is a classic fault and has a switch too.
fn skipped_card(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    if session.playback.is_playing()
        || !session.timeline().bodies(session.cursor())[0].happened(Happening::Skipped)
    {
        return;
    }
    card(ui, Some(ui.visuals().warn_fg_color), |ui| {
        ui.label("This frame was longer than the cap and was skipped, so the game stood still.");
        for policy in ["substep", "clamp"] {
            let mut overrides = crate::physics::settings::Overrides::default();
            if ui.button(format!("Replay with dt_policy = {policy}")).clicked()
                && overrides.parse("dt_policy", policy).is_ok()
            {
                pass.send(Command::ReplayWith(overrides));
            }
        }
    });
}

fn glitch_list(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let episodes = pass.session().episodes();
    section(ui, "Glitches in this run");
    if episodes.is_empty() {
        hint(ui, "None.");
    }
    for episode in episodes.iter().rev().take(MOST_GLITCHES_LISTED).rev() {
        if ui
            .selectable_label((episode.first..=episode.last).contains(&session.cursor()), title(episode))
            .clicked()
        {
            pass.send(Command::Seek(episode.first));
            pass.send(Command::Select(episode.glitch.motion.body as usize));
        }
    }
}

fn title(episode: &Episode) -> String {
    let frames = if episode.first == episode.last {
        format!("frame {}", episode.first)
    } else {
        format!("frames {} to {}", episode.first, episode.last)
    };
    let whose = if episode.glitch.motion.body == 0 {
        String::new()
    } else {
        format!(", body {}", episode.glitch.motion.body)
    };
    format!("{} at {frames}{whose}", capitalized(episode.glitch.kind.key()))
}

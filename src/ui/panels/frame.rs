//! Inside the frame at the cursor: its glitches with their cures, and its phases.

use egui::{Align, Layout, RichText, Ui};

use super::{phases, scrolling};
use crate::diagnostic::short;
use crate::judge::{Diagnosis, Episode};
use crate::physics::Happening;
use crate::physics::settings::key;
use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, card, hint, prose, section};

const MOST_GLITCHES_LISTED: usize = 60;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    step_bar(ui, pass);
    scrolling(ui, "frame", |ui| {
        if !session.note.is_empty() {
            card(ui, Some(theme::ACCENT), |ui| ui.label(prose(&session.note)));
        }
        for (episode, diagnosis) in pass.document.diagnoses.iter() {
            glitch_card(ui, pass, episode, diagnosis);
        }
        skipped_card(ui, pass);
        for press in
            pass.document.idle_presses.iter().filter(|press| *press.frames.start() == session.cursor())
        {
            card(ui, Some(ui.visuals().warn_fg_color), |ui| ui.label(format!("{}.", press.in_words())));
        }
        if let Some(facts) = session.timeline().facts(session.cursor()) {
            if !session.playback.is_playing() {
                phases::show(ui, pass);
            }
            super::facts::show(ui, pass, &facts);
        } else if let Some(why) = why_no_phases(pass) {
            hint(ui, why);
        } else {
            phases::show(ui, pass);
        }
        glitch_list(ui, pass);
    });
}

/// It stays in view however far the phases are scrolled.
fn step_bar(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    ui.horizontal(|ui| {
        ui.strong(format!("Frame {}", session.cursor()));
        ui.weak(format!(
            "{} ms",
            short((session.timeline().input(session.cursor()).dt * 1e5).round() / 100.0)
        ));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if session.now().world.facts.as_ref().is_none_or(|facts| !facts.moves.is_empty()) {
                pass.action_button(ui, Action::NextPhase, Some("⏷"), false);
                pass.action_button(ui, Action::PreviousPhase, Some("⏶"), false);
                ui.add_space(2.0);
                ui.label(RichText::new("Phase").small().weak());
            }
        });
    });
}

fn why_no_phases(pass: &Pass<'_>) -> Option<&'static str> {
    let session = pass.session();
    if session.game_trace().is_some() {
        Some(
            "Your game ran this frame, so there is no looking inside it. Under Compare, open the simulation for that.",
        )
    } else if session.cursor() == 0 {
        Some("This is the start. Step once to see inside a frame.")
    } else if session.playback.is_playing() {
        Some("Pause, or press N, to step through a frame.")
    } else {
        pass.document.phases.is_empty().then_some("This body is not moved.")
    }
}

fn glitch_card(ui: &mut Ui, pass: &mut Pass<'_>, episode: &Episode, diagnosis: Option<&Diagnosis>) {
    card(ui, Some(theme::GLITCH), |ui| {
        ui.label(RichText::new(format!("⚠ {}", title(episode))).strong().color(ui.visuals().error_fg_color));
        let depth_px = episode.glitch.depth_px(pass.session().timeline(), episode.first);
        if let Some(depth_px) = depth_px
            && episode.glitch.witness.is_none()
        {
            ui.label(format!("It is {} px deep.", short(depth_px)));
        }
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
        let session = pass.session();
        if let Some(line) = &diagnosis.script {
            phases::code_line(ui, pass, line, session.timeline().source().text_of(line));
        }
        if pass.engine().is_some()
            && pass.level().file.demo.is_none()
            && pass.level().has_no_engine(&session.now().overrides)
        {
            hint(
                ui,
                "This is a fault of tileprobe's stand-in engine, which your game may not have. Choose your engine under Settings.",
            );
        }
        for cure in &diagnosis.cures {
            let help = "A replay has shown that this mends it. The same inputs are run again, and Undo takes it back.";
            if ui
                .add(egui::Button::new(format!("Replay with {}", cure.label)).wrap())
                .on_hover_text(help)
                .clicked()
            {
                pass.apply(cure);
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
                && overrides.parse(key::dt_policy, policy).is_ok()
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
            pass.view.explain(episode);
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

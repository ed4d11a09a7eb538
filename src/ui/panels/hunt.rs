//! What the glitch hunt caught, by cause. A click on a place opens its failing frame.

use egui::{Align, Button, CollapsingHeader, Color32, Label, RichText, ScrollArea, Ui};

use super::{show_status, stop_button};
use crate::diagnostic::{Code, counted, short_pair};
use crate::physics::Keys;
use crate::search::hunt::{Catch, GameFailure, Hunt, SharedCause};
use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{basis_line, capitalized, clickable_card, hint, prose};

const MOST_STEPS_TOLD: usize = 4;
const PLACES_HEIGHT: f32 = 96.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let status = pass.document.checks.hunted();
    let Some(seed) = pass.view.wishes.hunt_seed else {
        hint(
            ui,
            if pass.engine().is_none() {
                "Plays your game to its corners, seams and lifts, tries all its keys there, and pins each glitch, error and dead end that it meets."
            } else {
                "Plays thousands of short runs from everywhere that the body can stand, with frames as long as the cap allows, and pins each glitch that it meets."
            },
        );
        return pass.action_button(ui, Action::ShowHunt, None, false);
    };
    show_status(ui, &status);
    if let Some(hunt) = status.value
        && status.progress.is_none()
    {
        ui.strong(if hunt.catches.is_empty() && hunt.failures.is_empty() {
            "No glitch found".to_owned()
        } else if pass.engine().is_none() {
            // Its glitches may be grouped for want of a cause.
            counted(hunt.catches.len() + hunt.failures.len(), "finding")
        } else {
            format!("{}, {}", counted(hunt.catches.len(), "glitch"), counted(hunt.causes.len(), "cause"))
        });
        basis_line(ui, &hunt.basis);
        hint(
            ui,
            format!(
                "In {} with seed {seed}. It hunts again when the level or a setting changes.",
                counted(hunt.trials, "trial")
            ),
        );
        if let Some(coverage) = hunt.coverage {
            hint(ui, coverage.in_words());
        }
    }
    ui.horizontal(|ui| {
        if let Some(progress) = status.progress
            && pass.engine().is_none()
        {
            stop_button(ui, progress);
        }
        if status.progress.is_none() && ui.button("Try another seed").clicked() {
            pass.view.wishes.hunt_seed = Some(seed + 1);
        }
        if ui.button(if status.progress.is_some() { "Cancel" } else { "Stop" }).clicked() {
            pass.view.wishes.hunt_seed = None;
        }
    });
    if status.progress.is_some() {
        return;
    }
    let Some(hunt) = status.value else { return };
    for (number, failure) in (1..).zip(&hunt.failures) {
        ui.push_id(("failure", number), |ui| failure_card(ui, pass, failure));
    }
    for remark in &hunt.remarks {
        hint(ui, format!("{}.", capitalized(&prose(&remark.message))));
    }
    let reveals = std::mem::take(&mut pass.view.reveals_the_selected_catch);
    for (number, cause) in (1..).zip(&hunt.causes) {
        let card = ui.push_id(number, |ui| cause_card(ui, pass, hunt, number, cause, reveals));
        if reveals && cause.catches(hunt).any(|catch| pass.view.has_selected(catch)) {
            card.response.scroll_to_me(None);
        }
    }
}

fn failure_card(ui: &mut Ui, pass: &mut Pass<'_>, failure: &GameFailure) {
    let is_clicked = clickable_card(ui, "Open the failure", Some(theme::GLITCH), |ui| {
        ui.strong(match failure.diagnostic.kind {
            Code::OutOfLevel => "A way out of the level".to_owned(),
            Code::Stuck => "The player gets stuck".to_owned(),
            _ => format!("The game fails within {}", counted(failure.take.script.frames(), "frame")),
        });
        hint(ui, capitalized(&prose(&failure.diagnostic.message)));
    });
    if is_clicked {
        pass.send(Command::Show { take: failure.take.clone(), cursor: usize::MAX, note: String::new() });
    }
}

fn cause_card(
    ui: &mut Ui,
    pass: &mut Pass<'_>,
    hunt: &Hunt,
    number: usize,
    cause: &SharedCause,
    reveals: bool,
) {
    let selected = cause.catches(hunt).find(|catch| pass.view.has_selected(catch));
    let worst = &hunt.catches[cause.members[0]];
    let is_clicked = clickable_card(
        ui,
        &format!("Open cause {number}"),
        selected.map(|_| theme::cause_color(number)),
        |ui| {
            ui.horizontal_top(|ui| {
                let badge = RichText::new(format!(" {number} "))
                    .color(Color32::BLACK)
                    .background_color(theme::cause_color(number));
                ui.label(badge).on_hover_text("Its pins on the map have this number.");
                ui.add(Label::new(RichText::new(capitalized(&cause.title())).strong()).wrap());
            });
            hint(ui, format!("{}.", capitalized(&cause.exposure())));
            ui.add(
                Label::new(RichText::new(prose(&selected.unwrap_or(worst).diagnosis.cause)).small()).wrap(),
            );
            if pass.engine().is_none() {
                keys_of(ui, selected.unwrap_or(worst));
            }
            ui.add_space(2.0);
            cure_button(ui, pass, cause, selected.is_some());
            let reveals = reveals && selected.is_some();
            let places = CollapsingHeader::new("Places").open(reveals.then_some(true));
            places.show_unindented(ui, |ui| place_list(ui, pass, hunt, cause, reveals));
        },
    );
    if is_clicked {
        pass.open_catch(worst);
    }
}

/// `Down + Jump for 4 frames`, and so on.
fn keys_of(ui: &mut Ui, catch: &Catch) {
    let holds = catch.take.script.inputs().map(|input| input.keys).collect::<Vec<_>>();
    let in_words = |hold: &[Keys]| {
        let names: Vec<String> = hold[0].names().map(capitalized).chain(hold[0].others()).collect();
        let keys = if names.is_empty() { "wait".to_owned() } else { names.join(" + ") };
        format!("{keys} for {}", counted(hold.len(), "frame"))
    };
    let mut steps: Vec<String> = holds.chunk_by(PartialEq::eq).map(in_words).collect();
    if let Some(earlier) = steps.len().checked_sub(MOST_STEPS_TOLD).filter(|earlier| *earlier > 1) {
        steps.splice(..earlier, [format!("{earlier} steps to get there")]);
    }
    ui.add(Label::new(format!("{}.", capitalized(&steps.join(", then ")))).wrap());
}

fn cure_button(ui: &mut Ui, pass: &mut Pass<'_>, cause: &SharedCause, is_selected: bool) {
    let Some(cure) = &cause.cure else {
        if pass.engine().is_some() {
            hint(ui, "No change of setting mends it, so look at the level there.");
            return;
        }
        hint(ui, "Your game did each of these twice. Save one as a recording, to check the mend.");
        if is_selected {
            pass.action_button(ui, Action::SaveRecording, None, false);
        }
        return;
    };
    let button = Button::new(format!("Apply {} and hunt again", cure.label))
        .wrap()
        .fill(ui.visuals().selection.bg_fill);
    if ui
        .add(button)
        .on_hover_text("A replay has shown that it mends each of these. Undo takes it back.")
        .clicked()
    {
        pass.apply(cure);
    }
}

/// A list of its own, so that a long one does not push the next cause out of sight.
fn place_list(ui: &mut Ui, pass: &mut Pass<'_>, hunt: &Hunt, cause: &SharedCause, reveals: bool) {
    let list = ScrollArea::vertical()
        .max_height(PLACES_HEIGHT)
        .min_scrolled_height(PLACES_HEIGHT)
        .auto_shrink([false, true])
        .animated(false);
    list.show(ui, |ui| {
        for catch in cause.catches(hunt) {
            let slowness = if catch.slow_frame_s.is_some() { ", slow" } else { "" };
            let text =
                format!("{} at {}{slowness}", capitalized(catch.kind.key()), short_pair(catch.at.round()));
            let is_selected = pass.view.has_selected(catch);
            let row = ui.selectable_label(is_selected, RichText::new(text).small());
            if is_selected && reveals {
                row.scroll_to_me(Some(Align::Center));
            }
            if row
                .on_hover_text(format!("Met {}. A click opens its frame.", counted(catch.times, "time")))
                .clicked()
            {
                pass.open_catch(catch);
            }
        }
    });
}

//! What reach missed: how near the body came, and the changes that get it there.

use crate::diagnostic::Basis;
use crate::ui::view::Highlight;
use egui::{Button, RichText, Ui};

use super::{show_status, stop_button};
use crate::search::reach::{Goal, Miss, ProvedEasing, Reach, Verdict};
use crate::session::Command;
use crate::ui::pass::Pass;
use crate::ui::widgets::{capitalized, card, hint, prose, section};

const MOST_CARDS: usize = 24;

/// Our own movement may be all that is wrong.
pub(super) fn finishing_jump(ui: &mut Ui, pass: &mut Pass<'_>) {
    let advice = pass.document.checks.advised().value;
    let Some(jump) = advice.and_then(|advice| advice.finishing_jump.as_ref()) else { return };
    let button = ui.add(Button::new(capitalized(&jump.in_words())).wrap());
    if button.on_hover_text(format!("Sets {}.", jump.settings)).clicked() {
        pass.send(Command::ReplayWith(jump.settings.clone()));
    }
}

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, reach: &Reach) {
    let count = reach.missed().count();
    if count == 0 {
        return;
    }
    let title = match reach.basis() {
        Basis::Game => "Not reached",
        Basis::Settings => "Out of reach",
        Basis::Guess(_) => "Likely out of reach",
    };
    section(ui, title);
    let status = pass.document.checks.advised();
    show_status(ui, &status);
    if let Some(progress) = status.progress
        && reach.arena.is_played()
    {
        stop_button(ui, progress);
    }
    let is_cut_short = status.value.is_some_and(|advice| advice.ran_out_of_budget);
    if is_cut_short {
        hint(ui, "The search for changes ran out of budget, so there may be smaller ones.");
    }
    for (at, (goal, verdict)) in reach.missed().enumerate().take(MOST_CARDS) {
        let miss = status.value.and_then(|advice| advice.misses.get(at));
        ui.push_id(at, |ui| {
            card(ui, None, |ui| miss_card(ui, pass, reach, (goal, verdict), miss, is_cut_short))
        });
    }
    if count > MOST_CARDS {
        hint(ui, format!("And {} more, marked on the map.", count - MOST_CARDS));
    }
}

fn miss_card(
    ui: &mut Ui,
    pass: &mut Pass<'_>,
    reach: &Reach,
    (goal, verdict): (&Goal, &Verdict),
    miss: Option<&Miss>,
    is_cut_short: bool,
) {
    ui.spacing_mut().item_spacing.y = 3.0;
    if ui.link(prose(&capitalized(&goal.label()))).on_hover_text("Go there").clicked() {
        pass.view.point_at(goal.bounds().center());
    }
    if !matches!(verdict, Verdict::Exhausted) {
        hint(
            ui,
            capitalized(&if reach.arena.is_played() {
                reach.words_for(verdict) + "."
            } else {
                verdict.in_words()
            }),
        );
    }
    let Some(miss) = miss else { return };
    if let Some(closest) = miss.closest
        && !reach.arena.is_played()
    {
        hint(ui, format!("Closest: {}.", closest.in_words()));
    }
    if let Some(proved) = &miss.retuning {
        let button = ui.add(Button::new(proved.in_words()).wrap());
        if button.on_hover_text("Changes that number, and shows the route that proves it.").clicked() {
            pass.show_route(
                &proved.route.take,
                format!("A route to the {}: {}.", goal.label(), proved.in_words()),
            );
        }
    }
    for proved in &miss.easings {
        let button = ui.add(Button::new(RichText::new(capitalized(&proved.in_words()))).wrap());
        if button.on_hover_text(effect_of(proved)).clicked() {
            apply(pass, goal, proved);
        }
    }
    if let Some(change) = miss.ground.as_ref()
        && pass.can_sketch()
    {
        let button = ui.add(Button::new(format!("Sketch it: {}", change.in_words())).wrap());
        if button.hovered() {
            pass.view.next_highlight = Some(Highlight::Places(change.places.clone()));
        }
        let steps: String =
            change.steps.iter().map(|step| format!("{}.\n", prose(&capitalized(step)))).collect();
        if button.on_hover_text(steps + "Shows the route that proves it.").clicked() {
            pass.sketch(capitalized(&change.in_words()), change.sketch.clone());
            pass.show_route(&change.route.take, format!("A route to the {}, over the sketch.", goal.label()));
            pass.view.camera.look_at(change.places.first().unwrap_or(&goal.bounds()).center());
        }
    }
    if !miss.has_a_remedy() && !is_cut_short {
        hint(ui, format!("{}.", capitalized(Miss::nothing_helps_in(reach))));
    }
}

fn effect_of(proved: &ProvedEasing) -> String {
    let settings = (!proved.settings.is_empty()).then(|| format!("Sets {}. ", proved.settings));
    let hazards = proved.easing.through_hazards.then(|| "Lets the search go through hazards. ".to_owned());
    settings.into_iter().chain(hazards).collect::<String>() + "Shows the route that proves it."
}

fn apply(pass: &mut Pass<'_>, goal: &Goal, proved: &ProvedEasing) {
    pass.view.wishes.reach_options.ignores_hazards |= proved.easing.through_hazards;
    if !proved.settings.is_empty() {
        pass.send(Command::ReplayWith(proved.settings.clone()));
    }
    let note = format!("A route to the {}: {}.", goal.label(), proved.in_words());
    pass.show_route(&proved.route.take, note);
    pass.view.point_at(goal.bounds().center());
}

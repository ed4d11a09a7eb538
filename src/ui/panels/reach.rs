//! Where the body can get to, and what a change of settings or of the level did to that.

use egui::{Color32, RichText, Ui};

use super::{misses, route, show_status, stop_button};
use crate::diagnostic::{counted, short_pair};
use crate::geom::Aabb;
use crate::search::reach::{Difference, Footing, Goal, ReachOptions, SoFar, Thoroughness};
use crate::ui::actions::Action;
use crate::ui::checks::{Explored, Wishes};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{basis_line, capitalized, card, color_sample, hint, prose, section};

const LONG_PLAY_FRAMES: usize = 1_250_000;
const MOST_LISTED: usize = 12;
/// Few, so that what would help stays in sight below them.
const MOST_PLACES_LISTED: usize = 3;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let status = pass.document.checks.explored();
    if !pass.view.wishes.wants_reach {
        hint(
            ui,
            if pass.engine().is_none() {
                "Plays your game, to find where the player can stand and which pickups and exits it gets to. It goes on from any play that is on the timeline."
            } else {
                "Plays the level by search, with the real solver, to find where the body can stand, what it cannot get to, and what your changes have broken."
            },
        );
        return pass.action_button(ui, Action::ShowReach, None, false);
    }
    show_status(ui, &status);
    match status.progress {
        Some(progress) if pass.engine().is_none() => stop_button(ui, progress),
        Some(_) if ui.button("Cancel").clicked() => pass.view.wishes.wants_reach = false,
        _ => {}
    }
    if let Some(so_far) = pass.document.checks.so_far() {
        meanwhile(ui, pass, so_far);
    } else if pass.document.checks.previewed().is_some() {
        hint(ui, "The shading is rough. The targets follow once the drag rests.");
    } else if let Some(explored) = status.value {
        ui.add_enabled_ui(status.progress.is_none(), |ui| results(ui, pass, explored));
    }
    egui::CollapsingHeader::new("Search options").show_unindented(ui, |ui| options(ui, pass));
}

fn meanwhile(ui: &mut Ui, pass: &mut Pass<'_>, so_far: &SoFar) {
    let all = so_far.found.len() + so_far.open.len();
    hint(
        ui,
        format!(
            "The map shows what has been reached so far: {} of {}.",
            so_far.found.len(),
            counted(all, "target")
        ),
    );
    if !so_far.open.is_empty() {
        section(ui, "Still searching for");
        list(ui, pass, MOST_LISTED, so_far.open.iter().map(goal_row));
    }
}

fn goal_row(goal: &Goal) -> (String, Aabb, String) {
    (prose(&capitalized(&goal.short_label())), goal.bounds(), goal.label())
}

fn results(ui: &mut Ui, pass: &mut Pass<'_>, explored: &Explored) {
    let reach = &explored.reach;
    if let [first, others @ ..] = &reach.blind_spots()[..] {
        card(ui, Some(theme::TRAPPED), |ui| {
            ui.label(prose(first));
            if !others.is_empty() {
                hint(ui, format!("And {} more, under Problems.", others.len()));
            }
        });
    }
    ui.strong(reach.score_in_words());
    basis_line(ui, reach.basis());
    misses::finishing_jump(ui, pass);
    let ending = match reach.end_of_play() {
        Some(_) => reach.effort_in_words(),
        None if reach.is_exhausted() => "The search found no more.".to_owned(),
        None => "The search ran out of budget, so there may be more.".to_owned(),
    };
    hint(ui, format!("{ending} With the route tool, click the map for a route."))
        .on_hover_text(reach.effort_in_words());
    route::show(ui, pass);

    match &explored.changes {
        Some([lost, gained])
            if [lost, gained].iter().all(|change| change.stands.is_empty() && change.goals.is_empty()) =>
        {
            card(ui, None, |ui| ui.label("Your changes reach just what the saved level and settings do."));
        }
        Some([lost, gained]) => {
            change(ui, pass, explored, "Became unreachable", theme::GLITCH, lost);
            change(ui, pass, explored, "Became reachable", theme::GAINED, gained);
        }
        None => {}
    }
    misses::show(ui, pass, reach);
    if !reach.softlocks.is_empty() {
        section(ui, "Softlocks");
    }
    for softlock in reach.softlocks.iter().take(MOST_LISTED) {
        let link = ui.link(prose(&format!("{}, {}", ground_label(&softlock.area), softlock.condition())));
        if link
            .on_hover_text(
                "From here there is no way on and no way back. A click shows how the body gets in.",
            )
            .clicked()
        {
            pass.view.point_at(softlock.area.center());
            if let Some(route) = &softlock.route {
                pass.show_route(&route.take, format!("A softlock, {}.", softlock.condition()));
            }
        }
    }
    if !explored.traps.is_empty() {
        section(ui, "No way back");
        list(
            ui,
            pass,
            MOST_LISTED,
            explored.traps.iter().map(|trap| {
                (
                    ground_label(trap),
                    *trap,
                    "From here the body can neither return to the start nor reach an exit.".to_owned(),
                )
            }),
        );
    }
    ui.add_space(6.0);
    for (footing, color, label) in [
        (Footing::Free, theme::STANDING, "Can stand here"),
        (Footing::Trapped, theme::TRAPPED, "No way back"),
        (Footing::NeedsGlitch, theme::BY_GLITCH, "Only through a glitch"),
    ] {
        if explored.stands.iter().any(|stand| stand.footing == footing) {
            ui.horizontal(|ui| {
                color_sample(ui, color);
                ui.label(RichText::new(label).small());
            });
        }
    }
}

fn ground_label(area: &Aabb) -> String {
    format!("Ground near {}", short_pair(area.center().round()))
}

/// Each row has a label, a place and a tooltip.
fn list(ui: &mut Ui, pass: &mut Pass<'_>, most: usize, rows: impl Iterator<Item = (String, Aabb, String)>) {
    let rows: Vec<_> = rows.collect();
    for (label, area, tip) in rows.iter().take(most) {
        if ui.link(label).on_hover_text(prose(&capitalized(tip))).clicked() {
            pass.view.point_at(area.center());
        }
    }
    if rows.len() > most {
        hint(ui, format!("And {} more, marked on the map.", rows.len() - most));
    }
}

fn change(
    ui: &mut Ui,
    pass: &mut Pass<'_>,
    explored: &Explored,
    title: &str,
    color: Color32,
    change: &Difference,
) {
    if change.goals.is_empty() && change.stands.is_empty() {
        return;
    }
    card(ui, Some(color), |ui| {
        ui.horizontal(|ui| {
            color_sample(ui, color);
            ui.strong(title);
        });
        hint(ui, "Against the saved level and settings.");
        list(ui, pass, MOST_LISTED, change.goals.iter().map(goal_row));
        let places = explored.reach.places(&change.stands).into_iter();
        list(
            ui,
            pass,
            MOST_PLACES_LISTED,
            places.map(|area| (ground_label(&area), area, "Go there".to_owned())),
        );
    });
}

fn options_of_a_game(ui: &mut Ui, options: &mut ReachOptions) {
    let mut is_long = options.budget.is_some();
    ui.checkbox(&mut is_long, "Play five times as long")
        .on_hover_text("For a large level. It still ends once it finds nothing new.");
    options.budget = is_long.then_some(LONG_PLAY_FRAMES);
    if ui.button("Try another seed").clicked() {
        options.seed += 1;
    }
}

fn options_of_a_model(ui: &mut Ui, wishes: &mut Wishes) {
    ui.checkbox(&mut wishes.reach_options.ignores_hazards, "Go through hazards")
        .on_hover_text("For a game in which they only cost health.");
    let mut is_fine = wishes.reach_options.detail > 1.0;
    ui.checkbox(&mut is_fine, "Twice the resolution")
        .on_hover_text("Finds tighter routes, and takes about ten times as long.");
    wishes.reach_options.detail = if is_fine { 2.0 } else { 1.0 };
    let mut is_exhaustive = wishes.reach_options.thoroughness == Thoroughness::Exhaustive;
    ui.checkbox(&mut is_exhaustive, "Try every flight").on_hover_text("Finds the same targets, and any ground that only a frame-perfect jump gets to. With assists or lifts it takes many times as long.");
    wishes.reach_options.thoroughness =
        if is_exhaustive { Thoroughness::Exhaustive } else { Thoroughness::Usual };
}

fn options(ui: &mut Ui, pass: &mut Pass<'_>) {
    let body = pass.session().now().player().position;
    let is_a_game = pass.engine().is_none();
    let wishes = &mut pass.view.wishes;
    if is_a_game {
        options_of_a_game(ui, &mut wishes.reach_options);
    } else {
        wishes.reach_options.budget = None;
        options_of_a_model(ui, wishes);
    }
    if ui
        .checkbox(&mut wishes.start.is_some(), "Start where the body is")
        .on_hover_text("In place of the spawn. The glitch hunt starts there too.")
        .changed()
    {
        wishes.start = wishes.start.is_none().then_some(body);
    }
    if ui.button("Stop exploring").clicked() {
        wishes.wants_reach = false;
    }
}

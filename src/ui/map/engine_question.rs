//! Asks once which engine the game uses, since a level's own files may not say.

use egui::{RichText, Ui};

use super::card::{floating_card, project_folder, save_the_answer};
use crate::ui::engines::EngineChoice;
use crate::ui::pass::Pass;
use crate::ui::widgets::{hint, labelled};

const WIDTH: f32 = 330.0;

fn unasked_folder(pass: &Pass<'_>) -> Option<String> {
    let session = pass.session();
    let level = pass.level();
    let is_open = session.follows_project()
        && level.has_no_engine(&session.now().overrides)
        && pass.engine().is_some()
        && !pass.is_being_pictured;
    project_folder(pass).filter(|folder| is_open && !pass.preferences.asked_for_an_engine.contains(folder))
}

fn say_that_it_must_run(ui: &mut Ui, map_rect: egui::Rect, pass: &Pass<'_>) {
    if pass.level().file.underlay.is_none() && pass.document.game.is_none() && pass.engine().is_some() {
        floating_card(ui, map_rect, WIDTH, |ui| {
            ui.strong("This is a game");
            hint(
                ui,
                "Its level is known once it runs. Click Run my game, or Record to play it from its title screen.",
            );
        });
    }
}

pub(super) fn show(ui: &mut Ui, map_rect: egui::Rect, pass: &mut Pass<'_>) {
    // A game is its own engine.
    if pass.level().file.is_a_game {
        return say_that_it_must_run(ui, map_rect, pass);
    }
    let Some(folder) = unasked_folder(pass) else { return };
    let settings = pass.session().now().world.settings;
    let mut is_answered = false;
    floating_card(ui, map_rect, WIDTH, |ui| {
        ui.strong("Which engine does your game use?");
        let stand_in = EngineChoice::of(&settings).map_or("a stand-in", |choice| choice.label);
        hint(ui, format!("Until you say, it is “{stand_in}”, whose faults may not be your game's."));
        ui.horizontal_wrapped(|ui| {
            for choice in EngineChoice::all() {
                let button = labelled(ui.button(choice.label), &format!("It uses {}", choice.label));
                if button.on_hover_text(choice.help).clicked() {
                    pass.send(choice.command(pass.level(), &settings));
                    save_the_answer(pass);
                    is_answered = true;
                }
            }
        });
        ui.horizontal(|ui| {
            is_answered |=
                ui.small_button("Not sure").on_hover_text("You can choose later, under Settings.").clicked();
            ui.label(RichText::new("The answer is saved in tileprobe.json.").small().weak());
        });
    });
    if is_answered {
        pass.preferences.asked_for_an_engine.insert(folder);
    }
}

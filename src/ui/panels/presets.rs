//! The choice of engine and of feel, with the user's own presets.

use egui::{Button, ComboBox, Sides, TextEdit, Ui};

use crate::physics::settings::{Group, Overrides, PRESETS, SETTINGS, Setting, key};
use crate::project::Edit;
use crate::session::Command;
use crate::ui::engines::EngineChoice;
use crate::ui::pass::Pass;
use crate::ui::widgets::{capitalized, hint, icon_button, labelled};

const CHOICE_WIDTH: f32 = 196.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let settings = pass.session().now().world.settings;
    let engine = EngineChoice::of(&settings);
    choice(ui, "Engine", engine.map_or("Tile solver, partly mended", |engine| engine.label), |ui| {
        for other in EngineChoice::all() {
            if ui.selectable_label(engine == Some(other), other.label).on_hover_text(other.help).clicked() {
                pass.send(other.command(pass.level(), &settings));
            }
        }
    });

    let built_in = PRESETS.iter().filter(|preset| !preset.is_an_engine() && preset.name != "robust");
    let built_in = built_in.map(|preset| (capitalized(preset.name), preset.overrides(), Some(preset.help)));
    let own = pass
        .session()
        .project()
        .config()
        .presets
        .iter()
        .map(|(name, values)| (name.clone(), values.clone(), None));
    let feels: Vec<_> = built_in.chain(own).collect();
    let in_force = feels.iter().rposition(|(_, values, _)| values.applied_to(settings) == settings);
    let has_movement = pass.session().now().overrides.iter().any(|(setting, _)| is_of_the_feel(setting));
    let unnamed = if has_movement { "Your own numbers" } else { "The level's defaults" };
    choice(ui, "Feel", in_force.map_or(unnamed, |at| &feels[at].0), |ui| {
        for (at, (name, values, help)) in feels.iter().enumerate() {
            ui.horizontal(|ui| {
                let row = ui.add(Button::selectable(in_force == Some(at), name).truncate());
                if row.on_hover_text(help.unwrap_or("Your own preset.")).clicked() {
                    let changes = values.iter().map(|(setting, value)| (setting, Some(value))).collect();
                    pass.send(Command::Choose { name: format!("Choose {name}"), changes });
                }
                if help.is_none() && icon_button(ui, "🗑", &format!("Delete {name}")).clicked() {
                    pass.edit(Edit::SetPreset(name.clone(), None));
                }
            });
        }
    });
}

fn choice(ui: &mut Ui, name: &str, chosen: &str, choices: impl FnOnce(&mut Ui)) {
    let combo =
        ComboBox::from_id_salt(name).width(CHOICE_WIDTH).height(400.0).truncate().selected_text(chosen);
    Sides::new().show(ui, |ui| ui.label(name), |ui| labelled(combo.show_ui(ui, choices).response, name));
}

/// The body's size is the level's.
fn is_of_the_feel(setting: &Setting) -> bool {
    let moves_it = matches!(setting.group, Group::Movement | Group::Assists)
        || [key::gravity, key::max_speed, key::controller, key::climb_speed].contains(&setting.key);
    moves_it && !setting.key.starts_with("body_")
}

pub(super) fn new_preset(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.set_width(220.0);
    let field = labelled(
        ui.add(TextEdit::singleline(&mut pass.view.preset_name).hint_text("Name").char_limit(24)),
        "Preset name",
    );
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
        field.request_focus();
    }
    let name = pass.view.preset_name.trim().to_owned();
    // `--preset` finds a name in any letter case, so two that differ only in that are one.
    let is_same = |other: &str| other.to_lowercase() == name.to_lowercase();
    let is_built_in = PRESETS.iter().any(|preset| is_same(preset.name));
    hint(
        ui,
        if is_built_in {
            "A built-in preset has that name."
        } else {
            "It keeps how the body moves, and goes in tileprobe.json when you save."
        },
    );
    let verb = if pass.session().project().config().presets.keys().any(|own| is_same(own)) {
        "Replace"
    } else {
        "Add"
    };
    let is_usable = !name.is_empty() && !is_built_in;
    if ui.add_enabled(is_usable, Button::new(verb)).clicked() || (is_usable && is_entered) {
        // Every value of the feel, so that nothing of the last preset is left behind.
        let now = pass.session().now();
        let mut feel = Overrides::default();
        for setting in SETTINGS {
            let is_kept = now.overrides.get(setting).is_some() || is_of_the_feel(setting);
            feel.set(setting, is_kept.then(|| setting.get(&now.world.settings)));
        }
        pass.edit(Edit::SetPreset(name, Some(feel)));
        pass.view.preset_name.clear();
        ui.close();
    }
}

//! A row for each declared setting.

use egui::{Checkbox, CollapsingHeader, ComboBox, DragValue, RichText, Slider, SliderClamping, Ui, vec2};

use crate::engine;
use crate::map::Citation;
use crate::physics::Kinds;
use crate::physics::settings::{Domain, Group, SETTINGS, Setting, Unit, Value};
use crate::session::{Command, CompanionId};
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{fixed_label, hint, icon_button, labelled, popup, prose, section};

pub(super) const LABEL_WIDTH: f32 = 92.0;
pub(super) const VALUE_WIDTH: f32 = 76.0;
const RESET_WIDTH: f32 = 26.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let rows = |ui: &mut Ui, pass: &mut Pass<'_>, group| {
        for setting in SETTINGS.iter().filter(|setting| setting.group == group) {
            row(ui, pass, setting);
        }
    };
    rows(ui, pass, Group::World);
    section(ui, "Movement");
    rows(ui, pass, Group::Movement);
    if let Some(note) = pass.level().scale_note() {
        hint(ui, note);
    }
    section(ui, "Solver");
    rows(ui, pass, Group::Solver);
    section(ui, "Presets");
    super::presets::show(ui, pass);
    ui.add_space(4.0);
    let engine = crate::engine::of(pass.session().now().world.settings.solver).profile();
    let own_settings = engine.own_settings;
    let own_rows: Vec<&Setting> = SETTINGS
        .iter()
        .filter(|setting| setting.group == Group::Engine && own_settings.contains(&setting.key))
        .collect();
    if !own_rows.is_empty() {
        CollapsingHeader::new(engine.label).default_open(true).show_unindented(ui, |ui| {
            for setting in own_rows {
                row(ui, pass, setting);
            }
        });
    }
    for (title, group) in [
        ("Faults and their switches", Group::Switches),
        ("Assists", Group::Assists),
        ("Dash", Group::Dash),
        ("Platforms", Group::Platforms),
        ("Player", Group::Player),
    ] {
        if group == Group::Platforms && !pass.level().terrain.kinds.meets(Kinds::MOVING.union(Kinds::SURFACE))
        {
            continue;
        }
        // A group that only the running engine has is what its user came for.
        let in_group = || SETTINGS.iter().filter(|setting| setting.group == group);
        let is_the_engines = in_group().all(|setting| own_settings.contains(&setting.key));
        let is_open = is_the_engines || in_group().any(|setting| pass.level().citation_of(setting).is_some());
        CollapsingHeader::new(title)
            .id_salt((title, is_open))
            .default_open(is_open)
            .show_unindented(ui, |ui| rows(ui, pass, group));
    }
}

/// It stays in view however far the rows are scrolled.
pub(super) fn footer(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.horizontal(|ui| {
        let is_changed = pass.session().project().has_unsaved_edits();
        ui.add_enabled_ui(is_changed, |ui| pass.action_button(ui, Action::SaveSettings, Some("Save"), false));
        if ui
            .add_enabled(!pass.session().now().overrides.is_empty(), egui::Button::new("Reset all"))
            .clicked()
        {
            pass.send(Command::ResetSettings);
        }
        popup(ui, "Export", false, |ui| super::constants_menu(ui, pass));
        popup(ui, "New preset…", false, |ui| super::presets::new_preset(ui, pass));
    });
}

/// Says which of the two things a change will do.
pub(super) fn mode_banner(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let (color, state, effect) = match (session.game_trace(), session.is_retuning()) {
        (Some(_), _) => {
            (theme::companion_color(CompanionId::Simulation), "Trace", "a change redraws the simulation")
        }
        (None, true) => (theme::ACCENT, "Paused", "a change redraws the whole run"),
        (None, false) => (theme::GLITCH, "Playing", "a change is recorded from this frame"),
    };
    let frame = egui::Frame::new()
        .fill(color.gamma_multiply(0.16))
        .corner_radius(4)
        .inner_margin(egui::Margin::symmetric(6, 3));
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(RichText::new(format!("{state}: {effect}")).small()).truncate());
    });
    ui.add_space(2.0);
}

pub(super) fn row(ui: &mut Ui, pass: &mut Pass<'_>, setting: &'static Setting) {
    let level = pass.level();
    let now = pass.session().now();
    let old = setting.get(&now.world.settings);
    let default = setting.get(&level.defaults);
    let is_set = now.overrides.get(setting).is_some();
    let why_unused = engine::why_unused(setting, &now.world.settings);
    let unit = setting.unit_symbol();
    let help = |ui: &mut Ui| {
        ui.strong(setting.label);
        if let Some(why) = &why_unused {
            ui.colored_label(ui.visuals().warn_fg_color, why);
        }
        ui.label(prose(setting.help));
        hint(ui, format!("Default here: {default} {unit}\n--set {}={old}", setting.key));
    };

    ui.push_id(setting.key, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if why_unused.is_some() {
                ui.disable();
            }
            let label =
                if is_set { RichText::new(setting.label).strong() } else { RichText::new(setting.label) };
            fixed_label(ui, LABEL_WIDTH, label).on_hover_ui(help).on_disabled_hover_ui(help);
            let (new, response) = control(ui, setting, old, level.scale);
            labelled(response, setting.label).on_hover_ui(help).on_disabled_hover_ui(help);
            if new != old {
                pass.send(Command::Set(setting, Some(new)));
            }
            if ui
                .add_enabled_ui(is_set, |ui| {
                    icon_button(ui, "⟲", &format!("Reset {}", setting.label.to_lowercase()))
                })
                .inner
                .clicked()
            {
                pass.send(Command::Set(setting, None));
            }
        });
        if level.is_measured(setting) {
            let lead = if is_set { format!("{default} was measured") } else { "Measured".to_owned() };
            ui.add_space(-3.0);
            ui.horizontal(|ui| {
                ui.add_space(8.0);
                ui.label(RichText::new(format!("{lead} in your game")).small().weak());
            });
        } else if let Some(citation) = level.citation_of(setting).filter(|citation| citation.line.is_some()) {
            citation_line(ui, citation, is_set.then_some(default));
        }
    });
}

/// `stated` is given where the user has set another value.
fn citation_line(ui: &mut Ui, citation: &Citation, stated: Option<Value>) {
    let text = stated.map_or_else(|| citation.to_string(), |value| format!("{value} in {citation}"));
    ui.add_space(-3.0);
    ui.horizontal(|ui| {
        ui.add_space(8.0);
        let label = egui::Label::new(RichText::new(text.replace('`', "")).small().weak()).truncate();
        ui.add(label).on_hover_text(citation.file.display().to_string());
    });
}

/// Measured to the panel's edge, which one row that is too wide cannot push out for the next.
pub(super) fn control_width(ui: &Ui) -> f32 {
    ui.clip_rect().right().min(ui.max_rect().right()) - ui.cursor().left() - RESET_WIDTH
}

fn control(ui: &mut Ui, setting: &Setting, value: Value, level_scale: f32) -> (Value, egui::Response) {
    let width = control_width(ui);
    match (setting.domain, value) {
        (
            Domain::Number { unit, limits: [least, most], slider, is_logarithmic },
            Value::Number(mut number),
        ) => {
            let [from, to] = slider.map(|end| if setting.scales() { end * level_scale } else { end });
            ui.spacing_mut().slider_width = width - VALUE_WIDTH - 4.0;
            let slider = Slider::new(&mut number, from..=to)
                .show_value(false)
                .clamping(SliderClamping::Never)
                .logarithmic(is_logarithmic)
                .smallest_positive(1e-4);
            labelled(
                ui.add(if unit == Unit::Count { slider.step_by(1.0) } else { slider }),
                &format!("{} slider", setting.label),
            );
            let is_unlimited = setting.means_no_limit(number);
            let speed = if is_logarithmic { number.abs().max(1e-3) / 50.0 } else { (to - from) / 400.0 };
            let typed = DragValue::new(&mut number)
                .range(least..=most)
                .clamp_existing_to_range(false)
                .speed(speed)
                .update_while_editing(false)
                .clip_text(true);
            let typed = if is_unlimited {
                typed.custom_formatter(|_, _| "No limit".to_owned())
            } else {
                // The shortest text that is this very value, since 0.001 must not show as 0.00.
                typed
                    .custom_formatter(|number, _| Value::Number(number as f32).to_string())
                    .suffix(format!(" {}", unit.symbol()))
            };
            let response = ui.add_sized(vec2(VALUE_WIDTH, ui.spacing().interact_size.y), typed);
            let number = if unit == Unit::Count { number.round() } else { number };
            (if number.is_nan() { value } else { Value::Number(number.clamp(least, most)) }, response)
        }
        (Domain::Words(words), Value::Word(mut word)) => {
            let combo = ComboBox::from_id_salt("choice").width(width).selected_text(word);
            let response = combo
                .show_ui(ui, |ui| {
                    for choice in words {
                        ui.selectable_value(&mut word, choice, *choice);
                    }
                })
                .response;
            (Value::Word(word), response)
        }
        _ => {
            let mut flag = value == Value::Flag(true);
            let response = ui.add(Checkbox::without_text(&mut flag));
            ui.add_space(width - response.rect.width());
            (Value::Flag(flag), response)
        }
    }
}

//! One setting: its name and value on a line, and under them a slider of the panel's whole width.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Align, Checkbox, ComboBox, DragValue, Label, Response, RichText, Sides, Ui, vec2};

use crate::engine;
use crate::import::FilePlace;
use crate::physics::settings::{Domain, Setting, Unit, Value};
use crate::session::Command;
use crate::ui::pass::{Pass, Request};
use crate::ui::slider::{SliderRange, briefly, slider};
use crate::ui::widgets::{hint, icon_button, labelled, prose, scroll_into_view};

const FIELD_WIDTH: f32 = 104.0;
const CHOICE_WIDTH: f32 = 128.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, setting: &'static Setting) {
    let level = pass.level();
    let now = pass.session().now();
    let old = setting.get(&now.world.settings);
    let default = setting.get(&level.defaults);
    let is_set = now.overrides.get(setting).is_some();
    let why_unused = engine::why_unused(setting, &now.world.settings);
    let help = |ui: &mut Ui| {
        ui.strong(setting.label);
        if let Some(why) = &why_unused {
            ui.colored_label(ui.visuals().warn_fg_color, why);
        }
        ui.label(prose(setting.help));
        hint(ui, format!("Default here: {default} {}\n--set {}={old}", setting.unit_symbol(), setting.key));
    };
    let mut new = old;
    ui.push_id(setting.key, |ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 1.0);
        if why_unused.is_some() {
            ui.disable();
        }
        let name = RichText::new(setting.label);
        let name = Label::new(if is_set { name.strong() } else { name }).truncate();
        let (name, (field, is_reset)) = Sides::new().shrink_left().show(
            ui,
            |ui| ui.add(name),
            |ui| {
                let field = labelled(field(ui, setting, &mut new, level.scale), setting.label);
                let reset = format!("Reset {}", setting.label.to_lowercase());
                (field, is_set && icon_button(ui, "⟲", &reset).clicked())
            },
        );
        if pass.view.sought_setting.take_if(|sought| sought.key == setting.key).is_some() {
            scroll_into_view(ui, field.rect, Some(Align::Center));
            focus_with_all_selected(&field);
        }
        for response in [name, field] {
            response.on_hover_ui(help).on_disabled_hover_ui(help);
        }
        if let (Some(track), Value::Number(number)) = (track_of(setting, level.scale), &mut new) {
            slider(ui, setting.label, number, track);
        }
        if is_reset {
            pass.send(Command::Set(setting, None));
        }
        origin(ui, pass, setting, is_set.then_some(default));
    });
    if let (Domain::Number { unit, limits: [least, most], .. }, Value::Number(number)) = (setting.domain, new)
    {
        let number = if unit == Unit::Count { number.round() } else { number };
        new = if new == old || number.is_nan() { old } else { Value::Number(number.clamp(least, most)) };
    }
    if new != old {
        pass.send(Command::Set(setting, Some(new)));
    }
}

/// So that what is typed replaces the value.
fn focus_with_all_selected(field: &Response) {
    let mut state = TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX))));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// Where the value came from. `replaced` is that value, where the user has set another.
fn origin(ui: &mut Ui, pass: &mut Pass<'_>, setting: &Setting, replaced: Option<Value>) {
    let level = pass.level();
    if level.is_measured(setting) {
        let lead = replaced.map_or_else(|| "Measured".to_owned(), |value| format!("{value} was measured"));
        ui.label(RichText::new(format!("{lead} in your game")).small().weak());
    } else if let Some(citation) = level.citation_of(setting).filter(|citation| citation.line.is_some()) {
        let text = replaced.map_or_else(|| citation.to_string(), |value| format!("{value} in {citation}"));
        let label = Label::new(RichText::new(text.replace('`', "")).small().weak())
            .truncate()
            .sense(egui::Sense::CLICK);
        let link = ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand);
        if link.on_hover_text(format!("Open {}", citation.file.display())).clicked() {
            pass.requests.push(Request::Edit(FilePlace { file: citation.file.clone(), line: citation.line }));
        }
    }
}

fn track_of(setting: &Setting, level_scale: f32) -> Option<SliderRange> {
    let Domain::Number { unit, slider, is_logarithmic, .. } = setting.domain else { return None };
    let ends = slider.map(|end| if setting.scales() { end * level_scale } else { end });
    Some(SliderRange { ends, is_logarithmic, least_step: if unit == Unit::Count { 1.0 } else { 0.0 } })
}

fn field(ui: &mut Ui, setting: &Setting, value: &mut Value, level_scale: f32) -> Response {
    match (setting.domain, value) {
        (_, Value::Number(number)) => {
            let track = track_of(setting, level_scale);
            let span = track
                .filter(|track| !track.is_logarithmic)
                .map(|SliderRange { ends: [from, to], .. }| to - from);
            let speed = span.map_or(number.abs().max(1e-3) / 50.0, |span| span / 400.0);
            let instead = setting.means_no_limit(*number).then_some("No limit");
            number_field(ui, number, speed, setting.unit_symbol(), instead)
        }
        (Domain::Words(words), Value::Word(word)) => {
            let combo = ComboBox::from_id_salt("choice").width(CHOICE_WIDTH).truncate().selected_text(*word);
            let choices = |ui: &mut Ui| {
                for choice in words {
                    ui.selectable_value(word, choice, *choice);
                }
            };
            combo.show_ui(ui, choices).response
        }
        (_, value) => {
            let mut flag = *value == Value::Flag(true);
            let response = ui.add(Checkbox::without_text(&mut flag));
            *value = Value::Flag(flag);
            response
        }
    }
}

/// Of one width, whatever it holds. While it is typed in, it has the number's every digit.
pub(super) fn number_field(
    ui: &mut Ui,
    number: &mut f32,
    speed: f32,
    unit: &str,
    instead: Option<&str>,
) -> Response {
    let size = vec2(FIELD_WIDTH, ui.spacing().interact_size.y);
    let layout = egui::Layout::centered_and_justified(ui.layout().main_dir());
    let field = ui.allocate_ui_with_layout(size, layout, |ui| {
        let is_typed_in = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        let text = |number: f64, _| match instead {
            _ if is_typed_in => (number as f32).to_string(),
            Some(words) => words.to_owned(),
            None => format!("{} {unit}", briefly(number as f32)),
        };
        ui.add(
            DragValue::new(number)
                .speed(speed)
                .update_while_editing(false)
                .clip_text(true)
                .custom_formatter(text),
        )
    });
    field.inner
}

//! Play, step, speed, loop and breakpoints.

use crate::live::FrameFacts;
use egui::{Align, Button, ComboBox, DragValue, Layout, RichText, ScrollArea, TextEdit, Ui};

use super::lanes::MARKER_STYLES;
use crate::judge::{Breakpoints, Quantity, Relation, VariableWatch};
use crate::session::{Command, Direction};
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::widgets::{fixed_label, hint, labelled, popup};

const SPEEDS: [(f32, &str); 6] =
    [(2.0, "2×"), (1.0, "1×"), (0.5, "1/2×"), (0.25, "1/4×"), (0.1, "1/10×"), (1.0 / 30.0, "1/30×")];

const LEAST_FULL_WIDTH: f32 = 470.0;
const OPTIONS_WIDTH: f32 = 180.0;
const MARKERS_WIDTH: f32 = 104.0;

pub(in crate::ui) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_narrow = ui.available_width() < LEAST_FULL_WIDTH;
        play_buttons(ui, pass, is_narrow);
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.add_space(3.0);
        speed_menu(ui, pass);
        frame_field(ui, pass, is_narrow);
        // The Run menu has these too, so in a narrow window they give way.
        if ui.available_width() >= OPTIONS_WIDTH + MARKERS_WIDTH {
            ui.spacing_mut().item_spacing.x = 3.0;
            pass.action_button(ui, Action::PreviousMarker, Some("⏴"), false);
            ui.label("Marker");
            pass.action_button(ui, Action::NextMarker, Some("⏵"), false);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() >= OPTIONS_WIDTH {
                options(ui, pass);
            } else {
                popup(ui, "More", false, |ui| options(ui, pass));
            }
        });
    });
}

fn play_buttons(ui: &mut Ui, pass: &mut Pass<'_>, is_narrow: bool) {
    let playback = &pass.session().playback;
    let buttons = [
        (Action::Restart, "⟲", false),
        (Action::GoToStart, "⏮", false),
        (Action::PlayBackwards, "⏪", playback.direction == Some(Direction::Backwards)),
        (Action::StepBack, "−1", false),
        (
            Action::PlayPause,
            if playback.is_playing() { "⏸" } else { "▶" },
            playback.direction == Some(Direction::Forwards),
        ),
        (Action::Step, "+1", false),
        (Action::GoToEnd, "⏭", false),
    ];
    for (action, icon, is_on) in buttons {
        if !is_narrow
            || matches!(action, Action::Restart | Action::StepBack | Action::PlayPause | Action::Step)
        {
            pass.action_button(ui, action, Some(icon), is_on);
        }
    }
}

fn speed_menu(ui: &mut Ui, pass: &mut Pass<'_>) {
    let old = pass.session().playback.speed;
    let mut speed = old;
    let shown = SPEEDS.iter().find(|(value, _)| *value == speed).map_or("", |(_, label)| label);
    let combo = ComboBox::from_id_salt("speed").width(50.0).selected_text(shown).show_ui(ui, |ui| {
        for (value, label) in SPEEDS {
            ui.selectable_value(&mut speed, value, label);
        }
    });
    labelled(combo.response, "Speed")
        .on_hover_text("Slow motion. Each frame keeps its length, so the run is the same.");
    if speed != old {
        pass.send(Command::SetSpeed(speed));
    }
}

fn frame_field(ui: &mut Ui, pass: &mut Pass<'_>, is_narrow: bool) {
    let last = pass.session().timeline().last();
    let mut frame = pass.session().cursor();
    let field =
        DragValue::new(&mut frame).range(0..=last).speed(0.3).prefix("Frame ").update_while_editing(false);
    let field = labelled(ui.add_sized([86.0, 20.0], field), "Go to frame")
        .on_hover_text("Type or drag to go to a frame.");
    if field.changed() {
        pass.send(Command::Seek(frame));
    } else if field.gained_focus() {
        pass.send(Command::Pause);
    }
    if is_narrow {
        return;
    }
    // A width of its own, so that the buttons after it keep still while the run grows.
    let digits = last.max(1000).ilog10() as f32 + 1.0;
    fixed_label(ui, 16.0 + 7.5 * digits, RichText::new(format!("of {last}")).weak());
}

/// Laid out from the right.
fn options(ui: &mut Ui, pass: &mut Pass<'_>) {
    let playback = &pass.session().playback;
    popup(ui, "Show", false, |ui| show_menu(ui, pass));
    popup(ui, "Breakpoints", playback.breakpoints != Breakpoints::default(), |ui| breakpoint_menu(ui, pass));
    popup(ui, "Loop", playback.looped.is_some(), |ui| loop_menu(ui, pass));
}

fn show_menu(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.checkbox(&mut pass.preferences.plots_position, "Plot position");
    ui.checkbox(&mut pass.preferences.plots_frame_time, "Plot frame time");
    if ui.button("Fit the whole run").clicked() {
        let session = pass.session();
        pass.view.time.show_all(session);
    }
    ui.separator();
    hint(ui, "Markers to draw and stop at");
    let hidden = &mut pass.view.time.hidden_markers;
    for (kind, glyph, color, name) in MARKER_STYLES {
        ui.horizontal(|ui| {
            ui.add_sized([14.0, 14.0], egui::Label::new(egui::RichText::new(glyph).color(color)));
            let mut is_shown = !hidden.contains(&kind);
            if ui.checkbox(&mut is_shown, name).changed() {
                hidden.retain(|other| *other != kind);
                hidden.extend((!is_shown).then_some(kind));
            }
        });
    }
}

fn loop_menu(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let looped = pass.session().playback.looped;
    let (first, last) = looped.unwrap_or((0, session.timeline().last()));
    let choices = [
        ("Loop from this frame", Some((session.cursor(), last))),
        ("Loop up to this frame", Some((first, session.cursor()))),
        ("Stop looping", None),
    ];
    for (label, range) in choices {
        if ui
            .add_enabled(range.map_or(looped.is_some(), |(first, last)| first < last), Button::new(label))
            .clicked()
        {
            pass.send(Command::Loop(range));
            ui.close();
        }
    }
    hint(ui, "Or shift-drag along the ruler.");
}

fn breakpoint_menu(ui: &mut Ui, pass: &mut Pass<'_>) {
    let old = &pass.session().playback.breakpoints;
    let mut new = old.clone();
    hint(ui, "Pause on");
    ui.checkbox(&mut new.on_glitch, "Any glitch");
    ui.checkbox(&mut new.on_contact, "A landing, wall or ceiling");
    if ui.checkbox(&mut new.region.is_some(), "Entering a region…").changed() {
        pass.view.is_drawing_region = new.region.take().is_none();
        ui.close();
    }
    let mut is_on = new.threshold.is_some();
    let (mut quantity, mut level) = new.threshold.unwrap_or((Quantity::Vy, 0.0));
    ui.checkbox(&mut is_on, "A value crossing a threshold");
    ui.add_enabled_ui(is_on, |ui| {
        ui.horizontal(|ui| {
            for choice in Quantity::ALL {
                ui.selectable_value(&mut quantity, choice, choice.name());
            }
            labelled(ui.add(DragValue::new(&mut level).range(-1e9..=1e9)), "Threshold");
        });
    });
    new.threshold = is_on.then_some((quantity, level));
    if let Some(facts) = &pass.session().now().world.facts {
        ui.checkbox(&mut new.on_error, "An error of a script");
        variable_row(ui, &mut new.variable, facts);
    }
    if new != *old {
        pass.send(Command::SetBreakpoints(new));
    }
}

fn variable_row(ui: &mut Ui, watch: &mut Option<VariableWatch>, facts: &FrameFacts) {
    let mut is_on = watch.is_some();
    if ui.checkbox(&mut is_on, "A variable's value").changed() {
        *watch = is_on.then(VariableWatch::default);
    }
    let Some(watch) = watch else { return };
    ui.menu_button(if watch.name.is_empty() { "Choose one" } else { &watch.name }.to_owned(), |ui| {
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for (name, value) in facts.variables.iter() {
                if ui.button(&**name).clicked() {
                    *watch =
                        VariableWatch { name: name.to_string(), value: value.to_string(), ..watch.clone() };
                    ui.close();
                }
            }
        });
    });
    ui.horizontal(|ui| {
        for (relation, sign) in Relation::ALL {
            ui.selectable_value(&mut watch.relation, relation, sign);
        }
        let field = TextEdit::singleline(&mut watch.value).desired_width(70.0);
        labelled(ui.add_enabled(watch.relation != Relation::Changes, field), "Value to pause on");
    });
}

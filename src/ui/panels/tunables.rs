//! The game's own numbers, and the patch that a change of them comes to.

use egui::{Label, RichText, Sense, Sides, TextEdit, Ui, vec2};

use super::setting_row::number_field;
use crate::diagnostic::counted;
use crate::import::FilePlace;
use crate::physics::Tuning;
use crate::session::Command;
use crate::source::{Tunable, TunableKind, decimal_of};
use crate::ui::actions::Action;
use crate::ui::outline::answers;
use crate::ui::pass::{Pass, Request};
use crate::ui::slider::{SliderRange, briefly, slider};
use crate::ui::theme;
use crate::ui::widgets::{hint, icon_button, labelled, section};

/// With more, there is a field to search them.
const FEW: usize = 8;
const MOST_LISTED: usize = 120;

/// What a change would replace.
fn tuning_on_show(pass: &Pass<'_>) -> Tuning {
    let session = pass.session();
    session.tuning_at(session.cursor().max(pass.view.tunes_from))
}

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let source = pass.session().source();
    let tunables = source.tunables();
    if tunables.is_empty() {
        return;
    }
    ui.add_space(4.0);
    when(ui, pass);
    if tunables.len() > FEW {
        let field = TextEdit::singleline(&mut pass.view.tunable_search).hint_text("Find a number");
        labelled(ui.add(field.desired_width(f32::INFINITY)), "Find a number");
    }
    let search = pass.view.tunable_search.to_lowercase();
    let found: Vec<&Tunable> =
        tunables.iter().filter(|own| answers(&own.name().to_lowercase(), &search)).collect();
    let tuning = tuning_on_show(pass);
    let listed = &found[..found.len().min(MOST_LISTED)];
    for group in listed.chunk_by(|a, b| title_of(a) == title_of(b)) {
        ui.add_space(2.0);
        ui.add(Label::new(RichText::new(title_of(group[0])).small().weak()).truncate());
        for tunable in group {
            row(ui, pass, tunable, &tuning);
        }
    }
    if found.len() > listed.len() {
        hint(ui, format!("And {} more, which a search finds.", found.len() - listed.len()));
    }
}

pub(super) fn show_the_changed(ui: &mut Ui, pass: &mut Pass<'_>) {
    let tuning = tuning_on_show(pass);
    if !tuning.is_empty() {
        section(ui, "What has been changed");
    }
    for tunable in pass.session().source().tunables().iter().filter(|own| tuning.contains_key(own.name())) {
        row(ui, pass, tunable, &tuning);
    }
}

fn title_of(tunable: &Tunable) -> &str {
    match tunable.told.kind {
        TunableKind::Property => "The body",
        TunableKind::Setting => "The project",
        _ => &tunable.told.script,
    }
}

/// From which frame a change is played.
fn when(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    if !session.is_retuning() {
        hint(ui, "A change takes effect at once, and is recorded.");
        return;
    }
    let from = &mut pass.view.tunes_from;
    let chosen = if *from > 0 { *from } else { session.cursor() };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label("Change from");
        ui.selectable_value(from, 0, "the start");
        if chosen > 0 {
            ui.selectable_value(from, chosen, format!("frame {chosen}"))
                .on_hover_text("The frames before it stay as they are, so the same keys still get there.");
        }
    });
}

fn row(ui: &mut Ui, pass: &mut Pass<'_>, tunable: &Tunable, tuning: &Tuning) {
    let name = tunable.name();
    let written = tunable.value() as f32;
    let old = tuning.get(name).map_or(written, |value| *value as f32);
    let is_set = tuning.contains_key(name);
    let farthest = if written == 0.0 { 10.0 } else { 2.5 * written };
    let least_step = if tunable.told.is_whole { 1.0 } else { 0.0 };
    let track = SliderRange { ends: [0.0, farthest], is_logarithmic: false, least_step };
    let unit = if tunable.is_an_angle() { "°" } else { "" };
    let place = format!("{}:{}", tunable.written.file, tunable.written.line());
    let mut new = old;
    let mut is_reset = false;
    ui.push_id(name, |ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 1.0);
        let text =
            if is_set { RichText::new(name).strong().color(theme::ACCENT) } else { RichText::new(name) };
        let field = |ui: &mut Ui| {
            labelled(number_field(ui, &mut new, farthest.abs() / 400.0, unit, None), name);
            is_reset = is_set && icon_button(ui, "⟲", &format!("Reset {name}")).clicked();
        };
        let label = |ui: &mut Ui| ui.add(Label::new(text).truncate().sense(Sense::CLICK));
        let label = Sides::new().shrink_left().show(ui, label, field).0;
        let help = format!("{} in {place}. A click opens that.\n--set game.{name}={old}", briefly(written));
        if label.on_hover_text(help).clicked()
            && let Some(project) = &pass.document.home
        {
            let line = Some(tunable.written.line());
            pass.requests
                .push(Request::Edit(FilePlace { file: project.folder.join(&tunable.written.file), line }));
        }
        slider(ui, name, &mut new, track);
    });
    let new = if tunable.told.is_whole { new.round() } else { new };
    if is_reset || (new != old && new.is_finite()) {
        let value = (!is_reset && new != written).then(|| decimal_of(new));
        pass.send(Command::Tune { changes: vec![(name.to_owned(), value)], from: pass.view.tunes_from });
    }
}

/// It stays in view however far the rows are scrolled.
pub(super) fn footer(ui: &mut Ui, pass: &mut Pass<'_>) {
    let tuning = pass.session().tuning_at(usize::MAX);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if ui.button("Reset").clicked() {
            let changes = tuning.keys().map(|name| (name.clone(), None)).collect();
            pass.send(Command::Tune { changes, from: 0 });
        }
        pass.action_button(ui, Action::SavePatch, Some("Save…"), false);
        pass.action_button(ui, Action::CopyPatch, Some("Copy"), false);
    };
    let title = |ui: &mut Ui| ui.strong(format!("Patch: {}", counted(tuning.len(), "number")));
    let title = Sides::new().show(ui, title, buttons).0;
    title.on_hover_ui(|ui| drop(ui.monospace(pass.session().patch().unwrap_or_else(|error| error.message))));
}

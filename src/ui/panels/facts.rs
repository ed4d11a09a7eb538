//! What the user's game said of the frame at the cursor.

use egui::{Label, RichText, Ui};

use crate::diagnostic::{short, short_pair};
use crate::live::FrameFacts;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, card, hint, prose, section};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>, facts: &FrameFacts) {
    if let Some(ending) = &facts.ending {
        card(ui, Some(theme::TRAPPED), |ui| ui.label(prose(&format!("A life ends here: {ending}."))));
    }
    if facts.ending.is_none() {
        for event in &facts.events {
            ui.label(prose(&format!("{}.", capitalized(&event.in_words()))));
        }
    }
    if facts.is_idle {
        hint(ui, "The game did not run the player's physics in this frame.");
    }
    let rounded = |pair: glam::Vec2| short_pair((pair * 100.0).round() / 100.0);

    section(ui, "Contacts");
    for contact in &facts.contacts {
        node(ui, &contact.with);
        let depth = short((contact.depth * 100.0).round() / 100.0);
        hint(
            ui,
            format!(
                "Normal {}, {depth} px deep, at {}",
                rounded(contact.normal),
                short_pair(contact.at.round())
            ),
        );
    }
    if facts.contacts.is_empty() {
        hint(ui, "None.");
    }
    if !facts.casts.is_empty() {
        section(ui, "Rays and shape casts");
    }
    for cast in &facts.casts {
        let hit = cast.hit.as_ref().map(|hit| hit.with.rsplit('/').next().unwrap_or_default());
        row(
            ui,
            &cast.node,
            RichText::new(hit.unwrap_or("nothing")).color(if hit.is_some() {
                theme::HIT
            } else {
                theme::MISS
            }),
        );
    }
    if !facts.areas.is_empty() {
        section(ui, "In these areas");
    }
    for (at, area) in facts.areas.iter().enumerate() {
        if !facts.areas[..at].contains(area) {
            node(ui, area);
        }
    }
    variables(ui, pass, facts);
}

fn node(ui: &mut Ui, path: &str) {
    ui.add(Label::new(RichText::new(path).monospace()).truncate());
}

/// A name on the left, and its value on the right.
fn row(ui: &mut Ui, name: &str, value: RichText) -> egui::Response {
    let sides = egui::Sides::new().shrink_left().truncate();
    let name = |ui: &mut Ui| ui.add(Label::new(name).truncate().sense(egui::Sense::CLICK));
    sides.show(ui, name, |ui| ui.label(value.monospace())).0
}

fn variables(ui: &mut Ui, pass: &mut Pass<'_>, facts: &FrameFacts) {
    const LONGEST_VALUE: usize = 18;
    if facts.variables.is_empty() {
        return;
    }
    section(ui, "The player's variables");
    let session = pass.session();
    let before = session.cursor().checked_sub(1).and_then(|frame| session.timeline().facts(frame));
    for (name, value) in facts.variables.iter() {
        let has_changed = before.as_ref().is_some_and(|before| before.variable(name) != Some(value));
        let mut text = RichText::new(value.to_string().chars().take(LONGEST_VALUE).collect::<String>());
        if has_changed {
            text = text.color(ui.visuals().warn_fg_color);
        }
        let time = &mut pass.view.time;
        let is_shown = time.has_a_lane(name, value) || time.plotted.contains_key(&**name);
        let label = if is_shown { format!("▶ {name}") } else { name.to_string() };
        let response = row(ui, &label, text).on_hover_cursor(egui::CursorIcon::PointingHand);
        if response
            .on_hover_text(format!("{name} = {value}. A click puts it on the timeline, or takes it off."))
            .clicked()
        {
            time.toggle_variable(name, value);
        }
    }
}

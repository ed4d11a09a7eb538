//! Saying what a tile or an object does. Each choice becomes a rule.

use egui::Ui;

use crate::geom::Aabb;
use crate::level::rules::{Origin, Role, Rule, RuleEdit, Ruling};
use crate::physics::Kinds;
use crate::ui::pass::Pass;
use crate::ui::view::{Aim, Gesture, RuleDraft};

const NEW_KEY_NAMES: [&str; 6] = ["red", "blue", "green", "yellow", "purple", "white"];
/// Of the jump speed, and of the run speed.
const SPRING_SHARE: f32 = 1.5;
const CONVEYOR_SHARE: f32 = 0.5;
const ICE_GRIP: f32 = 0.1;

/// `conditions` pick the thing out, and `drawn` is where it is in the editor.
pub(super) fn show(
    ui: &mut Ui,
    pass: &mut Pass<'_>,
    title: &str,
    conditions: &Rule,
    drawn: Aabb,
    ruling: Option<&Ruling>,
) {
    let blank = Rule { kind: Role::Unchanged, ..conditions.clone() };
    let own = pass.level().rulebook.rules.iter().find(|rule| rule.has_same_conditions(&blank));
    let rule = own.unwrap_or(&blank);
    let settings = pass.session().now().world.settings;
    let now = ruling.and_then(|ruling| ruling.mechanism.as_deref());
    let stays_put = ruling.is_some_and(|ruling| ruling.kinds.meets(Kinds::TARGETS));
    ui.menu_button(title, |ui| {
        for (label, aim) in [
            ("Move along a path that I drag…", Aim::Path(Vec::new())),
            ("Teleport to a place that I click…", Aim::Destination),
        ] {
            let is_possible = !(stays_put && matches!(aim, Aim::Path(_)));
            let button = ui.add_enabled(is_possible, egui::Button::new(label));
            if button.on_disabled_hover_text("A pickup or an exit stays where it is drawn.").clicked() {
                pass.view.gesture = Some(Gesture { rule: rule.clone(), drawn, aim });
            }
        }
        let conveyor_px_s = (CONVEYOR_SHARE * settings.run_speed).round();
        let choices = [
            (
                "Throw the body up, as a spring",
                Rule { spring: Some((SPRING_SHARE * settings.jump_speed).round()), ..rule.clone() },
            ),
            ("Convey to the right", Rule { conveyor: Some(conveyor_px_s), ..rule.clone() }),
            ("Convey to the left", Rule { conveyor: Some(-conveyor_px_s), ..rule.clone() }),
            ("Be slippery, as ice", Rule { grip: Some(ICE_GRIP), ..rule.clone() }),
        ];
        for (label, chosen) in choices {
            choice(ui, pass, label, chosen);
        }
        let names = key_names(pass);
        ui.menu_button("Be a key", |ui| {
            for name in &names {
                choice(ui, pass, name, Rule { key: Some(name.clone()), ..rule.clone() });
            }
        });
        ui.menu_button("Block until a key is taken", |ui| {
            for name in &names {
                choice(ui, pass, name, Rule { gate: Some(name.clone()), ..rule.clone() });
            }
        });
        ui.separator();
        if now.is_some_and(|mechanism| mechanism.course.is_some()) {
            choice(ui, pass, "Hold still", Rule { speed: Some(0.0), ..rule.clone() });
        }
        let origin = own.map(|own| Origin::User(Box::new(own.clone())));
        if ui.button("Type its values…").clicked() {
            let ids = rule.ids.as_ref().map(ToString::to_string).unwrap_or_default();
            pass.view.rule_draft = Some(RuleDraft { origin: origin.clone(), rule: rule.clone(), ids });
        }
        if let Some(origin) = origin
            && ui.button("Do as the level's files say").clicked()
        {
            pass.edit_rules(RuleEdit::Replace(origin, None));
        }
    });
}

fn choice(ui: &mut Ui, pass: &mut Pass<'_>, label: &str, rule: Rule) {
    if ui.button(label).clicked() {
        pass.edit_rules(RuleEdit::Add(rule));
    }
}

/// Those that the level has, and one that it has not.
fn key_names(pass: &Pass<'_>) -> Vec<String> {
    let mechanisms = pass.level().terrain.mechanisms().map(|(.., mechanism)| mechanism);
    let mut names: Vec<String> = mechanisms
        .flat_map(|mechanism| mechanism.key.iter().chain(&mechanism.gate))
        .map(|key| key.name.clone())
        .collect();
    names.sort();
    names.dedup();
    let fresh =
        NEW_KEY_NAMES.into_iter().find(|fresh| names.iter().all(|name| !name.eq_ignore_ascii_case(fresh)));
    names.extend(fresh.map(str::to_owned));
    names
}

//! The rules in force: what each makes of what, why, and how much it matched.

use crate::ui::pane::Pane;
use crate::ui::theme;
use egui::{Align, Layout, Ui};

use super::categories;
use crate::diagnostic::counted;
use crate::level::rules::{ActiveRule, Origin, Rule, RuleEdit, matched};
use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::view::{Highlight, RuleDraft};
use crate::ui::widgets::{capitalized, card, hint, icon_button, prose, scroll_into_view};
use egui::RichText;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let level = pass.level();
    ui.horizontal(|ui| {
        if ui.button("Add a rule…").clicked() {
            pass.view.rule_draft =
                Some(RuleDraft { origin: None, rule: Rule::default(), ids: String::new() });
        }
        ui.add_enabled_ui(pass.session().project().has_unsaved_edits(), |ui| {
            pass.action_button(ui, Action::SaveSettings, Some("Save"), false)
        });
    });
    hint(
        ui,
        "The first rule that matches decides. Point at one to see its cells, or right-click the map to add one.",
    );
    if level.is_to_be_confirmed() && ui.button("Collision is a guess: confirm it…").clicked() {
        pass.confirm_collision();
    }
    offer_what_the_game_shows(ui, pass);
    super::filters::show(ui, pass);
    let deciding = pass.view.selection.as_ref().and_then(|selection| selection.ruling(level)?.deciding);
    let is_new = pass.view.catches_up(Pane::Rules);
    for (index, active) in level.rules.iter().enumerate().filter(|(_, active)| active.is_worth_showing()) {
        let edge = (deciding == Some(index)).then_some(theme::ACCENT);
        let response =
            ui.push_id(index, |ui| card(ui, edge, |ui| rule_card(ui, pass, active)).response).inner;
        if edge.is_some() && is_new {
            scroll_into_view(ui, response.rect, Some(Align::Center));
        }
        if ui.rect_contains_pointer(response.rect) {
            pass.view.next_highlight.get_or_insert(Highlight::Rule(index));
        }
    }
    let changes = level.rulebook.changes.len();
    if changes > 0
        && ui
            .button(format!("Restore {}", counted(changes, "proposed rule")))
            .on_hover_text("Undoes your changes to, and removals of, proposed rules.")
            .clicked()
    {
        pass.edit_rules(RuleEdit::RestoreProposals);
    }
    if pass.engine().is_some_and(|engine| engine.has_fixtures) {
        categories::show(ui, pass);
    }
}

fn offer_what_the_game_shows(ui: &mut Ui, pass: &mut Pass<'_>) {
    let rules = pass.level().rules_taught_by_its_game();
    if rules.is_empty() {
        return;
    }
    card(ui, Some(theme::ACCENT), |ui| {
        ui.strong("What your game shows");
        for rule in &rules {
            ui.label(prose(&format!("{}: {}", capitalized(rule.kind.word()), rule.conditions())));
        }
        if ui
            .button("Use these rules")
            .on_hover_text("Its other levels then read rightly with no game running.")
            .clicked()
        {
            pass.edit_rules(RuleEdit::AddAll(rules));
        }
    });
}

fn rule_card(ui: &mut Ui, pass: &mut Pass<'_>, active: &ActiveRule) {
    let rule = &active.rule;
    let conditions = prose(&active.rule.conditions());
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        pass.kind_swatch(ui, rule.kind.kind());
        ui.strong(capitalized(rule.kind.word()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let removal = RuleEdit::Replace(active.origin.clone(), None);
            let button = icon_button(ui, "🗑", &format!("Remove the rule for {conditions}"));
            if button.clicked() {
                pass.edit_rules(removal);
            } else if button.hovered() {
                pass.view.next_highlight = Some(Highlight::Change(Box::new(removal)));
            }
            if icon_button(ui, "✏", &format!("Change the rule for {conditions}")).clicked() {
                let ids = rule.ids.as_ref().map(ToString::to_string).unwrap_or_default();
                pass.view.rule_draft =
                    Some(RuleDraft { origin: Some(active.origin.clone()), rule: rule.clone(), ids });
            }
            if matches!(active.origin, Origin::User(_))
                && pass.level().rulebook.rules.first() != Some(rule)
                && icon_button(ui, "⏶", "Try this rule earlier").clicked()
            {
                pass.edit_rules(RuleEdit::TryEarlier(rule.clone()));
            }
        });
    });
    ui.label(format!("{}: {}", capitalized(&conditions), matched(active.cells, active.objects)));
    if rule.gives_a_mechanism() {
        ui.label(RichText::new(prose(&rule.mechanism_values().join(", "))).monospace());
    }
    hint(ui, prose(&active.why));
}

//! The lints. A click goes to the place.

use egui::{RichText, Ui};

use super::show_status;
use crate::diagnostic::Code;
use crate::finding::Finding;
use crate::level::rules::RuleEdit;
use crate::project::{Edit, Silence};
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::basis_line;
use crate::ui::widgets::{capitalized, clickable_card, hint, prose};

const MOST_SHOWN: usize = 200;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let document = pass.document;
    let status = pass.document.checks.lints();
    if status.value.is_none() {
        return show_status(ui, &status);
    }
    let silenced = document.problems().filter(|(_, is_silenced)| *is_silenced).count();
    let mut shown: Vec<_> =
        document.folded_problems(false).into_iter().map(|problem| (problem, false)).collect();
    if pass.view.wishes.shows_silenced {
        shown.extend(document.folded_problems(true).into_iter().map(|problem| (problem, true)));
    }
    if shown.is_empty() {
        hint(ui, "Nothing to report about this level.");
    }
    for (index, (problem, is_silenced)) in shown.iter().take(MOST_SHOWN).enumerate() {
        ui.push_id(index, |ui| problem_card(ui, pass, problem, *is_silenced));
    }
    if shown.len() > MOST_SHOWN {
        hint(ui, format!("And {} more, which “tileprobe check” lists.", shown.len() - MOST_SHOWN));
    }
    if silenced > 0 {
        ui.checkbox(&mut pass.view.wishes.shows_silenced, format!("Show {silenced} silenced"));
    }
}

fn problem_card(ui: &mut Ui, pass: &mut Pass<'_>, problem: &Finding, is_silenced: bool) {
    let diagnostic = &problem.diagnostic;
    let map = &pass.level().file;
    let is_pointed_at = diagnostic.at.is_some() && pass.view.pin == diagnostic.at;
    let is_clicked = clickable_card(
        ui,
        &format!("Go to {}", diagnostic.code),
        is_pointed_at.then_some(theme::ACCENT),
        |ui| {
            let color = if is_silenced {
                ui.visuals().weak_text_color()
            } else {
                theme::severity_color(ui.visuals(), diagnostic.severity)
            };
            ui.label(
                RichText::new(format!(
                    "{} · {}",
                    capitalized(&diagnostic.severity.to_string()),
                    diagnostic.code
                ))
                .small()
                .color(color),
            )
            .on_hover_text(prose(diagnostic.kind.meaning()));
            ui.label(prose(&capitalized(&diagnostic.message)));
            let file = diagnostic
                .file
                .as_deref()
                .filter(|file| *file != map.path())
                .and_then(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
            let place = file.into_iter().chain(diagnostic.place.clone()).collect::<Vec<_>>().join(": ");
            for line in [capitalized(&place)].iter().chain(&problem.remedy).filter(|line| !line.is_empty()) {
                hint(ui, prose(line));
            }
            if let Some(basis) = problem.basis.as_ref().filter(|basis| basis.is_a_guess()) {
                basis_line(ui, basis);
            }
            repeats(ui, pass, problem);
            ui.add_space(1.0);
            ui.horizontal(|ui| {
                if let Some(rule) = &problem.rule
                    && ui
                        .button(format!("Make it {}", rule.kind.word()))
                        .on_hover_text("Adds a rule here. Your level's files stay as they are.")
                        .clicked()
                {
                    pass.edit_rules(RuleEdit::Add(rule.clone()));
                }
                let is_a_guess =
                    diagnostic.kind == Code::GuessedCollision && pass.level().is_to_be_confirmed();
                if is_a_guess && ui.button("Confirm what collides…").clicked() {
                    pass.confirm_collision();
                }
                if is_silenced {
                    if ui.button("Stop silencing").clicked() {
                        let silence = &pass.session().project().config().silence;
                        for entry in silence.iter().filter(|entry| entry.covers(&map.address, diagnostic)) {
                            pass.edit(Edit::StopSilencing(entry.clone()));
                        }
                    }
                    return;
                }
                ui.menu_button("Silence", |ui| {
                    let code = diagnostic.code.to_owned();
                    let this_map = Some(map.full_name());
                    let here = diagnostic.at.map(|at| ("This one", this_map.clone(), Some(at.round())));
                    for (label, map, at) in here.into_iter().chain([
                        ("All like it in this map", this_map, None),
                        ("All like it in every map", None, None),
                    ]) {
                        if ui.button(label).clicked() {
                            pass.edit(Edit::Silence(Silence { code: code.clone(), map, at }));
                        }
                    }
                });
            });
        },
    );
    if is_clicked && let Some(at) = diagnostic.at {
        close_in_on(pass, at);
    }
}

fn repeats(ui: &mut Ui, pass: &mut Pass<'_>, problem: &Finding) {
    if problem.repeats.is_empty() {
        return;
    }
    let title = RichText::new(format!("{} more like it", problem.repeats.len())).small();
    egui::CollapsingHeader::new(title).id_salt("repeats").show(ui, |ui| {
        for repeat in problem.repeats.iter().take(MOST_SHOWN) {
            let place = prose(&capitalized(repeat.place.as_deref().unwrap_or(&repeat.message)));
            let link =
                ui.link(RichText::new(place).small()).on_hover_text(prose(&capitalized(&repeat.message)));
            if let Some(at) = repeat.at
                && link.clicked()
            {
                close_in_on(pass, at);
            }
        }
    });
}

fn close_in_on(pass: &mut Pass<'_>, at: glam::Vec2) {
    const CELLS_AROUND: f32 = 7.0;
    let around = crate::geom::Aabb::new(at, at).grown(CELLS_AROUND * pass.level().file.map.cell_size().y);
    pass.view.point_at(at);
    pass.view.camera.close_in_on(around, pass.session().cursor());
}

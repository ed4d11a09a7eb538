//! The route that was asked for.

use egui::{RichText, Ui};

use super::show_status;
use crate::diagnostic::{counted, short_pair};
use crate::project::{Edit, RequiredTarget};
use crate::search::reach::{Destination, Verdict};
use crate::session::Command;
use crate::ui::checks::Routed;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{card, hint};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let status = pass.document.checks.routed();
    show_status(ui, &status);
    let Some(routed @ Routed { goal, verdict, words, jumps, .. }) = status.value else { return };
    let edge = match verdict {
        Verdict::Found(_) if verdict.is_fair() => theme::STANDING,
        Verdict::Found(_) => theme::BY_GLITCH,
        _ => theme::GLITCH,
    };
    card(ui, Some(edge), |ui| {
        ui.label(format!("To {}: {words}.", short_pair(goal.bounds().center().round())));
        let Some(route) = verdict.route() else { return };
        let frames = counted(route.take.script.frames(), "frame");
        let is_shown = routed.is_on_the_timeline(pass.session());
        if is_shown {
            hint(ui, format!("{frames}, now on the timeline."));
        } else if ui
            .button(format!("Put its {frames} on the timeline"))
            .on_hover_text("Your own run stays on the map, and Undo brings it back.")
            .clicked()
        {
            pass.show_route(&route.take, String::new());
        }
        for jump in jumps {
            let link = ui.link(RichText::new(format!("Frame {}: {}", jump.frame, jump.in_words())).small());
            if link
                .on_hover_text(
                    "How much earlier or later this jump can be pressed, and still land on the same floor.",
                )
                .clicked()
            {
                if !is_shown {
                    pass.show_route(&route.take, String::new());
                }
                pass.send(Command::Seek(jump.frame));
            }
        }
        let target = RequiredTarget {
            map: Some(pass.level().file.full_name()),
            to: Destination::Point(route.end),
            inputs: Some(route.take.script.to_text(pass.session().now().world.settings.frame_time())),
        };
        let is_listed =
            pass.session().project().config().targets.iter().any(|old| old.is_same_place_as(&target));
        let can_be_checked = verdict.is_fair()
            && pass.engine().is_some()
            && pass.view.wishes.start.is_none()
            && !pass.view.wishes.reach_options.ignores_hazards;
        let button =
            ui.add_enabled(can_be_checked && !is_listed, egui::Button::new("Keep as a target").small());
        if button
            .on_hover_text(
                "Once the settings are saved, “tileprobe check” fails whenever this place cannot be reached.",
            )
            .clicked()
        {
            pass.edit(Edit::AddTarget(target));
        }
    });
}

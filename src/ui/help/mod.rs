//! The controls, the manual and the version.

mod controls;
mod manual;

use egui::{Align, Context, Id, Layout, Modal, vec2};

use self::manual::Manual;
use super::actions::Action;

pub(super) struct Help {
    /// The action that leads to it.
    page: Action,
    manual: Manual,
}

impl Help {
    pub(super) fn opened_by(action: Action) -> Self {
        Self { page: action, manual: Manual::default() }
    }

    /// Returns whether it stays open.
    pub(super) fn show(&mut self, context: &Context) -> bool {
        let size = (context.content_rect().size() - vec2(80.0, 80.0)).min(vec2(1120.0, 900.0));
        let modal = Modal::new(Id::unique("help")).show(context, |ui| {
            let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
            let header = ui.horizontal(|ui| {
                for page in [Action::ShowKeys, Action::ShowManual, Action::ShowVersion] {
                    ui.selectable_value(&mut self.page, page, page.label());
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close").clicked()).inner
            });
            ui.separator();
            match self.page {
                Action::ShowManual => self.manual.show(ui),
                Action::ShowVersion => {
                    ui.heading(concat!("tileprobe ", env!("CARGO_PKG_VERSION")));
                    ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
                    ui.weak(concat!(env!("CARGO_PKG_LICENSE"), " licensed, the art included."));
                }
                _ => controls::show(ui),
            }
            header.inner || ui.input(|input| input.key_pressed(egui::Key::F1))
        });
        !(modal.should_close() || modal.inner)
    }
}

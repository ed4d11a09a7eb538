//! Messages over the map.

use egui::{Align, Layout, RichText, Ui};

use super::pass::Request;
use super::theme;
use crate::diagnostic::{Diagnostic, Severity};
use crate::project::WorkId;

const BRIEF_S: f64 = 4.0;
/// A click this soon after a notice has gone was meant for it.
const REACTION_S: f64 = 0.7;
const WIDEST: f32 = 620.0;
/// In points: the map's legend and readout.
const ROOM_BELOW: f32 = 58.0;

/// A new notice replaces the last on the same topic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Open,
    Reload,
    SettingsFile,
    Save,
    Run,
    Recording,
    Trace,
    Unsaved(WorkId),
    /// The recording at this path cannot find its map.
    MissingMap(std::path::PathBuf),
    Gamepad,
    Game,
}

struct Notice {
    topic: Topic,
    severity: Severity,
    text: String,
    /// For good news, which goes away by itself: when it was first drawn.
    brief: Option<Option<f64>>,
}

#[derive(Default)]
pub(super) struct Notices {
    all: Vec<Notice>,
    drawn: Option<egui::Rect>,
    /// Where they have lately been, and until when.
    places: Vec<(egui::Rect, f64)>,
}

impl Notices {
    pub(super) fn post(&mut self, topic: Topic, severity: Severity, text: impl Into<String>) {
        self.dismiss(topic.clone());
        self.all.push(Notice { topic, severity, text: text.into(), brief: None });
    }

    pub(super) fn report(&mut self, topic: Topic, diagnostic: &Diagnostic) {
        self.post(topic, diagnostic.severity, diagnostic.to_string());
    }

    pub(super) fn mention(&mut self, topic: Topic, text: impl Into<String>) {
        self.dismiss(topic.clone());
        self.all.push(Notice { topic, severity: Severity::Note, text: text.into(), brief: Some(None) });
    }

    pub(super) fn dismiss(&mut self, topic: Topic) {
        self.all.retain(|notice| std::mem::discriminant(&notice.topic) != std::mem::discriminant(&topic));
    }

    pub(super) fn was_just_at(&self, pointer: egui::Pos2, now: f64) -> bool {
        self.places.iter().any(|(rect, at)| now - at < REACTION_S && rect.contains(pointer))
    }

    /// They float over the foot of `area`, clear of the cards and headings at its top. The map does not jump for them.
    pub(super) fn show(&mut self, ui: &Ui, area: egui::Rect, requests: &mut Vec<Request>) {
        let (now, pointer) = ui.input(|input| (input.time, input.pointer.hover_pos()));
        self.places.retain(|(_, at)| now - at < REACTION_S);
        // One that is being read or aimed at stays.
        let is_pointed_at =
            pointer.is_some_and(|pointer| self.drawn.is_some_and(|rect| rect.contains(pointer)));
        self.all.retain_mut(|notice| {
            is_pointed_at
                || notice.brief.as_mut().is_none_or(|shown| now - *shown.get_or_insert(now) < BRIEF_S)
        });
        if self.all.iter().any(|notice| notice.brief.is_some()) {
            ui.ctx().request_repaint_after_secs(1.0);
        }
        let width = (area.width() - 16.0).min(WIDEST);
        let corner = egui::pos2(area.center().x - width / 2.0, area.max.y - ROOM_BELOW);
        let drawn = (!self.all.is_empty()).then(|| {
            let shown = egui::Area::new(egui::Id::unique("notices"))
                .pivot(egui::Align2::LEFT_BOTTOM)
                .fixed_pos(corner)
                .show(ui.ctx(), |ui| {
                    ui.set_width(width);
                    self.all.retain(|notice| notice.show(ui, requests));
                });
            shown.response.rect
        });
        let old = std::mem::replace(&mut self.drawn, drawn);
        self.places.extend(old.filter(|old| Some(*old) != drawn).map(|old| (old, now)));
    }
}

impl Notice {
    /// Returns whether it stays.
    fn show(&self, ui: &mut Ui, requests: &mut Vec<Request>) -> bool {
        let color = theme::severity_color(ui.visuals(), self.severity);
        let frame =
            egui::Frame::popup(ui.style()).stroke((1.0, color)).inner_margin(egui::Margin::symmetric(10, 6));
        let row = |ui: &mut Ui| {
            let mut stays = !ui.small_button("Dismiss").clicked();
            if let Topic::Unsaved(id) = &self.topic
                && ui.small_button("Restore").clicked()
            {
                requests.push(Request::Restore(id.clone()));
                stays = false;
            }
            if let Topic::MissingMap(recording) = &self.topic
                && ui.small_button("Locate the map…").clicked()
            {
                requests.push(Request::LocateMap(recording.clone()));
            }
            let text = if self.severity == Severity::Note {
                RichText::new(super::widgets::prose(&self.text))
            } else {
                RichText::new(super::widgets::prose(&self.text)).color(color)
            };
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add(egui::Label::new(text).wrap().selectable(true))
            });
            stays
        };
        frame.show(ui, |ui| ui.with_layout(Layout::right_to_left(Align::Min), row).inner).inner
    }
}

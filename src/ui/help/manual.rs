//! The manual's pages, which are built into the program.

use egui::{ScrollArea, Ui};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

macro_rules! pages {
    ($($name:literal)+) => { &[$((concat!($name, ".md"), include_str!(concat!("../../../docs/", $name, ".md")))),+] };
}

/// Each with its file's name.
const PAGES: &[(&str, &str)] = pages!(
    "godot" "tiled-and-ldtk" "other-engines" "tile-solver" "see-what-collides" "bad-frame" "tune-a-jump"
    "try-a-change" "searching" "ci" "sharing" "window" "commands" "settings" "findings" "rules" "files"
    "outputs" "protocol"
);

#[derive(Default)]
pub(super) struct Manual {
    page: usize,
    cache: CommonMarkCache,
}

impl Manual {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        egui::Panel::left("pages").exact_size(210.0).resizable(false).frame(egui::Frame::NONE).show(
            ui,
            |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    for (at, (_, text)) in PAGES.iter().enumerate() {
                        let title = text.lines().next().unwrap_or_default().trim_start_matches("# ");
                        ui.selectable_value(&mut self.page, at, title);
                    }
                });
            },
        );
        let (_, text) = PAGES[self.page];
        // A link to another page turns to it, and none leaves the program.
        let links: Vec<&str> = text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).collect();
        for link in &links {
            self.cache.add_link_hook(*link);
        }
        egui::CentralPanel::default_margins().show(ui, |ui| {
            ScrollArea::vertical().id_salt(self.page).auto_shrink(false).show(ui, |ui| {
                CommonMarkViewer::new().show(ui, &mut self.cache, &for_the_window(text));
            });
        });
        let followed = links.iter().find(|link| self.cache.get_link_hook(link) == Some(true));
        if let Some(page) =
            followed.and_then(|link| PAGES.iter().position(|(name, _)| link.starts_with(name)))
        {
            self.page = page;
        }
    }
}

/// With no pictures, and each table as a list, since the viewer does not wrap a table's cells.
fn for_the_window(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with("![") && !line.starts_with("<!--")) {
        match line.strip_prefix("| ").and_then(|row| row.strip_suffix(" |")) {
            Some(row) => lines.push(format!("- {}", row.replacen(" | ", " — ", 1).replace(" | ", " · "))),
            None if line.starts_with("|-") => {
                let heading = lines.pop().unwrap_or_default();
                lines.push(format!("*{}*\n", heading.trim_start_matches("- ").trim()));
            }
            None => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

//! One field that finds every command, panel, setting, level and object.

use egui::{Align2, Button, Context, Id, Key, Modal, Modifiers, RichText, TextEdit, ThemePreference, vec2};

use super::actions::Action;
use super::engines::EngineChoice;
use super::levels::LevelList;
use super::outline::{RowContent, answers};
use super::overlay::Overlay;
use super::pane::Pane;
use super::pass::{Pass, Request};
use super::theme::THEMES;
use super::view::Selection;
use super::visit::Visit;
use super::widgets::{hint, labelled};
use crate::physics::settings::{SETTINGS, Setting};

const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub(super) struct Palette {
    search: String,
    chosen: usize,
}

enum PaletteDeed {
    Act(Action),
    Reveal(Pane),
    Set(&'static Setting),
    Choose(EngineChoice),
    Toggle(Overlay),
    Theme(ThemePreference),
    Visit(usize),
    Select(Selection),
}

struct PaletteEntry {
    label: String,
    /// Its shortcut, or what sort of thing it is.
    aside: String,
    deed: PaletteDeed,
}

impl Palette {
    /// Returns whether it stays open.
    pub(super) fn show(
        &mut self,
        context: &Context,
        pass: &mut Pass<'_>,
        levels: Option<&LevelList>,
    ) -> bool {
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let modal = Modal::new(id).area(area).show(context, |ui| {
            ui.set_width(460.0);
            let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            let field = TextEdit::singleline(&mut self.search)
                .hint_text("A command, a setting, a level or an object");
            let field = labelled(ui.add(field.desired_width(f32::INFINITY)), "Find");
            field.request_focus();
            let entries = entries_for(&self.search.to_lowercase(), context, pass, levels);
            let chosen = if field.changed() {
                0
            } else {
                (self.chosen + usize::from(down)).saturating_sub(usize::from(up))
            };
            self.chosen = chosen.min(entries.len().saturating_sub(1));
            if entries.is_empty() {
                hint(ui, "Nothing has that name.");
            }
            let mut picked = None;
            for (at, entry) in entries.into_iter().enumerate() {
                let button = Button::selectable(at == self.chosen, &entry.label)
                    .right_text(RichText::new(entry.aside).weak());
                let row = ui.add(button.truncate().min_size(vec2(ui.available_width(), 22.0)));
                if row.clicked() || (enter && at == self.chosen) {
                    picked = Some(entry.deed);
                }
            }
            picked
        });
        let stays = !modal.should_close() && modal.inner.is_none();
        if let Some(deed) = modal.inner {
            carry_out(deed, context, pass);
        }
        stays
    }
}

/// The best first: the very name, then one that begins with the search, then any that has its words.
fn entries_for(
    search: &str,
    context: &Context,
    pass: &Pass<'_>,
    levels: Option<&LevelList>,
) -> Vec<PaletteEntry> {
    let mut ranked: [Vec<PaletteEntry>; 4] = Default::default();
    let mut offer = |label: &str, more: &str, aside: &str, deed: &dyn Fn() -> PaletteDeed| {
        let own = label.to_lowercase();
        let rank = match search.trim() {
            wanted if own == wanted => 0,
            wanted if own.starts_with(wanted) => 1,
            wanted if answers(&own, wanted) => 2,
            wanted if answers(&format!("{own} {}", more.to_lowercase()), wanted) => 3,
            _ => return,
        };
        if ranked[rank].len() < MOST_SHOWN {
            ranked[rank].push(PaletteEntry {
                label: label.to_owned(),
                aside: aside.to_owned(),
                deed: deed(),
            });
        }
    };
    for action in
        Action::ALL.iter().filter(|action| pass.is_enabled(**action) && **action != Action::ShowPalette)
    {
        offer(&pass.label_of(*action), action.help(), &action.shortcut_text(context), &|| {
            PaletteDeed::Act(*action)
        });
    }
    for setting in SETTINGS.iter().filter(|setting| super::panels::lists_setting(pass, setting)) {
        offer(setting.label, setting.key, "Setting", &|| PaletteDeed::Set(setting));
    }
    for pane in Pane::panels() {
        offer(pane.title(), "panel", "Panel", &|| PaletteDeed::Reveal(pane));
    }
    if !pass.shows_a_game() {
        for choice in EngineChoice::all() {
            offer(choice.label, "engine solver", "Engine", &|| PaletteDeed::Choose(choice));
        }
    }
    for overlay in Overlay::ALL.iter().filter(|overlay| overlay.applies_to(pass.engine())) {
        offer(overlay.label(), "overlay", "Overlay", &|| PaletteDeed::Toggle(*overlay));
    }
    for (theme, label) in THEMES {
        offer(label, "", "View", &|| PaletteDeed::Theme(theme));
    }
    for (at, level) in levels.iter().flat_map(|list| list.catalogue().levels.iter().enumerate()) {
        offer(&level.name, "level", "Level", &|| PaletteDeed::Visit(at));
    }
    for row in &pass.document.outline {
        match &row.content {
            RowContent::Thing(selection) => {
                offer(&row.label, &row.words, format!("Object {}", row.aside).trim_end(), &|| {
                    PaletteDeed::Select(selection.clone())
                })
            }
            RowContent::Layers(layers) => {
                offer(&row.label, "layer", "Layer", &|| PaletteDeed::Select(Selection::Layer(layers[0])))
            }
            RowContent::Room | RowContent::Group => {}
        }
    }
    ranked.into_iter().flatten().take(MOST_SHOWN).collect()
}

fn carry_out(deed: PaletteDeed, context: &Context, pass: &mut Pass<'_>) {
    match deed {
        PaletteDeed::Act(action) => pass.act(action),
        PaletteDeed::Reveal(pane) => pass.view.reveal(pane),
        PaletteDeed::Set(setting) => {
            pass.view.sought_setting = Some(setting);
            pass.view.reveal(Pane::Settings);
        }
        PaletteDeed::Choose(choice) => {
            pass.send(choice.command(pass.level(), &pass.session().now().world.settings))
        }
        PaletteDeed::Toggle(overlay) => pass.preferences.toggle(overlay),
        PaletteDeed::Theme(theme) => context.set_theme(theme),
        PaletteDeed::Visit(level) => pass.requests.push(Request::Visit(Visit::to(level))),
        PaletteDeed::Select(selection) => pass.go_to(selection),
    }
}

//! Going from one level of a project to another. The unsaved settings and rules come along.

use std::path::Path;
use std::sync::Arc;

use egui::Context;

use super::App;
use crate::diagnostic::Result;
use crate::import;
use crate::project::{self, Catalogue, Opened, Options};
use crate::session::Command;
use crate::task::Progress;
use crate::ui::actions::Action;
use crate::ui::levels::LevelList;
use crate::ui::notices::Topic;
use crate::ui::visit::Visit;

/// The levels around one that has been opened.
pub(super) enum Neighbours {
    /// It is in the list that is open.
    Known,
    Listed {
        list: Box<LevelList>,
        is_asked_for: bool,
    },
    None,
}

/// A folder opens at its first level that can be read.
pub(super) fn open_with_neighbours(
    path: &Path,
    mut options: Options,
    known: Option<(Arc<Catalogue>, Options)>,
    progress: &Progress,
) -> Result<(Opened, Neighbours)> {
    if path.is_dir() {
        progress.begin("Listing the levels", None);
        let catalogue = Catalogue::of(&options.disk, path)?;
        let name = options.level.take();
        options.folder = Some(catalogue.folder());
        let chosen = project::open_level(&catalogue.chosen(name.as_deref())?.address, &options);
        let others = if name.is_some() { &[] } else { catalogue.levels.get(1..).unwrap_or_default() };
        let mut readable =
            others.iter().map(|level| project::open_level(&level.address, &options)).filter(Result::is_ok);
        let opened = chosen.or_else(|fault| readable.next().unwrap_or(Err(fault)))?;
        let list = Box::new(LevelList::new(catalogue, &options));
        return Ok((opened, Neighbours::Listed { list, is_asked_for: name.is_none() }));
    }
    let address = options.address_of(path);
    if let Some((_, of_the_list)) =
        known.as_ref().filter(|(catalogue, _)| catalogue.place_of(&address).is_some())
    {
        options.folder.clone_from(&of_the_list.folder);
        options.settings_file = options.settings_file.or(of_the_list.settings_file.clone());
        options.editor_project = options.editor_project.or(of_the_list.editor_project.clone());
        return Ok((project::open_in_stages(path, &options, progress)?, Neighbours::Known));
    }
    // Built-in levels have no settings file to tell their projects apart by.
    options.open_project.take_if(|project| project.path().is_none());
    let mut opened = project::open_in_stages(path, &options, progress)?;
    opened.warnings.retain(|warning| warning.kind != crate::diagnostic::Code::SeveralLevels);
    progress.begin("Listing the levels", None);
    let file = &opened.level.file;
    let is_listed = opened.recording.is_none() && file.bundle.is_none();
    let catalogue =
        is_listed.then(|| Catalogue::around(&options.disk, &file.listed_address().file)).flatten();
    let is_asked_for = address.name.is_none() && import::is_an_index(path);
    let listed =
        |catalogue| Neighbours::Listed { list: Box::new(LevelList::new(catalogue, &options)), is_asked_for };
    Ok((opened, catalogue.map_or(Neighbours::None, listed)))
}

impl App {
    pub(super) fn take_neighbours(&mut self, context: &Context, neighbours: Neighbours) {
        let mut shows_the_table = false;
        match neighbours {
            Neighbours::Known => {}
            Neighbours::None => self.levels = None,
            Neighbours::Listed { list, is_asked_for } => {
                shows_the_table = is_asked_for && list.rows.all.len() > 1;
                self.levels = Some(*list);
                if !is_asked_for {
                    let [all, next] =
                        [Action::ShowLevels, Action::NextLevel].map(|action| action.shortcut_text(context));
                    self.notices.mention(
                        Topic::Open,
                        format!("There are more levels here. {all} lists them, and {next} opens the next."),
                    );
                }
            }
        }
        if let Some((list, document)) = self.levels.as_mut().zip(self.document.as_ref()) {
            list.find(&document.session.level().file);
        }
        self.show_levels(shows_the_table);
    }

    pub(super) fn is_showing_levels(&self) -> bool {
        self.levels.as_ref().is_some_and(|list| list.is_shown)
    }

    pub(super) fn show_levels(&mut self, is_shown: bool) {
        if let Some(list) = &mut self.levels {
            list.is_shown = is_shown;
        }
        if is_shown {
            self.apply(Command::Pause);
        }
    }

    /// A level on its own is given the folder that it is in for a project.
    pub(super) fn toggle_levels(&mut self, context: &Context) {
        let file = self.document.as_ref().map(|document| &document.session.level().file);
        match file.filter(|file| file.is_on_disk() && self.levels.is_none()) {
            Some(file) => self.open(context, crate::files::folder_of(file.path()), Options::default()),
            None => self.show_levels(self.levels.is_some() && !self.is_showing_levels()),
        }
    }

    pub(super) fn visit_neighbour(&mut self, step: isize) {
        if let Some(level) = self.levels.as_ref().and_then(|list| list.neighbour(step)) {
            self.visit(Visit::to(level));
        }
    }

    pub(super) fn visit(&mut self, visit: Visit) {
        let (Some(list), Some(document)) = (&mut self.levels, &self.document) else { return };
        let level = list.catalogue().levels[visit.level].clone();
        let is_open =
            list.catalogue().place_of(&document.session.level().file.listed_address()) == Some(visit.level);
        // At once, so that the next key goes on from here even if this level is slow or broken.
        list.current = Some(visit.level);
        if is_open && document.session.follows_project() && !document.session.entrance().is_by_hand {
            self.loading = None;
            return self.arrive(visit);
        }
        let options =
            Options { open_project: Some(document.session.project().clone()), ..list.rows.options.clone() };
        self.open_listed(level, Options { disk: Default::default(), ..options }, visit);
    }

    pub(super) fn arrive(&mut self, visit: Visit) {
        self.show_levels(false);
        if let Some(tab) = visit.tab {
            self.view.ask_for(tab);
            self.apply(Command::Pause);
        }
        match (visit.at, visit.tab) {
            (Some(at), _) => self.view.point_at(at),
            (None, Some(_)) => self.view.camera.fit_map(0.0),
            (None, None) => {}
        }
    }
}

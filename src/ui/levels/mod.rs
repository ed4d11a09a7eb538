//! All the levels of the open project: which one is open, and a table of how each stands.

mod cells;
mod rows;
mod table;
mod thumbnail;

use std::sync::Arc;

pub(super) use table::show;

use self::rows::Rows;

use crate::diagnostic::counted;
use crate::import::Scope;
use crate::level::MapFile;
use crate::project::{Catalogue, Options, Project};

pub(super) struct LevelList {
    pub rows: Rows,
    /// `None` where the open level is not one that is listed.
    pub current: Option<usize>,
    /// The table takes the place of the map.
    pub is_shown: bool,
    search: String,
    shows_only_the_broken: bool,
}

impl LevelList {
    /// Of the options, those that say where the project's files are hold for every level.
    pub(super) fn new(catalogue: Catalogue, options: &Options) -> Self {
        let options = Options {
            settings_file: options.settings_file.clone(),
            editor_project: options.editor_project.clone(),
            folder: Some(catalogue.folder()),
            forgives_settings_file: true,
            ..Options::default()
        };
        Self {
            rows: Rows::new(Arc::new(catalogue), options),
            current: None,
            is_shown: false,
            search: String::new(),
            shows_only_the_broken: false,
        }
    }

    pub(super) fn catalogue(&self) -> &Arc<Catalogue> {
        &self.rows.catalogue
    }

    /// A world is not counted beside its rooms.
    pub(super) fn count(&self) -> usize {
        self.catalogue().levels.iter().filter(|level| level.scope != Scope::World).count()
    }

    /// `Level 2 of 5`.
    pub(super) fn position_in_words(&self) -> String {
        let levels = &self.catalogue().levels;
        let Some(current) = self.current.filter(|current| levels[*current].scope != Scope::World) else {
            return counted(self.count(), "level");
        };
        let number = levels[..=current].iter().filter(|level| level.scope != Scope::World).count();
        format!("Level {number} of {}", self.count())
    }

    pub(super) fn find(&mut self, open: &MapFile) {
        self.current = self.catalogue().place_of(&open.listed_address());
    }

    /// The level so many places on, going round at the ends.
    pub(super) fn neighbour(&self, step: isize) -> Option<usize> {
        let count = self.catalogue().levels.len() as isize;
        let wanted = self.current.map_or(step.min(0), |current| current as isize + step);
        wanted.checked_rem_euclid(count).map(|index| index as usize)
    }

    /// Nothing new is started during a drag, or while the table is out of sight.
    pub(super) fn update(&mut self, context: &egui::Context, project: &Project, open: &MapFile) {
        let may_start = self.is_shown && context.dragged_id().is_none();
        if self.rows.update(context, project, may_start) {
            self.find(open);
        }
    }
}

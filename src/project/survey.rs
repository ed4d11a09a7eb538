//! Working out the figures of every level of a project, the quickest first.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::figures::{Assessor, Baseline, Occurrences, Reached};
use super::{Catalogue, Opened, Options, open_level};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;
use crate::geom::Aabb;
use crate::import::{ListedLevel, Scope};
use crate::level::Level;
use crate::map::Artwork;
use crate::task::Progress;

/// About one level. Where a figure comes with a level's index, its places are in that level: a room's world, or itself.
pub(crate) enum SurveyNews {
    Opened(Arc<Level>, Artwork),
    Problems(Occurrences),
    Baseline(Arc<Baseline>),
    Reached(Reached, usize),
    Glitches(Occurrences, usize),
    Fault(Diagnostic),
}

pub(crate) struct Survey<'a> {
    pub catalogue: &'a Catalogue,
    /// Its `open_project` has the unsaved edits.
    pub options: &'a Options,
    /// By level: the searches under the saved settings that an earlier survey made.
    pub baselines: BTreeMap<usize, Arc<Baseline>>,
    pub progress: &'a Progress,
    pub tell: &'a dyn Fn(usize, SurveyNews),
}

/// A level that is searched, and the rooms of it that have rows of their own.
struct Playable {
    index: usize,
    rooms: Vec<(usize, Aabb)>,
}

impl Survey<'_> {
    /// A level is opened again for each stage, so that only one is in memory at a time.
    pub(crate) fn run(&self) -> Result<()> {
        let levels = &self.catalogue.levels;
        let mut playables = Vec::new();
        self.progress.begin("Reading the levels", Some(levels.len()));
        for index in 0..levels.len() {
            playables.extend(self.attempt(index, || self.read(index))?.flatten());
        }
        // A room that its world's search gets to needs no search of its own.
        playables.sort_by_key(|playable| levels[playable.index].scope == Scope::Room);
        let mut entered = BTreeSet::new();
        self.progress.begin("Searching the levels", Some(playables.len()));
        let mut searched = Vec::new();
        for playable in playables {
            if entered.contains(&playable.index) {
                self.progress.advance(1)?;
            } else if let Some(rooms) = self.attempt(playable.index, || self.search(&playable))? {
                entered.extend(rooms);
                searched.push(playable);
            }
        }
        self.progress.begin("Hunting for glitches", Some(searched.len()));
        for playable in &searched {
            self.attempt(playable.index, || self.hunt(playable))?;
        }
        Ok(())
    }

    /// One level's fault does not stop the rest.
    fn attempt<T>(&self, index: usize, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outcome = work();
        self.progress.advance(1)?;
        Ok(outcome.map_err(|fault| (self.tell)(index, SurveyNews::Fault(fault))).ok())
    }

    fn assess<T>(&self, index: usize, opened: &Opened, work: impl FnOnce(Assessor<'_>) -> T) -> T {
        let scope = self.catalogue.levels[index].scope;
        work(Assessor { opened, scope, progress: &self.progress.of_a_part() })
    }

    fn open(&self, index: usize) -> Result<Opened> {
        open_level(&self.catalogue.levels[index].address, self.options)
    }

    /// `None` for a room with no spawn, since a search of it alone would say nothing true.
    fn read(&self, index: usize) -> Result<Option<Playable>> {
        let opened = self.open(index)?;
        let level = &opened.level;
        let artwork = Artwork::decode(&level.file.map);
        let problems = self.assess(index, &opened, |assessor| assessor.problems(&artwork))?;
        (self.tell)(index, SurveyNews::Opened(level.clone(), artwork));
        (self.tell)(index, SurveyNews::Problems(problems));
        if let Some(note) = level.file.diagnostics.iter().find(|note| note.kind == Code::NotALevel) {
            return Err(note.clone());
        }
        let is_playable = self.catalogue.levels[index].scope != Scope::Room || level.spawn.place.is_some();
        Ok(is_playable.then(|| Playable { index, rooms: self.rooms_of(index, level) }))
    }

    fn rooms_of(&self, index: usize, world: &Level) -> Vec<(usize, Aabb)> {
        let rooms = &world.file.map.rooms;
        if rooms.is_empty() {
            return Vec::new();
        }
        let bounds: BTreeMap<&str, Aabb> =
            rooms.iter().map(|room| (room.name.as_str(), room.bounds)).collect();
        let sources: BTreeSet<_> = world.file.sources.iter().map(|path| files::absolute(path)).collect();
        let world_file = &self.catalogue.levels[index].address.file;
        let levels = &self.catalogue.levels;
        // The rooms of a file come straight after their world, and maps may be anywhere.
        let own_end =
            (index + 1..levels.len()).find(|at| levels[*at].scope != Scope::Room).unwrap_or(levels.len());
        let bounds_of = |at: usize| {
            let ListedLevel { name, address, scope } = &levels[at];
            let follows_it =
                (index..own_end).contains(&at) && (address.file == *world_file || !world.file.is_on_disk());
            let is_a_map_of_it = address.name.is_none() && sources.contains(&files::absolute(&address.file));
            let own_name = name.rsplit(['#', '/', '\\']).next()?;
            if *scope == Scope::Room && (follows_it || is_a_map_of_it) {
                bounds.get(own_name).copied()
            } else {
                None
            }
        };
        (0..levels.len()).filter_map(|at| Some((at, bounds_of(at)?))).collect()
    }

    /// Gives the rooms that the body gets to.
    fn search(&self, &Playable { index, ref rooms }: &Playable) -> Result<Vec<usize>> {
        let opened = self.open(index)?;
        let before = opened.project.has_unsaved_edits().then(|| self.baseline(index)).transpose()?;
        let (reached, baseline) =
            self.assess(index, &opened, |assessor| assessor.reach(before.as_deref()))?;
        (self.tell)(index, SurveyNews::Baseline(before.unwrap_or_else(|| Arc::new(baseline))));
        let mut entered = Vec::new();
        for &(room, bounds) in rooms {
            let share = reached.within(bounds);
            entered.extend(share.stands_anywhere().then_some(room));
            (self.tell)(room, SurveyNews::Reached(share, index));
        }
        (self.tell)(index, SurveyNews::Reached(reached, index));
        Ok(entered)
    }

    fn baseline(&self, index: usize) -> Result<Arc<Baseline>> {
        if let Some(known) = self.baselines.get(&index) {
            return Ok(known.clone());
        }
        let as_saved = Options { open_project: None, ..self.options.clone() };
        let opened = open_level(&self.catalogue.levels[index].address, &as_saved)?;
        let (_, baseline) = self.assess(index, &opened, |assessor| assessor.reach(None))?;
        Ok(Arc::new(baseline))
    }

    fn hunt(&self, &Playable { index, ref rooms }: &Playable) -> Result<()> {
        let glitches = self.assess(index, &self.open(index)?, |assessor| assessor.glitches())?;
        for &(room, bounds) in rooms {
            (self.tell)(room, SurveyNews::Glitches(glitches.within(bounds), index));
        }
        (self.tell)(index, SurveyNews::Glitches(glitches, index));
        Ok(())
    }
}

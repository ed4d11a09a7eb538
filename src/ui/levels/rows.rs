//! What is known of each level, and the work in the background that finds it out.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use super::thumbnail::thumbnail;
use crate::diagnostic::Diagnostic;
use crate::project::{Baseline, Catalogue, Occurrences, Options, Project, Reached, Survey, SurveyNews};
use crate::task::{Job, Progress};
use crate::ui::watcher::Watcher;

/// The last that was found. It is stale from when the settings change until it has been found again.
pub(in crate::ui) struct Latest<T> {
    pub value: T,
    /// The level that its places are in.
    pub level: usize,
    pub is_stale: bool,
}

#[derive(Default)]
pub(in crate::ui) struct LevelRow {
    pub thumbnail: Option<TextureHandle>,
    pub problems: Option<Latest<Occurrences>>,
    pub reached: Option<Latest<Reached>>,
    pub glitches: Option<Latest<Occurrences>>,
    pub fault: Option<Diagnostic>,
    baseline: Option<Arc<Baseline>>,
}

enum Delivery {
    News(usize, SurveyNews),
    Thumbnail(usize, ColorImage),
    Watcher(Watcher),
}

pub(in crate::ui) struct Rows {
    pub catalogue: Arc<Catalogue>,
    pub options: Options,
    pub all: Vec<LevelRow>,
    /// What the rows are of, or are being worked out for.
    surveyed: Option<Project>,
    work: Option<(Job<()>, Receiver<Delivery>)>,
    watcher: Option<Watcher>,
    relisting: Option<Job<Catalogue>>,
}

impl LevelRow {
    fn go_stale(&mut self) {
        self.fault = None;
        let tallies = [&mut self.problems, &mut self.glitches].into_iter().flatten();
        for is_stale in tallies
            .map(|tally| &mut tally.is_stale)
            .chain(self.reached.as_mut().map(|reached| &mut reached.is_stale))
        {
            *is_stale = true;
        }
    }

    fn take(&mut self, index: usize, news: SurveyNews) {
        fn fresh<T>(value: T, level: usize) -> Option<Latest<T>> {
            Some(Latest { value, level, is_stale: false })
        }
        match news {
            SurveyNews::Opened(..) => {}
            SurveyNews::Problems(tally) => self.problems = fresh(tally, index),
            SurveyNews::Baseline(baseline) => self.baseline = Some(baseline),
            SurveyNews::Reached(reached, level) => self.reached = fresh(reached, level),
            SurveyNews::Glitches(tally, level) => self.glitches = fresh(tally, level),
            SurveyNews::Fault(fault) => {
                *self = Self { fault: Some(fault), thumbnail: self.thumbnail.take(), ..Self::default() }
            }
        }
    }

    pub(in crate::ui) fn is_broken(&self) -> bool {
        self.reached.as_ref().is_some_and(|reached| !reached.is_stale && reached.value.is_broken())
    }
}

impl Rows {
    pub(super) fn new(catalogue: Arc<Catalogue>, options: Options) -> Self {
        let all = catalogue.levels.iter().map(|_| LevelRow::default()).collect();
        Self { catalogue, options, all, surveyed: None, work: None, watcher: None, relisting: None }
    }

    pub(in crate::ui) fn progress(&self) -> Option<&Progress> {
        self.relisting.as_ref().map(Job::progress).or(self.work.as_ref().map(|(job, _)| job.progress()))
    }

    /// Whether every row is of the present settings.
    pub(in crate::ui) fn is_settled(&self) -> bool {
        self.surveyed.is_some() && self.progress().is_none()
    }

    /// Lists the levels and reads their files again.
    pub(in crate::ui) fn look_again(&mut self) {
        let source = self.catalogue.source.clone();
        self.forget_the_survey();
        self.relisting = Some(Job::spawn(move |progress| {
            progress.begin("Listing the levels", None);
            Catalogue::of(&Default::default(), &source)
        }));
    }

    /// Returns whether the levels were listed anew.
    pub(super) fn update(&mut self, context: &Context, project: &Project, may_start: bool) -> bool {
        if self.watcher.as_ref().is_some_and(|watcher| watcher.poll().level) {
            self.look_again();
        }
        let is_relisted = self.take_the_new_list();
        self.take_deliveries(context);
        if let Some(surveyed) = self.surveyed.as_ref().filter(|surveyed| *surveyed != project) {
            if surveyed.saved() != project.saved() {
                self.forget_baselines();
            }
            self.forget_the_survey();
        }
        if self.surveyed.is_none() && self.relisting.is_none() && may_start {
            self.start(context, project);
        }
        is_relisted
    }

    fn forget_the_survey(&mut self) {
        self.surveyed = None;
        self.work = None;
        self.all.iter_mut().for_each(LevelRow::go_stale);
    }

    fn forget_baselines(&mut self) {
        for row in &mut self.all {
            row.baseline = None;
        }
    }

    fn take_the_new_list(&mut self) -> bool {
        let Some(outcome) = self.relisting.as_ref().and_then(|job| job.wait(Duration::ZERO)) else {
            return false;
        };
        self.relisting = None;
        self.watcher = None;
        self.forget_baselines();
        // Where the list cannot be read, each level of the old one says so.
        if let Some(catalogue) = outcome.ok().filter(|catalogue| *catalogue != *self.catalogue) {
            *self = Self::new(Arc::new(catalogue), self.options.clone());
        }
        true
    }

    fn take_deliveries(&mut self, context: &Context) {
        let Some((job, deliveries)) = &self.work else { return };
        let has_ended = job.wait(Duration::ZERO).is_some();
        for delivery in deliveries.try_iter() {
            match delivery {
                Delivery::News(index, news) => self.all[index].take(index, news),
                Delivery::Thumbnail(index, image) => {
                    self.all[index].thumbnail =
                        Some(context.load_texture("thumbnail", image, TextureOptions::LINEAR));
                }
                Delivery::Watcher(watcher) => self.watcher = Some(watcher),
            }
        }
        if has_ended {
            self.work = None;
        }
    }

    fn start(&mut self, context: &Context, project: &Project) {
        let catalogue = self.catalogue.clone();
        // The files may have been saved since they were last read.
        let options =
            Options { open_project: Some(project.clone()), disk: Default::default(), ..self.options.clone() };
        let baselines = self
            .all
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((index, row.baseline.clone()?)))
            .collect();
        let are_files_new = self.watcher.is_none();
        let context = context.clone();
        let (sender, deliveries) = channel();
        let job = Job::spawn(move |progress| {
            let sources = RefCell::new(BTreeSet::new());
            // Sending fails only once nobody wants the news.
            let deliver = |delivery| drop(sender.send(delivery));
            let tell = |index: usize, news: SurveyNews| {
                let is_read = matches!(news, SurveyNews::Problems(_) | SurveyNews::Fault(_));
                match news {
                    SurveyNews::Opened(level, artwork) if are_files_new => {
                        if level.file.is_on_disk() {
                            sources.borrow_mut().extend(level.file.sources.iter().cloned());
                        }
                        deliver(Delivery::Thumbnail(index, thumbnail(&level, &artwork)));
                    }
                    SurveyNews::Opened(..) => {}
                    news => deliver(Delivery::News(index, news)),
                }
                if are_files_new && is_read && index + 1 == catalogue.levels.len() {
                    let listed = catalogue.levels.iter().map(|level| level.address.file.clone());
                    sources.borrow_mut().extend(listed.filter(|file| file.is_file()));
                    // Without one, the table can still be refreshed by its button.
                    let _ = Watcher::new(&context, &sources.borrow(), None, None)
                        .map(Delivery::Watcher)
                        .map(deliver);
                }
            };
            Survey { catalogue: &catalogue, options: &options, baselines, progress, tell: &tell }.run()
        });
        self.surveyed = Some(project.clone());
        self.work = Some((job, deliveries));
    }
}

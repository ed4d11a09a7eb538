//! Opening and reloading. Files are read on another thread, so the window never stalls on a large map.

use crate::search::lives_in;
use crate::sim::Script;
use crate::ui::checks::CheckTab;
use crate::ui::game::Sequel;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::Context;

use super::App;
use super::visiting::{Neighbours, open_with_neighbours};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::import::ListedLevel;
use crate::level::MapFile;
use crate::map::Artwork;
use crate::project::GameRequest;
use crate::project::{Opened, Options, WorkId, frame_worth_seeing};
use crate::session::{Command, Session};
use crate::sim::Run;
use crate::task::{Job, Progress};
use crate::ui::dialogs::TRACE_EXTENSIONS;
use crate::ui::document::Document;
use crate::ui::follower::Follower;
use crate::ui::notices::Topic;
use crate::ui::pane::Pane;
use crate::ui::view::View;
use crate::ui::visit::Visit;
use crate::ui::watcher::Watcher;
use crate::{files, project};

pub(super) const FIRST_DEMO: &str = "demo:meadow";

enum Loaded {
    Opened(Box<Prepared>),
    Reloaded(Arc<MapFile>, Artwork),
}

struct Prepared {
    opened: Opened,
    neighbours: Neighbours,
    artwork: Artwork,
    run: Run,
    /// Why the run ended early, if it did.
    outcome: Result<()>,
    /// What a recording's replay showed, and from which frame.
    finding: Option<(Diagnostic, Option<usize>)>,
}

pub(in crate::ui) struct Loading {
    name: String,
    cause: Cause,
    job: Job<Loaded>,
    /// To start on the level once it is open.
    game: Option<GameRequest>,
}

impl Loading {
    /// A line to show, and the share that is done if that is known.
    pub(super) fn status(&self) -> (String, Option<f32>) {
        let (stage, share) = self.job.progress().status();
        (format!("Opening {}: {}…", self.name, stage.to_lowercase()), share)
    }
}

enum Cause {
    Open(PathBuf),
    Visit(Visit),
    /// With what a person has played of it.
    Search(CheckTab, Vec<Script>),
    Restore(WorkId),
    Reload,
}

impl App {
    pub(super) fn open(&mut self, context: &Context, path: PathBuf, options: Options) {
        let path = options.entry_in(&path).unwrap_or(path);
        let is_trace = files::has_extension(&path, &TRACE_EXTENSIONS);
        if is_trace && self.document.is_some() {
            return self.follow(context, path);
        }
        self.follower = options.trace.clone().map(|(path, options)| Follower::new(context, path, options));
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let open_project = self.document.as_ref().map(|document| document.session.project().clone());
        let game = options.game.clone();
        let options = Options {
            forgives_settings_file: true,
            open_project,
            game: None,
            starts_a_game_later: game.is_some(),
            ..options
        };
        let known = self.levels.as_ref().map(|list| (list.catalogue().clone(), list.rows.options.clone()));
        self.start_loading(name, Cause::Open(path.clone()), game, move |progress| {
            let path = project::with_the_sample_unpacked(&path)?;
            let (opened, neighbours) = open_with_neighbours(&path, options, known, progress)?;
            progress.begin("Replaying", None);
            let finding = opened.verify()?.fault;
            prepared(opened, neighbours, finding, progress)
        });
        context.request_repaint();
    }

    pub(super) fn open_listed(&mut self, level: ListedLevel, options: Options, visit: Visit) {
        self.follower = None;
        self.start_loading(level.name, Cause::Visit(visit), self.running_game(), move |progress| {
            progress.begin("Reading the map", None);
            prepared(project::open_level(&level.address, &options)?, Neighbours::Known, None, progress)
        });
    }

    pub(in crate::ui) fn search_the_level(&mut self) {
        let Some(document) = &self.document else { return };
        let session = &document.session;
        let scene = session.now().world.facts.as_ref().map(|facts| &*facts.scene);
        let cause = Cause::Search(self.view.wishes.tab, lives_in(session.timeline(), scene));
        let file = &session.level().drawn().file;
        let address = file.address.clone();
        let options = Options { open_project: Some(session.project().clone()), ..Options::default() };
        self.start_loading(file.name(), cause, self.running_game(), move |progress| {
            prepared(project::open_level(&address, &options)?, Neighbours::Known, None, progress)
        });
    }

    /// The options of the last trace carry over, since the next comes from the same game.
    pub(super) fn follow(&mut self, context: &Context, path: PathBuf) {
        let options = self.view.trace_options;
        self.follower = Some(Follower::new(context, path, options));
    }

    fn poll_follower(&mut self) {
        let (Some(follower), Some(document)) = (&mut self.follower, &self.document) else { return };
        let shown = document.session.game_trace();
        if document.session.replay_progress().is_some() {
            return;
        } else if follower.has_been_shown && shown.is_none() {
            return self.follower = None;
        }
        match follower.take_news() {
            Some(Ok(trace)) => {
                if std::mem::replace(&mut follower.has_been_shown, true) {
                    follower.options = shown.map_or(follower.options, |report| report.options);
                } else {
                    self.view.reveal(Pane::Compare);
                    self.view.time.fit_the_next_run();
                }
                self.view.trace_options = follower.options;
                self.notices.dismiss(Topic::Trace);
                self.apply(Command::ShowTrace(Arc::new(trace), self.view.trace_options));
            }
            Some(Err(error)) => self.notices.report(Topic::Trace, &error),
            None => {}
        }
    }

    pub(super) fn restore(&mut self, id: WorkId) {
        let Some(work) = self.shelf.get(&id).cloned() else { return };
        let load = move |progress: &Progress| {
            let opened = Opened::restored(&work)?;
            let is_a_games = opened.recording.as_ref().is_some_and(|own| own.played_in_game.is_some());
            let finding = if is_a_games { opened.verify()?.fault } else { None };
            prepared(opened, Neighbours::Known, finding, progress)
        };
        self.start_loading("unsaved work".to_owned(), Cause::Restore(id), None, load);
    }

    fn start_loading(
        &mut self,
        name: String,
        cause: Cause,
        game: Option<GameRequest>,
        load: impl FnOnce(&Progress) -> Result<Loaded> + Send + 'static,
    ) {
        self.loading = Some(Loading { name, cause, game, job: Job::spawn(load) });
    }

    /// Takes up a load that has finished, and any files that were saved.
    pub(in crate::ui) fn poll_files(&mut self, context: &Context) {
        let Some(loading) = self.loading.take() else {
            self.poll_follower();
            return self.poll_watcher();
        };
        let Some(result) = loading.job.wait(Duration::ZERO) else { return self.loading = Some(loading) };
        let outcome = result.and_then(|loaded| match loaded {
            Loaded::Opened(prepared) => {
                self.take_opened(context, *prepared, &loading.cause);
                Ok(())
            }
            Loaded::Reloaded(file, artwork) => self.take_reloaded(context, file, artwork),
        });
        match (loading.game, &loading.cause) {
            _ if outcome.is_err() => {}
            (_, Cause::Reload) => self.restart_game(Sequel::Replay),
            (Some(request), _) => self.start_game(request),
            (None, _) => {}
        }
        match (outcome, loading.cause) {
            (Ok(()), _) => {}
            (Err(error), Cause::Reload) => self.notices.post(
                Topic::Reload,
                Severity::Warning,
                format!("{error}. The last good level is still shown."),
            ),
            (Err(error), cause) => {
                match &cause {
                    Cause::Open(path) if project::is_missing_map(&error) => {
                        // The window has a button where the command line names a flag.
                        let text = error.clone().without_consequence().to_string();
                        self.notices.post(Topic::MissingMap(path.clone()), Severity::Error, text);
                    }
                    _ => self.notices.report(Topic::Open, &error),
                }
                if self.document.is_none()
                    && !matches!(cause, Cause::Open(path) if path == Path::new(FIRST_DEMO))
                {
                    self.open(context, FIRST_DEMO.into(), Options::default());
                }
            }
        }
    }

    fn poll_watcher(&mut self) {
        let (Some(watcher), Some(document)) = (&self.watcher, &mut self.document) else { return };
        // What is saved meanwhile waits until the game is free to replay it.
        if document.session.play_stage().is_some()
            || document.game.as_ref().is_some_and(|game| game.is_busy())
        {
            return;
        }
        let changes = watcher.poll();
        if changes.settings {
            match document.session.reload_project() {
                Ok((warnings, _)) if !warnings.is_empty() => {
                    self.notices.report(Topic::SettingsFile, &warnings[0])
                }
                Ok((_, true)) => {
                    self.notices.mention(Topic::SettingsFile, "Took up the changes to the settings file.")
                }
                Ok((_, false)) => self.notices.dismiss(Topic::SettingsFile),
                Err(error) => self.notices.report(Topic::SettingsFile, &error),
            }
        }
        let file = document.session.level().file.clone();
        if changes.level && file.is_on_disk() {
            self.start_loading(file.name(), Cause::Reload, None, move |progress| {
                progress.begin("Reading the map", None);
                let file = project::open_measured_map_file(&Default::default(), file.address.clone())?;
                let artwork = Artwork::decode(&file.map);
                Ok(Loaded::Reloaded(Arc::new(file), artwork))
            });
        }
    }

    fn take_opened(&mut self, context: &Context, prepared: Prepared, cause: &Cause) {
        let Prepared { opened, neighbours, artwork, run, outcome, finding } = prepared;

        if self.document.is_some() {
            self.notices = Default::default();
        }
        self.conflict_dialog = None;
        for fault in opened.warnings.iter().chain(&opened.project_fault) {
            self.notices.report(Topic::SettingsFile, fault);
        }
        let is_recording = opened.recording.is_some();
        let file = opened.level.file.clone();
        let opening_frame = opened.opening_frame;
        let mut session = Session::new(opened, run);
        session.patience = self.patience;
        self.leave_the_level_for(&mut session);
        outcome.unwrap_or_else(|error| self.notices.report(Topic::Run, &error));
        self.view = View::default();
        let first_glitch = session.episodes().first().map(|episode| episode.first);
        let cursor = match cause {
            Cause::Restore(_) => {
                session.mark_restored();
                Some(usize::MAX)
            }
            _ if opening_frame.is_some() => opening_frame,
            _ if session.shows_a_recording() => {
                Some(frame_worth_seeing(session.timeline(), session.episodes()))
            }
            _ if is_recording => {
                let noted = if session.note.is_empty() { None } else { session.timeline().markers().first() };
                Some(first_glitch.or(noted.map(|marker| marker.frame as usize)).unwrap_or(0))
            }
            _ => None,
        };
        let has_something_to_tell =
            cursor.is_some_and(|cursor| (1..usize::MAX).contains(&cursor)) || !session.note.is_empty();
        if is_recording && has_something_to_tell {
            self.view.reveal(Pane::Frame);
        }
        if let Some(old) = self.document.replace(Document::new(context, session, artwork)) {
            // Giving back a large map's memory takes long enough to be felt.
            let level = old.session.level().clone();
            drop(old);
            std::thread::spawn(move || drop(level));
        }
        if let Some(cursor) = cursor {
            self.apply(Command::Seek(cursor));
        }
        if let Cause::Restore(id) = cause {
            // It leaves the shelf only once it is there again as the open level's.
            if self.shelve_open_work() {
                self.shelf.remove(id);
            }
        }
        if let Cause::Open(path) = cause {
            if path.exists() {
                self.preferences.add_recent(files::absolute(path));
            }
            self.offer_unsaved_work();
        }
        self.take_neighbours(context, neighbours);
        if let Cause::Search(tab, guides) = cause {
            self.view.wishes.guides.clone_from(guides);
            self.view.ask_for(*tab);
        }
        if let Cause::Visit(visit) = cause {
            self.bring_back_the_sketch();
            self.arrive(*visit);
        }
        self.watcher = None;
        self.watch(context, &file);
        self.show_finding(finding);
    }

    fn show_finding(&mut self, finding: Option<(Diagnostic, Option<usize>)>) {
        let Some((finding, frame)) = finding else { return };
        self.notices.post(
            Topic::Recording,
            Severity::Warning,
            format!("In this recording, {}.", finding.message),
        );
        if let Some(frame) = frame {
            self.apply(Command::Seek(frame));
        }
    }

    fn take_reloaded(&mut self, context: &Context, file: Arc<MapFile>, artwork: Artwork) -> Result<()> {
        let Some(document) = &mut self.document else { return Ok(()) };
        let has_new_sources = document.session.level().file.sources != file.sources;
        let sketched = document.sketch_entries.len();
        let old = document.session.level().drawn().clone();
        let outcome =
            document.session.reload_map(file.clone(), &artwork.diagnostics, &document.artwork.diagnostics);
        // Even when the replay failed, the level may have changed, and then its pictures must too.
        if Arc::ptr_eq(&file, &document.session.level().drawn().unsketched().file) {
            document.set_artwork(context, artwork);
        }
        let left = document.session.level().drawn().sketch_entries();
        let of_the_sketch = match left.len() {
            _ if sketched == 0 || left == document.sketch_entries => String::new(),
            0 => " Nothing of the sketch is left to do.".to_owned(),
            count => format!(" The sketch has {} left.", crate::diagnostic::counted(count, "change")),
        };
        let selection = self.view.selection.take();
        self.view.forget_the_map();
        self.view.selection =
            selection.and_then(|selection| selection.carried_over(&old, document.session.level().drawn()));
        if has_new_sources && outcome.is_ok() {
            self.watch(context, &file);
        }
        outcome.map(|()| {
            self.notices.mention(Topic::Reload, format!("Reloaded {}.{of_the_sketch}", file.full_name()))
        })
    }

    pub(super) fn watch(&mut self, context: &Context, file: &MapFile) {
        let settings_file = self.document.as_ref().and_then(|document| document.session.project().path());
        let mut sources = if file.is_on_disk() { file.sources.clone() } else { BTreeSet::new() };
        let running = self.document.as_ref().and_then(|document| document.game.as_ref()?.running.as_ref());
        sources.extend(running.into_iter().flat_map(|running| running.linked.game.script_files()));
        let watcher = (file.is_on_disk() || settings_file.is_some())
            .then(|| Watcher::new(context, &sources, settings_file.as_deref(), self.watcher.take()));
        self.watcher =
            watcher.transpose().inspect_err(|error| self.notices.report(Topic::Reload, error)).ok().flatten();
    }
}

fn prepared(
    opened: Opened,
    neighbours: Neighbours,
    finding: Option<(Diagnostic, Option<usize>)>,
    progress: &Progress,
) -> Result<Loaded> {
    progress.begin("Decoding images", None);
    let artwork = Artwork::decode(&opened.level.file.map);
    progress.begin("Replaying", Some(opened.take.script.frames()));
    let (run, outcome) = opened.play(progress);
    // Built here, so that the window does not stall on its first step.
    let _ = opened.level.plan(run.surroundings(0).settings);
    Ok(Loaded::Opened(Box::new(Prepared { opened, neighbours, artwork, run, outcome, finding })))
}

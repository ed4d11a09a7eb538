//! Opening, reloading and saving. Files are read on another thread, so the window never stalls on a large map.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Context;

use super::app::App;
use super::dialogs::{Answer, PathDialog, Purpose, ask_the_system};
use super::document::Document;
use super::notices::Topic;
use super::preferences::UnsavedWork;
use super::state::{RightTab, View};
use super::watcher::Watcher;
use crate::diagnostic::{Diagnostic, Result, Severity, counted};
use crate::files;
use crate::level::MapFile;
use crate::scene::Artwork;
use crate::session::{self, Command, Opened, Options, Session};

pub(super) const FIRST_DEMO: &str = "demo:meadow";

enum Loaded {
    /// With what a recording's replay showed.
    Opened(Box<Opened>, Artwork, Option<(Diagnostic, Option<usize>)>),
    Reloaded(Box<MapFile>, Artwork),
}

pub(super) struct Loading {
    pub name: String,
    cause: Cause,
    result: Receiver<Result<Loaded>>,
}

enum Cause {
    Open(PathBuf),
    Restore(UnsavedWork),
    Reload,
}

impl App {
    pub(super) fn open(&mut self, context: &Context, path: PathBuf, options: Options) {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let options = Options { forgives_settings_file: true, ..options };
        self.start_loading(context, name, Cause::Open(path.clone()), move || {
            prepared(session::open(&path, &options)?)
        });
    }

    pub(super) fn restore(&mut self, context: &Context, index: usize) {
        let Some(work) = self.preferences.unsaved.get(index).cloned() else { return };
        let text = work.recording.clone();
        let load = move || {
            prepared(Opened::from_recording_text(&text, Path::new("unsaved work"), &Options::default())?)
        };
        self.start_loading(context, "unsaved work".to_owned(), Cause::Restore(work), load);
    }

    fn start_loading(
        &mut self,
        context: &Context,
        name: String,
        cause: Cause,
        load: impl FnOnce() -> Result<Loaded> + Send + 'static,
    ) {
        let ((sender, result), context) = (channel(), context.clone());
        std::thread::spawn(move || {
            // Nobody is listening if another file was opened meanwhile.
            let _ = sender.send(load());
            context.request_repaint();
        });
        self.loading = Some(Loading { name, cause, result });
    }

    /// Takes up a load that has finished, and any files that were saved.
    pub(super) fn poll_files(&mut self, context: &Context) {
        let Some(loading) = self.loading.take() else { return self.poll_watcher(context) };
        let result = match loading.result.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return self.loading = Some(loading),
            Err(TryRecvError::Disconnected) => {
                Err(Diagnostic::error("internal", format!("reading {} stopped unexpectedly", loading.name)))
            }
        };
        let outcome = result.and_then(|loaded| match loaded {
            Loaded::Opened(opened, artwork, finding) => {
                self.take_opened(context, *opened, artwork, &loading.cause);
                self.show_finding(finding);
                Ok(())
            }
            Loaded::Reloaded(file, artwork) => self.take_reloaded(context, *file, artwork),
        });
        match (outcome, loading.cause) {
            (Ok(()), _) => {}
            (Err(error), Cause::Reload) => self.notices.post(
                Topic::Reload,
                Severity::Warning,
                format!("{error}. The last good level is still shown."),
            ),
            (Err(error), cause) => {
                self.notices.report(Topic::Open, &error);
                if self.document.is_none()
                    && !matches!(cause, Cause::Open(path) if path == Path::new(FIRST_DEMO))
                {
                    self.open(context, FIRST_DEMO.into(), Options::default());
                }
            }
        }
    }

    fn poll_watcher(&mut self, context: &Context) {
        let (Some(watcher), Some(document)) = (&self.watcher, &mut self.document) else { return };
        let changes = watcher.poll(context);
        if changes.settings {
            match document.session.reload_config() {
                Ok(true) => self.notices.mention(Topic::SettingsFile, "Reloaded the settings file."),
                Ok(false) => self.notices.dismiss(Topic::SettingsFile),
                Err(error) => self.notices.report(Topic::SettingsFile, &error),
            }
        }
        let file = document.session.level().file.clone();
        if changes.level && file.demo.is_none() {
            self.start_loading(context, file.name(), Cause::Reload, move || {
                let file = session::open_map_file(&file.path, file.project.as_deref())?;
                let artwork = Artwork::decode(&file.map);
                Ok(Loaded::Reloaded(Box::new(file), artwork))
            });
        }
    }

    fn take_opened(&mut self, context: &Context, mut opened: Opened, artwork: Artwork, cause: &Cause) {
        if let Cause::Restore(work) = cause {
            self.preferences.unsaved.retain(|kept| kept != work);
        }
        let left_behind = self.unsaved_work();
        if self.document.is_some() {
            self.notices = Default::default();
        }
        opened.config_fault.take().inspect(|fault| self.notices.report(Topic::SettingsFile, fault));
        let is_recording = opened.recording.is_some();
        let (mut session, outcome) = Session::new(opened);
        outcome.unwrap_or_else(|error| self.notices.report(Topic::Run, &error));
        self.view = View::default();
        let first_glitch = session.episodes().first().map(|episode| episode.first);
        let cursor = match cause {
            Cause::Restore(_) => {
                session.mark_unsaved();
                Some(usize::MAX)
            }
            _ if is_recording => Some(
                first_glitch
                    .or(session
                        .timeline()
                        .markers()
                        .first()
                        .filter(|_| !session.note.is_empty())
                        .map(|marker| marker.frame as usize))
                    .unwrap_or(0),
            ),
            _ => None,
        };
        if is_recording && cursor.is_some_and(|cursor| (1..usize::MAX).contains(&cursor)) {
            self.view.right_tab = RightTab::Frame;
        }
        self.document = Some(Document::new(context, session, artwork));
        cursor.into_iter().for_each(|cursor| self.apply(Command::Seek(cursor)));
        left_behind.into_iter().for_each(|work| self.preferences.keep_unsaved(work));
        if let Cause::Open(path) = cause {
            if path.exists() {
                self.preferences.add_recent(files::absolute(path));
            }
            self.offer_unsaved_work();
        }
        self.watch(context);
    }

    fn show_finding(&mut self, finding: Option<(Diagnostic, Option<usize>)>) {
        let Some((finding, frame)) = finding else { return };
        self.notices.post(
            Topic::Recording,
            Severity::Warning,
            format!("In this recording, {}.", finding.message),
        );
        frame.into_iter().for_each(|frame| self.apply(Command::Seek(frame)));
    }

    fn take_reloaded(&mut self, context: &Context, file: MapFile, artwork: Artwork) -> Result<()> {
        let Some(document) = &mut self.document else { return Ok(()) };
        let (name, before) = (file.name(), document.session.level().file.clone());
        let outcome = document.session.reload(file, &artwork.diagnostics, &document.artwork.diagnostics);
        // Even when the replay failed, the level may have changed, and then its pictures must too.
        if !std::sync::Arc::ptr_eq(&before, &document.session.level().file) {
            document.set_artwork(context, artwork);
            (self.view.fixture, self.view.menu_pick, self.view.highlight) = (None, None, None);
            if before.sources != document.session.level().file.sources {
                self.watch(context);
            }
        }
        outcome.map(|()| self.notices.mention(Topic::Reload, format!("Reloaded {name}.")))
    }

    fn watch(&mut self, context: &Context) {
        let Some(session) = self.document.as_ref().map(|document| &document.session) else { return };
        let file = &session.level().file;
        let watcher = file
            .demo
            .is_none()
            .then(|| Watcher::new(context, &file.sources, session.config_path().as_deref()));
        self.watcher =
            watcher.transpose().inspect_err(|error| self.notices.report(Topic::Reload, error)).ok().flatten();
    }

    pub(super) fn unsaved_work(&self) -> Option<UnsavedWork> {
        let document = self.document.as_ref().filter(|document| document.session.has_unsaved_work())?;
        let recording = document.session.recording(None).ok()?.to_text();
        Some(UnsavedWork { map: document.address(), frames: document.session.timeline().last(), recording })
    }

    fn offer_unsaved_work(&mut self) {
        let address = self.document.as_ref().map(Document::address);
        if let Some((index, work)) =
            self.preferences.unsaved.iter().enumerate().find(|(_, work)| Some(&work.map) == address.as_ref())
        {
            let text = format!(
                "Unsaved work on this level was kept: {}, with its settings and rules.",
                counted(work.frames, "frame")
            );
            self.notices.post(Topic::Unsaved(index), Severity::Note, text);
        }
    }

    /// Asks with the system's dialog, or with our own where there is none or the user prefers to type.
    pub(super) fn ask_for_path(&mut self, context: &Context, purpose: Purpose, prefers_typing: bool) {
        let file = self.document.as_ref().map(|document| &document.session.level().file);
        let map = file.map_or_else(
            || "level".into(),
            |file| if file.demo.is_some() { file.name().into() } else { file.path.clone() },
        );
        let suggestion = purpose.suggestion(&files::absolute(&map));
        match if prefers_typing || !self.uses_system_dialogs {
            Answer::None
        } else {
            ask_the_system(purpose, &suggestion)
        } {
            Answer::Path(path) => self.use_path(context, purpose, path),
            Answer::Cancelled => {}
            Answer::None => self.path_dialog = Some(PathDialog::new(purpose, &suggestion)),
        }
    }

    pub(super) fn use_path(&mut self, context: &Context, purpose: Purpose, path: PathBuf) {
        let outcome = match (purpose, self.document.as_mut().map(|document| &mut document.session)) {
            (Purpose::Open, _) => return self.open(context, path, Options::default()),
            (_, None) => return,
            (Purpose::SaveSettings, Some(session)) => session.save_config(&path),
            (Purpose::SaveRecording, Some(session)) => session.save_recording(&path),
            (Purpose::ExportFrames, Some(session)) => session.export_frames(&path),
            (Purpose::ExportBodies, Some(session)) => session.export_box2d(&path),
        };
        match outcome {
            Ok(()) => self.notices.mention(Topic::Save, format!("Saved {}.", path.display())),
            Err(error) => self.notices.report(Topic::Save, &error),
        }
    }
}

fn prepared(opened: Opened) -> Result<Loaded> {
    let (artwork, finding) = (Artwork::decode(&opened.level.file.map), opened.verify()?);
    Ok(Loaded::Opened(Box::new(opened), artwork, finding))
}

//! Notices when a level's files are saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify_debouncer_full::notify::{EventKind, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;

/// An editor saves in several steps, so the files must be left alone this long before they are read.
const QUIET: Duration = Duration::from_millis(120);

#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub level: bool,
    pub settings: bool,
}

/// It watches folders and not files, because an editor that saves by rename replaces the file.
pub(super) struct Watcher {
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    changes: Receiver<Changes>,
}

impl Watcher {
    /// What `earlier` has seen and not told is told by this one.
    pub(super) fn new(
        context: &egui::Context,
        sources: &BTreeSet<PathBuf>,
        settings: Option<&Path>,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let sources: BTreeSet<PathBuf> = sources.iter().flat_map(|path| real_paths(path)).collect();
        let settings: BTreeSet<PathBuf> = settings.into_iter().flat_map(real_paths).collect();
        let folders: BTreeSet<PathBuf> =
            sources.iter().chain(&settings).filter_map(|path| Some(path.parent()?.to_owned())).collect();
        let (sender, changes) = channel();
        // Nothing has hung up yet.
        let _ = sender.send(earlier.map(|earlier| earlier.poll()).unwrap_or_default());
        let context = context.clone();
        let on_events = move |events: DebounceEventResult| {
            let mut events = events.unwrap_or_default();
            events.retain(|event| !matches!(event.kind, EventKind::Access(_)));
            let touches = |watched: &BTreeSet<PathBuf>| {
                events
                    .iter()
                    .any(|event| event.need_rescan() || event.paths.iter().any(|path| watched.contains(path)))
            };
            let changes = Changes { level: touches(&sources), settings: touches(&settings) };
            if (changes.level || changes.settings) && sender.send(changes).is_ok() {
                context.request_repaint();
            }
        };
        let failure = |error| {
            Diagnostic::new(Code::NoWatcher, format!("saved files will not reload by themselves: {error}"))
        };
        let mut debouncer = new_debouncer(QUIET, None, on_events).map_err(failure)?;
        for folder in &folders {
            debouncer.watch(folder, RecursiveMode::NonRecursive).map_err(failure)?;
        }
        Ok(Self { _debouncer: debouncer, changes })
    }

    /// What has changed since this was last asked.
    pub(super) fn poll(&self) -> Changes {
        let mut all = Changes::default();
        for changes in self.changes.try_iter() {
            all.level |= changes.level;
            all.settings |= changes.settings;
        }
        all
    }
}

/// The paths that events will name: the file in its real folder, and whatever it links to. For a file
/// whose folder is missing too, the first folder on the way that has yet to be made.
fn real_paths(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let path = files::absolute(path);
    let in_real_folder =
        path.ancestors().find_map(|part| Some(part.parent()?.canonicalize().ok()?.join(part.file_name()?)));
    in_real_folder.into_iter().chain(path.canonicalize())
}

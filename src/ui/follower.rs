//! Reads a game's trace, and again whenever it grows.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use crate::diagnostic::Result;
use crate::files::{Disk, Files};
use crate::fit::{GameTrace, TraceOptions};

/// It polls, because a game that writes every frame never gives a watcher the quiet that it waits for.
const INTERVAL: Duration = Duration::from_millis(250);

type Latest = Mutex<Option<Result<GameTrace>>>;

/// Dropping it ends the following.
pub(super) struct Follower {
    /// For the first reading. After that, the session's own count.
    pub options: TraceOptions,
    pub has_been_shown: bool,
    latest: Arc<Latest>,
}

impl Follower {
    pub(super) fn new(context: &egui::Context, path: PathBuf, options: TraceOptions) -> Self {
        let latest = Arc::<Latest>::default();
        let slot = Arc::downgrade(&latest);
        let context = context.clone();
        std::thread::spawn(move || follow(&path, &slot, &context));
        Self { options, has_been_shown: false, latest }
    }

    pub(super) fn take_news(&self) -> Option<Result<GameTrace>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

fn follow(path: &Path, slot: &Weak<Latest>, context: &egui::Context) {
    let mut seen = None;
    while slot.strong_count() > 0 {
        let stamp = std::fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        let age = stamp.and_then(|(_, modified)| SystemTime::now().duration_since(modified?).ok());
        let is_growing = age.is_some_and(|age| age < 4 * INTERVAL);
        if seen.replace((stamp, is_growing)) != Some((stamp, is_growing)) {
            let trace = if is_growing { whole_lines_of(path) } else { GameTrace::read(path) };
            let Some(slot) = slot.upgrade() else { return };
            *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(trace);
            context.request_repaint();
        }
        std::thread::sleep(INTERVAL);
    }
}

/// The last line may have been cut in the middle of a number.
fn whole_lines_of(path: &Path) -> Result<GameTrace> {
    let text = Disk.read_text(path, &mut Vec::new())?;
    GameTrace::parse(&text[..text.rfind(['\n', '\r']).unwrap_or(text.len())], path)
}

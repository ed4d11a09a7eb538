//! Ctrl+C, SIGTERM and SIGHUP.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// What a shell reports for a program that an interrupt has ended.
pub(crate) const STATUS: u8 = 130;
/// A window that has hung must not make the program impossible to end.
const LONGEST_CLOSING: Duration = Duration::from_secs(5);

static CLOSE: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();
static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on an interrupt calls `tidy_up` before it ends the program.
pub(crate) fn handle(tidy_up: fn()) {
    // Without a handler the program still ends, and the keeper tidies up.
    let _ = ctrlc::set_handler(move || {
        HAS_COME.store(true, Ordering::SeqCst);
        if let Some(close) = CLOSE.get() {
            close();
            std::thread::sleep(LONGEST_CLOSING);
        }
        tidy_up();
        std::process::exit(STATUS.into());
    });
}

/// An interrupt first calls `close`, which should make the program end in its usual way.
pub(crate) fn close_by(close: impl Fn() + Send + Sync + 'static) {
    CLOSE.get_or_init(|| Box::new(close));
}

pub(crate) fn has_come() -> bool {
    HAS_COME.load(Ordering::SeqCst)
}

/// For a command that an interrupt is the usual way to end.
pub(crate) fn forgive() {
    HAS_COME.store(false, Ordering::SeqCst);
}

//! A second process that tidies up after this one, since nothing of ours runs once we are killed.
//!
//! It reads a pipe that only we hold. The system closes that however we end.

use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use super::strays::kill_marked;

/// Set for a keeper, to the id of the program that it keeps.
const KEEPER_VARIABLE: &str = "TILEPROBE_KEEPER_OF";
#[cfg(windows)]
pub(super) const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// Windows holds a folder for a moment after the process that used it was killed.
const TRIES_AT_A_FOLDER: usize = 20;

/// It tells this run of the program from every other.
pub(super) static OWN_ID: LazyLock<String> =
    LazyLock::new(|| format!("{}-{:08x}", std::process::id(), fastrand::u32(..)));

/// Only the `tileprobe` program can be started again as a keeper. A test or a benchmark cannot.
static IS_THE_PROGRAM: OnceLock<()> = OnceLock::new();

/// The program calls it first. Returns whether this process was a keeper, whose work is then done.
pub(crate) fn served_as_a_keeper() -> bool {
    let Ok(id) = std::env::var(KEEPER_VARIABLE) else {
        IS_THE_PROGRAM.get_or_init(|| ());
        return false;
    };
    // An error means as much as the end does.
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    tidy_up_after(&id);
    true
}

pub(super) fn start() -> io::Result<Option<Child>> {
    if IS_THE_PROGRAM.get().is_none() {
        return Ok(None);
    }
    // Unlike its path, this still leads to the program after an upgrade has replaced the file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.env(KEEPER_VARIABLE, &*OWN_ID);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    // What ends our whole group or console must spare it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command.spawn().map(Some)
}

/// What the name of each of that run's private folders begins with, and the mark of each of its families.
pub(super) fn mark_of(id: &str) -> String {
    format!("tileprobe-{id}-")
}

fn tidy_up_after(id: &str) {
    let mark = mark_of(id);
    kill_marked(&mark);
    let entries = std::env::temp_dir().read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(mark.as_bytes())) {
        for _ in 0..TRIES_AT_A_FOLDER {
            if std::fs::remove_dir_all(entry.path()).is_ok() || !entry.path().exists() {
                break;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

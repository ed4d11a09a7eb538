//! How a game is started.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use crate::process::PrivateFolder;

/// It is made only from what the user has typed, and is never read from a file or written to one.
#[derive(Clone)]
pub(crate) struct Launch {
    /// What a message calls it.
    pub label: String,
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(&'static str, PathBuf)>,
    /// The path that the game is told to play, and the level's name where that file has several.
    pub level: (PathBuf, Option<String>),
    /// How long one reply may take.
    pub patience: Duration,
    /// Kept for as long as the game may be started again.
    pub _folder: Option<Arc<PrivateFolder>>,
}

impl Launch {
    /// A line for the system's shell.
    pub(crate) fn of_a_line(line: &str, level: (PathBuf, Option<String>), patience: Duration) -> Self {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        Self {
            label: line.to_owned(),
            program: shell.into(),
            arguments: vec![flag.into(), line.into()],
            environment: Vec::new(),
            level,
            patience,
            _folder: None,
        }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.env("TILEPROBE", "1").envs(self.environment.iter().cloned());
        // Windows' shell does its own unquoting, and would not undo the usual quoting.
        #[cfg(windows)]
        if self.program == "cmd" {
            for argument in &self.arguments {
                std::os::windows::process::CommandExt::raw_arg(&mut command, argument);
            }
            return command;
        }
        command.args(&self.arguments);
        command
    }
}

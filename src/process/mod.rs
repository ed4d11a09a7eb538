//! The processes and folders that a game needs, none of which may outlive the program.

use std::path::{Path, PathBuf};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A game whose input has ended gets this long to end by itself.
pub(crate) const GRACE: Duration = Duration::from_millis(300);

static BELONGINGS: Mutex<Belongings> =
    Mutex::new(Belongings { families: Vec::new(), folders: Vec::new(), is_closed: false });

struct Belongings {
    families: Vec<Weak<Family>>,
    folders: Vec<PathBuf>,
    /// The program is ending, and another thread must not start a process meanwhile.
    is_closed: bool,
}

/// A process and all that it starts, such as the game under a shell.
pub(crate) struct Family(Mutex<Box<dyn ChildWrapper>>);

pub(crate) struct Pipes {
    pub input: ChildStdin,
    pub output: ChildStdout,
    pub errors: ChildStderr,
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Family {
    pub(crate) fn start(mut command: Command) -> std::io::Result<(Arc<Self>, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut wrapped = CommandWrap::from(command);
        #[cfg(unix)]
        wrapped.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            wrapped.wrap(process_wrap::std::CreationFlags(CREATE_NO_WINDOW));
            wrapped.wrap(process_wrap::std::JobObject);
        }

        let mut belongings = locked(&BELONGINGS);
        if belongings.is_closed {
            return Err(std::io::ErrorKind::Interrupted.into());
        }
        let mut child = wrapped.spawn()?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let family = Arc::new(Self(Mutex::new(child)));
        belongings.families.retain(|family| family.strong_count() > 0);
        belongings.families.push(Arc::downgrade(&family));
        match pipes {
            (Some(input), Some(output), Some(errors)) => Ok((family, Pipes { input, output, errors })),
            _ => Err(std::io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// How its first process ended, if it does so by then.
    pub(crate) fn status_by(&self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            let status = locked(&self.0).try_wait().ok().flatten();
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub(crate) fn kill(&self) {
        // This fails only for a family that has gone already.
        let _ = locked(&self.0).kill();
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A temporary folder.
pub(crate) struct PrivateFolder(tempfile::TempDir);

impl PrivateFolder {
    pub(crate) fn new() -> std::io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("tileprobe-").tempdir()?;
        locked(&BELONGINGS).folders.push(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(self.path());
        locked(&BELONGINGS).folders.retain(|folder| folder != self.path());
    }
}

/// For the end of the program, when other threads may still hold games that will never be dropped.
pub(crate) fn leave_nothing_behind() {
    let mut belongings = locked(&BELONGINGS);
    belongings.is_closed = true;
    let deadline = Instant::now() + GRACE;
    for family in belongings.families.iter().filter_map(Weak::upgrade) {
        family.status_by(deadline);
        family.kill();
    }
    for folder in &belongings.folders {
        // Nothing more can be done about a folder that will not go.
        let _ = std::fs::remove_dir_all(folder);
    }
}

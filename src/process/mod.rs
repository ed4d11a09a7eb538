//! The processes and folders that a game needs, none of which may outlive the program.

pub(crate) mod interrupt;
mod keeper;
mod offline;
mod strays;

use std::io;
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub(crate) use keeper::served_as_a_keeper;
use keeper::{OWN_ID, mark_of};
pub(crate) use offline::without_a_network;

/// A game whose input has ended gets this long to end by itself.
pub(crate) const GRACE: Duration = Duration::from_millis(300);

static REGISTER: Mutex<Register> =
    Mutex::new(Register { families: Vec::new(), keeper: None, is_closed: false });

struct Register {
    families: Vec<Weak<Family>>,
    /// `None` until there is something to tidy up.
    keeper: Option<Child>,
    /// The program is ending, and another thread must not start a process meanwhile.
    is_closed: bool,
}

/// Held while a process or a folder is made, so that none is made that would not be tidied up.
fn open_register() -> io::Result<MutexGuard<'static, Register>> {
    let mut register = locked(&REGISTER);
    if register.is_closed {
        return Err(io::ErrorKind::Interrupted.into());
    }
    if register.keeper.is_none() {
        register.keeper = keeper::start()?;
    }
    Ok(register)
}

/// A process and all that it starts, such as the game under a shell.
pub(crate) struct Family {
    first: Mutex<Box<dyn ChildWrapper>>,
    mark: String,
    /// It goes once they have.
    _home: Option<PrivateFolder>,
}

pub(crate) struct Pipes {
    pub input: ChildStdin,
    pub output: ChildStdout,
    pub errors: ChildStderr,
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Family {
    pub(crate) fn start(mut command: Command, home: Option<PrivateFolder>) -> io::Result<(Arc<Self>, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mark = format!("{}{:016x}", mark_of(&OWN_ID), fastrand::u64(..));
        command.env(strays::MARK_VARIABLE, &mark);
        let mut wrapped = CommandWrap::from(command);
        #[cfg(unix)]
        wrapped.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        {
            wrapped.wrap(process_wrap::std::CreationFlags(keeper::CREATE_NO_WINDOW));
            // The system then ends the job when our handle closes, even if we are killed.
            wrapped.wrap(process_wrap::std::KillOnDrop);
            wrapped.wrap(process_wrap::std::JobObject);
        }

        let mut register = open_register()?;
        let mut child = wrapped.spawn()?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let family = Arc::new(Self { first: Mutex::new(child), mark, _home: home });
        register.families.retain(|family| family.strong_count() > 0);
        register.families.push(Arc::downgrade(&family));
        match pipes {
            (Some(input), Some(output), Some(errors)) => Ok((family, Pipes { input, output, errors })),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// How its first process ended, if it does so by then.
    pub(crate) fn status_by(&self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            let status = locked(&self.first).try_wait().ok().flatten();
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub(crate) fn kill(&self) {
        // First, while those that have dropped the mark can still be found by their parents.
        strays::kill_marked(&self.mark);
        // This fails only for a family that has gone already.
        let _ = locked(&self.first).kill();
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
    pub(crate) fn new() -> io::Result<Self> {
        let _register = open_register()?;
        tempfile::Builder::new().prefix(&mark_of(&OWN_ID)).tempdir().map(Self)
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }
}

/// For the end of the program, when other threads may still hold games that will never be dropped.
pub(crate) fn leave_nothing_behind() {
    let mut register = locked(&REGISTER);
    register.is_closed = true;
    let deadline = Instant::now() + GRACE;
    for family in register.families.iter().filter_map(Weak::upgrade) {
        family.status_by(deadline);
        family.kill();
    }
    if let Some(mut keeper) = register.keeper.take() {
        // Waiting closes its input, which sets it to work. Nothing more can be done if that fails.
        let _ = keeper.wait();
    }
}

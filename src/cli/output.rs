//! Results go to standard output; warnings, errors and progress go to standard error.

use crate::process::interrupt;
use std::io::{ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, Result, escaped};
use crate::finding::Finding;
use crate::finding::without_floods;
use crate::task::{Job, Progress};

const LAYOUT: [char; 2] = ['\n', '\t'];

pub(super) fn report<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    for diagnostic in without_floods(diagnostics.into_iter().cloned().collect()) {
        summarize(&format!("{}: {diagnostic}", diagnostic.severity));
    }
}

pub(super) fn print(text: &str) -> Result<()> {
    match std::io::stdout().lock().write_all(escaped(text, &LAYOUT).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(Code::UnwritableFile, format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    print(&crate::files::versioned::to_text(value))
}

pub(super) fn print_findings(findings: &[Finding]) -> Result<()> {
    print(&findings.iter().map(|finding| format!("{finding}\n")).collect::<String>())
}

/// A line that is no part of the result.
pub(super) fn summarize(line: &str) {
    // With standard error closed there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "{}", escaped(line, &LAYOUT));
}

/// Shows a bar while the work runs, if it takes a while and standard error is a terminal.
pub(super) fn with_progress<T: Send + 'static>(
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    wait_for(&Job::spawn(work), false)
}

/// The same for a search that, in a game, gives what it has when it is interrupted.
pub(super) fn with_progress_until_stopped<T: Send + 'static>(
    is_in_a_game: bool,
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    if is_in_a_game {
        interrupt::close_by(|| {});
    }
    wait_for(&Job::spawn(work), is_in_a_game)
}

fn wait_for<T: Send + 'static>(job: &Job<T>, wraps_up: bool) -> Result<T> {
    const STEPS: u64 = 1000;
    let bar = ProgressBar::new(STEPS);
    loop {
        if let Some(result) = job.wait(Duration::from_millis(100)) {
            bar.finish_and_clear();
            return result;
        }
        if wraps_up && interrupt::has_come() {
            job.progress().wrap_up();
        }
        let (stage, share) = job.progress().status();
        let template =
            if share.is_some() { "{spinner} {msg} {bar:30} {percent}%" } else { "{spinner} {msg}" };
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        bar.set_message(stage);
        bar.set_position((share.unwrap_or(0.0) * STEPS as f32) as u64);
    }
}

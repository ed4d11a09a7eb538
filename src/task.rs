//! Long work on another thread, which reports its progress and stops when nobody waits for it any more.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(Default)]
pub(crate) struct Progress {
    is_cancelled: Arc<AtomicBool>,
    must_wrap_up: Arc<AtomicBool>,
    done: AtomicUsize,
    /// What is being done, and how many units it has where that is known.
    stage: Mutex<(String, Option<usize>)>,
}

impl Progress {
    pub(crate) fn begin(&self, stage: impl Into<String>, total: Option<usize>) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (stage.into(), total);
        self.done.store(0, Relaxed);
    }

    /// It is cancelled with this one, and has stages of its own.
    pub(crate) fn of_a_part(&self) -> Self {
        Self {
            is_cancelled: self.is_cancelled.clone(),
            must_wrap_up: self.must_wrap_up.clone(),
            ..Self::default()
        }
    }

    /// Fails once the work has been cancelled, so that `?` ends it.
    pub(crate) fn advance(&self, units: usize) -> Result<()> {
        self.done.fetch_add(units, Relaxed);
        if self.is_cancelled() {
            Err(Diagnostic::new(Code::Cancelled, "the work was cancelled"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Asks work that can end early to do so, and to give what it has.
    pub(crate) fn wrap_up(&self) {
        self.must_wrap_up.store(true, Relaxed);
    }

    pub(crate) fn must_wrap_up(&self) -> bool {
        self.must_wrap_up.load(Relaxed)
    }

    /// A line to show, and the share that is done if the end is known.
    pub(crate) fn status(&self) -> (String, Option<f32>) {
        let (stage, total) = self.stage.lock().unwrap_or_else(PoisonError::into_inner).clone();
        match (self.done.load(Relaxed), total) {
            (done, Some(total)) => (stage, Some((done as f32 / total.max(1) as f32).min(1.0))),
            (0, None) => (stage, None),
            (done, None) => (format!("{stage}: {done}"), None),
        }
    }
}

/// Dropping it cancels the work.
pub(crate) struct Job<T> {
    progress: Arc<Progress>,
    result: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn spawn(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let (sender, result) = channel();
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        // Sending fails only when the job was dropped, and then nobody wants the result.
        std::thread::spawn(move || {
            let _ = sender.send(work(&shared));
        });
        Self { progress, result }
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// It can still be waited for.
    pub(crate) fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }

    /// The result, if it comes within this time. It is given only once.
    pub(crate) fn wait(&self, patience: Duration) -> Option<Result<T>> {
        match self.result.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(Diagnostic::new(Code::Internal, "work in the background stopped unexpectedly")))
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

/// A value that is worked out in the background from a key, and again whenever the key changes.
pub(crate) struct Derived<K, T> {
    key: Option<K>,
    job: Option<Job<T>>,
    /// The last result. While a job runs, it is that of an earlier key.
    result: Option<Result<T>>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { key: None, job: None, result: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Derived<K, T> {
    /// Starts the work that `prepare` gives, unless this key is the last one asked for. Stale work is cancelled.
    pub(crate) fn ask<W>(&mut self, key: K, prepare: impl FnOnce(&K) -> W)
    where
        W: FnOnce(&Progress) -> Result<T> + Send + 'static,
    {
        if self.key.as_ref() != Some(&key) {
            self.job = Some(Job::spawn(prepare(&key)));
            self.key = Some(key);
        }
    }

    /// Takes up the result if it comes within this time, and returns whether it did.
    pub(crate) fn poll(&mut self, patience: Duration) -> bool {
        let Some(result) = self.job.as_ref().and_then(|job| job.wait(patience)) else { return false };
        self.job = None;
        self.result = Some(result);
        true
    }

    /// Stops the work and forgets what was asked for. The last result stays.
    pub(crate) fn cancel(&mut self) {
        self.job = None;
        self.key = None;
    }

    pub(crate) fn key(&self) -> Option<&K> {
        self.key.as_ref()
    }

    pub(crate) fn value(&self) -> Option<&T> {
        self.result.as_ref()?.as_ref().ok()
    }

    pub(crate) fn error(&self) -> Option<&Diagnostic> {
        self.result.as_ref()?.as_ref().err()
    }

    /// `Some` while the work goes on.
    pub(crate) fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().map(Job::progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_key_cancels_the_stale_work() {
        let mut derived = Derived::default();
        let (sender, stopped) = channel();
        derived.ask(1, |_| {
            move |progress: &Progress| {
                while progress.advance(1).is_ok() {}
                sender.send(()).unwrap();
                Ok(1)
            }
        });
        derived.ask(2, |_| |_: &Progress| Ok(2));
        stopped.recv().unwrap();
        assert!(derived.poll(Duration::MAX));
        assert_eq!(derived.value(), Some(&2));
    }
}

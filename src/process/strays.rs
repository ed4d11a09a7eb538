//! Finding processes that have left their group, by a mark in the environment that they inherited.

/// The environment variable that holds the mark.
pub(super) const MARK_VARIABLE: &str = "TILEPROBE_FAMILY";

/// Kills every process whose mark begins so, and all that are below one.
#[cfg(unix)]
pub(super) fn kill_marked(mark: &str) {
    use std::collections::BTreeSet;

    use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

    let entry = format!("{MARK_VARIABLE}={mark}");
    let is_marked = |process: &Process| {
        process.environ().iter().any(|own| own.as_encoded_bytes().starts_with(entry.as_bytes()))
    };
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    let mut killed = BTreeSet::new();
    // One may start another between the listing and its end.
    loop {
        let Ok(mut system) = System::new() else { return };
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let count_before = killed.len();
        for (id, process) in system.processes() {
            let lineage = std::iter::successors(Some(process), |below| system.process(below.parent()?));
            if lineage.take(system.processes().len()).any(is_marked) && killed.insert(*id) {
                process.kill();
            }
        }
        if killed.len() == count_before {
            return;
        }
    }
}

/// Nothing can leave a job object.
#[cfg(not(unix))]
pub(super) fn kill_marked(_: &str) {}

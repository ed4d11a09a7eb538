//! Every file below a folder, through links too.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Severity, quoted};

/// Hidden files and folders are left out.
#[derive(Default)]
pub(crate) struct Walk {
    /// Sorted.
    pub files: Vec<PathBuf>,
    /// One for each folder or link that could not be looked into.
    pub faults: Vec<Diagnostic>,
}

impl Walk {
    /// Each folder is entered once, by its own name where it has one here, and else by the first link to it.
    pub(crate) fn of(top: &Path) -> Self {
        let mut walk = Self::default();
        // A link to a folder above would lead round in a circle, and through all that is beside this one.
        let real_top = Path::new(".").join(top).canonicalize().unwrap_or_default();
        let mut entered: BTreeSet<PathBuf> = real_top.ancestors().skip(1).map(Path::to_owned).collect();
        let mut waiting = VecDeque::from([top.to_owned()]);
        while let Some(folder) = waiting.pop_front() {
            if let Err(error) = walk.enter(&folder, &mut entered, &mut waiting) {
                let message = format!("cannot read the folder: {error}");
                let fault = Diagnostic::new(Code::UnreadableFile, message).in_file(&folder);
                walk.faults.push(fault.with_consequence("any level in it is passed over"));
            }
        }
        walk.files.sort();
        walk
    }

    /// Its folders go to the front of `waiting`, and its links to folders to the back.
    fn enter(
        &mut self,
        folder: &Path,
        entered: &mut BTreeSet<PathBuf>,
        waiting: &mut VecDeque<PathBuf>,
    ) -> io::Result<()> {
        let real = Path::new(".").join(folder).canonicalize()?;
        if !entered.insert(real.clone()) {
            return Ok(());
        }
        let mut entries = real.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_cached_key(|entry| entry.file_name());
        for entry in entries {
            let path = folder.join(entry.file_name());
            let kind = entry.file_type()?;
            if kind.is_dir() {
                waiting.push_front(path);
            } else if !kind.is_symlink() {
                self.files.push(path);
            } else {
                match path.metadata() {
                    Ok(target) if target.is_dir() => waiting.push_back(path),
                    Ok(_) => self.files.push(path),
                    Err(error) => {
                        self.faults.push(dangling(&path, &error));
                        self.files.push(path);
                    }
                }
            }
        }
        Ok(())
    }
}

fn dangling(link: &Path, error: &io::Error) -> Diagnostic {
    let target = link.read_link().unwrap_or_default();
    let message = format!("cannot follow this link to {}: {error}", quoted(&target.to_string_lossy()));
    let fault = Diagnostic::new(Code::UnreadableFile, message).in_file(link);
    match link.extension() {
        // It may have been a folder of levels.
        None => fault.with_consequence("any level behind it is passed over"),
        Some(_) => fault.with_severity(Severity::Warning),
    }
}

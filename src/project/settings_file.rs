//! The one owner of the settings file. Levels, sessions and recordings read it from here.
//!
//! It keeps the file as it was beside the file as the user has edited it. The difference is the user's own edits,
//! and only those are ever laid over what is on disk.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::config::{Config, FILE_NAME};
use super::merge::{Conflict, Version, merge};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{self, Disk, Files};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Location {
    At(PathBuf),
    /// The nearest file beside or above this map. It is looked for each time, since one may have appeared.
    Near(PathBuf),
    /// As `Near`, but where there is no file yet, it goes in this folder of the project.
    Within {
        map: PathBuf,
        folder: PathBuf,
    },
    /// A built-in level has no folder.
    Nowhere,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Project {
    location: Location,
    /// The file as last read or written, except that a value in conflict stays as it was before either change.
    base: Config,
    /// With the user's unsaved edits.
    config: Config,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Saving {
    Written(PathBuf),
    /// The file already says all that would be written, and was left as it is.
    NothingNew(PathBuf),
    /// Nothing was written. It needs a choice for each of these.
    Conflicts(Vec<Conflict>),
}

impl Project {
    /// Empty, until it is reloaded.
    pub(crate) fn new(location: Location) -> Self {
        Self { location, base: Config::default(), config: Config::default() }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn config_mut(&mut self) -> &mut Config {
        &mut self.config
    }

    /// Without the user's unsaved edits.
    pub(crate) fn saved(&self) -> &Config {
        &self.base
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.config != self.base
    }

    pub(crate) fn without_edits(&self) -> Self {
        Self { config: self.base.clone(), ..self.clone() }
    }

    /// Whether both are, or would be, saved in one file, or neither has any.
    pub(crate) fn is_the_same_as(&self, other: &Self) -> bool {
        let full_path = |project: &Self| project.path().map(|path| files::absolute(&path));
        full_path(self) == full_path(other)
    }

    /// The settings file that applies, if there is one.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        match &self.location {
            Location::At(path) => Some(path.clone()),
            Location::Near(map) | Location::Within { map, .. } => {
                let mut candidates = Disk.folders_above(map).into_iter().map(|folder| folder.join(FILE_NAME));
                candidates.find(|path| path.is_file())
            }
            Location::Nowhere => None,
        }
    }

    /// The settings file that applies, or where one would go.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        match &self.location {
            Location::Near(map) => self.file().or_else(|| Some(map.with_file_name(FILE_NAME))),
            Location::Within { folder, .. } => self.file().or_else(|| Some(folder.join(FILE_NAME))),
            _ => self.file(),
        }
    }

    /// The same project from any working folder.
    pub(super) fn with_full_path(mut self) -> Self {
        if let Location::At(path) | Location::Near(path) | Location::Within { map: path, .. } =
            &mut self.location
        {
            *path = files::absolute(path);
        }
        self
    }

    /// Takes up whatever has changed on disk, under the user's own edits. On an error nothing changes.
    pub(crate) fn reload(&mut self) -> Result<Vec<Diagnostic>> {
        self.reload_from(&Disk)
    }

    pub(super) fn reload_from(&mut self, disk: &dyn Files) -> Result<Vec<Diagnostic>> {
        let (on_disk, warnings) = match self.file() {
            Some(path) => Result::clone(&files::remembered(disk, &path, || read(&path)))?,
            None => Default::default(),
        };
        if !self.has_unsaved_edits() {
            self.config.clone_from(&on_disk);
            self.base = on_disk;
            return Ok(warnings);
        }

        let [undecided, mine, theirs] = [Version::Base, Version::Mine, Version::Theirs]
            .map(|version| merge(&self.base, &self.config, &on_disk, |_| version));
        // `theirs` and `undecided` differ only where there is a conflict, so this is the file with those put back.
        self.base = merge(&theirs, &undecided, &on_disk, |_| Version::Mine);
        self.config = mine;
        Ok(warnings)
    }

    /// Applies the user's edits to what is in the file now. `choices` answer an earlier call's conflicts.
    pub(crate) fn save(&mut self, path: &Path, choices: &[(Conflict, Version)]) -> Result<Saving> {
        let on_disk = if path.exists() { Some(read_to_replace(path)?) } else { None };
        let mut unanswered = Vec::new();
        let merged =
            merge(&self.base, &self.config, on_disk.as_ref().unwrap_or(&Config::default()), |conflict| {
                let choice =
                    choices.iter().find(|(asked, _)| *asked == conflict).map(|(_, version)| *version);
                if choice.is_none() {
                    unanswered.push(conflict);
                }
                choice.unwrap_or(Version::Theirs)
            });
        if !unanswered.is_empty() {
            return Ok(Saving::Conflicts(unanswered));
        }

        let is_new = on_disk.as_ref() != Some(&merged);
        if is_new {
            files::write_atomically(path, merged.to_text().as_bytes())?;
        }
        if self.path().as_deref() != Some(path) {
            self.location = Location::At(path.to_owned());
        }
        self.base.clone_from(&merged);
        self.config = merged;
        Ok(if is_new { Saving::Written(path.to_owned()) } else { Saving::NothingNew(path.to_owned()) })
    }
}

fn read(path: &Path) -> Result<(Config, Vec<Diagnostic>)> {
    let mut warnings = Vec::new();
    let config = Config::parse(&Disk.read_text(path, &mut warnings)?).map_err(|error| error.in_file(path))?;
    Ok((config, warnings))
}

/// A file that cannot be read whole, such as one from a newer version, would lose what is in it.
fn read_to_replace(path: &Path) -> Result<Config> {
    let whole = read(path).and_then(|(config, mut warnings)| warnings.pop().map_or(Ok(config), Err));
    whole.map_err(|fault| fault.with_severity(Severity::Error).with_consequence("the file was left as it is"))
}

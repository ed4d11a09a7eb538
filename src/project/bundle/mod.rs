//! A recording packed with what it needs of its level, to open on another machine at the same frame.
//!
//! A bundle's level is loaded through [`Memory`], so no path in it can reach the disk.

mod contents;
mod redaction;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::contents::BundleContents;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files::archive::Entries;
use crate::files::{self, Disk, Files, Memory, ScriptFacts, archive, versioned};
use crate::import::LevelAddress;
use crate::level::{Demo, Level, MapFile};
use crate::sim::Recording;
use crate::source::Source;

pub(crate) const BUNDLE_EXTENSION: &str = "tileprobe-bundle";
const FORMAT: versioned::Format = versioned::Format { noun: "bundle", code: Code::BadBundle, version: 2 };
pub(super) const MANIFEST: &str = "bundle.json";
const RECORDING: &str = "run.tileprobe";
const LEVEL_FOLDER: &str = "level/";
/// It is not there: a game with no level file sends only its frames.
const GAME_FOLDER: &str = "game/";

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frame: Option<usize>,
    /// Only in version 1: the sender's folder, where the level's files name one another by way of it.
    #[serde(default, skip_serializing)]
    root: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fingerprints: Option<Fingerprints>,
    /// Scripts that the level names and that were not sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    withheld: Vec<String>,
    #[serde(default, skip_serializing_if = "ScriptFacts::is_empty")]
    script_facts: ScriptFacts,
}

/// Files that were cut down are still the level that the run was recorded on.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fingerprints {
    packed: u32,
    original: u32,
}

pub(super) struct Bundle {
    path: PathBuf,
    pub recording: Recording,
    /// The frame to open at.
    pub frame: Option<usize>,
    /// Where the level's files seem to be.
    root: PathBuf,
    files: Memory,
    version: u32,
    fingerprints: Option<Fingerprints>,
}

/// A bundle that is ready to be written.
pub(crate) struct PackedBundle {
    pub bytes: Vec<u8>,
    /// The level's files, by their names in it.
    pub names: Vec<String>,
}

impl Bundle {
    /// A bundle may have any name.
    pub(super) fn is_at(path: &Path) -> bool {
        files::has_extension(path, &[BUNDLE_EXTENSION]) || archive::is_at(path)
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let entries =
            archive::unpack(&Disk.read_bytes(path)?, FORMAT.code).map_err(|error| error.in_file(path))?;
        Self::of(entries, path)
    }

    fn of(entries: Entries, path: &Path) -> Result<Self> {
        let text_of = |name: &str| {
            let missing = || {
                Diagnostic::new(FORMAT.code, format!("this is not a tileprobe bundle: it has no {name}"))
                    .in_file(path)
            };
            entries.get(name).map(|bytes| files::decode_text(bytes, encoding_rs::UTF_8).0).ok_or_else(missing)
        };
        let manifest: Manifest =
            FORMAT.parse(&text_of(MANIFEST)?).map_err(|error| error.in_file(&path.join(MANIFEST)))?;
        let recording =
            Recording::parse(&text_of(RECORDING)?).map_err(|error| error.in_file(&path.join(RECORDING)))?;

        let root = manifest.root.map_or_else(|| files::absolute(path), PathBuf::from);
        let mut files = Memory::default();
        // Version 1 holds the scripts themselves.
        if manifest.version > 1 {
            files.script_facts = Some(manifest.script_facts);
        }
        for name in manifest.withheld {
            files = files.with(root.join(name), Vec::new());
        }
        for (name, bytes) in entries {
            if let Some(name) = name.strip_prefix(LEVEL_FOLDER) {
                files = files.with(root.join(name), bytes);
            }
        }
        let Manifest { version, frame, fingerprints, .. } = manifest;
        Ok(Self { path: path.to_owned(), recording, frame, root, files, version, fingerprints })
    }

    pub(super) fn map_file(&self) -> Result<MapFile> {
        if let Some(demo) = Demo::at(Path::new(&self.recording.map))? {
            return MapFile::of_demo_level(demo, self.recording.level.clone());
        }
        if let Some(entry) = self.recording.map.strip_prefix(GAME_FOLDER)
            && !entry.contains(['/', '\\', ':'])
        {
            let mut file = MapFile::of_a_game(self.root.join(entry));
            file.bundle = Some(self.path.clone());
            return Ok(file);
        }
        let inside = |written: &str| {
            let path = written.strip_prefix(LEVEL_FOLDER).map(|name| self.root.join(name));
            let missing = || {
                Diagnostic::new(
                    FORMAT.code,
                    format!("its recording names {}, which is not in it", quoted(written)),
                )
                .in_file(&self.path)
            };
            path.filter(|path| self.files.exists(path)).ok_or_else(missing)
        };
        let address = LevelAddress {
            file: inside(&self.recording.map)?,
            name: self.recording.level.clone(),
            editor_project: self.recording.project.as_deref().map(inside).transpose()?,
        };
        let mut file = MapFile::load(&self.files, address)?;
        file.bundle = Some(self.path.clone());
        if let Some(known) = self.fingerprints.filter(|known| known.packed == file.fingerprint) {
            file.fingerprint = known.original;
        }
        Ok(file)
    }
}

impl BundleContents {
    pub(crate) fn of(file: &MapFile) -> Result<Self> {
        match &file.bundle {
            _ if file.demo.is_some() => Ok(Self::default()),
            _ if file.is_a_game => Ok(Self::of_a_game(file)),
            Some(path) => {
                let bundle = Bundle::read(path)?;
                Self::read(file, &bundle.files, (bundle.version > 1).then_some(&bundle.root))
            }
            None => Self::read(file, &Disk, None),
        }
    }
}

impl PackedBundle {
    /// `included` are the files that the user has asked for, of those that are [`BundleContents::held_back`].
    pub(crate) fn new(
        level: &Arc<Level>,
        mut recording: Recording,
        frame: Option<usize>,
        contents: &BundleContents,
        included: &BTreeSet<PathBuf>,
    ) -> Result<Self> {
        let file = &level.file;
        let parcel = contents.parcel(included).map_err(|error| error.in_file(file.path()))?;
        let entry_of = |path: &Path| Some(format!("{LEVEL_FOLDER}{}", parcel.redaction.name_of(path)?));
        if file.is_a_game {
            recording.map = format!("{GAME_FOLDER}{}", file.name());
        } else if file.demo.is_none() {
            recording.map = entry_of(file.path()).unwrap_or_default();
            recording.project = file.address.editor_project.as_deref().and_then(entry_of);
        }
        let names: Vec<String> = parcel.files.keys().cloned().collect();
        let is_sent = |script: &str| included.contains(&contents.project_folder.join(script));
        recording.hold_back(is_sent, |json| parcel.redaction.of_our_own(json));
        let level_entries =
            parcel.files.into_iter().map(|(name, bytes)| (format!("{LEVEL_FOLDER}{name}"), bytes));
        let mut entries: Entries = level_entries.collect();
        entries.insert(RECORDING.to_owned(), parcel.redaction.of_our_own(&recording.to_text()));

        let mut manifest = Manifest {
            version: FORMAT.version,
            frame,
            withheld: parcel.withheld,
            script_facts: contents.script_facts().clone(),
            ..Manifest::default()
        };
        entries.insert(MANIFEST.to_owned(), parcel.redaction.of_our_own(&versioned::to_text(&manifest)));
        let trial = Bundle::of(entries.clone(), Path::new("bundle"))?;
        let reopened = trial.map_file()?;
        let found: BTreeSet<PathBuf> = reopened.sources.iter().map(|path| files::absolute(path)).collect();
        if let Some(lost) = parcel.needed.iter().find(|name| !found.contains(&trial.root.join(name))) {
            let message = format!("{} would not be found among the packed files", quoted(lost));
            return Err(Diagnostic::new(FORMAT.code, message).in_file(file.path()));
        }
        if reopened.fingerprint != file.fingerprint {
            manifest.fingerprints =
                Some(Fingerprints { packed: reopened.fingerprint, original: file.fingerprint });
            entries.insert(MANIFEST.to_owned(), parcel.redaction.of_our_own(&versioned::to_text(&manifest)));
        }
        if !recording.has_its_world() {
            check_it_plays_the_same(level, &trial.recording, reopened)?;
        }
        Ok(Self { bytes: archive::pack(&entries)?, names })
    }
}

fn check_it_plays_the_same(level: &Arc<Level>, recording: &Recording, reopened: MapFile) -> Result<()> {
    let take = recording.take()?;
    let reopened = Arc::new(recording.level_on(Arc::new(reopened))?);
    let difference = Recording::new(level, &take, None)?.verify(&Source::model(&reopened), &take)?;
    let Some((_, Some(frame))) = difference else { return Ok(()) };
    let message = format!(
        "from the packed files the run would differ at frame {frame}; it may need a file that is held back"
    );
    Err(Diagnostic::new(FORMAT.code, message).in_file(level.file.path()))
}

//! A recording packed with every file that it needs, to open on another machine at the same frame.
//!
//! A bundle's level is loaded through [`Memory`], so no path in it can reach the disk.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files::archive::Entries;
use crate::files::{Disk, Files, Memory, archive, versioned};
use crate::import::LevelAddress;
use crate::level::{Demo, Level, MapFile};
use crate::sim::Recording;
use crate::{files, import};

pub(crate) const BUNDLE_EXTENSION: &str = "tileprobe-bundle";
const FORMAT: versioned::Format = versioned::Format { noun: "bundle", code: Code::BadBundle, version: 1 };
const MANIFEST: &str = "bundle.json";
const RECORDING: &str = "run.tileprobe";
const LEVEL_FOLDER: &str = "level/";

/// Each file's bytes, by its full path.
type Sources = std::collections::BTreeMap<PathBuf, Vec<u8>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frame: Option<usize>,
    /// The folder that the level's files came from. It is given only where they name one another by way of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    root: Option<String>,
}

pub(super) struct Bundle {
    path: PathBuf,
    pub recording: Recording,
    /// The frame to open at.
    pub frame: Option<usize>,
    /// Where the level's files seem to be.
    root: PathBuf,
    files: Memory,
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
        for (name, bytes) in entries {
            if let Some(name) = name.strip_prefix(LEVEL_FOLDER) {
                files = files.with(root.join(name), bytes);
            }
        }
        Ok(Self { path: path.to_owned(), recording, frame: manifest.frame, root, files })
    }

    pub(super) fn map_file(&self) -> Result<MapFile> {
        if let Some(demo) = Demo::at(Path::new(&self.recording.map))? {
            return MapFile::of_demo_level(demo, self.recording.level.clone());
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
        Ok(file)
    }
}

impl PackedBundle {
    pub(crate) fn new(
        level: &Level,
        mut recording: Recording,
        note: &str,
        frame: Option<usize>,
    ) -> Result<Self> {
        note.clone_into(&mut recording.note);
        let file = &level.file;
        let (sources, is_whole) = match &file.bundle {
            _ if file.demo.is_some() => (Sources::new(), true),
            Some(path) => sources_of(file, &Bundle::read(path)?.files)?,
            None => sources_of(file, &Disk)?,
        };

        let root = common_folder(sources.keys().map(PathBuf::as_path));
        let name_of = |path: &Path| format!("{LEVEL_FOLDER}{}", files::relative_to(path, &root));
        if file.demo.is_none() {
            recording.map = name_of(file.path());
            let editor_project = file.address.editor_project.as_deref().map(files::absolute);
            recording.project = editor_project
                .filter(|project| sources.contains_key(project))
                .map(|project| name_of(&project));
        }
        let mut entries: Entries = sources.into_iter().map(|(path, bytes)| (name_of(&path), bytes)).collect();
        let names: Vec<String> = entries.keys().map(|name| name[LEVEL_FOLDER.len()..].to_owned()).collect();
        entries.insert(RECORDING.to_owned(), recording.to_text().into_bytes());

        for root in [None, Some(root.to_string_lossy().replace('\\', "/"))] {
            let manifest = Manifest { version: FORMAT.version, frame, root };
            entries.insert(MANIFEST.to_owned(), versioned::to_text(&manifest).into_bytes());
            let trial = Bundle::of(entries.clone(), Path::new("bundle"))?;
            let reopened = trial.map_file()?;
            let found = reopened.sources.iter().filter(|path| trial.files.exists(path)).count();
            // A file that was left out may have counted in the fingerprint.
            if found == names.len() && (reopened.fingerprint == file.fingerprint || !is_whole) {
                return Ok(Self { bytes: archive::pack(&entries)?, names });
            }
        }
        let message = "the level does not read the same from the packed files; it may have been saved since it was opened";
        Err(Diagnostic::new(FORMAT.code, message).in_file(file.path()))
    }
}

/// Only pictures and the editor's own files, and whether that is all of them. A map can name any file on the disk, and
/// the bundle is for sending away.
fn sources_of(file: &MapFile, files: &dyn Files) -> Result<(Sources, bool)> {
    let is_a_picture = |path: &Path| {
        file.map.images.iter().any(|image| image.file.is_some() && image.path.as_deref() == Some(path))
    };
    let mut sources = Sources::new();
    let mut is_whole = true;
    for path in file.sources.iter().filter(|path| files.exists(path)) {
        if path == file.path() || is_a_picture(path) || import::is_of_a_level(files, path) {
            sources.insert(files::absolute(path), files.read_bytes(path)?.into_owned());
        } else {
            is_whole = false;
        }
    }
    Ok((sources, is_whole))
}

fn common_folder<'a>(mut paths: impl Iterator<Item = &'a Path>) -> PathBuf {
    let mut folder = paths.next().map(files::folder_of).unwrap_or_default();
    for path in paths {
        while !path.starts_with(&folder) && folder.pop() {}
    }
    folder
}

//! Which of a level's files go into a bundle, and which only when the user asks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::redaction::Redaction;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files::archive::Entries;
use crate::files::{self, Files, ScriptFacts};
use crate::import::Extract;
use crate::level::MapFile;

/// A folder with such a name holds only the levels of a game, whose art is beside it.
const LEVEL_FOLDER_NAMES: [&str; 8] =
    ["levels", "level", "maps", "map", "rooms", "stages", "tilemaps", "tiled"];
/// All that is below a folder with such a name is of one game.
const ASSET_FOLDER_NAMES: [&str; 3] = ["assets", "content", "resources"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeldBack {
    SourceCode,
    OutsidePicture,
    /// The level cannot be read without it.
    OutsideLevelFile,
}

impl HeldBack {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::SourceCode => "source code",
            Self::OutsidePicture => "a picture from outside the project",
            Self::OutsideLevelFile => "needed, but outside the project",
        }
    }
}

/// Every path in it is a full one.
#[derive(Default)]
pub(crate) struct BundleContents {
    pub project_folder: PathBuf,
    /// These go in only when they are asked for.
    pub held_back: BTreeMap<PathBuf, HeldBack>,
    extract: Extract,
    /// The whole text of each file that has source code.
    code: BTreeMap<PathBuf, Vec<u8>>,
}

/// What is sent of a level, by names that tell nothing of where the sender keeps it.
pub(super) struct Parcel {
    pub files: Entries,
    /// Those of them that the level is read from.
    pub needed: Vec<String>,
    pub withheld: Vec<String>,
    pub redaction: Redaction,
}

impl BundleContents {
    pub(super) fn read(file: &MapFile, files: &dyn Files, project_folder: Option<&PathBuf>) -> Result<Self> {
        let mut extract = (file.importer.extract)(files, &file.address)?;
        if file.is_on_disk() && extract.fingerprint != file.fingerprint {
            let message =
                "the level has been saved since it was opened, so its files are not those of the run";
            return Err(Diagnostic::new(Code::BadBundle, message).in_file(file.path()));
        }
        for list in [&mut extract.texts, &mut extract.pictures] {
            *list = std::mem::take(list)
                .into_iter()
                .map(|(path, bytes)| (files::absolute(&path), bytes))
                .collect();
        }
        let map = files::absolute(file.path());
        let project_folder = project_folder.or(extract.project_folder.as_ref());
        let project_folder =
            project_folder.map_or_else(|| folder_around(&map), |folder| files::absolute(folder));

        // A link may lead out of the project too.
        let real = |path: &Path| match path.canonicalize() {
            Ok(real) if file.is_on_disk() => real,
            _ => path.to_owned(),
        };
        let real_folders = [real(&project_folder), real(&files::folder_of(&map))];
        let is_outside = |path: &&PathBuf| {
            **path != map && !real_folders.iter().any(|folder| is_within(folder, &real(path)))
        };
        let mut held_back = BTreeMap::new();
        let mut code = BTreeMap::new();
        for path in &extract.source_code {
            held_back.insert(files::absolute(path), HeldBack::SourceCode);
            code.insert(files::absolute(path), files.read_bytes(path)?.into_owned());
        }
        for (list, why) in
            [(&extract.pictures, HeldBack::OutsidePicture), (&extract.texts, HeldBack::OutsideLevelFile)]
        {
            for path in list.keys().filter(is_outside) {
                held_back.insert(path.clone(), why);
                // Asking for it as a file that is needed is not asking for its code.
                code.remove(path);
            }
        }
        Ok(Self { project_folder, held_back, extract, code })
    }

    pub(super) fn of_a_game(file: &MapFile) -> Self {
        Self { project_folder: files::folder_of(&files::absolute(file.path())), ..Self::default() }
    }

    pub(super) fn script_facts(&self) -> &ScriptFacts {
        &self.extract.script_facts
    }

    pub(super) fn parcel(&self, included: &BTreeSet<PathBuf>) -> Result<Parcel> {
        let is_sent = |path: &PathBuf| !self.held_back.contains_key(path) || included.contains(path);
        let lacking =
            self.held_back.iter().find(|(path, why)| **why == HeldBack::OutsideLevelFile && !is_sent(path));
        if let Some((path, _)) = lacking {
            let name = quoted(&files::relative_to(path, &self.project_folder));
            let message = format!(
                "the level needs {name}, which is outside the project, and is sent only if you include it"
            );
            return Err(Diagnostic::new(Code::BadBundle, message));
        }
        let mut texts: BTreeMap<_, _> = self.extract.texts.iter().collect();
        texts.extend(self.code.iter().filter(|(path, _)| is_sent(path)));
        let pictures: BTreeMap<_, _> =
            self.extract.pictures.iter().filter(|(path, _)| is_sent(path)).collect();
        let scripts = self.extract.named_scripts.iter().map(|path| files::absolute(path));
        let withheld: Vec<PathBuf> = scripts.filter(|path| !texts.contains_key(path)).collect();

        let paths = texts.keys().chain(pictures.keys()).copied().chain(&withheld);
        let redaction = Redaction::new(&self.project_folder, paths);
        let name_of = |path: &PathBuf| redaction.name_of(path).unwrap_or_default().to_owned();
        let needed = self.extract.texts.keys().chain(pictures.keys().copied()).map(name_of).collect();
        let mut files: Entries = texts
            .into_iter()
            .map(|(path, bytes)| (name_of(path), redaction.of_a_text(path, bytes)))
            .collect();
        for (path, bytes) in pictures {
            files.insert(name_of(path), redaction.of_a_picture(path, bytes)?);
        }
        Ok(Parcel { files, needed, withheld: withheld.iter().map(name_of).collect(), redaction })
    }
}

/// What counts as the project of a map whose editor has none.
fn folder_around(map: &Path) -> PathBuf {
    let own = files::folder_of(map);
    let is_named = |folder: &Path, names: &[&str]| {
        names.iter().any(|known| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(known)))
    };
    let of_assets = own.ancestors().find(|folder| is_named(folder, &ASSET_FOLDER_NAMES));
    let above_the_levels = if is_named(&own, &LEVEL_FOLDER_NAMES) { own.parent() } else { None };
    of_assets
        .into_iter()
        .chain(above_the_levels)
        .find(|folder| !is_too_wide(folder))
        .unwrap_or(&own)
        .to_owned()
}

/// Whether it is the user's home, a folder above that, or a whole disk.
fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none() || std::env::home_dir().is_some_and(|home| home.starts_with(folder))
}

fn is_within(folder: &Path, file: &Path) -> bool {
    if is_too_wide(folder) { file.parent() == Some(folder) } else { file.starts_with(folder) }
}

//! An editor's files, read into a [`Map`]. No other module names a file format.

#[cfg(test)]
mod damage;
mod godot;
mod images;
mod importer;
mod intake;
mod ldtk;
pub(crate) mod limits;
mod lines;
mod numbering;
mod overlaps;
mod tiled;
mod value_count;

use std::path::{Path, PathBuf};

pub(crate) use godot::{PropertyHolder, PropertyLine, line_of_a_property, main_scene_of};
pub(crate) use importer::{
    EditorWords, Extract, FilePlace, Imported, Importer, LevelAddress, ListedLevel, Scope,
};

use crate::diagnostic::{Code, Diagnostic, Result, quoted, unknown_word};
use crate::files::{Files, has_extension, remembered};

/// A new source of levels is a folder beside `tiled`, and an entry here. The first takes any file that no other claims.
pub(crate) static IMPORTERS: [&Importer; 3] = [&tiled::IMPORTER, &godot::IMPORTER, &ldtk::IMPORTER];

/// The importer to try on this file, whether or not it holds a level.
pub(crate) fn importer_for(files: &dyn Files, path: &Path) -> &'static Importer {
    IMPORTERS[1..].iter().find(|importer| importer.owns(files, path)).unwrap_or(&IMPORTERS[0])
}

pub(crate) fn holds_levels(files: &dyn Files, path: &Path) -> bool {
    IMPORTERS.iter().any(|importer| importer.holds_levels(files, path))
}

/// Whether its name alone shows that it holds levels.
pub(crate) fn is_named_as_a_level(path: &Path) -> bool {
    IMPORTERS.iter().any(|importer| has_extension(path, importer.level_extensions))
}

/// The editor that this file belongs to, if it is one of an editor's.
pub(crate) fn owner_of(files: &dyn Files, path: &Path) -> Option<&'static Importer> {
    IMPORTERS.iter().copied().find(|importer| importer.owns(files, path))
}

pub(crate) fn levels_in(files: &dyn Files, path: &Path) -> Result<Vec<ListedLevel>> {
    (importer_for(files, path).list)(files, path)
}

/// The address by which the level's importer knows it. A name may lead to another file.
pub(crate) fn locate(files: &dyn Files, address: LevelAddress) -> Result<LevelAddress> {
    let importer = importer_for(files, &address.file);
    if address.name.is_none() && !has_extension(&address.file, importer.index_extensions) {
        return Ok(address);
    }
    let levels = match &address.name {
        Some(_) => remembered(files, &address.file, || levels_in(files, &address.file)),
        None => levels_in(files, &address.file).into(),
    };
    let levels = Result::as_ref(&levels).map_err(Clone::clone)?;
    let found = match &address.name {
        Some(name) => named(levels, name),
        None => levels.first().ok_or_else(|| "there is no level in it".to_owned()),
    };
    let found =
        found.map_err(|message| Diagnostic::new(Code::UnreadableFile, message).in_file(&address.file))?;
    Ok(LevelAddress { editor_project: address.editor_project, ..found.address.clone() })
}

/// A name may leave out its folders and its extension, and have any letter case, as long as that picks one level.
pub(crate) fn named<'a>(levels: &'a [ListedLevel], name: &str) -> Result<&'a ListedLevel, String> {
    if let Some(level) = levels.iter().find(|level| level.name == name) {
        return Ok(level);
    }
    let wanted = name.trim_start_matches("res://").replace('\\', "/").to_lowercase();
    let is_meant = |level: &&ListedLevel| {
        let full = PathBuf::from(level.name.to_lowercase());
        full.ends_with(&wanted) || full.with_extension("").ends_with(&wanted)
    };
    match levels.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => Err(unknown_word("level", name, levels.iter().map(|level| level.name.as_str()))),
        [first, second, ..] => {
            Err(format!("{} could be {} or {}", quoted(name), quoted(&first.name), quoted(&second.name)))
        }
    }
}

/// The file that lists the levels of the editor's project that this file is in.
pub(crate) fn index_around(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    (importer_for(files, path).project_file)(files, path)
}

/// The same for a folder, where that file is directly in it.
pub(crate) fn index_in(files: &dyn Files, folder: &Path) -> Option<PathBuf> {
    files.list(folder).into_iter().map(|name| folder.join(name)).find(|path| is_an_index(path))
}

/// Whether it only lists levels.
pub(crate) fn is_an_index(path: &Path) -> bool {
    IMPORTERS.iter().any(|importer| has_extension(path, importer.index_extensions))
}

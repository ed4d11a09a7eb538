//! Tiled's files. JSON, XML and Lua are all parsed into one raw tree (`raw`), and one reader turns that into the model.

mod join;
mod locate;
mod raw;
mod read;
#[cfg(test)]
mod tests;

use super::EditorWords;
use crate::diagnostic::quoted;
use crate::map::{Map, TileRef};
use std::path::Path;

use self::read::world;
use super::importer::{Extract, Imported, Importer, LevelAddress, ListedLevel};
use crate::diagnostic::Result;
use crate::files::{self, Files, has_extension};

pub(super) static IMPORTER: Importer = Importer {
    editor: "Tiled",

    level_extensions: &["tmx", "tmj"],
    other_extensions: &["tsx", "tsj", "tx", "tj", "world", "tiled-project"],
    index_extensions: &[],
    shared_extensions: &[world::EXTENSION, "json", "xml", "lua", "js"],
    looks_like_a_level: read::looks_like_a_map,
    looks_like_its_own: read::is_tiled_file,
    list,
    project_file: |_, _| None,
    is_passed_over: |_, _, _| false,
    load: load_level,
    extract,
    words: EditorWords { tile: tile_in_words, layer: |layer| &layer.name, position: "X, Y" },
    locate: locate::locate,
};

fn tile_in_words(map: &Map, tile: TileRef) -> String {
    format!("tile {} of {}", tile.id, quoted(&map.tilesets[tile.tileset].name))
}

fn load_level(files: &dyn Files, address: &LevelAddress) -> Result<Imported> {
    if has_extension(&address.file, &[world::EXTENSION]) {
        return world::load(files, address);
    }
    read::load(files, &address.file, address.editor_project.as_deref())
}

fn extract(files: &dyn Files, address: &LevelAddress) -> Result<Extract> {
    let mut extract =
        Extract::of(files, &load_level(files, address)?, |path| read::is_tiled_file(files, path))?;
    for (path, bytes) in &mut extract.texts {
        if has_extension(path, &["tiled-project"]) || address.editor_project.as_ref() == Some(path) {
            *bytes = read::only_the_types(bytes);
            let folder = files::folder_of(path);
            if files::absolute(&address.file).starts_with(&folder) {
                extract.project_folder = Some(folder);
            }
        }
    }
    Ok(extract)
}

fn list(files: &dyn Files, path: &Path) -> Result<Vec<ListedLevel>> {
    if has_extension(path, &[world::EXTENSION]) {
        world::list(files, path)
    } else {
        Ok(vec![ListedLevel::of(path)])
    }
}

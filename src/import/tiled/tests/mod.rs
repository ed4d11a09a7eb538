mod bad_input;
mod custom_types;
mod exports;
mod formats;
mod mutations;
mod real_files;
mod references;
mod worlds;

use std::path::Path;

use super::Imported;
use super::read::load;
use crate::testing::files;

/// Loads the first of these files.
fn loaded(texts: &[(&str, &str)]) -> Imported {
    load(&files(texts), Path::new(texts[0].0), None).unwrap()
}

fn codes(loaded: &Imported) -> Vec<&'static str> {
    loaded.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

fn gids(loaded: &Imported) -> Vec<u32> {
    loaded.map.layers[0].tiles().unwrap().values().iter().map(|gid| gid.0).collect()
}

//! The Godot game that a newcomer can record: the ridge demo, with a dash that has a bug.
//!
//! Godot needs real files, and the user may mend them, so it is unpacked into their data folder once.

use std::path::{Path, PathBuf};

#[cfg(not(test))]
use dirs::data_dir;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{self, Files};
use crate::level::built_in_files;
#[cfg(test)]
use crate::testing::user_folder as data_dir;

pub(crate) const SAMPLE_GAME: &str = "demo:dash";
const LEVEL: &str = "levels/foothills.tscn";
const OF_THE_RIDGE: [&str; 10] = [
    LEVEL,
    "level.tscn",
    "player.tscn",
    "gem.tscn",
    "spikes.tscn",
    "flag.tscn",
    "terrain.tres",
    "terrain.png",
    "props.png",
    "mountains.png",
];
const ITS_OWN: [(&str, &[u8]); 2] = [
    ("player.gd", include_bytes!("../../assets/demo/dash/player.gd")),
    ("project.godot", include_bytes!("../../assets/demo/dash/project.cfg")),
];

/// Any other path is given back as it is.
pub(crate) fn with_the_sample_unpacked(path: &Path) -> Result<PathBuf> {
    if path != Path::new(SAMPLE_GAME) {
        return Ok(path.to_owned());
    }
    let no_folder =
        || Diagnostic::new(Code::UnwritableFile, "this user has no data folder to unpack the demo in");
    let folder = data_dir().ok_or_else(no_folder)?.join("tileprobe").join("dash-demo");
    std::fs::create_dir_all(folder.join("levels"))
        .map_err(|error| Diagnostic::new(Code::UnwritableFile, error.to_string()).in_file(&folder))?;
    let built_in = built_in_files();
    for name in OF_THE_RIDGE {
        files::write_if_new(&folder.join(name), &built_in.read_bytes(&Path::new("demo/ridge").join(name))?)?;
    }
    for (name, bytes) in ITS_OWN {
        files::write_if_new(&folder.join(name), bytes)?;
    }
    Ok(folder.join(LEVEL))
}

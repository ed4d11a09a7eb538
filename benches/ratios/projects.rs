//! Checking a project of 1,000 levels against one of 100, from each editor.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tileprobe::workloads;

use super::{Outcome, race, report};

/// It fills a copy of the demos' folder with this many levels, and gives the folder to check.
type Maker = fn(&Path, usize) -> Outcome<PathBuf>;

pub(super) fn check(folder: &Path) -> Outcome {
    for (editor, make) in [("Tiled", maps as Maker), ("LDtk", one_file), ("Godot", scenes)] {
        let [large, small] = [1000, 100]
            .map(|count| make(&copy_of_the_demos(&folder.join(format!("{editor}-{count}")))?, count));
        let checked = |folder: &Path, count: usize| {
            let found = workloads::check(folder)?;
            if found < count { Err(format!("only {found} levels were checked").into()) } else { Ok(()) }
        };
        let large = large?;
        let small = small?;
        let times = race(3, [&mut || checked(&large, 1000), &mut || checked(&small, 100)])?;
        report(&format!("check a {editor} project: 1,000 levels / 100"), times);
    }
    Ok(())
}

fn copy_of_the_demos(folder: &Path) -> Outcome<PathBuf> {
    for entry in walkdir::WalkDir::new("assets/demo") {
        let source = entry?.into_path();
        let copy = folder.join(source.strip_prefix("assets/demo")?);
        if source.is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(source, copy)?;
        }
    }
    Ok(folder.to_owned())
}

/// They are all rooms of one world.
fn maps(demos: &Path, count: usize) -> Outcome<PathBuf> {
    let folder = demos.join("keep");
    for number in 3..count {
        fs::copy(
            folder.join("gate.tmj"),
            folder.join(format!("tower_{}_{}.tmj", 1 + number % 32, number / 32)),
        )?;
    }
    Ok(folder)
}

fn scenes(demos: &Path, count: usize) -> Outcome<PathBuf> {
    let levels = demos.join("ridge/levels");
    for number in 2..count {
        fs::copy(levels.join("summit.tscn"), levels.join(format!("{number}.tscn")))?;
    }
    Ok(demos.join("ridge"))
}

fn one_file(demos: &Path, count: usize) -> Outcome<PathBuf> {
    let path = demos.join("caverns.ldtk");
    let mut project: Value = serde_json::from_slice(&fs::read(&path)?)?;
    let copy = |number: usize| {
        let mut level = project["levels"][0].clone();
        level["identifier"] = json!(format!("Room_{number}"));
        level["worldX"] = json!(number % 32 * 384);
        level["worldY"] = json!(number / 32 * 192);
        level
    };
    project["levels"] = (0..count).map(copy).collect();
    fs::write(&path, project.to_string())?;
    Ok(path)
}

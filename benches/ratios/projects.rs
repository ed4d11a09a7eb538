//! Ten times the levels in a project, and ten times the things in a level.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tileprobe::{Level, workloads};

use super::{Outcome, kept, race, report};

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

/// Each has a name of its own, and so a rule of its own.
pub(super) fn coins(folder: &Path) -> Outcome {
    let project = copy_of_the_demos(&folder.join("coins"))?.join("ridge");
    fs::copy(project.join("gem.tscn"), project.join("thing.tscn"))?;
    let write = |count: usize| -> Outcome<PathBuf> {
        let mut scene = "[gd_scene format=3]\n\
            [ext_resource type=\"PackedScene\" path=\"res://thing.tscn\" id=\"coin\"]\n\
            [node name=\"Level\" type=\"Node2D\"]\n"
            .to_owned();
        for number in 0..count {
            scene += &format!("[node name=\"Coin{number}\" parent=\".\" instance=ExtResource(\"coin\")]\n");
            scene += &format!("position = Vector2({}, {})\n", number % 500 * 32, number / 500 * 32);
        }
        let path = project.join(format!("coins-{count}.tscn"));
        fs::write(&path, scene)?;
        Ok(path)
    };
    let large = write(10_000)?;
    let small = write(1000)?;
    let times = race(5, [&mut || kept(Level::open(&large)), &mut || kept(Level::open(&small))])?;
    report("open a Godot scene: 10,000 instanced coins / 1,000", times);
    let times = race(3, [&mut || kept(workloads::check(&large)), &mut || kept(Level::open(&large))])?;
    report("the larger scene: check / only opening it", times);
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

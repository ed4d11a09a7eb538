//! What the fuzzer and the seeded mutation tests both run: read, build, lint, play and draw. Errors are fine; panics are not.

use std::sync::Arc;

use crate::files::Memory;
use crate::import::LevelAddress;
use crate::judge::write_csv;
use crate::level::rules::Rulebook;
use crate::level::{Level, MapFile};
use crate::lint::lint;
use crate::map::Artwork;
use crate::physics::settings::key;
use crate::scene::{MapStyle, RenderOptions, render};
use crate::sim::{Script, Take};

/// Reads `bytes` as a map, and also as every file that the seeds refer to.
#[cfg(fuzzing)]
pub fn map(bytes: &[u8]) {
    let files = ["map", "t.tsx", "t.tx"]
        .iter()
        .fold(Memory::default(), |files, name| files.with(name, bytes.to_vec()));
    exercise(&files, "map");
}

/// Reads `bytes` as the level that has this name, and as every other file of its kind that the seeds refer to.
#[cfg(fuzzing)]
pub fn source(bytes: &[u8], name: &str) {
    let names = [name, "inner.tscn", "terrain.tres", "player.gd", "project.godot", "a/One.ldtkl"];
    let files = names.iter().fold(Memory::default(), |files, name| files.with(name, bytes.to_vec()));
    let files = files.with("gate.tmj", include_bytes!("../assets/demo/keep/gate.tmj").as_slice());
    exercise(&files, name);
}

/// Reads `text` as an input script, and checks that it prints as something that reads back the same.
pub fn script(text: &str) {
    if let Ok(script) = Script::parse(text, 0.25) {
        let printed = script.steps(0.25).map(|step| step.to_string()).collect::<Vec<_>>().join("\n");
        assert_eq!(Script::parse(&printed, 0.25), Ok(script));
    }
}

/// Reads `text` as a game's trace, and holds it against a demo level.
#[cfg(fuzzing)]
pub fn trace(text: &str) {
    use std::path::Path;

    use crate::fit::{GameTrace, TraceReport};
    use crate::level::Demo;
    static LEVEL: std::sync::OnceLock<Option<Arc<Level>>> = std::sync::OnceLock::new();
    let load =
        || Level::new(Arc::new(crate::level::MapFile::of_demo(Demo::named("meadow")?)?), Rulebook::default());
    let (Some(level), Ok(trace)) =
        (LEVEL.get_or_init(|| load().ok().map(Arc::new)), GameTrace::parse(text, Path::new("log")))
    else {
        return;
    };
    if let Ok((report, game)) =
        TraceReport::new(level, &Default::default(), Arc::new(trace), Default::default(), &Default::default())
    {
        report.findings(&game);
    }
}

/// Reads a recording's text and, after a zero byte, one block of its frames as that is before it is packed.
#[cfg(fuzzing)]
pub fn recording(bytes: &[u8]) {
    use std::io::Write;

    use base64::Engine;
    let mut parts = bytes.splitn(2, |byte| *byte == 0);
    let Some(Ok(text)) = parts.next().map(str::from_utf8) else { return };
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    let _ = packer.write_all(parts.next().unwrap_or_default());
    let line = base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap_or_default());
    let Ok(recording) = crate::sim::Recording::parse(&text.replace("FRAMES", &line)) else { return };
    let _ = recording.entrance_to_its_end();
    if let Ok(Some((game, _))) = recording.recorded_game() {
        game.all_facts().for_each(|facts| ask_about(&facts));
    }
}

/// Reads each line of `text` as a game's answer to a step.
#[cfg(fuzzing)]
pub fn replies(text: &str) {
    crate::source::game::facts_in(text).iter().for_each(ask_about);
}

#[cfg(fuzzing)]
fn ask_about(facts: &crate::live::FrameFacts) {
    for thing in facts.world.things() {
        thing.shapes_near(thing.bounds).count();
    }
    facts.player_move();
}

/// Hooks `text` as a Godot script, and checks that each line keeps its number.
#[cfg(fuzzing)]
pub fn gdscript(text: &str) {
    assert_eq!(crate::project::hooked_alone(text).lines().count(), text.lines().count());
}

/// Returns whether the map opened.
pub(crate) fn exercise(files: &Memory, path: &str) -> bool {
    let opened = MapFile::load(files, LevelAddress::of(path))
        .and_then(|file| Level::new(Arc::new(file), Rulebook::default()));
    let Ok(level) =
        opened.map(Arc::new).inspect_err(|error| assert!(error.file.is_some(), "names no file: {error}"))
    else {
        return false;
    };
    let artwork = Artwork::decode(&level.file.map);
    for solver in ["tiles", "box2d", "godot"] {
        let mut take = Take {
            script: Script::parse("4 right; 3 left jump; 3 down", 1.0 / 60.0).unwrap_or_default(),
            ..Take::default()
        };
        let _ = take.overrides.parse(key::solver, solver);
        let _ = lint(&level, &artwork, &take.overrides, &Default::default());
        let _ = write_csv(
            &crate::source::Source::model(&level),
            &take,
            Default::default(),
            &mut std::io::sink(),
            |_, _| {},
        );
    }
    let scale = 64.0 / level.file.map.bounds().size().max_element().max(64.0);
    let options = RenderOptions {
        scale,
        layers: Vec::new(),
        style: MapStyle::Art,
        has_collision_overlay: true,
        has_background: false,
    };
    let _ = render(&level, &artwork, &options);
    true
}

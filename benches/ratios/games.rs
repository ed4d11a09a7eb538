//! Real games against our share of a hunt, and against our models. `TILEPROBE_ENGINES` is a folder that `.ci/engines` has set up.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use std::sync::Arc;

use serde_json::json;
use tileprobe::{Level, workloads};

use crate::{Outcome, kept, race, report};

/// The peer is the game alone, with the same requests waiting in a file and its replies thrown away.
pub(super) fn overhead(folder: &Path) -> Outcome {
    let Some(engines) = std::env::var_os("TILEPROBE_ENGINES").map(PathBuf::from) else { return Ok(()) };
    for (engine, trials) in [("godot", 1000), ("phaser", 4000), ("python", 4000), ("love", 4000)] {
        let [short_hunt, short_alone] = hunt_and_game_alone(&engines, engine, 1, folder)?;
        let [hunt, alone] = hunt_and_game_alone(&engines, engine, trials, folder)?;
        report(
            &format!("{trials} trials of the {engine} game: hunted / alone"),
            [hunt - short_hunt, alone - short_alone],
        );
        report("  measuring it and aiming, once: hunted / alone", [short_hunt, short_alone]);
    }
    Ok(())
}

fn hunt_and_game_alone(engines: &Path, engine: &str, trials: usize, folder: &Path) -> Outcome<[f64; 2]> {
    let level = level_of(engines, engine);
    let game = engines.join(format!("play-{engine}"));
    let requests = folder.join(format!("{engine}-{trials}.jsonl"));
    hunt(&level, trials, &format!("tee -a '{}' | '{}'", requests.display(), game.display()))?;
    let mut alone = || answers(&game, &requests);
    race(2, [&mut || hunt(&level, trials, &format!("'{}'", game.display())), &mut alone])
}

/// The real engine has its requests waiting in a file, and the time that it takes to start is taken off.
pub(super) fn models(folder: &Path) -> Outcome {
    const ROUNDS: usize = 100;
    const KEYS: [(usize, &[&str]); 6] = [
        (50, &["right"]),
        (12, &["right", "jump"]),
        (40, &["right"]),
        (20, &[]),
        (60, &["left"]),
        (18, &["left", "jump"]),
    ];
    let Some(engines) = std::env::var_os("TILEPROBE_ENGINES").map(PathBuf::from) else { return Ok(()) };
    let script = KEYS.map(|(frames, keys)| format!("{frames} {};", keys.join(" "))).concat().repeat(ROUNDS);
    let steps =
        KEYS.map(|(frames, keys)| json!({ "do": "step", "frames": frames, "keys": keys, "dt": 1.0 / 60.0 }));
    let steps = steps.map(|step| format!("{step}\n")).concat().repeat(ROUNDS);
    let frames = (ROUNDS * KEYS.iter().map(|(frames, _)| frames).sum::<usize>()) as f64;
    for engine in ["godot", "phaser", "bump"] {
        let game = engines.join(format!("play-{engine}"));
        if !game.exists() {
            println!("{} is not there, so {engine} is left out.", game.display());
            continue;
        }
        let path = level_of(&engines, engine);
        let hello = json!({ "do": "hello", "protocol": 1, "level": path });
        let start = format!("{hello}\n{}\n", json!({ "do": "reset", "at": null }));
        std::fs::write(folder.join("start"), &start)?;
        std::fs::write(folder.join("steps"), start + &steps)?;
        let answer = |name: &str| answers(&game, &folder.join(name));
        let level = Arc::new(Level::open(path)?);
        let mut model = || kept(workloads::play_under(&level, engine, &script));
        let [whole, start, model] = race(3, [&mut || answer("steps"), &mut || answer("start"), &mut model])?;
        report(
            &format!("a step of {engine}: the real engine / our model"),
            [(whole - start) / frames, model / frames],
        );
    }
    Ok(())
}

fn level_of(engines: &Path, engine: &str) -> PathBuf {
    engines.join(if engine == "godot" { "games/godot/level.tscn" } else { "games/level.tmj" })
}

fn hunt(level: &Path, trials: usize, game: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tileprobe"));
    succeeds(command.arg("hunt").arg(level).args([
        "--threads",
        "1",
        "--trials",
        &trials.to_string(),
        "--game",
        game,
    ]))
}

fn answers(game: &Path, requests: &Path) -> Outcome {
    succeeds(Command::new(game).env("TILEPROBE", "1").stdin(std::fs::File::open(requests)?))
}

fn succeeds(command: &mut Command) -> Outcome {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} ended with {status}").into()) }
}

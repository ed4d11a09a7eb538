//! Real games against our share of a hunt, and against our models. `TILEPROBE_ENGINES` is a folder that `.ci/engines` has set up.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use serde_json::json;
use tileprobe::{Level, workloads};

use crate::exploring::processor_s;
use crate::{Outcome, kept, race, report};

/// Processor time in a hunt: ours, and that of all else on the machine. Only Linux tells it.
pub(super) fn overhead(folder: &Path) -> Outcome {
    let Some(engines) = std::env::var_os("TILEPROBE_ENGINES").map(PathBuf::from) else { return Ok(()) };
    let listed = std::env::var_os("TILEPROBE_OTHER_GAMES").map(std::fs::read_to_string).transpose()?;
    let mut games: Vec<Vec<String>> =
        listed.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default();
    let in_words = |path: PathBuf| path.to_string_lossy().into_owned();
    games.push(vec![
        in_words(level_of(&engines, "godot")),
        "--godot".into(),
        in_words(engines.join("bin/godot")),
    ]);
    for game in games {
        let start = |command: &str, more: &[&str]| {
            let mut program = Command::new(env!("CARGO_BIN_EXE_tileprobe"));
            program
                .arg(command)
                .args(&game)
                .args(more)
                .env("XDG_CACHE_HOME", folder)
                .env("XDG_CONFIG_HOME", folder);
            program.stdout(Stdio::null()).stderr(Stdio::null()).spawn()
        };
        succeeds(start("info", &[])?)?;
        let before = processor_s("self").ok_or("this system tells no processor time")?;
        let mut hunt = start("hunt", &["--budget", "20000", "--trials", "100"])?;
        let mut after = before;
        while hunt.try_wait()?.is_none() {
            after = processor_s(&hunt.id().to_string()).unwrap_or(after);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        report(
            &format!("a hunt of {}: our time / the game's", game[0]),
            [after[0], after[1] - before[1] - after[0]],
        );
    }
    Ok(())
}

/// The real engine is timed with its requests waiting in a file, and asked for a frame at a time. Its start-up is taken off.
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
    let frames = (ROUNDS * KEYS.iter().map(|(frames, _)| frames).sum::<usize>()) as f64;
    for engine in ["godot", "bump"] {
        let game = engines.join(format!("play-{engine}"));
        if !game.exists() {
            println!("{} is not there, so {engine} is left out.", game.display());
            continue;
        }
        let step = |frames: usize, keys: &[&str]| {
            let keys: Vec<&str> = keys.iter().map(|key| control_of(engine, key)).collect();
            format!("{}\n", json!({ "do": "step", "frames": frames, "keys": keys, "dt": 1.0 / 60.0 }))
        };
        let steps = KEYS.map(|(frames, keys)| step(frames, keys)).concat().repeat(ROUNDS);
        let single_steps = KEYS.map(|(frames, keys)| step(1, keys).repeat(frames)).concat().repeat(ROUNDS);
        let path = level_of(&engines, engine);
        let hello = json!({ "do": "hello", "protocol": 1, "level": path });
        let start = format!("{hello}\n{}\n", json!({ "do": "reset", "at": null }));
        std::fs::write(folder.join("start"), &start)?;
        std::fs::write(folder.join("steps"), start.clone() + &steps)?;
        let answer = |name: &str| answers(&game, &folder.join(name));
        let level = Arc::new(Level::open(path)?);
        let mut model = || kept(workloads::play_under(&level, engine, &script));
        let one_by_one = start + &single_steps;
        let mut in_turns = || converse(&game, &one_by_one);
        let [whole, started, asked_in_turns, model] =
            race(3, [&mut || answer("steps"), &mut || answer("start"), &mut in_turns, &mut model])?;
        report(
            &format!("a step of {engine}: the real engine / our model"),
            [(whole - started) / frames, model / frames],
        );
        report("  asked for a frame at a time", [(asked_in_turns - started) / frames, model / frames]);
    }
    Ok(())
}

/// Godot's adapter takes the game's own keys.
fn control_of<'a>(engine: &str, key: &'a str) -> &'a str {
    match (engine, key) {
        ("godot", "right") => "key:Right",
        ("godot", "left") => "key:Left",
        ("godot", "jump") => "key:Space",
        _ => key,
    }
}

fn level_of(engines: &Path, engine: &str) -> PathBuf {
    engines.join(if engine == "godot" { "games/godot/level.tscn" } else { "games/level.tmj" })
}

fn answers(game: &Path, requests: &Path) -> Outcome {
    let mut command = Command::new(game);
    command.env("TILEPROBE", "1").stdin(std::fs::File::open(requests)?);
    succeeds(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
}

/// Each request waits for the reply to the last, as when somebody is playing.
fn converse(game: &Path, requests: &str) -> Outcome {
    let mut process = Command::new(game)
        .env("TILEPROBE", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut input = process.stdin.take().ok_or("the game has no input")?;
    let output = BufReader::new(process.stdout.take().ok_or("the game has no output")?);
    let mut replies = output.lines().map_while(Result::ok).filter(|line| line.starts_with("tileprobe "));
    for request in requests.split_inclusive('\n') {
        input.write_all(request.as_bytes())?;
        let reply = replies.next().ok_or("the game did not answer")?;
        // A refusal is quick, and would pass for a fast step.
        if reply.starts_with("tileprobe {\"error\"") {
            return Err(reply.into());
        }
    }
    drop(input);
    succeeds(process)
}

fn succeeds(mut process: Child) -> Outcome {
    let status = process.wait()?;
    if status.success() { Ok(()) } else { Err(format!("a game or its hunt ended with {status}").into()) }
}

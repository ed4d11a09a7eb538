//! Our share of the time when a real game is hunted. `TILEPROBE_ENGINES` is a folder that `.ci/engines` has set up.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Outcome, race, report};

/// The peer is the game alone, with the same requests waiting in a file and its replies thrown away.
pub fn overhead(folder: &Path) -> Outcome {
    let Some(engines) = std::env::var_os("TILEPROBE_ENGINES").map(PathBuf::from) else { return Ok(()) };
    for engine in ["godot", "phaser", "python", "love"] {
        let level =
            engines.join(if engine == "godot" { "games/godot/level.tscn" } else { "games/level.tmj" });
        let game = engines.join(format!("play-{engine}"));
        let requests = folder.join(format!("{engine}.jsonl"));
        hunt(&level, &format!("tee -a '{}' | '{}'", requests.display(), game.display()))?;
        let mut alone = || succeeds(Command::new(&game).stdin(std::fs::File::open(&requests)?));
        let times = race(2, [&mut || hunt(&level, &format!("'{}'", game.display())), &mut alone])?;
        report(&format!("a whole hunt of the {engine} game / the game alone"), times);
    }
    Ok(())
}

fn hunt(level: &Path, game: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tileprobe"));
    succeeds(command.arg("hunt").arg(level).args(["--threads", "1", "--trials", "2000", "--game", game]))
}

fn succeeds(command: &mut Command) -> Outcome {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} ended with {status}").into()) }
}

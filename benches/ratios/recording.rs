//! Recording and retuning Godot games. `TILEPROBE_GODOT_GAMES` lists levels of imported projects, beside one of ours.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tileprobe::workloads::StartedGodot;

use crate::{Outcome, kept, race, report};

const STEPS: &str = "50 right; 14 right jump; 40 right; 20; 30 left; 18 left jump; 25 right; 9 jump";
const TEN_SECONDS: usize = 600;
const AN_HOUR: usize = 216_000;

/// The program, and the levels.
pub(super) fn games() -> Outcome<(PathBuf, Vec<PathBuf>)> {
    let Some(engines) = std::env::var_os("TILEPROBE_ENGINES").map(PathBuf::from) else {
        return Ok(Default::default());
    };
    let mut levels = vec![engines.join("games/godot/cases/moving_things.tscn")];
    if let Some(list) = std::env::var_os("TILEPROBE_GODOT_GAMES") {
        let games: Vec<serde_json::Value> = serde_json::from_slice(&std::fs::read(list)?)?;
        levels = games.iter().filter_map(|game| game["level"].as_str()).map(PathBuf::from).collect();
    }
    Ok((engines.join("bin/godot"), levels))
}

/// With no key pressed. A game may raise errors of its own, so its status does not count.
fn play_alone(godot: &Path, level: &Path, frames: usize) -> Outcome {
    let project =
        level.ancestors().find(|folder| folder.join("project.godot").exists()).ok_or("no project")?;
    let mut alone = Command::new(godot);
    alone.args(["--headless", "--fixed-fps", "60", "--quit-after", &frames.to_string()]);
    kept(alone.arg("--path").arg(project).arg(level).stdout(Stdio::null()).stderr(Stdio::null()).status())
}

pub(super) fn overhead() -> Outcome {
    const LONG: usize = 3 * TEN_SECONDS;
    let (godot, levels) = games()?;
    for level in levels {
        let game = StartedGodot::on(&level, &godot, STEPS)?;
        let mut factor = 1.0;
        let [begun, recorded, retuned, started, short, long] = race(
            3,
            [
                &mut || kept(game.record(1)),
                &mut || kept(game.record(LONG + 1)),
                &mut || {
                    factor += 0.01;
                    kept(game.play(TEN_SECONDS, factor))
                },
                &mut || play_alone(&godot, &level, 1),
                &mut || play_alone(&godot, &level, TEN_SECONDS),
                &mut || play_alone(&godot, &level, LONG + 1),
            ],
        )?;
        let [ours, plain] = [recorded - begun, long - started].map(|time| time / LONG as f64);
        println!("{}", level.display());
        report("  what recording adds to a frame / a frame at 60 Hz", [ours - plain, 1.0 / 60.0]);
        report("  ten seconds, retuned and judged / plain Godot playing them", [retuned, short]);
        report("  the same / plain Godot, less its start-up", [retuned, plain * TEN_SECONDS as f64]);
    }
    Ok(())
}

/// `None` but on Linux.
fn resident_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1000.0)
}

pub(super) fn hour() -> Outcome {
    const MINUTE: usize = AN_HOUR / 60;
    let (godot, levels) = games()?;
    // Memory that is given back may stay resident, and would hide what the next game takes.
    let mut plays = Vec::new();
    for level in levels {
        let game = StartedGodot::on(&level, &godot, STEPS)?;
        let before_mb = resident_mb();
        let play = game.play(AN_HOUR, 1.0)?;
        plays.push((level, play, resident_mb().zip(before_mb).map(|(after, before)| after - before)));
    }
    for (level, play, memory_mb) in plays {
        let disk_mb = play.bytes_on_disk()? as f64 / 1e6;
        println!(
            "{}: {:.0} MB in memory, {disk_mb:.1} MB on disk",
            level.display(),
            memory_mb.unwrap_or(f64::NAN)
        );
        let [mut last, mut first] = [AN_HOUR - MINUTE, 0].map(|from| {
            let play = &play;
            move || {
                play.seek_among(from..from + MINUTE);
                Ok(())
            }
        });
        report("  500 seeks: in the last minute / in the first", race(3, [&mut last, &mut first])?);
    }
    Ok(())
}

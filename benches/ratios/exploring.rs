//! Our search of real games against two plain ones, at equal frames of the game.

use tileprobe::workloads::{Rival, StartedGodot};

use crate::{Outcome, recording, report};

const FRAMES: usize = 60_000;
const TICKS_A_SECOND: f64 = 100.0;

/// Of this process, and of the whole machine. `None` but on Linux.
pub(super) fn processor_s(process: &str) -> Option<[f64; 2]> {
    let sum = |text: &str, fields: &[usize]| {
        let ticks = fields.iter().map(|field| text.split_whitespace().nth(*field)?.parse::<f64>().ok());
        Some(ticks.sum::<Option<f64>>()? / TICKS_A_SECOND)
    };
    let own = sum(&std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?, &[13, 14])?;
    Some([own, sum(&std::fs::read_to_string("/proc/stat").ok()?, &[1, 2, 3])?])
}

/// When it had first covered so many cells.
fn frames_to(cells: usize, curve: &[(usize, usize)]) -> Option<usize> {
    curve.iter().find(|(_, covered)| *covered >= cells).map(|(frames, _)| *frames)
}

pub(super) fn coverage() -> Outcome {
    let (godot, levels) = recording::games()?;
    for level in levels {
        let game = StartedGodot::on(&level, &godot, "")?;
        let before = processor_s("self");
        let ours = game.coverage_curve(Rival::Ours, FRAMES)?;
        let spent = processor_s("self")
            .zip(before)
            .map(|(after, before)| [after[0] - before[0], after[1] - before[1]]);
        let (plain, random) = rayon::join(
            || game.coverage_curve(Rival::GoExplore, FRAMES),
            || game.coverage_curve(Rival::RandomPlay, FRAMES),
        );
        let cells_of = |curve: &[(usize, usize)]| curve.last().map_or(0, |(_, cells)| *cells);
        println!("{}: {} cells of ground", level.display(), cells_of(&ours));
        for (name, theirs) in [("plain Go-Explore", plain?), ("random play", random?)] {
            // The last few cells of a whole level come by luck.
            let cells = cells_of(&theirs).min(cells_of(&ours)) * 9 / 10;
            let frames = frames_to(cells, &theirs).zip(frames_to(cells, &ours));
            let ratio = frames.map_or(f64::NAN, |(theirs, ours)| theirs as f64 / ours as f64);
            println!(
                "  {name}: {} cells. Its frames / ours, to nine tenths of the lesser: {ratio:.1}×",
                cells_of(&theirs)
            );
        }
        if let Some([own, all]) = spent {
            report("  our processor time / the game's", [own, all - own]);
        }
    }
    Ok(())
}

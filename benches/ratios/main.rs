//! Every benchmark is a ratio of two timings from the same run: `cargo bench --features peers [NAME]`.
//!
//! The two sides take turns, and each keeps its best time, so that a busy machine slows neither more than the other.

mod bodies;
mod exploring;
mod games;
mod lifts;
mod maps;
mod projects;
mod recording;
mod searches;
#[cfg(feature = "gui")]
mod window;

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use tileprobe::{Keys, Level, workloads};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// It is given a folder to write maps in.
type Benchmark = fn(&Path) -> Outcome;

fn main() -> Outcome {
    let benchmarks: &[(&str, Benchmark)] = &[
        ("bodies", |_| bodies::steps()),
        ("pairs", |_| bodies::pairs()),
        ("load", load),
        ("search", search),
        ("assists", searches::assists),
        ("pen", searches::pen),
        ("world", searches::world),
        ("lifts", lifts::reach),
        ("check", projects::check),
        ("coins", projects::coins),
        ("fit", |_| fit()),
        ("games", games::overhead),
        ("exploring", |_| exploring::coverage()),
        ("models", games::models),
        ("recording", |_| recording::overhead()),
        ("hour", |_| recording::hour()),
        ("lint", lint),
        #[cfg(feature = "gui")]
        ("frame", window::frame),
        #[cfg(feature = "gui")]
        ("stroke", window::stroke),
        #[cfg(feature = "gui")]
        ("holds", window::holds),
    ];
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let folder = tempfile::tempdir()?;
    benchmarks
        .iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| name == wanted))
        .try_for_each(|(_, run)| run(folder.path()))
}

/// The best time of each side, in seconds.
fn race<const SIDES: usize>(
    rounds: usize,
    mut sides: [&mut dyn FnMut() -> Outcome; SIDES],
) -> Outcome<[f64; SIDES]> {
    let mut best = [f64::INFINITY; SIDES];
    for _ in 0..rounds {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            let began = Instant::now();
            side()?;
            *best = best.min(began.elapsed().as_secs_f64());
        }
    }
    Ok(best)
}

fn report(what: &str, [numerator, denominator]: [f64; 2]) {
    let shown = |seconds: f64| match seconds {
        ..1e-5 => format!("{:.1} ns", seconds * 1e9),
        _ => format!("{:.3} ms", seconds * 1e3),
    };
    println!("{what:<58} {:>7.2}×  ({} / {})", numerator / denominator, shown(numerator), shown(denominator));
}

fn public_map(path: &str) -> Option<PathBuf> {
    std::env::var_os("TILEPROBE_MAPS").map(|maps| PathBuf::from(maps).join(path))
}

fn searched_map() -> PathBuf {
    public_map("sunnyland/assets/maps/level1.tmj").unwrap_or_else(|| "assets/demo/meadow.tmj".into())
}

fn kept<T, E: Into<Box<dyn Error>>>(result: Result<T, E>) -> Outcome {
    result
        .map(|value| {
            black_box(value);
        })
        .map_err(Into::into)
}

/// Our side also proposes rules and builds the colliders, which the peer does not.
fn load(folder: &Path) -> Outcome {
    let map = maps::write(folder, 1000, false)?;
    let times =
        race(7, [&mut || kept(tiled::Loader::new().load_tmx_map(&map)), &mut || kept(Level::open(&map))])?;
    report("load a 1000×1000×3 CSV map: tiled / ours", times);
    Ok(())
}

fn lint(folder: &Path) -> Outcome {
    let map = maps::write(folder, 4096, false)?;
    let times = race(3, [&mut || kept(workloads::check(&map)), &mut || kept(Level::open(&map))])?;
    report("a 4096×4096×3 map: check / only opening it", times);
    Ok(())
}

fn search(folder: &Path) -> Outcome {
    let path = searched_map();
    let level = Arc::new(Level::open(&path)?);
    let name = path.file_name().unwrap_or_default().display();
    let [one, two] = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    let one = one?;
    let two = two?;
    let small = Arc::new(Level::open(maps::write(folder, 128, true)?)?);
    let large = Arc::new(Level::open(maps::write(folder, 4096, true)?)?);
    // Cores that are shared with other work give less than 2, even to two tasks that have nothing to do with each other.
    let play = || {
        let mut world = level.world();
        for frame in 0..400_000 {
            world.step(1.0 / 60.0, if frame & 64 == 0 { Keys::JUMP } else { Keys::LEFT });
        }
        black_box(world);
    };
    let twice = |pool: &rayon::ThreadPool| kept(Ok::<_, std::io::Error>(pool.join(play, play)));
    report(
        "two unrelated runs, the ceiling: one thread / two",
        race(7, [&mut || twice(&one), &mut || twice(&two)])?,
    );
    for (command, work) in [("reach", workloads::reach as fn(&Arc<Level>) -> _), ("hunt", workloads::hunt)] {
        let times = race(
            7,
            [&mut || kept(one.install(|| work(&level))), &mut || kept(two.install(|| work(&level)))],
        )?;
        report(&format!("{command} on {name}: one thread / two"), times);
        let times = race(3, [&mut || kept(work(&large)), &mut || kept(work(&small))])?;
        report(&format!("{command} in one walled room: 4096×4096 map / 128×128"), times);
    }
    Ok(())
}

/// The peer is one run of the same frames, written as that log.
fn fit() -> Outcome {
    let level = Arc::new(Level::open("assets/demo/meadow.tmj")?);
    for preset in ["godot", "phaser", "bump", "pixel"] {
        let log = workloads::log_under(&level, preset)?;
        let named = workloads::compare(&level, &log)?.unwrap_or("none");
        let times = race(
            5,
            [&mut || kept(workloads::compare(&level, &log)), &mut || {
                kept(workloads::log_under(&level, preset))
            }],
        )?;
        report(&format!("600 frames of {preset}, named as {named}: compare / run"), times);
    }
    Ok(())
}

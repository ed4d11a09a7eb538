//! The window, with no screen.

use std::path::Path;

use tileprobe::workloads::OffscreenWindow;

use crate::{Outcome, kept, maps, public_map, race, report};

pub(crate) fn frame(folder: &Path) -> Outcome {
    let small = maps::write(folder, 128, false)?;
    let busy = public_map("aaaaxy/assets/maps/level.tmx").map(|map| ("aaaaxy", map));
    for (name, large) in [("4096×4096", maps::write(folder, 4096, false)?)].into_iter().chain(busy) {
        for (is_zoomed_out, zoom) in [(false, "at the opening zoom"), (true, "zoomed all the way out")] {
            let [mut large, mut small] =
                [&large, &small].map(|map| OffscreenWindow::open(map, is_zoomed_out));
            let build = |window: &mut OffscreenWindow| kept(Ok::<_, std::io::Error>(window.frame()));
            let times = race(200, [&mut || build(&mut large), &mut || build(&mut small)])?;
            report(&format!("one frame {zoom}: {name} / 128×128"), times);
        }
    }
    Ok(())
}

fn played(map: &Path) -> OffscreenWindow {
    let mut window = OffscreenWindow::open(map, false);
    window.play();
    window
}

pub(crate) fn stroke(folder: &Path) -> Outcome {
    let mut large = played(&maps::write(folder, 4096, false)?);
    let mut small = played(&maps::write(folder, 128, false)?);
    let paint = |window: &mut OffscreenWindow| match window.stroke() {
        (_, 0) => Err("the stroke painted nothing".into()),
        _ => Ok(()),
    };
    report(
        "a stroke of the brush: 4096×4096 / 128×128",
        race(20, [&mut || paint(&mut large), &mut || paint(&mut small)])?,
    );
    Ok(())
}

/// The peer is the tenth of a second after which a window feels stuck.
pub(crate) fn holds(folder: &Path) -> Outcome {
    let generated =
        [("128×128", maps::write(folder, 128, false)?), ("4096×4096", maps::write(folder, 4096, false)?)];
    let public =
        [("sunnyland", "sunnyland/assets/maps/level1.tmj"), ("aaaaxy", "aaaaxy/assets/maps/level.tmx")];
    let public = public.into_iter().filter_map(|(name, path)| Some((name, public_map(path)?)));
    for (name, map) in generated.into_iter().chain(public) {
        let mut holds = played(&map).longest_holds();
        holds.sort_by_key(|(_, hold)| std::cmp::Reverse(*hold));
        let over = holds.iter().filter(|(_, hold)| hold.as_secs_f64() > 0.1).count();
        for (action, hold) in &holds[..=over.min(holds.len() - 1)] {
            report(&format!("on {name}, of {}: {action} / 100 ms", holds.len()), [hold.as_secs_f64(), 0.1]);
        }
    }
    Ok(())
}

//! Reach where it is slow: under assists, under Box2D beside a long line, and in a long world.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use tileprobe::{Level, workloads};

use super::{Outcome, kept, race, report, searched_map};

/// On one thread, so that the times are those of the processor.
pub(super) fn assists(_: &Path) -> Outcome {
    let level = Arc::new(Level::open(searched_map())?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for preset in ["floaty", "tight", "heavy"] {
        let mut exhaustive = || kept(pool.install(|| workloads::reach_under(&level, preset, true)));
        let mut focused = || kept(pool.install(|| workloads::reach_under(&level, preset, false)));
        let mut preview = || kept(pool.install(|| workloads::preview_under(&level, preset)));
        let [exhaustive, focused, preview] = race(2, [&mut exhaustive, &mut focused, &mut preview])?;
        report(&format!("reach under {preset}: exhaustive / usual"), [exhaustive, focused]);
        report(&format!("reach under {preset}: usual / a slider's preview"), [focused, preview]);
    }
    Ok(())
}

pub(super) fn pen(folder: &Path) -> Outcome {
    let [long, short] = [10_000, 1000].map(|points| {
        let path = folder.join(format!("pen-{points}.tmj"));
        std::fs::write(&path, pen_on_a_line_of(points))?;
        Outcome::Ok(Arc::new(Level::open(path)?))
    });
    let long = long?;
    let short = short?;
    let times = race(5, [&mut || kept(workloads::reach(&long)), &mut || kept(workloads::reach(&short))])?;
    report("Box2D reach in one pen: a line of 10,000 points / 1,000", times);
    Ok(())
}

/// Hills that go on far beyond the two walls between which the body starts.
fn pen_on_a_line_of(points: usize) -> String {
    let point = |index: usize| json!({ "x": 8 * index, "y": 6.0 * (index as f32 / 4.0).sin() });
    let hills = json!({ "x": 0, "y": 200, "polyline": (0..points).map(point).collect::<Vec<_>>() });
    let walls = [0, 200].map(|x| json!({ "x": x, "y": 0, "width": 16, "height": 240 }));
    let player = json!({ "name": "player", "x": 60, "y": 160, "width": 12, "height": 14 });
    let layers = json!([
        { "name": "collision", "objects": [hills, walls[0], walls[1]] },
        { "name": "things", "objects": [player] },
    ]);
    let map = json!({
        "orientation": "orthogonal", "width": points / 2, "height": 16, "tilewidth": 16, "tileheight": 16, "layers": layers,
    });
    map.to_string()
}

pub(super) fn world(folder: &Path) -> Outcome {
    std::fs::copy("assets/demo/terrain.png", folder.join("terrain.png"))?;
    let file = |at: usize| format!("room-{at}.tmj");
    for at in 0..200 {
        std::fs::write(folder.join(file(at)), flat_room_with(if at == 0 { "player" } else { "coin" }))?;
    }
    let open = |rooms: usize| {
        let place = |at| json!({ "fileName": file(at), "x": 480 * at, "y": 0, "width": 480, "height": 208 });
        let maps: Vec<_> = (0..rooms).map(place).collect();
        let path = folder.join(format!("rooms-{rooms}.world"));
        std::fs::write(&path, json!({ "type": "world", "maps": maps }).to_string())?;
        Outcome::Ok(Arc::new(Level::open(path)?))
    };
    let long = open(200)?;
    let short = open(20)?;
    let times = race(3, [&mut || kept(workloads::reach(&long)), &mut || kept(workloads::reach(&short))])?;
    report("reach in a world: 200 rooms / 20", times);
    Ok(())
}

fn flat_room_with(object: &str) -> String {
    let cells: Vec<u8> = [vec![0; 30 * 12], vec![1; 30]].concat();
    let layers = json!([
        { "name": "collision", "width": 30, "height": 13, "data": cells },
        { "name": "things", "objects": [{ "name": object, "x": 100, "y": 170, "width": 12, "height": 14 }] },
    ]);
    let tileset = json!({ "firstgid": 1, "name": "terrain", "image": "terrain.png", "tilewidth": 16, "tileheight": 16 });
    let map = json!({
        "orientation": "orthogonal", "width": 30, "height": 13, "tilewidth": 16, "tileheight": 16,
        "tilesets": [tileset], "layers": layers,
    });
    map.to_string()
}

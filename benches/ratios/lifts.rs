//! Reach in a hall with five lifts of unlike periods, against the same with them held still, and against ten such halls.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tileprobe::{Level, workloads};

use super::{Outcome, kept, race, report};

const HALL_PX: i32 = 1200;
const LEDGES: [[i32; 3]; 3] = [[180, 200, 48], [440, 170, 64], [820, 190, 48]];
/// Where each is drawn, how far it goes, and how fast.
const LIFTS: [([i32; 2], [i32; 2], i32); 5] = [
    ([120, 280], [0, -140], 43),
    ([260, 250], [150, 0], 61),
    ([520, 290], [0, -190], 71),
    ([660, 240], [110, -70], 37),
    ([900, 260], [170, 0], 53),
];

pub(super) fn reach(folder: &Path) -> Outcome {
    let open = |pace: i32, halls: i32| {
        let path = folder.join(format!("lifts-{pace}-{halls}.tmj"));
        std::fs::write(&path, row_of_halls(halls, pace).to_string())?;
        Outcome::Ok(Arc::new(Level::open(path)?))
    };
    let moving = open(1, 1)?;
    let still = open(0, 1)?;
    let many = open(1, 10)?;
    let times = race(7, [&mut || kept(workloads::reach(&moving)), &mut || kept(workloads::reach(&still))])?;
    report("reach with five lifts: moving / held still", times);
    println!("  {} states against {}", workloads::reach(&moving)?, workloads::reach(&still)?);
    let times = race(3, [&mut || kept(workloads::reach(&many)), &mut || kept(workloads::reach(&moving))])?;
    report("reach: 50 lifts / 5", times);
    Ok(())
}

/// A floor, a wall at each end, and ledges and lifts in each hall. Each speed is multiplied by `pace`.
fn row_of_halls(halls: i32, pace: i32) -> Value {
    let rect = |[x, y, width, height]: [i32; 4]| json!({ "x": x, "y": y, "width": width, "height": height });
    let width = halls * HALL_PX;
    let mut objects = [[0, 320, width, 16], [0, 0, 16, 320], [width - 16, 0, 16, 320]].map(rect).to_vec();
    for left in (0..halls).map(|hall| hall * HALL_PX) {
        objects.extend(LEDGES.map(|[x, y, width]| rect([left + x, y, width, 16])));
        objects.extend(LIFTS.map(|([x, y], [by_x, by_y], speed)| {
            let values = [("move_x", by_x * pace), ("move_y", by_y * pace), ("speed", speed)];
            let mut lift = rect([left + x, y, 48, 8]);
            lift["properties"] = values.map(|(name, value)| json!({ "name": name, "value": value })).into();
            lift
        }));
    }
    json!({ "orientation": "orthogonal", "width": width / 16, "height": 21, "tilewidth": 16, "tileheight": 16, "layers": [{ "name": "collision", "objects": objects }] })
}

//! Reach on a level with five lifts of unlike periods, against the same level with them held still.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tileprobe::{Level, workloads};

use super::{Outcome, kept, race, report};

/// Where each is drawn, how far it goes, and how fast.
const LIFTS: [([i32; 2], [i32; 2], i32); 5] = [
    ([120, 280], [0, -140], 43),
    ([260, 250], [150, 0], 61),
    ([520, 290], [0, -190], 71),
    ([660, 240], [110, -70], 37),
    ([900, 260], [170, 0], 53),
];

pub(super) fn reach(folder: &Path) -> Outcome {
    let [moving, still] = [1, 0].map(|pace| {
        let path = folder.join(format!("lifts-{pace}.tmj"));
        std::fs::write(&path, hall(pace).to_string())?;
        Outcome::Ok(Arc::new(Level::open(path)?))
    });
    let moving = moving?;
    let still = still?;
    let times = race(7, [&mut || kept(workloads::reach(&moving)), &mut || kept(workloads::reach(&still))])?;
    report("reach with five lifts: moving / held still", times);
    println!("  {} states against {}", workloads::reach(&moving)?, workloads::reach(&still)?);
    Ok(())
}

/// A floor, two walls and some ledges. Each speed is multiplied by `pace`.
fn hall(pace: i32) -> Value {
    let rect = |[x, y, width, height]: [i32; 4]| json!({ "x": x, "y": y, "width": width, "height": height });
    let ground = [
        [0, 320, 1200, 16],
        [0, 0, 16, 320],
        [1184, 0, 16, 320],
        [180, 200, 48, 16],
        [440, 170, 64, 16],
        [820, 190, 48, 16],
    ];
    let lifts = LIFTS.map(|([x, y], [by_x, by_y], speed)| {
        let values = [("move_x", by_x * pace), ("move_y", by_y * pace), ("speed", speed)];
        let mut lift = rect([x, y, 48, 8]);
        lift["properties"] = values.map(|(name, value)| json!({ "name": name, "value": value })).into();
        lift
    });
    let objects: Vec<Value> = ground.map(rect).into_iter().chain(lifts).collect();
    json!({ "orientation": "orthogonal", "width": 75, "height": 21, "tilewidth": 16, "tileheight": 16, "layers": [{ "name": "collision", "objects": objects }] })
}

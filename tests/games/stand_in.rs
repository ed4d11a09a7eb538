//! A small game that speaks the protocol, on `level.tmj`. Each argument gives it one fault or oddity.

use std::error::Error;
use std::io::BufRead;

use serde_json::{Value, json};

const TILE_PX: f32 = 16.0;
const SIZE: [f32; 2] = [12.0, 14.0];
const SPAWN: [f32; 2] = [32.0, 178.0];
/// The faults that need a place happen under the highest ledge, far from the spawn.
const FAR_X: f32 = 440.0;
/// An enemy begins here, on the floor, and shoves a body that is put inside it into the ground.
const ENEMY_XS: std::ops::Range<f32> = 300.0..340.0;

#[derive(Default)]
struct Game {
    oddities: Vec<String>,
    columns: usize,
    is_solid: Vec<bool>,
    corner: [f32; 2],
    velocity: [f32; 2],
    is_grounded: bool,
    was_jump_held: bool,
    air_jumps_left: u8,
    resets: u32,
    is_shoved: bool,
    has_jumped: bool,
}

impl Game {
    fn has(&self, oddity: &str) -> bool {
        self.oddities.iter().any(|own| own == oddity)
    }

    fn load(&mut self, path: &str) -> Result<(), Box<dyn Error>> {
        let map: Value = serde_json::from_str(&std::fs::read_to_string(path)?)?;
        let tiles = map["layers"][0]["data"].as_array().ok_or("no tiles")?;
        self.columns = map["width"].as_u64().ok_or("no width")? as usize;
        self.is_solid = tiles.iter().map(|tile| *tile != 0).collect();
        if self.has("other-walls") {
            for (column, row, is_solid) in [(12, 10, false), (12, 11, false), (21, 11, true)] {
                self.is_solid[row * self.columns + column] = is_solid;
            }
        }
        Ok(())
    }

    fn hits_a_wall(&self, [x, y]: [f32; 2]) -> bool {
        let cells = |from: f32, length: f32| {
            (from / TILE_PX).floor() as usize..((from + length) / TILE_PX).ceil() as usize
        };
        cells(y, SIZE[1]).any(|row| {
            cells(x, SIZE[0]).any(|column| self.is_solid.get(row * self.columns + column) == Some(&true))
        })
    }

    /// Where a move along one axis ends, and whether it was stopped.
    fn slide(&self, mut corner: [f32; 2], axis: usize, by: f32) -> (f32, bool) {
        corner[axis] += by;
        if by == 0.0 || !self.hits_a_wall(corner) {
            return (corner[axis], false);
        }
        let before_it = (((corner[axis] + SIZE[axis]) / TILE_PX).ceil() - 1.0) * TILE_PX - SIZE[axis];
        let after_it = ((corner[axis] / TILE_PX).floor() + 1.0) * TILE_PX;
        (if by > 0.0 { before_it } else { after_it }, true)
    }

    fn steer(&mut self, keys: &[Value], dt: f32) {
        let holds = |name: &str| keys.iter().any(|key| key == name);
        let direction = f32::from(holds("right")) - f32::from(holds("left"));
        // No model has a run that is slower the higher the body is.
        let thinness = if self.has("thin-air") { 0.8 + 0.2 * self.corner[1] / SPAWN[1] } else { 1.0 };
        self.velocity[0] = direction * 120.0 * thinness;
        if self.is_grounded {
            self.has_jumped = false;
            self.air_jumps_left = self.has("air-jump").into();
        }
        let has_footing = self.is_grounded || (self.has("forgiving") && !self.has_jumped);
        if holds("jump") && !self.was_jump_held && (has_footing || self.air_jumps_left > 0) {
            self.has_jumped = true;
            self.air_jumps_left -= u8::from(!has_footing);
            self.velocity[1] = -330.0;
        }
        self.was_jump_held = holds("jump");
        self.velocity[1] += 900.0 * dt;

        if self.corner[0] > FAR_X && holds("down") {
            if self.has("crashes") {
                eprintln!(
                    "Error: the cellar is not built yet{}",
                    "\n    at a step of a long stack".repeat(30)
                );
                std::process::exit(3);
            }
            while self.has("hangs") {
                std::thread::park();
            }
        }
    }

    /// `None` if the body has died.
    fn step(&mut self, keys: &[Value], dt: f32) -> Option<Value> {
        if std::mem::take(&mut self.is_shoved) {
            self.corner[1] += 8.0;
            return Some(json!([self.corner[0], self.corner[1], 0, 0, true]));
        }
        if self.has("frozen") {
            return Some(json!([self.corner[0], self.corner[1], 0, 0, false]));
        }
        self.steer(if self.has("deaf") { &[] } else { keys }, dt);
        let (x, _) = self.slide(self.corner, 0, self.velocity[0] * dt);
        let from = if self.has("corner-bug") { self.corner } else { [x, self.corner[1]] };
        let (y, is_stopped) = self.slide(from, 1, self.velocity[1] * dt);
        self.is_grounded = is_stopped && self.velocity[1] > 0.0;
        if is_stopped {
            self.velocity[1] = 0.0;
        }
        self.corner = [x, y];
        // Its shape ends above the bottom of its box.
        let y = if self.has("irregular") { y + 3.0 } else { y };
        let is_guarded = self.has("guard") && x > 360.0 && y < 80.0;
        (!is_guarded).then(|| json!([x, y, self.velocity[0], self.velocity[1], self.is_grounded]))
    }

    fn reset(&mut self, at: &Value) -> Value {
        self.corner = serde_json::from_value(at.clone()).unwrap_or(SPAWN);
        self.velocity = [0.0; 2];
        self.is_grounded = false;
        self.was_jump_held = false;
        self.air_jumps_left = 0;
        self.has_jumped = false;
        if self.has("remembers") {
            self.velocity[1] = -10.0 * self.resets as f32;
        } else if self.has("random") {
            self.velocity[1] = -100.0 * fastrand::f32();
        }
        self.is_shoved =
            self.has("enemy") && ENEMY_XS.contains(&self.corner[0]) && self.corner[1] > SPAWN[1] - SIZE[1];
        self.resets += 1;
        json!({ "at": self.corner, "detail": self.has("world").then(|| self.world()) })
    }

    fn world(&self) -> Value {
        let tile = |at: usize| {
            let middle = [at % self.columns, at / self.columns].map(|cell| (cell as f32 + 0.5) * TILE_PX);
            json!({ "rect": [TILE_PX, TILE_PX], "at": placing(middle) })
        };
        let tiles: Vec<Value> = (0..self.is_solid.len()).filter(|at| self.is_solid[*at]).map(tile).collect();
        let body = [json!({ "rect": SIZE })];
        json!({ "things": [
            { "id": 0, "node": "Tiles", "role": "ground", "shapes": tiles },
            { "id": 1, "node": "Hero", "role": "player", "at": placing(middle_of(self.corner)), "shapes": body },
        ] })
    }

    fn answer(&mut self, request: &Value) -> Result<Value, Box<dyn Error>> {
        Ok(match request["do"].as_str() {
            Some("hello") => {
                self.load(request["level"].as_str().ok_or("no level")?)?;
                let broken =
                    json!({ "file": "player.script", "message": "no such word", "uncompiled": true });
                json!({
                    "protocol": 1,
                    "size": SIZE,
                    "rate": 60,
                    "irregular": self.has("irregular"),
                    "errors": Vec::from_iter(self.has("broken-script").then_some(broken)),
                    "can": Vec::from_iter(self.has("world").then_some("world")),
                })
            }
            Some("reset") => self.reset(&request["at"]),
            Some("step") => {
                let keys = request["keys"].as_array().ok_or("no keys")?;
                let dt = request["dt"].as_f64().ok_or("no dt")? as f32;
                let count = request["frames"].as_u64().ok_or("no frames")? as usize;
                let frames: Vec<Value> = (0..count).map_while(|_| self.step(keys, dt)).collect();
                let details: Vec<Value> =
                    frames.iter().filter(|_| self.has("world")).map(detail_of).collect();
                json!({ "ended": frames.len() < count, "frames": frames, "details": details })
            }
            _ => json!({ "error": "unknown request" }),
        })
    }
}

fn placing([x, y]: [f32; 2]) -> Value {
    json!([1, 0, 0, 1, x, y])
}

fn middle_of([x, y]: [f32; 2]) -> [f32; 2] {
    [x + SIZE[0] / 2.0, y + SIZE[1] / 2.0]
}

fn detail_of(row: &Value) -> Value {
    let corner = [0, 1].map(|axis| row[axis].as_f64().unwrap_or_default() as f32);
    let state = if row[4] == true { "standing" } else { "flying" };
    json!({ "moved": [[1, placing(middle_of(corner))]], "variables": { "state": state } })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game { oddities: std::env::args().skip(1).collect(), ..Game::default() };
    println!("The stand-in game begins.");
    for line in std::io::stdin().lock().lines() {
        println!("tileprobe {}", game.answer(&serde_json::from_str(&line?)?)?);
    }
    Ok(())
}

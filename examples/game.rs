//! A game's loop on the engine core, with the settings that were tuned and saved in the window.

use tileprobe::{Diagnostic, Keys, Level};

fn main() -> Result<(), Diagnostic> {
    let level = Level::open_with_settings("assets/demo/meadow.tmj", "examples/tileprobe.json")?;
    let mut world = level.world();
    let start = world.bodies()[0].position;

    println!("frame,x,y,right,jump");
    for frame in 1..=60 {
        let (right, jump) = (true, frame > 10);
        world.step(1.0 / 60.0, if jump { Keys::RIGHT | Keys::JUMP } else { Keys::RIGHT });
        let player = &world.bodies()[0];
        // Draw the sprite at `player.anchor_position()`. This one line makes a trace for `tileprobe compare`.
        println!("{frame},{},{},{right},{jump}", player.position.x, player.position.y);
    }
    assert_eq!(world.bodies()[0].position.x - start.x, 120.0, "the saved run speed, for one second");
    Ok(())
}

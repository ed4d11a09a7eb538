//! A run's frames as CSV. The window and the command line both export through this.

use std::fmt;
use std::io::{ErrorKind, Write};
use std::sync::Arc;

use crate::analysis::Judge;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::level::Level;
use crate::physics::Keys;
use crate::sim::Take;

/// Writes the player's state after each frame. A reader that goes away, as `head` does, just ends it.
pub(crate) fn write_csv(
    level: &Arc<Level>,
    take: &Take,
    with_keys: bool,
    out: &mut impl Write,
) -> Result<()> {
    let goes_on = |written: std::io::Result<()>| match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(Code::UnwritableFile, format!("cannot write the frames: {error}")))
        }
        written => Ok(written.is_ok()),
    };
    let has_a_dash =
        take.script.ever_holds(Keys::DASH) || level.settings_with(&take.overrides).dash_speed > 0.0;
    let keys =
        || Keys::NAMED.into_iter().filter(move |(_, key)| with_keys && (*key != Keys::DASH || has_a_dash));
    let key_names: String = keys().map(|(name, _)| format!(",{name}")).collect();
    goes_on(writeln!(out, "frame,time,dt,x,y,vx,vy,grounded,glitch{key_names}"))?;
    let mut judge = Judge::default();
    take.play(level, |simulation, input| {
        let world = simulation.world();
        let player = simulation.player();
        let glitches = judge.last_frame(world, input.keys);
        let mut kinds: Vec<_> =
            glitches.iter().filter(|glitch| glitch.motion.body == 0).map(|glitch| glitch.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let glitch = kinds.iter().map(|kind| kind.key()).collect::<Vec<_>>().join("|");
        let numbers = [
            simulation.time_s as f32,
            input.dt,
            player.position.x,
            player.position.y,
            player.velocity.x,
            player.velocity.y,
        ];
        let held: String = keys().map(|(_, key)| if input.keys.holds(key) { ",1" } else { ",0" }).collect();
        let [time, dt, x, y, vx, vy] = numbers.map(exact);
        goes_on(writeln!(
            out,
            "{},{time},{dt},{x},{y},{vx},{vy},{},{glitch}{held}",
            simulation.frame,
            u8::from(player.is_grounded())
        ))
    })?;
    goes_on(out.flush()).map(drop)
}

/// The shortest text that reads back as the same `f32`, with an exponent where plain digits would run on.
fn exact(number: f32) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        if number == 0.0 || (1e-5..1e16).contains(&number.abs()) {
            write!(f, "{number}")
        } else {
            write!(f, "{number:e}")
        }
    })
}

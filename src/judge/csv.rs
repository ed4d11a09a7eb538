//! A run's frames as CSV. The window and the command line both export through this.

use std::fmt;
use std::io::{ErrorKind, Write};
use std::sync::Arc;

use super::{Glitch, Judge};
use crate::diagnostic::{Code, Diagnostic, Result, escaped};
use crate::live::{FrameFacts, GameEvent, ScriptFault, Variable};
use crate::physics::{Body, Happening, Input, Keys};
use crate::sim::{Run, Take};
use crate::source::Source;

pub(crate) enum Aside<'a> {
    Ending(&'a str),
    Error(&'a ScriptFault),
    Variables(&'a [(Arc<str>, Variable)]),
}

struct CsvWriter<'a, W> {
    out: &'a mut W,
    keys: Vec<(&'static str, Keys)>,
    watched: &'a [String],
}

/// Those beyond the usual.
#[derive(Clone, Copy, Default)]
pub(crate) struct ExtraColumns<'a> {
    pub keys: bool,
    /// Names of the player's variables.
    pub watched: &'a [String],
}

/// Writes the player's state after each frame. A reader that goes away, as `head` does, just ends it. So does a game
/// that stops once the body has died. `tell` is given whatever a game says of a frame that the rows have no room for.
pub(crate) fn write_csv(
    source: &Source,
    take: &Take,
    columns: ExtraColumns<'_>,
    out: &mut impl Write,
    mut tell: impl FnMut(usize, Aside<'_>),
) -> Result<()> {
    let has_a_dash =
        take.script.ever_holds(Keys::DASH) || source.settings_with(&take.overrides).dash_speed > 0.0;
    let keys = Keys::NAMED.into_iter().filter(|(_, key)| columns.keys && (*key != Keys::DASH || has_a_dash));
    let mut writer = CsvWriter::begin(out, keys.collect(), columns.watched)?;
    let mut judge = Judge::of(source);
    let played = take.play(source, |simulation, input| {
        let glitches = judge.glitches_in(simulation.last_frame(input.keys));
        let player = simulation.player();
        let frame = simulation.frame;
        match &simulation.world().facts {
            Some(facts) => {
                tell(frame, Aside::Variables(&facts.variables));
                for error in &facts.errors {
                    tell(frame, Aside::Error(error));
                }
                if let Some(ending) = &facts.ending {
                    tell(frame, Aside::Ending(ending));
                }
            }
            None if player.happened(Happening::Ended) => {
                tell(frame, Aside::Ending("the game says that the body died or left the level"));
                return Ok(false);
            }
            None => {}
        }
        let has_quit =
            simulation.world().facts.as_ref().is_some_and(|facts| facts.events.contains(&GameEvent::Quit));
        let facts = simulation.world().facts.as_deref();
        Ok(writer.row(frame, simulation.time_s, input, player, &glitches, facts)? && !has_quit)
    });
    goes_on(writer.out.flush())?;
    played.map(drop)
}

/// The same rows, from frames that have been played already.
pub(crate) fn write_csv_of(run: &Run, out: &mut impl Write) -> Result<()> {
    let mut writer = CsvWriter::begin(out, Vec::new(), &[])?;
    let mut judge = Judge::of(run.source());
    for frame in 1..=run.last() {
        let glitches = run.read_frame(frame, |frame| judge.glitches_in(frame));
        writer.row(frame, run.time_s(frame), run.input(frame), &run.bodies(frame)[0], &glitches, None)?;
    }
    Ok(())
}

fn goes_on(written: std::io::Result<()>) -> Result<bool> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(Code::UnwritableFile, format!("cannot write the frames: {error}")))
        }
        written => Ok(written.is_ok()),
    }
}

impl<'a, W: Write> CsvWriter<'a, W> {
    fn begin(out: &'a mut W, keys: Vec<(&'static str, Keys)>, watched: &'a [String]) -> Result<Self> {
        let key_names: String = keys.iter().map(|(name, _)| format!(",{name}")).collect();
        let variable_names: String = watched.iter().map(|name| format!(",{}", as_text(name))).collect();
        goes_on(writeln!(out, "frame,time,dt,x,y,vx,vy,grounded,glitch{key_names}{variable_names}"))?;
        Ok(Self { out, keys, watched })
    }

    /// Returns whether anyone still reads.
    fn row(
        &mut self,
        frame: usize,
        time_s: f64,
        input: Input,
        player: &Body,
        glitches: &[Glitch],
        facts: Option<&FrameFacts>,
    ) -> Result<bool> {
        let mut kinds: Vec<_> =
            glitches.iter().filter(|glitch| glitch.motion.body == 0).map(|glitch| glitch.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let glitch = kinds.iter().map(|kind| kind.key()).collect::<Vec<_>>().join("|");
        let Body { position, velocity, .. } = player;
        let [time, dt, x, y, vx, vy] =
            [time_s as f32, input.dt, position.x, position.y, velocity.x, velocity.y].map(exact);
        let grounded = u8::from(player.is_grounded());
        let held: String =
            self.keys.iter().map(|(_, key)| if input.keys.holds(*key) { ",1" } else { ",0" }).collect();
        let value_of = |name: &String| facts.and_then(|facts| facts.variable(name)).map(as_a_field);
        let values: String =
            self.watched.iter().map(|name| format!(",{}", value_of(name).unwrap_or_default())).collect();
        goes_on(writeln!(self.out, "{frame},{time},{dt},{x},{y},{vx},{vy},{grounded},{glitch}{held}{values}"))
    }
}

fn as_a_field(value: &Variable) -> String {
    match value {
        Variable::Nothing => String::new(),
        Variable::Flag(flag) => flag.to_string(),
        Variable::Number(number) => number.to_string(),
        Variable::Pair(pair) => format!("\"({}, {})\"", exact(pair.x), exact(pair.y)),
        Variable::Text(text) => as_text(text),
    }
}

/// One field, which a spreadsheet will not take for a formula.
fn as_text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = format!("{guard}{}", escaped(text, &[]));
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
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

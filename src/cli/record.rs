//! `record`: the user plays their game in its own window.

use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use super::args::RecordArguments;
use super::output::summarize;
use super::{Status, game};
use crate::diagnostic::{Code, Diagnostic, Result, counted, short};
use crate::finding::Finding;
use crate::judge::{Breakpoints, VariableWatch, diagnosis_of};
use crate::process::{interrupt, locked};
use crate::project::{self, GameCommand, RecorderNews, RecorderPlan};
use crate::sim::Event;
use crate::source::Entrance;

fn breakpoints_of(conditions: &[String]) -> Result<Breakpoints> {
    let mut breakpoints = Breakpoints::default();
    for condition in conditions {
        match condition.as_str() {
            "glitch" => breakpoints.on_glitch = true,
            "error" => breakpoints.on_error = true,
            _ if breakpoints.variable.is_some() => {
                let message = "only one variable can be watched at a time";
                return Err(Diagnostic::new(Code::BadOption, message).in_file(Path::new("--break-on")));
            }
            _ => breakpoints.variable = Some(VariableWatch::parse(condition)),
        }
    }
    Ok(breakpoints)
}

pub(super) fn record(arguments: &RecordArguments) -> Result<Status> {
    let breakpoints = breakpoints_of(&arguments.break_on)?;
    let mut options = arguments.game.with(&arguments.options)?;
    let Some(request) =
        options.game.as_mut().filter(|request| matches!(request.command, GameCommand::Engine(_)))
    else {
        return Err(Diagnostic::new(
            Code::BadOption,
            "give --live, or one of --godot, --love, --python and --browser",
        ));
    };
    let is_a_recording = project::holds_a_run(&arguments.path);
    if !is_a_recording && request.entrance == Entrance::default() {
        request.entrance.is_by_hand = true;
    }
    let opened = game::open(&arguments.path, &options)?;
    let count = opened.take.script.frames();
    if arguments.from.is_some_and(|frame| frame > count) {
        let message = format!("there are only {} to take over from", counted(count, "frame"));
        return Err(Diagnostic::new(Code::BadOption, message).in_file(Path::new("--from")));
    }
    let plan = RecorderPlan {
        source: opened.source(),
        past: opened.take.up_to(arguments.from.unwrap_or(count)),
        outputs: opened.outputs(),
        path: arguments.output.clone(),
        breakpoints,
    };
    plan.outputs.check(&plan.path)?;

    let (sender, orders) = channel();
    let sender = Mutex::new(Some(sender));
    interrupt::close_by(move || drop(locked(&sender).take()));
    summarize(
        "Recording. In the game's window, F8 drops a marker, F9 pauses and F10 steps. Close it or press Ctrl+C to stop.",
    );
    let mut tally = PlayTally::default();
    let outcome = project::record(plan, &orders, &mut |news| tally.take_up(news));
    interrupt::forgive();
    if tally.frames > 0 {
        summarize(&format!(
            "Recorded {}, or {} s, with {}, in {}.",
            counted(tally.frames, "frame"),
            short((tally.time_s * 10.0).round() as f32 / 10.0),
            counted(tally.glitches, "glitch"),
            arguments.output.display()
        ));
    }
    if tally.frames > 0 && !tally.has_had_a_player {
        summarize(
            "No player was seen. Name its body with --player, or run any other command on the game with --start first.",
        );
    }
    outcome.map(|()| Status::Success)
}

#[derive(Default)]
struct PlayTally {
    frames: usize,
    time_s: f64,
    glitches: usize,
    has_had_a_player: bool,
}

impl PlayTally {
    fn take_up(&mut self, news: RecorderNews) {
        match news {
            RecorderNews::Frame(input, world, begun) => {
                self.frames += 1;
                self.has_had_a_player |=
                    world.facts.as_ref().is_none_or(|facts| facts.world.player().is_some());
                self.time_s += f64::from(input.dt);
                self.glitches += begun.len();
                for glitch in begun {
                    let Some((witness, facts)) = glitch.witness.zip(world.facts.as_deref()) else { continue };
                    let said =
                        diagnosis_of(&glitch, witness, facts, &world.settings).diagnostic(glitch.kind.code());
                    summarize(&Finding::from(said.in_place(format!("frame {}", self.frames))).to_string());
                }
            }
            RecorderNews::Event(frame, Event::Mark) => summarize(&format!("Marked frame {frame}.")),
            RecorderNews::Paused(None) => summarize(&format!("Paused at frame {}.", self.frames)),
            RecorderNews::Paused(Some(reason)) => {
                summarize(&format!("Paused at frame {}, on {reason}. F9 goes on.", self.frames))
            }
            RecorderNews::CaughtUp => {
                summarize(&format!("The game is at frame {}. Any key in its window goes on.", self.frames))
            }
            RecorderNews::Event(..) | RecorderNews::Resumed => {}
        }
    }
}

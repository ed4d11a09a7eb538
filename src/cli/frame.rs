//! `frame`: one frame of a recording, in full.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::Serialize;

use super::args::FrameArguments;
use super::game;
use super::output::{print, print_json, report};
use crate::diagnostic::{Code, Diagnostic, Result, ScriptLine, counted, short, short_pair};
use crate::judge::{GlitchLog, diagnose};
use crate::live::{FrameFacts, GameEvent, MovedBy, PlayerMove, ScriptFault, SeenContact, Variable};
use crate::sim::{Run, phases};
use crate::task::Progress;

#[derive(Serialize)]
struct FrameJson<'a> {
    frame: usize,
    at: Vec2,
    velocity: Vec2,
    grounded: bool,
    contacts: &'a [SeenContact],
    areas: Vec<&'a str>,
    variables: BTreeMap<&'a str, &'a Variable>,
    moves: Vec<MoveJson<'a>>,
    errors: &'a [ScriptFault],
    events: &'a [GameEvent],
    glitches: Vec<FrameGlitchJson>,
}

#[derive(Serialize)]
struct MoveJson<'a> {
    /// Only for a line of a script.
    #[serde(flatten)]
    line: Option<&'a ScriptLine>,
    by: Vec2,
    cause: MovedBy,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    called_from: &'a [ScriptLine],
    #[serde(skip_serializing_if = "str::is_empty")]
    node: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<[Vec2; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    velocity: Option<[Vec2; 2]>,
}

#[derive(Serialize)]
struct FrameGlitchJson {
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<ScriptLine>,
}

pub(super) fn describe(arguments: &FrameArguments) -> Result<()> {
    let FrameArguments { file, frame, .. } = arguments;
    let mut opened = game::open(file, &arguments.game.with(&arguments.options)?)?;
    if opened.recording.is_none() {
        let message = "this is a map, and has no frames; `record` or `run --save` makes a recording";
        return Err(Diagnostic::new(Code::BadOption, message).in_file(file));
    }
    report(&opened.warnings);
    let count = opened.take.script.frames();
    if *frame > count {
        let message =
            format!("there is no frame {frame}, since the recording has {}", counted(count, "frame"));
        return Err(Diagnostic::new(Code::BadOption, message).in_file(file));
    }
    opened.take = opened.take.up_to(*frame);
    let (run, outcome) = opened.play(&Progress::default());
    outcome?;
    let facts = run.facts(*frame).unwrap_or_default();
    let told = json_of(&run, &facts);
    if arguments.json { print_json(&told) } else { print(&in_words(&run, &told)) }
}

/// Of the run's last frame.
fn json_of<'a>(run: &'a Run, facts: &'a FrameFacts) -> FrameJson<'a> {
    let frame = run.last();
    let log = GlitchLog::of(run);
    let glitches = log.episodes().iter().filter(|episode| episode.last == frame).map(|episode| {
        let diagnosis = diagnose(run, log.episodes(), episode);
        let code = episode.glitch.kind.code();
        FrameGlitchJson {
            code: code.name(),
            message: diagnosis.diagnostic(code).message,
            script: diagnosis.script,
        }
    });
    let of_a_move = |told: &'a PlayerMove| MoveJson {
        line: told.line(),
        by: told.displacement(),
        cause: told.by,
        source: told.line().and_then(|line| run.source().text_of(line)),
        called_from: &told.lines[usize::from(told.line().is_some())..],
        node: &told.node,
        position: told.position,
        velocity: told.velocity,
    };
    let player = &run.bodies(frame)[0];
    FrameJson {
        frame,
        at: player.position,
        velocity: player.velocity,
        grounded: player.is_grounded(),
        contacts: &facts.contacts,
        areas: facts.areas_touched(),
        variables: facts.variables.iter().map(|(name, value)| (&**name, value)).collect(),
        moves: facts.moves.iter().map(of_a_move).collect(),
        errors: &facts.errors,
        events: &facts.events,
        glitches: glitches.collect(),
    }
}

fn in_words(run: &Run, told: &FrameJson<'_>) -> String {
    let footing = if told.grounded { "on the ground" } else { "in the air" };
    let mut text = format!(
        "Frame {}: the top left of its box at {}, with a velocity of {}, {footing}.\n",
        told.frame,
        short_pair(told.at),
        short_pair(told.velocity)
    );
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            text += &format!("\n{title}\n  {}\n", lines.join("\n  "));
        }
    };
    section(
        "Glitches",
        told.glitches.iter().map(|glitch| format!("[{}] {}", glitch.code, glitch.message)).collect(),
    );
    let mut steps = Vec::new();
    for phase in phases(run, &run.moment_at(told.frame), &run.operations(told.frame), 0) {
        if !phase.is_quiet {
            steps.push(phase.name);
            steps.extend(phase.code.and_then(|(_, code)| code).map(|code| format!("  | {code}")));
            steps.extend(phase.sentences.iter().map(|sentence| format!("  {sentence}")));
        }
    }
    section("Phases", steps);
    let contact = |contact: &SeenContact| {
        format!("{}: normal {}, {} px deep", contact.with, short_pair(contact.normal), short(contact.depth))
    };
    section("Contacts", told.contacts.iter().map(contact).collect());
    section("Areas", told.areas.iter().map(|area| (*area).to_owned()).collect());
    section("Events", told.events.iter().map(GameEvent::in_words).collect());
    section("Variables", told.variables.iter().map(|(name, value)| format!("{name} = {value}")).collect());
    text
}

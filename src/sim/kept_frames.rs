//! A game's frames as a recording holds them: lines of text, each a packed second that can be read without those after it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Event, Run, Script};
use crate::diagnostic::ScriptLine;
use crate::live::packing::{pack, pack_as, unpack};
use crate::live::{FactsChange, FrameFacts};
use crate::physics::{Body, Input, Motion};
use crate::source::{FrameBlock, Source, StoredFrame};

/// What could be read of them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(super) struct KeptFrames {
    pub blocks: Arc<[Vec<u8>]>,
    pub first: Option<StoredFrame>,
    pub script: Script,
    pub events: Arc<Vec<(usize, Event)>>,
    pub lines: Arc<BTreeMap<ScriptLine, String>>,
    /// Why no more could be, as a clause.
    pub damage: Option<String>,
}

impl PartialEq for KeptFrames {
    fn eq(&self, other: &Self) -> bool {
        self.blocks == other.blocks
    }
}

impl std::fmt::Debug for KeptFrames {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} frames", self.script.frames())
    }
}

/// A block, of whose frames only the first is kept.
struct CheckedBlock {
    bytes: Vec<u8>,
    count: usize,
    script: Script,
    block: FrameBlock<Event>,
}

fn checked(line: &str) -> Result<CheckedBlock, String> {
    let bytes = BASE64_STANDARD.decode(line).map_err(|_| "a line of them is not whole")?;
    let mut block: FrameBlock<Event> = unpack(&bytes).map_err(|_| "a line of them fails its checksum")?;
    let script = Script::parse(&block.inputs, 0.0).map_err(|error| error.message)?;
    let count = block.frames.len();
    let has_each_input = script.frames() + usize::from(block.first == 0) == count
        && script.inputs().all(|input| input.dt > 0.0);
    if !has_each_input || !block.frames.iter().all(StoredFrame::is_sound) {
        return Err("a line of them holds what no game could have done".to_owned());
    }
    block.frames.truncate(usize::from(block.first == 0));
    Ok(CheckedBlock { bytes, count, script, block })
}

impl From<Vec<String>> for KeptFrames {
    fn from(lines: Vec<String>) -> Self {
        let mut kept = Self::default();
        let mut blocks = Vec::new();
        let mut next = 0;
        for found in lines.par_iter().map(|line| checked(line)).collect::<Vec<_>>() {
            let in_order = |found: CheckedBlock| match found.block.first {
                _ if next + found.count > Run::MOST_BODY_FRAMES => {
                    Err(format!("the limit is {} frames", Run::MOST_BODY_FRAMES))
                }
                first if first == next => Ok(found),
                _ => Err("a line of them is missing".to_owned()),
            };
            let Ok(CheckedBlock { bytes, count, script, mut block }) =
                found.and_then(in_order).map_err(|cause| kept.damage = Some(cause))
            else {
                break;
            };
            blocks.push(bytes);
            next += count;
            kept.first = kept.first.or(block.frames.pop());
            for (frames, input) in script.stretches() {
                kept.script.push(*frames, *input);
            }
            Arc::make_mut(&mut kept.events).extend(block.events);
            Arc::make_mut(&mut kept.lines).extend(block.lines);
        }
        // A marker may be dropped on an earlier frame.
        Arc::make_mut(&mut kept.events).sort_by_key(|(frame, _)| *frame);
        Self { blocks: blocks.into(), ..kept }
    }
}

impl From<KeptFrames> for Vec<String> {
    fn from(kept: KeptFrames) -> Self {
        kept.blocks.iter().map(|block| BASE64_STANDARD.encode(block)).collect()
    }
}

impl KeptFrames {
    pub(super) fn of(run: &Run, last: usize) -> Self {
        let frames_a_block = (run.surroundings(0).settings.rate as usize).max(1);
        let mut packer = FramePacker::default();
        let mut lines = Vec::new();
        for frame in 0..=last {
            let time_s = run.surroundings(frame).state.time_s;
            packer.add(
                run.source(),
                run.input(frame),
                &run.bodies(frame)[0],
                run.motions(frame).first(),
                time_s,
                run.facts(frame),
            );
            for (_, event) in run.events_in(frame..=frame) {
                packer.note(frame, event.clone());
            }
            if (frame + 1) % frames_a_block == 0 || frame == last {
                lines.extend(packer.take_a_line());
            }
        }
        lines.into()
    }

    /// The same with each block changed, as for sending.
    pub(super) fn edited(
        &self,
        edit: impl Fn(&mut FrameBlock<Event>) + Sync,
        edit_its_json: impl Fn(&str) -> Vec<u8> + Sync,
    ) -> Self {
        let edited = |bytes: &Vec<u8>| {
            let mut block: FrameBlock<Event> = unpack(bytes).ok()?;
            edit(&mut block);
            Some(BASE64_STANDARD.encode(pack_as(block, &edit_its_json)))
        };
        self.blocks.par_iter().filter_map(edited).collect::<Vec<_>>().into()
    }
}

/// Takes a run's frames in order, and gives them back as lines.
#[derive(Default)]
pub(crate) struct FramePacker {
    next_frame: usize,
    frames: Vec<StoredFrame>,
    script: Script,
    events: Vec<(usize, Event)>,
    lines: Vec<(ScriptLine, String)>,
    lines_told: BTreeSet<ScriptLine>,
    last_facts: Arc<FrameFacts>,
    level_time_s: f64,
}

impl FramePacker {
    /// `level_time_s` is the level's own clock after the frame.
    pub(crate) fn add(
        &mut self,
        source: &Source,
        input: Input,
        body: &Body,
        motion: Option<&Motion>,
        level_time_s: f64,
        facts: Option<Arc<FrameFacts>>,
    ) {
        let begins_again = level_time_s > 0.0 && level_time_s <= self.level_time_s;
        self.level_time_s = level_time_s;
        let change = facts.map(|facts| {
            self.note_the_lines_of(&facts, source);
            let before = std::mem::replace(&mut self.last_facts, facts.clone());
            FactsChange::between(&before, &facts)
        });
        self.frames.push(StoredFrame::of(body, motion, begins_again, change));
        if self.next_frame > 0 {
            self.script.push(1, input);
        }
        self.next_frame += 1;
    }

    fn note_the_lines_of(&mut self, facts: &FrameFacts, source: &Source) {
        let of_errors: Vec<ScriptLine> = facts.errors.iter().map(|error| error.script_line()).collect();
        for line in facts.moves.iter().filter_map(|told| told.lines.first()).chain(&of_errors) {
            if !self.lines_told.contains(line) {
                self.lines_told.insert(line.clone());
                self.lines.extend(source.text_of(line).map(|text| (line.clone(), text.to_owned())));
            }
        }
    }

    pub(crate) fn note(&mut self, after_frame: usize, event: Event) {
        self.events.push((after_frame, event));
    }

    /// All that has come since the last, if anything has.
    pub(crate) fn take_a_line(&mut self) -> Option<String> {
        if self.frames.is_empty() && self.events.is_empty() {
            return None;
        }
        let block = FrameBlock {
            first: self.next_frame - self.frames.len(),
            frames: std::mem::take(&mut self.frames),
            inputs: std::mem::take(&mut self.script).to_text(0.0),
            events: std::mem::take(&mut self.events),
            lines: std::mem::take(&mut self.lines),
        };
        Some(BASE64_STANDARD.encode(pack(block)))
    }
}

//! The frames that a recording holds. They are given again with no game, whatever keys are sent.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::entrance::Entrance;
use super::game::CONTACT_MODEL;
use super::origin::{Abilities, FrameOrigin, GoingBack, Takes};
use crate::diagnostic::{Code, Diagnostic, Result, ScriptLine};
use crate::engine::{Cache, Engine, Props, SearchCosts, SharedStepper, Stepper};
use crate::frame::keep_time;
use crate::level::Level;
use crate::live::packing::{NumberSeries, NumberVisitor, Numbers, unpack};
use crate::live::{FactsChange, FrameFacts};
use crate::physics::settings::Overrides;
use crate::physics::{
    Body, Collider, ContactModel, Happening, Input, LevelState, Motion, Settings, Support, World,
};

const FARTHEST_PX: f32 = 1e9;
const HAPPENINGS: [(Happening, char); 7] = [
    (Happening::Jumped, 'j'),
    (Happening::Landed, 'l'),
    (Happening::HitWall, 'w'),
    (Happening::HitCeiling, 'c'),
    (Happening::FellOut, 'f'),
    (Happening::Teleported, 't'),
    (Happening::Ended, 'e'),
];
const GROUNDED: char = 'G';
const PUSHED: char = 'P';
const PASSES_ONE_WAYS: char = 'O';
/// The level's own clock began again with this frame.
const BEGINS_AGAIN: char = 'B';

/// About a second of frames. `E` is an event, which this module need not know.
#[derive(Serialize, Deserialize)]
pub(crate) struct FrameBlock<E> {
    pub first: usize,
    pub frames: Vec<StoredFrame>,
    /// The steps of an input script, for all its frames but frame 0.
    pub inputs: String,
    /// Each after the frame that it is listed with.
    pub events: Vec<(usize, E)>,
    /// The text of each line of code that these frames are the first to name.
    pub lines: Vec<(ScriptLine, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredFrame {
    /// The player's corner, size and velocity, where its move began and what that was meant to be.
    body: [Vec2; 5],
    fall_after_a_stop: f32,
    /// A letter for each thing that holds.
    flags: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    facts: Option<FactsChange>,
}

impl<E> Numbers for FrameBlock<E> {
    fn visit(&mut self, visitor: &mut NumberVisitor<'_>) {
        for frame in &mut self.frames {
            visitor.pairs(NumberSeries::Body, 0, &mut frame.body);
            visitor.number((NumberSeries::Body, 1, 0), &mut frame.fall_after_a_stop);
            if let Some(facts) = &mut frame.facts {
                facts.visit(visitor);
            }
        }
    }
}

impl StoredFrame {
    pub(crate) fn of(
        body: &Body,
        motion: Option<&Motion>,
        begins_again: bool,
        facts: Option<FactsChange>,
    ) -> Self {
        let happenings = HAPPENINGS.map(|(happening, letter)| (body.happened(happening), letter));
        let others = [
            (body.is_grounded(), GROUNDED),
            (motion.is_some_and(|motion| motion.was_pushed), PUSHED),
            (motion.is_some_and(|motion| motion.passes_one_ways), PASSES_ONE_WAYS),
            (begins_again, BEGINS_AGAIN),
        ];
        let from = motion.map_or(body.position, |motion| motion.from);
        let intended = motion.map_or(Vec2::ZERO, |motion| motion.intended);
        Self {
            body: [body.position, body.collider.size(), body.velocity, from, intended],
            fall_after_a_stop: motion.map_or(0.0, |motion| motion.fall_after_a_stop),
            flags: happenings
                .into_iter()
                .chain(others)
                .filter(|(holds, _)| *holds)
                .map(|(_, letter)| letter)
                .collect(),
            facts,
        }
    }

    /// Whether a game could have told it.
    pub(crate) fn is_sound(&self) -> bool {
        self.body.iter().all(|pair| pair.abs().cmple(Vec2::splat(4.0 * FARTHEST_PX)).all())
            && self.body[1].min_element() > 0.0
    }

    fn apply_to(self, world: &mut World, dt: f32) {
        let [position, size, velocity, from, intended] = self.body;
        let holds = |letter: char| self.flags.contains(letter);
        let body = &mut world.bodies_mut()[0];
        *body = Body {
            position,
            velocity,
            collider: Collider::Box(size),
            support: if holds(GROUNDED) { Support::Solid } else { Support::None },
            happenings: HAPPENINGS.iter().filter(|(_, letter)| holds(*letter)).map(|(own, _)| *own).collect(),
            ..*body
        };
        world.motions.clear();
        world.motions.push(Motion {
            body: 0,
            from,
            size,
            intended,
            to: position,
            fall_after_a_stop: self.fall_after_a_stop,
            was_pushed: holds(PUSHED),
            passes_one_ways: holds(PASSES_ONE_WAYS),
        });
        if holds(BEGINS_AGAIN) {
            world.state = LevelState::START;
        }
        match self.facts {
            Some(change) => {
                world.facts = Some(Arc::new(change.after(&world.facts.take().unwrap_or_default())))
            }
            None => keep_time(world, dt, from),
        }
    }
}

/// A game as a recording has it.
#[derive(Clone)]
pub(crate) struct RecordedGame {
    /// Each a packed [`FrameBlock`], and all sound.
    pub blocks: Arc<[Vec<u8>]>,
    pub lines: Arc<BTreeMap<ScriptLine, String>>,
    /// Those of the game's model.
    pub settings: Overrides,
    pub entrance: Entrance,
    pub blur_px: f32,
    pub first: StoredFrame,
    pub first_facts: Option<Arc<FrameFacts>>,
}

impl RecordedGame {
    pub(crate) fn facts_of(first: &StoredFrame) -> Option<Arc<FrameFacts>> {
        Some(Arc::new(first.facts.clone()?.after(&FrameFacts::default())))
    }

    /// Those of every frame, from frame 0 on.
    pub(crate) fn all_facts(&self) -> impl Iterator<Item = Arc<FrameFacts>> {
        let changes = self.blocks.iter().flat_map(|block| frames_in(block)).map_while(|frame| frame.facts);
        changes.scan(Arc::<FrameFacts>::default(), |facts, change| {
            *facts = Arc::new(change.after(facts));
            Some(facts.clone())
        })
    }
}

fn frames_in(block: &[u8]) -> Vec<StoredFrame> {
    unpack::<FrameBlock<IgnoredAny>>(block).map(|block| block.frames).unwrap_or_default()
}

impl FrameOrigin for RecordedGame {
    fn abilities(&self) -> Abilities {
        Abilities {
            going_back: GoingBack::Quickly,
            takes: Takes::Nothing,
            has_its_own_world: true,
            takes_a_sketch: false,
            blur_px: self.blur_px,
        }
    }

    fn engine(&self, _: &Settings) -> Option<&'static dyn Engine> {
        None
    }

    fn start(&self, _: &World, _: &Cache, _: Props) -> Result<SharedStepper> {
        let waiting = self.blocks.iter().take(1).flat_map(|block| frames_in(block)).skip(1).collect();
        Ok(Rc::new(RefCell::new(RecordedStepper { blocks: self.blocks.clone(), next_block: 1, waiting })))
    }

    fn stand_in(&self) -> Option<&Overrides> {
        Some(&self.settings)
    }

    fn entrance(&self) -> Option<&Entrance> {
        Some(&self.entrance)
    }

    fn first_facts(&self) -> Option<Arc<FrameFacts>> {
        self.first_facts.clone()
    }

    fn text_of(&self, place: &ScriptLine) -> Option<&str> {
        self.lines.get(place).map(String::as_str)
    }

    fn settings_with(&self, level: &Level, _: &Overrides) -> Settings {
        level.settings_with(&self.settings)
    }

    fn spawn(&self, _: &Level, _: &Settings) -> Vec2 {
        self.first.body[0]
    }

    fn contact_model(&self, _: &Settings) -> &'static ContactModel {
        &CONTACT_MODEL
    }

    fn search_costs(&self, _: &Level, _: &Settings) -> Result<SearchCosts> {
        Err(Diagnostic::new(
            Code::NeedsGame,
            "these frames were recorded in your game, and only that can be searched",
        ))
    }

    fn diagnostics(&self, _: &Level, _: &Settings) -> Vec<Diagnostic> {
        Vec::new()
    }
}

#[derive(Clone)]
struct RecordedStepper {
    blocks: Arc<[Vec<u8>]>,
    next_block: usize,
    waiting: VecDeque<StoredFrame>,
}

impl Stepper for RecordedStepper {
    fn step(&mut self, world: &mut World, input: Input) -> Result<()> {
        loop {
            if let Some(frame) = self.waiting.pop_front() {
                frame.apply_to(world, input.dt);
                return Ok(());
            }
            let no_more = || Diagnostic::new(Code::ReadOnlyTrace, "the recording has no more frames");
            self.waiting = frames_in(self.blocks.get(self.next_block).ok_or_else(no_more)?).into();
            self.next_block += 1;
        }
    }

    fn save(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(self.clone()))
    }

    fn load(&mut self, saved: &dyn Any) -> Result<()> {
        if let Some(saved) = saved.downcast_ref::<Self>() {
            self.clone_from(saved);
        }
        Ok(())
    }
}

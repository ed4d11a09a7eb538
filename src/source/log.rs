//! A log that the user's game wrote. It gives the same frames whatever keys it is sent.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;

use super::origin::{Abilities, FrameOrigin, GoingBack, Takes};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Cache, Engine, Props, SharedStepper, Stepper};
use crate::frame::{IntentGuesser, Passage, SeenBody};
use crate::geom::Aabb;
use crate::physics::{Happening, Input, Kinds, LevelState, Settings, Surroundings, World};

#[derive(Clone)]
pub(crate) struct Log {
    pub frames: Arc<[LoggedFrame]>,
    pub has_keys: bool,
    pub blur_px: f32,
}

/// In the map's terms: the body's top-left corner in pixels, with y down.
#[derive(Clone, Copy)]
pub(crate) struct LoggedFrame {
    /// `None` for a frame that the log skips.
    pub line: Option<usize>,
    pub input: Input,
    pub position: Vec2,
    pub velocity: [Option<f32>; 2],
    pub is_teleport: bool,
    pub known: Option<KnownStep>,
}

/// What an engine that made the very same step tells of it, which is better than any guess.
#[derive(Clone, Copy)]
pub(crate) struct KnownStep {
    /// Set if the body snagged or popped.
    pub thwarted_intent: Option<Vec2>,
    pub passes_one_ways: bool,
    /// By platforms.
    pub carried: Vec2,
    pub level_after: LevelState,
}

impl FrameOrigin for Log {
    fn abilities(&self) -> Abilities {
        Abilities {
            going_back: GoingBack::Quickly,
            takes: Takes::Nothing,
            has_its_own_world: true,
            takes_a_sketch: true,
            blur_px: self.blur_px,
        }
    }

    fn engine(&self, _: &Settings) -> Option<&'static dyn Engine> {
        None
    }

    fn start(&self, _: &World, _: &Cache, _: Props) -> Result<SharedStepper> {
        Ok(Rc::new(RefCell::new(LogStepper {
            log: self.clone(),
            next: 0,
            guesser: IntentGuesser::default(),
        })))
    }
}

#[derive(Clone)]
struct LogStepper {
    log: Log,
    next: usize,
    guesser: IntentGuesser,
}

impl Log {
    fn seen_body(&self, at: usize, world: &World) -> SeenBody {
        let frame = &self.frames[at];
        let logged_or = |worked_out: Vec2| {
            Vec2::from([0, 1].map(|axis| frame.velocity[axis].unwrap_or(worked_out[axis])))
        };
        let bounds = Aabb::from_min_size(frame.position, world.bodies[0].collider.size());
        SeenBody {
            corner: frame.position,
            velocity: logged_or(self.velocity_into(at).unwrap_or_default()),
            onward_velocity: logged_or(
                self.velocity_into(at + 1).or(self.velocity_into(at)).unwrap_or_default(),
            ),
            is_grounded: is_supported(bounds, self.blur_px, world.surroundings()),
            size: None,
            passage: if self.is_travelled(at) { Passage::Travelled } else { Passage::Teleported },
        }
    }

    fn velocity_into(&self, at: usize) -> Option<Vec2> {
        let before = self.frames.get(at.checked_sub(1)?)?;
        let frame = self.frames.get(at)?;
        (!frame.is_teleport).then(|| (frame.position - before.position) / frame.input.dt.max(1e-6))
    }

    /// Whether the log has both ends of the move into this frame.
    fn is_travelled(&self, at: usize) -> bool {
        at > 0 && !self.frames[at].is_teleport && self.frames[at - 1].line.is_some()
    }
}

impl Stepper for LogStepper {
    fn step(&mut self, world: &mut World, _: Input) -> Result<()> {
        let at = self.next;
        let Some(frame) = self.log.frames.get(at) else {
            return Err(Diagnostic::new(Code::ReadOnlyTrace, "the log has no more frames"));
        };
        self.next += 1;
        self.guesser.take_up(world, frame.input, Some(self.log.seen_body(at, world)));

        let happenings = &mut world.bodies_mut()[0].happenings;
        // A gap in the log is no teleport, though the move over it cannot be judged.
        happenings.remove(Happening::Teleported);
        if frame.is_teleport {
            happenings.insert(Happening::Respawned);
        }
        if at == 0 {
            happenings.remove(Happening::Landed);
        }
        if !self.log.has_keys {
            // A turn, a leap or a drop may then be the player's doing, so only embeds and tunnels can be told.
            let motion = &mut world.motions[0];
            motion.intended = motion.to - motion.from;
            motion.was_pushed = true;
            motion.passes_one_ways = true;
        }
        if let Some(known) = frame.known {
            world.state = known.level_after;
            if self.log.is_travelled(at) {
                known.apply_to(world);
            }
        }
        if frame.line.is_none() {
            world.motions.clear();
            world.rides.clear();
        }
        Ok(())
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

impl KnownStep {
    fn apply_to(self, world: &mut World) {
        let body = world.bodies[0].bounds();
        let is_near_a_mechanism =
            world.surroundings().may_have_pieces_in(&body.grown(body.size().y), Kinds::MECHANISMS);
        let motion = &mut world.motions[0];
        motion.from += self.carried;
        motion.intended = self.thwarted_intent.unwrap_or(motion.to - motion.from);
        motion.was_pushed = is_near_a_mechanism;
        motion.passes_one_ways = self.passes_one_ways;
        if let Some(ride) = world.rides.first_mut() {
            ride.carried = self.carried;
        }
    }
}

fn is_supported(body: Aabb, blur_px: f32, around: Surroundings<'_>) -> bool {
    let margin = around.contact_margin(&body) + blur_px;
    let soles = Aabb::new(Vec2::new(body.min.x, body.max.y - margin), body.max + Vec2::Y * margin);
    around.first_overlap(&soles, Kinds::BLOCKERS).is_some()
}

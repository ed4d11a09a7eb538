//! What one subject seems to do, before it is known what kind it is.

use super::directory::ObjectPlace;
use crate::diagnostic::{Code, Diagnostic};
use crate::physics::{Kind, Kinds, Mechanism};

#[derive(Default, PartialEq)]
pub(super) struct Workings {
    /// Its keys are filled in once all of the level's are known.
    pub mechanism: Mechanism,
    /// The rules that gave it values.
    pub rules: Vec<usize>,
    /// What it is if nothing else makes it block.
    pub ground: Option<Kind>,
    /// Its course is in our own properties or a rule, and so holds whatever the thing is.
    pub is_course_stated: bool,
    pub path_object: Option<ObjectPlace>,
    pub destination_object: Option<ObjectPlace>,
    pub is_known_to_be_still: bool,
    pub leaves_the_level: bool,
    pub key: Option<KeyClaim>,
    pub gate: Option<String>,
    pub findings: Vec<Diagnostic>,
    /// This matters only if its moving would.
    pub travel_finding: Option<Diagnostic>,
    /// It is named as a mechanism, and nothing says what it does.
    pub suspicion: Option<Diagnostic>,
}

/// Why a thing may be the key of this name.
#[derive(Clone, PartialEq)]
pub(super) enum KeyClaim {
    Ruled(String),
    /// Games also put `key` on what is locked, and on a prompt to press one.
    Property(String),
    /// It is of the class `key`.
    Named(String),
}

impl Workings {
    /// The kind that it has in place of those that proposals gave it.
    pub(super) fn implied_kind(&self, kinds: Kinds, is_denied_to_be_solid: bool) -> Option<Kind> {
        let acts_on_touch = self.mechanism.kinds().meets(Kinds::ACTS_ON_TOUCH);
        let is_a_target = kinds.meets(Kinds::TARGETS);
        let is_a_gate = self.mechanism.kinds().meets(Kinds::GATE);
        if kinds.meets(Kinds::COLLIDERS) {
            None
        } else if self.mechanism.teleport.is_some() {
            Some(Kind::Trigger)
        } else if self.leaves_the_level {
            Some(Kind::Exit)
        } else if is_a_target && !is_a_gate {
            None
        } else if acts_on_touch {
            Some(Kind::Trigger)
        } else {
            if is_denied_to_be_solid { None } else { self.ground }
        }
    }

    pub(super) fn finish(
        self,
        kinds: Kinds,
        has_the_user_ruled: bool,
        findings: &mut Vec<Diagnostic>,
    ) -> Mechanism {
        let mut mechanism = self.mechanism;
        findings.extend(self.findings);
        let is_a_target = kinds.meets(Kinds::TARGETS);
        let affects_the_body = kinds.meets(Kinds::COLLIDERS) || mechanism.kinds().meets(Kinds::ACTS_ON_TOUCH);
        if is_a_target && mechanism.course.take().is_some() {
            findings.push(Diagnostic::new(
                Code::GuessedMechanism,
                "it moves, but a pickup or an exit is taken to stay where it is drawn",
            ));
        }
        // A picture goes along with the platform that it shows. An enemy that only stands in as a trigger need not.
        if !affects_the_body && !self.is_course_stated && kinds != Kinds::NONE {
            mechanism.course = None;
        }
        if !kinds.meets(Kinds::GROUND) {
            mechanism.conveyor_px_s = None;
            mechanism.grip = None;
        }
        let is_answered = has_the_user_ruled || !self.rules.is_empty();
        let of_its_travel = if affects_the_body { self.travel_finding } else { None };
        let suspicion = if mechanism == Mechanism::default() { self.suspicion } else { None };
        let doubt = of_its_travel.or(suspicion);
        findings.extend(doubt.filter(|doubt| !is_answered || doubt.kind != Code::UnreadMechanism));
        mechanism
    }

    pub(super) fn warn(&mut self, code: Code, message: String) {
        self.findings.push(Diagnostic::new(code, message));
    }
}

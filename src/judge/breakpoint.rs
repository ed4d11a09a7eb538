//! Conditions that pause playback, or a game, on the frame where they first hold.

use crate::diagnostic::short;
use crate::geom::Aabb;
use crate::live::{FrameFacts, Variable};
use crate::physics::{Body, GlitchKind, Happening};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    X,
    Y,
    Vx,
    Vy,
}

impl Quantity {
    pub(crate) const ALL: [Self; 4] = [Self::X, Self::Y, Self::Vx, Self::Vy];

    pub(crate) fn name(self) -> &'static str {
        ["x", "y", "vx", "vy"][self as usize]
    }

    pub(crate) fn of(self, body: &Body) -> f32 {
        [body.position.x, body.position.y, body.velocity.x, body.velocity.y][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Relation {
    #[default]
    Is,
    IsBelow,
    IsAbove,
    Changes,
}

impl Relation {
    pub(crate) const ALL: [(Self, &str); 4] =
        [(Self::Is, "="), (Self::IsBelow, "<"), (Self::IsAbove, ">"), (Self::Changes, "changes")];
}

/// On one of the player's script variables.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct VariableWatch {
    pub name: String,
    pub relation: Relation,
    /// As it was typed.
    pub value: String,
}

impl VariableWatch {
    /// `state=fall`, `health<1`, `combo>3`, or a name alone for any change.
    pub(crate) fn parse(text: &str) -> Self {
        let split = |(relation, sign): (Relation, &str)| Some((relation, text.split_once(sign)?));
        let (relation, (name, value)) =
            Relation::ALL[..3].iter().copied().find_map(split).unwrap_or((Relation::Changes, (text, "")));
        Self { name: name.trim().to_owned(), relation, value: value.trim().to_owned() }
    }

    fn holds_of(&self, variable: &Variable) -> bool {
        match (variable, self.value.trim().parse::<f64>(), self.relation) {
            (Variable::Number(own), Ok(wanted), Relation::Is) => *own == wanted,
            (Variable::Number(own), Ok(wanted), Relation::IsBelow) => *own < wanted,
            (Variable::Number(own), Ok(wanted), Relation::IsAbove) => *own > wanted,
            (_, _, relation) => {
                relation == Relation::Is && variable.to_string().eq_ignore_ascii_case(self.value.trim())
            }
        }
    }

    fn hit(&self, before: &FrameFacts, after: &FrameFacts) -> Option<String> {
        let old = before.variable(&self.name);
        let new = after.variable(&self.name)?;
        let is_hit = match self.relation {
            Relation::Changes => old.is_some_and(|old| old != new),
            _ => self.holds_of(new) && !old.is_some_and(|old| self.holds_of(old)),
        };
        is_hit.then(|| format!("{} became {new}", self.name))
    }
}

/// Those on a body watch the selected one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Breakpoints {
    pub on_glitch: bool,
    /// One that the game's own code raises.
    pub on_error: bool,
    /// A landing, or a wall or ceiling hit.
    pub on_contact: bool,
    pub region: Option<Aabb>,
    pub threshold: Option<(Quantity, f32)>,
    pub variable: Option<VariableWatch>,
}

/// A body at one end of a frame, with what a game said of that.
#[derive(Clone, Copy)]
pub(crate) struct FrameEnd<'a> {
    pub body: Option<&'a Body>,
    pub facts: Option<&'a FrameFacts>,
}

impl Breakpoints {
    /// Why the frame between these should pause, if it should. `begun` are the glitches that begin in it.
    pub(crate) fn hit(
        &self,
        before: FrameEnd<'_>,
        after: FrameEnd<'_>,
        begun: &[GlitchKind],
    ) -> Option<String> {
        let error = after.facts.and_then(|facts| facts.errors.first());
        if let Some(error) = error
            && self.on_error
            && begun.contains(&GlitchKind::ScriptError)
        {
            return Some(format!("an error at {}", error.script_line()));
        }
        if self.on_glitch
            && let Some(kind) = begun.last()
        {
            return Some(format!("glitch: {}", kind.key()));
        }
        let of_a_variable = || self.variable.as_ref()?.hit(before.facts?, after.facts?);
        of_a_variable().or_else(|| self.hit_by(before.body?, after.body?))
    }

    fn hit_by(&self, before: &Body, after: &Body) -> Option<String> {
        let began = |happening: Happening| after.happened(happening) && !before.happened(happening);
        if self.on_contact
            && [Happening::Landed, Happening::HitWall, Happening::HitCeiling].into_iter().any(began)
        {
            return Some("contact".to_owned());
        }
        if self
            .region
            .is_some_and(|region| after.bounds().overlaps(&region) && !before.bounds().overlaps(&region))
        {
            return Some("entered the region".to_owned());
        }
        let (quantity, level) = self.threshold?;
        let from = quantity.of(before);
        let to = quantity.of(after);
        ((from < level && to >= level) || (from > level && to <= level))
            .then(|| format!("{} crossed {}", quantity.name(), short(level)))
    }
}

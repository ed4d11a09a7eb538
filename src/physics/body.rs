use enumset::{EnumSet, EnumSetType};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Anchor;
use super::assist_state::{Assists, Dash};
use super::carry::Carry;

use crate::geom::{Aabb, just_before};

/// A body's shape. The tile solver moves a circle as the box around it; pairs and Box2D use the circle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Collider {
    /// A box of this width and height, in pixels.
    Box(Vec2),
    /// A circle of this radius, in pixels.
    Circle(f32),
}

impl Collider {
    /// The size of the box around it.
    pub fn size(self) -> Vec2 {
        match self {
            Self::Box(size) => size,
            Self::Circle(radius) => Vec2::splat(radius * 2.0),
        }
    }
}

/// Something that happened to a body during a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumSetType)]
#[enumset(no_ops, no_super_impls)]
#[non_exhaustive]
pub enum Happening {
    /// It jumped.
    Jumped,
    /// It was in the air and is now supported.
    Landed,
    /// It was stopped sideways.
    HitWall,
    /// It was stopped going up.
    HitCeiling,
    /// Its speed was cut to the limit.
    SpeedLimited,
    /// It touched a hazard.
    TouchedHazard,
    /// It is below the map.
    FellOut,
    /// It was sent back to its start.
    Respawned,
    /// The frame was longer than the cap, and nothing moved.
    Skipped,
    /// It jumped within the coyote time after leaving the ground.
    CoyoteJump,
    /// It jumped on a press that had come too early.
    BufferedJump,
    /// It jumped in mid-air.
    AirJump,
    /// It jumped off a wall.
    WallJump,
    /// Its jump was cut short when the key was let go.
    JumpCut,
    /// Gravity was eased at the top of its arc.
    ApexHang,
    /// Its fall was held to the greatest fall speed.
    FallLimited,
    /// Its fall was slowed by a wall.
    WallSlide,
    /// It was slid round the corner of a ceiling.
    CornerCorrected,
    /// A moving solid pressed it against a wall.
    Crushed,
    /// A spring threw it up.
    Sprung,
    /// It went through a teleport or a door.
    Teleported,
    /// It took a key.
    TookKey,
    /// It began a dash.
    Dashed,
    /// The user's own game said that it died or left the level.
    Ended,
}

impl Happening {
    pub(crate) const ASSISTS: [(Self, &str); 9] = [
        (Self::CoyoteJump, "coyote jump"),
        (Self::BufferedJump, "buffered jump"),
        (Self::AirJump, "air jump"),
        (Self::WallJump, "wall jump"),
        (Self::JumpCut, "jump cut"),
        (Self::ApexHang, "apex hang"),
        (Self::FallLimited, "max fall speed"),
        (Self::WallSlide, "wall slide"),
        (Self::CornerCorrected, "corner correction"),
    ];
}

/// What is under a body. Solid ground beats one-way ground at the same height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Support {
    #[default]
    None,
    OneWay,
    Solid,
}

/// Something that moves through a [`World`](crate::World). Lengths are pixels, and y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The top-left corner of its box.
    pub position: Vec2,
    /// In pixels a second.
    pub velocity: Vec2,
    /// Acts for one frame, and is then cleared.
    pub force: Vec2,
    /// Must be above zero.
    pub mass: f32,
    /// Its shape and size.
    pub collider: Collider,
    /// Where its sprite's position is on its box.
    pub anchor: Anchor,
    /// Whether gravity pulls it.
    pub uses_gravity: bool,
    /// A disabled body is left alone and overlaps nothing.
    pub is_enabled: bool,
    /// A trigger is reported in pairs, never blocks, and is not moved.
    pub is_trigger: bool,
    /// Whether the keys move it.
    pub is_controlled: bool,
    /// The position that it respawns at.
    pub start: Vec2,

    pub(crate) support: Support,
    /// How far the ground under it drops for each pixel to the right. Only Box2D needs it.
    pub(crate) ground_slope: f32,
    pub(crate) is_climbing: bool,
    /// While it drops through a one-way platform, the height its feet started from.
    pub(crate) dropping_from: Option<f32>,
    pub(crate) was_jump_held: bool,
    pub(crate) assists: Assists,
    pub(crate) carry: Carry,
    pub(crate) dash: Dash,
    /// The sideways speed that it kept from a platform.
    pub(crate) drift_px_s: f32,
    /// It is on its way up from a spring, which the speed limit does not hold back.
    pub(crate) is_sprung: bool,
    pub(crate) is_in_a_teleport: bool,
    /// What the controller makes of gravity for this one step.
    pub(crate) gravity_share: f32,
    pub(crate) happenings: EnumSet<Happening>,
}

impl Body {
    /// A body of mass 1 at rest, which falls and ignores the keys.
    pub fn new(position: Vec2, collider: Collider) -> Self {
        Self {
            position,
            velocity: Vec2::ZERO,
            force: Vec2::ZERO,
            mass: 1.0,
            collider,
            anchor: Anchor::Center,
            uses_gravity: true,
            is_enabled: true,
            is_trigger: false,
            is_controlled: false,
            start: position,
            support: Support::None,
            ground_slope: 0.0,
            is_climbing: false,
            dropping_from: None,
            was_jump_held: false,
            assists: Assists::default(),
            carry: Carry::Nothing,
            dash: Dash::default(),
            drift_px_s: 0.0,
            is_sprung: false,
            is_in_a_teleport: false,
            gravity_share: 1.0,
            happenings: EnumSet::empty(),
        }
    }

    /// A box that the keys move.
    pub fn player(position: Vec2, size: Vec2) -> Self {
        Self { is_controlled: true, ..Self::new(position, Collider::Box(size)) }
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_min_size(self.position, self.collider.size())
    }

    /// Where its sprite is: the anchor's point on its box.
    pub fn anchor_position(&self) -> Vec2 {
        self.position + self.collider.size() * self.anchor.fraction()
    }

    /// Whether the last step ended with it supported from below.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.support != Support::None
    }

    /// Whether it holds on to a ladder.
    pub fn is_climbing(&self) -> bool {
        self.is_climbing
    }

    /// Whether this happened to it during the last frame.
    pub fn happened(&self, happening: Happening) -> bool {
        self.happenings.contains(happening)
    }

    /// Whether the last frame took it to a hazard or out of the level, crushed it, or ended its game.
    pub(crate) fn met_danger(&self) -> bool {
        self.happened(Happening::TouchedHazard)
            || self.happened(Happening::FellOut)
            || self.happened(Happening::Crushed)
            || self.happened(Happening::Ended)
    }

    /// Moves it as a platform does, with all else as it was.
    pub(crate) fn shift_to(&mut self, corner: Vec2) {
        if corner == self.position {
            return;
        }
        let half_size = self.collider.size() / 2.0;
        match &mut self.carry {
            Carry::Middle { at, .. } => {
                *at += corner - self.position;
                self.position = *at - half_size;
            }
            _ => self.position = corner,
        }
    }

    /// The y of its corner with its feet on this top, and in no engine's arithmetic inside it.
    pub(super) fn height_to_stand_on(&self, top: f32) -> f32 {
        just_before(top - self.clearance_px(), self.collider.size().y)
    }

    /// An engine that works in `f64` would find a body that is flush in `f32` to be a little inside.
    pub(super) fn clearance_px(&self) -> f32 {
        match self.carry {
            Carry::LowBits { .. } => 4.0 * crate::geom::ulp(self.bounds().magnitude()),
            _ => 0.0,
        }
    }

    /// A sideways move as this body can make it. On whole pixels the rest is kept for later.
    pub(super) fn whole_steps_of(&mut self, by: f32) -> f32 {
        let Carry::Remainder { pixels, .. } = &mut self.carry else { return by };
        if by == 0.0 {
            return by;
        }
        let steps = (pixels.x + by).round_ties_even();
        pixels.x += by - steps;
        steps
    }

    pub(crate) fn passes_one_ways(&self) -> bool {
        self.is_climbing || self.dropping_from.is_some()
    }

    #[inline]
    pub(crate) fn is_moved(&self) -> bool {
        self.is_enabled && !self.is_trigger
    }

    /// The assists that acted in the last frame, by name.
    pub(crate) fn assists_fired(&self) -> impl Iterator<Item = &'static str> {
        Happening::ASSISTS.into_iter().filter(|(assist, _)| self.happened(*assist)).map(|(_, name)| name)
    }

    pub(crate) fn gravity_factor(&self) -> f32 {
        if self.uses_gravity && !self.is_climbing { self.gravity_share } else { 0.0 }
    }
}

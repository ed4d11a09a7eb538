//! A change that makes a level easier.

use crate::diagnostic::{Result, short, short_pair};
use crate::geom::Aabb;
use crate::jump::jump_speed_for;
use crate::physics::settings::{Overrides, key};
use crate::physics::{Happening, Kind, Settings};
use crate::search::Arena;
use crate::search::reach::Route;

/// Changes are compared as shares of what they change. These two have no share, so they are given one.
const SIZE_OF_A_HAZARD: f32 = 0.1;
const SIZE_OF_AN_AIR_JUMP: f32 = 0.75;
const MOST_HAZARDS_NAMED: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Easing {
    pub through_hazards: bool,
    pub extra_jump_px: f32,
    pub air_jump: bool,
    pub narrower_px: f32,
    pub shorter_px: f32,
}

impl Easing {
    pub(super) fn is_only_a_jump(&self) -> bool {
        *self == Self { extra_jump_px: self.extra_jump_px, ..Self::default() }
    }

    /// The settings that make it, for a body that jumps `jump_px` high. `None` if no jump is that high.
    pub(super) fn settings(&self, old: &Settings, jump_px: f32) -> Result<Option<Overrides>> {
        let mut changes = Vec::new();
        if self.extra_jump_px > 0.0 {
            let Some(speed) = jump_speed_for(old, jump_px + self.extra_jump_px)? else { return Ok(None) };
            changes.push((key::jump_speed, speed));
            if speed > old.max_speed {
                changes.push((key::max_speed, speed));
            }
        }
        if self.air_jump {
            changes.push((key::air_jumps, (old.air_jumps + 1.0).min(255.0)));
        }
        if self.narrower_px > 0.0 {
            changes.push((key::body_width, old.body_width - self.narrower_px));
        }
        if self.shorter_px > 0.0 {
            changes.push((key::body_height, old.body_height - self.shorter_px));
        }
        let mut overrides = Overrides::default();
        for (key, value) in changes {
            overrides.parse(key, &short(value))?;
        }
        Ok(Some(overrides))
    }
}

/// An easing, with the route that a replay has followed to the target under it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProvedEasing {
    pub easing: Easing,
    pub settings: Overrides,
    pub route: Route,
    /// The hazards that the route passes through, in order. Those that touch are one.
    pub hazards: Vec<Aabb>,
}

impl ProvedEasing {
    pub(super) fn new(easing: Easing, settings: Overrides, route: Route, arena: &Arena) -> Result<Self> {
        let hazards = if easing.through_hazards { hazards_on(&route, arena)? } else { Vec::new() };
        Ok(Self { easing, settings, route, hazards })
    }

    pub(super) fn size(&self, old: &Settings, jump_px: f32) -> f32 {
        let easing = self.easing;
        self.hazards.len() as f32 * SIZE_OF_A_HAZARD
            + easing.extra_jump_px / jump_px.max(old.body_height)
            + if easing.air_jump { SIZE_OF_AN_AIR_JUMP } else { 0.0 }
            + easing.narrower_px / old.body_width
            + easing.shorter_px / old.body_height
    }

    /// `6 px more jump`, or `through the hazard at (328, 152)`.
    pub(crate) fn in_words(&self) -> String {
        let easing = self.easing;
        let amount = |px: f32, words: String| (px > 0.0).then_some(words);
        let parts = [
            amount(easing.extra_jump_px, format!("{} px more jump", short(easing.extra_jump_px))),
            easing.air_jump.then(|| "one more jump in the air".to_owned()),
            amount(easing.narrower_px, format!("a body {} px narrower", short(easing.narrower_px))),
            amount(easing.shorter_px, format!("a body {} px shorter", short(easing.shorter_px))),
            self.hazards_in_words(),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn hazards_in_words(&self) -> Option<String> {
        let named = self.hazards.iter().take(MOST_HAZARDS_NAMED);
        let places: Vec<String> = named.map(|hazard| short_pair(hazard.center().round())).collect();
        let places = places.join(", ");
        match self.hazards.len() {
            0 => None,
            1 => Some(format!("through the hazard at {places}")),
            count if count <= MOST_HAZARDS_NAMED => Some(format!("through the hazards at {places}")),
            count => Some(format!("through {count} hazards, the first at {places}")),
        }
    }
}

fn hazards_on(route: &Route, arena: &Arena) -> Result<Vec<Aabb>> {
    let mut hazards: Vec<Aabb> = Vec::new();
    route.take.play(&arena.source, |simulation, _| {
        let player = simulation.player();
        if player.happened(Happening::TouchedHazard) {
            let around = simulation.world().surroundings();
            let reach = player.bounds().grown(around.contact_margin(&player.bounds()));
            around.for_each_near(&reach, Kind::Hazard.into(), |hazard, shape| {
                if !shape.overlaps(&reach) {
                    return;
                }
                let neighbourhood = hazard.bounds.grown(reach.size().x / 2.0);
                match hazards.iter_mut().find(|known| known.touches(&neighbourhood)) {
                    Some(known) => *known = known.union(&hazard.bounds),
                    None => hazards.push(hazard.bounds),
                }
            });
        }
        Ok(true)
    })?;
    Ok(hazards)
}

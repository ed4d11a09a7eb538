//! What a layer's name and properties say that it is for.

use glam::Vec2;

use crate::level::rules::names::{mentions, plain, property_anywhere};
use crate::level::rules::vocabulary::{self as words, names_a_hazard, names_a_pickup, names_an_exit};
use crate::map::Layer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LayerJob {
    SwitchedOff,
    Hazard,
    Ladder,
    OneWay,
    /// A property says that it collides.
    Flagged,
    Collision,
    Obstacles,
    Terrain,
    Crates,
    Pickups,
    Exits,
    Spawn,
    /// It has a job, and being touched by the player is not it.
    Other,
    Unknown,
}

impl LayerJob {
    pub(super) fn of(layer: &Layer) -> Self {
        let is_tiles = layer.tiles().is_some();
        let has = |vocabulary| is_named(layer, vocabulary);
        let has_flag = |keys: &[&str]| flag(layer, keys) == Some(true);
        let own_name_has = |vocabulary| mentions(&layer.name, vocabulary);
        let is_ground = has(words::COLLISION_WORDS) || has(words::TERRAIN_WORDS);
        let is_impassable = has(words::IMPASSABLE_WORDS);
        let is_denied =
            !is_impassable && (has(words::NOT_COLLIDING_WORDS) || (has(&["no", "non"]) && is_ground));
        let is_in_play = !is_behind(layer);
        let is_for_others = is_for_others(layer);

        if flag(layer, words::SOLID_PROPERTIES) == Some(false) || has_flag(&["nocollide"]) || is_denied {
            Self::SwitchedOff
        } else if is_in_play
            && !is_for_others
            && (names(layer).any(names_a_hazard) || has_flag(&["hazard", "lava", "deadly", "damage"]))
        {
            Self::Hazard
        } else if is_in_play && (has(words::LADDER_WORDS) || has_flag(words::LADDER_PROPERTIES)) {
            Self::Ladder
        } else if is_in_play && (has(words::ONE_WAY_WORDS) || has_flag(words::ONE_WAY_PROPERTIES)) {
            Self::OneWay
        } else if has_flag(words::SOLID_PROPERTIES) || has_flag(&["bodytype"]) {
            Self::Flagged
        } else if is_for_others || (!is_tiles && (has(words::PATH_WORDS) || has(&["moving", "location"]))) {
            Self::Other
        } else if words::SPAWN_NAMES.contains(&plain(&layer.name).as_str()) {
            Self::Spawn
        } else if is_tiles
            && names(layer).any(names_a_pickup)
            && !has(words::CRATE_WORDS)
            && !own_name_has(&["block"])
        {
            Self::Pickups
        } else if !is_tiles && has(words::BOUNDARY_WORDS) {
            Self::Terrain
        } else if is_ground && own_name_has(words::WATCHING_WORDS) {
            Self::Other
        } else if has(words::COLLISION_WORDS) || is_impassable {
            Self::Collision
        } else if has(words::OBSTACLE_WORDS) {
            Self::Obstacles
        } else if has(words::TERRAIN_WORDS) {
            Self::Terrain
        } else if !is_tiles && has(words::CRATE_WORDS) {
            Self::Crates
        } else if !is_tiles && names(layer).any(names_a_pickup) {
            Self::Pickups
        } else if names(layer).any(names_an_exit) {
            Self::Exits
        } else if has(&["water"]) || own_name_has(words::WATCHING_WORDS) {
            Self::Other
        } else {
            Self::Unknown
        }
    }

    pub(super) fn is_named_as_ground(self) -> bool {
        matches!(self, Self::Flagged | Self::Collision | Self::Obstacles | Self::Terrain)
    }
}

/// Its own name, its class, and the groups that hold it.
fn names(layer: &Layer) -> impl Iterator<Item = &str> {
    [&layer.name, &layer.class].into_iter().chain(&layer.groups).map(String::as_str)
}

fn is_named(layer: &Layer, vocabulary: &[&str]) -> bool {
    names(layer).any(|name| mentions(name, vocabulary))
}

/// False if any of them is.
pub(super) fn flag(layer: &Layer, keys: &[&str]) -> Option<bool> {
    let values = keys.iter().filter_map(|key| property_anywhere(&layer.properties, key));
    values.map(|value| value.as_flag() != Some(false)).min()
}

pub(super) fn is_for_others(layer: &Layer) -> bool {
    mentions(&layer.name, words::OTHERS_WORDS) && !mentions(&layer.name, &["player"])
}

pub(super) fn is_behind(layer: &Layer) -> bool {
    is_named(layer, words::BACK_WORDS) || layer.parallax != Vec2::ONE
}

/// Whether it is drawn behind or in front of the play, and says nothing of colliding.
pub(super) fn is_backdrop(layer: &Layer) -> bool {
    let says_it_collides = mentions(&layer.name, words::COLLISION_WORDS)
        || mentions(&layer.name, words::OBSTACLE_WORDS)
        || mentions(&layer.name, words::IMPASSABLE_WORDS)
        || flag(layer, words::SOLID_PROPERTIES) == Some(true);
    let is_terrain = mentions(&layer.name, words::TERRAIN_WORDS);
    // `Ground` in a group named `Foreground` is still the ground.
    let is_in_front =
        mentions(&layer.name, words::FRONT_WORDS) || (is_named(layer, words::FRONT_WORDS) && !is_terrain);
    let is_at_the_back = is_named(layer, words::BACK_WORDS) || (is_behind(layer) && !is_terrain);
    (is_at_the_back || is_in_front) && !says_it_collides
}

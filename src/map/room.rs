use std::ops::Range;

use glam::Vec2;

use crate::geom::Aabb;

/// One of the levels that a world is made of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Room {
    pub name: String,
    /// Where its own (0, 0) is in the world.
    pub origin: Vec2,
    pub bounds: Aabb,
    /// The layers that are this room's alone, where it is a map file of its own. Rooms of one file share their layers.
    pub own_layers: Option<Range<usize>>,
}

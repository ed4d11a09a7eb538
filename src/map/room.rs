use std::ops::Range;
use std::path::PathBuf;

use glam::Vec2;

use crate::geom::Aabb;

/// One of the levels that a world is made of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Room {
    /// No two in a world are the same.
    pub name: String,
    /// Where it is a map file of its own. A world may list one file several times, or like-named files of several folders.
    pub file: Option<PathBuf>,
    /// Where its own (0, 0) is in the world.
    pub origin: Vec2,
    pub bounds: Aabb,
    /// The layers that are this room's alone, where it is a map file of its own. Rooms of one file share their layers.
    pub own_layers: Option<Range<usize>>,
}

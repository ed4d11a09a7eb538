use glam::{BVec2, Vec2};

use super::{Color, Gid, ImageId, Object, Properties};
use crate::geom::Grid;

/// A leaf layer. Groups are flattened away: what they pass down is already applied.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub name: String,
    /// The groups that hold it, outermost first.
    pub groups: Vec<String>,
    pub class: String,
    pub visible: bool,
    pub opacity: f32,
    pub offset: Vec2,
    pub parallax: Vec2,
    pub tint: Color,
    pub properties: Properties,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    Tiles(Grid<Gid>),
    /// The objects are in file order.
    Objects {
        objects: Vec<Object>,
        color: Option<Color>,
        drawn_top_down: bool,
    },
    Image(ImageLayer),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageLayer {
    pub image: Option<ImageId>,
    pub repeat: BVec2,
}

impl Layer {
    pub(crate) fn tiles(&self) -> Option<&Grid<Gid>> {
        match &self.content {
            Content::Tiles(grid) => Some(grid),
            _ => None,
        }
    }

    pub(crate) fn objects(&self) -> &[Object] {
        match &self.content {
            Content::Objects { objects, .. } => objects,
            _ => &[],
        }
    }

    pub(crate) fn type_name(&self) -> &'static str {
        match self.content {
            Content::Tiles(_) => "tile",
            Content::Objects { .. } => "object",
            Content::Image(_) => "image",
        }
    }
}

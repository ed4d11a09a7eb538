use glam::{BVec2, IVec2, Vec2};
use std::sync::Arc;

use super::Travel;
use super::{Citation, Color, ImageId, Object, PackedTile, Properties};
use crate::geom::{Aabb, CellRect, Grid};

/// A leaf layer. Groups are flattened away: what they pass down is already applied.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub name: String,
    /// The groups that hold it, outermost first.
    pub groups: Vec<String>,
    pub class: String,
    pub visible: bool,
    pub opacity: f32,
    /// Where the corner of its cell (0, 0) is, and what its objects are measured from.
    pub offset: Vec2,
    pub cell_size: Vec2,
    pub parallax: Vec2,
    pub tint: Color,
    pub properties: Properties,
    pub content: Content,
    /// The room of a world that has it to itself.
    pub room: Option<usize>,
    /// For its cells.
    pub travel: Option<Arc<Travel>>,
    /// Where it is written, if the reading knows.
    pub heading: Option<Citation>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    Tiles(Grid<PackedTile>),
    /// The objects are in file order.
    Objects {
        objects: Vec<Object>,
        color: Option<Color>,
        drawn_top_down: bool,
    },
    Image(ImageLayer),
}

impl Content {
    /// They are drawn in this order.
    pub(crate) fn of_objects(objects: Vec<Object>) -> Self {
        Self::Objects { objects, color: None, drawn_top_down: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageLayer {
    pub image: Option<ImageId>,
    pub repeat: BVec2,
}

impl Layer {
    /// Visible, and with nothing applied to it.
    pub(crate) fn new(name: impl Into<String>, cell_size: Vec2, content: Content) -> Self {
        Self {
            name: name.into(),
            groups: Vec::new(),
            class: String::new(),
            visible: true,
            opacity: 1.0,
            offset: Vec2::ZERO,
            cell_size,
            parallax: Vec2::ONE,
            tint: Color::WHITE,
            properties: Properties::new(),
            content,
            room: None,
            travel: None,
            heading: None,
        }
    }

    pub(crate) fn cell_origin(&self, cell: IVec2) -> Vec2 {
        cell.as_vec2() * self.cell_size + self.offset
    }

    pub(crate) fn cell_bounds(&self, cell: IVec2) -> Aabb {
        Aabb::from_min_size(self.cell_origin(cell), self.cell_size)
    }

    pub(crate) fn cell_center(&self, cell: IVec2) -> Vec2 {
        self.cell_origin(cell) + self.cell_size / 2.0
    }

    pub(crate) fn cell_at(&self, point: Vec2) -> IVec2 {
        ((point - self.offset) / self.cell_size).floor().as_ivec2()
    }

    pub(crate) fn cells_touching(&self, area: &Aabb) -> CellRect {
        CellRect::touching(area, self.offset, self.cell_size)
    }

    pub(crate) fn tiles(&self) -> Option<&Grid<PackedTile>> {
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

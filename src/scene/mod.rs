//! A map as a list of things to draw, and a software raster of that list.

#[cfg(feature = "gui")]
mod miniature;
mod overlay;
mod raster;
mod sprites;
#[cfg(test)]
mod tests;

#[cfg(feature = "gui")]
pub(crate) use miniature::miniature;
pub(crate) use overlay::{
    BACKDROP, CELL_NUMBER, GRID_LINE, LEAST_GRID_GAP, LEAST_NUMBERED_CELL, MapStyle, PATTERN_SIDE, VEIL,
    Weight, kind_color, line_width, lined_sides, pattern_pixel, side_strip,
};
pub(crate) use raster::{RenderOptions, render};
pub(crate) use sprites::{Sprite, Viewport, for_each_sprite, object_sprites, tile_sprite};

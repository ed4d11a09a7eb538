//! Tiled's files, read into a [`Map`]. Nothing here knows about physics.
//!
//! JSON and XML are both parsed into one raw tree (`raw`), and one reader turns that into the model.

mod artwork;
mod gid;
mod image;
mod layer;
pub(crate) mod limits;
mod map;
mod object;
mod placement;
mod properties;
mod raw;
mod read;
#[cfg(test)]
mod tests;
mod tileset;

pub(crate) use self::image::{Color, Image, ImageId};
pub(crate) use artwork::Artwork;
pub(crate) use gid::{Flips, Gid, TileRef, census};
pub(crate) use layer::{Content, ImageLayer, Layer};
pub(crate) use map::{Map, Orientation, RenderOrder};
pub(crate) use object::{Geometry, Object, Text};
pub(crate) use properties::{Properties, Value};
pub(crate) use read::{Loaded, is_tiled_file, load, looks_like_a_map};
pub(crate) use tileset::{TileArt, TileData, Tileset};

//! Bounds on what a file may ask for. Each is well above real use, and is checked before the memory is taken.

/// An 8192×8192 layer.
pub(crate) const LAYER_CELLS: u64 = 1 << 26;
/// Sixteen 4096×4096 layers. A cell is four bytes, so this also bounds all decompressed data, at 1 GiB.
pub(crate) const MAP_CELLS: u64 = 1 << 28;
/// In pixels, for the grid and for a tileset.
pub(crate) const TILE_SIDE: i64 = 1 << 15;
/// In cells from the origin.
pub(crate) const CELL_COORDINATE: i64 = 1 << 24;
/// In pixels from the origin. `f32` steps are already 8 px here.
pub(crate) const COORDINATE: f64 = 1e8;
pub(crate) const IMAGE_SIDE: u32 = 1 << 15;
/// A 16384×8192 image, which is 512 MiB once decoded.
pub(crate) const IMAGE_PIXELS: u64 = 1 << 27;
pub(crate) const ALL_IMAGE_PIXELS: u64 = 1 << 29;
/// Levels of JSON or XML, which allows some 50 nested groups.
pub(crate) const NESTING: usize = 120;
/// Values in one file outside tile data, and properties and points after inheritance.
pub(crate) const VALUES: usize = 8_000_000;
pub(crate) const TEMPLATE_DEPTH: usize = 16;
pub(crate) const POINTS_PER_SHAPE: usize = 100_000;
/// Levels in one world.
pub(crate) const ROOMS: usize = 10_000;
/// Nodes in a scene, once every scene within it is expanded.
pub(crate) const NODES: usize = 500_000;
/// Cells that are listed one by one, in all the layers of a map.
pub(crate) const LISTED_CELLS: usize = 1 << 24;

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;

/// Red, green, blue and alpha, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Color(pub [u8; 4]);

impl Color {
    pub(crate) const WHITE: Self = Self([255; 4]);

    /// `#RRGGBB` or `#AARRGGBB`, with or without the `#`, the short `#RGB`, and names such as `skyblue`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some([r, g, b]) = csscolorparser::NAMED_COLORS.get(text.trim().into()) {
            return Some(Self([*r, *g, *b, 255]));
        }
        let digits = text.trim().trim_start_matches('#');
        let value = u32::from_str_radix(digits, 16).ok()?;
        let [a, r, g, b] = value.to_be_bytes();
        match digits.len() {
            3 => Some(Self([g * 17, (b >> 4) * 17, (b & 15) * 17, 255])),
            6 => Some(Self([r, g, b, 255])),
            8 => Some(Self([r, g, b, a])),
            _ => None,
        }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| ((u16::from(self.0[at]) * u16::from(other.0[at]) + 127) / 255) as u8))
    }
}

/// An index into the map's images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageId(pub usize);

/// An image file, read but not yet decoded: only drawing needs the pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Image {
    /// `None` when it is embedded in the map.
    pub path: Option<PathBuf>,
    /// `None` when it is missing or unreadable.
    pub file: Option<(::image::ImageFormat, Arc<[u8]>)>,
    /// From the file's header, or else as the map declares it.
    pub size: UVec2,
    /// Pixels of exactly this colour are see-through.
    pub transparent: Option<Color>,
}

/// A rectangle of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TileArt {
    pub image: ImageId,
    pub origin: UVec2,
    pub size: UVec2,
}

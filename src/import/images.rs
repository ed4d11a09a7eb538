//! Reading an image's header, within the limits on all of a map's images.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use image::{ImageFormat, ImageReader};

use super::limits;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::map::Image;

#[derive(Default)]
pub(super) struct ImageBudget {
    pixels: u64,
}

impl ImageBudget {
    pub(super) fn fill(&mut self, image: &mut Image, bytes: Arc<[u8]>) -> Result<()> {
        let unreadable =
            |cause: String| Diagnostic::new(Code::BrokenFile, format!("cannot read the image: {cause}"));
        // TGA has no signature, so only its extension tells.
        let by_name = || ImageFormat::from_path(image.path.as_deref().unwrap_or(Path::new("")));
        let format = image::guess_format(&bytes).or_else(|_| by_name());
        let format = format.map_err(|_| unreadable("it is not PNG, JPEG, GIF, BMP, WebP or TGA".into()))?;
        let mut header = ImageReader::with_format(Cursor::new(&bytes), format);
        header.no_limits();
        let (width, height) = header.into_dimensions().map_err(|error| unreadable(error.to_string()))?;
        let pixels = u64::from(width) * u64::from(height);
        if width.max(height) > limits::IMAGE_SIDE || pixels > limits::IMAGE_PIXELS {
            let limit = format!("{} px a side and {} pixels", limits::IMAGE_SIDE, limits::IMAGE_PIXELS);
            return Err(unreadable(format!("it is {width}×{height}, and the limit is {limit}")));
        }
        image.size = UVec2::new(width, height);
        if self.pixels + pixels > limits::ALL_IMAGE_PIXELS {
            return Err(unreadable(format!(
                "the map's images pass the limit of {} pixels in all",
                limits::ALL_IMAGE_PIXELS
            )));
        }
        self.pixels += pixels;
        image.file = Some((format, bytes));
        Ok(())
    }
}

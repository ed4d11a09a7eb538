//! Image references. Only the header is decoded here, for the true size.

use glam::UVec2;

use super::Reader;
use super::tile_data::decode_base64;
use crate::diagnostic::{Code, Result, quoted};
use crate::import::limits;
use crate::import::tiled::raw::Field;
use crate::map::{Color, Image, ImageId};

const FALLBACK: &str = "a placeholder is drawn";

impl Reader<'_> {
    /// The image that `owner` names or embeds, if it has one.
    pub(super) fn read_image(
        &mut self,
        owner: &Field<'_>,
        transparent: Option<Color>,
    ) -> Result<Option<ImageId>> {
        let source = owner.get("image");
        let embedded = owner.get("imagedata");
        let side = |key| owner.get(key).uint().map(|side| side.unwrap_or(0).min(limits::IMAGE_SIDE));
        let size = UVec2::new(side("imagewidth")?, side("imageheight")?);
        let mut image = Image { path: None, file: None, size, transparent };
        let id = ImageId(self.map.images.len());

        let outcome = if !source.text()?.is_empty() {
            let found = self.find(&source)?;
            if let Some(known) = self.image_files.get(&(found.path.clone(), transparent)) {
                return Ok(Some(*known));
            }
            self.image_files.insert((found.path.clone(), transparent), id);
            image.path = Some(found.path.clone());
            if found.exists {
                let bytes = self.files.read_bytes(&found.path);
                bytes
                    .and_then(|bytes| self.image_budget.fill(&mut image, bytes.into()))
                    .map_err(|error| error.in_file(&found.path))
            } else {
                let message = format!("the image {} is missing; {FALLBACK}", quoted(&source.text()?));
                self.warn(source.finding(Code::MissingImage, message));
                Ok(())
            }
        } else if embedded.is_present() {
            let bytes = decode_base64(&embedded, &embedded.text()?)?;
            self.image_budget
                .fill(&mut image, bytes.into())
                .map_err(|error| owner.finding(error.kind, error.message))
        } else {
            return Ok(None);
        };
        if let Err(error) = outcome {
            self.warn_broken(error, FALLBACK);
        }
        self.map.images.push(image);
        Ok(Some(id))
    }
}

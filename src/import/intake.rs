//! What a reader gathers on its way through a level's files.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use flate2::Crc;
use glam::UVec2;
use image::{ImageFormat, Rgba, RgbaImage};

use super::Imported;
use super::images::ImageBudget;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files::{Files, Found, has_extension};
use crate::map::{Color, Image, ImageId, Map};

const PLACEHOLDER: &str = "a placeholder is drawn";
const DECODED_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "bmp", "webp", "tga"];

pub(super) struct Intake<'a> {
    pub files: &'a dyn Files,
    pub sources: BTreeSet<PathBuf>,
    pub checksum: Crc,
    pub images: Vec<Image>,
    diagnostics: Vec<Diagnostic>,
    told: BTreeSet<String>,
    image_files: BTreeMap<PathBuf, ImageId>,
    image_budget: ImageBudget,
}

/// Line ends differ from one checkout to the next, and are no change to the map.
pub(super) fn add_to_checksum(checksum: &mut Crc, text: &str) {
    for part in text.split('\r') {
        checksum.update(part.as_bytes());
    }
}

impl<'a> Intake<'a> {
    pub(super) fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            sources: BTreeSet::new(),
            checksum: Crc::new(),
            images: Vec::new(),
            diagnostics: Vec::new(),
            told: BTreeSet::new(),
            image_files: BTreeMap::new(),
            image_budget: ImageBudget::default(),
        }
    }

    /// Each is told once, however often the thing that it is about is used.
    pub(super) fn warn(&mut self, diagnostic: Diagnostic) {
        if self.told.insert(diagnostic.to_string()) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub(super) fn text(&mut self, path: &Path) -> Result<String> {
        self.sources.insert(path.to_owned());
        let mut warnings = Vec::new();
        let text = self.files.read_text(path, &mut warnings)?;
        for warning in warnings {
            self.warn(warning);
        }
        Ok(text)
    }

    /// Takes note of a file that another names. `locate` puts a finding at the place where it does.
    pub(super) fn follow(&mut self, found: &Found, written: &str, locate: impl Fn(Diagnostic) -> Diagnostic) {
        if self.sources.insert(found.path.clone())
            && let Some(flaw) = found.flaw
        {
            let message = format!(
                "the path {} {flaw}, so it may work only on Windows; found {}",
                quoted(written),
                found.path.display()
            );
            self.warn(locate(Diagnostic::new(Code::UnportablePath, message)));
        }
    }

    /// `size` stands where the file does not give one.
    pub(super) fn image(
        &mut self,
        found: &Found,
        written: &str,
        size: UVec2,
        locate: impl Fn(Diagnostic) -> Diagnostic,
    ) -> ImageId {
        if let Some(known) = self.image_files.get(&found.path) {
            return *known;
        }
        self.follow(found, written, &locate);
        let mut image = Image { path: Some(found.path.clone()), file: None, size, transparent: None };
        if !has_extension(&found.path, DECODED_EXTENSIONS) {
            let message =
                format!("the image {} is in a format that is not drawn here; {PLACEHOLDER}", quoted(written));
            self.warn(locate(Diagnostic::new(Code::UnshownImage, message)));
        } else if !found.exists {
            let message = format!("the image {} is missing; {PLACEHOLDER}", quoted(written));
            self.warn(locate(Diagnostic::new(Code::MissingImage, message)));
        } else if let Err(error) = self
            .files
            .read_bytes(&found.path)
            .and_then(|bytes| self.image_budget.fill(&mut image, bytes.into()))
        {
            self.warn(error.in_file(&found.path).recoded(Code::BrokenFile).with_consequence(PLACEHOLDER));
        }
        let id = self.add_image(image);
        self.image_files.insert(found.path.clone(), id);
        id
    }

    /// One that is in no file, and so is drawn as a placeholder.
    pub(super) fn absent_image(&mut self, size: UVec2) -> ImageId {
        self.add_image(Image { path: None, file: None, size, transparent: None })
    }

    /// A square of one colour.
    pub(super) fn swatch(&mut self, color: Color, side: u32) -> ImageId {
        let mut png = Cursor::new(Vec::new());
        let written = RgbaImage::from_pixel(side, side, Rgba(color.0)).write_to(&mut png, ImageFormat::Png);
        let file = written.ok().map(|()| (ImageFormat::Png, png.into_inner().into()));
        self.add_image(Image { path: None, file, size: UVec2::splat(side), transparent: None })
    }

    fn add_image(&mut self, image: Image) -> ImageId {
        self.images.push(image);
        ImageId(self.images.len() - 1)
    }

    pub(super) fn finish(self, map: Map) -> Imported {
        Imported {
            map: Map { images: self.images, ..map },
            diagnostics: self.diagnostics,
            sources: self.sources,
            fingerprint: self.checksum.sum(),
        }
    }
}

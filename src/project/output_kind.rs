//! Telling our own outputs, by their contents, from files that they must never replace.

use super::patch;
use std::io::Cursor;

use serde::Deserialize;

use super::bundle::MANIFEST;
use super::constants::are_only_constants;
use crate::files::{archive, decode_text};

/// A PNG has it as its `Software`, and a GIF as a comment.
pub(crate) const PICTURE_MARK: &str = "tileprobe";
/// The start of a GIF's comment block of that length.
const GIF_COMMENT: &[u8] = &[0x21, 0xFE, PICTURE_MARK.len() as u8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OutputKind {
    Recording,
    Bundle,
    Constants,
    Bodies,
    Frames,
    Patch,
    Picture,
    Animation,
}

/// The keys that tell our JSON files apart.
#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonSigns {
    format: String,
    about: serde_json::Value,
}

impl OutputKind {
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        if let Ok(picture) = png::Decoder::new(Cursor::new(bytes)).read_info() {
            let texts = &picture.info().uncompressed_latin1_text;
            return texts.iter().any(|chunk| chunk.text == PICTURE_MARK).then_some(Self::Picture);
        }
        if bytes.starts_with(b"GIF") {
            let comment = [GIF_COMMENT, PICTURE_MARK.as_bytes()].concat();
            return memchr::memmem::find(bytes, &comment).map(|_| Self::Animation);
        }
        if archive::holds(bytes, MANIFEST) {
            return Some(Self::Bundle);
        }
        let text = decode_text(bytes, encoding_rs::UTF_8).0;
        let json: JsonSigns = serde_json::from_str(&text).unwrap_or_default();
        match json.format.as_str() {
            "tileprobe-recording" => Some(Self::Recording),
            "tileprobe-box2d" => Some(Self::Bodies),
            _ if json.about.get("frame_rate_hz").is_some() || are_only_constants(&text) => {
                Some(Self::Constants)
            }
            _ if text.starts_with("frame,time,dt,x,y,vx,vy,grounded,glitch") => Some(Self::Frames),
            _ if text.starts_with(patch::HEADING) => Some(Self::Patch),
            // One that a crash has cut short is no whole JSON.
            _ if text.starts_with("{\n  \"format\": \"tileprobe-recording\"") => Some(Self::Recording),
            _ => None,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Recording => "a recording",
            Self::Bundle => "a bundle",
            Self::Constants => "a file of constants",
            Self::Bodies => "an export of Box2D bodies",
            Self::Frames => "a table of frames",
            Self::Patch => "a patch",
            Self::Picture => "a picture",
            Self::Animation => "an animation",
        }
    }
}

/// `pixels` are rows of bytes in that colour type.
pub(crate) fn marked_png(
    [width, height]: [u32; 2],
    color: png::ColorType,
    pixels: &[u8],
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Software".to_owned(), PICTURE_MARK.to_owned())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}

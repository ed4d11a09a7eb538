//! Pictures of the window as PNG and GIF files.

use egui::{Color32, ColorImage};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::project::{PICTURE_MARK, marked_png};

/// From 1 to 30. It is how many pixels the choice of a palette skips.
const PALETTE_SPEED: i32 = 10;
/// The last picture stays this many hundredths longer, so that it is clear where the loop begins.
const PAUSE_AT_THE_END: u16 = 80;

pub(super) fn png(pictures: &mut dyn Iterator<Item = ColorImage>) -> Result<Vec<u8>> {
    let picture = pictures.next().ok_or_else(|| failure("there is no picture"))?;
    let pixels: Vec<u8> = picture.pixels.iter().flat_map(|color| [color.r(), color.g(), color.b()]).collect();
    marked_png(picture.size.map(|side| side as u32), png::ColorType::Rgb, &pixels).map_err(failure)
}

/// `delays` are hundredths of a second, one for each picture.
pub(super) fn gif(pictures: &mut dyn Iterator<Item = ColorImage>, delays: &[u16]) -> Result<Vec<u8>> {
    let mut pictures = pictures.peekable();
    let size = pictures.peek().ok_or_else(|| failure("there is no picture"))?.size;
    let width = u16::try_from(size[0]).map_err(failure)?;
    let height = u16::try_from(size[1]).map_err(failure)?;
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(failure)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
    encoder
        .write_raw_extension(gif::Extension::Comment.into(), &[PICTURE_MARK.as_bytes()])
        .map_err(failure)?;

    let mut last: Option<ColorImage> = None;
    for (index, (picture, delay)) in pictures.zip(delays).enumerate() {
        if picture.size != size {
            return Err(failure("the window changed size"));
        }
        let mut frame = changes(&picture, last.as_ref());
        frame.delay = delay + if index + 1 == delays.len() { PAUSE_AT_THE_END } else { 0 };
        encoder.write_frame(&frame).map_err(failure)?;
        last = Some(picture);
    }
    encoder.into_inner().map_err(failure)
}

/// What has not changed is left clear, which makes the file small and keeps the rest from flickering.
fn changes(picture: &ColorImage, last: Option<&ColorImage>) -> gif::Frame<'static> {
    let has_changed = |index: &usize| last.is_none_or(|last| last.pixels[*index] != picture.pixels[*index]);
    let changed: Vec<usize> = (0..picture.pixels.len()).filter(has_changed).collect();
    let opaque = |color: Color32| [color.r(), color.g(), color.b(), u8::MAX];

    // The palette is chosen for the changed pixels alone, so none of it is spent on the clear ones.
    let colors: Vec<u8> = changed.iter().flat_map(|index| opaque(picture.pixels[*index])).collect();
    let (mut palette, indices) = indexed(&colors);
    let clear = (palette.len() / 3) as u8;
    palette.extend([0; 3]);
    let mut pixels = vec![clear; picture.pixels.len()];
    for (index, color) in changed.into_iter().zip(indices) {
        pixels[index] = color;
    }
    let mut frame = gif::Frame::from_palette_pixels(
        picture.width() as u16,
        picture.height() as u16,
        pixels,
        palette,
        Some(clear),
    );
    frame.dispose = gif::DisposalMethod::Keep;
    frame
}

/// A palette of up to 255 colours as RGB, and each RGBA pixel's place in it. So few colours are kept exactly.
fn indexed(pixels: &[u8]) -> (Vec<u8>, Vec<u8>) {
    const MOST_COLORS: usize = 255;
    let mut distinct: Vec<&[u8]> =
        pixels.chunks(4).collect::<rustc_hash::FxHashSet<_>>().into_iter().collect();
    distinct.sort_unstable();
    if distinct.len() <= MOST_COLORS {
        let place_of = |pixel| distinct.partition_point(|color| *color < pixel) as u8;
        return (
            distinct.iter().flat_map(|color| &color[..3]).copied().collect(),
            pixels.chunks(4).map(place_of).collect(),
        );
    }
    // A few pixels need all to be looked at.
    let speed = if pixels.len() < 400_000 { 1 } else { PALETTE_SPEED };
    let quantizer = color_quant::NeuQuant::new(speed, MOST_COLORS, pixels);
    let places: rustc_hash::FxHashMap<&[u8], u8> =
        distinct.into_iter().map(|color| (color, quantizer.index_of(color) as u8)).collect();
    (quantizer.color_map_rgb(), pixels.chunks(4).map(|pixel| places[pixel]).collect())
}

pub(super) fn failure(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::UnwritableFile, format!("cannot make the picture: {cause}"))
}

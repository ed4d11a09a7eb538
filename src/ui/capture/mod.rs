//! Pictures of the window itself, so that they show exactly what the user sees. A GIF is one for each moment of a range.

mod encode;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, channel, sync_channel};
use std::time::Duration;

use egui::{ColorImage, Context, Rect};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::project::Outputs;
use crate::sim::Run;
use crate::task::Job;

/// Twenty-five pictures a second, which is a whole number of a GIF's hundredths.
const HUNDREDTHS_PER_PICTURE: u16 = 4;
const LONGEST_GIF_S: f64 = 60.0;
/// Time for a dialog to fade and the layout to settle before the first picture.
const SETTLING_S: f64 = 0.25;

pub(super) struct Capture {
    pub path: PathBuf,
    /// Where the cursor goes back to.
    pub cursor: usize,
    /// Those that are still to be pictured.
    frames: VecDeque<usize>,
    count: usize,
    stage: CaptureStage,
    /// `None` once every picture has been handed over.
    pictures: Option<SyncSender<ColorImage>>,
    encoder: Job<Vec<u8>>,
}

enum CaptureStage {
    /// Since this time, once it is known.
    Settling(Option<f64>),
    ReadyToAsk,
    Waiting(Receiver<Arc<ColorImage>>),
    /// The encoder has not yet room for this picture.
    Handing(ColorImage),
    Encoding,
}

pub(super) enum CaptureStep {
    /// Draw this frame in this pass.
    Show(usize),
    Wait,
    Done(Result<()>),
}

impl Capture {
    pub(super) fn of_the_view(path: PathBuf, cursor: usize) -> Self {
        Self::new(path, cursor, vec![cursor], encode::png)
    }

    /// `speed` is the playback's, so slow motion makes a slow GIF.
    pub(super) fn of_a_range(
        path: PathBuf,
        cursor: usize,
        run: &Run,
        frames: RangeInclusive<usize>,
        speed: f32,
    ) -> Result<Self> {
        let start_s = run.time_s(*frames.start());
        let length_s = (run.time_s(*frames.end()) - start_s) / f64::from(speed);
        if length_s > LONGEST_GIF_S {
            let message = format!(
                "a GIF may last {LONGEST_GIF_S} s, and this would last {length_s:.0} s; drag over a plot to choose a range"
            );
            return Err(Diagnostic::new(Code::OverLimit, message));
        }
        let picture_s = f64::from(HUNDREDTHS_PER_PICTURE) / 100.0;
        let frame_of = |picture: usize| {
            run.frame_near(start_s + picture as f64 * picture_s * f64::from(speed)).min(*frames.end())
        };
        let shown: Vec<usize> = (0..=(length_s / picture_s).ceil() as usize).map(frame_of).collect();
        // A frame that lasts several pictures is taken once, and held.
        let held = || shown.chunk_by(|a, b| a == b);
        let delays: Vec<u16> = held().map(|same| same.len() as u16 * HUNDREDTHS_PER_PICTURE).collect();
        let frames = held().map(|same| same[0]).collect();
        Ok(Self::new(path, cursor, frames, move |pictures| encode::gif(pictures, &delays)))
    }

    fn new(
        path: PathBuf,
        cursor: usize,
        frames: Vec<usize>,
        encode: impl FnOnce(&mut dyn Iterator<Item = ColorImage>) -> Result<Vec<u8>> + Send + 'static,
    ) -> Self {
        let (pictures, received) = sync_channel(4);
        let encoder = Job::spawn(move |_| encode(&mut received.iter()));
        Self {
            path,
            cursor,
            count: frames.len(),
            frames: frames.into(),
            stage: CaptureStage::Settling(None),
            pictures: Some(pictures),
            encoder,
        }
    }

    /// `None` for a single picture, which takes no time.
    pub(super) fn share_done(&self) -> Option<f32> {
        (self.count > 1).then(|| (self.count - self.frames.len()) as f32 / self.count as f32)
    }

    /// Call it before each pass is laid out. `area` is the part of the window to keep.
    pub(super) fn step(&mut self, context: &Context, area: Rect, outputs: &Outputs) -> CaptureStep {
        context.request_repaint();
        self.stage = match std::mem::replace(&mut self.stage, CaptureStage::Encoding) {
            CaptureStage::Settling(since) => {
                let now = context.input(|input| input.time);
                let since = since.unwrap_or(now);
                if now - since < SETTLING_S {
                    CaptureStage::Settling(Some(since))
                } else {
                    CaptureStage::ReadyToAsk
                }
            }
            CaptureStage::Waiting(screenshots) => match screenshots.try_recv() {
                Ok(screenshot) => self.hand_over(cropped(&screenshot, area * context.pixels_per_point())),
                Err(TryRecvError::Empty) => CaptureStage::Waiting(screenshots),
                Err(TryRecvError::Disconnected) => {
                    return CaptureStep::Done(Err(encode::failure("the window gave none")));
                }
            },
            CaptureStage::Handing(picture) => self.hand_over(picture),
            other => other,
        };
        match (&self.stage, self.frames.front()) {
            (CaptureStage::ReadyToAsk, Some(&frame)) => {
                let (sender, screenshots) = channel();
                context.request_screenshot(move |screenshot| {
                    // Sending fails only once the capture has been cancelled.
                    let _ = sender.send(screenshot);
                });
                self.stage = CaptureStage::Waiting(screenshots);
                CaptureStep::Show(frame)
            }
            (CaptureStage::Encoding, _) => match self.encoder.wait(Duration::from_millis(20)) {
                Some(bytes) => CaptureStep::Done(bytes.and_then(|bytes| outputs.write(&self.path, &bytes))),
                None => CaptureStep::Wait,
            },
            _ => CaptureStep::Wait,
        }
    }

    fn hand_over(&mut self, picture: ColorImage) -> CaptureStage {
        match self.pictures.as_ref().map(|pictures| pictures.try_send(picture)) {
            Some(Err(TrySendError::Full(picture))) => return CaptureStage::Handing(picture),
            Some(Ok(())) => {
                self.frames.pop_front();
            }
            // The encoder has failed, and will say why.
            _ => self.frames.clear(),
        }
        if self.frames.is_empty() {
            self.pictures = None;
            return CaptureStage::Encoding;
        }
        CaptureStage::ReadyToAsk
    }
}

/// `area` is in pixels.
fn cropped(screenshot: &ColorImage, area: Rect) -> ColorImage {
    let whole = Rect::from_min_size(
        egui::Pos2::ZERO,
        egui::vec2(screenshot.width() as f32, screenshot.height() as f32),
    );
    let kept = area.intersect(whole);
    let kept = if kept.width() >= 1.0 && kept.height() >= 1.0 { kept } else { whole };
    screenshot.region_by_pixels(
        [kept.min.x as usize, kept.min.y as usize],
        [kept.width() as usize, kept.height() as usize],
    )
}

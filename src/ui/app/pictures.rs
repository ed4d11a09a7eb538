//! Saving the view as a PNG, and a range as a GIF.

use std::path::PathBuf;

use egui::{Context, Key};

use super::App;
use crate::diagnostic::Result;
use crate::session::Command;
use crate::ui::capture::{Capture, CaptureStep};
use crate::ui::notices::Topic;

impl App {
    pub(super) fn start_capture(&mut self, path: PathBuf, is_animated: bool) -> Result<()> {
        self.apply(Command::Pause);
        let Some(session) = self.document.as_ref().map(|document| &document.session) else { return Ok(()) };
        session.outputs().check(&path)?;
        if !is_animated {
            self.capture = Some(Capture::of_the_view(path, session.cursor()));
            return Ok(());
        }
        let run = session.timeline();
        let looped = session.playback.looped.map(|(first, last)| first..=last);
        let frames = self.view.time.range(session).or(looped).unwrap_or(0..=run.last());
        self.capture =
            Some(Capture::of_a_range(path, session.cursor(), run, frames, session.playback.speed)?);
        Ok(())
    }

    /// It takes the place of the user's input. Only Escape is heeded.
    pub(super) fn continue_capture(&mut self, context: &Context) {
        let (Some(capture), Some(document)) = (&mut self.capture, &self.document) else { return };
        // The menu bar shows how far a GIF has got, so it is left out of that.
        let with_panels =
            if capture.share_done().is_some() { self.dock_area } else { context.content_rect() };
        let area = match self.view.map_area {
            Some(area) if !self.preferences.pictures_have_panels => area,
            _ => with_panels,
        };
        let is_cancelled = context.input(|input| input.key_pressed(Key::Escape));
        let step = if is_cancelled {
            CaptureStep::Wait
        } else {
            capture.step(context, area, &document.session.outputs())
        };
        match &step {
            CaptureStep::Done(Ok(())) => {
                self.notices.mention(Topic::Save, format!("Saved {}.", capture.path.display()))
            }
            CaptureStep::Done(Err(error)) => self.notices.report(Topic::Save, error),
            CaptureStep::Show(_) | CaptureStep::Wait => {}
        }

        let cursor = capture.cursor;
        if let CaptureStep::Show(frame) = step {
            self.apply(Command::Seek(frame));
        } else if is_cancelled || matches!(step, CaptureStep::Done(_)) {
            self.capture = None;
            self.apply(Command::Seek(cursor));
        }
        self.refresh_document();
    }
}

//! Recordings that a search of a game begins from.

use std::path::PathBuf;

use super::{Opened, Options, open};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::search::lives_in;
use crate::sim::Script;
use crate::task::Progress;

impl Opened {
    /// The keys of each life that these recordings have in this level.
    pub(crate) fn guides_from(&self, recordings: &[PathBuf], progress: &Progress) -> Result<Vec<Script>> {
        let scene = self.level.file.underlay.as_ref().map(|underlay| &*underlay.scene);
        let mut guides = Vec::new();
        for path in recordings {
            let refusal = |message: String| Diagnostic::new(Code::BadOption, message).in_file(path);
            if self.game.is_none() {
                return Err(refusal(
                    "only a search of your game begins from a recording; give --game or --godot".to_owned(),
                ));
            }
            let recorded = open(path, &Options::default())?;
            if recorded.recording.is_none() {
                return Err(refusal("--from takes a recording".to_owned()));
            } else if recorded.take.start.at != self.take.start.at {
                return Err(refusal("this recording does not begin where the search does".to_owned()));
            }
            let lives = match &recorded.recorded {
                Some(_) => lives_in(&recorded.play(progress).0, scene),
                None => vec![recorded.take.script],
            };
            if lives.is_empty() {
                return Err(refusal(format!(
                    "this recording has no play in {}",
                    quoted(&self.level.file.full_name())
                )));
            }
            guides.extend(lives);
        }
        Ok(guides)
    }
}

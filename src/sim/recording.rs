//! A run saved as a small JSON file, with enough of its result to tell where a replay first differs.

use crate::level::sketch::Sketch;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use flate2::Crc;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Event, Run, Script, Simulation, Start, Take};
use crate::diagnostic::{Code, Diagnostic, Result, short_pair};
use crate::files::{Files, versioned};
use crate::level::rules::{Category, Change, Rule, Rulebook};
use crate::level::{Level, MapFile};
use crate::physics::settings::Overrides;
use crate::physics::{Body, Input};
use crate::source::Source;
use crate::{files, import};

pub(crate) const EXTENSION: &str = "tileprobe";
const FORMAT_NAME: &str = "tileprobe-recording";
const FORMAT: versioned::Format =
    versioned::Format { noun: "recording", code: Code::BadRecording, version: 4 };
const CHECK_DIGITS: &[u8; 32] = b"0123456789abcdefghijklmnopqrstuv";
/// Fifteen bits a frame. The checksum runs on, so a difference that one frame misses shows in the next.
const DIGITS_PER_FRAME: usize = 3;
const FRAMES_PER_LINE: usize = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recording {
    format: String,
    version: u32,
    /// What the run shows. The window displays it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// A map or a bundle, relative to the recording, or `demo:NAME`.
    pub map: String,
    /// For a file that holds several levels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    map_hash: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// Then the settings are those of that game's model. How the game is started is never recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played_in_game: Option<PlayedInGame>,
    settings: Overrides,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<Rule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changed_proposals: Vec<Change>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    categories: BTreeMap<String, Category>,
    /// What was proposed for the map, so that a later, better reading cannot change the run. Version 1 lacks it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    proposed_rules: Option<Vec<Rule>>,
    #[serde(default, skip_serializing_if = "Sketch::is_empty")]
    sketch: Sketch,
    start: Start,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<TimedEvent>,
    /// The frame time of every step that gives none.
    dt: f32,
    inputs: Vec<String>,
    expected: Expected,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlayedInGame {
    /// The code of the glitch or the failure that it is kept for. Such a run is meant to change, once that is mended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shows: Option<String>,
    /// What was played first, as through a menu.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    start: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TimedEvent {
    after_frame: usize,
    event: Event,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    frames: usize,
    /// The player's, at the end.
    position: Vec2,
    velocity: Vec2,
    checks: Vec<String>,
}

impl Expected {
    fn first_difference(&self, other: &Self) -> Option<usize> {
        let own = self.checks.concat();
        let theirs = other.checks.concat();
        if own == theirs
            && (self.frames, self.position, self.velocity) == (other.frames, other.position, other.velocity)
        {
            return None;
        }
        let same_frames =
            own.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count() / DIGITS_PER_FRAME;
        Some((same_frames + 1).min(self.frames.max(other.frames)))
    }

    fn of(source: &Source, take: &Take) -> Result<Self> {
        let mut checks = FrameChecks::default();
        let end = take.play(source, |simulation: &Simulation, _| {
            checks.add(simulation.world().bodies());
            Ok(true)
        })?;
        Ok(checks.ending_with(end.player()))
    }

    fn of_a_run(run: &Run) -> Self {
        let mut checks = FrameChecks::default();
        for frame in 1..=run.last() {
            checks.add(run.bodies(frame));
        }
        checks.ending_with(&run.bodies(run.last())[0])
    }
}

#[derive(Default)]
struct FrameChecks {
    checksum: Crc,
    digits: Vec<char>,
}

impl FrameChecks {
    fn add(&mut self, bodies: &[Body]) {
        for number in
            bodies.iter().flat_map(|body| [body.position, body.velocity]).flat_map(|vector| vector.to_array())
        {
            self.checksum.update(&number.to_le_bytes());
        }
        let sum = self.checksum.sum();
        self.digits.extend(
            (0..DIGITS_PER_FRAME).map(|at| char::from(CHECK_DIGITS[(sum >> (5 * at)) as usize % 32])),
        );
    }

    fn ending_with(self, player: &Body) -> Expected {
        Expected {
            frames: self.digits.len() / DIGITS_PER_FRAME,
            position: player.position,
            velocity: player.velocity,
            checks: self
                .digits
                .chunks(DIGITS_PER_FRAME * FRAMES_PER_LINE)
                .map(|line| line.iter().collect())
                .collect(),
        }
    }
}

impl Recording {
    /// Plays the take under our own engines to learn its result. Paths are written relative to `folder`, or in full without one.
    pub(crate) fn new(level: &Arc<Level>, take: &Take, folder: Option<&Path>) -> Result<Self> {
        let level = level.as_opened();
        Ok(Self::expecting(Expected::of(&Source::model(level), take)?, level, take, folder))
    }

    /// With full paths and no result, for a run that is to be restored and not verified.
    pub(crate) fn unplayed(level: &Arc<Level>, take: &Take) -> Self {
        Self::expecting(Expected::default(), level, take, None)
    }

    /// `run` is as much of the take as the user's game has played.
    pub(crate) fn of_a_game(run: &Run, take: &Take, shows: Option<Code>, folder: Option<&Path>) -> Self {
        let (_, modelled) = take.clone().modelled(run.source());
        let take = Take { start: take.start, ..modelled };
        let mut opening = Script::default();
        for (frames, keys) in run.source().opening() {
            opening.push(*frames, Input { dt: 1.0, keys: *keys });
        }
        let start = opening.steps(1.0).map(|step| step.to_string()).collect();
        Self {
            played_in_game: Some(PlayedInGame { shows: shows.map(|code| code.name().to_owned()), start }),
            ..Self::expecting(
                Expected::of_a_run(run),
                run.level().as_opened().as_in_the_files(),
                &take,
                folder,
            )
        }
    }

    fn expecting(expected: Expected, level: &Arc<Level>, take: &Take, folder: Option<&Path>) -> Self {
        let written = |path: &Path| match folder {
            Some(folder) => files::relative_to(path, folder),
            None => files::absolute(path).to_string_lossy().into_owned(),
        };
        // What was measured is kept for this user alone, and the recording must replay anywhere.
        let measured =
            level.file.measured.as_ref().map(|measured| measured.settings().clone()).unwrap_or_default();
        let take = &take.clone().with_edited_settings(|own| {
            let chosen = std::mem::replace(own, measured.clone());
            own.extend(&chosen);
        });
        let Rulebook { rules, changes, categories } = level.rulebook.clone();
        let dt = level.settings_with(&take.overrides).frame_time();
        Self {
            format: FORMAT_NAME.to_owned(),
            version: FORMAT.version,
            played_in_game: None,
            note: String::new(),
            map: level.file.demo.map_or_else(|| written(level.file.holder()), |demo| demo.address()),
            level: level.file.address.name.clone(),
            map_hash: hash_text(level),
            project: level
                .file
                .address
                .editor_project
                .as_deref()
                .filter(|_| level.file.is_on_disk())
                .map(written),
            settings: take.overrides.clone(),
            rules,
            changed_proposals: changes,
            categories,
            proposed_rules: Some(level.proposals()),
            sketch: Sketch::clone(&level.sketch),
            start: take.start,
            events: take
                .events
                .iter()
                .map(|(after_frame, event)| TimedEvent { after_frame: *after_frame, event: event.clone() })
                .collect(),
            dt,
            inputs: take.script.steps(dt).map(|step| step.to_string()).collect(),
            expected,
        }
    }

    /// Whether the file is meant as a recording, even a broken one. A recording may have any name.
    pub(crate) fn is_at(files: &dyn Files, path: &Path) -> bool {
        if files::has_extension(path, &[EXTENSION]) {
            return true;
        }
        let names_the_format = |text: String| text.contains(&format!("\"{FORMAT_NAME}"));
        !import::is_named_as_a_level(path)
            && files.read_text(path, &mut Vec::new()).is_ok_and(names_the_format)
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let is_cut_short = text.trim_start().starts_with('{') && !text.trim_end().ends_with('}');
        if !text.contains(&format!("\"{FORMAT_NAME}\"")) && !is_cut_short {
            return Err(Diagnostic::new(
                FORMAT.code,
                format!("this is not a tileprobe recording: it has no `\"format\": \"{FORMAT_NAME}\"`"),
            ));
        }
        let recording: Self = FORMAT.parse(text)?;
        recording.take()?;
        Ok(recording)
    }

    pub(crate) fn to_text(&self) -> String {
        versioned::to_text(self)
    }

    /// A recording from a newer version may hold what this one cannot, so it must not be written over.
    pub(crate) fn refuse_if_newer(files: &dyn Files, path: &Path) -> Result<()> {
        match files.read_text(path, &mut Vec::new()).and_then(|text| FORMAT.parse::<serde_json::Value>(&text))
        {
            Err(error) if error.kind == Code::NewerVersion => Err(error.in_file(path)),
            _ => Ok(()),
        }
    }

    /// The map under the rules that the run had.
    pub(crate) fn level_on(&self, file: Arc<MapFile>) -> Result<Level> {
        Level::as_recorded(file, self.rulebook(), self.proposed_rules.clone())?.under(self.sketch())
    }

    pub(crate) fn sketch(&self) -> Arc<Sketch> {
        Arc::new(self.sketch.clone())
    }

    /// The player's top-left corner when the recording ended.
    pub(crate) fn end_position(&self) -> Vec2 {
        self.expected.position
    }

    pub(crate) fn first_difference_from(&self, run: &Run) -> Option<usize> {
        self.expected.first_difference(&Expected::of_a_run(run))
    }

    /// What its game played before frame 0.
    pub(crate) fn opening(&self) -> Result<Script> {
        let steps = self.played_in_game.as_ref().map(|played| played.start.join(";")).unwrap_or_default();
        Script::parse(&steps, self.dt).map_err(|error| error.in_place("played_in_game.start"))
    }

    pub(crate) fn rulebook(&self) -> Rulebook {
        Rulebook {
            rules: self.rules.clone(),
            changes: self.changed_proposals.clone(),
            categories: self.categories.clone(),
        }
    }

    pub(crate) fn take(&self) -> Result<Take> {
        let fault = |place: &str, message: &str| Err(Diagnostic::new(FORMAT.code, message).in_place(place));
        if !(self.dt > 0.0 && self.dt.is_finite()) {
            return fault("dt", "the frame time must be above 0");
        }
        if !self.start.at.is_none_or(Start::is_in_reach) || !self.start.velocity.is_finite() {
            return fault("start", "a number is out of range");
        }
        for (index, timed) in self.events.iter().enumerate() {
            let is_early = index > 0 && timed.after_frame < self.events[index - 1].after_frame;
            if let Some(message) =
                timed.event.fault().or(is_early.then_some("events must be in order of frame"))
            {
                return fault(&format!("events[{index}]"), message);
            }
        }
        let in_inputs = |error: Diagnostic| {
            let place = format!("inputs, {}", error.place.as_deref().unwrap_or_default());
            error.in_place(place)
        };
        Ok(Take {
            overrides: self.settings.clone(),
            start: self.start,
            script: Script::parse(&self.inputs.join(";"), self.dt).map_err(in_inputs)?,
            events: self.events.iter().map(|timed| (timed.after_frame, timed.event.clone())).collect(),
        })
    }

    /// Replays `take` and says what is not as it was recorded, with the first frame that differs if one does.
    pub(crate) fn verify(&self, source: &Source, take: &Take) -> Result<Option<(Diagnostic, Option<usize>)>> {
        let level = &source.level;
        let has_map_changed = self.map_hash != hash_text(level);
        let actual = Expected::of(source, take)?;
        let Some(frame) = self.expected.first_difference(&actual) else {
            return Ok(if has_map_changed {
                Some((self.on_a_changed_map(source, take)?, None))
            } else {
                None
            });
        };

        let mut message = format!(
            "{}the run first differs at frame {frame}; it ends at {}, and was recorded ending at {}",
            if has_map_changed { "the map has changed since this was recorded, and " } else { "" },
            short_pair(actual.position),
            short_pair(self.expected.position),
        );
        if !has_map_changed
            && !source.abilities().has_its_own_world
            && level.rulebook == self.rulebook()
            && *take == self.take()?
        {
            message += "; the map, the settings and the keys are as they were, so the likely cause is that this \
                        version of tileprobe reads the map more correctly";
            if self.proposed_rules.is_none() {
                message += ", and a version 1 recording does not hold the rules that it ran under";
            }
        }
        Ok(Some((Diagnostic::new(Code::ReplayDiffers, message), Some(frame))))
    }

    /// The recorded rules know nothing of a new layer or mark, so they could hide a wall that has been added.
    fn on_a_changed_map(&self, source: &Source, take: &Take) -> Result<Diagnostic> {
        let level = &source.level;
        let mut message = "the map has changed since this was recorded, but the run is the same".to_owned();
        if level.has_outdated_proposals() && !source.abilities().has_its_own_world {
            let today = Arc::new(
                Level::new(level.unsketched().file.clone(), level.rulebook.clone())?.under(self.sketch())?,
            );
            if let Some(frame) = self.expected.first_difference(&Expected::of(&source.on(today), take)?) {
                message += &format!(
                    " under its own rules; under those that the map gets now, it differs at frame {frame}"
                );
            }
        }
        Ok(Diagnostic::new(Code::MapChanged, message))
    }
}

fn hash_text(level: &Level) -> String {
    format!("crc32:{:08x}", level.file.fingerprint)
}

//! A run saved as a JSON file. That of a game holds its frames too, so that it opens whole where the game cannot run.

use crate::level::sketch::Sketch;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::expected::Expected;
use super::kept_frames::KeptFrames;
use super::{Event, PlayedInGame, Run, Script, Start, Take};
use crate::diagnostic::{Code, Diagnostic, Result, short_pair};
use crate::files::{Files, versioned};
use crate::level::rules::{Category, Change, Rule, Rulebook};
use crate::level::{Level, MapFile};
use crate::physics::settings::Overrides;
use crate::source::Entrance;
use crate::source::{FrameBlock, RecordedGame, Source};
use crate::{files, import};

pub(crate) const EXTENSION: &str = "tileprobe";
const FORMAT_NAME: &str = "tileprobe-recording";
const FORMAT: versioned::Format =
    versioned::Format { noun: "recording", code: Code::BadRecording, version: 4 };
const FRAMES_KEY: &str = "\"recorded_frames\":";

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
    /// Then the settings are those of that game's model.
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
    /// A person's own play has neither this nor the next, since it is written as it goes. Its frames hold both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    inputs: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expected: Option<Expected>,
    /// It comes last, so that all else can be read from a file that is cut short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recorded_frames: Option<KeptFrames>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TimedEvent {
    after_frame: usize,
    event: Event,
}

impl Recording {
    /// Plays the take under our own engines to learn its result. Paths are written relative to `folder`, or in full without one.
    pub(crate) fn new(level: &Arc<Level>, take: &Take, folder: Option<&Path>) -> Result<Self> {
        let level = level.drawn();
        Ok(Self::expecting(Expected::of(&Source::model(level), take)?, level, take, folder))
    }

    /// With full paths and no result, for a run that is to be restored and not verified.
    pub(crate) fn unplayed(source: &Source, take: &Take) -> Self {
        let mut recording = Self::expecting(Expected::default(), source.level.drawn(), take, None);
        // Such keys mean nothing in a level alone, so how its game was entered is kept with them.
        let is_by_hand = source.entrance().is_some_and(|entrance| entrance.is_by_hand);
        recording.played_in_game = is_by_hand.then(|| played_in(source));
        recording
    }

    /// `run` holds as much of the take as the user's game has played, and may hold more.
    pub(crate) fn of_a_game(run: &Run, take: &Take, shows: Option<Code>, folder: Option<&Path>) -> Self {
        let last = run.last().min(take.script.frames());
        let mut recording =
            Self::of_a_game_with_no_frames(run.source(), take, take.has_a_persons_input(), folder);
        recording.expected = recording.expected.map(|_| Expected::of_a_run(run, last));
        recording.recorded_frames = Some(KeptFrames::of(run, last));
        if let Some(played) = &mut recording.played_in_game {
            played.shows = shows.map(|code| code.name().to_owned());
        }
        recording
    }

    /// A person's input is far too long to be written out.
    fn of_a_game_with_no_frames(
        source: &Source,
        take: &Take,
        is_a_persons: bool,
        folder: Option<&Path>,
    ) -> Self {
        let own = if is_a_persons { Take { start: take.start, ..Take::default() } } else { take.clone() };
        let take = Take { start: take.start, ..own.modelled(source).1 };
        let mut recording = Self::expecting(Expected::default(), source.level.drawn(), &take, folder);
        recording.played_in_game = Some(played_in(source));
        if is_a_persons {
            recording.inputs = None;
            recording.expected = None;
        }
        recording
    }

    /// All of a person's play but its frames, which follow as lines in quotes, and [`Self::END_OF_THE_FRAMES`].
    pub(crate) fn text_before_the_frames(source: &Source, take: &Take, folder: &Path) -> String {
        let text = Self::of_a_game_with_no_frames(source, take, true, Some(folder)).to_text();
        format!("{},\n  {FRAMES_KEY} [", text.trim_end().trim_end_matches('}').trim_end())
    }

    pub(crate) const END_OF_THE_FRAMES: &str = "\n  ]\n}\n";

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
            project: if level.file.is_on_disk() {
                level.file.address.editor_project.as_deref().map(written)
            } else {
                None
            },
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
            inputs: Some(take.script.steps(dt).map(|step| step.to_string()).collect()),
            expected: Some(expected),
            recorded_frames: None,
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
        let recording: Self = FORMAT.parse(text).or_else(|error| Self::salvaged(text).ok_or(error))?;
        let has_frames = recording.recorded_frames.as_ref().is_some_and(|frames| frames.first.is_some());
        if !has_frames && (recording.inputs.is_none() || recording.expected.is_none()) {
            let message = match recording.recorded_frames {
                Some(_) => "not even its first frame can be read",
                None => "a recording needs `inputs` and `expected`, or else `recorded_frames`",
            };
            return Err(Diagnostic::new(FORMAT.code, message));
        }
        recording.take()?;
        Ok(recording)
    }

    /// From a text that is whole up to its frames.
    fn salvaged(text: &str) -> Option<Self> {
        let (before, rest) = text.split_once(FRAMES_KEY)?;
        let mut recording: Self = FORMAT.parse(&format!("{before}{FRAMES_KEY} null}}")).ok()?;
        let mut frames =
            KeptFrames::from(Vec::from_iter(rest.split('"').skip(1).step_by(2).map(str::to_owned)));
        let is_cut_short = !rest.trim_end().ends_with('}');
        if is_cut_short && frames.blocks.len() + 1 >= rest.matches('"').count().div_ceil(2) {
            frames.damage = Some("the file is cut short".to_owned());
        }
        frames.damage.get_or_insert_with(|| "what follows them is not JSON".to_owned());
        recording.recorded_frames = Some(frames);
        Some(recording)
    }

    /// Why not all of its frames could be read.
    pub(crate) fn damage(&self) -> Option<Diagnostic> {
        let frames = self.recorded_frames.as_ref()?;
        let last = frames.script.frames();
        let message =
            format!("its frames can be read only up to frame {last}, since {}", frames.damage.as_ref()?);
        Some(Diagnostic::new(Code::DamagedRecording, message))
    }

    /// The game as its frames have it, and as much of the take as they are of. `None` if its inputs have been edited.
    pub(crate) fn recorded_game(&self) -> Result<Option<(Arc<RecordedGame>, Take)>> {
        let (Some(frames), Some(played)) = (&self.recorded_frames, &self.played_in_game) else {
            return Ok(None);
        };
        let take = self.take()?.up_to(frames.script.frames());
        if take.script != frames.script {
            return Ok(None);
        }
        let Some(first) = frames.first.clone() else {
            return Ok(None);
        };
        let game = RecordedGame {
            blocks: frames.blocks.clone(),
            lines: frames.lines.clone(),
            settings: self.settings.clone(),
            entrance: played.entrance()?,
            blur_px: played.blur_px.unwrap_or_default().clamp(0.0, 1e5),
            first_facts: RecordedGame::facts_of(&first),
            first,
        };
        Ok(Some((Arc::new(game), take)))
    }

    /// Keeps the text of a line of code only if `is_sent` says so of its file. `redact` is given all else that its frames say.
    pub(crate) fn hold_back(
        &mut self,
        is_sent: impl Fn(&str) -> bool + Sync,
        redact: impl Fn(&str) -> Vec<u8> + Sync,
    ) {
        let without_code =
            |block: &mut FrameBlock<Event>| block.lines.retain(|(line, _)| is_sent(&line.file));
        self.recorded_frames =
            self.recorded_frames.as_ref().map(|frames| frames.edited(without_code, redact));
    }

    /// Whether its frames hold the game's world, so that the map gives only the art.
    pub(crate) fn has_its_world(&self) -> bool {
        let first = self.recorded_frames.as_ref().and_then(|frames| frames.first.as_ref());
        first.is_some_and(|first| RecordedGame::facts_of(first).is_some())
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
        self.expected.as_ref().map_or(Vec2::ZERO, |expected| expected.position)
    }

    pub(crate) fn first_difference_from(&self, run: &Run) -> Option<usize> {
        self.expected.as_ref()?.first_difference(&Expected::of_a_run(run, run.last()))
    }

    /// How its game got to frame 0.
    pub(crate) fn entrance(&self) -> Result<Entrance> {
        self.played_in_game.as_ref().map_or(Ok(Entrance::default()), PlayedInGame::entrance)
    }

    /// The same to where it ends, so that another run can begin there.
    pub(crate) fn entrance_to_its_end(&self) -> Result<Entrance> {
        let mut entrance = Entrance { is_by_hand: false, ..self.entrance()? };
        let before: usize = entrance.steps.iter().map(|(frames, _)| frames).sum();
        let take = self.take()?;
        entrance.steps.extend(take.script.as_an_entrance().steps);
        for (frame, event) in take.events {
            if let Event::Input(input) = event {
                entrance.input.push((before + frame, input));
            }
        }
        Ok(entrance)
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
        let in_inputs = |error: Diagnostic| {
            let place = format!("inputs, {}", error.place.as_deref().unwrap_or_default());
            error.in_place(place)
        };
        let (script, events) = match (&self.inputs, &self.recorded_frames) {
            (None, Some(frames)) => (frames.script.clone(), frames.events.to_vec()),
            (inputs, _) => (
                Script::parse(&inputs.as_deref().unwrap_or_default().join(";"), self.dt)
                    .map_err(in_inputs)?,
                self.events.iter().map(|timed| (timed.after_frame, timed.event.clone())).collect(),
            ),
        };
        for (index, (frame, event)) in events.iter().enumerate() {
            let is_early = index > 0 && *frame < events[index - 1].0;
            if let Some(message) = event.fault().or(is_early.then_some("events must be in order of frame")) {
                return fault(&format!("events[{index}]"), message);
            }
        }
        Ok(Take { overrides: self.settings.clone(), start: self.start, script, events })
    }

    /// Replays `take` and says what is not as it was recorded, with the first frame that differs if one does.
    pub(crate) fn verify(&self, source: &Source, take: &Take) -> Result<Option<(Diagnostic, Option<usize>)>> {
        let level = &source.level;
        let has_map_changed = self.map_hash != hash_text(level);
        let actual = Expected::of(source, take)?;
        let Some(frame) = self.expected.as_ref().and_then(|expected| expected.first_difference(&actual))
        else {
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
            short_pair(self.end_position()),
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
            let actual = Expected::of(&source.on(today), take)?;
            if let Some(frame) =
                self.expected.as_ref().and_then(|expected| expected.first_difference(&actual))
            {
                message += &format!(
                    " under its own rules; under those that the map gets now, it differs at frame {frame}"
                );
            }
        }
        Ok(Diagnostic::new(Code::MapChanged, message))
    }
}

fn played_in(source: &Source) -> PlayedInGame {
    let scene = source.level.file.underlay.as_ref().map(|underlay| &*underlay.scene);
    let mut played = source.entrance().map(PlayedInGame::entered_by).unwrap_or_default().on(scene);
    played.blur_px = Some(source.abilities().blur_px).filter(|blur_px| *blur_px > 0.0);
    played
}

fn hash_text(level: &Level) -> String {
    format!("crc32:{:08x}", level.file.fingerprint)
}

//! The requests and their replies, as `docs/protocol.md` gives them.

use super::launch::Launch;
use super::motion::ToldRow;
use crate::physics::Wish;
use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::controls::{Bindings, Control};
use super::detail::Detail;
use super::hands::StepInput;
use crate::diagnostic::{Code, counted, escaped, quoted};
use crate::live::ScriptFault;
use crate::physics::settings::{Overrides, key};
use crate::source::tunable::{NumberChange, ToldTunable};

const VERSION: u32 = 1;
const LONGEST_REFUSAL: usize = 400;
const FARTHEST_PX: f32 = 1e9;

/// A frame as it is written. Its values are read afterwards, so that a wrong one can be told in the protocol's own words.
type Row<'a> = SmallVec<[&'a RawValue; 7]>;

/// What is wrong with a reply, as a phrase that follows "the game".
pub(super) type Complaint = (Code, String);

/// What a game says of itself.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) struct Greeting {
    protocol: u32,
    pub size: Vec2,
    pub rate: f32,
    #[serde(default)]
    pub any_dt: bool,
    /// The corners of its box are no part of the body.
    #[serde(default)]
    pub round: bool,
    /// It is no box and no capsule, so only the middle of its box is sure to be part of it.
    #[serde(default)]
    pub irregular: bool,
    /// A line to show the user, such as which node is the player.
    #[serde(default)]
    pub about: String,
    /// Which of the protocol's optional parts it has.
    #[serde(default)]
    can: Vec<String>,
    /// The level that it is in once its opening has been played.
    #[serde(default)]
    pub level: String,
    /// Those of its engine's settings that it knows outright.
    #[serde(default)]
    settings: BTreeMap<String, f64>,
    /// The level files that it has loaded, from the top of the game.
    #[serde(default)]
    pub files: Vec<String>,
    /// It cannot be reset, so each run takes a new process.
    #[serde(default)]
    pub(super) one_life: bool,
    #[serde(default)]
    pub(super) controls: Vec<Control>,
    /// What the user has chosen for any of our keys.
    #[serde(default)]
    pub(super) keys: Bindings,
    /// Raised as the level was loaded.
    #[serde(default)]
    pub(super) errors: Vec<ScriptFault>,
    #[serde(default)]
    pub(super) limits: Vec<String>,
    #[serde(default)]
    pub(super) tunables: Option<Vec<ToldTunable>>,
}

impl Greeting {
    pub(crate) fn can(&self, ability: &str) -> bool {
        self.can.iter().any(|own| own == ability)
    }

    pub(super) fn disown(&mut self, ability: &str) {
        self.can.retain(|own| own != ability);
    }

    /// No experiment may change these.
    pub(crate) fn known_settings(&self) -> crate::diagnostic::Result<Overrides> {
        let mut known = Overrides::default();
        for (key, value) in &self.settings {
            // Only the model has a use for it, so one that no model can take does not stop the game.
            let _ = known.parse(key, &value.to_string());
        }
        known.parse(key::body_width, &self.size.x.to_string())?;
        known.parse(key::body_height, &self.size.y.to_string())?;
        Ok(known)
    }
}

pub(super) fn line(request: &impl Serialize) -> String {
    serde_json::to_string(request).unwrap_or_default() + "\n"
}

pub(super) const BODIES: &str = "{\"do\":\"bodies\"}\n";

pub(super) fn hello(launch: &Launch, start: Vec<(usize, StepInput<'_>)>) -> String {
    let (path, name) = &launch.level;
    let level = launch.entrance.scene.as_deref().map_or_else(|| path.to_string_lossy(), Into::into);
    let mut request = json!({ "do": "hello", "protocol": VERSION, "level": level });
    for (key, text) in [("name", name), ("player", &launch.player)] {
        if let Some(text) = text {
            request[key] = text.as_str().into();
        }
    }
    if !launch.sorts.is_empty() {
        request["sorts"] = json!(launch.sorts);
    }
    if !start.is_empty() {
        let with_its_frames = |(frames, input): (usize, StepInput<'_>)| {
            let mut step = json!(input);
            step["frames"] = frames.into();
            step
        };
        request["start"] = start.into_iter().map(with_its_frames).collect();
    }
    if launch.entrance.is_by_hand {
        request["by_hand"] = true.into();
    }
    if let Some(sketch) = &launch.sketched_scene {
        request["sketch"] = json!(sketch);
    }
    line(&request)
}

/// How much a game is to tell of its world, from a reset on.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum WantedDetail {
    Changes,
    All,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Default, Serialize)]
#[serde(tag = "do", rename = "reset")]
pub(super) struct ResetRequest<'a> {
    pub at: Option<Vec2>,
    #[serde(skip_serializing_if = "is_zero")]
    pub wait: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<WantedDetail>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moves: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tune: Vec<NumberChange<'a>>,
}

pub(super) fn step(
    frames: usize,
    dt: f32,
    input: StepInput<'_>,
    tune: Option<Vec<NumberChange<'_>>>,
    skim: bool,
) -> String {
    #[derive(Serialize)]
    #[serde(tag = "do", rename = "step")]
    struct StepRequest<'a> {
        frames: usize,
        #[serde(flatten)]
        input: StepInput<'a>,
        dt: f32,
        #[serde(skip_serializing_if = "Option::is_none")]
        tune: Option<Vec<NumberChange<'a>>>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        skim: bool,
    }
    line(&StepRequest { frames, input, dt, tune, skim })
}

/// A frame with a person's own input, or with `runs_a_frame` false, only a look at what they do.
pub(super) fn play(runs_a_frame: bool, tune: Option<Vec<NumberChange<'_>>>) -> String {
    let mut request = json!({ "do": if runs_a_frame { "play" } else { "wait" } });
    if let Some(tune) = tune {
        request["tune"] = json!(tune);
    }
    line(&request)
}

/// A refusal says what to do, so more of it is shown than of other text.
fn in_full(refusal: &str) -> String {
    let first_line = refusal.lines().next().unwrap_or_default().trim_end_matches(':');
    escaped(&first_line.chars().take(LONGEST_REFUSAL).collect::<String>(), &[])
}

fn nonsense(json: &str, request: &str, cause: impl std::fmt::Display) -> Complaint {
    (Code::GameNonsense, format!("answered `{request}` with {}: {cause}", quoted(json)))
}

/// A long reply would be cut off well before that.
fn up_to_the_fault<'a>(json: &'a str, error: &serde_json::Error) -> &'a str {
    &json[json.floor_char_boundary(error.column().saturating_sub(80))..]
}

fn parsed<'a, T: Deserialize<'a>>(json: &'a str, request: &str) -> Result<T, Complaint> {
    #[derive(Deserialize)]
    struct Refusal {
        error: String,
    }
    serde_json::from_str(json).map_err(|error| match serde_json::from_str::<Refusal>(json) {
        Ok(Refusal { error }) if request == "hello" => {
            (Code::GameRefuses, format!("could not start: {}", in_full(&error)))
        }
        Ok(Refusal { error }) => (Code::GameRefuses, format!("refused `{request}`: {}", in_full(&error))),
        Err(_) => nonsense(up_to_the_fault(json, &error), request, error),
    })
}

fn is_a_size(size: Vec2) -> bool {
    size.cmpge(Vec2::splat(0.01)).all() && size.cmple(Vec2::splat(1e5)).all()
}

pub(super) fn greeting(json: &str) -> Result<Greeting, Complaint> {
    let greeting: Greeting = parsed(json, "hello")?;
    let cause = if greeting.protocol != VERSION {
        format!("this tileprobe speaks protocol {VERSION}")
    } else if !is_a_size(greeting.size) {
        "each side of `size` must be from 0.01 to 100000 px".to_owned()
    } else if !(1.0..=2000.0).contains(&greeting.rate) {
        "`rate` must be from 1 to 2000 frames a second".to_owned()
    } else {
        return Ok(greeting);
    };
    Err(nonsense(json, "hello", cause))
}

pub(super) fn placing(json: &str) -> Result<(Vec2, Option<Detail>), Complaint> {
    #[derive(Deserialize)]
    struct ResetReply {
        at: Vec2,
        detail: Option<Detail>,
    }
    let ResetReply { at, detail } = parsed(json, "reset")?;
    if at.abs().max_element() > FARTHEST_PX {
        return Err(nonsense(json, "reset", "the position is out of range"));
    }
    Ok((at, detail))
}

#[derive(Deserialize)]
pub(super) struct ListedBody {
    pub name: String,
    pub at: Vec2,
    /// The game tests it against others, as it does no camera or picture.
    #[serde(default)]
    pub collides: bool,
}

pub(super) fn bodies(json: &str) -> Result<Vec<ListedBody>, Complaint> {
    #[derive(Deserialize)]
    struct BodiesReply {
        bodies: Vec<ListedBody>,
    }
    parsed(json, "bodies").map(|BodiesReply { bodies }| bodies)
}

/// The answer to a `step`, a `play` or a `wait`.
pub(super) struct SteppedFrames {
    pub frames: Vec<ToldRow>,
    /// One for each frame, or none.
    pub details: Vec<Detail>,
    /// After the frames, the body died or left the level.
    pub has_ended: bool,
    /// Once, when it first has a player.
    pub tunables: Option<Vec<ToldTunable>>,
    pub input: Vec<HeardInput>,
    pub wishes: Vec<Wish>,
}

/// What a person did in the game's window.
#[derive(Deserialize)]
pub(super) struct HeardInput {
    pub event: String,
    #[serde(default)]
    pub control: String,
    /// Those that the control holds now. `None` if it is not down.
    pub actions: Option<Vec<String>>,
}

pub(super) fn frames(json: &str, asked: usize) -> Result<SteppedFrames, Complaint> {
    #[derive(Deserialize)]
    struct Stepping<'a> {
        #[serde(borrow)]
        frames: Vec<Row<'a>>,
        #[serde(default)]
        details: Vec<Detail>,
        #[serde(default)]
        ended: bool,
        tunables: Option<Vec<ToldTunable>>,
        #[serde(default)]
        input: Vec<HeardInput>,
        #[serde(default)]
        wishes: Vec<Wish>,
    }
    let Stepping { frames, details, ended, tunables, input, wishes } = parsed(json, "step")?;
    if !details.is_empty() && details.len() != frames.len() {
        return Err(nonsense(json, "step", "it must have one detail for each row"));
    }
    if frames.len() > asked || (frames.len() < asked && !ended) {
        let cause = format!("it has {} for {}", counted(frames.len(), "row"), counted(asked, "frame"));
        return Err(nonsense(json, "step", cause));
    }
    let read = |(number, row): (usize, &Row<'_>)| {
        let cause =
            || format!("row {number} is not [x, y, vx, vy, grounded] in numbers up to {FARTHEST_PX:e}");
        frame(row).ok_or_else(|| nonsense(json, "step", cause()))
    };
    let frames = (1..).zip(&frames).map(read).collect::<Result<_, _>>()?;
    Ok(SteppedFrames { frames, details, has_ended: ended, tunables, input, wishes })
}

#[cfg(fuzzing)]
pub(crate) fn facts_in(replies: &str) -> Vec<crate::live::FrameFacts> {
    let mut facts = vec![Default::default()];
    for reply in replies.lines() {
        let _ = (greeting(reply), bodies(reply));
        let of_a_reset = placing(reply).ok().and_then(|(_, detail)| detail);
        let of_a_step = frames(reply, 1).into_iter().flat_map(|stepped| stepped.details);
        for detail in of_a_reset.into_iter().chain(of_a_step) {
            facts.push(detail.after(&facts[facts.len() - 1]));
        }
    }
    facts
}

fn frame(row: &[&RawValue]) -> Option<ToldRow> {
    let number = |at: usize| {
        Some(row.get(at)?.get().parse::<f64>().ok()? as f32).filter(|number| number.abs() <= FARTHEST_PX)
    };
    let pair = |at: usize| Some(Vec2::new(number(at)?, number(at + 1)?));
    let is_told = |at: usize| row.get(at).is_none_or(|value| value.get() != "null");
    let footing = || row.get(4)?.get().parse().ok().or_else(|| Some(number(4)? != 0.0));
    // A velocity that is not a number is written as null too, and is a fault unless the game gives its size.
    let leaves_it_to_us = |at: usize| row.len() == 7 && !is_told(at);
    let is_grounded = if leaves_it_to_us(4) { None } else { Some(footing()?) };
    let size = match row.len() {
        5 => None,
        7 => Some(pair(5).filter(|size| is_a_size(*size))?),
        _ => return None,
    };
    let velocity = if leaves_it_to_us(2) { None } else { Some(pair(2)?) };
    Some(ToldRow { corner: pair(0)?, velocity, is_grounded, size })
}

//! What a recording says of the game that played it. How that game is started is never recorded.

use serde::{Deserialize, Serialize};

use super::Script;
use crate::diagnostic::Result;
use crate::physics::RawInput;
use crate::source::Entrance;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlayedInGame {
    /// The code of the glitch or the failure that it is kept for. Such a run is meant to change, once that is mended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shows: Option<String>,
    /// For a test of a stretch: the frames before this one only lead there, and are not judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged_from: Option<usize>,
    /// The game's own name for the map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
    /// The scene that the game was started at, if not at that one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    started_at: Option<String>,
    /// What was played first, as through a menu.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    start: Vec<String>,
    /// What a person did during that, each after its frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    start_input: Vec<(usize, Vec<RawInput>)>,
    /// A person played it, from the very start of the game.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    /// How far the body may be from the box that the game reports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blur_px: Option<f32>,
}

impl PlayedInGame {
    pub(crate) fn entered_by(entrance: &Entrance) -> Self {
        let start = Script::of_keys(entrance.steps.iter().copied(), 1.0);
        Self {
            started_at: entrance.scene.clone(),
            start: start.steps(1.0).map(|step| step.to_string()).collect(),
            start_input: entrance.input.clone(),
            by_hand: entrance.is_by_hand,
            ..Self::default()
        }
    }

    pub(super) fn on(self, scene: Option<&str>) -> Self {
        let started_at = self.started_at.filter(|own| Some(own.as_str()) != scene);
        Self { scene: scene.filter(|scene| !scene.is_empty()).map(str::to_owned), started_at, ..self }
    }

    pub(crate) fn entrance(&self) -> Result<Entrance> {
        let script = Script::parse(&self.start.join(";"), 1.0)
            .map_err(|error| error.in_place("played_in_game.start"))?;
        Ok(Entrance {
            scene: match &self.started_at {
                None if self.by_hand => self.scene.clone(),
                scene => scene.clone(),
            },
            input: self.start_input.clone(),
            is_by_hand: self.by_hand,
            ..script.as_an_entrance()
        })
    }
}

//! The parts of the window that can be docked.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Pane {
    Map,
    Timeline,
    Inputs,
    History,
    Settings,
    Level,
    Jump,
    Rules,
    Tiles,
    Inspector,
    Frame,
    Check,
    Sketch,
    Compare,
}

impl Pane {
    pub(super) const BELOW: [Self; 3] = [Self::Timeline, Self::Inputs, Self::History];
    pub(super) const UPPER: [Self; 5] = [Self::Settings, Self::Level, Self::Jump, Self::Rules, Self::Tiles];
    pub(super) const LOWER: [Self; 5] =
        [Self::Inspector, Self::Frame, Self::Check, Self::Sketch, Self::Compare];

    /// All but the map.
    pub(super) fn panels() -> impl Iterator<Item = Self> {
        Self::UPPER.into_iter().chain(Self::LOWER).chain(Self::BELOW)
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Map => "Map",
            Self::Timeline => "Timeline",
            Self::Inputs => "Inputs",
            Self::History => "History",
            Self::Settings => "Settings",
            Self::Level => "Level",
            Self::Jump => "Jump",
            Self::Rules => "Rules",
            Self::Tiles => "Tiles",
            Self::Inspector => "Inspector",
            Self::Frame => "Frame",
            Self::Check => "Check",
            Self::Sketch => "Sketch",
            Self::Compare => "Compare",
        }
    }
}

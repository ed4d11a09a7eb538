use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::quoted;

/// Tile ids written as `26-51, 60`. Both ends of a range are in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value", into = "String")]
pub(crate) struct IdRanges(Vec<(u32, u32)>);

impl IdRanges {
    pub(crate) fn between(a: u32, b: u32) -> Self {
        Self(vec![(a.min(b), a.max(b))])
    }

    pub(crate) fn contains(&self, id: u32) -> bool {
        self.0.iter().any(|(first, last)| (*first..=*last).contains(&id))
    }

    pub(crate) fn is_single(&self) -> bool {
        matches!(self.0[..], [(first, last)] if first == last)
    }
}

/// The ids must come in order.
impl FromIterator<u32> for IdRanges {
    fn from_iter<I: IntoIterator<Item = u32>>(ids: I) -> Self {
        let ids: Vec<u32> = ids.into_iter().collect();
        Self(ids.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect())
    }
}

impl FromStr for IdRanges {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
                .filter(|(first, last)| first <= last)
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges
            .map(Self)
            .ok_or_else(|| format!("{} is not a list of tile ids such as `26-51, 60`", quoted(text)))
    }
}

impl TryFrom<serde_json::Value> for IdRanges {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for IdRanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |&(first, last): &(u32, u32)| {
            if first == last { first.to_string() } else { format!("{first}-{last}") }
        };
        f.write_str(&self.0.iter().map(range).collect::<Vec<_>>().join(", "))
    }
}

impl From<IdRanges> for String {
    fn from(ids: IdRanges) -> Self {
        ids.to_string()
    }
}

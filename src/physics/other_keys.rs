//! Sets of a game's own actions and keys. Each is known by a number, so that [`Keys`](super::Keys) stays small and `Copy`.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

type Names = Arc<BTreeSet<String>>;

static SETS: Mutex<Vec<Names>> = Mutex::new(Vec::new());

/// 0 is the empty set. The same names always have the same number within one run of the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OtherKeys(u16);

impl OtherKeys {
    pub(super) const NONE: Self = Self(0);

    /// `None` once there are more different sets than can be numbered.
    pub(super) fn of(names: BTreeSet<String>) -> Option<Self> {
        if names.is_empty() {
            return Some(Self::NONE);
        }
        let mut sets = SETS.lock().unwrap_or_else(PoisonError::into_inner);
        let at = sets.iter().position(|set| **set == names).unwrap_or(sets.len());
        let number = u16::try_from(at + 1).ok()?;
        if at == sets.len() {
            sets.push(Arc::new(names));
        }
        Some(Self(number))
    }

    pub(super) fn names(self) -> Names {
        let Some(at) = usize::from(self.0).checked_sub(1) else { return Names::default() };
        SETS.lock().unwrap_or_else(PoisonError::into_inner)[at].clone()
    }
}

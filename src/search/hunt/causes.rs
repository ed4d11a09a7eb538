//! A hunt's glitches by their cause, which is known by the change that mends them, or by the line of a script.

use std::cmp::Reverse;

use super::{Catch, Hunt};
use crate::diagnostic::{ScriptLine, counted, short};
use crate::judge::Cure;
use crate::physics::GlitchKind;

/// From leaving the level's walls to merely looking wrong.
const WORST_FIRST: [GlitchKind; 9] = [
    GlitchKind::ScriptError,
    GlitchKind::Tunnel,
    GlitchKind::Embed,
    GlitchKind::Sink,
    GlitchKind::Snag,
    GlitchKind::LostFloor,
    GlitchKind::LeftBehind,
    GlitchKind::Pop,
    GlitchKind::Jitter,
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SharedCause {
    /// `None` for glitches of one kind that no change of setting mends.
    pub cure: Option<Cure>,
    pub script: Option<ScriptLine>,
    /// The worst first.
    pub kinds: Vec<GlitchKind>,
    /// Indices into the hunt's catches, the worst first. It is never empty.
    pub members: Vec<usize>,
    /// The least frame time that any was met with, if none was met at the usual one.
    pub slow_frame_s: Option<f32>,
}

fn badness(kind: GlitchKind) -> Option<usize> {
    WORST_FIRST.iter().position(|other| *other == kind)
}

/// The worst first: what every player can meet comes before what takes a slow frame, then by kind, then by count.
pub(super) fn by_cause(catches: &[Catch]) -> Vec<SharedCause> {
    let mut order: Vec<usize> = (0..catches.len()).collect();
    order.sort_by_key(|index| {
        let catch = &catches[*index];
        (catch.slow_frame_s.is_some(), badness(catch.kind), Reverse(catch.times))
    });

    let mut causes: Vec<SharedCause> = Vec::new();
    for index in order {
        let catch = &catches[index];
        let cure = catch.diagnosis.cures.first();
        let shares_it = |cause: &&mut SharedCause| {
            let is_known = cure.is_some() || cause.script.is_some();
            (cause.cure.as_ref(), &cause.script) == (cure, &catch.diagnosis.script)
                && (is_known || cause.kinds == [catch.kind])
        };
        match causes.iter_mut().find(shares_it) {
            Some(cause) => cause.add(index, catch),
            None => causes.push(SharedCause {
                cure: cure.cloned(),
                script: catch.diagnosis.script.clone(),
                kinds: vec![catch.kind],
                members: vec![index],
                slow_frame_s: catch.slow_frame_s,
            }),
        }
    }
    causes.sort_by_key(|cause| {
        (cause.slow_frame_s.is_some(), badness(catches[cause.members[0]].kind), Reverse(cause.members.len()))
    });
    causes
}

impl SharedCause {
    fn add(&mut self, index: usize, catch: &Catch) {
        self.members.push(index);
        self.slow_frame_s = self.slow_frame_s.zip(catch.slow_frame_s).map(|(own, other)| own.min(other));
        if !self.kinds.contains(&catch.kind) {
            self.kinds.push(catch.kind);
            self.kinds.sort_by_key(|kind| badness(*kind));
        }
    }

    pub(crate) fn catches<'a>(&'a self, hunt: &'a Hunt) -> impl Iterator<Item = &'a Catch> {
        self.members.iter().map(|index| &hunt.catches[*index])
    }

    /// `tunnel and embed in 12 places`.
    pub(crate) fn title(&self) -> String {
        let kinds: Vec<&str> = self.kinds.iter().map(|kind| kind.key()).collect();
        let line = self.script.as_ref().map(|line| format!(", by {line}")).unwrap_or_default();
        format!("{} in {}{line}", kinds.join(" and "), counted(self.members.len(), "place"))
    }

    /// Who can meet it.
    pub(crate) fn exposure(&self) -> String {
        match self.slow_frame_s {
            Some(dt) => {
                format!("met only in slow frames, such as {} ms", short((dt * 1e4).round() / 10.0))
            }
            None => "met at the usual frame rate".to_owned(),
        }
    }
}

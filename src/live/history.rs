//! The facts of every frame of a run, in little memory. A frame costs as much to read at the end as at the start.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::packing::{pack, unpack};
use super::tracks::Tracks;
use super::{FactsChange, FrameFacts};

/// More would make a seek slower, and fewer would keep more whole frames.
const FRAMES_A_BLOCK: usize = 128;
/// A run of the usual length is never packed at all.
const MOST_LOOSE_FRAMES: usize = 10 * FRAMES_A_BLOCK;
const MOST_BLOCKS_OPEN: usize = 4;
/// About what a block's whole frame holds that no other shares.
const WHOLE_FRAME_BYTES: usize = 16_000;

type OpenBlock = (Arc<PackedFacts>, Vec<Arc<FrameFacts>>);

struct PackedFacts {
    first: Arc<FrameFacts>,
    rest: Box<[u8]>,
}

#[derive(Clone, Default)]
pub(crate) struct FactHistory {
    blocks: Vec<Arc<PackedFacts>>,
    /// The frames after the blocks.
    loose: VecDeque<Arc<FrameFacts>>,
    /// The latest to be read comes first.
    open: Arc<Mutex<VecDeque<OpenBlock>>>,
    packed_bytes: usize,
    pub tracks: Tracks,
}

impl PackedFacts {
    fn of(frames: &[Arc<FrameFacts>]) -> Self {
        let changes: Vec<_> =
            frames.array_windows().map(|[before, after]| FactsChange::between(before, after)).collect();
        Self { first: frames[0].clone(), rest: pack(changes).into() }
    }

    fn frames(&self) -> Vec<Arc<FrameFacts>> {
        let mut frames = vec![self.first.clone()];
        for change in unpack::<Vec<FactsChange>>(&self.rest).unwrap_or_default() {
            frames.push(Arc::new(change.after(&frames[frames.len() - 1])));
        }
        frames
    }

    fn bytes(&self) -> usize {
        WHOLE_FRAME_BYTES + self.rest.len()
    }
}

impl FactHistory {
    fn packed_frames(&self) -> usize {
        self.blocks.len() * FRAMES_A_BLOCK
    }

    pub(crate) fn push(&mut self, facts: Arc<FrameFacts>) {
        let frame = self.packed_frames() + self.loose.len();
        self.tracks.add(frame, self.loose.back().map(Arc::as_ref), &facts);
        self.loose.push_back(facts);
        if self.loose.len() > MOST_LOOSE_FRAMES {
            let block = PackedFacts::of(&Vec::from_iter(self.loose.drain(..FRAMES_A_BLOCK)));
            self.packed_bytes += block.bytes();
            self.blocks.push(Arc::new(block));
        }
    }

    pub(crate) fn get(&self, frame: usize) -> Option<Arc<FrameFacts>> {
        let Some(block) = self.blocks.get(frame / FRAMES_A_BLOCK) else {
            return self.loose.get(frame - self.packed_frames()).cloned();
        };
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let known = open.iter().position(|(own, _)| Arc::ptr_eq(own, block)).and_then(|at| open.remove(at));
        open.push_front(known.unwrap_or_else(|| (block.clone(), block.frames())));
        open.truncate(MOST_BLOCKS_OPEN);
        open[0].1.get(frame % FRAMES_A_BLOCK).cloned()
    }

    pub(crate) fn drop_frames_after(&mut self, frame: usize) {
        if let Some(block) = self.blocks.get(frame / FRAMES_A_BLOCK) {
            self.loose = block.frames().into();
            self.blocks.truncate(frame / FRAMES_A_BLOCK);
            self.packed_bytes = self.blocks.iter().map(|block| block.bytes()).sum();
        }
        self.loose.truncate(frame + 1 - self.packed_frames());
        self.tracks.drop_frames_after(frame);
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.packed_bytes
    }
}

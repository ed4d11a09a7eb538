//! A reader that waits on a pipe is woken by every reply, at the game's cost. While many are still to come, it naps instead.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// A nap is fitted to the time that the game takes over about this many replies, which the pipe has room for.
const REPLIES_A_NAP: usize = 20;
/// With fewer owed, the game might run out of work during a nap.
const FEWEST_OWED: usize = 4 * REPLIES_A_NAP;
const SHORTEST_NAP: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(10);

/// Its clones share what is owed.
#[derive(Clone, Default)]
pub(super) struct Pacing {
    replies_owed: Arc<AtomicUsize>,
    replies_since_a_nap: usize,
    nap: Duration,
}

impl Pacing {
    pub(super) fn expect(&self, replies: usize) {
        self.replies_owed.fetch_add(replies, Relaxed);
    }

    /// Gives the nap to take before more is read, if any. `is_the_last_at_hand` says that no more has been read yet.
    pub(super) fn after_a_reply(&mut self, is_the_last_at_hand: bool) -> Option<Duration> {
        let owed = self.replies_owed.update(Relaxed, Relaxed, |owed| owed.saturating_sub(1));
        self.replies_since_a_nap += 1;
        if owed < FEWEST_OWED || !is_the_last_at_hand {
            return None;
        }
        let was_too_short = std::mem::take(&mut self.replies_since_a_nap) < REPLIES_A_NAP;
        self.nap = self.nap.mul_f32(if was_too_short { 1.5 } else { 0.7 }).clamp(SHORTEST_NAP, LONGEST_NAP);
        Some(self.nap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_game_gets_long_naps_and_one_that_is_played_live_gets_none() {
        let mut pacing = Pacing::default();
        pacing.expect(1);
        assert_eq!(pacing.after_a_reply(true), None);
        pacing.expect(200);
        let naps: Vec<_> = (0..200).map(|_| pacing.after_a_reply(true)).collect();
        assert_eq!([naps[0], naps[50], naps[199]], [Some(SHORTEST_NAP), Some(LONGEST_NAP), None]);
    }
}

//! Playing outings side by side, with a result that does not depend on how many threads there are.
//!
//! Each outing is planned from all those up to a fixed number before it, and they are learnt from in order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::log::LifeLog;
use super::outing::Outing;
use crate::diagnostic::Result;
use crate::process::locked;
use crate::search::arena::Arena;
use crate::task::Progress;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub(super) trait Relay {
    fn next_outing(&mut self) -> Outing;

    /// Returns whether to go on.
    fn learn_from(&mut self, outing: Outing, log: LifeLog) -> bool;
}

/// Early outings each build on the last. Later ones are far apart, and more can be under way.
fn outings_under_way(done: usize) -> usize {
    (3 + done / 48).min(16)
}

/// It also ends when the user asks it to wrap up.
pub(super) fn run(relay: &mut impl Relay, arena: &Arena, progress: &Progress) -> Result<()> {
    let is_called_off = &AtomicBool::new(false);
    let (to_play, outings) = channel::<(usize, Outing)>();
    let outings = &Mutex::new(outings);
    let (played, logs) = channel();
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            let played = played.clone();
            scope.spawn(move || {
                let next = || locked(outings).recv().ok();
                while let Some((number, outing)) = next()
                    && !is_called_off.load(Relaxed)
                {
                    let log = outing.play(arena, is_called_off);
                    // Nobody may want it any more.
                    let _ = played.send((number, outing, log));
                }
            });
        }
        let mut lead = || {
            let mut early = BTreeMap::new();
            let mut begun = 0;
            for done in 0.. {
                while begun < done + outings_under_way(done) {
                    let _ = to_play.send((begun, relay.next_outing()));
                    begun += 1;
                }
                let (outing, log) = loop {
                    progress.advance(0)?;
                    if progress.must_wrap_up() {
                        return Ok(());
                    } else if let Some(due) = early.remove(&done) {
                        break due;
                    }
                    early.extend(
                        logs.recv_timeout(BETWEEN_LOOKS).map(|(number, outing, log)| (number, (outing, log))),
                    );
                };
                if !relay.learn_from(outing, log?) {
                    break;
                }
            }
            Ok(())
        };
        let outcome = lead();
        is_called_off.store(true, Relaxed);
        drop(to_play);
        outcome
    })
}

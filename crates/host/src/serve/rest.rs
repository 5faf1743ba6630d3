//! Keeps an idle workspace from polling many files twice a second.
//!
//! A workspace with many files rests when no request has come for a while, and is then looked at
//! less often. The extension reports every event of a workspace that rests, and the first such
//! request waits for a look at all the files. PreCompact is the exception, as listening for it would
//! switch off OMP's background compaction. So a first PreCompact hook starts only after a look.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use hookrig_engine::lock;

/// How many of the watcher's turns must pass without a request.
const QUIET_TURNS: usize = 10;
/// At rest, one turn in two looks at twice this many paths, one in three at three times, and so on.
const PATHS_A_TURN: usize = 100;

#[derive(Default)]
pub struct Rest {
    /// How many turns are to pass before the next look. It is locked during a look.
    turns_to_skip: Mutex<usize>,
    quiet_turns: AtomicUsize,
    is_resting: AtomicBool,
}

impl Rest {
    /// One turn of the watcher. `look` gives the number of paths, and `begin` announces the rest.
    pub fn take_turn(&self, look: impl FnOnce() -> usize, begin: impl FnOnce()) {
        let mut turns_to_skip = lock(&self.turns_to_skip);
        if *turns_to_skip > 0 {
            *turns_to_skip -= 1;
            return;
        }
        let pause = (look() / PATHS_A_TURN).saturating_sub(1);
        if self.quiet_turns.fetch_add(1, SeqCst) >= QUIET_TURNS && pause > 0 {
            *turns_to_skip = pause;
            if !self.is_resting.swap(true, SeqCst) {
                begin();
            }
        }
    }

    /// Notes a request. At rest, the first calls `catch_up`, and any others wait for that.
    pub fn end(&self, catch_up: impl FnOnce()) {
        self.quiet_turns.store(0, SeqCst);
        if !self.is_resting.load(SeqCst) {
            return;
        }
        let mut turns_to_skip = lock(&self.turns_to_skip);
        if self.is_resting.load(SeqCst) {
            catch_up();
            *turns_to_skip = 0;
            self.is_resting.store(false, SeqCst);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many looks, and how many beginnings of a rest, these turns bring.
    fn take_turns(rest: &Rest, turns: usize, paths: usize) -> (usize, usize) {
        let (mut looks, mut rests) = (0, 0);
        for _ in 0..turns {
            let look = || {
                looks += 1;
                paths
            };
            rest.take_turn(look, || rests += 1);
        }
        (looks, rests)
    }

    fn catches_up(rest: &Rest) -> bool {
        let mut has_looked = false;
        rest.end(|| has_looked = true);
        has_looked
    }

    #[test]
    fn a_workspace_with_few_files_never_rests() {
        let rest = Rest::default();
        assert_eq!(take_turns(&rest, 100, 199), (100, 0));
        assert!(!catches_up(&rest));
    }

    #[test]
    fn one_with_many_rests_from_a_quiet_while_until_the_next_request() {
        let rest = Rest::default();
        for _ in 0..2 {
            assert_eq!(take_turns(&rest, QUIET_TURNS, 1000), (QUIET_TURNS, 0));
            assert!(!catches_up(&rest));
        }
        assert_eq!(take_turns(&rest, QUIET_TURNS + 95, 1000), (QUIET_TURNS + 10, 1));
        assert!(catches_up(&rest));
        assert!(!catches_up(&rest));
        assert_eq!(take_turns(&rest, 3, 1000), (3, 0));
    }
}

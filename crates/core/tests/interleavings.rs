//! The lock-free parts of the search under loom, which tries the interleavings of their threads
//! and the reorderings that the memory model allows, those that only ARM shows included.
// loom unwinds stacks of its own, which aborts a MinGW build under Wine.
#![cfg(not(all(windows, target_env = "gnu")))]

#[path = "../src/search/table/seqlock.rs"]
mod seqlock;
#[path = "../src/search/parallel/split_state.rs"]
#[allow(dead_code, reason = "some methods only guide the scheduling")]
mod split_state;

/// Stands in for the search's own, which would bring the whole board with it.
mod units {
    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    pub struct Units(pub i32);
    pub type Value = Units;

    impl Units {
        pub const INFINITY: Self = Self(1000);
    }
}

use loom::sync::{Arc, atomic};
use loom::thread;
use seqlock::SeqLock;
use split_state::{BestBound, SplitState};
use units::Units;

fn explore(scenario: impl Fn() + Send + Sync + 'static) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(3);
    model.check(scenario);
}

#[test]
fn a_table_entry_is_never_torn() {
    explore(|| {
        let slot = Arc::new(SeqLock::default());
        let writers = [1, 2].map(|value| {
            let slot = slot.clone();
            thread::spawn(move || slot.update(|old| old.map(|word| word + value)))
        });
        if let Some(words) = slot.read() {
            assert_eq!(words, [words[0]; 3]);
        }
        writers.into_iter().for_each(|writer| writer.join().unwrap());
        assert!(matches!(slot.read(), Some([1, 1, 1] | [2, 2, 2] | [3, 3, 3])));
    });
}

/// An owner and a helper share the children after the first, which has failed low; alpha is 0.
fn share(scores: [i32; 4], check: fn(BestBound)) {
    let work = move |state: &SplitState| {
        while let Some(index) = state.take() {
            state.record(index, Units(scores[index]));
        }
    };
    explore(move || {
        let state = Arc::new(SplitState::new(
            4,
            Units(0),
            1,
            BestBound { score: Units(scores[0]), index: 0, failed_low: 1 },
        ));
        let offered = state.clone();
        let helper = thread::spawn(move || work(&offered));
        work(&state);
        state.result().into_iter().for_each(check);
        helper.join().unwrap();
        check(state.result().unwrap());
    });
}

#[test]
fn a_split_point_that_fails_low_reports_its_highest_bound() {
    share([-9, -5, -2, -7], |found| assert_eq!((found.score.0, found.index, found.failed_low), (-2, 2, 15)));
}

#[test]
fn a_split_point_never_loses_a_refutation() {
    share([-9, -5, 4, -7], |found| assert_eq!((found.score.0, found.index, found.failed_low & 4), (4, 2, 0)));
}

//! The lock-free parts of the search under loom, which tries the interleavings of their threads
//! and the reorderings that the memory model allows, those that only ARM shows included.

#[path = "../src/search/ballot.rs"]
#[allow(dead_code, reason = "some methods only guide the scheduling")]
mod ballot;
#[path = "../src/search/seqlock.rs"]
mod seqlock;

use ballot::{Ballot, Verdict};
use loom::sync::{Arc, atomic};
use loom::thread;
use seqlock::SeqLock;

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

/// An owner and a helper share the children after the first, which has failed; alpha is 0.
fn share(scores: [i32; 4], check: fn(Verdict)) {
    let work = move |ballot: &Ballot| {
        while let Some(index) = ballot.take() {
            ballot.record(index, scores[index]);
        }
    };
    explore(move || {
        let ballot = Arc::new(Ballot::new(4, 0, 1, Verdict { score: scores[0], index: 0, failed: 1 }));
        let offered = ballot.clone();
        let helper = thread::spawn(move || work(&offered));
        work(&ballot);
        ballot.verdict().into_iter().for_each(check);
        helper.join().unwrap();
        check(ballot.verdict().unwrap());
    });
}

#[test]
fn a_split_point_that_fails_low_reports_its_highest_bound() {
    share([-9, -5, -2, -7], |verdict| {
        assert_eq!((verdict.score, verdict.index, verdict.failed), (-2, 2, 15))
    });
}

#[test]
fn a_split_point_never_loses_a_refutation() {
    share([-9, -5, 4, -7], |verdict| {
        assert_eq!((verdict.score, verdict.index, verdict.failed & 4), (4, 2, 0))
    });
}

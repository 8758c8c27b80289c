//! Input read on a thread of its own, so that a line can stop a search that is under way.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::board::Position;
use crate::player::Player;
use crate::search::Cancel;
use crate::sys::threads::lock;

const MAX_LINE_BYTES: usize = 1 << 20;
/// Input that goes on for this long with no line break is given up.
const MAX_UNBROKEN_BYTES: u64 = 64 << 20;
/// Reading pauses once this much is waiting, so that endless input cannot fill the memory.
const MAX_WAITING_BYTES: usize = 8 << 20;

/// One line of input, without its line ending.
pub(super) struct Message {
    /// If there is a fault, as much as could be read.
    pub text: String,
    pub fault: Option<Fault>,
    pub received: Instant,
    /// It was dealt with during a search, and gets no turn of its own.
    is_answered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(super) enum Fault {
    #[error("the line is longer than 1 MiB")]
    TooLong,
    #[error("the line is not UTF-8")]
    NotUtf8,
}

impl Message {
    /// The first word, and the rest without the space around it.
    pub fn split(&self) -> (&str, &str) {
        first_word(&self.text)
    }

    /// Whether it is empty or a comment.
    pub fn says_nothing(&self) -> bool {
        self.fault.is_none() && matches!(self.text.trim().chars().next(), None | Some('#'))
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }
}

/// The first word of `text`, and the rest without the space around it.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

/// The lines of `input`. An input that cannot be read counts as ended.
fn messages(input: impl Read) -> impl Iterator<Item = Message> {
    let mut input = Some(BufReader::new(input));
    std::iter::from_fn(move || {
        let (reader, mut bytes) = (input.as_mut()?, Vec::new());
        // Two more bytes for a CRLF.
        let longest = MAX_LINE_BYTES + 2;
        reader.take(longest as u64).read_until(b'\n', &mut bytes).ok().filter(|&length| length > 0)?;
        if bytes.pop_if(|byte| *byte == b'\n').is_some() {
            bytes.pop_if(|byte| *byte == b'\r');
        } else if bytes.len() < longest || !skip_line(reader) {
            input = None;
        }
        let is_too_long = bytes.len() > MAX_LINE_BYTES;
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let not_utf8 = || str::from_utf8(line).is_err().then_some(Fault::NotUtf8);
        Some(Message {
            text: String::from_utf8_lossy(line).into_owned(),
            fault: is_too_long.then_some(Fault::TooLong).or_else(not_utf8),
            received: Instant::now(),
            is_answered: false,
        })
    })
}

/// Drops the rest of a line, and says whether it came to an end.
fn skip_line(reader: &mut impl BufRead) -> bool {
    reader.take(MAX_UNBROKEN_BYTES).skip_until(b'\n').is_ok_and(|length| (length as u64) < MAX_UNBROKEN_BYTES)
}

/// What becomes of a line, or of the end of input, that comes before a search is over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reaction {
    /// It waits for its turn.
    Wait,
    /// It stops the search, and waits for its turn.
    Stop,
    /// Likewise, but the search may go on for this long.
    StopAfter(Duration),
    /// It has been dealt with, and is dropped.
    Answered,
}

impl From<bool> for Reaction {
    fn from(stop: bool) -> Self {
        if stop { Self::Stop } else { Self::Wait }
    }
}

type React = dyn FnMut(Option<&Message>) -> Reaction + Send;

/// Stands between the input and one search.
struct Watcher {
    react: Box<React>,
    cancel: Cancel,
    /// Dropping it ends the thread that times a [`Reaction::StopAfter`].
    timer: Option<mpsc::Sender<()>>,
}

impl Watcher {
    /// Decides what to do about `message`, and does it.
    fn see(&mut self, message: Option<&Message>) -> Reaction {
        let reaction = (self.react)(message);
        match reaction {
            Reaction::Stop => self.cancel.cancel(),
            Reaction::StopAfter(delay) if self.timer.is_none() => self.start_timer(delay),
            _ => {}
        }
        reaction
    }

    fn start_timer(&mut self, delay: Duration) {
        let ((timer, search_ended), cancel) = (mpsc::channel(), self.cancel.clone());
        self.timer = Some(timer);
        let thread = thread::Builder::new().spawn(move || {
            if search_ended.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                cancel.cancel();
            }
        });
        if thread.is_err() {
            self.cancel.cancel();
        }
    }
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Message>,
    bytes: usize,
    /// So many of the first waiting lines are known to leave a search running. A piped script may
    /// hold very many searches, and they must not each look through all the lines behind them.
    harmless: usize,
    ended: bool,
    /// Both pipes are closed: no search is worth finishing.
    abandoned: bool,
    watcher: Option<Watcher>,
}

impl Queue {
    fn has_input(&self) -> bool {
        self.ended || !self.waiting.is_empty()
    }

    fn push(&mut self, message: Message) {
        self.bytes += message.bytes();
        self.waiting.push_back(message);
    }

    /// Shows `watcher` the waiting lines from number `first` on, up to one that stops the search.
    /// Returns that line's number, or else the number of lines.
    fn show(&mut self, watcher: &mut Watcher, first: usize) -> usize {
        for (message, number) in self.waiting.range_mut(first..).zip(first..) {
            match watcher.see(Some(message)) {
                Reaction::Wait => {}
                Reaction::Answered => message.is_answered = true,
                Reaction::Stop | Reaction::StopAfter(_) => return number,
            }
        }
        if self.ended {
            watcher.see(None);
        }
        self.waiting.len()
    }
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn lock_when(&self, ready: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let queue = self.changed.wait_while(lock(&self.queue), |queue| !ready(queue));
        queue.unwrap_or_else(PoisonError::into_inner)
    }

    fn lock_when_input_comes(&self) -> MutexGuard<'_, Queue> {
        self.lock_when(Queue::has_input)
    }

    /// Hands over a line, or with `None` the end of input.
    fn deliver(&self, message: Option<Message>) {
        let mut queue = self.lock_when(|queue| queue.bytes < MAX_WAITING_BYTES);
        let reaction = queue.watcher.as_mut().map(|watcher| watcher.see(message.as_ref()));
        match message {
            Some(_) if reaction == Some(Reaction::Answered) => {}
            Some(message) => queue.push(message),
            None => queue.ended = true,
        }
        self.changed.notify_all();
    }

    fn abandon(&self) {
        let mut queue = lock(&self.queue);
        queue.abandoned = true;
        if let Some(watcher) = &queue.watcher {
            watcher.cancel.cancel();
        }
    }
}

/// The lines that have come and are not yet dealt with.
pub(super) struct Inbox(Arc<Shared>);

impl Inbox {
    /// Starts the thread that reads `input`. See [`Connection::new`](super::Connection::new).
    pub fn start(input: impl Read + Send + 'static, wait_until_unread: fn() -> bool) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let inbox = Self(Arc::clone(&shared));
        thread::Builder::new().name("input".into()).spawn(move || {
            for message in messages(input) {
                log::debug!("> {:.1000}", message.text);
                shared.deliver(Some(message));
            }
            shared.deliver(None);
            if wait_until_unread() {
                shared.abandon();
            }
        })?;
        Ok(inbox)
    }

    #[cfg(any(test, feature = "fuzzing"))]
    pub fn abandoned(input: &[u8]) -> Self {
        let mut queue = Queue { ended: true, abandoned: true, ..Queue::default() };
        messages(input).for_each(|message| queue.push(message));
        Self(Arc::new(Shared { queue: queue.into(), changed: Condvar::new() }))
    }

    /// Waits for the next line; `None` is the end of input.
    pub fn next(&self) -> Option<Message> {
        loop {
            let mut queue = self.0.lock_when_input_comes();
            let message = queue.waiting.pop_front()?;
            queue.bytes -= message.bytes();
            queue.harmless = queue.harmless.saturating_sub(1);
            self.0.changed.notify_all();
            if !message.is_answered {
                return Some(message);
            }
        }
    }

    /// Whether a line, or the end of input, is there or comes in this time.
    pub fn has_input_within(&self, time: Duration) -> bool {
        let waited = self.0.changed.wait_timeout_while(lock(&self.0.queue), time, |queue| !queue.has_input());
        waited.unwrap_or_else(PoisonError::into_inner).0.has_input()
    }

    /// Waits for a line, and tests it without taking it. False at the end of input.
    pub fn next_line_is(&self, test: impl FnOnce(&Message) -> bool) -> bool {
        self.0.lock_when_input_comes().waiting.front().is_some_and(test)
    }

    /// Runs a search while `react` sees each line, waiting or new, and the end of input (`None`).
    /// It answers with a [`Reaction`], or just with whether to stop.
    ///
    /// A line that left one search running is not shown to the next, so a protocol has to use the
    /// same rule in every call. A search with a rule of its own takes [`until`](Self::until).
    pub fn watching<R: Into<Reaction>, T>(
        &self,
        mut react: impl FnMut(Option<&Message>) -> R + Send + 'static,
        work: impl FnOnce(&Cancel) -> T,
    ) -> T {
        let catch_up = |queue: &mut Queue, watcher: &mut Watcher| {
            queue.harmless = queue.show(watcher, queue.harmless);
        };
        self.watch(Box::new(move |line| react(line).into()), catch_up, work)
    }

    /// Runs a search until a line, waiting or new, or the end of input (`None`) `stops` it.
    pub fn until<T>(&self, stops: fn(Option<&Message>) -> bool, work: impl FnOnce(&Cancel) -> T) -> T {
        let catch_up = |queue: &mut Queue, watcher: &mut Watcher| {
            queue.show(watcher, 0);
        };
        self.watch(Box::new(move |line| stops(line).into()), catch_up, work)
    }

    /// Lets `player` ponder, if it wants to, until any input comes.
    pub fn ponder(&self, player: &mut Player, position: &Position) {
        if player.wants_to_ponder(position) {
            self.until(|_| true, |cancel| player.ponder(position, cancel));
        }
    }

    fn watch<T>(
        &self,
        react: Box<React>,
        catch_up: fn(&mut Queue, &mut Watcher),
        work: impl FnOnce(&Cancel) -> T,
    ) -> T {
        let cancel = Cancel::new();
        let mut watcher = Watcher { react, cancel: cancel.clone(), timer: None };
        let mut queue = lock(&self.0.queue);
        if queue.abandoned {
            cancel.cancel();
        }
        catch_up(&mut queue, &mut watcher);
        queue.watcher = Some(watcher);
        drop(queue);
        let result = work(&cancel);
        lock(&self.0.queue).watcher = None;
        result
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn a_line_may_be_one_mebibyte_with_either_ending() {
        for ending in ["\n", "\r\n"] {
            let longest = "x".repeat(MAX_LINE_BYTES);
            let text = [&longest, ending, &longest, "x", ending, &longest, &longest, ending, "last"].concat();
            let messages: Vec<_> = messages(text.as_bytes()).collect();
            let faults: Vec<_> = messages.iter().map(|message| message.fault).collect();
            assert_eq!(faults, [None, Some(Fault::TooLong), Some(Fault::TooLong), None]);
            assert_eq!(messages[3].text, "last");
        }
    }

    #[test]
    fn a_line_without_end_is_the_last() {
        let faults: Vec<_> = messages(io::repeat(0)).map(|message| message.fault).collect();
        assert_eq!(faults, [Some(Fault::TooLong)]);
    }

    #[test]
    fn the_searches_of_a_script_look_at_each_waiting_line_once() {
        let inbox = Inbox::abandoned("search\nquestion\n".repeat(100).as_bytes());
        let (looks, mut turns) = (Arc::new(AtomicUsize::new(0)), 0);
        while let Some(message) = inbox.next() {
            assert_eq!(message.text, "search");
            turns += 1;
            let looks = Arc::clone(&looks);
            let react = move |line: Option<&Message>| {
                looks.fetch_add(usize::from(line.is_some()), Ordering::Relaxed);
                if line.is_some_and(|line| line.text == "question") {
                    Reaction::Answered
                } else {
                    Reaction::Wait
                }
            };
            inbox.watching(react, |_| {});
        }
        assert_eq!((turns, looks.load(Ordering::Relaxed)), (100, 199));
    }
}

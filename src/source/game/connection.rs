//! Lines to and from one process. Nothing that the process does can block the caller past its time limit.

use super::motion::MotionGuesser;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::launch::Launch;
use super::pacing::Pacing;
use crate::diagnostic::{Code, Diagnostic, Result, escaped, quoted, short};
use crate::process::{Family, GRACE, PrivateFolder, locked, without_a_network};
use crate::task::Progress;

const REPLY_MARK: &str = "tileprobe ";
/// Enough for a stack trace and the cause above it.
const LINES_SHOWN: usize = 40;
const LONGEST_LINE_SHOWN: usize = 200;
/// A longer line comes in pieces, and so is no reply.
const LONGEST_LINE_BYTES: u64 = 128 << 20;
/// More of the game's own output than this, between two replies, is a flood.
const MOST_CHATTER_MB: usize = 32;
const MOST_REPLIES_HELD: usize = 256;
const PIPE_BYTES: usize = 1 << 16;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub(super) struct Connection {
    label: String,
    family: Arc<Family>,
    requests: Sender<String>,
    heard: Receiver<Heard>,
    pacing: Pacing,
    chatter: Arc<Mutex<Chatter>>,
    /// Of the run that it is in.
    pub motion: Mutex<MotionGuesser>,
}

enum Heard {
    Reply(String),
    Flood,
    End,
}

/// The game's own output.
#[derive(Default)]
struct Chatter {
    last_lines: VecDeque<String>,
    bytes_since_a_reply: usize,
    open_streams: usize,
}

impl Connection {
    pub(super) fn open(launch: &Launch) -> Result<Self> {
        let unstarted = |error: std::io::Error| {
            Diagnostic::new(Code::GameUnstarted, format!("cannot start {}: {error}", quoted(&launch.label)))
        };
        let home = launch.has_its_own_home.then(PrivateFolder::new).transpose().map_err(unstarted)?;
        let command = launch.command(home.as_ref().map(PrivateFolder::path));
        let start = move || Family::start(command, home);
        let started = if launch.is_offline { without_a_network(start) } else { start() };
        let (family, mut pipes) = started.map_err(unstarted)?;
        let (requests, to_write) = channel::<String>();
        let (hearer, heard) = sync_channel(MOST_REPLIES_HELD);
        let chatter = Arc::new(Mutex::new(Chatter { open_streams: 2, ..Chatter::default() }));

        // A game that has stopped reading shows as one that has stopped replying.
        std::thread::spawn(move || {
            to_write.iter().try_for_each(|lines| pipes.input.write_all(lines.as_bytes()))
        });
        let pacing = Pacing::default();
        let listener = Listener { hearer, pacing: pacing.clone(), chatter: chatter.clone() };
        let of_errors = listener.clone();
        std::thread::spawn(move || of_errors.listen(pipes.errors, false));
        std::thread::spawn(move || listener.listen(pipes.output, true));
        Ok(Self {
            label: launch.label.clone(),
            family,
            requests,
            heard,
            pacing,
            chatter,
            motion: Mutex::default(),
        })
    }

    pub(super) fn send(&self, lines: String) {
        self.pacing.expect(lines.lines().count());
        // The missing reply will say what became of the game.
        let _ = self.requests.send(lines);
    }

    /// The JSON of the next reply. `request` is what it answers, as a phrase.
    pub(super) fn receive(&self, request: &str, patience: Duration) -> Result<String> {
        match self.next_heard(patience) {
            Ok(Heard::Reply(json)) => Ok(json),
            Ok(Heard::Flood) => {
                let deed = format!("printed over {MOST_CHATTER_MB} MB without answering {request}");
                Err(self.failure(Code::GameFloods, &deed))
            }
            Err(RecvTimeoutError::Timeout) if self.family.status_by(Instant::now()).is_none() => {
                let seconds = short(patience.as_secs_f32());
                let deed = format!(
                    "did not answer {request} within {seconds} s; a reply is a line that begins with `{REPLY_MARK}`, and must be flushed"
                );
                Err(self.failure(Code::GameHangs, &deed))
            }
            Ok(Heard::End) | Err(_) => {
                let status = self.family.status_by(Instant::now() + GRACE);
                let end = status
                    .map_or_else(|| "closed its output".to_owned(), |status| format!("ended ({status})"));
                Err(self.failure(Code::GameCrashed, &format!("{end} before it answered {request}")))
            }
        }
    }

    /// A helper may hold the output open after the game has failed, so the game's status is looked at meanwhile.
    fn next_heard(&self, patience: Duration) -> Result<Heard, RecvTimeoutError> {
        let began = Instant::now();
        loop {
            let heard = self.heard.recv_timeout(BETWEEN_LOOKS.min(patience));
            let is_silent = matches!(heard, Err(RecvTimeoutError::Timeout));
            // A launcher that ends well has left the game to go on.
            let has_failed = || self.family.status_by(began).is_some_and(|status| !status.success());
            if !is_silent || began.elapsed() >= patience || has_failed() {
                return heard;
            }
        }
    }

    pub(super) fn has_ended_well(&self) -> bool {
        self.family.status_by(Instant::now()).is_some_and(|status| status.success())
    }

    /// Ends the process, and tells what it did with its last lines.
    pub(super) fn failure(&self, code: Code, deed: &str) -> Diagnostic {
        let lines: String = self.last_lines().iter().map(|line| format!("\n  | {line}")).collect();
        let heading = if lines.is_empty() { "It printed nothing." } else { "Its last lines:" };
        Diagnostic::new(code, format!("the game {} {deed}. {heading}{lines}", quoted(&self.label)))
    }

    /// It ends the game, so that they really are the last.
    fn last_lines(&self) -> Vec<String> {
        self.family.kill();
        let deadline = Instant::now() + GRACE;
        while locked(&self.chatter).open_streams > 0 && Instant::now() < deadline {
            // A listener may be waiting to hand over a reply.
            self.heard.try_iter().for_each(drop);
            std::thread::sleep(Duration::from_millis(1));
        }
        locked(&self.chatter).last_lines.iter().cloned().collect()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Its input ends as `requests` is dropped. The family is killed when this last holder lets go.
        let family = self.family.clone();
        std::thread::spawn(move || family.status_by(Instant::now() + GRACE));
    }
}

#[derive(Clone)]
struct Listener {
    hearer: SyncSender<Heard>,
    pacing: Pacing,
    chatter: Arc<Mutex<Chatter>>,
}

impl Listener {
    fn listen(mut self, stream: impl Read, has_replies: bool) {
        let mut reader = BufReader::with_capacity(PIPE_BYTES, stream);
        let mut bytes = Vec::new();
        while reader
            .by_ref()
            .take(LONGEST_LINE_BYTES)
            .read_until(b'\n', &mut bytes)
            .is_ok_and(|count| count > 0)
        {
            let line = String::from_utf8_lossy(&bytes);
            let reply =
                if has_replies { line.trim_start_matches('\u{feff}').strip_prefix(REPLY_MARK) } else { None };
            let is_a_reply = reply.is_some();
            let news = match reply {
                Some(json) => {
                    locked(&self.chatter).bytes_since_a_reply = 0;
                    Some(Heard::Reply(json.trim_end().to_owned()))
                }
                None => locked(&self.chatter).add(&line).then_some(Heard::Flood),
            };
            if news.is_some_and(|news| self.hearer.send(news).is_err()) {
                break;
            }
            bytes.clear();
            if is_a_reply && let Some(nap) = self.pacing.after_a_reply(reader.buffer().is_empty()) {
                std::thread::sleep(nap);
            }
        }
        locked(&self.chatter).open_streams -= 1;
        if has_replies {
            // Nobody may be listening any more.
            let _ = self.hearer.send(Heard::End);
        }
    }
}

impl Chatter {
    /// Returns whether it has become a flood.
    fn add(&mut self, line: &str) -> bool {
        let shown: String = line.trim_end().chars().take(LONGEST_LINE_SHOWN).collect();
        if !shown.is_empty() {
            self.last_lines.push_back(escaped(&shown, &['\t']));
        }
        if self.last_lines.len() > LINES_SHOWN {
            self.last_lines.pop_front();
        }
        self.bytes_since_a_reply += line.len();
        self.bytes_since_a_reply > MOST_CHATTER_MB << 20
    }
}

/// Runs a program that takes no requests, such as an engine's importer, and gives its last lines. `work` is what it does, as a phrase.
pub(crate) fn run_to_its_end(launch: &Launch, work: &str, progress: &Progress) -> Result<Vec<String>> {
    let connection = Connection::open(launch)?;
    let deadline = Instant::now() + launch.patience;
    while Instant::now() < deadline {
        progress.advance(0)?;
        match connection.family.status_by(Instant::now() + BETWEEN_LOOKS) {
            Some(status) if status.success() => return Ok(connection.last_lines()),
            Some(status) => {
                return Err(connection.failure(Code::GameCrashed, &format!("ended ({status}) while {work}")));
            }
            None => {}
        }
    }
    Err(connection
        .failure(Code::GameHangs, &format!("was still {work} after {} s", launch.patience.as_secs())))
}

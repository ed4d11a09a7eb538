//! Input scripts, such as `1 dt=0.96; 30 right; 12 right jump; 20`.

use crate::source::Entrance;
use std::fmt;

use crate::diagnostic::{Code, Diagnostic, Result, quoted, unknown_word};
use crate::physics::{Input, Keys};

/// About 46 hours at 60 Hz.
const MOST_FRAMES: usize = 10_000_000;
const LONGEST_FRAME_S: f32 = 1e9;

/// Stretches of frames with the same input.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Script(Vec<(usize, Input)>);

impl Script {
    /// Steps that give no `dt` take `default_dt`.
    pub(crate) fn parse(text: &str, default_dt: f32) -> Result<Self> {
        let mut script = Self::default();
        let mut total = 0_usize;
        let is_one_line = text.trim_end().lines().nth(1).is_none();
        for (line, content) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let code = content.split('#').next().unwrap_or_default();
            for (number, step) in (1..).zip(code.split(';')).filter(|(_, step)| !step.trim().is_empty()) {
                let place = || {
                    format!(
                        "{} {}",
                        if is_one_line { format!("step {number}") } else { format!("line {line}") },
                        quoted(step.trim())
                    )
                };
                let fault = |message| Diagnostic::new(Code::BadScript, message).in_place(place());
                let (frames, input) = parse_step(step, default_dt).map_err(fault)?;
                total = total.saturating_add(frames);
                if total > MOST_FRAMES {
                    return Err(fault(format!(
                        "the script is longer than the limit of {MOST_FRAMES} frames"
                    )));
                }
                script.push(frames, input);
            }
        }
        Ok(script)
    }

    pub(crate) fn of_keys(steps: impl Iterator<Item = (usize, Keys)>, dt: f32) -> Self {
        let mut script = Self::default();
        for (frames, keys) in steps {
            script.push(frames, Input { dt, keys });
        }
        script
    }

    /// As what a game plays before frame 0.
    pub(crate) fn as_an_entrance(&self) -> Entrance {
        Entrance {
            steps: self.0.iter().map(|(frames, input)| (*frames, input.keys)).collect(),
            ..Entrance::default()
        }
    }

    pub(crate) fn push(&mut self, frames: usize, input: Input) {
        match self.0.last_mut() {
            Some((count, last)) if *last == input => *count += frames,
            _ if frames > 0 => self.0.push((frames, input)),
            _ => {}
        }
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> + '_ {
        self.0.iter().flat_map(|(frames, input)| std::iter::repeat_n(*input, *frames))
    }

    pub(crate) fn stretches(&self) -> &[(usize, Input)] {
        &self.0
    }

    pub(crate) fn frames(&self) -> usize {
        self.0.iter().map(|(frames, _)| frames).sum()
    }

    pub(crate) fn ever_holds(&self, key: Keys) -> bool {
        self.0.iter().any(|(_, input)| input.keys.holds(key))
    }

    /// One line, as `--inputs` takes it.
    pub(crate) fn to_text(&self, default_dt: f32) -> String {
        let steps: Vec<String> = self.steps(default_dt).map(|step| step.to_string()).collect();
        if steps.is_empty() { "0".to_owned() } else { steps.join("; ") }
    }

    /// Its steps as text that [`Self::parse`] reads back exactly.
    pub(crate) fn steps(&self, default_dt: f32) -> impl Iterator<Item = impl fmt::Display> {
        self.0.iter().map(move |(frames, input)| {
            fmt::from_fn(move |f| {
                write!(f, "{frames}")?;
                input.keys.names().try_for_each(|name| write!(f, " {name}"))?;
                input.keys.others().try_for_each(|name| write!(f, " {}", name.replace(' ', "%20")))?;
                if input.dt == default_dt { Ok(()) } else { write!(f, " dt={}", input.dt) }
            })
        })
    }
}

impl FromIterator<Input> for Script {
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Self {
        let mut script = Self::default();
        for input in inputs {
            script.push(1, input);
        }
        script
    }
}

fn parse_step(step: &str, default_dt: f32) -> Result<(usize, Input), String> {
    let tidy = step.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let mut words = tidy.split_whitespace();
    let count = words.next().unwrap_or_default();
    let frames = match count.parse() {
        Ok(frames) => frames,
        Err(_) if count.bytes().all(|byte| byte.is_ascii_digit()) => usize::MAX,
        Err(_) => {
            return Err(format!(
                "a step starts with a whole number of frames, as in `30 right`, not {}",
                quoted(count)
            ));
        }
    };
    let mut keys = Keys::NONE;
    let mut dt = None;
    for written in words {
        let word = &*written.to_lowercase();
        if let Some((kind @ ("action" | "key"), _)) = word.split_once(':') {
            let name = written.split_once(':').map_or("", |(_, name)| name).replace("%20", " ");
            if name.is_empty() {
                return Err(format!("`{kind}:` needs a name after it, as in `key:Enter`"));
            }
            keys = keys
                .with_other(&format!("{kind}:{name}"))
                .ok_or("too many different actions and keys are used")?;
        } else if let Some(place) = word.strip_prefix("click:") {
            let is_a_place = |(x, y): (&str, &str)| x.parse::<u16>().is_ok() && y.parse::<u16>().is_ok();
            if !place.split_once(',').is_some_and(is_a_place) {
                return Err("`click:` needs a place on the game's screen, as in `click:320,240`".to_owned());
            }
            keys = keys.with_other(word).ok_or("too many different actions and keys are used")?;
        } else if let Some(seconds) = word.strip_prefix("dt=") {
            let parsed = seconds.parse().ok().filter(|dt: &f32| *dt > 0.0 && *dt <= LONGEST_FRAME_S);
            let wrong = || {
                format!(
                    "`dt` must be a number of seconds above 0 and up to {LONGEST_FRAME_S:e}, not {}",
                    quoted(seconds)
                )
            };
            if dt.replace(parsed.ok_or_else(wrong)?).is_some() {
                return Err("`dt` is given twice; is a `;` missing?".to_owned());
            }
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(format!("{} follows the frame count; is a `;` missing before it?", quoted(word)));
        } else {
            let key = Keys::NAMED.iter().find(|(name, _)| *name == word);
            keys = keys | key.ok_or_else(|| unknown_word("key", word, Keys::NAMED.map(|(name, _)| name)))?.1;
        }
    }
    Ok((frames, Input { dt: dt.unwrap_or(default_dt), keys }))
}

//! The statements of a player's scripts that touch its movement. That is known only if the settings account for every one.

use std::sync::LazyLock;

use regex::Regex;

use super::numbers::{NamedNumber, ScriptNumbers};
use crate::map::{Citation, StatedSetting};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests use every pattern")
}

/// Its target may be reached through a state's own variable for the player.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:^\s+|:\s+)(?:(?:self|this|_?player|_?character|_?actor|_?body|_?parent|owner)\.)?(?<target>velocity(?:\.[xy])?|(?:global_?)?position(?:\.[xy])?|floor_\w+|up_direction|motion_mode|safe_margin|max_slides|collision_mask)\s*(?<sign>[-+*/]?)=\s*(?<value>[^=].*?);?$",
    )
});
static OTHER_MOVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(move_?and_?collide|apply_?floor_?snap|set_?collision_?mask_?value|set_?velocity|apply_\w*(force|impulse)|time_?scale)\b",
    )
});
static DIRECTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)Input\.get_?axis\([^()]*\)|\b\w*(dir|input|axis)\w*(\.x)?\b"));
static ENGINES_GRAVITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)get_?gravity\(\)(\.y)?"));
static APPROACH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:Mathf\.)?move_?toward\(velocity\.x,([^,]+),([^,]+)\)$"));
static LIMIT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^minf?\(velocity\.y,([^,]+)\)$"));

pub(super) struct MovingStatement {
    /// In lower case. It is empty for a call.
    target: String,
    sign: String,
    value: String,
    pub citation: Citation,
}

pub(super) struct Statements<'a> {
    numbers: &'a ScriptNumbers,
    all: Vec<MovingStatement>,
    project_gravity: f32,
    frame_s: f32,
}

fn is_near(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1e-3 * a.abs().max(b.abs())
}

impl<'a> Statements<'a> {
    pub(super) fn of(numbers: &'a ScriptNumbers, project_gravity: f32, rate_hz: f32) -> Self {
        let mut all = Vec::new();
        for script in &numbers.scripts {
            for (line, text) in script.lines() {
                let citation =
                    Citation { file: script.path.clone(), line: Some(line), name: text.trim().to_owned() };
                let parts = ASSIGNMENT.captures(text);
                if parts.is_some() || OTHER_MOVE.is_match(text) {
                    let [target, sign, value] = ["target", "sign", "value"]
                        .map(|name| parts.as_ref().map_or("", |parts| &parts[name]).to_owned());
                    all.push(MovingStatement { target: target.to_lowercase(), sign, value, citation });
                }
            }
        }
        Self { numbers, all, project_gravity, frame_s: 1.0 / rate_hz }
    }

    /// In one frame, with a direction held.
    fn value_of(&self, expression: &str) -> Option<f32> {
        let expression = ENGINES_GRAVITY.replace_all(expression, format!("({:?})", self.project_gravity));
        let expression = expression.replace("(float)", "");
        self.numbers.value_of(&DIRECTION.replace_all(&expression, "1.0"), self.frame_s)
    }

    fn pull_of(&self, statement: &MovingStatement) -> Option<f32> {
        let is_downwards = statement.target == "velocity.y"
            || (statement.target == "velocity" && ENGINES_GRAVITY.is_match(&statement.value));
        (is_downwards && statement.sign == "+")
            .then(|| Some(self.value_of(&statement.value)? / self.frame_s))?
    }

    /// What the code itself adds to the fall, where it does so in one way only.
    pub(super) fn gravity(&self) -> Option<NamedNumber> {
        let adds_to_the_fall =
            |own: &&MovingStatement| own.sign == "+" && matches!(&*own.target, "velocity" | "velocity.y");
        let mut pulls = self.all.iter().filter(adds_to_the_fall);
        let first = pulls.next()?;
        let value = self.pull_of(first).filter(|pull| *pull >= 50.0)?;
        let is_the_only_one = pulls.all(|other| self.pull_of(other).is_some_and(|pull| is_near(pull, value)));
        is_the_only_one
            .then(|| NamedNumber { value: (value * 100.0).round() / 100.0, citation: first.citation.clone() })
    }

    /// The body's own properties that `_ready` sets outright.
    pub(super) fn floor_settings(&self) -> impl Iterator<Item = (&'static str, NamedNumber)> {
        self.all.iter().filter_map(|statement| {
            let key = ["floor_max_angle", "floor_snap_length", "safe_margin", "max_slides"]
                .into_iter()
                .find(|key| *key == statement.target)?;
            let is_the_only_one = self.all.iter().filter(|other| other.target == key).count() == 1;
            let value = self.numbers.value_of(&statement.value, 0.0)?;
            let value = if key == "floor_max_angle" {
                (value.to_degrees().min(90.0) * 100.0).round() / 100.0
            } else {
                value
            };
            let is_sure = is_the_only_one
                && statement.sign.is_empty()
                && self.numbers.does_when_ready(&statement.citation.name);
            is_sure.then(|| (key, NamedNumber { value, citation: statement.citation.clone() }))
        })
    }

    /// Those that these settings do not account for.
    pub(super) fn unread(&self, stated: &[StatedSetting]) -> impl Iterator<Item = &MovingStatement> {
        let setting = |key: &str| {
            stated.iter().rfind(|own| own.key == key).and_then(|own| own.value.parse::<f32>().ok())
        };
        let gravity = setting("gravity").unwrap_or(self.project_gravity);
        let is = move |key: &str, value: Option<f32>| {
            setting(key).zip(value).is_some_and(|(a, b)| is_near(a, b.abs()))
        };
        let is_a_rate = move |step: Option<f32>| {
            let rate = step.map(|step| step / self.frame_s);
            let is_at_once = setting("ground_braking").is_none()
                && setting("run_speed").zip(step).is_some_and(|(speed, step)| step >= speed);
            is_at_once
                || ["ground_acceleration", "ground_braking", "air_acceleration", "air_braking"]
                    .iter()
                    .any(|key| is(key, rate))
        };
        self.all.iter().filter(move |statement| {
            let value = self.value_of(&statement.value);
            let is_understood = match (&*statement.target, &*statement.sign) {
                ("velocity" | "velocity.y", "+") => self
                    .pull_of(statement)
                    .is_some_and(|pull| is_near(pull, gravity) || is("fall_gravity", Some(pull / gravity))),
                ("velocity.y", "*") => is("jump_cut", value),
                ("velocity.y", "") => {
                    let limit = LIMIT.captures(&statement.value).and_then(|parts| self.value_of(&parts[1]));
                    is("jump_speed", value) || is("max_fall_speed", value.or(limit))
                }
                ("velocity.x", "") => match APPROACH.captures(&statement.value) {
                    Some(parts) => {
                        let aim = self.value_of(&parts[1]);
                        (aim == Some(0.0) || is("run_speed", aim)) && is_a_rate(self.value_of(&parts[2]))
                    }
                    None => {
                        setting("ground_acceleration").is_none()
                            && (value == Some(0.0) || is("run_speed", value))
                    }
                },
                _ => stated.iter().any(|own| own.citation == statement.citation),
            };
            !is_understood
        })
    }
}

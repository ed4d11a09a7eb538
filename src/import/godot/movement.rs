//! The settings that a player's numbers give, going by what they are called and how they are used.

use super::statements::Statements;
use serde::{Deserialize, Serialize};

use super::facts::squashed;
use super::loader::Loader;
use super::numbers::{NamedNumber, ScriptNumbers};
use crate::diagnostic::{Code, Diagnostic, UnreadMove, quoted};
use crate::files;
use crate::map::{Citation, StatedSetting};

/// In each list, the first name that the player has is taken.
const RUN_SPEED: &[&str] = &[
    "max_run_speed",
    "run_max_speed",
    "run_speed",
    "max_speed",
    "max_walk_speed",
    "walk_max_speed",
    "walk_max_velocity",
    "max_move_speed",
    "max_horizontal_speed",
    "max_speed_x",
    "top_speed",
    "speed",
    "move_speed",
    "movement_speed",
    "walk_speed",
    "player_speed",
    "horizontal_speed",
    "base_speed",
    "default_speed",
    "normal_speed",
    "ground_speed",
    "max_velocity",
    "velocidade",
    "velocidad",
];
const JUMP_SPEED: &[&str] = &[
    "jump_velocity",
    "jump_speed",
    "jump_vel",
    "jump_force",
    "jump_power",
    "jump_strength",
    "jump_impulse",
    "max_jump_velocity",
    "base_jump_velocity",
    "initial_jump_velocity",
    "jump_sp",
    "jump",
];
const JUMP_HEIGHT: &[&str] = &["jump_height", "max_jump_height"];
const GRAVITY: &[&str] =
    &["jump_gravity", "gravity", "gravity_force", "base_gravity", "grav", "gravidade", "gravedad"];
const GRAVITY_SCALE: &[&str] = &["gravity_scale", "gravity_multiplier"];
const ACCELERATION: &[&str] = &[
    "ground_acceleration",
    "ground_accel",
    "acceleration",
    "accel",
    "acceleration_speed",
    "walk_accel",
    "run_accel",
    "run_acceleration",
    "walk_force",
];
const AIR_ACCELERATION: &[&str] = &["air_acceleration", "air_accel"];
const BRAKING: &[&str] =
    &["ground_friction", "ground_stop", "friction", "deceleration", "decel", "walk_deaccel", "stop_force"];
const AIR_BRAKING: &[&str] =
    &["air_friction", "air_resistance", "air_deceleration", "air_deaccel", "air_stop"];
const FALL_LIMIT: &[&str] =
    &["terminal_velocity", "terminal_vel", "max_fall_speed", "max_fall_velocity", "max_fall"];
const COYOTE_TIME: &[&str] = &[
    "coyote_time",
    "coyote_duration",
    "coyote_time_max",
    "timer_coyote_timer",
    "timer_coyote_jump_timer",
    "timer_coyote_time",
];
const JUMP_BUFFER: &[&str] = &[
    "jump_buffer_time",
    "jump_buffer",
    "jump_buffer_duration",
    "timer_jump_buffer_timer",
    "timer_jump_buffer",
];
const DASH_SPEED: &[&str] = &["dash_speed", "dash_velocity", "dash_force"];
const DASH_TIME: &[&str] =
    &["dash_time", "dash_duration", "dash_length", "timer_dash_timer", "timer_dash_duration"];
const ALL_JUMPS: &[&str] = &["max_jumps", "max_jump_count", "jump_max"];
const AIR_JUMPS: &[&str] = &["max_air_jumps", "air_jumps", "extra_jumps", "double_jump_count"];

/// A move that code may have, and the setting that would say so.
static FURTHER_MOVES: [(&[&str], UnreadMove); 3] = [
    (&["dash"], UnreadMove::Dash),
    (&["doublejump", "airjump"], UnreadMove::AirJump),
    (&["walljump"], UnreadMove::WallJump),
];

/// Each setting that a script may give.
const KEYS: [&str; 19] = [
    "floor_max_angle",
    "floor_snap_length",
    "safe_margin",
    "max_slides",
    "gravity",
    "fall_gravity",
    "jump_speed",
    "run_speed",
    "ground_acceleration",
    "ground_braking",
    "air_acceleration",
    "air_braking",
    "dash_speed",
    "dash_time",
    "jump_cut",
    "max_fall_speed",
    "coyote_time",
    "jump_buffer",
    "air_jumps",
];

/// All that is learnt from the player's scripts.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ScriptedMovement {
    pub has_a_script: bool,
    settings: Vec<ScriptedSetting>,
    unread_moves: Vec<NamedMove>,
    /// The file and the line of the first statement that was not understood, and how many there are.
    #[serde(default)]
    unread_statements: Option<(String, usize, usize)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct ScriptedSetting {
    key: String,
    value: String,
    /// From the top of the project.
    file: String,
    line: Option<usize>,
    name: String,
}

/// A move that the code names and no setting was found for.
#[derive(PartialEq, Serialize, Deserialize)]
struct NamedMove {
    key: String,
    file: String,
    line: usize,
}

impl ScriptedMovement {
    pub(super) fn read(loader: &Loader<'_>, numbers: &ScriptNumbers, gravity: f32, rate_hz: f32) -> Self {
        let statements = Statements::of(numbers, gravity, rate_hz);
        let stated = Movement::read(numbers, &statements, gravity, rate_hz).stated;
        let not_understood: Vec<&Citation> = statements.unread(&stated).map(|own| &own.citation).collect();
        let unread_statements = not_understood
            .first()
            .map(|first| (loader.name_of(&first.file), first.line.unwrap_or(1), not_understood.len()));
        let is_unread = |further: &UnreadMove| stated.iter().all(|stated| stated.key != further.setting());
        let unread = FURTHER_MOVES.iter().filter(|(_, further)| is_unread(further));
        let unread_moves = unread.filter_map(|(words, further)| {
            let is_named_in = |line: &str| words.iter().any(|word| squashed(line).contains(word));
            numbers.scripts.iter().find_map(|script| {
                let (line, _) = script.lines().find(|(_, line)| is_named_in(line))?;
                Some(NamedMove {
                    key: further.setting().to_owned(),
                    file: loader.name_of(&script.path),
                    line,
                })
            })
        });
        let unread_moves = unread_moves.collect();
        let settings = stated.into_iter().map(|StatedSetting { key, value, citation }| {
            let Citation { file, line, name } = citation;
            ScriptedSetting { key: key.to_owned(), value, file: loader.name_of(&file), line, name }
        });
        Self {
            has_a_script: !numbers.scripts.is_empty(),
            settings: settings.collect(),
            unread_moves,
            unread_statements,
        }
    }

    /// The loader gets a note for each move that was not read.
    pub(super) fn into_settings(self, loader: &mut Loader<'_>) -> Vec<StatedSetting> {
        let path_of = |name: &str| files::collapse(&loader.root.join(name));
        for NamedMove { key, file, line } in self.unread_moves {
            let Some((_, further)) = FURTHER_MOVES.iter().find(|(_, further)| further.setting() == key)
            else {
                continue;
            };
            let name = further.name();
            let message = format!(
                "the player seems to have {name}, which only its code describes; until `{key}` is set, reach goes without it"
            );
            let note = Diagnostic::new(Code::UnreadMovement, message).in_file(&path_of(&file));
            loader.intake.warn(Diagnostic { unread_move: Some(*further), ..note.on_line(line) });
        }
        if let Some((file, line, count)) = self.unread_statements {
            let others = if count > 1 { format!(", and {} more,", count - 1) } else { String::new() };
            let verb = if count > 1 { "move" } else { "moves" };
            let message = format!(
                "line {line} of {}{others} {verb} the player in a way that is not read",
                quoted(&file)
            );
            loader
                .intake
                .warn(Diagnostic::new(Code::UnreadMovement, message).in_file(&path_of(&file)).on_line(line));
        }
        let settings =
            self.settings.into_iter().filter_map(|ScriptedSetting { key, value, file, line, name }| {
                let key = KEYS.into_iter().find(|known| *known == key)?;
                Some(stated(key, value, Citation { file: path_of(&file), line, name }))
            });
        settings.collect()
    }
}

struct Movement<'a> {
    numbers: &'a ScriptNumbers,
    rate_hz: f32,
    stated: Vec<StatedSetting>,
}

pub(super) fn stated(key: &'static str, value: impl ToString, citation: Citation) -> StatedSetting {
    StatedSetting { key, value: value.to_string(), citation }
}

impl<'a> Movement<'a> {
    fn read(
        numbers: &'a ScriptNumbers,
        statements: &Statements<'_>,
        project_gravity: f32,
        rate_hz: f32,
    ) -> Self {
        let mut movement = Self { numbers, rate_hz, stated: Vec::new() };
        let gravity = movement.read_gravity(project_gravity, statements.gravity());
        for (key, number) in statements.floor_settings() {
            movement.state(key, Some(number));
        }
        movement.read_jump(gravity);
        movement.read_run();
        movement.read_dash();
        movement.state("jump_cut", numbers.factor_on_release());
        movement.state("max_fall_speed", numbers.named(FALL_LIMIT).filter(|limit| limit.value >= 50.0));
        movement.read_time("coyote_time", COYOTE_TIME, &["coyote_time_frames", "coyote_frames"]);
        movement.read_time("jump_buffer", JUMP_BUFFER, &["jump_buffer_frames", "jump_time_frames"]);
        let beyond_the_first =
            numbers.named(ALL_JUMPS).map(|all| NamedNumber { value: all.value - 1.0, ..all });
        movement.state(
            "air_jumps",
            numbers
                .named(AIR_JUMPS)
                .or(beyond_the_first)
                .filter(|jumps| jumps.value.fract() == 0.0 && jumps.value < 10.0),
        );
        movement
    }

    fn state(&mut self, key: &'static str, number: Option<NamedNumber>) {
        debug_assert!(KEYS.contains(&key));
        self.stated.extend(number.map(|number| stated(key, number.value, number.citation)));
    }

    /// Whether code adds it to the velocity on every tick, with no `delta`.
    fn is_per_tick(&self, number: &NamedNumber) -> bool {
        let is_timed = |line: &str| {
            let mut words = line.split(|c: char| !c.is_alphanumeric());
            line.to_lowercase().contains("delta") || words.any(|word| matches!(word, "step" | "dt"))
        };
        let is_added = |line: &str| {
            line.to_lowercase().contains("velocity") && (line.contains("+=") || line.contains("move_toward"))
        };
        self.numbers.uses_of(number).any(is_added) && !self.numbers.uses_of(number).any(is_timed)
    }

    fn per_second(&self, number: NamedNumber) -> NamedNumber {
        let factor = if self.is_per_tick(&number) { self.rate_hz } else { 1.0 };
        NamedNumber { value: number.value * factor, ..number }
    }

    /// `added` is what the code itself adds to the fall, which wins over any name.
    fn read_gravity(&mut self, project_gravity: f32, added: Option<NamedNumber>) -> f32 {
        let own = self
            .numbers
            .named(GRAVITY)
            .filter(|own| own.value != project_gravity)
            .map(|own| self.per_second(own));
        let own = own.filter(|own| own.value >= 50.0);
        let unscaled = own.as_ref().map_or(project_gravity, |own| own.value);
        let scale =
            self.numbers.named(GRAVITY_SCALE).filter(|scale| scale.value != 1.0 && scale.value <= 10.0);
        let gravity = scale.map(|scale| NamedNumber { value: unscaled * scale.value, ..scale }).or(own);
        let by_name = gravity.as_ref().map_or(project_gravity, |gravity| gravity.value);
        let gravity = added.filter(|added| (added.value - by_name).abs() > 0.1).or(gravity);
        let value = gravity.as_ref().map_or(project_gravity, |gravity| gravity.value);
        self.state("gravity", gravity);
        let falling = self
            .numbers
            .named(&["fall_gravity"])
            .filter(|falling| falling.value >= 50.0)
            .map(|falling| NamedNumber { value: falling.value / unscaled, ..falling });
        self.state(
            "fall_gravity",
            falling.or(self.numbers.named(&["fall_gravity_multiplier", "fall_multiplier"])),
        );
        value
    }

    fn read_jump(&mut self, gravity: f32) {
        let from_its_height = || {
            let height = self.numbers.named(JUMP_HEIGHT)?;
            // Many a `JUMP_HEIGHT` is set as the velocity.
            let is_a_speed = self.numbers.uses_of(&height).any(|line| {
                let assigned = line.split_once('=').filter(|(left, _)| squashed(left) == "velocityy");
                assigned.is_some_and(|(_, right)| squashed(right).ends_with(&squashed(&height.citation.name)))
            });
            Some(if is_a_speed {
                height
            } else {
                NamedNumber { value: (2.0 * gravity * height.value).sqrt(), ..height }
            })
        };
        let speed =
            self.numbers.named(JUMP_SPEED).map(|speed| self.without_delta(speed)).or_else(from_its_height);
        self.state("jump_speed", speed.filter(|speed| (30.0..=10_000.0).contains(&speed.value)));
    }

    /// Some games multiply a speed by `delta` as they set the velocity, and make up for it with a large number.
    fn without_delta(&self, speed: NamedNumber) -> NamedNumber {
        let name = &speed.citation.name;
        let is_scaled = |line: &str| {
            let is_set =
                line.split_once(" = ").is_some_and(|(left, _)| squashed(left).starts_with("velocity"));
            is_set && line.contains("delta") && line.contains(name) && !line.contains(',')
        };
        let divisor = if self.numbers.uses_of(&speed).any(is_scaled) { self.rate_hz } else { 1.0 };
        NamedNumber { value: speed.value / divisor, ..speed }
    }

    fn read_run(&mut self) {
        let speed = self.numbers.named(RUN_SPEED).map(|speed| self.without_delta(speed));
        let Some(speed) = speed.filter(|speed| (10.0..=5000.0).contains(&speed.value)) else { return };
        // One that would take over two seconds is a share for `lerp`, or in some other unit.
        let rate_of = |names: &[&str]| {
            self.numbers
                .named(names)
                .filter(|rate| rate.value > 1.0)
                .map(|rate| self.per_second(rate))
                .filter(|rate| rate.value >= speed.value / 2.0)
        };
        let acceleration = rate_of(ACCELERATION);
        let braking = rate_of(BRAKING).or(acceleration.clone());
        let air_acceleration = rate_of(AIR_ACCELERATION).or(acceleration.clone());
        let air_braking = rate_of(AIR_BRAKING).or(braking.clone());
        self.state("run_speed", Some(speed));
        self.state("ground_acceleration", acceleration);
        self.state("ground_braking", braking);
        self.state("air_acceleration", air_acceleration);
        self.state("air_braking", air_braking);
    }

    fn read_dash(&mut self) {
        let speed = self.numbers.named(DASH_SPEED).filter(|speed| (50.0..=10_000.0).contains(&speed.value));
        let time = self.numbers.named(DASH_TIME).filter(|time| time.value <= 2.0);
        if let Some((speed, time)) = speed.zip(time) {
            self.state("dash_speed", Some(speed));
            self.state("dash_time", Some(time));
        }
    }

    fn read_time(&mut self, key: &'static str, in_seconds: &[&str], in_frames: &[&str]) {
        let from_frames = self
            .numbers
            .named(in_frames)
            .map(|frames| NamedNumber { value: frames.value / self.rate_hz, ..frames });
        self.state(key, self.numbers.named(in_seconds).or(from_frames).filter(|time| time.value <= 0.5));
    }
}

//! What a setting is: its key, unit, range and help, and how its value is read from text.

use std::fmt;

use super::{SETTINGS, Settings};
use crate::diagnostic::{Code, Diagnostic, Result, quoted, unknown_word};
use crate::physics::Choice;

/// What the presets of engines that have no such limit set it to.
const NO_LIMIT: f32 = 1e9;

macro_rules! settings {
    ($(#[doc = $help:literal] $key:ident: $type:ty = $default:expr, $label:literal, $group:ident, $first:ident($($args:tt)*) $(.$more:ident($($more_args:tt)*))*;)+) => {
        /// Every setting's value. Lengths are pixels and times are seconds.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Settings {
            $(#[doc = $help] pub $key: $type),+
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($key: $default),+ }
            }
        }

        /// Each setting's key under its own name, so that a misspelt one does not compile.
        #[allow(dead_code, non_upper_case_globals)]
        pub(crate) mod key {
            $(pub(crate) const $key: &str = stringify!($key);)+
        }

        pub(crate) static SETTINGS: &[Setting] = &[$(
            Setting {
                key: stringify!($key),
                label: $label,
                help: $help.trim_ascii(),
                group: Group::$group,
                domain: <$type as declare::Stored>::DOMAIN,
                is_a_limit: false,

                read: |settings| declare::Stored::to_value(settings.$key),
                write: |settings, value| settings.$key = declare::Stored::from_value(value).unwrap_or(settings.$key),
            }.$first($($args)*)$(.$more($($more_args)*))*
        ),+];
    };
}
pub(super) use settings;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Number(f32),
    Flag(bool),
    Word(&'static str),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() >= 1e9 => write!(f, "{number:e}"),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Word(word) => f.write_str(word),
        }
    }
}

/// A type that a setting can have.
pub(super) trait Stored: Sized {
    const DOMAIN: Domain;
    fn to_value(self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

impl Stored for f32 {
    const DOMAIN: Domain =
        Domain::Number { unit: Unit::Ratio, limits: [0.0; 2], slider: [0.0; 2], is_logarithmic: false };

    fn to_value(self) -> Value {
        Value::Number(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Number(number) = value { Some(number) } else { None }
    }
}

impl Stored for bool {
    const DOMAIN: Domain = Domain::Flag;

    fn to_value(self) -> Value {
        Value::Flag(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Flag(flag) = value { Some(flag) } else { None }
    }
}

impl<T: Choice> Stored for T {
    const DOMAIN: Domain = Domain::Words(T::WORDS);

    fn to_value(self) -> Value {
        Value::Word(self.word())
    }

    fn from_value(value: Value) -> Option<Self> {
        T::ALL.iter().copied().find(|choice| choice.to_value() == value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Domain {
    /// `limits` bound what may be typed; `slider` is the range that is usually wanted.
    Number {
        unit: Unit,
        limits: [f32; 2],
        slider: [f32; 2],
        is_logarithmic: bool,
    },
    Flag,
    Words(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Length,
    Speed,
    Acceleration,
    /// A length that does not scale with the level.
    Pixels,
    Seconds,
    Hertz,
    Kilograms,
    Degrees,
    Ratio,
    Count,
}

impl Unit {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Length | Self::Pixels => "px",
            Self::Speed => "px/s",
            Self::Acceleration => "px/s²",
            Self::Seconds => "s",
            Self::Hertz => "Hz",
            Self::Kilograms => "kg",
            Self::Degrees => "deg",
            Self::Ratio | Self::Count => "",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    World,
    Movement,
    Player,
    Assists,
    Solver,
    Switches,
    Dash,
    /// Shown on a level that has any.
    Platforms,
    /// Shown under the engine that owns it.
    Engine,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub group: Group,
    pub domain: Domain,
    pub(super) is_a_limit: bool,

    pub(super) read: fn(&Settings) -> Value,
    pub(super) write: fn(&mut Settings, Value),
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Setting {
    /// 0 for a setting that is no number.
    pub(crate) fn number_in(&self, settings: &Settings) -> f32 {
        if let Value::Number(number) = self.get(settings) { number } else { 0.0 }
    }

    pub(super) const fn choice(self) -> Self {
        self
    }

    pub(super) const fn number(self, unit: Unit, least: f32, most: f32) -> Self {
        Self {
            domain: Domain::Number {
                unit,
                limits: [least, most],
                slider: [least, most],
                is_logarithmic: false,
            },
            ..self
        }
    }

    /// A great enough value of it stands for none.
    pub(super) const fn limit(self) -> Self {
        Self { is_a_limit: true, ..self }
    }

    pub(crate) fn means_no_limit(&self, number: f32) -> bool {
        self.is_a_limit && number >= NO_LIMIT
    }

    pub(super) const fn slider(mut self, from: f32, to: f32) -> Self {
        if let Domain::Number { slider, .. } = &mut self.domain {
            *slider = [from, to];
        }
        self
    }

    pub(super) const fn log_slider(mut self, from: f32, to: f32) -> Self {
        if let Domain::Number { is_logarithmic, .. } = &mut self.domain {
            *is_logarithmic = true;
        }
        self.slider(from, to)
    }

    pub(crate) fn named(key: &str) -> Result<&'static Self> {
        let key = if key == "pixels_per_meter" { "pixels_per_metre" } else { key };
        let unknown = || {
            Diagnostic::new(
                Code::BadSetting,
                unknown_word("setting", key, SETTINGS.iter().map(|setting| setting.key)),
            )
        };
        SETTINGS.iter().find(|setting| setting.key == key).ok_or_else(unknown)
    }

    pub(crate) fn get(&self, settings: &Settings) -> Value {
        (self.read)(settings)
    }

    pub(crate) fn set(&self, settings: &mut Settings, value: Value) {
        (self.write)(settings, value);
    }

    pub(crate) fn unit_symbol(&self) -> &'static str {
        if let Domain::Number { unit, .. } = self.domain { unit.symbol() } else { "" }
    }

    /// Whether its default grows with the level's tiles.
    pub(crate) fn scales(&self) -> bool {
        matches!(self.domain, Domain::Number { unit: Unit::Length | Unit::Speed | Unit::Acceleration, .. })
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        let word = text
            .trim()
            .to_lowercase()
            .replace('_', "-")
            .replace("centre", "center")
            .replace("circle", "capsule");
        let value = match self.domain {
            Domain::Number { unit, limits: [least, most], .. } => {
                let fits = |number: &f32| {
                    (least..=most).contains(number) && (unit != Unit::Count || number.fract() == 0.0)
                };
                text.trim().parse().ok().filter(fits).map(Value::Number)
            }
            Domain::Flag => match word.as_str() {
                "true" | "on" | "yes" | "1" => Some(Value::Flag(true)),
                "false" | "off" | "no" | "0" => Some(Value::Flag(false)),
                _ => None,
            },
            Domain::Words(words) => words.iter().find(|known| **known == word).map(|word| Value::Word(word)),
        };
        value.ok_or_else(|| {
            Diagnostic::new(
                Code::BadSetting,
                format!("`{}` must be {}, not {}", self.key, self.allowed(), quoted(text)),
            )
        })
    }

    pub(crate) fn allowed(&self) -> String {
        match self.domain {
            Domain::Number { limits: [least, f32::MAX], .. } => format!("a finite number from {least} up"),
            Domain::Number { unit, limits: [least, most], .. } => {
                let noun = if unit == Unit::Count { "a whole number" } else { "a number" };
                format!("{noun} from {} to {}", Value::Number(least), Value::Number(most))
            }
            Domain::Flag => "`true` or `false`".to_owned(),
            Domain::Words(words) => format!("one of `{}`", words.join("`, `")),
        }
    }
}

//! The settings as constants to paste into a game.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use crate::engine;
use crate::engine::why_unused;
use crate::files::versioned;
use crate::physics::settings::{Domain, GravityActs, Preset, SETTINGS, Setting, Unit, Value, key};
use crate::physics::{Choice, Settings};

const HEADING: &str = "Tuned with tileprobe on";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Language {
    #[default]
    Json,
    Rust,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "c#", alias = "cs")]
    Csharp,
    Gdscript,
    Lua,
    #[value(alias = "js")]
    Javascript,
    #[value(alias = "py")]
    Python,
    /// C# in Unity's units, with y up
    Unity,
}

/// What is written out, and what it was tuned on.
pub(crate) struct Constants<'a> {
    pub settings: &'a Settings,
    /// The only text that does not come from this program.
    pub map_name: &'a str,
    /// Only Unity uses it.
    pub pixels_per_unit: f32,
}

/// What stands around the declarations.
struct Layout {
    comment: &'static str,
    opening: &'static str,
    indent: &'static str,
    closing: &'static str,
}

impl Language {
    pub(crate) const ALL: [Self; 9] = [
        Self::Json,
        Self::Rust,
        Self::Cpp,
        Self::Csharp,
        Self::Gdscript,
        Self::Lua,
        Self::Javascript,
        Self::Python,
        Self::Unity,
    ];

    pub(crate) fn label(self) -> &'static str {
        ["JSON", "Rust", "C++", "C#", "GDScript", "Lua", "JavaScript", "Python", "Unity"][self as usize]
    }

    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Json => "movement.json",
            Self::Rust => "movement.rs",
            Self::Cpp => "movement.hpp",
            Self::Csharp | Self::Unity => "Movement.cs",
            Self::Gdscript => "movement.gd",
            Self::Lua => "movement.lua",
            Self::Javascript => "movement.js",
            Self::Python => "movement.py",
        }
    }

    fn layout(self) -> Layout {
        let (comment, opening, indent, closing) = match self {
            Self::Json | Self::Rust | Self::Javascript => ("//", "", "", ""),
            Self::Cpp => {
                ("//", "#pragma once\n\nnamespace movement {\n\n", "", "\n}  // namespace movement\n")
            }
            Self::Csharp | Self::Unity => ("//", "public static class Movement\n{\n", "    ", "}\n"),
            Self::Gdscript => ("#", "class_name Movement\n\n", "", ""),
            Self::Lua => ("--", "return {\n", "  ", "}\n"),
            Self::Python => ("#", "", "", ""),
        };
        Layout { comment, opening, indent, closing }
    }

    fn declaration(self, key: &str, value: Value, is_count: bool) -> String {
        // The type in Rust, C++, C# and GDScript.
        let (types, literal) = match value {
            Value::Number(count) if is_count => (["u32", "int", "int", "int"], count.to_string()),
            Value::Number(number) => {
                let suffix = if matches!(self, Self::Cpp | Self::Csharp | Self::Unity) { "f" } else { "" };
                (["f32", "float", "float", "float"], format!("{number:?}{suffix}"))
            }
            Value::Flag(flag) if self == Self::Python => {
                (["bool"; 4], if flag { "True" } else { "False" }.to_owned())
            }
            Value::Flag(flag) => (["bool"; 4], flag.to_string()),
            Value::Word(word) => (["&str", "const char*", "string", "String"], format!("\"{word}\"")),
        };
        let upper = key.to_uppercase();
        let pascal: String = key.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        match self {
            Self::Json | Self::Rust => format!("pub const {upper}: {} = {literal};", types[0]),
            Self::Cpp => format!("constexpr {} k{pascal} = {literal};", types[1]),
            Self::Csharp | Self::Unity => format!("public const {} {pascal} = {literal};", types[2]),
            Self::Gdscript => format!("const {upper}: {} = {literal}", types[3]),
            Self::Lua => format!("{key} = {literal},"),
            Self::Javascript => format!("export const {upper} = {literal};"),
            Self::Python => format!("{upper} = {literal}"),
        }
    }
}

impl Constants<'_> {
    /// Every setting that has an effect.
    pub(crate) fn written_in(&self, language: Language) -> String {
        let used = SETTINGS.iter().filter(|setting| why_unused(setting, self.settings).is_none());
        let profile = engine::of(self.settings.solver).profile();
        if language == Language::Json {
            return as_json(used, self.settings, self.map_name);
        }
        let Layout { comment, opening, indent, closing } = language.layout();
        let is_unity = language == Language::Unity;
        let axes = if is_unity {
            "Lengths are Unity's units and times are seconds. y points up: gravity is negative and adds to velocity.y, and a jump sets velocity.y to the jump speed."
        } else {
            "Lengths are pixels and times are seconds. y points down: gravity adds to vy, and a jump sets vy to minus the jump speed."
        };
        let order = match self.settings.gravity_acts {
            GravityActs::Airborne if engine::uses(self.settings.solver, key::gravity_acts) => {
                "Off the ground, each frame adds gravity before it reads the keys, and then moves by the velocity."
            }
            _ => "Each frame adds gravity to the velocity first, and then moves by the velocity.",
        };
        let mut text = format!(
            "{comment} {HEADING} \"{}\", at {} frames a second.\n\
             {comment} {axes}\n\
             {comment} {order}\n\n{opening}",
            inert(self.map_name),
            self.settings.rate,
        );
        if is_unity {
            let scale = language.declaration("pixels_per_unit", Value::Number(self.pixels_per_unit), false);
            let _ = writeln!(text, "{indent}{scale} {comment} as in the sprites' import settings");
        }
        for setting in used.filter(|setting| !is_lacking(setting, self.settings)) {
            if !is_unity && let Some((name, value)) = in_its_terms(setting, self.settings) {
                let is_count = matches!(setting.domain, Domain::Number { unit: Unit::Count, .. });
                let unit = unit_of(setting)
                    .map(|unit| format!(", {}", unit.replace("deg", "radians")))
                    .unwrap_or_default();
                let declaration = language.declaration(&snake_case(name), value, is_count);
                let _ = writeln!(text, "{indent}{declaration} {comment} {}'s {name}{unit}", profile.label);
                continue;
            }
            let (value, unit) = if is_unity {
                self.in_unity(setting)
            } else {
                (setting.get(self.settings), unit_of(setting))
            };
            if let Some(meaning) = meaning_of(setting, value) {
                let _ = writeln!(text, "{indent}{comment} {meaning}");
            }
            let is_count = matches!(setting.domain, Domain::Number { unit: Unit::Count, .. });
            let unit = unit.map(|unit| format!(" {comment} {unit}")).unwrap_or_default();
            let _ = writeln!(text, "{indent}{}{unit}", language.declaration(setting.key, value, is_count));
        }
        text + closing
    }

    /// With its unit. Only gravity has a direction: every other value is a size.
    fn in_unity(&self, setting: &Setting) -> (Value, Option<String>) {
        let unit = unit_of(setting);
        let is_a_length =
            unit.as_ref().is_some_and(|unit| unit.starts_with("px")) && setting.key != key::pixels_per_metre;
        match setting.get(self.settings) {
            Value::Number(pixels) if is_a_length => {
                let units = (pixels / self.pixels_per_unit).min(f32::MAX);
                let signed = if setting.key == key::gravity { 0.0 - units } else { units };
                (Value::Number(signed), unit.map(|unit| unit.replace("px", "units")))
            }
            other => (other, unit),
        }
    }
}

/// Whether we wrote this text. A script that the constants were pasted into has code of its own.
pub(super) fn are_only_constants(text: &str) -> bool {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"^(((pub|public|export) )?const(expr)? [^=]+|\w+ )= [\w".+-]+[;,]?( (//|#|--) .*)?$"#;
        Regex::new(pattern).expect("a test uses it")
    });
    Language::ALL.iter().any(|language| {
        let Layout { comment, opening, closing, .. } = language.layout();
        let is_ours = |line: &str| {
            let is_of_the_layout = opening.lines().chain(closing.lines()).any(|own| own == line);
            line.is_empty() || line.starts_with(comment) || is_of_the_layout || DECLARATION.is_match(line)
        };
        text.starts_with(&format!("{comment} {HEADING}")) && text.lines().map(str::trim).all(is_ours)
    })
}

/// The name and the value that the running engine has for it.
fn in_its_terms(setting: &Setting, settings: &Settings) -> Option<(&'static str, Value)> {
    let term = engine::of(settings.solver).profile().term(setting.key)?;
    Some(match setting.get(settings) {
        Value::Number(number) => (term.name, Value::Number(number * term.factor)),
        other => (term.name, other),
    })
}

/// An engine's preset switches off what that engine does not have, and a game needs no constant for that.
fn is_lacking(setting: &Setting, settings: &Settings) -> bool {
    let preset = Preset::named(settings.solver.word()).ok().filter(|preset| preset.is_an_engine());
    let is_as_preset =
        preset.is_some_and(|preset| preset.overrides().get(setting) == Some(setting.get(settings)));
    is_as_preset
        && [key::max_speed, key::dt_cap, key::dt_policy, key::friction].contains(&setting.key)
        && in_its_terms(setting, settings).is_none()
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (c, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if c.is_uppercase() && before.is_lowercase() {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
    }
    snake
}

/// For a value that would be misread without it: friction here is not an engine's coefficient, and 0 seldom means none.
fn meaning_of(setting: &Setting, value: Value) -> Option<&'static str> {
    (setting.key.ends_with("friction") || value == Value::Number(0.0)).then_some(setting.help.trim())
}

/// In ASCII, which every compiler reads alike.
fn unit_of(setting: &Setting) -> Option<String> {
    let Domain::Number { unit, .. } = setting.domain else { return None };
    Some(unit.symbol().replace('²', "^2")).filter(|symbol| !symbol.is_empty())
}

/// Nothing is left that could end a comment, continue it onto the next line, or reorder how it is shown.
fn inert(text: &str) -> String {
    text.chars().map(|c| if c.is_alphanumeric() || " .-()".contains(c) { c } else { '_' }).collect()
}

fn as_json<'a>(used: impl Iterator<Item = &'a Setting>, settings: &Settings, map_name: &str) -> String {
    // By way of text, since widening an `f32` would turn 0.9 into 0.8999999761581421.
    let plain = |value: Value| serde_json::from_str(&value.to_string()).unwrap_or_else(|_| json!(value));
    let mut values = serde_json::Map::new();
    let mut units = serde_json::Map::new();
    let mut notes = serde_json::Map::new();
    let mut terms = serde_json::Map::new();
    for setting in used {
        terms.extend(in_its_terms(setting, settings).map(|(name, value)| (name.to_owned(), plain(value))));
        values.insert(setting.key.to_owned(), plain(setting.get(settings)));
        units.extend(unit_of(setting).map(|unit| (setting.key.to_owned(), unit.into())));
        notes.extend(
            meaning_of(setting, setting.get(settings))
                .map(|meaning| (setting.key.to_owned(), meaning.into())),
        );
    }
    let rate = plain(Value::Number(settings.rate));
    let mut about =
        json!({ "map": map_name, "y_axis": "down", "frame_rate_hz": rate, "units": units, "notes": notes });
    if !terms.is_empty() {
        about["in_the_engine"] = terms.into();
    }
    versioned::to_text(&json!({ "settings": values, "about": about }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\n#include \"x\"\r*/ \u{2028}\u{85}\u{202e}??/ 关卡\\";

    fn written(language: Language, map_name: &str) -> String {
        Constants { settings: &Settings::default(), map_name, pixels_per_unit: 16.0 }.written_in(language)
    }

    #[test]
    fn an_engine_gets_its_own_names_and_signs_and_nothing_that_it_lacks() {
        let under = |preset: &str, language| {
            let settings = crate::testing::overrides(preset).applied_to(Settings::default());
            Constants { settings: &settings, map_name: "m", pixels_per_unit: 16.0 }.written_in(language)
        };
        let godot = under("godot", Language::Gdscript);
        assert!(
            godot.contains("const JUMP_VELOCITY: float = -400.0")
                && godot.contains("const SPEED: float = 100.0"),
            "{godot}"
        );
        assert!(godot.contains("FLOOR_MAX_ANGLE: float = 0.785") && !godot.contains("DT_CAP"), "{godot}");
        assert!(under("phaser", Language::Javascript).contains("TILE_BIAS = 16.0; // Phaser's tileBias, px"));
        assert!(under("phaser", Language::Json).contains("\"jumpVelocityY\": -400"));
    }

    #[test]
    fn unity_gets_its_own_units_with_y_up() {
        let text = written(Language::Unity, "m");
        for line in [
            "PixelsPerUnit = 16.0f;",
            "Gravity = -61.25f; // units/s^2",
            "JumpSpeed = 25.0f; // units/s",
            "BodyWidth = 0.75f;",
            "DtCap = 0.05f; // s",
            "Friction = 0.9f;",
        ] {
            assert!(text.contains(line), "{line} in {text}");
        }
        assert!(text.contains("y points up") && !text.contains("px"), "{text}");
    }

    #[test]
    fn every_language_says_what_friction_and_a_zero_mean_in_ascii() {
        for language in Language::ALL {
            let text = written(language, "m");
            assert!(
                text.contains("0 stops dead") && text.contains("At 0 there is no limit") && text.is_ascii(),
                "{text}"
            );
        }
    }

    #[test]
    fn each_language_gets_its_own_syntax_with_units() {
        let expected = [
            "\"friction\": 0.9,",
            "pub const GRAVITY: f32 = 980.0; // px/s^2",
            "constexpr float kDtCap = 0.05f; // s",
            "    public const int AirJumps = 0;",
            "const AXIS_ORDER: String = \"independent\"",
            "  jump_speed = 400.0, -- px/s",
            "export const SWEEP = false;",
            "\nRESPAWN = True\n",
        ];
        for (language, line) in Language::ALL.into_iter().zip(expected) {
            let text = written(language, "m");
            assert!(text.contains(line) && text.contains("down") && text.contains("60"), "{text}");
        }
    }

    #[test]
    fn a_map_name_stays_inside_its_comment_or_string() {
        for language in &Language::ALL[1..] {
            let [plain, hostile] = ["m", HOSTILE].map(|name| written(*language, name));
            let (first, rest) = hostile.split_once('\n').unwrap();
            assert_eq!(rest, plain.split_once('\n').unwrap().1);
            assert!(first.contains("\"a__include _x____ ______ 关卡_\""), "{first}");
        }
        let read: serde_json::Value = serde_json::from_str(&written(Language::Json, HOSTILE)).unwrap();
        assert_eq!(read["about"]["map"], HOSTILE);
    }
}

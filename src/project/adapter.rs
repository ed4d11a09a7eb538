//! The file that each kind of game needs, to be played by tileprobe.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Adapter {
    /// Godot 4. `--godot` uses it for you
    Godot,
    /// LÖVE 11, where `--love` does not find the player
    Love,
    /// Arcade, or any other Python game that `--python` does not play
    Python,
}

macro_rules! godot_parts {
    ($($name:literal)+) => { [$(($name, include_str!(concat!("../../adapters/godot/", $name, ".gd")))),+] };
}

const GODOT_PARTS: &[(&str, &str)] = &godot_parts! {
    "controls" "errors" "events" "feeder" "headless" "hooks" "keepsake" "moves" "person" "player" "search" "shapes"
    "sketcher" "stage" "tiles" "tunables" "tuner" "variables" "world"
};

impl Adapter {
    pub(crate) fn text(self) -> String {
        match self {
            Self::Godot => godot_in_one_file(),
            Self::Love => include_str!("../../adapters/love.lua").to_owned(),
            Self::Python => include_str!("../../adapters/python.py").to_owned(),
        }
    }
}

/// Each part becomes an inner class, under the name that the others preload it by.
fn godot_in_one_file() -> String {
    let own_lines = |source: &'static str| source.lines().filter(|line| !line.starts_with("const Tp"));
    let mut text: String =
        own_lines(include_str!("../../adapters/godot/main.gd")).map(|line| format!("{line}\n")).collect();
    for (name, source) in GODOT_PARTS {
        text += &format!("\n\nclass Tp{}{}:\n", name[..1].to_uppercase(), &name[1..]);
        text.extend(
            own_lines(source)
                .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("\t{line}\n") }),
        );
    }
    text
}

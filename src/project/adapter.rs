//! The file that each kind of game needs, to be played by tileprobe.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Adapter {
    /// Godot 4. `--godot` uses it for you
    Godot,
    /// Phaser 3 with Arcade physics, in Node
    Phaser,
    /// LÖVE 11
    Love,
    /// pygame or Arcade
    Python,
}

impl Adapter {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Godot => include_str!("../../adapters/godot.gd"),
            Self::Phaser => include_str!("../../adapters/phaser.js"),
            Self::Love => include_str!("../../adapters/love.lua"),
            Self::Python => include_str!("../../adapters/python.py"),
        }
    }
}

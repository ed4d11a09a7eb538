//! The list of engines. It stands here because the `solver` setting must know their names.

/// One line an engine: its variant, its word in `solver=`, and its folder in `engine`, which holds its `ENGINE`.
/// A level gets the first that suits it.
macro_rules! registered_engines {
    ($declare:ident) => {
        $declare! {
            Tiles = "tiles" in tiles,
            Box2d = "box2d" in box2d,
            Godot = "godot" in godot,
            Phaser = "phaser" in phaser,
            Bump = "bump" in bump,
            Pixel = "pixel" in pixel,
        }
    };
}
// Makes the macro an item, which can be imported.
pub(crate) use registered_engines;

macro_rules! declare_the_setting {
    ($($variant:ident = $word:literal in $folder:ident,)+) => {
        crate::physics::choice::choices! {
            /// The engine that moves the bodies.
            Solver { $($variant = $word),+ }
        }
    };
}
registered_engines!(declare_the_setting);

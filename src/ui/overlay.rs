//! The overlays: their names and defaults.

use crate::engine::Profile;

macro_rules! overlays {
    ($($name:ident: $label:literal, $is_on:literal, $needs:expr, $help:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Overlay {
            $($name),+
        }

        impl Overlay {
            pub(super) const ALL: &[Self] = &[$(Self::$name),+];

            /// As the preferences store it.
            pub(super) fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),+ }
            }

            pub(super) fn label(self) -> &'static str {
                match self { $(Self::$name => $label),+ }
            }

            pub(super) fn help(self) -> &'static str {
                match self { $(Self::$name => $help),+ }
            }

            pub(super) fn is_on_by_default(self) -> bool {
                match self { $(Self::$name => $is_on),+ }
            }

            pub(super) fn applies_to(self, engine: Option<&Profile>) -> bool {
                match self { $(Self::$name => $needs(engine)),+ }
            }
        }
    };
}

const ANY: fn(Option<&Profile>) -> bool = |_| true;
const PROBES: fn(Option<&Profile>) -> bool = |engine| engine.is_some_and(|engine| engine.has_probes);
const FIXTURES: fn(Option<&Profile>) -> bool = |engine| engine.is_some_and(|engine| engine.has_fixtures);
const CONTACTS: fn(Option<&Profile>) -> bool = |engine| engine.is_none_or(|engine| engine.has_fixtures);
const GAME: fn(Option<&Profile>) -> bool = |engine| engine.is_none();

overlays! {
    Grid: "Tile grid", false, ANY, "The map's cells. The collision view always has it.";
    Minimap: "Minimap", true, ANY, "The whole level, while it is much larger than the view. A click or a drag on it looks there.";
    Objects: "Other objects", false, ANY, "Objects that no rule makes anything of.";
    Mechanisms: "Paths and links", true, ANY, "Where each platform goes and each door leads, and what throws, conveys, locks or unlocks.";
    Bodies: "Bodies and anchors", true, ANY, "Each body's collider, with a cross at its anchor.";
    Probes: "Probes: hit, miss", true, PROBES, "The corners that the solver tested. A red diamond with a cross is a hit, and a hollow green one a miss.";
    LookedAt: "Cells tested", true, PROBES, "The cell that each probe fell in, tied to it by a line.";
    TrialBoxes: "Trial boxes: X, Y", true, PROBES, "Where the box would be after the X move alone (orange) and the Y move alone (blue).";
    Fixtures: "Fixtures", true, FIXTURES, "What Box2D was given, in the colour of its kind. Sensors are dashed.";
    SplitLines: "Split lines", true, FIXTURES, "Where a shape was cut into convex pieces.";
    SolidSides: "Solid sides", true, FIXTURES, "Ticks stand on the side from which a chain blocks.";
    Ghosts: "Ghost vertices", false, FIXTURES, "The points beyond a chain's ends that tell Box2D how it goes on.";
    Contacts: "Contacts and normals", true, CONTACTS, "Filled red pushed on the body in this frame, and hollow green is only near.";
    Casts: "Rays and shape casts", true, GAME, "Those of your game's player. Red has hit something, and green has not.";
    Sleeping: "Sleeping bodies", true, FIXTURES, "Dynamic bodies that Box2D has put to sleep.";
    Intended: "Intended move", true, ANY, "The move that this frame meant to make.";
    Velocity: "Velocity", true, ANY, "Where the body would be in a tenth of a second.";
    Trail: "Trail", true, ANY, "The path of the selected body. While paused, a click on it goes to that frame.";
    Pairs: "Trigger overlaps", true, ANY, "Bodies and triggers that overlap in this frame.";
    Glitches: "Glitches", true, ANY, "Where the body got into a wall, went through one, snagged, popped or jittered, or a platform failed it.";
}

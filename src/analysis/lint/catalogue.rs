//! Every code that `check` reports about a level, with its remedy.

use crate::diagnostic::Severity::{self, Error};

pub(super) struct Entry {
    pub code: &'static str,
    /// Where a check is stricter than opening the level is.
    pub severity: Option<Severity>,
    pub remedy: &'static str,
}

const fn entry(code: &'static str, remedy: &'static str) -> Entry {
    Entry { code, severity: None, remedy }
}

const fn error(code: &'static str, remedy: &'static str) -> Entry {
    Entry { code, severity: Some(Error), remedy }
}

pub(super) static CATALOGUE: &[Entry] = &[
    entry(
        "unmarked-tile",
        "Mark the tile as its neighbours are marked, or add a rule that says it is decoration.",
    ),
    entry("invisible-wall", "Remove the collider, or draw something there."),
    entry("oversized-art", "Give the tile a collision shape that covers what is drawn."),
    entry("misspelt-property", "Correct the spelling in Tiled."),
    entry("mistyped-property", "Make it a bool in Tiled."),
    entry("bad-property", "Correct the value in Tiled."),
    entry("bad-slope", "Correct the slope's heights in Tiled, or give them in a rule."),
    error("spawn-in-solid", "Move the spawn into the open, or make the body smaller."),
    error("spawn-over-pit", "Move the spawn over ground."),
    entry("spawn-lifted", "Move the spawn up, so that it stands on the ground."),
    entry("no-spawn", "Add an object named `player`."),
    entry("narrow-gap", "Widen it if it is meant as a way through, or close it."),
    entry("hidden-collision", "Show the layer, or add a rule that makes it decoration if it is a leftover."),
    entry("collision-offset", "Set the layer's offset to 0, unless your game applies it to collision too."),
    entry("collision-parallax", "Set the layer's parallax factor to 1."),
    entry("off-grid", "Snap the object to the grid or to its neighbour."),
    entry("ignored-shape", "Redraw it with rectangles and slopes, or set solver=box2d."),
    entry("ignored-dynamic", "Set solver=box2d."),
    entry("point-collider", "Give it a size if it should collide."),
    entry("degenerate-shape", "Redraw or delete the shape."),
    entry("box2d-refused", "Redraw or delete the shape."),
    entry("box2d-self-crossing", "Redraw the outline so that it does not cross itself."),
    entry("box2d-too-small", "Enlarge the shape, or lower pixels_per_metre."),
    entry("box2d-too-far", "Move the shape nearer the origin, or raise pixels_per_metre."),
    entry("box2d-static", "Draw it as a filled shape if it should move."),
    entry("box2d-approximated", "Draw it as a polygon if the exact outline matters."),
    entry("box2d-split", "Nothing, unless your game passes the polygon to Box2D whole."),
    entry("box2d-line-sensor", "Draw the sensor as an area."),
    entry("missing-image", "Restore the image, or correct its path in Tiled."),
    error("missing-tileset", "Restore the tileset, or correct its path in Tiled."),
    error("missing-template", "Restore the template, or correct its path in Tiled."),
    error("broken-file", "Restore the file, or save it again."),
    entry("unportable-path", "Write the path with `/` and the file's own letter case."),
    entry("stale-tileset", "Open the tileset in Tiled and save it again."),
    entry("unknown-tile", "Open the map in Tiled, and replace the tiles that it marks as invalid."),
    entry("unknown-layer-type", "Nothing, unless the layer should collide."),
    entry("blend-mode", "Nothing: only the picture differs."),
    entry("bad-encoding", "Save the file as UTF-8."),
    entry("several-projects", "Choose one with --project."),
    entry("no-collision", "Add a rule that says what the ground is."),
    entry("guessed-collision", "Add a rule that says what the ground is."),
    entry("idle-rule", "Correct or remove the rule."),
    entry("not-orthogonal", "Nothing: only orthogonal maps are checked."),
    entry("too-fast", "Set sweep=true, or lower max_speed or dt_cap."),
    entry("body-too-large", "Set edge_probes=every-cell, or make the body smaller."),
    entry("tolerance-lost", "Set far_edge=exact, or raise the tolerance."),
    entry("frames-skipped", "Raise dt_cap or the rate, or set dt_policy=substep."),
    entry("map-changed", "Save the recording again with `run RECORDING --save RECORDING`."),
    entry("replay-differs", "Undo the change to the map, or record the run again."),
    entry("route-changed", "Put the new inputs in the settings file."),
    entry("route-needs-glitch", "Open the level and ask for a route there, to see where it cheats."),
    entry("no-route", "Open the level and turn on Reach, to see how far the body gets."),
];

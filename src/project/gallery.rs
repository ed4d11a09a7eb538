//! The glitch gallery: a built-in level and recording for each classic fault, and for one of each modelled engine.

pub(crate) struct Exhibit {
    /// `gallery:NAME` opens it.
    pub name: &'static str,
    pub title: &'static str,
    pub(super) recording: &'static str,
}

macro_rules! exhibits {
    ($($name:literal: $title:literal),+ $(,)?) => {
        &[$(Exhibit { name: $name, title: $title, recording: include_str!(concat!("../../assets/gallery/", $name, ".tileprobe")) }),+]
    };
}

pub(crate) static GALLERY: &[Exhibit] = exhibits![
    "corner": "A diagonal move enters a corner",
    "ledge": "A ledge fits between the probes",
    "thin-floor": "A fast fall misses a thin floor",
    "over-limit": "One move above the speed limit",
    "long-first-frame": "The long first frame",
    "frozen": "Frozen below 20 frames a second",
    "no-tolerance": "No tolerance: stuck to the floor",
    "far-away": "Tolerance lost past 32,768 px",
    "anchor-drift": "Anchor drift",
    "falling-lift": "A falling lift leaves its rider behind",
    "rising-lift": "A rider sinks into a rising lift",
    "press": "A platform pushes the body into a wall",
    "fast-platform": "A fast platform passes through the body",
    "godot-one-way": "Godot: a fast fall through a one-way",
    "phaser-bias": "Phaser: an overlap deeper than tileBias",
    "bump-seam": "bump.lua: caught on a seam",
    "pixel-passing": "Whole pixels: the passing flag",
];

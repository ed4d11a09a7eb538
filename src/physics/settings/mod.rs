//! Every setting, declared once. Sliders, `--set`, the settings file and the reference page all come from here.

mod declare;
mod overrides;
mod preset;
mod solver;

pub(crate) use declare::{Domain, Group, Setting, Unit, Value};
pub use solver::Solver;
// The engines read this list too.
pub(crate) use overrides::Overrides;
pub(crate) use preset::{PRESETS, Preset};
pub(crate) use solver::registered_engines;

use self::declare::settings;
use super::Anchor;
use super::choice::choices;
use crate::diagnostic::Diagnostic;

choices! {
    /// How keys become velocity.
    Controller { Platformer = "platformer", Classic = "classic" }
}
choices! {
    /// Whether the second axis is probed from the start of the frame or from the first one's result.
    AxisOrder { Independent = "independent", YThenX = "y-then-x", XThenY = "x-then-y" }
}
choices! {
    /// Which cells along the leading edge are probed.
    EdgeProbes { Corners = "corners", EveryCell = "every-cell" }
}
choices! {
    /// When the speed is cut to its limit.
    SpeedLimit { AfterMove = "after-move", BeforeMove = "before-move" }
}
choices! {
    /// What becomes of a frame that is longer than the cap.
    DtPolicy { Skip = "skip", Clamp = "clamp", Substep = "substep" }
}
choices! {
    /// How the last cell that a box covers is found.
    FarEdge { Tolerance = "tolerance", Exact = "exact" }
}
choices! {
    /// Whether the controller runs before the step or after it.
    KeysAct { SameFrame = "same-frame", NextFrame = "next-frame" }
}
choices! {
    /// What makes a body on the ground jump.
    JumpOn { Press = "press", Hold = "hold" }
}
choices! {
    /// On which frames gravity is added.
    GravityActs { Always = "always", BeforeJump = "before-jump", Airborne = "airborne" }
}
choices! {
    /// The shape that a box collider is given, by an engine that has round ones.
    BodyShape { Box = "box", Capsule = "capsule" }
}

choices! {
    /// What a body keeps of its ground's speed as it leaves it.
    KeepPlatformSpeed { AsTheEngine = "as-the-engine", Never = "never", Always = "always", UnlessFalling = "unless-falling" }
}

settings! {
    /// How fast falling speeds up. More makes jumps lower and snappier; less makes them float.
    gravity: f32 = 980.0, "Gravity", World, number(Unit::Acceleration, -1e9, 1e9).slider(0.0, 3000.0);
    /// The limit on each axis. If it times the longest frame is more than a wall is thick, the body can pass through the wall. Below the jump speed it cuts jumps short.
    max_speed: f32 = 500.0, "Max speed", World, number(Unit::Speed, 0.0, f32::MAX).slider(0.0, 2000.0).limit();
    /// How far inside the box the right and bottom probes sit. At 0 the body catches on the floor it stands on; too much lets it sink into corners.
    tolerance: f32 = 0.001, "Tolerance", World, number(Unit::Pixels, 0.0, 1e4).log_slider(0.0, 2.0);
    /// The longest frame that is run as it is. Too small freezes the game on a slow machine; too large lets one long frame carry the body through a floor.
    dt_cap: f32 = 0.05, "Delta-time cap", World, number(Unit::Seconds, 1e-6, 1e9).log_slider(0.005, 2.0).limit();

    /// The sideways speed while left or right is held.
    run_speed: f32 = 100.0, "Run speed", Movement, number(Unit::Speed, 0.0, f32::MAX).slider(0.0, 500.0);
    /// The upward speed at the start of a jump. The height is about its square over twice the gravity.
    jump_speed: f32 = 400.0, "Jump speed", Movement, number(Unit::Speed, 0.0, f32::MAX).slider(0.0, 1000.0);
    /// The share of sideways speed that is kept each 1/60 s with no key held: 0 stops dead and 1 slides for ever. The classic controller applies it up to twice a frame, whatever the rate.
    friction: f32 = 0.9, "Friction", Movement, number(Unit::Ratio, 0.0, 1.0);
    /// The width of the player's box. By default it comes from the level's spawn object.
    body_width: f32 = 12.0, "Body width", Movement, number(Unit::Length, 0.01, 1e5).slider(1.0, 64.0);
    /// The height of the player's box. A tile fits between the corner probes of a body that is taller than it.
    body_height: f32 = 14.0, "Body height", Movement, number(Unit::Length, 0.01, 1e5).slider(1.0, 64.0);

    /// `platformer` runs equally fast both ways and jumps only from the ground. `classic` is slower to the left and jumps in mid-air.
    controller: Controller = Controller::Platformer, "Controller", Player, choice();
    /// With `next-frame` the controller runs after the step, as in a Phaser scene's `update`, so keys first move the body a frame later.
    keys_act: KeysAct = KeysAct::SameFrame, "Keys act", Player, choice();
    /// With `hold`, a key that is still held jumps again on each landing.
    jump_on: JumpOn = JumpOn::Press, "Jump on", Player, choice();
    /// `always` adds gravity after the keys, so it slows even a jump's first frame. `before-jump` adds it before them. `airborne` also leaves it out on the ground.
    gravity_acts: GravityActs = GravityActs::Always, "Gravity acts", Player, choice();
    /// The speed up or down a ladder.
    climb_speed: f32 = 100.0, "Climb speed", Player, number(Unit::Speed, 0.0, f32::MAX).slider(0.0, 400.0);
    /// The player's mass. It does not change a fall, only what forces and crates do.
    mass: f32 = 1.0, "Mass", Player, number(Unit::Kilograms, 1e-6, 1e9).log_slider(0.1, 100.0);
    /// The point of the player's box that sits at its sprite's position.
    anchor: Anchor = Anchor::Center, "Anchor", Player, choice();
    /// Whether touching a hazard or falling below the map sends a body back to its start.
    respawn: bool = true, "Respawn", Player, choice();

    /// How fast a run on the ground gains speed or turns. At 0 it does so at once.
    ground_acceleration: f32 = 0.0, "Ground accel.", Assists, number(Unit::Acceleration, 0.0, 1e9).slider(0.0, 4000.0);
    /// How fast a run on the ground stops with no key held. At 0, friction does it.
    ground_braking: f32 = 0.0, "Ground braking", Assists, number(Unit::Acceleration, 0.0, 1e9).slider(0.0, 4000.0);
    /// How fast the keys steer in the air. At 0 they do so at once.
    air_acceleration: f32 = 0.0, "Air accel.", Assists, number(Unit::Acceleration, 0.0, 1e9).slider(0.0, 4000.0);
    /// How fast sideways speed is lost in the air with no key held. At 0, friction does it.
    air_braking: f32 = 0.0, "Air braking", Assists, number(Unit::Acceleration, 0.0, 1e9).slider(0.0, 4000.0);
    /// The share of upward speed that is kept when jump is let go. At 1, every jump is full height.
    jump_cut: f32 = 1.0, "Jump cut", Assists, number(Unit::Ratio, 0.0, 1.0);
    /// For this long after take-off, holding jump keeps the jump speed up.
    jump_hold_time: f32 = 0.0, "Jump hold", Assists, number(Unit::Seconds, 0.0, 60.0).slider(0.0, 0.5);
    /// What gravity is multiplied by on the way down. Above 1, falls feel heavier than rises.
    fall_gravity: f32 = 1.0, "Fall gravity", Assists, number(Unit::Ratio, 0.0, 100.0).slider(0.5, 4.0);
    /// What gravity is multiplied by near the top of a jump. Below 1, the body hangs there.
    apex_gravity: f32 = 1.0, "Apex gravity", Assists, number(Unit::Ratio, 0.0, 100.0).slider(0.1, 1.0);
    /// The apex is where the vertical speed is below this.
    apex_speed: f32 = 40.0, "Apex speed", Assists, number(Unit::Speed, 0.0, 1e9).slider(0.0, 200.0);
    /// The fastest fall, which unlike the max speed leaves jumps alone. At 0 there is no limit.
    max_fall_speed: f32 = 0.0, "Max fall speed", Assists, number(Unit::Speed, 0.0, 1e9).slider(0.0, 1000.0);
    /// How long after walking off a ledge a jump still works. Too long looks like jumping on air.
    coyote_time: f32 = 0.0, "Coyote time", Assists, number(Unit::Seconds, 0.0, 60.0).slider(0.0, 0.3);
    /// How long a press that came before landing is kept. Too long gives jumps that nobody meant.
    jump_buffer: f32 = 0.0, "Jump buffer", Assists, number(Unit::Seconds, 0.0, 60.0).slider(0.0, 0.3);
    /// How many more jumps there are before the next landing.
    air_jumps: f32 = 0.0, "Air jumps", Assists, number(Unit::Count, 0.0, 255.0).slider(0.0, 5.0);
    /// How far a rising body is slid to miss the corner of a ceiling.
    corner_correction: f32 = 0.0, "Corner nudge", Assists, number(Unit::Length, 0.0, 1e5).slider(0.0, 12.0);
    /// The fastest fall while pressing against a wall. At 0, walls do not slow a fall.
    wall_slide_speed: f32 = 0.0, "Wall slide", Assists, number(Unit::Speed, 0.0, 1e9).slider(0.0, 300.0);
    /// The sideways speed of a jump off a wall. At 0 there is no wall jump.
    wall_jump_speed: f32 = 0.0, "Wall jump", Assists, number(Unit::Speed, 0.0, 1e9).slider(0.0, 400.0);
    /// How long the keys do not steer after a wall jump. Too short lets one wall be climbed.
    wall_jump_lock: f32 = 0.15, "Wall jump lock", Assists, number(Unit::Seconds, 0.0, 60.0).slider(0.0, 0.5);

    /// `tiles` is the corner-probe solver and `box2d` is real Box2D. The rest are models of those engines, each best chosen by its preset. By default the level decides.
    solver: Solver = Solver::Tiles, "Solver", Solver, choice();
    /// Frames a second. It does not depend on how fast the window draws.
    rate: f32 = 60.0, "Frame rate", Solver, number(Unit::Hertz, 0.01, 1e5).slider(10.0, 240.0);
    /// With `independent`, a diagonal move can enter a corner that neither axis meets alone. The others probe the second axis from the first one's result.
    axis_order: AxisOrder = AxisOrder::Independent, "Axis order", Switches, choice();
    /// With `corners`, a tile fits between the two probes of a body that is larger than a tile.
    edge_probes: EdgeProbes = EdgeProbes::Corners, "Edge probes", Switches, choice();
    /// When off, only the destination is probed, so a long move jumps a thin wall. When on, every cell on the way is.
    sweep: bool = false, "Sweep", Switches, choice();
    /// With `after-move`, one long frame moves the body at a speed above the limit.
    speed_limit: SpeedLimit = SpeedLimit::AfterMove, "Speed limit", Switches, choice();
    /// A frame longer than the cap is dropped by `skip`, shortened by `clamp` and split by `substep`.
    dt_policy: DtPolicy = DtPolicy::Skip, "Long frames", Switches, choice();
    /// Past 32,768 px a tolerance of 0.001 is lost to rounding, and the body catches on seams. `exact` needs no tolerance.
    far_edge: FarEdge = FarEdge::Tolerance, "Far edge", Switches, choice();
    /// Makes the classic mistake of writing the box's corner back as the anchor's position, so the body drifts up and left.
    anchor_drift: bool = false, "Anchor drift", Switches, choice();

    /// Box2D is tuned for moving things of 0.1 to 10 m. Too many pixels a metre make its 5 mm slop visible.
    pixels_per_metre: f32 = 16.0, "Pixels/metre", Engine, number(Unit::Length, 0.1, 1e5).log_slider(4.0, 256.0);
    /// A capsule glides over seams, but rolls off ledges. One that is as wide as it is tall is a circle.
    body_shape: BodyShape = BodyShape::Box, "Body shape", Engine, choice();
    /// Whether solid cells become outlines with no seams, or one box each.
    merge_cells: bool = true, "Merge cells", Engine, choice();
    /// Where two shapes meet flush, Box2D lets a box catch on the seam. This drops those contacts in pre-solve, as games do. Switch it off to find the seams.
    seam_guard: bool = true, "Seam guard", Engine, choice();
    /// The friction of the body's own fixture. Above 0 it slows running and clings to walls.
    body_friction: f32 = 0.0, "Body friction", Engine, number(Unit::Ratio, 0.0, 100.0).slider(0.0, 1.0);
    /// Box2D's substeps in each step. Fewer make contacts softer.
    box2d_substeps: f32 = 4.0, "Substeps", Engine, number(Unit::Count, 1.0, 64.0).slider(1.0, 16.0);

    /// The body is pushed out until it is about this far from every surface.
    safe_margin: f32 = 0.08, "Safe margin", Engine, number(Unit::Pixels, 0.001, 256.0).log_slider(0.001, 2.0);
    /// A body that walks off the floor is pulled down to any floor within this distance. Too short, and it hops down slopes.
    floor_snap_length: f32 = 1.0, "Snap length", Engine, number(Unit::Pixels, 0.0, 1e4).slider(0.0, 32.0);
    /// Anything steeper is a wall.
    floor_max_angle: f32 = 45.0, "Max angle", Engine, number(Unit::Degrees, 0.0, 90.0);
    /// When off, a body is slower up a slope than down it.
    floor_constant_speed: bool = false, "Constant speed", Engine, choice();
    /// When off, a body that stands on a slope slides down it.
    floor_stop_on_slope: bool = true, "Stop on slope", Engine, choice();
    /// How many motion tests one move may take.
    max_slides: f32 = 4.0, "Max slides", Engine, number(Unit::Count, 1.0, 64.0).slider(1.0, 8.0);
    /// A body that is no deeper than this in a one-way piece is pushed up onto it.
    one_way_margin: f32 = 1.0, "1-way margin", Engine, number(Unit::Pixels, 0.0, 1e4).slider(0.0, 32.0);

    /// An overlap with a tile that is deeper than this is ignored. Too small lets a fast body through, and too large lifts it onto ledges.
    tile_bias: f32 = 16.0, "tileBias", Engine, number(Unit::Pixels, 0.0, 1e4).slider(0.0, 128.0);
    /// A process callback lets a one-way tile stop only feet that began the step above it. Without one, any falling body within the bias is lifted onto it.
    one_way_callback: bool = false, "One-way callback", Engine, choice();
    /// One-way tiles are on a layer of their own, so they do not hide the faces of walls that they touch.
    one_way_layer: bool = false, "One-way layer", Engine, choice();

    /// How far below a one-way top the filter lets the feet be. At 0, a last bit of rounding drops the body through.
    filter_slack: f32 = 0.0, "Filter slack", Engine, number(Unit::Pixels, 0.0, 1e4).slider(0.0, 2.0);
    /// Whether a one-way cell that the filter lets in stops the body from the side too.
    one_way_sides: bool = true, "One-way sides", Engine, choice();
    /// Whether neighbouring cells are added as one rectangle. When off, a body can catch on the seam between two.
    merge_rects: bool = false, "Merge rects", Engine, choice();

    /// Whether a blocked move zeroes the vertical speed. When off, a body hangs under a ceiling, and leaves a ledge at the speed that it landed with.
    stop_when_blocked: bool = true, "Stop if blocked", Engine, choice();
    /// Whether half a pixel rounds to an even number of steps. When off it rounds away from zero, and a remainder of just a half shakes a body at rest.
    round_to_even: bool = false, "Round to even", Engine, choice();
    /// Touching a one-way tile from the side or below lets the body through every one-way tile until it is clear. When off, each stops feet that are above it.
    passing_flag: bool = true, "Passing flag", Engine, choice();
    /// The sideways speed of a dash, which gravity does not bend. At 0 there is no dash. The max speed limits it too.
    dash_speed: f32 = 0.0, "Dash speed", Dash, number(Unit::Speed, 0.0, 1e9).slider(0.0, 800.0);
    /// How long a dash lasts. It goes as far as this times its speed.
    dash_time: f32 = 0.15, "Dash time", Dash, number(Unit::Seconds, 0.0, 60.0).slider(0.02, 0.5);
    /// How many dashes can begin in the air before the next landing.
    air_dashes: f32 = 1.0, "Air dashes", Dash, number(Unit::Count, 0.0, 255.0).slider(0.0, 5.0);
    /// Whether a jump or a fall from a platform or a conveyor keeps its speed. `as-the-engine` is `always` under Godot, and otherwise `never`.
    keep_platform_speed: KeepPlatformSpeed = KeepPlatformSpeed::AsTheEngine, "Keep its speed", Platforms, choice();
    /// Whether a solid that presses the body against a wall kills it. When off, the body is pushed into the wall.
    crush: bool = true, "Crush", Platforms, choice();
    /// When off, a falling lift leaves its rider to gravity, so the rider bounces after it and cannot jump.
    ride_down: bool = true, "Ride down", Platforms, choice();
    /// When off, a rising lift does not move its rider, who sinks into it.
    ride_up: bool = true, "Ride up", Platforms, choice();
    /// When off, a platform pushes only what it overlaps once it has moved, so a fast one passes through the body.
    platform_sweep: bool = true, "Platform sweep", Platforms, choice();
}

impl Settings {
    /// The defaults, with each length, speed and acceleration multiplied by `scale`.
    pub(crate) fn scaled(scale: f32) -> Self {
        let mut settings = Self::default();
        for setting in SETTINGS.iter().filter(|setting| setting.scales()) {
            if let Value::Number(default) = setting.get(&settings) {
                setting.set(&mut settings, Value::Number(default * scale));
            }
        }
        settings
    }

    /// Sets one setting as `--set KEY=VALUE` does, checking its range.
    ///
    /// ```
    /// let mut settings = tileprobe::Settings::default();
    /// settings.set("axis_order", "x-then-y")?;
    /// assert!(settings.set("mass", "0").is_err());
    /// # Ok::<(), tileprobe::Diagnostic>(())
    /// ```
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Diagnostic> {
        let setting = Setting::named(key)?;
        setting.set(self, setting.parse(value)?);
        Ok(())
    }

    /// Applies a preset as `--preset NAME` does: `classic`, `robust`, `tight`, `floaty`, `heavy`, or an engine's.
    pub fn apply_preset(&mut self, name: &str) -> Result<(), Diagnostic> {
        *self = Preset::named(name)?.overrides().applied_to(*self);
        Ok(())
    }

    pub(crate) fn body_size(&self) -> glam::Vec2 {
        glam::Vec2::new(self.body_width, self.body_height)
    }

    /// Whether it matters how long jump is held.
    pub(crate) fn has_variable_jump(&self) -> bool {
        self.controller == Controller::Platformer && (self.jump_cut < 1.0 || self.jump_hold_time > 0.0)
    }

    /// Why nothing can ever move, if that is so.
    pub(crate) fn why_frozen(&self) -> Option<String> {
        (self.frame_time() > self.dt_cap && self.dt_policy == DtPolicy::Skip).then(|| {
            format!(
                "at {} Hz every frame is longer than the cap of {} s, so nothing ever moves",
                self.rate, self.dt_cap
            )
        })
    }

    pub(crate) fn frame_time(&self) -> f32 {
        1.0 / self.rate
    }
}

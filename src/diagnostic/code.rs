//! Every kind of finding, with its name in output and in `silence`, its usual severity and its remedy.

use super::Severity;

macro_rules! codes {
    ($($variant:ident = $name:literal, $severity:ident $(, $remedy:literal)?;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant),+
        }

        impl Code {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            pub(crate) fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity),+ }
            }

            fn remedy_template(self) -> &'static str {
                match self { $(Self::$variant => concat!($($remedy)?)),+ }
            }
        }
    };
}

codes! {
    UnmarkedTile = "unmarked-tile", Warning, "Mark the tile as its neighbours are marked, or add a rule that says it is decoration.";
    InvisibleWall = "invisible-wall", Warning, "Remove the collider, or draw something there.";
    OversizedArt = "oversized-art", Warning, "Give the tile a collision shape that covers what is drawn.";
    MisspeltProperty = "misspelt-property", Warning, "Correct the spelling in {editor}.";
    MistypedProperty = "mistyped-property", Warning, "Make it a bool in {editor}.";
    MisplacedFlag = "misplaced-flag", Warning, "Select the tiles in {editor} and set it on them, or add a rule for the whole tileset.";
    BadProperty = "bad-property", Warning, "Correct the value in {editor}.";
    BadSlope = "bad-slope", Warning, "Correct the slope's heights in {editor}, or give them in a rule.";
    SpawnInSolid = "spawn-in-solid", Warning, "Move the spawn into the open, or make the body smaller.";
    SpawnOverPit = "spawn-over-pit", Warning, "Move the spawn over ground.";
    SpawnLifted = "spawn-lifted", Note, "Move the spawn up, so that it stands on the ground.";
    NoSpawn = "no-spawn", Note, "Add an object named `player`.";
    NarrowGap = "narrow-gap", Warning, "Widen it if it is meant as a way through, or close it.";
    ExactFit = "exact-fit", Warning, "Make the body narrower or the hole wider, if it is meant as a way down.";
    HiddenCollision = "hidden-collision", Warning, "Show the layer, or add a rule that makes it decoration if it is a leftover.";
    CollisionOffset = "collision-offset", Warning, "Set the layer's offset to 0, unless your game applies it to collision too.";
    CollisionParallax = "collision-parallax", Warning, "Set the layer's parallax factor to 1.";
    OffGrid = "off-grid", Warning, "Snap the object to the grid or to its neighbour.";
    IgnoredShape = "ignored-shape", Warning, "Redraw it with rectangles and slopes, or set solver=box2d.";
    IgnoredDynamic = "ignored-dynamic", Note, "Set solver=box2d.";
    PointCollider = "point-collider", Note, "Give it a size if it should collide.";
    DegenerateShape = "degenerate-shape", Warning, "Redraw or delete the shape.";
    Box2dSelfCrossing = "box2d-self-crossing", Warning, "Redraw the outline so that it does not cross itself.";
    Box2dTooSmall = "box2d-too-small", Warning, "Enlarge the shape, or lower pixels_per_metre.";
    Box2dTooFar = "box2d-too-far", Warning, "Move the shape nearer the origin, or raise pixels_per_metre.";
    Box2dSpeedLimit = "box2d-speed-limit", Warning, "Raise pixels_per_metre, here and in your game.";
    Box2dStatic = "box2d-static", Warning, "Draw it as a filled shape if it should move.";
    Box2dApproximated = "box2d-approximated", Note, "Draw it as a polygon if the exact outline matters.";
    Box2dSplit = "box2d-split", Note, "Nothing, unless your game passes the polygon to Box2D whole.";
    Box2dLineSensor = "box2d-line-sensor", Note, "Draw the sensor as an area.";
    MissingImage = "missing-image", Warning, "Restore the image, or correct its path in {editor}.";
    MissingTileset = "missing-tileset", Warning, "Restore the tileset, or correct its path in {editor}.";
    MissingTemplate = "missing-template", Warning, "Restore the template, or correct its path in {editor}.";
    MissingFile = "missing-file", Warning, "Restore the file, or correct its path in {editor}.";
    UnshownImage = "unshown-image", Note, "Nothing: only the picture differs.";
    RoomsOverlap = "rooms-overlap", Warning, "Move one of the rooms, or open each alone with --level.";
    SeveralLevels = "several-levels", Note, "Choose another with --level.";
    LostNode = "lost-node", Warning, "Open the scene in {editor}, and save it again.";
    NoPlayer = "no-player", Note, "Set body_width and body_height, and give the player's scene a name with `player` in it.";
    RoughPlayer = "rough-player", Note, "Nothing, unless the exact outline matters.";
    UnreadMovement = "unread-movement", Note, "Set it in the settings, or fit a log of the game with `compare`.";
    ScriptedCollision = "scripted-collision", Warning, "Compare the level with the running game, and add a rule where they differ.";
    UnmodelledPhysics = "unmodelled-physics", Warning, "Run your game, with --live or Run my game, for an answer that has it.";
    MaskMissesGround = "mask-misses-ground", Error, "Tick the ground's layer in the player's mask, in {editor}.";
    MaskMissesPlayer = "mask-misses-player", Warning, "Tick the player's layer in the area's mask, in {editor}.";
    DeadSignal = "dead-signal", Warning, "Turn that on in {editor}, or remove the connection.";
    NoShape = "no-shape", Warning, "Give it a shape in {editor}, or delete it.";
    StrayShape = "stray-shape", Warning, "Move the shape under its body in {editor}, or delete it.";
    BrokenPolygon = "broken-polygon", Warning, "Redraw the outline in {editor}, so that it never meets itself.";
    ConcavePoints = "concave-points", Warning, "Give those points to a CollisionPolygon2D in {editor}.";
    UnsupportedScale = "unsupported-scale", Warning, "Size the shape by its own handles in {editor}, and leave every scale at 1.";
    LiftLeavesCollision = "lift-leaves-collision", Warning, "Turn off Sync to Physics in {editor}.";
    StaticLift = "static-lift", Warning, "Change its type to AnimatableBody2D in {editor}.";
    TileLip = "tile-lip", Warning, "Snap the polygons' corners to whole pixels in {editor}'s tile set.";
    ShortSnap = "short-snap", Warning, "Raise the player's floor_snap_length in {editor}.";
    UnreadMechanism = "unread-mechanism", Warning, "Right-click it in the window and say what it does, or add a rule that gives its values.";
    GuessedMechanism = "guessed-mechanism", Note, "Add a rule that gives its values, if your game has others.";
    BrokenLink = "broken-link", Warning, "Correct the name in {editor}, or in the rule.";
    LinkLeavesLevel = "link-leaves-level", Note, "Open the world that holds both levels, to go through it.";
    BrokenFile = "broken-file", Warning, "Restore the file, or save it again.";
    UnportablePath = "unportable-path", Warning, "Write the path with `/` and the file's own letter case.";
    StaleTileset = "stale-tileset", Warning, "Open the tileset in {editor} and save it again.";
    UnknownTile = "unknown-tile", Warning, "Open the map in {editor}, and replace the tiles that it marks as invalid.";
    UnknownLayerType = "unknown-layer-type", Warning, "Nothing, unless the layer should collide.";
    BlendMode = "blend-mode", Warning, "Nothing: only the picture differs.";
    BadValue = "bad-value", Warning, "Correct the value in {editor}, and save the file again.";
    BadEncoding = "bad-encoding", Warning, "Save the file as UTF-8.";
    SeveralProjects = "several-projects", Warning, "Choose one with --project.";
    NoCollision = "no-collision", Warning, "Add a rule that says what the ground is.";
    GuessedCollision = "guessed-collision", Warning, "Open the level in the window and confirm what collides, once for the project, or add rules that say it.";
    UnusedCollision = "unused-collision", Note, "Add a rule for it if your game makes it collide.";
    IdleRule = "idle-rule", Warning, "Correct or remove the rule.";
    NotOrthogonal = "not-orthogonal", Error, "Nothing: only orthogonal maps are checked.";
    NotALevel = "not-a-level", Note, "Nothing: it is not checked.";
    TooFast = "too-fast", Warning, "Set sweep=true, or lower max_speed or dt_cap.";
    BodyTooLarge = "body-too-large", Warning, "Set edge_probes=every-cell, or make the body smaller.";
    ToleranceLost = "tolerance-lost", Warning, "Set far_edge=exact, or raise the tolerance.";
    FramesSkipped = "frames-skipped", Warning, "Raise dt_cap or the rate, or set dt_policy=substep.";
    MapChanged = "map-changed", Warning, "Save the recording again with `run RECORDING --save RECORDING`.";
    ReplayDiffers = "replay-differs", Error, "Undo the change to the map, or record the run again.";
    RouteChanged = "route-changed", Warning, "Put the new inputs in the settings file.";
    RouteNeedsGlitch = "route-needs-glitch", Error, "Open the level and ask for a route there, to see where it cheats.";
    NoRoute = "no-route", Error, "Open the level and turn on Reach, to see how far the body gets.";
    UnknownTarget = "unknown-target", Error, "Correct the target in the settings file, or remove it.";
    UnknownSilence = "unknown-code", Warning, "Correct the code in the settings file, or remove it.";
    Box2dRefused = "box2d-refused", Warning, "Redraw or delete the shape.";
    MissingInMap = "missing-in-map", Warning, "Add a rule for what is there, unless your game's code makes it.";
    MissingInGame = "missing-in-game", Warning, "Give it collision in your game, or add a rule that makes it decoration.";
    ScriptError = "script-error", Error, "Mend that line of the script.";
    DamagedRecording = "damaged-recording", Warning, "Save what is left with `run RECORDING --save RECORDING`, or record it again.";
    NeedsGame = "needs-game", Warning, "Give --live or --game.";

    // Their messages hold whatever remedy there is.
    BadField = "bad-field", Error;
    BadOption = "bad-option", Error;
    BadRecording = "bad-recording", Error;
    BadBundle = "bad-bundle", Error;
    BadScript = "bad-script", Error;
    BadSetting = "bad-setting", Error;
    BadSettingsFile = "bad-settings-file", Error;
    BadSyntax = "bad-syntax", Error;
    BadTileData = "bad-tile-data", Error;
    BadTrace = "bad-trace", Error;
    Box2dFailed = "box2d-failed", Error;
    Box2dScale = "box2d-scale", Error;
    GameCrashed = "game-crashed", Error;
    GameFloods = "game-floods", Error;
    GameHangs = "game-hangs", Error;
    GameNonsense = "game-nonsense", Error;
    GameRefuses = "game-refuses", Error;
    GameUnmoved = "game-unmoved", Error;
    GameUnrepeatable = "game-unrepeatable", Error;
    GameUnstarted = "game-unstarted", Error;
    Internal = "internal", Error;
    NewerVersion = "newer-version", Error;
    NoWindow = "no-window", Error;
    OldGodot = "old-godot", Error;
    OverLimit = "over-limit", Error;
    ProtectedFile = "protected-file", Error;
    SceneCycle = "scene-cycle", Error;
    TemplateCycle = "template-cycle", Error;
    UnreadableFile = "unreadable-file", Error;
    UnwritableFile = "unwritable-file", Error;
    WrongFileKind = "wrong-file-kind", Error;
    Divergence = "divergence", Error;
    Embed = "embed", Error;
    Tunnel = "tunnel", Error;
    Snag = "snag", Error;
    Pop = "pop", Error;
    Jitter = "jitter", Error;
    LeftBehind = "left-behind", Error;
    Sink = "sink", Error;
    LostFloor = "lost-floor", Error;
    OutOfLevel = "out-of-level", Error;
    Stuck = "stuck", Error;
    NoWatcher = "no-watcher", Warning;
    TraceCutShort = "trace-cut-short", Warning;
    TraceGap = "trace-gap", Warning;
    TraceKeys = "trace-keys", Warning;
    TraceMisplaced = "trace-misplaced", Warning;
    TraceUnits = "trace-units", Warning;
    TracePrints = "trace-prints", Note;
    Cancelled = "cancelled", Note;
    ReadOnlyTrace = "read-only-trace", Note;
}

impl Code {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// `editor` is the program that the level is made in.
    pub(crate) fn remedy(self, editor: &str) -> Option<String> {
        let template = self.remedy_template();
        (!template.is_empty()).then(|| template.replace("{editor}", editor))
    }

    /// A level with one of these still opens and plays, but a check must fail it.
    pub(crate) fn fails_a_check(self) -> bool {
        matches!(
            self,
            Self::SpawnInSolid
                | Self::SpawnOverPit
                | Self::MissingTileset
                | Self::MissingTemplate
                | Self::MissingFile
                | Self::BrokenFile
                | Self::NeedsGame
                | Self::ScriptError
        )
    }

    /// Only notes, but a result means less to someone who has not seen them.
    pub(crate) fn qualifies_any_result(self) -> bool {
        matches!(self, Self::SeveralLevels | Self::UnreadMovement | Self::NoPlayer | Self::RoomsOverlap)
    }

    /// The user's game went wrong while it was played, which some keys may have brought about.
    pub(crate) fn is_a_games_failure(self) -> bool {
        matches!(
            self,
            Self::GameCrashed | Self::GameFloods | Self::GameHangs | Self::GameNonsense | Self::GameRefuses
        )
    }

    /// Each replay of such a failure is as slow as a game is allowed to be.
    pub(crate) fn takes_the_time_limit(self) -> bool {
        matches!(self, Self::GameHangs | Self::GameFloods)
    }

    /// It is about how the files were read for a model, which a running game makes moot.
    pub(crate) fn is_about_a_model(self) -> bool {
        matches!(
            self,
            Self::UnreadMechanism
                | Self::UnmodelledPhysics
                | Self::GuessedMechanism
                | Self::UnreadMovement
                | Self::RoughPlayer
                | Self::GuessedCollision
                | Self::UnusedCollision
                | Self::BrokenLink
                | Self::LinkLeavesLevel
                | Self::IgnoredShape
                | Self::IgnoredDynamic
                | Self::DegenerateShape
                | Self::SpawnLifted
                | Self::IdleRule
        )
    }

    /// These do not matter to a run that starts somewhere else.
    pub(crate) fn is_about_the_spawn(self) -> bool {
        matches!(self, Self::SpawnInSolid | Self::SpawnOverPit | Self::SpawnLifted | Self::NoSpawn)
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_lists_each_code_that_has_a_remedy_and_no_code_that_does_not_exist() {
        let manual = include_str!("../../docs/checks.md");
        for code in Code::ALL.iter().filter(|code| code.remedy("").is_some()) {
            assert!(manual.contains(&format!("`{}`", code.name())), "{code:?} is not in the manual");
        }

        let is_like_a_code = |word: &&str| {
            word.contains('-')
                && word.split('-').all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric))
        };
        let tables = manual.lines().filter(|line| line.starts_with('|'));
        for word in tables.flat_map(|line| line.split('`').skip(1).step_by(2)).filter(is_like_a_code) {
            assert!(Code::named(word).is_some(), "`{word}` is no code");
        }
    }
}

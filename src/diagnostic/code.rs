//! Every kind of finding, with its name in output and in `silence`, its usual severity, its meaning and its remedy.
//!
//! One with no remedy has whatever there is in its message.

use super::Severity;

macro_rules! codes {
    ($($topic:literal { $($variant:ident = $name:literal, $severity:ident, $meaning:literal $(, $remedy:literal)?;)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($($variant),+),+
        }

        impl Code {
            pub(crate) const ALL: &[Self] = &[$($(Self::$variant),+),+];

            pub(crate) fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name),+),+ }
            }

            pub(crate) fn severity(self) -> Severity {
                match self { $($(Self::$variant => Severity::$severity),+),+ }
            }

            pub(crate) fn topic(self) -> &'static str {
                match self { $($(Self::$variant)|+ => $topic),+ }
            }

            pub(crate) fn meaning(self) -> &'static str {
                match self { $($(Self::$variant => $meaning),+),+ }
            }

            fn remedy_template(self) -> &'static str {
                match self { $($(Self::$variant => concat!($($remedy)?)),+),+ }
            }
        }
    };
}

codes! {
    "A level as it is drawn" {
        UnmarkedTile = "unmarked-tile", Warning, "A tile with no collider breaks or carries on a floor, or has the same picture as a solid one.",
            "Mark the tile as its neighbours are marked, or add a rule that says it is decoration.";
        InvisibleWall = "invisible-wall", Warning, "A solid has nothing drawn on it. The map's edge, and a level with little art, are left alone.",
            "Remove the collider, or draw something there.";
        OversizedArt = "oversized-art", Warning, "A solid's picture is about twice its collider.",
            "Give the tile a collision shape that covers what is drawn.";
        MisspeltProperty = "misspelt-property", Warning, "A property or a class is one slip from a known mark.",
            "Correct the spelling in {editor}.";
        MistypedProperty = "mistyped-property", Warning, "A flag is neither true nor false, or is text among bools.",
            "Make it a bool in {editor}.";
        MisplacedFlag = "misplaced-flag", Warning, "A mark such as `solid` is on a tileset itself, where it marks no tile.",
            "Select the tiles in {editor} and set it on them, or add a rule for the whole tileset.";
        BadProperty = "bad-property", Warning, "A property has a value that cannot be used.",
            "Correct the value in {editor}.";
        BadSlope = "bad-slope", Warning, "A slope's heights cannot be read.",
            "Correct the slope's heights in {editor}, or give them in a rule.";
        SpawnInSolid = "spawn-in-solid", Warning, "The body has no room at its spawn.",
            "Move the spawn into the open, or make the body smaller.";
        SpawnOverPit = "spawn-over-pit", Warning, "The body falls from its spawn out of the level, or onto a hazard.",
            "Move the spawn over ground.";
        SpawnLifted = "spawn-lifted", Note, "The spawn is sunk in the ground, so the body starts clear of it.",
            "Move the spawn up, so that it stands on the ground.";
        NoSpawn = "no-spawn", Note, "Nothing says where the player starts, so it starts on free ground near the left.",
            "Add an object named `player`.";
        NarrowGap = "narrow-gap", Warning, "A passage is from 60% up to just under the body's size.",
            "Widen it if it is meant as a way through, or close it.";
        ExactFit = "exact-fit", Warning, "A hole is so nearly the body's width that it walks over.",
            "Make the body narrower or the hole wider, if it is meant as a way down.";
        HiddenCollision = "hidden-collision", Warning, "A layer collides and is not drawn.",
            "Show the layer, or add a rule that makes it decoration if it is a leftover.";
        CollisionOffset = "collision-offset", Warning, "A colliding layer is drawn away from the grid.",
            "Set the layer's offset to 0, unless your game applies it to collision too.";
        CollisionParallax = "collision-parallax", Warning, "A colliding layer scrolls at another speed than its colliders.",
            "Set the layer's parallax factor to 1.";
        OffGrid = "off-grid", Warning, "A rectangle misses its neighbour by up to 2 px, and leaves a lip or a crack.",
            "Snap the object to the grid or to its neighbour.";
        RoomsOverlap = "rooms-overlap", Warning, "Two rooms of a world cover one place, and both collide there.",
            "Move one of the rooms, or open each alone with --level.";
    }
    "What collides" {
        NoCollision = "no-collision", Warning, "Nothing is solid.",
            "Add a rule that says what the ground is.";
        GuessedCollision = "guessed-collision", Warning, "What collides was worked out from names and from how the level lies. It is a warning where the evidence is weak.",
            "Open the level in the window and confirm what collides, once for the project, or add rules that say it.";
        UnusedCollision = "unused-collision", Note, "Something has a collision shape or mark, and no rule gives it a collider.",
            "Add a rule for it if your game makes it collide.";
        IdleRule = "idle-rule", Warning, "A rule of yours matches nothing here.",
            "Correct or remove the rule.";
        IgnoredShape = "ignored-shape", Warning, "The engine in force cannot take a shape.",
            "Redraw it with rectangles and slopes, or set solver=box2d.";
        IgnoredDynamic = "ignored-dynamic", Note, "The engine in force holds a dynamic object still.",
            "Set solver=box2d.";
        PointCollider = "point-collider", Note, "A point is on a colliding layer.",
            "Give it a size if it should collide.";
        DegenerateShape = "degenerate-shape", Warning, "A shape has no area.",
            "Redraw or delete the shape.";
        UnreadMechanism = "unread-mechanism", Warning, "Something seems to move or act, and is held still.",
            "Right-click it in the window and say what it does, or add a rule that gives its values.";
        GuessedMechanism = "guessed-mechanism", Note, "A mechanism works on an assumption, which the message states.",
            "Add a rule that gives its values, if your game has others.";
        BrokenLink = "broken-link", Warning, "A path, a destination or a key is not there.",
            "Correct the name in {editor}, or in the rule.";
        LinkLeavesLevel = "link-leaves-level", Note, "A door leads to a level that is not open.",
            "Open the world that holds both levels, to go through it.";
    }
    "Mistakes in a Godot scene" {
        MaskMissesGround = "mask-misses-ground", Error, "The player's mask meets no ground, so it falls through.",
            "Tick the ground's layer in the player's mask, in {editor}.";
        MaskMissesPlayer = "mask-misses-player", Warning, "A pickup, an exit or a hazard cannot see the player's layer.",
            "Tick the player's layer in the area's mask, in {editor}.";
        DeadSignal = "dead-signal", Warning, "A connected signal never comes, as with `monitoring` off.",
            "Turn that on in {editor}, or remove the connection.";
        NoShape = "no-shape", Warning, "A body or an area has no shape.",
            "Give it a shape in {editor}, or delete it.";
        StrayShape = "stray-shape", Warning, "A shape is not the direct child of a body or an area.",
            "Move the shape under its body in {editor}, or delete it.";
        BrokenPolygon = "broken-polygon", Warning, "Godot cannot decompose an outline, so it does not collide.",
            "Redraw the outline in {editor}, so that it never meets itself.";
        ConcavePoints = "concave-points", Warning, "A convex shape has concave points.",
            "Give those points to a CollisionPolygon2D in {editor}.";
        UnsupportedScale = "unsupported-scale", Warning, "A round or turned shape is scaled unevenly, or a rigid body at all.",
            "Size the shape by its own handles in {editor}, and leave every scale at 1.";
        LiftLeavesCollision = "lift-leaves-collision", Warning, "An `AnimatableBody2D` under a moving parent leaves its collision behind.",
            "Turn off Sync to Physics in {editor}.";
        StaticLift = "static-lift", Warning, "A `StaticBody2D` is moved sideways, and so carries nobody.",
            "Change its type to AnimatableBody2D in {editor}.";
        TileLip = "tile-lip", Warning, "Tile polygons leave a lip or a crack of under a pixel, which stops a box dead.",
            "Snap the polygons' corners to whole pixels in {editor}'s tile set.";
        ShortSnap = "short-snap", Warning, "The player hops down a slope at its run speed.",
            "Raise the player's floor_snap_length in {editor}.";
    }
    "What a Godot scene's files cannot tell" {
        NoPlayer = "no-player", Note, "No player was found, so the body has a default size.",
            "Set body_width and body_height, and give the player's scene a name with `player` in it.";
        RoughPlayer = "rough-player", Note, "The player is taken as a `CharacterBody2D` box, and is something else.",
            "Nothing, unless the exact outline matters.";
        UnreadMovement = "unread-movement", Note, "A script moves the player in a way that was not understood.",
            "Set it in the settings, or fit a log of the game with `compare`.";
        ScriptedCollision = "scripted-collision", Warning, "A script sizes or switches a body, which is taken as the scene stores it.",
            "Compare the level with the running game, and add a rule where they differ.";
        UnmodelledPhysics = "unmodelled-physics", Warning, "A physics property that the model lacks is not at its default.",
            "Run your game, with --live or Run my game, for an answer that has it.";
    }
    "Settings that do not suit the level" {
        TooFast = "too-fast", Warning, "`max_speed` × `dt_cap` is more than the thinnest wall, and `sweep` is off.",
            "Set sweep=true, or lower max_speed or dt_cap.";
        BodyTooLarge = "body-too-large", Warning, "A solid fits between the body's corner probes.",
            "Set edge_probes=every-cell, or make the body smaller.";
        ToleranceLost = "tolerance-lost", Warning, "The level reaches so far that the tolerance is lost to rounding.",
            "Set far_edge=exact, or raise the tolerance.";
        FramesSkipped = "frames-skipped", Warning, "Every frame is longer than the cap.",
            "Raise dt_cap or the rate, or set dt_policy=substep.";
    }
    "Box2D" {
        Box2dSelfCrossing = "box2d-self-crossing", Warning, "An outline crosses itself.",
            "Redraw the outline so that it does not cross itself.";
        Box2dTooSmall = "box2d-too-small", Warning, "A shape is thinner than about 2 cm.",
            "Enlarge the shape, or lower pixels_per_metre.";
        Box2dTooFar = "box2d-too-far", Warning, "A shape is over 80 km from the origin.",
            "Move the shape nearer the origin, or raise pixels_per_metre.";
        Box2dSpeedLimit = "box2d-speed-limit", Warning, "A running jump is faster than Box2D's 400 m/s.",
            "Raise pixels_per_metre, here and in your game.";
        Box2dStatic = "box2d-static", Warning, "A line cannot be dynamic.",
            "Draw it as a filled shape if it should move.";
        Box2dApproximated = "box2d-approximated", Note, "A curve became a polygon.",
            "Draw it as a polygon if the exact outline matters.";
        Box2dSplit = "box2d-split", Note, "A polygon was split into convex pieces.",
            "Nothing, unless your game passes the polygon to Box2D whole.";
        Box2dLineSensor = "box2d-line-sensor", Note, "A line cannot be a sensor.",
            "Draw the sensor as an area.";
        Box2dRefused = "box2d-refused", Warning, "Box2D cannot take a shape.",
            "Redraw or delete the shape.";
        Box2dFailed = "box2d-failed", Error, "Box2D could not build or step the world.";
        Box2dScale = "box2d-scale", Error, "The level does not fit Box2D at this `pixels_per_metre`.";
    }
    "Glitches" {
        Embed = "embed", Error, "The player ends a frame inside a solid.";
        Tunnel = "tunnel", Error, "The player passed through a solid, or fell through a one-way top.";
        Snag = "snag", Error, "The player was stopped at a seam or a lip, with no wall in its way.";
        Pop = "pop", Error, "The player went further than it meant to, or backwards.";
        Jitter = "jitter", Error, "Under the same keys, the player keeps turning back.";
        LeftBehind = "left-behind", Error, "A lift went down, and left its rider in the air.";
        Sink = "sink", Error, "A lift came up through its rider's feet.";
        LostFloor = "lost-floor", Error, "Running downhill, the player leaves the slope.";
        OutOfLevel = "out-of-level", Error, "The player fell out, and 10 s later your game had done nothing.";
        Stuck = "stuck", Error, "12 s of trying do not get the player away, and its life does not end.";
    }
    "Routes and recordings" {
        NoRoute = "no-route", Error, "No way to an exit or a target was found. The message says how far the search went.",
            "Open the level and turn on Reach, to see how far the body gets.";
        RouteNeedsGlitch = "route-needs-glitch", Error, "The only way that was found goes through a glitch.",
            "Open the level and ask for a route there, to see where it cheats.";
        RouteChanged = "route-changed", Warning, "A target's stored keys no longer get there, and others do.",
            "Put the new inputs in the settings file.";
        UnknownTarget = "unknown-target", Error, "A target's map or object is not there.",
            "Correct the target in the settings file, or remove it.";
        UnknownSilence = "unknown-code", Warning, "`silence` names a code that does not exist.",
            "Correct the code in the settings file, or remove it.";
        MapChanged = "map-changed", Warning, "A recording's map has changed, and its run has not.",
            "Save the recording again with `run RECORDING --save RECORDING`.";
        ReplayDiffers = "replay-differs", Error, "A recording no longer replays.",
            "Undo the change to the map, or record the run again.";
        DamagedRecording = "damaged-recording", Warning, "A recording is cut short or corrupt, and opens up to there.",
            "Save what is left with `run RECORDING --save RECORDING`, or record it again.";
        NeedsGame = "needs-game", Warning, "Only your running game can answer this.",
            "Give --live or --game.";
    }
    "Your game" {
        ScriptError = "script-error", Error, "A script raised an error. It is only a warning where no key is needed to raise it.",
            "Mend that line of the script.";
        MissingInMap = "missing-in-map", Warning, "Your game has ground that its files do not show.",
            "Add a rule for what is there, unless your game's code makes it.";
        MissingInGame = "missing-in-game", Warning, "The files show ground that your game does not have.",
            "Give it collision in your game, or add a rule that makes it decoration.";
        GameUnstarted = "game-unstarted", Error, "It could not be started, or ended before its first reply.";
        GameCrashed = "game-crashed", Error, "It ended by itself. In a hunt, this comes with the keys that do it.";
        GameHangs = "game-hangs", Error, "It gave no reply within `--game-timeout`.";
        GameFloods = "game-floods", Error, "It printed 32 MB between two replies.";
        GameNonsense = "game-nonsense", Error, "Its reply breaks the protocol.";
        GameRefuses = "game-refuses", Error, "It answered with an error.";
        GameUnmoved = "game-unmoved", Error, "No key moved the player. Try `--start`, `--player` or `--key`.";
        GameUnrepeatable = "game-unrepeatable", Error, "It played the same keys in two ways. Seed its random numbers and its clock.";
    }
    "A game's log" {
        Divergence = "divergence", Error, "The log and the simulation part.";
        BadTrace = "bad-trace", Error, "The log cannot be read, or could be read in two ways.";
        TraceCutShort = "trace-cut-short", Warning, "The log's last row is cut short, and is left out.";
        TraceGap = "trace-gap", Warning, "The log skips frames, which are not judged.";
        TraceKeys = "trace-keys", Warning, "The body moves by a key that has no column.";
        TraceMisplaced = "trace-misplaced", Warning, "The body hardly stands on the map, so the logged point or the direction of y may be another.";
        TraceUnits = "trace-units", Warning, "The log's units seem to be other than those given.";
        TracePrints = "trace-prints", Note, "Lines that are no rows were passed over.";
        ReadOnlyTrace = "read-only-trace", Note, "A log cannot be changed or played on.";
    }
    "Files" {
        MissingImage = "missing-image", Warning, "A picture is not there, and a placeholder is drawn.",
            "Restore the image, or correct its path in {editor}.";
        MissingTileset = "missing-tileset", Warning, "A tileset is not there.",
            "Restore the tileset, or correct its path in {editor}.";
        MissingTemplate = "missing-template", Warning, "A template is not there.",
            "Restore the template, or correct its path in {editor}.";
        MissingFile = "missing-file", Warning, "A file that the level refers to is not there.",
            "Restore the file, or correct its path in {editor}.";
        BrokenFile = "broken-file", Warning, "A file that the level refers to cannot be read.",
            "Restore the file, or save it again.";
        UnshownImage = "unshown-image", Note, "A picture is of a kind that is not drawn.",
            "Nothing: only the picture differs.";
        UnportablePath = "unportable-path", Warning, "A path has backslashes or the wrong case, so it fails on another system or once exported.",
            "Write the path with `/` and the file's own letter case.";
        StaleTileset = "stale-tileset", Warning, "A tileset does not match its picture.",
            "Open the tileset in {editor} and save it again.";
        UnknownTile = "unknown-tile", Warning, "A cell names a tile that no tileset has.",
            "Open the map in {editor}, and replace the tiles that it marks as invalid.";
        UnknownLayerType = "unknown-layer-type", Warning, "A layer of an unknown type is left out.",
            "Nothing, unless the layer should collide.";
        BlendMode = "blend-mode", Warning, "A blend mode is drawn as normal.",
            "Nothing: only the picture differs.";
        BadValue = "bad-value", Warning, "A value cannot be read, and its default is used.",
            "Correct the value in {editor}, and save the file again.";
        BadEncoding = "bad-encoding", Warning, "Some bytes are not valid text.",
            "Save the file as UTF-8.";
        LostNode = "lost-node", Warning, "A scene changes a node that is no longer there.",
            "Open the scene in {editor}, and save it again.";
        SeveralLevels = "several-levels", Note, "The file has several levels, and the first was opened.",
            "Choose another with --level.";
        SeveralProjects = "several-projects", Warning, "Several of the editor's project files could apply.",
            "Choose one with --project.";
        NotOrthogonal = "not-orthogonal", Error, "The map is isometric, staggered or hexagonal.",
            "Nothing: only orthogonal maps are checked.";
        NotALevel = "not-a-level", Note, "The map holds Automapping rules.",
            "Nothing: it is not checked.";
        OldGodot = "old-godot", Error, "The scene is from Godot 3, or is binary.";
        SceneCycle = "scene-cycle", Error, "A scene is an instance of itself.";
        TemplateCycle = "template-cycle", Error, "A template refers to itself.";
        BadSyntax = "bad-syntax", Error, "A file is not well formed.";
        BadField = "bad-field", Error, "A field is missing, or of the wrong kind.";
        BadTileData = "bad-tile-data", Error, "A layer's tiles cannot be decoded.";
        BadRecording = "bad-recording", Error, "A recording cannot be read.";
        BadBundle = "bad-bundle", Error, "A bundle cannot be read.";
        BadSettingsFile = "bad-settings-file", Error, "`tileprobe.json` cannot be read.";
        NewerVersion = "newer-version", Error, "A later release made the file.";
        WrongFileKind = "wrong-file-kind", Error, "The file is not of the kind that is needed.";
        UnreadableFile = "unreadable-file", Error, "A file cannot be opened.";
        UnwritableFile = "unwritable-file", Error, "A file cannot be written.";
        ProtectedFile = "protected-file", Error, "An output would replace a file that is not an earlier output.";
        OverLimit = "over-limit", Error, "Something is past a stated limit.";
    }
    "Using tileprobe" {
        BadOption = "bad-option", Error, "An option cannot be used like this.";
        BadScript = "bad-script", Error, "An input script cannot be read.";
        BadSetting = "bad-setting", Error, "A setting or its value is not known.";
        NoWindow = "no-window", Error, "The window cannot be opened.";
        NoWatcher = "no-watcher", Warning, "Files cannot be watched, so a save does not reload the level.";
        Cancelled = "cancelled", Note, "The work was stopped.";
        Internal = "internal", Error, "A fault in tileprobe.";
    }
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

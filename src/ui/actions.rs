//! One table gives each action its label, shortcut and tooltip, for the menus, the keys, the palette and the help.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::view::Tool;

macro_rules! actions {
    ($($group:literal { $($name:ident: $label:literal, $shortcut:expr, $help:literal;)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Action {
            $($($name,)+)+
        }

        impl Action {
            pub(super) const ALL: &[Self] = &[$($(Self::$name,)+)+];
            pub(super) const GROUPS: &[(&str, &[Self])] = &[$(($group, &[$(Self::$name),+])),+];

            pub(super) fn label(self) -> &'static str {
                match self { $($(Self::$name => $label,)+)+ }
            }

            pub(super) fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $($(Self::$name => $shortcut,)+)+ }
            }

            pub(super) fn help(self) -> &'static str {
                match self { $($(Self::$name => $help,)+)+ }
            }
        }
    };
}

const fn plain(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::SHIFT, key))
}

const fn command(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn command_shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

impl Action {
    pub(super) const TOOLS: [(Self, Tool); 7] = [
        (Self::UseSelect, Tool::Select),
        (Self::UsePlace, Tool::Place),
        (Self::UseBrush, Tool::Brush),
        (Self::UseEraser, Tool::Eraser),
        (Self::UseShape, Tool::Shape),
        (Self::UseRuler, Tool::Ruler),
        (Self::UseRoute, Tool::Route),
    ];

    pub(super) fn tool(self) -> Option<Tool> {
        Self::TOOLS.into_iter().find(|(action, _)| *action == self).map(|(_, tool)| tool)
    }

    /// Empty if it has none. Punctuation is shown as it is on the key, and not by its name.
    pub(super) fn shortcut_text(self, context: &Context) -> String {
        let Some(shortcut) = self.shortcut() else { return String::new() };
        let key = shortcut.logical_key;
        context.format_shortcut(&shortcut).replace(key.name(), key.symbol_or_name())
    }
}

actions! {
    "Files" {
        Open: "Open…", command(Key::O), "Open a map or a recording";
        OpenFolder: "Open a folder…", command_shift(Key::O), "Open all the levels in a folder as one project";
        OpenPath: "Open by path…", command(Key::L), "Type or paste the path of a map, a folder or a recording";
        OpenTrace: "Open a trace…", command(Key::T), "Play what your own game logged, and hold it against the simulation";
        SaveSettings: "Save settings and rules", command(Key::S), "Write tileprobe.json, which the command line reads too";
        SaveRecording: "Save recording…", command_shift(Key::S), "Save this run, to replay here or with `tileprobe run`";
        SaveTest: "Save as a test…", None, "The range that was dragged over on a plot, or else the whole run, for `tileprobe check` to replay";
        SaveBundle: "Send to a team-mate…", command(Key::B), "Pack this run, its level and a note into one file that opens at this frame anywhere";
        SavePicture: "Save the view as a PNG…", plain(Key::F12), "The map as it is shown now";
        SaveAnimation: "Save a GIF…", shift(Key::F12), "The range that was dragged over on a plot, or else the loop, or else the whole run";
        ExportFrames: "Export frames as CSV…", None, "The same rows as `tileprobe run` prints";
        ExportBodies: "Export Box2D bodies…", None, "JSON in metres with y up, as `tileprobe export` prints";
        Quit: "Quit", None, "Unsaved work is kept for the next start";
    }
    "Editing" {
        ShowPalette: "Find anything…", command(Key::K), "A command, a setting, a level or an object. Ctrl+P does the same";
        Undo: "Undo", command(Key::Z), "Take back a change, a restart or a new future";
        Redo: "Redo", command_shift(Key::Z), "Do it again. Ctrl+Y does the same";
        ShowHistory: "History", command(Key::H), "Every change that can be undone";
        Delete: "Remove the selection", plain(Key::Delete), "Only from the sketch. Your files stay as they are";
        Deselect: "Deselect", plain(Key::Escape), "And go back to the select tool";
        ClearSketch: "Clear the sketch", None, "Back to the level as its files have it";
        CopySketch: "Copy the sketch as a list", None, "Each change, in your editor's own coordinates";
    }
    "Tools" {
        UseSelect: "Select", plain(Key::Num1), "Click to inspect. Drag a ledge or an object to move it, or around cells to select them";
        UsePlace: "Place the body", plain(Key::Num2), "Click or drag to put the selected body there";
        UseBrush: "Brush", plain(Key::Num3), "Paint cells, or change their kind. With Shift, fill a rectangle";
        UseEraser: "Eraser", plain(Key::Num4), "Erase cells, or remove an object. With Shift, erase a rectangle";
        UseShape: "Add a shape", plain(Key::Num5), "Drag out a box, a slope, a pickup or an exit";
        UseRuler: "Ruler", plain(Key::Num6), "Drag from one edge to another, to measure it against the jump";
        UseRoute: "Find a route", plain(Key::Num7), "Click a place, to see how the body gets there";
    }
    "Playing" {
        PlayPause: "Play or pause", plain(Key::P), "In the past this plays the recording, and any movement key takes control";
        PlayBackwards: "Play backwards", shift(Key::P), "Rewind through the recorded frames";
        Restart: "Restart", plain(Key::R), "Begin a new run, with each body where it was last placed";
        RestartAtSpawn: "Restart at the spawn", shift(Key::R), "Begin a new run from the level's own spawn";
        Hitch: "Inject hitch", plain(Key::H), "Run one frame of 0.25 s, to exercise the delta-time cap";
        RealTime: "Real frame time", None, "Each frame takes as long as the window really took to draw, as in a game with a variable time step";
        Pin: "Pin this run", plain(Key::K), "Keep it on the map and in the plots, to compare with later runs";
    }
    "Stepping" {
        Step: "Step", plain(Key::Period), "One frame on. Keys that are held apply";
        StepBack: "Step back", plain(Key::Comma), "One frame back";
        NextPhase: "Next phase", plain(Key::N), "Step inside the frame";
        PreviousPhase: "Previous phase", shift(Key::N), "Step back inside the frame";
        Mark: "Drop a marker", plain(Key::M), "On this frame, or take it off. F8 does the same";
        NextMarker: "Next marker", plain(Key::CloseBracket), "Go to the next landing, hit, trigger or glitch";
        PreviousMarker: "Previous marker", plain(Key::OpenBracket), "Go to the previous landing, hit, trigger or glitch";
        NextGlitch: "Next glitch", plain(Key::G), "Go to the next glitch and explain it";
        GoToStart: "Go to the first frame", command(Key::Home), "Back to the start of the run, which is kept";
        GoToEnd: "Go to the last frame", plain(Key::End), "Back to the present";
    }
    "Checking" {
        ShowProblems: "Find problems in the level", None, "Forgotten tiles, invisible walls, misspelt properties and the like";
        ShowReach: "See what can be reached", None, "Play the level by search, and see what a change of settings broke";
        ShowHunt: "Hunt for glitches", None, "Search for inputs that make the solver go wrong";
        ShowJump: "Design the jump", None, "Give a height and a time, and get gravity and jump speed";
    }
    "Your game" {
        Record: "Record my game", plain(Key::F5), "Play it in its own window, from its main scene, and follow it here";
        RecordLevel: "Record this level", plain(Key::F6), "The same, from this scene";
        TakeOver: "Take over here", plain(Key::T), "The game replays the run up to this frame in its own window, and you play on";
        StopRecording: "Stop recording", shift(Key::F5), "Close the game's window, and keep its frames";
        RunGame: "Run my game", None, "Play a private copy of this project in Godot, and show its real world";
        PlayOwnGame: "Play my own game…", None, "Make your real game the engine, to play, measure and hunt it";
        RestartGame: "Reload my game", None, "Start it again with your latest code, and replay these keys";
        StopGame: "Stop my game", None, "Go back to tileprobe's own engine";
        CopyPatch: "Copy the patch", None, "The lines of your game that the retuned numbers would change";
        SavePatch: "Save the patch…", None, "For `git apply` or `patch -p1`. It is never applied for you";
    }
    "Viewing" {
        ShowLevels: "All levels", plain(Key::L), "Every level of the project, with what your unsaved changes break in each";
        NextLevel: "Next level", plain(Key::PageDown), "Your unsaved settings and rules come along";
        PreviousLevel: "Previous level", plain(Key::PageUp), "Your unsaved settings and rules come along";
        Follow: "Follow the body", plain(Key::F), "Keep the selected body in view";
        Fit: "Fit the map", plain(Key::Home), "Show the whole map";
        NextStyle: "Next view of the map", plain(Key::V), "Art, dimmed art under bold collision, or collision alone";
        EnlargePlots: "Enlarge the plots", plain(Key::E), "Give the timeline most of the window, or take that back";
        TogglePanels: "Hide or show the panels", plain(Key::Tab), "Give the map the whole window";
        ResetLayout: "Reset the layout", None, "Put every panel back where it began";
    }
    "Help" {
        ShowKeys: "Keys and mouse", plain(Key::F1), "List the controls";
        ShowManual: "Manual", shift(Key::F1), "Every page of it";
        ShowVersion: "About tileprobe", None, "Its version";
    }
}

//! The window with no screen, for timing how long a frame takes to build and how long an action holds it.

use super::engines::EngineChoice;
use super::map::layer_rule;
use crate::level::rules::{Role, Rule, RuleEdit};
use crate::physics::settings::{Setting, Value, key};
use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};

use super::actions::Action;
use super::app::App;
use super::pane::Pane;
use crate::physics::Keys;
use crate::project::{Edit, Options, Shelf};
use crate::session::Command;
use crate::sim::Script;

const STROKE_STEPS: usize = 12;
/// They end the program, start another, or write a file.
const LEFT_OUT: [Action; 7] = [
    Action::Quit,
    Action::RunGame,
    Action::SaveSettings,
    Action::RestartGame,
    Action::Record,
    Action::RecordLevel,
    Action::TakeOver,
];

/// The whole window at 1280×800, paused.
pub struct OffscreenWindow {
    context: Context,
    app: App,
}

impl OffscreenWindow {
    /// Waits until the map has opened and every piece of background work has ended.
    pub fn open(map: &Path, is_zoomed_out: bool) -> Self {
        let context = Context::default();
        let mut window = Self {
            app: App::new(&context, None, Shelf::new(None), Some(map.to_owned()), Options::default()),
            context,
        };
        window.app.patience = super::PATIENCE;
        window.app.uses_system_dialogs = false;
        while window.app.loading.is_some()
            || window.app.document.as_ref().is_some_and(|document| document.is_busy())
        {
            std::thread::sleep(Duration::from_millis(20));
            window.frame();
            window.app.apply(Command::Pause);
        }
        if is_zoomed_out {
            window.app.view.camera.fit_map(0.0);
        }
        window.frame();
        window
    }

    /// Pans a little, lays a frame out and tessellates it. Returns its number of vertices.
    pub fn frame(&mut self) -> usize {
        let camera = &mut self.app.view.camera;
        camera.center.x +=
            if self.context.cumulative_frame_nr().is_multiple_of(2) { 1.0 } else { -1.0 } / camera.zoom();
        self.pass(Vec::new())
    }

    /// Ten seconds of running and jumping, which each change then has to play again.
    pub fn play(&mut self) {
        let steps = "50 right; 10 right jump; 50 left; 10 left jump;".repeat(5);
        self.app.apply(Command::SetScript(Script::parse(&steps, 1.0 / 60.0).unwrap_or_default()));
        self.longest_pass_until_idle();
    }

    /// Paints across the middle of the view, and takes that back. Returns the longest pass, and how many changes it made.
    pub fn stroke(&mut self) -> (Duration, usize) {
        self.drag_with(Action::UseBrush)
    }

    /// For each action, tool, pane and sort of change: the longest that the window went without drawing.
    pub fn longest_holds(&mut self) -> Vec<(String, Duration)> {
        let mut holds = Vec::new();
        for (action, _) in Action::TOOLS {
            holds.push((format!("a drag with {}", action.label()), self.drag_with(action).0));
        }
        for pane in Pane::panels() {
            self.app.view.reveal(pane);
            holds.push((format!("the pane {}", pane.title()), self.longest_pass_until_idle()));
        }
        for (name, command) in self.changes() {
            for (name, command) in [(name.clone(), command), (format!("undoing {name}"), Command::Undo)] {
                holds.push((name, self.hold_of(|window| window.app.apply(command))));
            }
        }
        for &action in Action::ALL.iter().filter(|action| !LEFT_OUT.contains(action)) {
            let hold = self.hold_of(|window| window.app.act(&window.context, action, Keys::NONE));
            holds.push((action.label().to_owned(), hold));
            self.pass([true, false].map(|pressed| key(egui::Key::Escape, pressed)).to_vec());
            self.app.view.wishes = Default::default();
        }
        holds
    }

    /// Each engine, a setting and a rule.
    fn changes(&self) -> Vec<(String, Command)> {
        let Some(session) = self.app.document.as_ref().map(|document| &document.session) else {
            return Vec::new();
        };
        let level = session.level();
        let choose = |choice: EngineChoice| {
            (choice.label.to_owned(), choice.command(level, &session.model_settings()))
        };
        let gravity =
            Setting::named(key::gravity).map(|gravity| Command::Set(gravity, Some(Value::Number(1100.0))));
        let ground = level
            .ground_layer_at(level.file.map.bounds().center())
            .map(|layer| layer_rule(&level.file.map.layers[layer]));
        let rule = ground.map(|rule| {
            Command::Edit(Edit::Rules(Box::new(RuleEdit::Add(Rule { kind: Role::OneWay, ..rule }))))
        });
        let others = [("a setting", gravity.ok()), ("a rule", rule)]
            .into_iter()
            .filter_map(|(name, command)| Some((name.to_owned(), command?)));
        EngineChoice::all().map(choose).chain(others).collect()
    }

    fn hold_of(&mut self, deed: impl FnOnce(&mut Self)) -> Duration {
        let began = Instant::now();
        deed(self);
        self.pass(Vec::new());
        let first = began.elapsed();
        self.app.apply(Command::Pause);
        first.max(self.longest_pass_until_idle())
    }

    fn drag_with(&mut self, tool: Action) -> (Duration, usize) {
        self.app.act(&self.context, tool, Keys::NONE);
        let from = self.app.view.map_area.map_or(Pos2::ZERO, |area| area.center() - vec2(200.0, 0.0));
        let along = |step: usize| from + vec2(24.0, 8.0) * step as f32;
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = (1..=STROKE_STEPS).map(|step| Event::PointerMoved(along(step)));
        let events = [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves);
        let mut longest = Duration::ZERO;
        for event in events.chain([button(along(STROKE_STEPS), false), Event::PointerGone]) {
            longest = longest.max(self.timed_pass(vec![event]));
        }
        let changes = self.app.document.as_ref().map_or(0, |document| document.sketch_entries.len());
        self.app.act(&self.context, Action::ClearSketch, Keys::NONE);
        self.app.view.wishes = Default::default();
        (longest.max(self.timed_pass(Vec::new())), changes)
    }

    /// A search may go on for long, and is only watched for a while.
    fn longest_pass_until_idle(&mut self) -> Duration {
        let mut longest = self.timed_pass(Vec::new());
        for _ in 0..50 {
            let was_busy = self.app.is_busy() || self.app.loading.is_some();
            std::thread::sleep(Duration::from_millis(20));
            longest = longest.max(self.timed_pass(Vec::new()));
            if !was_busy {
                break;
            }
        }
        longest
    }

    fn timed_pass(&mut self, events: Vec<Event>) -> Duration {
        let began = Instant::now();
        self.pass(events);
        began.elapsed()
    }

    fn pass(&mut self, events: Vec<Event>) -> usize {
        let input = RawInput {
            events,
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 800.0))),
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.app.run_pass(ui));
        output.textures_delta.clear();
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point).into_iter();
        meshes
            .map(|clipped| {
                if let egui::epaint::Primitive::Mesh(mesh) = clipped.primitive {
                    mesh.vertices.len()
                } else {
                    0
                }
            })
            .sum()
    }
}

fn key(key: egui::Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}

//! The window, driven as a user would: widgets are found by label, and the assertions are on state.

mod arranging;
mod calm;
mod checks;
mod comparing;
mod controls;
mod files;
mod game;
mod godot;
mod inspecting;
mod level;
mod map;
mod mechanisms;
mod playing;
mod plots;
mod project;
mod sharing;
mod sketching;
mod stepping;
mod timeline;
mod tuning;

use std::path::PathBuf;

use egui::{Key, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::Vec2;

use super::app::App;
use crate::physics::Body;
use crate::project::{Options, Shelf};
use crate::session::Session;

struct Window(Harness<'static, App>);

impl Window {
    /// Opened, paused, and at frame 0 unless it is a recording.
    fn on(file: impl Into<PathBuf>) -> Self {
        Self::with_storage(file, None, Shelf::new(None))
    }

    fn with_storage(file: impl Into<PathBuf>, storage: Option<&dyn eframe::Storage>, shelf: Shelf) -> Self {
        let file = file.into();
        // So short a step owes the simulation no frame while a test waits.
        let builder = Harness::builder().with_size([1280.0, 800.0]).with_step_dt(1e-4);
        let mut window = Self(builder.build_eframe(|context| {
            let mut app = App::new(&context.egui_ctx, storage, shelf, Some(file), Options::default());
            app.uses_system_dialogs = false;
            // Before the first pass, which would play a frame.
            while app.loading.is_some() {
                std::thread::sleep(std::time::Duration::from_millis(1));
                app.poll_files(&context.egui_ctx);
            }
            app.apply(crate::session::Command::Pause);
            app
        }));
        window.settle();
        window
    }

    fn wait_for(&mut self, what: &str, is_done: impl Fn(&App) -> bool) {
        for _ in 0..3000 {
            self.0.step();
            if is_done(self.0.state()) {
                return self.settle();
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("gave up waiting for {what}");
    }

    fn settle(&mut self) {
        self.0.run_steps(3);
        while self.0.state().is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.0.run_steps(3);
        }
        self.0.step();
    }

    fn session(&self) -> &Session {
        &self.0.state().document.as_ref().unwrap().session
    }

    fn player(&self) -> Body {
        *self.session().now().player()
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.0.get_all_by_label(label).next_back().unwrap().click();
        self.settle();
        self
    }

    fn click_containing(&mut self, text: &str) -> &mut Self {
        self.0.get_all_by_label_contains(text).next_back().unwrap().click();
        self.settle();
        self
    }

    fn press(&mut self, key: Key, times: usize) -> &mut Self {
        for _ in 0..times {
            self.0.key_press(key);
        }
        self.settle();
        self
    }

    /// Steps with a movement key held down.
    fn step_holding(&mut self, key: Key, frames: usize) -> &mut Self {
        self.0.key_down(key);
        self.press(Key::Period, frames).0.key_up(key);
        self.settle();
        self
    }

    fn type_into(&mut self, role: Role, label: &str, text: &str) -> &mut Self {
        self.0.get_by_role_and_label(role, label).click();
        self.settle();
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.press(Key::Enter, 1)
    }

    fn on_screen(&self, world: Vec2) -> Pos2 {
        let camera = &self.0.state().view.camera;
        self.0.get_by_label("Map").rect().center()
            + egui::Vec2::from(((world - camera.center) * camera.zoom()).to_array())
    }

    fn click_at(&mut self, pos: Pos2, button: egui::PointerButton) -> &mut Self {
        self.0.hover_at(pos);
        for pressed in [true, false] {
            self.0.event(egui::Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers: egui::Modifiers::NONE,
            });
        }
        self.settle();
        self
    }

    fn click_map(&mut self, x: f32, y: f32) -> &mut Self {
        self.click_at(self.on_screen(Vec2::new(x, y)), egui::PointerButton::Primary)
    }

    fn drag_on_map(&mut self, from: [f32; 2], to: [f32; 2]) -> &mut Self {
        self.drag(self.on_screen(from.into()), self.on_screen(to.into()))
    }

    fn command(&mut self, key: Key) -> &mut Self {
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, key);
        self.settle();
        self
    }

    fn choose(&mut self, list: &str, choice: &str) -> &mut Self {
        self.0.get_by_role_and_label(Role::ComboBox, list).click();
        self.settle();
        self.click(choice)
    }

    /// In place of the run's keys, with the cursor at its end.
    fn play(&mut self, script: &str) -> &mut Self {
        let script = crate::sim::Script::parse(script, 1.0 / 60.0).unwrap();
        self.0.state_mut().apply(crate::session::Command::SetScript(script));
        self.settle();
        self.press(Key::End, 1)
    }

    fn document(&self) -> &super::document::Document {
        self.0.state().document.as_ref().unwrap()
    }

    fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(from.lerp(to, 0.5));
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.settle();
        self
    }
}

//! Asking how to start the user's own game.

use std::time::Duration;

use egui::{Context, Id, Modal, TextEdit, Ui};

use super::conflicts::Decision;
use super::widgets::hint;
use crate::diagnostic::Result;
use crate::physics::Keys;
use crate::project::{Adapter, GameChoices, GameCommand, GameEngine, GameRequest, found_program};
use crate::sim::Script;

const ADAPTERS: [(Adapter, &str); 3] =
    [(Adapter::Love, "LÖVE"), (Adapter::Python, "Python"), (Adapter::Godot, "Godot")];

#[derive(Default)]
pub(super) struct GameDialog {
    /// That of the game which the level is in, if there is one.
    engine: Option<GameEngine>,
    uses_its_engine: bool,
    line: String,
    program: String,
    player: String,
    /// In the order of [`Keys::NAMED`].
    actions: [String; Keys::NAMED.len()],
    opening: String,
    allows_network: bool,
    copied: Option<&'static str>,
    pub wants_to_browse: bool,
}

impl GameDialog {
    /// `last` is what was typed before, in this sitting.
    pub(super) fn new(engine: Option<GameEngine>, last: Option<&GameRequest>) -> Self {
        let program = engine.and_then(found_program).unwrap_or_default();
        let steps = last.into_iter().flat_map(|last| &last.entrance.steps);
        let opening = Script::of_keys(steps.copied(), 1.0);
        let opening = if opening.frames() > 0 { opening.to_text(1.0) } else { String::new() };
        let mut dialog =
            Self { engine, uses_its_engine: engine.is_some(), program, opening, ..Self::default() };
        match last.map(|last| &last.command) {
            Some(GameCommand::Line(line)) => {
                dialog.uses_its_engine = false;
                dialog.line.clone_from(line);
            }
            Some(GameCommand::Engine(choices)) => {
                dialog.program = choices.program.clone().unwrap_or(dialog.program);
                dialog.allows_network = choices.allows_network;
                dialog.player = choices.player.clone().unwrap_or_default();
                dialog.actions = Keys::NAMED.map(|(key, _)| {
                    let name =
                        choices.actions.iter().find_map(|action| action.strip_prefix(key)?.strip_prefix('='));
                    name.unwrap_or_default().to_owned()
                });
            }
            None => {}
        }
        dialog
    }

    pub(super) fn request(&self, patience: Duration) -> GameRequest {
        GameRequest::new(self.command(), patience, self.opening().unwrap_or_default().as_an_entrance())
    }

    fn opening(&self) -> Result<Script> {
        Script::parse(if self.uses_its_engine { &self.opening } else { "" }, 1.0)
    }

    fn command(&self) -> GameCommand {
        if !self.uses_its_engine {
            return GameCommand::Line(self.line.trim().to_owned());
        }
        let named = Keys::NAMED.iter().zip(&self.actions).filter(|(_, name)| !name.trim().is_empty());
        GameCommand::Engine(GameChoices {
            engine: self.engine,
            program: Some(self.program.trim().trim_matches('"').to_owned()),
            player: Some(self.player.trim().to_owned()).filter(|player| !player.is_empty()),
            actions: named.map(|((key, _), name)| format!("{key}={}", name.trim())).collect(),
            allows_network: self.allows_network,
        })
    }

    pub(super) fn show(&mut self, context: &Context) -> Decision {
        let modal = Modal::new(Id::unique("game")).show(context, |ui| {
            ui.set_width(460.0);
            ui.heading("Play my own game");
            hint(ui, "Your game moves the body, and tileprobe draws, judges, measures and hunts it.");
            ui.add_space(4.0);
            if let Some(engine) = self.engine {
                ui.horizontal(|ui| {
                    ui.radio_value(
                        &mut self.uses_its_engine,
                        true,
                        format!("With {}", engine.program_name()),
                    );
                    ui.radio_value(&mut self.uses_its_engine, false, "With a command");
                });
            }
            let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
            let field = if self.uses_its_engine { self.engine_fields(ui) } else { self.command_fields(ui) };
            if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
                field.request_focus();
            }
            ui.add_space(6.0);
            let program = if self.uses_its_engine { &self.program } else { &self.line };
            let is_unready = program.trim().is_empty() || self.opening().is_err();
            match Decision::from_buttons(ui, "Start the game") {
                Decision::Save if is_unready => Decision::NotYet,
                Decision::NotYet if is_entered && !is_unready => Decision::Save,
                decision => decision,
            }
        });
        if modal.should_close() { Decision::Cancel } else { modal.inner }
    }

    fn engine_fields(&mut self, ui: &mut Ui) -> egui::Response {
        let engine = self.engine.unwrap_or_default();
        let label = ui.label(match engine {
            GameEngine::Godot => "The Godot program, 4.3 or later",
            GameEngine::Love => "The LÖVE program, version 11",
            GameEngine::Phaser => "Chromium, Chrome or Edge",
            GameEngine::Pygame => "The Python that has pygame, 3.10 or later",
        });
        let [player_hint, key_hint] = if engine == GameEngine::Godot {
            ["A node, or a res:// scene", "An action or a key"]
        } else {
            ["Its name", "A key"]
        };
        let row = ui.horizontal(|ui| {
            let editor = TextEdit::singleline(&mut self.program).hint_text("None was found on PATH");
            let field = ui.add(editor.desired_width(ui.available_width() - 84.0)).labelled_by(label.id);
            self.wants_to_browse = ui.button("Browse…").clicked();
            field
        });
        let field = row.inner;
        hint(ui, "It plays a private copy of the project. Nothing of yours is changed.");
        let label = ui.label("Keys to play first, as through a menu");
        let editor = TextEdit::singleline(&mut self.opening).hint_text("30; 1 key:Enter; 60");
        ui.add(editor.desired_width(f32::INFINITY)).labelled_by(label.id);
        if let Err(fault) = self.opening() {
            ui.colored_label(ui.visuals().error_fg_color, super::widgets::prose(&fault.to_string()));
        }
        ui.checkbox(&mut self.allows_network, "Let it reach the network")
            .on_hover_text("A search plays it thousands of times, and each could upload a score.");
        ui.collapsing("Correct the player or its input actions", |ui| {
            egui::Grid::new("corrections").num_columns(2).show(ui, |ui| {
                let actions =
                    Keys::NAMED.iter().zip(&mut self.actions).map(|((key, _), name)| (*key, name, key_hint));
                for (name, text, example) in
                    [("player", &mut self.player, player_hint)].into_iter().chain(actions)
                {
                    let label = ui.label(super::widgets::capitalized(name));
                    ui.add(TextEdit::singleline(text).hint_text(example).desired_width(f32::INFINITY))
                        .labelled_by(label.id);
                    ui.end_row();
                }
            });
            hint(ui, "Whatever is left empty is found for you.");
        });
        field
    }

    fn command_fields(&mut self, ui: &mut Ui) -> egui::Response {
        let label = ui.label("The command that starts it");
        let editor =
            TextEdit::singleline(&mut self.line).hint_text("love path/to/game").desired_width(f32::INFINITY);
        let field = ui.add(editor).labelled_by(label.id);
        hint(
            ui,
            format!(
                "It runs in {}, and is not saved.",
                std::env::current_dir().unwrap_or_default().display()
            ),
        );
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.label("Copy the adapter for");
            for (adapter, name) in ADAPTERS {
                if ui.button(name).clicked() {
                    ui.ctx().copy_text(adapter.text());
                    self.copied = Some(name);
                }
            }
        });
        let copied = self.copied.map(|name| format!("Copied the one for {name}. ")).unwrap_or_default();
        hint(ui, format!("{copied}The game needs that one file, whose first lines say where it goes."));
        field
    }
}

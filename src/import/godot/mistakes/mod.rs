//! Set-ups that Godot accepts and that do not do what they look as if they did.
//!
//! A script may mend any of them as the game starts, so one that may do so silences the finding.

mod lifts;
mod shapes;
mod signals;

use crate::map::FilterTable;
use std::sync::LazyLock;

use glam::Vec2;
use regex::Regex;

pub(super) use lifts::hold_back_what_carries_nobody;

use super::loader::Loader;
use super::numbers::ScriptNumbers;
use super::poses::Pose;
use super::project;
use super::tree::{ROOT, Tree};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::files;

/// A scene, as each kind of mistake looks at it.
pub(super) struct SetUp<'a, 'b> {
    pub loader: &'a mut Loader<'b>,
    pub tree: &'a Tree,
    pub poses: &'a [Pose],
    pub player: Option<usize>,
}

impl SetUp<'_, '_> {
    pub(super) fn name_the_mistakes(&mut self) {
        for node in 0..self.tree.nodes.len() {
            self.bodies_without_shapes(node);
            self.shapes_without_bodies(node);
            self.scaled_rigid_bodies(node);
            self.signals_that_never_come(node);
        }
        self.autoloads_in_the_wrong_case();
    }

    fn name_of(&self, node: usize) -> String {
        quoted(&self.tree.path_of(node))
    }

    fn place_of(&self, node: usize) -> Vec2 {
        self.poses[node].world_from_node.translation
    }

    /// At the property's line, or else at the heading that leaves it at its default.
    fn finding(&self, code: Code, node: usize, key: &str, message: String) -> Diagnostic {
        let record = &self.tree.nodes[node].record;
        let finding = match record.get(key) {
            Some(stored) => stored.finding(code, message),
            None => record.finding(code, message),
        };
        finding.at(self.place_of(node))
    }

    /// Whether the scripts of any of these nodes have a line that matches.
    fn is_scripted(&mut self, nodes: impl IntoIterator<Item = usize>, pattern: &Regex) -> bool {
        nodes.into_iter().any(|node| {
            let record = &self.tree.nodes[node].record;
            let has_it = |loader: &mut Loader<'_>| {
                ScriptNumbers::of_node(loader, record).lines().any(|line| pattern.is_match(line))
            };
            record.get("script").is_some() && self.loader.script_fact(record, pattern.as_str(), has_it)
        })
    }

    /// The node, those just below it, and those above it within its own scene and the next.
    fn around(&self, node: usize) -> Vec<usize> {
        let above = self.tree.lineage(node).take(3).chain([ROOT]);
        above.chain(self.tree.nodes[node].children.iter().copied().take(32)).collect()
    }

    fn layers_in_words(&self, bits: u32) -> String {
        let name_of = |number| Some((number, self.loader.project().name_of_layer(number)?.to_owned()));
        FilterTable::layers_in_words(&FilterTable::numbers_in(bits).filter_map(name_of).collect(), bits)
    }

    /// Whether a script may put the player somewhere else as the level begins.
    pub(super) fn may_move_the_player(&mut self) -> bool {
        static OF_A_LEVEL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)(player|hero)\w*\x22?\)?\.(global_?)?position\s*=[^=]"));
        let Some(player) = self.player else { return false };
        let record = &self.tree.nodes[player].record;
        let moves_itself = self.loader.script_fact(record, "moves itself when ready", |loader| {
            ScriptNumbers::of_node(loader, record)
                .when_ready()
                .iter()
                .any(|line| line.contains("position = "))
        });
        let managers = self.tree.nodes[ROOT]
            .children
            .iter()
            .filter(|child| self.tree.nodes[**child].type_name == "Node");
        moves_itself
            || self.is_scripted(self.tree.lineage(player).skip(1).chain(managers.copied()), &OF_A_LEVEL)
    }

    fn autoloads_in_the_wrong_case(&mut self) {
        let holder = self.loader.root.join(project::FILE_NAME);
        let autoloads: Vec<(String, usize)> = self.loader.project().autoloads().collect();
        for (written, line) in autoloads {
            let Some(path) = written.trim_start_matches('*').strip_prefix("res://") else { continue };
            let found = files::find(self.loader.intake.files, &holder, path);
            if !found.exists {
                continue;
            }
            let Some(flaw) = found.flaw else { continue };
            let message = format!(
                "the autoload's path {} {flaw}, so Godot on Linux and an exported game cannot load it; write `res://{}`",
                quoted(path),
                self.loader.name_of(&found.path)
            );
            self.loader
                .intake
                .warn(Diagnostic::new(Code::UnportablePath, message).in_file(&holder).on_line(line));
        }
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests use every pattern")
}

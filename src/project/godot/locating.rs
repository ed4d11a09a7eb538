//! Finds each of a game's numbers in its files. One that is not written as a number, or that its code sets, is left out,
//! since no edit of that place would change it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use tree_sitter::{Node, Tree};

use super::hooks::parsed;
use crate::import::{PropertyHolder, PropertyLine, line_of_a_property};
use crate::source::{ToldTunable, Tunable, TunableKind, WrittenNumber};

const PROJECT_FILE: &str = "project.godot";

struct NumberLocator {
    folder: PathBuf,
    scripts: Arc<BTreeMap<String, String>>,
    texts: BTreeMap<String, Option<Arc<str>>>,
    trees: BTreeMap<String, Option<Tree>>,
}

pub(super) fn located(
    folder: PathBuf,
    scripts: Arc<BTreeMap<String, String>>,
    told: Vec<ToldTunable>,
) -> Vec<Tunable> {
    let mut locator = NumberLocator { folder, scripts, texts: BTreeMap::new(), trees: BTreeMap::new() };
    let mut tunables: Vec<Tunable> = Vec::new();
    for told in told {
        // Two nodes with one script share its constants.
        let is_listed = |written: &WrittenNumber| {
            let is_there = |own: &WrittenNumber| {
                (&own.file, &own.bytes, &own.around) == (&written.file, &written.bytes, &written.around)
            };
            tunables.iter().any(|own| own.name() == told.name || is_there(&own.written))
        };
        if let Some(written) = locator.place_of(&told).filter(|written| !is_listed(written)) {
            let readers = if told.kind == TunableKind::Constant {
                locator.readers_of(&told.script)
            } else {
                Vec::new()
            };
            tunables.push(Tunable { told, written, readers });
        }
    }
    tunables
}

fn is_near(written: &str, value: f64) -> bool {
    written.replace(['_', ' '], "").parse::<f64>().is_ok_and(|own| (own - value).abs() <= 1e-5 * value.abs())
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn bytes_of_line(text: &str, line: usize) -> Range<usize> {
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    start..start + text[start..].lines().next().unwrap_or_default().len()
}

/// What follows the `=` on that line.
fn value_on(text: &str, line: usize) -> Option<Range<usize>> {
    let bytes = bytes_of_line(text, line);
    let value = text[bytes.clone()].split_once('=')?.1.trim_start();
    Some(bytes.end - value.len()..bytes.end - value.len() + value.trim_end().len())
}

fn line_end_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn declarations(tree: &Tree) -> Vec<Node<'_>> {
    let root = tree.root_node();
    root.named_children(&mut root.walk()).filter(|node| node.child_by_field_name("value").is_some()).collect()
}

fn name_of<'a>(declaration: &Node<'_>, source: &'a str) -> &'a str {
    declaration.child_by_field_name("name").map_or("", |name| &source[name.byte_range()])
}

fn is_assigned_in(tree: &Tree, source: &str, name: &str) -> bool {
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        let target =
            if node.kind().ends_with("assignment") { node.child_by_field_name("left") } else { None };
        if target.is_some_and(|target| source[target.byte_range()].trim_start_matches("self.") == name) {
            return true;
        }
        waiting.extend(node.named_children(&mut node.walk()));
    }
    false
}

impl NumberLocator {
    fn text_of(&mut self, file: &str) -> Option<Arc<str>> {
        let read = || match self.scripts.get(file) {
            Some(script) => Some(script.as_str().into()),
            None => std::fs::read_to_string(self.folder.join(file)).ok().map(Arc::from),
        };
        self.texts.entry(file.to_owned()).or_insert_with(read).clone()
    }

    fn tree_of(&mut self, script: &str) -> Option<Tree> {
        let source = self.scripts.get(script)?;
        self.trees.entry(script.to_owned()).or_insert_with(|| parsed(source)).clone()
    }

    fn place_of(&mut self, told: &ToldTunable) -> Option<WrittenNumber> {
        match told.kind {
            TunableKind::Constant | TunableKind::Variable => self.in_its_script(told),
            TunableKind::Setting => self.in_the_project(told),
            TunableKind::Export | TunableKind::Property => {
                let mut places = self.in_its_scenes(told);
                match places.iter().position(|place| !place.bytes.is_empty()) {
                    Some(at) => Some(places.swap_remove(at))
                        .filter(|own| is_near(&own.text[own.bytes.clone()], told.value)),
                    None if told.kind == TunableKind::Export => self.in_its_script(told),
                    None if self.is_set_by_code(told) => None,
                    None => places.pop(),
                }
            }
        }
    }

    fn is_set_by_code(&mut self, told: &ToldTunable) -> bool {
        let script = told.player.trim_start_matches("res://");
        let source = self.text_of(script).unwrap_or_default();
        self.tree_of(script).is_some_and(|tree| is_assigned_in(&tree, &source, &told.member))
    }

    fn in_its_script(&mut self, told: &ToldTunable) -> Option<WrittenNumber> {
        let text = self.text_of(&told.script)?;
        let tree = self.tree_of(&told.script)?;
        let declaration = declarations(&tree).into_iter().find(|node| name_of(node, &text) == told.member)?;
        let bytes = declaration.child_by_field_name("value")?.byte_range();
        let written = &text[bytes.clone()];
        let is_arithmetic = written.chars().all(|c| c.is_ascii_digit() || "._+-*/() ".contains(c));
        let is_its_number = match told.kind {
            TunableKind::Constant => is_arithmetic || is_near(written, told.value),
            TunableKind::Export => is_near(written, told.value),
            // Any other is a counter or a timer.
            _ => {
                is_near(written, told.value)
                    && told.value != 0.0
                    && !is_assigned_in(&tree, &text, &told.member)
            }
        };
        is_its_number.then(|| WrittenNumber {
            file: told.script.clone(),
            text,
            bytes,
            around: Default::default(),
        })
    }

    /// The strongest first.
    fn in_its_scenes(&mut self, told: &ToldTunable) -> Vec<WrittenNumber> {
        let holders = match told.stored.split_once("::") {
            Some((file, id)) => vec![(file, PropertyHolder::SubResource(id))],
            None if !told.stored.is_empty() => vec![(told.stored.as_str(), PropertyHolder::Resource)],
            None => {
                told.scenes.iter().map(|(file, node)| (file.as_str(), PropertyHolder::Node(node))).collect()
            }
        };
        let place_in = |(file, holder): (&str, PropertyHolder<'_>)| {
            let text = self.text_of(file)?;
            let (bytes, before) = match line_of_a_property(&text, holder, &told.member)? {
                PropertyLine::At(line) => (value_on(&text, line)?, String::new()),
                PropertyLine::After(line) => {
                    let end = bytes_of_line(&text, line).end;
                    (end..end, format!("{}{} = ", line_end_of(&text), told.member))
                }
            };
            Some(WrittenNumber { file: file.to_owned(), text, bytes, around: [before, String::new()] })
        };
        holders.into_iter().filter_map(place_in).collect()
    }

    fn in_the_project(&mut self, told: &ToldTunable) -> Option<WrittenNumber> {
        let text = self.text_of(PROJECT_FILE)?;
        let (section, key) = told.member.split_once('/')?;
        let line_that =
            |is_it: &dyn Fn(&str) -> bool| text.lines().position(|line| is_it(line.trim())).map(|at| at + 1);
        let heading = format!("[{section}]");
        let end = line_end_of(&text);
        let own_line = line_that(&|line| line.split_once('=').is_some_and(|(own, _)| own.trim() == key));
        let (bytes, around) = match (own_line, line_that(&|line| line == heading)) {
            (Some(line), _) => (value_on(&text, line)?, Default::default()),
            (None, Some(line)) => {
                let at = bytes_of_line(&text, line).end;
                (at..at, [format!("{end}{key}="), String::new()])
            }
            (None, None) => {
                (text.len()..text.len(), [format!("{end}{heading}{end}{end}{key}="), end.to_owned()])
            }
        };
        Some(WrittenNumber { file: PROJECT_FILE.to_owned(), text, bytes, around })
    }

    /// The other scripts that name one of this one's constants, and have none of that name themselves or reach for another's.
    fn readers_of(&mut self, script: &str) -> Vec<String> {
        let Some((source, tree)) = self.text_of(script).zip(self.tree_of(script)) else { return Vec::new() };
        let constants = declarations(&tree).into_iter().filter(|node| node.kind() == "const_statement");
        let names: Vec<&str> = constants.map(|node| name_of(&node, &source)).collect();
        let reads = |text: &str, name: &str| {
            text.contains(name)
                && words_in(text).any(|word| word == name)
                && (text.contains(&format!(".{name}")) || !text.contains(&format!("const {name}")))
        };
        let others = self.scripts.iter().filter(|(file, _)| *file != script);
        others
            .filter(|(_, text)| names.iter().any(|name| reads(text, name)))
            .map(|(file, _)| file.clone())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::project::patch::patch_for;

    const SCRIPT: &str = "extends CharacterBody2D\r\nconst SPEED = 130.0 # px/s\r\nconst JUMP := -4 * 85\r\nconst DASH = SPEED * 2\r\n@export var grip: float = 0.5\r\n@export_range(0, 9) var jumps = 1\r\nvar lives = 3\r\nvar weight = 2.0\r\nfunc die():\r\n\tlives -= 1\r\n";

    fn tunables() -> Vec<Tunable> {
        let folder = tempfile::tempdir().unwrap();
        let scene = "[gd_scene format=3]\n\n[node name=\"Player\" type=\"CharacterBody2D\"]\njumps = 2\n";
        std::fs::write(folder.path().join("player.tscn"), scene).unwrap();
        std::fs::write(folder.path().join(PROJECT_FILE), "config_version=5\n").unwrap();
        let told = [
            ("SPEED", "constant", 130.0),
            ("JUMP", "constant", -340.0),
            ("DASH", "constant", 260.0),
            ("grip", "export", 0.5),
            ("jumps", "export", 2.0),
            ("lives", "variable", 3.0),
            ("weight", "variable", 2.0),
            ("floor_max_angle", "property", std::f32::consts::FRAC_PI_4.into()),
            ("physics/2d/default_gravity", "setting", 980.0),
        ];
        let told = told.map(|(member, kind, value)| {
            json!({ "name": member.rsplit('/').next(), "member": member, "kind": kind, "value": value,
                "whole": member.to_lowercase().starts_with("jump"), "script": "player.gd", "scenes": [["player.tscn", "."]] })
        });
        let scripts =
            [("player.gd", SCRIPT), ("enemy.gd", "var chase = Player.DASH"), ("bat.gd", "const SPEED = 1")];
        let scripts = scripts.map(|(file, text)| (file.to_owned(), text.to_owned()));
        located(
            folder.path().to_owned(),
            Arc::new(scripts.into()),
            serde_json::from_value(json!(told)).unwrap(),
        )
    }

    #[test]
    fn only_numbers_that_an_edit_would_change_are_listed() {
        let tunables = tunables();
        let places: Vec<String> = tunables
            .iter()
            .map(|own| format!("{} {}:{}", own.name(), own.written.file, own.written.line()))
            .collect();
        let expected = "SPEED player.gd:2, JUMP player.gd:3, grip player.gd:5, jumps player.tscn:4, weight player.gd:8, \
                        floor_max_angle player.tscn:3, default_gravity project.godot:2";
        assert_eq!(places.join(", "), expected);
        assert_eq!(tunables[0].readers, ["enemy.gd"]);
    }

    #[test]
    fn a_patch_changes_only_those_lines() {
        let tuning = [
            ("SPEED", 150.0),
            ("JUMP", -300.0),
            ("jumps", 3.0),
            ("floor_max_angle", 60.0),
            ("default_gravity", 900.0),
        ];
        let patch =
            patch_for(&tuning.map(|(name, value)| (name.to_owned(), value)).into(), &tunables()).unwrap();
        let added: Vec<&str> = patch.split('\n').filter(|line| line.starts_with('+')).collect();
        let expected = [
            "+++ b/player.gd",
            "+const SPEED = 150.0 # px/s\r",
            "+const JUMP := -300\r",
            "+++ b/player.tscn",
            "+floor_max_angle = 1.0471976",
            "+jumps = 3",
            "+++ b/project.godot",
            "+",
            "+[physics]",
            "+",
            "+2d/default_gravity=900.0",
        ];
        assert_eq!(added, expected);
    }
}

//! The named numbers in a node's scripts, and for a player, in its resources and the nodes below it.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use tscn::Value;

use super::arithmetic::{Figure, evaluate};
use super::facts::squashed;
use super::loader::{Loader, resource_in};
use super::record::GodotRecord;
use super::script::SourceCode;
use super::tree::Tree;
use crate::files::has_extension;
use crate::map::Citation;

const MOST_NUMBERS: usize = 2000;

static PROJECT_GRAVITY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(\(float\)\s*)?ProjectSettings\.\w+\(&?"physics/2d/default_gravity"\)(\.AsSingle\(\))?"#)
        .expect("a test uses it")
});

#[derive(Clone)]
pub(super) struct NamedNumber {
    pub value: f32,
    pub citation: Citation,
}

#[derive(Default)]
pub(super) struct ScriptNumbers {
    /// By squashed name. The nearest to the player come first.
    numbers: Vec<(String, NamedNumber)>,
    pub scripts: Vec<Arc<SourceCode>>,
}

impl ScriptNumbers {
    pub(super) fn of_node(loader: &mut Loader<'_>, record: &GodotRecord) -> Self {
        let mut all = Self::default();
        all.add(loader, record, 0.0);
        all
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        self.scripts.iter().flat_map(|script| script.lines()).map(|(_, line)| line)
    }

    /// The value of an expression in its scripts, on a tick of this length.
    pub(super) fn value_of(&self, expression: &str, delta_s: f32) -> Option<f32> {
        let known = |name: &str| {
            let own = self
                .numbers
                .iter()
                .find(|(_, number)| number.citation.name == name)
                .map(|(_, number)| number.value);
            Some(Figure::fractional(if name.ends_with("delta") { delta_s } else { own? }.into()))
        };
        Some(evaluate(expression, &known)?.value as f32)
    }

    /// The lines of `_ready`.
    pub(super) fn when_ready(&self) -> Vec<&str> {
        let from_ready = self.lines().skip_while(|line| !line.starts_with("func _ready(")).skip(1);
        from_ready.filter(|line| !line.is_empty()).take_while(|line| line.starts_with([' ', '\t'])).collect()
    }

    /// Whether `_ready` has this text, under no condition.
    pub(super) fn does_when_ready(&self, text: &str) -> bool {
        let body = self.when_ready();
        let indent = |line: &str| line.len() - line.trim_start().len();
        body.iter().any(|line| {
            line.contains(text) && indent(line) == indent(body[0]) && !line.trim_start().starts_with("if ")
        })
    }

    pub(super) fn of_player(loader: &mut Loader<'_>, tree: &Tree, player: usize, gravity: f32) -> Self {
        let mut all = Self::default();
        for node in tree.family(player).into_iter().map(|node| &tree.nodes[node]) {
            if node.type_name == "Timer" {
                let timer = NamedNumber {
                    value: node.record.number("wait_time", 1.0).unwrap_or(1.0),
                    citation: node.record.citation("wait_time"),
                };
                all.numbers.extend(
                    node.record.get("wait_time").map(|_| (format!("timer{}", squashed(&node.name)), timer)),
                );
            }
            // A gun or a camera below the player has a speed of its own.
            let is_of_its_movement = std::ptr::eq(node, &tree.nodes[player])
                || (node.type_name == "Node"
                    && !["gun", "weapon", "cam", "dash", "climb", "swim", "roll", "slide"]
                        .iter()
                        .any(|word| squashed(&node.name).contains(word)));
            if is_of_its_movement && node.record.get("script").is_some() {
                let scripts = all.add(loader, &node.record, gravity);
                for resource in resources_of(loader, &node.record, &scripts) {
                    all.add(loader, &resource, gravity);
                }
            }
        }
        all
    }

    /// The first of these names that is given a value other than 0, which is what a running variable starts at.
    pub(super) fn named(&self, names: &[&str]) -> Option<NamedNumber> {
        let number_named = |name: &&str| {
            let wanted = squashed(name);
            self.numbers.iter().find(|(own, number)| *own == wanted && number.value != 0.0)
        };
        names
            .iter()
            .find_map(number_named)
            .map(|(_, number)| NamedNumber { value: number.value.abs(), ..number.clone() })
    }

    /// The factor in `velocity.y *= 0.6`, just below a test for a key that was let go.
    pub(super) fn factor_on_release(&self) -> Option<NamedNumber> {
        self.scripts.iter().find_map(|script| {
            let lines: Vec<_> = script.lines().filter(|(_, text)| !text.is_empty()).collect();
            lines.windows(2).find_map(|pair| {
                let (line, text) = pair[1];
                let written = text.trim().strip_prefix("velocity.y *=")?.trim();
                let known = |name: &str| Some(Figure::fractional(self.named(&[name])?.value.into()));
                let value = evaluate(written, &known)?.value as f32;
                let citation =
                    Citation { file: script.path.clone(), line: Some(line), name: text.trim().to_owned() };
                let is_on_release = pair[0].1.contains("just_released");
                (is_on_release && (0.0..1.0).contains(&value)).then_some(NamedNumber { value, citation })
            })
        })
    }

    /// The lines of code that name it, other than to declare it.
    pub(super) fn uses_of<'a>(&'a self, number: &'a NamedNumber) -> impl Iterator<Item = &'a str> {
        self.lines().filter(|line| {
            line.starts_with([' ', '\t'])
                && line
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .any(|word| word == number.citation.name)
        })
    }

    /// Gives the record's scripts.
    fn add(&mut self, loader: &mut Loader<'_>, record: &GodotRecord, gravity: f32) -> Vec<Arc<SourceCode>> {
        let scripts = loader.scripts_of(record);
        let mut own: Vec<(Figure, Citation)> = Vec::new();
        // What a scene stores replaces what the script starts a variable at.
        for stored in record.starting_with("") {
            match stored.value {
                Value::Num(number) => own.push((Figure::fractional(*number), stored.citation())),
                Value::Ident(word) if word == "true" || word == "false" => {
                    own.push((Figure::fractional(f64::from(word == "true")), stored.citation()))
                }
                _ => {}
            }
        }
        for script in &scripts {
            for declaration in script.declarations().take(MOST_NUMBERS) {
                let known = |name: &str| {
                    own.iter().find(|(_, citation)| citation.name == name).map(|(figure, _)| *figure)
                };
                let expression = PROJECT_GRAVITY.replace(declaration.expression, format!("({gravity:?})"));
                let figure = if expression == "true" {
                    Some(Figure::fractional(1.0))
                } else {
                    evaluate(&expression, &known)
                };
                if let Some(figure) = figure
                    && known(declaration.name).is_none()
                {
                    let citation = Citation {
                        file: script.path.clone(),
                        line: Some(declaration.line),
                        name: declaration.name.to_owned(),
                    };
                    own.push((
                        Figure { is_whole: figure.is_whole && !declaration.is_a_float, ..figure },
                        citation,
                    ));
                }
            }
        }
        self.numbers.extend(own.into_iter().map(|(figure, citation)| {
            (squashed(&citation.name), NamedNumber { value: figure.value as f32, citation })
        }));
        self.scripts.extend(scripts.iter().cloned());
        scripts
    }
}

/// Those with a script of their own, which the record holds or its scripts load.
fn resources_of(
    loader: &mut Loader<'_>,
    record: &GodotRecord,
    scripts: &[Arc<SourceCode>],
) -> Vec<GodotRecord> {
    let mut resources = Vec::new();
    for stored in record.starting_with("").into_iter().filter(|stored| stored.key != "script") {
        let is_text = loader
            .target(stored)
            .is_ok_and(|target| target.is_none_or(|target| has_extension(&target.found.path, &["tres"])));
        resources.extend(is_text.then(|| loader.resource(stored).ok()).flatten());
    }
    for script in scripts {
        let loads = script
            .declarations()
            .filter_map(|declaration| declaration.expression.split_once("load(\"")?.1.split('"').next());
        for found in loads.map(|written| loader.find(written, None, &script.path)).collect::<Vec<_>>() {
            if found.exists && has_extension(&found.path, &["tres"]) {
                resources.extend(loader.text_file(&found.path).and_then(|file| resource_in(&file)).ok());
            }
        }
    }
    resources
        .into_iter()
        .map(|resource| resource.record)
        .filter(|record| record.get("script").is_some())
        .collect()
}

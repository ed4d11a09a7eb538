//! Points a script's calls to the clock, the dice and the network at the adapter, and tells it of each statement that
//! could move the player. Every line keeps its number.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use tree_sitter::{Node, Parser, Tree};

const HOOKS: &str = "preload(\"res://tileprobe_adapter.gd\").TpHooks";
const MOVES: &str = "preload(\"res://tileprobe_adapter.gd\").TpMoves";

/// A singleton's or a class's own method, and the hook that takes its place.
const REPLACED: [(&str, &str, &str); 14] = [
    ("Time", "get_ticks_msec", "get_ticks_msec"),
    ("Time", "get_ticks_usec", "get_ticks_usec"),
    ("Time", "get_unix_time_from_system", "get_unix_time_from_system"),
    ("Engine", "get_physics_frames", "frames"),
    ("Engine", "get_process_frames", "frames"),
    ("Engine", "get_frames_drawn", "frames"),
    ("RandomNumberGenerator", "new", "new_dice"),
    ("ResourceLoader", "load_threaded_get_status", "load_threaded_get_status"),
    ("Input", "parse_input_event", "parse_input_event"),
    ("OS", "shell_open", "shell_open"),
    ("FileAccess", "open", "open_a_file"),
    ("FileAccess", "file_exists", "file_exists"),
    ("FileAccess", "get_file_as_string", "get_file_as_string"),
    ("FileAccess", "get_file_as_bytes", "get_file_as_bytes"),
];
/// Each hook of this name takes the object that it was called on, which may be `self` unsaid.
const OF_A_NODE: [&str; 7] = [
    "move_and_slide",
    "move_and_collide",
    "is_on_screen",
    "tween_property",
    "get_mouse_position",
    "get_global_mouse_position",
    "get_local_mouse_position",
];
const OF_THE_TREE: [&str; 2] = ["create_timer", "quit"];
/// The first argument of each says where to connect to, or what to run.
const REACHING_OUT: [&str; 6] = [
    "connect_to_host",
    "connect_to_url",
    "create_client",
    "set_dest_address",
    "resolve_hostname",
    "resolve_hostname_queue_item",
];
const STARTING_A_PROGRAM: [&str; 3] = ["execute", "execute_with_pipe", "create_process"];

const MOVED_PROPERTIES: [&str; 6] =
    ["position", "global_position", "transform", "global_transform", "velocity", "linear_velocity"];
const MOVING_METHODS: [&str; 17] = [
    "set",
    "set_indexed",
    "set_position",
    "set_global_position",
    "set_transform",
    "set_global_transform",
    "set_velocity",
    "set_linear_velocity",
    "set_axis_velocity",
    "translate",
    "global_translate",
    "move_local_x",
    "move_local_y",
    "apply_floor_snap",
    "reparent",
    "apply_impulse",
    "apply_central_impulse",
];

/// How far a script is hooked.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) enum Hooking {
    #[default]
    CallsAndStatements,
    /// For one that did not compile with more. These keep the game offline, so they are never left out.
    Calls,
}

static OWN_FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"func\s+({}|randomize)\s*\(", OF_A_NODE.join("|"))).expect("the pattern is sound")
});
static BUILT_IN_SCRIPT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)script/source = "((?:[^"\\]|\\.)*)""#).expect("the pattern is sound"));

/// The names among ours that this script defines. A call by one of those may be the game's own, and is left alone.
pub(super) fn own_functions_in(source: &str) -> impl Iterator<Item = String> {
    OWN_FUNCTION.captures_iter(source).map(|found| found[1].to_owned())
}

/// The same for the scripts that are built into a scene or a resource.
pub(super) fn hooked_scene(text: &str, own_functions: &BTreeSet<String>, hooking: Hooking) -> String {
    let rewrite = |found: &Captures<'_>| {
        let source = found[1].replace("\\\\", "\0").replace("\\\"", "\"").replace('\0', "\\");
        format!(
            "script/source = \"{}\"",
            hooked(&source, own_functions, hooking).replace('\\', "\\\\").replace('"', "\\\"")
        )
    };
    BUILT_IN_SCRIPT.replace_all(text, rewrite).into_owned()
}

pub(super) fn parsed(source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_gdscript::LANGUAGE.into()).ok()?;
    parser.parse(source, None)
}

pub(super) fn hooked(source: &str, own_functions: &BTreeSet<String>, hooking: Hooking) -> String {
    let Some(tree) = parsed(source) else { return source.to_owned() };
    // Where the parser has lost its way, what it takes for a statement may be none.
    let hooks_statements = hooking == Hooking::CallsAndStatements && !tree.root_node().has_error();
    let mut hooker = HookPlacer { source, own_functions, edits: Vec::new() };
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        if matches!(node.kind(), "call" | "attribute_call") && !node.has_error() {
            hooker.look_at(node);
        } else if hooks_statements && node.kind() == "expression_statement" {
            hooker.surround_if_it_may_move(node);
        }
        waiting.extend(node.named_children(&mut node.walk()));
    }
    // Of two that begin together, the later call in a chain is the outer.
    hooker.edits.sort_by_key(|edit| (edit.range.start, edit.range.end, std::cmp::Reverse(edit.call_end)));
    let mut text = String::new();
    let mut copied_to = 0;
    for ScriptEdit { range, replacement, .. } in hooker.edits {
        text += source.get(copied_to..range.start).unwrap_or_default();
        text += &replacement;
        copied_to = range.end;
    }
    text + &source[copied_to..]
}

#[cfg(fuzzing)]
pub(crate) fn hooked_alone(source: &str) -> String {
    hooked(source, &own_functions_in(source).collect(), Hooking::default())
}

struct ScriptEdit {
    range: Range<usize>,
    replacement: String,
    call_end: usize,
}

struct HookPlacer<'a> {
    source: &'a str,
    own_functions: &'a BTreeSet<String>,
    edits: Vec<ScriptEdit>,
}

impl HookPlacer<'_> {
    fn surround_if_it_may_move(&mut self, statement: Node<'_>) {
        if !statement.named_child(0).is_some_and(|expression| self.may_move(expression)) {
            return;
        }
        let Range { start, end } = statement.byte_range();
        // `call_end` puts these outside any call's hook that begins or ends at the same place.
        self.edits.push(ScriptEdit {
            range: start..start,
            replacement: format!("{MOVES}.before(); "),
            call_end: usize::MAX,
        });
        self.edits.push(ScriptEdit {
            range: end..end,
            replacement: format!("; {MOVES}.after()"),
            call_end: 0,
        });
    }

    fn may_move(&self, expression: Node<'_>) -> bool {
        let text = |node: Node<'_>| &self.source[node.byte_range()];
        // What other code does while this waits must not be put down to it.
        let mut words = text(expression).split(|c: char| !c.is_alphanumeric() && c != '_');
        if words.any(|word| matches!(word, "await" | "func")) {
            return false;
        }
        let last_link = match expression.kind() {
            "attribute" => expression.named_children(&mut expression.walk()).last(),
            _ => Some(expression),
        };
        match (expression.child_by_field_name("left"), last_link) {
            (Some(target), _) if expression.kind().ends_with("assignment") => {
                text(target).split(['.', '[']).any(|part| MOVED_PROPERTIES.contains(&part.trim()))
            }
            (_, Some(call)) if call.kind().ends_with("call") => {
                call.named_child(0).is_some_and(|name| MOVING_METHODS.contains(&text(name)))
            }
            _ => false,
        }
    }

    fn look_at(&mut self, call: Node<'_>) -> Option<()> {
        let name = &self.source[call.named_child(0)?.byte_range()];
        let arguments = call.child_by_field_name("arguments")?;
        let first_argument = arguments.named_children(&mut call.walk()).find(|node| !node.is_extra());
        let mut earlier = std::iter::successors(call.prev_sibling(), Node::prev_sibling);
        let dot =
            if call.kind() == "attribute_call" { earlier.find(|node| node.kind() == ".") } else { None };
        let start = if dot.is_some() { call.parent()?.start_byte() } else { call.start_byte() };
        let receiver = dot.map_or("", |dot| self.source[start..dot.start_byte()].trim());
        let opening = dot.map_or(start, |dot| dot.start_byte())..arguments.start_byte() + 1;
        let comma = if first_argument.is_some() { ", " } else { "" };
        let mut edit = |range: Range<usize>, mut replacement: String| {
            // They end up within the call's brackets, where a line may end.
            replacement.extend(self.source[range.clone()].matches('\n'));
            self.edits.push(ScriptEdit { range, replacement, call_end: call.end_byte() });
        };

        let is_ours = !self.own_functions.contains(name) && receiver != "super";
        let is_on_the_tree = receiver.ends_with("get_tree()") || receiver.trim_start_matches('_') == "tree";
        let is_on_a_node = is_ours && OF_A_NODE.contains(&name);
        if let Some((.., hook)) = REPLACED.iter().find(|(owner, own, _)| (*owner, *own) == (receiver, name)) {
            edit(start..opening.end, format!("{HOOKS}.{hook}("));
        } else if REACHING_OUT.contains(&name) || (receiver == "OS" && STARTING_A_PROGRAM.contains(&name)) {
            let Range { start, end } = first_argument?.byte_range();
            edit(start..start, format!("{HOOKS}.nowhere("));
            edit(end..end, ")".to_owned());
        } else if dot.is_none() && is_on_a_node {
            edit(opening, format!("{HOOKS}.{name}(self{comma}"));
        } else if dot.is_none() && is_ours && name == "randomize" {
            edit(opening, format!("{HOOKS}.reseed("));
        } else if is_on_a_node || (is_on_the_tree && OF_THE_TREE.contains(&name)) {
            edit(start..start, format!("{HOOKS}.{name}("));
            edit(opening, comma.to_owned());
        } else if is_ours && name == "randomize" && first_argument.is_none() {
            edit(start..start, format!("{HOOKS}.reseed("));
            edit(opening, String::new());
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_a_function(body: &str) -> String {
        let source = format!("extends Node\nfunc f():\n\t{body}\n");
        let own = own_functions_in(&source).collect();
        let hooked = hooked(&source, &own, Hooking::default()).replace(HOOKS, "H").replace(MOVES, "M");
        hooked.split_once('\t').unwrap().1.trim_end().to_owned()
    }

    #[test]
    fn each_statement_that_may_move_the_player_is_surrounded_on_its_own_lines() {
        for (written, expected) in [
            ("position.x += 22 # A dash.", "M.before(); position.x += 22; M.after() # A dash."),
            ("if a: body.velocity = b; c()", "if a: M.before(); body.velocity = b; M.after(); c()"),
            ("owner.translate(\n\t\tby)", "M.before(); owner.translate(\n\t\tby); M.after()"),
            ("velocity.y = Time.get_ticks_msec()", "M.before(); velocity.y = H.get_ticks_msec(); M.after()"),
            ("create_tween().tween_property(a, p, v, 1)", "H.tween_property(create_tween(), a, p, v, 1)"),
        ] {
            assert_eq!(in_a_function(written), expected);
        }
        for written in
            ["var velocity = a", "last_position = position", "position = await a", "position = = ("]
        {
            assert_eq!(in_a_function(written), written);
        }
    }

    #[test]
    fn calls_are_hooked_however_they_are_written() {
        for (written, expected) in [
            ("move_and_slide()", "H.move_and_slide(self)"),
            ("var hit := $A/B.move_and_collide(v * d)", "var hit := H.move_and_collide($A/B, v * d)"),
            ("if owner.body.move_and_slide(): pass", "if H.move_and_slide(owner.body): pass"),
            ("await get_tree().create_timer(1.0).timeout", "await H.create_timer(get_tree(), 1.0).timeout"),
            ("x = Time.get_ticks_msec() - t", "x = H.get_ticks_msec() - t"),
            ("body.\\\n\t\tmove_and_slide()", "H.move_and_slide(body\n)"),
            ("rng.randomize(); randomize()", "H.reseed(rng); H.reseed()"),
            ("RandomNumberGenerator.new().randomize()", "H.reseed(H.new_dice())"),
            ("peer.connect_to_host(\n\t\ta + b, 80)", "peer.connect_to_host(\n\t\tH.nowhere(a + b), 80)"),
            ("x = a + b.move_and_collide(v).get_depth()", "x = a + H.move_and_collide(b, v).get_depth()"),
        ] {
            assert_eq!(in_a_function(written), expected);
        }
    }

    #[test]
    fn text_comments_and_the_games_own_functions_are_left_alone() {
        for written in [
            "print(\"move_and_slide()\") # randomize()",
            "menu.quit(); command.execute(\"up\"); super.move_and_slide()",
            "deck.randomize()\nfunc randomize(): pass",
        ] {
            assert_eq!(in_a_function(written), written);
        }
    }

    #[test]
    fn a_script_in_a_scene_keeps_its_quoting() {
        let scene =
            "script/source = \"extends Node\nfunc f():\n\tprint(\\\"a\\\\n\\\")\n\trandomize()\n\"\nx = 1";
        let quoted_hooks = HOOKS.replace('"', "\\\"");
        assert_eq!(
            hooked_scene(scene, &BTreeSet::new(), Hooking::default()),
            scene.replace("randomize", &format!("{quoted_hooks}.reseed"))
        );
    }
}

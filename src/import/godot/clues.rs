//! What shows that a body is the player, and that a node is where it starts.

use super::facts::squashed;
use super::loader::Loader;
use super::node::SceneNode;
use super::tree::Tree;

const PLAYER_WORDS: [&str; 5] = ["player", "hero", "playable", "jogador", "jugador"];
/// With one of these, a name is of something that is the player's, or is aimed at it.
const OTHER_WORDS: [&str; 7] = ["bullet", "projectile", "enemy", "npc", "dead", "ghost", "shot"];

/// At or below `top`, with how strong the evidence is. Of two that are alike, the first.
pub(super) fn likeliest(loader: &mut Loader<'_>, tree: &Tree, top: usize) -> Option<(usize, u32)> {
    let bodies = tree.family(top).into_iter().filter(|node| tree.nodes[*node].is_a_free_body());
    bodies
        .rev()
        .map(|node| (node, evidence(loader, tree, node)))
        .filter(|(_, evidence)| *evidence > 0)
        .max_by_key(|(_, evidence)| *evidence)
}

pub(super) fn names_the_player(name: &str) -> bool {
    let name = squashed(name);
    PLAYER_WORDS.iter().any(|word| name.contains(word)) && !OTHER_WORDS.iter().any(|word| name.contains(word))
}

fn is_named_as_the_player(node: &SceneNode) -> bool {
    [&node.name].into_iter().chain(&node.scenes).chain(&node.groups).any(|name| names_the_player(name))
}

fn evidence(loader: &mut Loader<'_>, tree: &Tree, body: usize) -> u32 {
    let node = &tree.nodes[body];
    let parent = node.parent.map(|parent| &tree.nodes[parent]);
    let reads_the_keys = loader.script_fact(&node.record, "reads the keys", |loader| {
        loader.script_of(&node.record).is_some_and(|script| {
            script.has("Input.") && (script.has("move_and_slide") || script.has("MoveAndSlide"))
        })
    });
    let clues = [
        (8, is_named_as_the_player(node)),
        (4, reads_the_keys),
        (4, loader.script_name(&node.record).is_some_and(|name| names_the_player(&name))),
        (2, node.children.iter().any(|child| tree.nodes[*child].type_name == "Camera2D")),
        (1, parent.is_some_and(|parent| names_the_player(&parent.name) && !parent.is_a_free_body())),
    ];
    clues.iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum()
}

pub(super) fn spawn_marker(tree: &Tree) -> Option<usize> {
    const NAMES: [&str; 9] = [
        "spawnpoint",
        "spawn",
        "startposition",
        "startpos",
        "startpoint",
        "spawnposition",
        "levelstart",
        "startmarker",
        "start",
    ];
    let rank = |node: &SceneNode| {
        let name = squashed(&node.name).replace("marker", "");
        let is_the_players = names_the_player(&name)
            && (name == "player" || ["spawn", "start", "pos"].iter().any(|word| name.contains(word)));
        let may_mark = node.type_name.ends_with("2D") && !node.type_name.starts_with("Audio");
        if !may_mark {
            return None;
        }
        if is_the_players { Some(0) } else { NAMES.iter().position(|known| *known == name).map(|at| at + 1) }
    };
    (1..tree.nodes.len())
        .filter_map(|node| Some((rank(&tree.nodes[node])?, node)))
        .min()
        .map(|(_, node)| node)
}

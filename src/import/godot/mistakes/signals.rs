//! Masks that miss, and signals that are connected and never come.

use std::sync::LazyLock;

use regex::Regex;

use super::{SetUp, pattern};
use crate::diagnostic::Code;
use crate::import::godot::clues::names_the_player;
use crate::import::godot::facts::squashed;
use crate::import::godot::numbers::ScriptNumbers;

/// Only a player is meant to set these off.
const PLAYERS_WORDS: [&str; 10] =
    ["coin", "exit", "goal", "pickup", "collect", "checkpoint", "finish", "portal", "gem", "levelend"];

static SETS_A_MASK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)collision_?mask"));
static SETS_A_LAYER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)collision_?layer"));
static SETS_MONITORING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)monitoring|contact_?monitor|contacts_?reported"));
static CONNECTS_ITSELF: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s+(self\.)?body_entered\.connect"));

impl SetUp<'_, '_> {
    fn bits_of(&self, node: usize, key: &str) -> u32 {
        self.tree.nodes[node].record.whole(key, 1).unwrap_or(1)
    }

    /// `ground` are the layers of all that does not move by itself.
    pub(in crate::import::godot) fn mask_that_misses_the_ground(
        &mut self,
        ground: impl Iterator<Item = (usize, u32)>,
    ) {
        let Some(player) = self.player else { return };
        let mask = self.bits_of(player, "collision_mask");
        let ground: Vec<(usize, u32)> = ground.filter(|(_, bits)| *bits != 0).collect();
        if ground.iter().any(|(_, bits)| bits & mask != 0) {
            return;
        }
        let Some(&(first, bits)) = ground.first() else {
            return;
        };
        if self.is_scripted(self.around(player), &SETS_A_MASK) {
            return;
        }
        let message = format!(
            "the `collision_mask` of {} has {}, and {} is on {}, so the player falls through it; set `collision_mask` to {}",
            self.name_of(player),
            self.layers_in_words(mask),
            self.name_of(first),
            self.layers_in_words(bits),
            mask | bits
        );
        let finding = self.finding(Code::MaskMissesGround, player, "collision_mask", message);
        self.loader.intake.warn(finding);
    }

    pub(super) fn signals_that_never_come(&mut self, node: usize) {
        let own = &self.tree.nodes[node];
        let is_connected = !own.listeners.is_empty();
        let may_listen = matches!(own.type_name.as_str(), "Area2D" | "RigidBody2D");
        let is_off = |key, default| own.record.flag(key, default).is_ok_and(|is_on| !is_on);
        let switch = match own.type_name.as_str() {
            "Area2D" => is_off("monitoring", true).then_some(("monitoring", "true")),
            _ if is_off("contact_monitor", false) => {
                Some(("contact_monitor", "true, and `max_contacts_reported` to 1 or more"))
            }
            _ => own
                .record
                .get("max_contacts_reported")
                .is_none()
                .then_some(("max_contacts_reported", "1 or more")),
        };
        let unseen = self.player.filter(|player| {
            let is_its_own = self.tree.lineage(node).any(|above| above == *player);
            !is_its_own
                && self.bits_of(node, "collision_mask") & self.bits_of(*player, "collision_layer") == 0
        });
        if !may_listen
            || (switch.is_none() && unseen.is_none())
            || !(is_connected || self.is_scripted([node], &CONNECTS_ITSELF))
        {
            return;
        }
        let mut concerned = self.around(node);
        concerned.extend(own.listeners.iter().map(|(listener, _)| *listener));
        let name = self.name_of(node);
        let finding = if let Some((key, value)) = switch {
            if self.is_scripted(concerned, &SETS_MONITORING) || own.record.has_a_track_of(key) {
                return;
            }
            let message = format!(
                "the `body_entered` of {name} is connected, and is never sent; set `{key}` to {value}"
            );
            self.finding(Code::DeadSignal, node, key, message)
        } else if let Some(player) = unseen
            && self.is_for_the_player(node)
        {
            if self.is_scripted(concerned, &SETS_A_MASK)
                || self.is_scripted(self.around(player), &SETS_A_LAYER)
                || own.record.has_a_track_of("collision_mask")
            {
                return;
            }
            let [mask, layer] =
                [self.bits_of(node, "collision_mask"), self.bits_of(player, "collision_layer")];
            let mend = match layer {
                0 => "put the player on a layer".to_owned(),
                _ => format!("set its `collision_mask` to {}", mask | (1 << layer.trailing_zeros())),
            };
            let message = format!(
                "the `collision_mask` of {name} has {}, and the player is on {}, so its `body_entered` never comes for the player; {mend}",
                self.layers_in_words(mask),
                self.layers_in_words(layer)
            );
            self.finding(Code::MaskMissesPlayer, node, "collision_mask", message)
        } else {
            return;
        };
        self.loader.intake.warn(finding);
    }

    /// An area may as well wait for an enemy, a crate or a wall.
    fn is_for_the_player(&mut self, node: usize) -> bool {
        let own = &self.tree.nodes[node];
        let names = [&own.name].into_iter().chain(&own.scenes).map(|name| squashed(name));
        let is_named = names.into_iter().any(|name| PLAYERS_WORDS.iter().any(|word| name.contains(word)));
        let asks_for_the_player = |(listener, method): &(usize, String)| {
            let record = &self.tree.nodes[*listener].record;
            self.loader.script_fact(record, &format!("{method} asks for the player"), |loader| {
                let scripts = ScriptNumbers::of_node(loader, record);
                let heading = format!("func {method}(");
                let mut body = scripts.lines().skip_while(|line| !line.starts_with(&heading)).skip(1);
                // Its first test says whom it is for.
                let test =
                    body.find(|line| !line.is_empty()).filter(|line| line.trim_start().starts_with("if "));
                test.is_some_and(|line| {
                    names_the_player(line)
                        && !line.contains("not ")
                        && !line.contains('!')
                        && !line.contains(" or ")
                })
            })
        };
        is_named || own.listeners.iter().any(asks_for_the_player)
    }
}

//! For a map whose engine has said what blocks. Only what its areas and tiles mean is left to their names.

use std::collections::BTreeMap;

use super::Proposal;
use super::job::LayerJob;
use super::layer_survey::LayerSurvey;
use super::ranked::{Ranked, in_order, reason_for_a_mark};
use crate::diagnostic::{counted, quoted};
use crate::level::rules::marks::{Rank, marks_on};
use crate::level::rules::names::mentions;
use crate::level::rules::vocabulary::{CRATE_WORDS, GATE_WORDS, LEDGE_WORDS, TERRAIN_WORDS};
use crate::level::rules::{AppliesTo, Doubt, Role, Rule, Subject};
use crate::map::fact;
use crate::physics::{Choice, Side};

pub(super) fn propose(surveys: &[LayerSurvey<'_>]) -> Proposal {
    let with = |fact: &str, kind| Rule { property: Some(fact.to_owned()), ..Rule::new(kind) };
    let mut ranked = vec![
        (Rank::Spawn(0), with(fact::PLAYER, Role::Spawn), "It is the player.".to_owned()),
        (
            Rank::Solid,
            Rule { side: Some(Side::Both), ..with(fact::BLOCKS, Role::Solid) },
            "It has a shape on a physics layer in the player's mask.".to_owned(),
        ),
        (
            Rank::Rest,
            Rule { has_shapes: true, on: Some(AppliesTo::Objects), ..with(fact::AREA, Role::Trigger) },
            "Areas are reported when touched, and never block.".to_owned(),
        ),
    ];
    for side in [Side::Top, Side::Bottom, Side::Left, Side::Right] {
        let rule = Rule {
            value: Some(side.word().to_owned()),
            side: Some(side),
            ..with(fact::ONE_WAY, Role::OneWay)
        };
        ranked.push((Rank::OneWay, rule, "Its shapes are one-way.".to_owned()));
    }
    let mut actors = BTreeMap::<&str, usize>::new();
    for survey in surveys {
        let kind = match survey.job {
            LayerJob::Hazard => Some(Role::Hazard),
            LayerJob::Ladder => Some(Role::Ladder),
            _ => None,
        };
        if let Some(kind) = kind
            && survey.is_tiles()
        {
            ranked.push((rank_of(kind), survey.rule(kind), "The layer is named for it.".to_owned()));
        }
        for tile in survey.things.iter().filter(|thing| thing.packed.is_some()) {
            add_marks(&tile.subject, &mut ranked);
        }
        for object in survey.layer.objects().iter().filter(|object| !object.own_shapes().is_empty()) {
            let subject = Subject::object(survey.map, survey.layer, object);
            add_marks(&subject, &mut ranked);
            if is_an_actor_in_the_way(&subject) {
                *actors.entry(subject.class).or_default() += 1;
            }
        }
    }
    let mut doubts = Vec::new();
    for (class, count) in actors {
        let rule = Rule { class: Some(class.to_owned()), ..with(fact::ACTOR, Role::Trigger) };
        let message = format!(
            "only a script knows where {} goes ({}), so it is taken not to block",
            quoted(class),
            counted(count, "node")
        );
        doubts.push(Doubt { about: rule.clone(), reason: message, is_slight: true });
        ranked.push((Rank::Layer, rule, "It is a free body that a script moves.".to_owned()));
    }
    Proposal { rules: in_order(ranked), doubts, ..Proposal::default() }
}

/// Only a hazard adds to what blocks. The other kinds are for what does not.
fn rank_of(kind: Role) -> Rank {
    if kind == Role::Hazard { Rank::Hazard } else { Rank::Target }
}

fn add_marks(subject: &Subject<'_>, ranked: &mut Ranked) {
    let mut marks: Vec<Rule> = marks_on(subject).into_iter().map(|(_, rule)| rule).collect();
    marks.retain(|rule| matches!(rule.kind, Role::Hazard | Role::Ladder | Role::Pickup | Role::Exit));
    // Each copy of a scene has a name of its own, and one rule for the class does for all.
    let by_class: Vec<Role> = marks.iter().filter(|rule| rule.name.is_none()).map(|rule| rule.kind).collect();
    for mut rule in marks.into_iter().filter(|rule| rule.name.is_none() || !by_class.contains(&rule.kind)) {
        rule.on = Some(if subject.object.is_some() { AppliesTo::Objects } else { AppliesTo::Tiles });
        rule.has_shapes = subject.object.is_some();
        let why = reason_for_a_mark(&rule);
        ranked.push((rank_of(rule.kind), rule, why));
    }
}

fn is_an_actor_in_the_way(subject: &Subject<'_>) -> bool {
    let is_scenery = |name: &str| {
        [TERRAIN_WORDS, LEDGE_WORDS, CRATE_WORDS, GATE_WORDS, &["box", "door", "lift", "elevator"]]
            .iter()
            .any(|words| mentions(name, words))
    };
    [fact::ACTOR, fact::BLOCKS].iter().all(|fact| subject.properties.contains_key(*fact))
        && ![subject.name, subject.class].into_iter().any(is_scenery)
}

//! What may be the ground of a map, each with the weight that its names and marks give it.

use super::sections::Cover;
use std::collections::BTreeSet;

use super::job::{LayerJob, flag};
use super::layer_survey::LayerSurvey;
use crate::level::rules::marks::Rank;
use crate::level::rules::names::{ends_in, mentions, same};
use crate::level::rules::vocabulary::{
    CRATE_WORDS, MAIN_WORDS, MATERIAL_WORDS, ORNAMENT_WORDS, OTHERS_WORDS, TERRAIN_WORDS,
};
use crate::level::rules::{AppliesTo, Role, Rule};

/// Weights. A claim above zero is taken unless the play is against it, and one below only if the play needs it.
pub(super) const OUTRIGHT: f32 = 6.0;
pub(super) const NAMED: f32 = 4.0;
pub(super) const LIKELY: f32 = 2.0;
pub(super) const BARELY: f32 = 1.0;
pub(super) const UNLIKELY: f32 = -2.0;
pub(super) const UNNAMED: f32 = -3.0;
pub(super) const LAST_RESORT: f32 = -7.0;

/// The weightiest are tried against each other, and the rest go by their weights.
pub(super) const MOST_TRIED: usize = 24;
/// Ground is built of a few pieces, and scenery of many.
const MANY_TILE_OBJECTS: usize = 60;
const MANY_PICTURES: usize = 15;

pub(super) const FOR_LEDGES: &str = "The layer is named for platforms.";

pub(super) struct Claim<'a> {
    pub survey: &'a LayerSurvey<'a>,
    /// It makes the things solid. A mark's has no layer, and the claim is to those on its own.
    pub rule: Rule,
    pub rank: Rank,
    pub weight: f32,
    /// Why it is the ground, if its weight is above zero.
    pub why: String,
}

impl<'a> Claim<'a> {
    pub(super) fn new(survey: &'a LayerSurvey<'a>, rule: Rule, weight: f32, why: &str) -> Self {
        Self { survey, rule, rank: Rank::WholeLayer, weight, why: why.to_owned() }
    }

    pub(super) fn is_a_mark(&self) -> bool {
        self.rule.layer.is_none()
    }

    /// The rule for just these things.
    pub(super) fn topic(&self) -> Rule {
        let Rule { on, layer, .. } = self.survey.rule(Role::Solid);
        Rule { on: self.rule.on.or(on), layer, ..self.rule.clone() }
    }
}

pub(super) fn bit(at: usize) -> Cover {
    if at < MOST_TRIED { 1 << at } else { 0 }
}

pub(super) fn cover_where(claims: &[Claim<'_>], holds: impl Fn(usize, &Claim<'_>) -> bool) -> Cover {
    let tried = claims.iter().take(MOST_TRIED).enumerate();
    tried.filter(|(at, claim)| holds(*at, claim)).fold(0, |cover, (at, _)| cover | bit(at))
}

/// One for each mark that says that something on this layer is solid.
pub(super) fn of_marks<'a>(survey: &'a LayerSurvey<'a>, all: &[LayerSurvey<'_>]) -> Vec<Claim<'a>> {
    let is_solid = |rule: &&Rule| rule.kind == Role::Solid;
    // Beside another mark of solidity, one that coins and exits have too is only for being touched.
    let is_for_touch = |rule: &Rule| all.iter().any(|other| other.marks_of_targets.contains(rule));
    let mut all_marks = all.iter().flat_map(|other| &other.marks).map(|(_, rule)| rule).filter(is_solid);
    let has_a_plain_mark = all_marks.any(|rule| rule.property.is_some() && !is_for_touch(rule));
    let is_in_front = |other: &&LayerSurvey<'_>| !other.is_backdrop || (survey.is_behind && !other.is_behind);
    let is_ground = |other: &LayerSurvey<'_>| other.marked_solid > 0 || other.job.is_named_as_ground();
    let is_scenery = survey.is_tiles() && survey.is_backdrop && all.iter().filter(is_in_front).any(is_ground);
    let mut claims = Vec::new();
    for (rank, rule) in &survey.marks {
        let is_a_platform =
            !survey.is_tiles() && rule.class.as_ref().is_some_and(|class| same(class, "platform"));
        let weight = match rank {
            // Some games call every piece of ground a `platform`, and others only those that are one-way.
            Rank::OneWay if is_a_platform => UNLIKELY,
            _ if rule.kind != Role::Solid => continue,
            _ if rule.property.is_some() && has_a_plain_mark && is_for_touch(rule) => UNLIKELY,
            _ if is_scenery => UNNAMED,
            _ if survey.is_tiles() && survey.is_backdrop => NAMED,
            Rank::SolidNoun => NAMED,
            _ => OUTRIGHT,
        };
        let rule = Rule { kind: Role::Solid, ..rule.clone() };
        let why = super::ranked::reason_for_a_mark(&rule);
        claims.push(Claim { survey, rule, rank: (*rank).max(Rank::Solid), weight, why });
    }
    claims
}

/// The claim of a tile layer's unmarked tiles.
pub(super) fn of_tiles<'a>(survey: &'a LayerSurvey<'a>, all: &[LayerSurvey<'_>]) -> Option<Claim<'a>> {
    let whole = |weight, why| Some(Claim::new(survey, survey.rule(Role::Solid), weight, why));
    let others_opt_out = all.iter().any(|other| flag(other.layer, &["nocollide"]) == Some(true));
    let (weight, why) = match survey.job {
        LayerJob::Flagged => {
            return whole(OUTRIGHT + LIKELY, "The layer has a property that says it collides.");
        }
        LayerJob::Collision if !survey.is_backdrop => {
            return whole(OUTRIGHT, "The layer is named for collision.");
        }
        LayerJob::Obstacles if !survey.is_backdrop => {
            return whole(NAMED, "The layer is named for collision.");
        }
        _ if survey.marked_solid > 0 => return None,
        LayerJob::Terrain if !survey.is_backdrop => {
            (NAMED, "The layer is named for terrain, and none of its tiles is marked solid.")
        }
        LayerJob::Unknown | LayerJob::Terrain if others_opt_out && !survey.is_behind => {
            (NAMED, "Other layers have `nocollide`, and this one does not.")
        }
        LayerJob::Unknown if survey.is_named_for_ledges() => (BARELY, FOR_LEDGES),
        LayerJob::Unknown | LayerJob::Terrain | LayerJob::Collision => (weight_of_unnamed(survey), ""),
        _ => return None,
    };
    let is_alone = all.iter().filter(|other| other.is_tiles()).count() == 1;
    // On a named or an only layer, a few shapes refine a few of its tiles, and the rest are solid too.
    let are_few_enough = weight < 0.0 && (!is_alone || survey.fills_the_map());
    let goes_by_shapes = survey.has_shapes_for_all_that_blocks() || (are_few_enough && survey.shaped > 0);
    if !goes_by_shapes {
        return whole(weight, why);
    }
    let has_other_ground = all.iter().any(|other| other.marked_solid > 0 || other.job.is_named_as_ground());
    let weight = if weight > 0.0 || has_other_ground { weight } else { weight + NAMED + BARELY };
    let rule = Rule { has_shapes: true, ..survey.rule(Role::Solid) };
    Some(Claim::new(
        survey,
        rule,
        weight,
        "Some of its tiles have collision shapes, so the rest are scenery.",
    ))
}

fn weight_of_unnamed(survey: &LayerSurvey<'_>) -> f32 {
    let name = &survey.layer.name;
    let signs = [
        (survey.is_behind, -2.5),
        (survey.is_backdrop, -0.5),
        (mentions(name, ORNAMENT_WORDS), -2.0),
        (mentions(name, MAIN_WORDS), 1.0),
    ];
    UNNAMED + signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<f32>()
}

/// The claims of an object layer's unmarked objects.
pub(super) fn of_objects<'a>(survey: &'a LayerSurvey<'a>) -> Vec<Claim<'a>> {
    let all = survey.rule(Role::Solid);
    let drawn = Rule { on: Some(AppliesTo::Shapes), ..all.clone() };
    // Where some objects are marked solid, the unmarked tile objects beside them are scenery.
    let unmarked = if survey.marked_solid > 0 { drawn.clone() } else { all.clone() };
    let by_name = "The layer is named for collision or terrain.";
    let (rule, weight, why) = match survey.job {
        LayerJob::Flagged => (all, OUTRIGHT + LIKELY, "The layer has a property that says it collides."),
        _ if survey.is_backdrop => return Vec::new(),
        LayerJob::Terrain if is_of_many_pictures(survey) && survey.shaped > 0 => {
            let why = "Among so many unlike objects, those with collision shapes are the ground.";
            (Rule { has_shapes: true, ..all }, NAMED, why)
        }
        LayerJob::Terrain if is_of_many_pictures(survey) => (all, -BARELY, ""),
        LayerJob::Collision => (unmarked, OUTRIGHT, by_name),
        LayerJob::Obstacles | LayerJob::Terrain => (unmarked, NAMED, by_name),
        LayerJob::Crates => (all, NAMED, "The layer is named for things to push."),
        LayerJob::Unknown if survey.is_named_for_ledges() => (drawn, BARELY, FOR_LEDGES),
        LayerJob::Unknown => return of_the_unexplained(survey, drawn),
        _ => return Vec::new(),
    };
    vec![Claim::new(survey, rule, weight, why)]
}

/// Shapes were drawn for some purpose. Objects of one class go together, and so do shapes with none.
fn of_the_unexplained<'a>(survey: &'a LayerSurvey<'a>, drawn: Rule) -> Vec<Claim<'a>> {
    let unexplained = survey.things.iter().filter(|thing| thing.role.is_none());
    let bare = unexplained.clone().filter(|thing| thing.subject.class.is_empty() && thing.is_a_drawn_shape());
    if bare.count() * 2 > survey.count {
        return vec![Claim::new(survey, drawn, UNNAMED - BARELY, "")];
    }
    let classes: BTreeSet<&str> = unexplained
        .map(|thing| thing.subject.class)
        .filter(|class| !class.is_empty() && !mentions(class, OTHERS_WORDS))
        .collect();
    let claim = |class: &str| {
        let is_named = [TERRAIN_WORDS, MATERIAL_WORDS, CRATE_WORDS].iter().any(|words| ends_in(class, words));
        let rule = Rule { class: Some(class.to_owned()), ..survey.rule(Role::Solid) };
        Claim::new(survey, rule, if is_named { -BARELY } else { UNNAMED - LIKELY }, "")
    };
    classes.into_iter().map(claim).collect()
}

fn is_of_many_pictures(survey: &LayerSurvey<'_>) -> bool {
    let tiles: Vec<_> = survey.layer.objects().iter().filter_map(|object| object.tile()).collect();
    let pictures: BTreeSet<_> = tiles.iter().map(|tile| (tile.tileset, tile.id)).collect();
    survey.marked_solid == 0 && tiles.len() >= MANY_TILE_OBJECTS && pictures.len() >= MANY_PICTURES
}

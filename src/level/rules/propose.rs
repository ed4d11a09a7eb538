//! Rules proposed from a map's own evidence. The most specific evidence wins.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::marks::{self, Rank, marks_on};
use super::names::{mentions, property};
use super::{Role, Rule, Subject, Target};
use crate::diagnostic::{Diagnostic, quoted};
use crate::geom::{Aabb, Shape};
use crate::level::build::as_ramp;
use crate::tiled::{Gid, Layer, Map, Object};

const BACK_WORDS: &[&str] = &[
    "background*",
    "backdrop",
    "bg",
    "back",
    "behind",
    "below",
    "parallax",
    "sky",
    "cloud",
    "deco*",
    "scenery",
    "detail",
    "shading",
    "shadow",
    "light",
];
const FRONT_WORDS: &[&str] = &["foreground*", "fg", "front", "above", "overlay"];
const COLLISION_WORDS: &[&str] = &[
    "collision*",
    "collider*",
    "collidable",
    "solid",
    "blocked",
    "blocker",
    "obstacle",
    "physics",
    "hitbox",
];
/// These name terrain, but may be only its art.
const TERRAIN_WORDS: &[&str] = &["ground", "platform", "wall", "terrain", "floor", "brick", "pipe", "slope"];
const NOT_COLLIDING_WORDS: &[&str] = &["nocollision*", "nocollide*", "noncollid*", "nonsolid", "no", "non"];
pub(in crate::level) const CRATE_WORDS: &[&str] = &["crate", "barrel", "pushable", "dynamic"];

/// What one layer shows.
struct Survey<'a> {
    layer: &'a Layer,
    marks: Vec<(Rank, Rule)>,
    /// Cells or objects: in all, marked solid, and with collision shapes.
    count: usize,
    marked_solid: usize,
    shaped: usize,
    /// By tileset, the unmarked tiles that have a ramp among their shapes.
    ramps: BTreeMap<usize, BTreeSet<u32>>,
}

#[derive(Default)]
pub(in crate::level) struct Proposal {
    /// Each rule with the reason for it, in the order they are tried.
    pub rules: Vec<(Rule, String)>,
    pub doubt: Option<Diagnostic>,
}

pub(in crate::level) fn propose(map: &Map, censuses: &[BTreeMap<Gid, usize>]) -> Proposal {
    let surveys = map.layers.iter().zip(censuses).map(|(layer, census)| Survey::of(map, layer, census));
    let surveys: Vec<Survey<'_>> = surveys.filter(|survey| survey.count > 0).collect();
    let mut ranked: Vec<(Rank, Rule, String)> = Vec::new();
    let mut is_ground = vec![false; surveys.len()];
    for (survey, is_ground) in surveys.iter().zip(&mut is_ground) {
        if let Some((rank, rule, why)) = named_layer_rule(map, survey, &surveys) {
            *is_ground = rule.kind == Role::Solid;
            ranked.push((rank, rule, why.to_owned()));
        }
    }
    let mut doubt = None;
    let has_tile_ground = surveys
        .iter()
        .zip(&is_ground)
        .any(|(survey, is_ground)| survey.is_tiles() && (*is_ground || survey.marked_solid > 0));
    if !has_tile_ground {
        let has_object_ground =
            is_ground.contains(&true) || surveys.iter().any(|survey| survey.marked_solid > 0);
        for (survey, rule, why) in unnamed_layer_rules(map, &surveys, has_object_ground, &mut doubt) {
            is_ground[survey] = true;
            ranked.push((Rank::WholeLayer, rule, why.to_owned()));
        }
    }
    for survey in surveys.iter().filter(|survey| survey.marked_solid > 0 && !survey.is_backdrop()) {
        for (tileset, ids) in &survey.ramps {
            let rule = Rule {
                tileset: Some(map.tilesets[*tileset].name.clone()),
                ids: Some(ids.iter().copied().collect()),
                ..survey.rule(Role::Slope)
            };
            ranked.push((
                Rank::WholeLayer,
                rule,
                "They have ramp-shaped polygons, and lie among solid tiles.".to_owned(),
            ));
        }
    }
    add_mark_rules(&surveys, &is_ground, &mut ranked);

    let object_layers = || surveys.iter().filter(|survey| !survey.is_tiles());
    if object_layers().any(|survey| !survey.is_backdrop()) {
        let except_layers = distinct_names(object_layers().filter(|survey| survey.is_backdrop()));
        let rule = Rule { on: Some(Target::Objects), named: true, except_layers, ..Rule::new(Role::Trigger) };
        ranked.push((Rank::Rest, rule, "They are reported when touched, and never block.".to_owned()));
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    let mut rules: Vec<(Rule, String)> = Vec::new();
    for (_, rule, why) in ranked {
        if rules.iter().all(|(earlier, _)| *earlier != rule) {
            rules.push((rule, why));
        }
    }
    Proposal { rules, doubt }
}

impl<'a> Survey<'a> {
    fn of(map: &'a Map, layer: &'a Layer, census: &BTreeMap<Gid, usize>) -> Self {
        let mut survey =
            Self { layer, marks: Vec::new(), count: 0, marked_solid: 0, shaped: 0, ramps: BTreeMap::new() };
        let tiles = census
            .iter()
            .filter_map(|(gid, count)| Some((Subject::tile(map, Some(layer), map.resolve(*gid)?), *count)));
        let objects = layer.objects().iter().map(|object| (Subject::object(map, layer, object), 1));
        let mut seen = BTreeSet::new();
        for (subject, count) in tiles.chain(objects).filter(|(subject, _)| !subject.is_text()) {
            let mut marks = marks_on(&subject);
            let is_spoken_for = marks.iter().any(|(rank, _)| *rank != Rank::NotSolid);
            marks.extend(
                subject
                    .shapes()
                    .iter()
                    .flat_map(|shape| marks_on(&subject.shape(shape)))
                    .filter(|(rank, _)| (Rank::Hazard..=Rank::Solid).contains(rank)),
            );
            if let Some(tile) = subject.tile.filter(|_| marks.is_empty() && subject.object.is_none()) {
                let cell = Aabb::new(Vec2::ZERO, map.cell_size());
                let is_ramp = |drawn: &Object| {
                    as_ramp(&drawn.shape().transformed(&map.cell_from_tile(tile)), cell, true).is_some()
                };
                if subject.shapes().iter().any(is_ramp) {
                    survey.ramps.entry(tile.tileset).or_default().insert(tile.id);
                }
            }
            survey.count += count;
            survey.marked_solid += if marks.iter().any(|(rank, _)| *rank == Rank::Solid) { count } else { 0 };
            survey.shaped += if subject.shapes().is_empty() || is_spoken_for { 0 } else { count };
            survey
                .marks
                .extend(marks.into_iter().filter(|(rank, rule)| seen.insert((*rank, rule.conditions()))));
        }
        survey
    }

    fn is_tiles(&self) -> bool {
        self.layer.tiles().is_some()
    }

    /// Whether its name, its class or a group that holds it has one of these words.
    fn is_named(&self, words: &[&str]) -> bool {
        [&self.layer.name, &self.layer.class]
            .into_iter()
            .chain(&self.layer.groups)
            .any(|name| mentions(name, words))
    }

    fn flag(&self, names: &[&str]) -> Option<bool> {
        let flags = names.iter().filter_map(|name| property(&self.layer.properties, name));
        flags.map(|value| value.as_flag() != Some(false)).min()
    }

    fn is_behind(&self) -> bool {
        self.is_named(BACK_WORDS) || self.layer.parallax != Vec2::ONE
    }

    fn is_backdrop(&self) -> bool {
        let says_it_collides =
            mentions(&self.layer.name, COLLISION_WORDS) || self.flag(marks::SOLID_PROPERTIES) == Some(true);
        // `Ground` in a group named `Foreground` is still the ground.
        let is_front = mentions(&self.layer.name, FRONT_WORDS)
            || (self.is_named(FRONT_WORDS) && !mentions(&self.layer.name, TERRAIN_WORDS));
        let is_behind =
            self.is_named(BACK_WORDS) || (self.is_behind() && !mentions(&self.layer.name, TERRAIN_WORDS));
        (is_behind || is_front) && !says_it_collides
    }

    /// Whether its name or a property gives it a job other than being ground.
    fn has_other_job(&self) -> bool {
        [
            marks::HAZARD_WORDS,
            marks::LADDER_WORDS,
            marks::PICKUP_WORDS,
            marks::ONE_WAY_WORDS,
            marks::EXIT_WORDS,
            &["enemy", "enemies", "water"],
        ]
        .iter()
        .any(|words| self.is_named(words))
            || self.is_switched_off()
    }

    fn is_switched_off(&self) -> bool {
        let is_denied_by_name = self.is_named(NOT_COLLIDING_WORDS)
            && (self.is_named(COLLISION_WORDS) || self.is_named(&NOT_COLLIDING_WORDS[..4]));
        self.flag(marks::SOLID_PROPERTIES) == Some(false)
            || self.flag(&["nocollide"]) == Some(true)
            || is_denied_by_name
    }

    /// A layer that covers nearly the whole map leaves nowhere to play, so it cannot all be solid.
    fn fills(&self, map: &Map) -> bool {
        self.count as u64 * 10 > map.cells.area() * 9 && map.cells.size().min_element() > 1
    }

    fn rule(&self, kind: Role) -> Rule {
        let on = if self.is_tiles() { Target::Tiles } else { Target::Objects };
        Rule { on: Some(on), layer: Some(self.layer.name.clone()), ..Rule::new(kind) }
    }

    /// Whether most of this layer's colliders lie on the other's tiles, which makes those tiles their art.
    fn traces(&self, map: &Map, art: &Survey<'_>, fewest: usize) -> bool {
        let Some(tiles) = art.layer.tiles() else { return false };
        let is_on_art = |point: Vec2| {
            tiles.get(((point - art.layer.offset) / map.cell_size()).floor().as_ivec2()) != Gid(0)
        };
        let cells = self.layer.tiles().into_iter().flat_map(|grid| grid.filled());
        let cells =
            cells.map(|(cell, _)| is_on_art(map.cell_origin(self.layer, cell) + map.cell_size() / 2.0));
        let shapes =
            self.layer.objects().iter().filter_map(|object| match map.object_outline(self.layer, object) {
                Shape::Point(_) => None,
                line @ Shape::Line { .. } => {
                    line.edges().first().map(|(a, b)| is_on_art(a.midpoint(*b) + map.cell_size() / 4.0))
                }
                shape => Some(is_on_art(shape.bounds().center())),
            });
        let (on_art, all) = cells
            .chain(shapes)
            .take(10_000)
            .fold((0, 0), |(on_art, all), is_on| (on_art + usize::from(is_on), all + 1));
        on_art >= fewest && on_art * 2 >= all
    }
}

/// The rule that a layer's own name or properties call for.
fn named_layer_rule(
    map: &Map,
    survey: &Survey<'_>,
    all: &[Survey<'_>],
) -> Option<(Rank, Rule, &'static str)> {
    if survey.is_switched_off() {
        return Some((Rank::Layer, survey.rule(Role::NotSolid), "The layer says that it does not collide."));
    }
    let jobs = [
        (marks::HAZARD_WORDS, Rank::Hazard, Role::Hazard, "The layer is named for a danger."),
        (marks::LADDER_WORDS, Rank::Ladder, Role::Ladder, "The layer is named for ladders."),
        (marks::ONE_WAY_WORDS, Rank::OneWay, Role::OneWay, "The layer is named for one-way platforms."),
    ];
    let by_job = jobs.into_iter().find(|(words, ..)| {
        survey.is_named(words) || survey.flag(&[words[0].trim_end_matches('*')]) == Some(true)
    });
    if let Some((_, rank, kind, why)) = by_job.filter(|_| !survey.is_behind()) {
        return Some((rank, survey.rule(kind), why));
    }
    let solid = |rule, why| Some((Rank::WholeLayer, rule, why));
    if survey.flag(marks::SOLID_PROPERTIES) == Some(true) || survey.flag(&["bodytype"]) == Some(true) {
        return solid(survey.rule(Role::Solid), "The layer has a property that says it collides.");
    }
    if survey.is_backdrop() {
        return None;
    }
    if !survey.is_tiles() {
        return object_layer_rule(survey);
    }
    if survey.marked_solid > 0 && !survey.is_named(COLLISION_WORDS) {
        return None;
    }
    if survey.is_named(marks::PICKUP_WORDS) && !survey.is_named(CRATE_WORDS) {
        return Some((
            Rank::WholeLayer,
            survey.rule(Role::Pickup),
            "The layer is named for things to collect.",
        ));
    }
    // One or two shapes on a layer that is named for terrain are additions to it, not a tracing of it.
    let is_traced = || {
        all.iter().any(|other| {
            other.is_named(COLLISION_WORDS) && !other.has_other_job() && other.traces(map, survey, 3)
        })
    };
    let why = if survey.is_named(COLLISION_WORDS) {
        "The layer is named for collision."
    } else if survey.is_named(TERRAIN_WORDS) && !is_traced() {
        "The layer is named for terrain, and none of its tiles is marked solid."
    } else if all.iter().any(|other| other.flag(&["nocollide"]) == Some(true)) {
        "Other layers have `nocollide`, and this one does not."
    } else {
        return None;
    };
    match survey.shaped * 2 > survey.count && !survey.is_named(COLLISION_WORDS) {
        true => solid(
            Rule { has_shapes: true, ..survey.rule(Role::Solid) },
            "Most tiles on this terrain layer have collision shapes, so the rest are scenery.",
        ),
        false => solid(survey.rule(Role::Solid), why),
    }
}

fn object_layer_rule(survey: &Survey<'_>) -> Option<(Rank, Rule, &'static str)> {
    let (kind, why) = if survey.is_named(marks::PATH_WORDS) || survey.is_named(&["moving", "location"]) {
        return None;
    } else if survey.is_named(COLLISION_WORDS)
        || survey.is_named(TERRAIN_WORDS)
        || survey.is_named(&["bound", "boundary", "boundaries"])
    {
        (Role::Solid, "The layer is named for collision or terrain.")
    } else if survey.is_named(CRATE_WORDS) {
        (Role::Solid, "The layer is named for things to push.")
    } else if survey.is_named(marks::PICKUP_WORDS) {
        (Role::Pickup, "The layer is named for things to collect.")
    } else if survey.is_named(marks::EXIT_WORDS) {
        (Role::Exit, "The layer is named for exits.")
    } else {
        return None;
    };
    // Where some objects are marked solid, the unmarked tile objects beside them are scenery.
    let on = if kind == Role::Solid && survey.marked_solid > 0 && !survey.is_named(CRATE_WORDS) {
        Target::Shapes
    } else {
        Target::Objects
    };
    Some((Rank::WholeLayer, Rule { on: Some(on), ..survey.rule(kind) }, why))
}

/// For a map where no tile or tile layer says that it is solid. Gives each rule with the index of its survey.
fn unnamed_layer_rules(
    map: &Map,
    surveys: &[Survey<'_>],
    has_object_ground: bool,
    doubt: &mut Option<Diagnostic>,
) -> Vec<(usize, Rule, &'static str)> {
    let candidates: Vec<_> = surveys
        .iter()
        .enumerate()
        .filter(|(_, survey)| survey.is_tiles() && !survey.has_other_job())
        .collect();
    let mut shaped: Vec<_> = candidates.iter().filter(|(_, survey)| survey.shaped > 0).collect();
    if shaped.iter().any(|(_, survey)| !survey.is_behind()) || has_object_ground {
        shaped.retain(|(_, survey)| !survey.is_behind());
    }
    // On a map's only layer, a few shapes refine a few of its tiles, and the rest are solid too.
    if let [(_, only)] = candidates[..] {
        shaped.retain(|_| only.shaped * 2 >= only.count || only.fills(map));
    }
    if !shaped.is_empty() {
        let rule = |survey: &Survey<'_>| Rule { has_shapes: true, ..survey.rule(Role::Solid) };
        return shaped
            .iter()
            .map(|(at, survey)| {
                (*at, rule(survey), "Its tiles have collision shapes, and nothing else marks them.")
            })
            .collect();
    }
    let is_art = |survey: &Survey<'_>| {
        survey.is_backdrop()
            || survey.fills(map)
            || surveys.iter().any(|other| {
                !other.is_tiles() && other.is_named(COLLISION_WORDS) && other.traces(map, survey, 1)
            })
    };
    match candidates[..] {
        [(_, only)] if has_object_ground && is_art(only) => Vec::new(),
        [(at, only)] => {
            vec![(at, only.rule(Role::Solid), "It is the map's only tile layer that could be the ground.")]
        }
        _ if has_object_ground => Vec::new(),
        _ => {
            let likeliest = candidates.iter().max_by_key(|(_, survey)| {
                (!survey.fills(map), !survey.is_behind(), !survey.is_backdrop(), survey.count)
            });
            let guess = |(at, survey): &(usize, &Survey<'_>)| {
                let message = format!(
                    "nothing marks collision, so layer {} is taken as solid; change the rule if that is wrong",
                    quoted(&survey.layer.name)
                );
                *doubt = Some(Diagnostic::warning("guessed-collision", message));
                (
                    *at,
                    survey.rule(Role::Solid),
                    "A guess: nothing marks collision, and this layer looks most like ground.",
                )
            };
            likeliest.map(guess).into_iter().collect()
        }
    }
}

/// A solid tile on a backdrop beside a ground layer usually does not collide in the game.
fn add_mark_rules(surveys: &[Survey<'_>], is_ground: &[bool], ranked: &mut Vec<(Rank, Rule, String)>) {
    let is_real_ground = |(survey, is_ground): (&Survey<'_>, &bool)| {
        *is_ground || (survey.is_tiles() && survey.marked_solid > 0 && !survey.is_backdrop())
    };
    let has_ground = surveys.iter().zip(is_ground).any(is_real_ground);
    let has_marks_in_front =
        surveys.iter().any(|survey| survey.is_tiles() && survey.marked_solid > 0 && !survey.is_behind());
    let is_scenery = |(survey, is_ground): &(&Survey<'_>, &bool)| {
        !**is_ground
            && survey.is_tiles()
            && survey.is_backdrop()
            && (has_ground || (survey.is_behind() && has_marks_in_front))
    };
    for (rank, rule) in surveys.iter().flat_map(|survey| &survey.marks) {
        let blocks = matches!(rule.kind, Role::Solid | Role::OneWay | Role::Slope);
        let scenery = surveys.iter().zip(is_ground).filter(is_scenery).map(|(survey, _)| survey);
        let except_layers = distinct_names(
            scenery.filter(|survey| blocks && survey.marks.iter().any(|(_, mark)| mark == rule)),
        );
        let mut why = match (rule.kind, rule.property.is_some()) {
            (Role::NotSolid, _) => "An explicit false wins over a solid layer.".to_owned(),
            (Role::Decoration, _) => "It is named as a path, which is not a collider.".to_owned(),
            (kind, true) => format!("That property is a usual mark for {}.", kind.word()),
            (kind, false) => format!("That word is a usual mark for {}.", kind.word()),
        };
        if !except_layers.is_empty() {
            why += " Backdrops beside a ground layer are left out.";
        }
        ranked.push((*rank, Rule { except_layers, ..rule.clone() }, why));
    }
}

fn distinct_names<'a>(surveys: impl Iterator<Item = &'a Survey<'a>>) -> Vec<String> {
    let names: BTreeSet<&String> = surveys.map(|survey| &survey.layer.name).collect();
    names.into_iter().cloned().collect()
}

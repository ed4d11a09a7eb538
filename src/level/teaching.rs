//! The rules under which a level's files give the ground that its running game has.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::Level;
use super::rules::{AppliesTo, Role, Rule, Subject};
use crate::geom::{Aabb, Shape};
use crate::live::{LiveWorld, ThingRole};
use crate::map::{Layer, Map};
use crate::physics::{Kinds, PieceSource};

/// A game may take out a tile or two as it starts, so a rule may be wrong for this share of what it matches.
const SHARE_OF_EXCEPTIONS: f32 = 0.03;

pub(crate) struct MapLesson {
    /// In the order in which they are to be tried.
    pub rules: Vec<Rule>,
    /// Of the shapes of the world's ground, those that the rules give.
    pub share_explained: f32,
}

/// All the cells of one tile on one layer, or one object.
struct Specimen<'a> {
    layer: &'a Layer,
    subject: Subject<'a>,
    /// For each cell or object: what the game makes of it, and the shapes of its world that are there.
    places: Vec<(Role, Vec<usize>)>,
    /// Our own reading has some of it for ground.
    is_read_as_ground: bool,
}

/// The shapes that stop the player and stand still, each with its kind.
struct LiveGround(rstar::RTree<GroundShape>);

type GroundShape =
    rstar::primitives::GeomWithData<rstar::primitives::Rectangle<[f32; 2]>, (usize, Role, Shape)>;

impl LiveGround {
    fn of(world: &LiveWorld) -> Self {
        let things = world
            .things()
            .filter(|thing| thing.form.role == ThingRole::Ground && world.stops_the_player(thing));
        let shapes = things.flat_map(|thing| {
            thing.form.shapes.iter().filter(|own| !own.is_endless).map(move |own| (thing, own))
        });
        let indexed = shapes.enumerate().map(|(at, (thing, own))| {
            let shape = thing.placed(own);
            let Aabb { min, max } = shape.bounds();
            let role = if own.one_way.is_some() { Role::OneWay } else { Role::Solid };
            GroundShape::new(
                rstar::primitives::Rectangle::from_corners(min.to_array(), max.to_array()),
                (at, role, shape),
            )
        });
        Self(rstar::RTree::bulk_load(indexed.collect()))
    }

    /// A cell must be within a shape or hold one. An object must have a shape's very bounds, or be filled by cells.
    fn at(&self, area: Aabb, is_a_cell: bool) -> (Role, Vec<usize>) {
        let slack = (area.size().min_element() / 8.0).max(1.0);
        let envelope = rstar::AABB::from_corners(area.min.to_array(), area.max.to_array());
        let is_its_own = |shape: &Shape| {
            let bounds = shape.bounds();
            let is_within =
                |inner: &Aabb, outer: &Aabb| outer.grown(slack).union(inner) == outer.grown(slack);
            let is_as_large = bounds.size().cmpge(area.size() - Vec2::splat(2.0 * slack)).all();
            if is_a_cell {
                shape.overlaps(&area.shrunk(slack))
                    && (is_within(&area, &bounds) || is_within(&bounds, &area))
            } else {
                is_within(&bounds, &area) && is_as_large
            }
        };
        let found: Vec<_> =
            self.0.locate_in_envelope_intersecting(envelope).filter(|own| is_its_own(&own.data.2)).collect();
        let role = found.iter().map(|own| own.data.1).min().unwrap_or(Role::NotSolid);
        (role, found.iter().map(|own| own.data.0).collect())
    }
}

fn specimens_of<'a>(level: &'a Level, ground: &LiveGround) -> Vec<Specimen<'a>> {
    let map: &Map = &level.file.map;
    let mut specimens = Vec::new();
    for (layer, read) in map.layers.iter().zip(&level.terrain.layers) {
        let pieces = read.pieces().iter().filter(|piece| piece.kinds.meets(Kinds::GROUND));
        let sources: Vec<PieceSource> = pieces.map(|piece| piece.source).collect();
        let mut by_tile = BTreeMap::new();
        for (cell, packed) in layer.tiles().into_iter().flat_map(|grid| grid.filled()) {
            let Some(tile) = map.resolve(packed) else { continue };
            let subject = Subject::tile(map, Some(layer), tile);
            let new = || Specimen { layer, subject, places: Vec::new(), is_read_as_ground: false };
            let specimen = by_tile.entry((tile.tileset, tile.id)).or_insert_with(new);
            let is_the_first = specimen.places.is_empty();
            specimen.places.push(ground.at(layer.cell_bounds(cell), true));
            specimen.is_read_as_ground |= read.cells.get(cell).meets(Kinds::GROUND)
                || (is_the_first && sources.contains(&PieceSource::Cell(cell)));
        }
        specimens.extend(by_tile.into_values());
        for (at, object) in layer.objects().iter().enumerate() {
            let bounds = object.shape().bounds().translated(layer.offset);
            specimens.push(Specimen {
                layer,
                subject: Subject::object(map, layer, object),
                places: vec![ground.at(bounds, false)],
                is_read_as_ground: sources.contains(&PieceSource::Object(at)),
            });
        }
    }
    specimens
}

impl Specimen<'_> {
    fn count_of(&self, kind: Role) -> usize {
        self.places.iter().filter(|(own, _)| *own == kind).count()
    }

    /// Those that could pick it out, the most general first. They name no tile, and so hold for a level with others.
    fn descriptions(&self) -> Vec<Rule> {
        let Subject { object, class, name, properties, .. } = self.subject;
        let on_its_layer = Rule { layer: Some(self.layer.name.clone()), ..Rule::default() };
        let mut rules = vec![on_its_layer.clone()];
        rules.extend(
            properties.keys().map(|key| Rule { property: Some(key.clone()), ..on_its_layer.clone() }),
        );
        rules.extend(
            self.subject.value().map(|value| Rule { value: Some(value.to_string()), ..on_its_layer.clone() }),
        );
        rules.extend(
            (!class.is_empty()).then(|| Rule { class: Some(class.to_owned()), ..on_its_layer.clone() }),
        );
        rules.extend(
            (!name.is_empty() && object.is_some())
                .then(|| Rule { name: Some(name.to_owned()), ..on_its_layer.clone() }),
        );
        rules.push(Rule { has_shapes: true, ..on_its_layer });
        rules
    }
}

/// `open` are those that no earlier rule has decided.
fn candidates_for(kind: Role, open: &[&Specimen<'_>]) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    let mut ids: BTreeMap<(&str, &str), Vec<u32>> = BTreeMap::new();
    for specimen in open.iter().filter(|own| own.count_of(kind) == own.places.len()) {
        let new: Vec<Rule> =
            specimen.descriptions().into_iter().filter(|rule| !rules.contains(rule)).collect();
        rules.extend(new);
        if let Some(tile) = specimen.subject.tile
            && specimen.subject.object.is_none()
        {
            ids.entry((&specimen.layer.name, &specimen.subject.map.tilesets[tile.tileset].name))
                .or_default()
                .push(tile.id);
        }
    }
    rules.extend(ids.into_iter().map(|((layer, tileset), ids)| Rule {
        on: Some(AppliesTo::Tiles),
        layer: Some(layer.to_owned()),
        tileset: Some(tileset.to_owned()),
        ids: Some(ids.into_iter().collect()),
        ..Rule::default()
    }));
    rules.into_iter().map(|rule| Rule { kind, ..rule }).collect()
}

impl MapLesson {
    /// `level` is as its files have it.
    pub(crate) fn of(level: &Level, world: &LiveWorld) -> Self {
        let ground = LiveGround::of(world);
        let specimens = specimens_of(level, &ground);
        let mut open: Vec<&Specimen<'_>> = specimens.iter().collect();
        let mut explained = BTreeSet::new();
        let mut rules = Vec::new();
        for kind in [Role::OneWay, Role::Solid, Role::NotSolid] {
            loop {
                let gain_of = |rule: &Rule| {
                    let matched = open.iter().filter(|own| rule.matches(&own.subject));
                    let [right, all] = [
                        matched.clone().map(|own| own.count_of(kind)).sum(),
                        matched.clone().map(|own| own.places.len()).sum::<usize>(),
                    ];
                    let shapes = matched.clone().flat_map(|own| &own.places).flat_map(|(_, shapes)| shapes);
                    match kind {
                        _ if (all - right) as f32 > SHARE_OF_EXCEPTIONS * all as f32 => 0,
                        Role::NotSolid => matched.filter(|own| own.is_read_as_ground).count(),
                        _ => {
                            shapes.filter(|shape| !explained.contains(*shape)).collect::<BTreeSet<_>>().len()
                        }
                    }
                };
                // An object that is the very shape beats the tiles that are drawn on it.
                let merit_of = |rule: &Rule| {
                    (
                        gain_of(rule),
                        open.iter().any(|own| own.subject.object.is_some() && rule.matches(&own.subject)),
                    )
                };
                let best = candidates_for(kind, &open).into_iter().rev().max_by_key(merit_of);
                let Some(rule) = best.filter(|rule| gain_of(rule) > 0) else { break };
                let decided = open.extract_if(.., |own| rule.matches(&own.subject));
                explained.extend(decided.flat_map(|own| &own.places).flat_map(|(_, shapes)| shapes.clone()));
                rules.push(rule);
            }
        }
        // Art that lies on the ground adds nothing here, but may hang in the air in another level.
        let is_decided = |layer: &str| rules.iter().any(|rule: &Rule| rule.layer.as_deref() == Some(layer));
        let idle = open.iter().filter(|own| own.is_read_as_ground && !is_decided(&own.layer.name));
        let idle: BTreeSet<String> = idle.map(|own| own.layer.name.clone()).collect();
        rules.extend(idle.into_iter().map(|layer| Rule { layer: Some(layer), ..Rule::new(Role::NotSolid) }));
        Self { rules, share_explained: explained.len() as f32 / ground.0.size().max(1) as f32 }
    }
}

impl Level {
    /// Those that its running game calls for and the user does not have yet. A Godot scene needs none.
    pub(crate) fn rules_taught_by_its_game(&self) -> Vec<Rule> {
        if self.file.importer.editor == "Godot" {
            return Vec::new();
        }
        let Some(underlay) = self.file.underlay.as_ref() else {
            return Vec::new();
        };
        let mut rules =
            underlay.taught.get_or_init(|| MapLesson::of(&underlay.drawn, &underlay.world).rules).clone();
        rules.retain(|rule| !self.rulebook.rules.contains(rule));
        rules
    }
}

//! What one layer holds: its things, their marks, and its job.

use crate::level::rules::names::mentions;
use crate::level::rules::vocabulary::LEDGE_WORDS;
use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::job::{LayerJob, is_backdrop, is_behind, is_for_others};
use crate::geom::{Aabb, Shape};
use crate::level::rules::marks::{Rank, marks_on};
use crate::level::rules::{AppliesTo, Role, Rule, Subject};
use crate::map::{Layer, Map, Object, PackedTile};

/// One object, or all the cells that hold one tile.
pub(super) struct Surveyed<'a> {
    pub subject: Subject<'a>,
    pub packed: Option<PackedTile>,
    pub count: usize,
    /// What its strongest mark makes it.
    pub role: Option<Role>,
}

impl Surveyed<'_> {
    pub(super) fn outline(&self) -> Option<Shape> {
        Some(self.subject.map.object_outline(self.subject.layer?, self.subject.object?))
    }

    pub(super) fn is_a_drawn_shape(&self) -> bool {
        !self.subject.is_tile_object()
            && self.outline().is_some_and(|shape| !matches!(shape, Shape::Point(_)))
    }
}

pub(super) struct LayerSurvey<'a> {
    pub map: &'a Map,
    pub layer: &'a Layer,
    pub job: LayerJob,
    pub is_behind: bool,
    pub is_backdrop: bool,
    pub things: Vec<Surveyed<'a>>,
    pub marks: Vec<(Rank, Rule)>,
    /// The marks of solidity that a pickup or an exit has.
    pub marks_of_targets: Vec<Rule>,
    /// Cells or objects: in all, marked solid, and with collision shapes.
    pub count: usize,
    pub marked_solid: usize,
    pub shaped: usize,
    /// Cells with a collision shape that is just the cell.
    boxed: usize,
}

impl<'a> LayerSurvey<'a> {
    pub(super) fn of(map: &'a Map, layer: &'a Layer, census: &BTreeMap<PackedTile, usize>) -> Self {
        let mut survey = Self {
            map,
            layer,
            job: LayerJob::of(layer),
            is_behind: is_behind(layer),
            is_backdrop: is_backdrop(layer),
            things: Vec::new(),
            marks: Vec::new(),
            marks_of_targets: Vec::new(),
            count: 0,
            marked_solid: 0,
            shaped: 0,
            boxed: 0,
        };
        let tiles = census.iter().filter_map(|(packed, count)| {
            Some((Subject::tile(map, Some(layer), map.resolve(*packed)?), Some(*packed), *count))
        });
        let objects = layer.objects().iter().map(|object| (Subject::object(map, layer, object), None, 1));
        let mut seen = BTreeSet::new();
        for (subject, packed, count) in tiles.chain(objects).filter(|(subject, ..)| !subject.is_text()) {
            let marks = survey.add(subject, packed, count);
            survey
                .marks
                .extend(marks.into_iter().filter(|(rank, rule)| seen.insert((*rank, rule.conditions()))));
        }
        survey
    }

    /// Gives its marks.
    fn add(&mut self, subject: Subject<'a>, packed: Option<PackedTile>, count: usize) -> Vec<(Rank, Rule)> {
        // A value is read by its name alone.
        let mut marks = if subject.value().is_some() { Vec::new() } else { marks_on(&subject) };
        // Where the layer speaks for all its objects, that one is called a wall says nothing of the rest.
        if self.job.is_named_as_ground() || self.is_backdrop || self.job == LayerJob::SwitchedOff {
            marks.retain(|(rank, _)| *rank != Rank::SolidNoun);
        }
        let is_spoken_for = marks.iter().any(|(rank, _)| *rank != Rank::NotSolid);
        let of_shapes = subject.shapes().iter().flat_map(|shape| marks_on(&subject.shape(shape)));
        marks.extend(of_shapes.filter(|(rank, _)| (Rank::Hazard..=Rank::Solid).contains(rank)));

        let solid_marks = marks.iter().map(|(_, rule)| rule).filter(|rule| rule.kind == Role::Solid);
        if marks.iter().any(|(rank, _)| *rank == Rank::Target) {
            let new: Vec<Rule> =
                solid_marks.clone().filter(|rule| !self.marks_of_targets.contains(rule)).cloned().collect();
            self.marks_of_targets.extend(new);
        }
        let cell = Aabb::new(Vec2::ZERO, self.layer.cell_size);
        let is_the_cell = |drawn: &Object| {
            drawn.shape().as_rect().is_some_and(|rect| rect.size().cmpge(cell.size() * 0.95).all())
        };
        let count_if = |holds: bool| if holds { count } else { 0 };
        self.count += count;
        self.marked_solid += count_if(solid_marks.count() > 0);
        self.shaped += count_if(!subject.shapes().is_empty() && !is_spoken_for);
        self.boxed +=
            count_if(packed.is_some() && marks.is_empty() && subject.shapes().iter().any(is_the_cell));
        let role = marks.iter().min_by_key(|(rank, _)| *rank).map(|(_, rule)| rule.kind);
        self.things.push(Surveyed { subject, packed, count, role });
        marks
    }

    pub(super) fn is_tiles(&self) -> bool {
        self.layer.tiles().is_some()
    }

    pub(super) fn is_of_values(&self) -> bool {
        self.things.first().is_some_and(|thing| thing.subject.value().is_some())
    }

    /// Nobody draws a box around a whole tile in a game where a tile with no shape blocks as well.
    pub(super) fn has_shapes_for_all_that_blocks(&self) -> bool {
        self.shaped * 2 > self.count || self.boxed * 5 > self.count
    }

    pub(super) fn is_named_for_ledges(&self) -> bool {
        !self.is_backdrop && mentions(&self.layer.name, LEDGE_WORDS)
    }

    /// A strip of whole cells is as thick as many a solid block, but nothing is built of these.
    pub(super) fn is_of_thin_shapes(&self) -> bool {
        let is_thin = |shape: Shape| shape.bounds().size().y <= 0.6 * self.layer.cell_size.y;
        self.things.iter().all(|thing| thing.outline().is_some_and(is_thin))
    }

    pub(super) fn is_for_others(&self) -> bool {
        is_for_others(self.layer)
    }

    /// A layer that covers nearly the whole map leaves nowhere to play, so it cannot all be solid.
    pub(super) fn fills_the_map(&self) -> bool {
        let cells = self.map.cells_on(self.layer);
        self.count as u64 * 10 > cells.area() * 9 && cells.size().min_element() > 1
    }

    pub(super) fn rule(&self, kind: Role) -> Rule {
        let on = if self.is_tiles() { AppliesTo::Tiles } else { AppliesTo::Objects };
        Rule { on: Some(on), layer: Some(self.layer.name.clone()), ..Rule::new(kind) }
    }

    /// A rule for these of its tiles in each tileset.
    pub(super) fn rules_by_id<'b>(
        &self,
        kind: Role,
        things: impl Iterator<Item = &'b Surveyed<'b>>,
    ) -> Vec<Rule> {
        let mut by_tileset: BTreeMap<usize, BTreeSet<u32>> = BTreeMap::new();
        for tile in things.filter_map(|thing| thing.subject.tile) {
            by_tileset.entry(tile.tileset).or_default().insert(tile.id);
        }
        let rule = |(tileset, ids): (usize, BTreeSet<u32>)| Rule {
            tileset: Some(self.map.tilesets[tileset].name.clone()),
            ids: Some(ids.into_iter().collect()),
            ..self.rule(kind)
        };
        by_tileset.into_iter().map(rule).collect()
    }
}

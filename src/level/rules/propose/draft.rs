//! A reading of a map while it is being made: a verdict for each layer, and what is in doubt.

use glam::Vec2;

use super::job::LayerJob;
use super::relief::{has_tile_at, length_of, share};
use super::survey::LayerSurvey;
use crate::diagnostic::Severity;
use crate::geom::Shape;
use crate::level::rules::marks::Rank;
use crate::level::rules::{Doubt, Reading, Role, Rule};

pub(super) struct LayerVerdict {
    pub rank: Rank,
    pub rule: Rule,
    pub why: String,
}

pub(super) struct Draft<'a> {
    pub surveys: &'a [LayerSurvey<'a>],
    /// By survey.
    pub verdicts: Vec<Option<LayerVerdict>>,
    /// Rules for single things, each with its reason, that come before the verdict on their layer.
    pub exceptions: Vec<(Rule, String)>,
    pub doubts: Vec<Doubt>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(surveys: &'a [LayerSurvey<'a>], verdicts: Vec<Option<LayerVerdict>>) -> Self {
        Self { surveys, verdicts, exceptions: Vec::new(), doubts: Vec::new() }
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = (usize, &'a LayerSurvey<'a>)> + use<'a> {
        self.surveys.iter().enumerate()
    }

    pub(super) fn decide(&mut self, at: usize, rule: Rule, why: impl Into<String>) {
        let rank = if rule.kind == Role::NotSolid { Rank::Layer } else { Rank::WholeLayer };
        self.verdicts[at] = Some(LayerVerdict { rank, rule, why: why.into() });
    }

    pub(super) fn kind_of(&self, at: usize) -> Option<Role> {
        self.verdicts[at].as_ref().map(|verdict| verdict.rule.kind)
    }

    /// Whether it is solid, as a whole or where it is marked.
    pub(super) fn is_ground(&self, at: usize) -> bool {
        self.kind_of(at).map_or(self.surveys[at].marked_solid > 0, |kind| kind == Role::Solid)
    }

    /// The tile layers of which nothing is known but that they could be the ground.
    pub(super) fn open_tile_layers(&self) -> Vec<(usize, &'a LayerSurvey<'a>)> {
        let is_open = |at: usize, survey: &LayerSurvey<'_>| {
            self.verdicts[at].is_none()
                && survey.marked_solid == 0
                && matches!(survey.job, LayerJob::Unknown | LayerJob::Terrain | LayerJob::Collision)
        };
        self.layers().filter(|(at, survey)| survey.is_tiles() && is_open(*at, survey)).collect()
    }

    /// The drawn shapes on this layer that can be stood on.
    pub(super) fn ground_shapes(&self, at: usize) -> Vec<Shape> {
        let survey = &self.surveys[at];
        let shapes = survey.drawn_shapes().filter(|(.., role)| {
            matches!(role.or(self.kind_of(at)), Some(Role::Solid | Role::OneWay | Role::Slope))
        });
        shapes.map(|(_, shape, _)| shape).filter(|_| survey.job != LayerJob::Crates).collect()
    }

    /// How much there is to stand on, on this layer if it is ground.
    pub(super) fn ground_length_px(&self, at: usize) -> f32 {
        let survey = &self.surveys[at];
        if survey.is_tiles() {
            return if self.is_ground(at) { survey.relief().length_px(survey.layer) } else { 0.0 };
        }
        let objects = survey.layer.objects().iter().zip(&survey.roles);
        let tiles = objects.filter(|(object, role)| {
            object.tile().is_some() && role.or(self.kind_of(at)) == Some(Role::Solid)
        });
        length_of(&self.ground_shapes(at)) + tiles.map(|(object, _)| object.size.x).sum::<f32>()
    }

    pub(super) fn all_ground_length_px(&self) -> f32 {
        (0..self.surveys.len()).map(|at| self.ground_length_px(at)).sum()
    }

    /// The middles of the objects that have this role.
    pub(super) fn places_of(&self, wanted: Role) -> Vec<Vec2> {
        let mut places = Vec::new();
        for (at, survey) in self.layers() {
            for (object, role) in survey.layer.objects().iter().zip(&survey.roles) {
                if role.or(self.kind_of(at)) == Some(wanted) {
                    let bounds = survey.map.object_outline(survey.layer, object).bounds();
                    // A point is the feet, and often a little sunk.
                    let lift = if bounds.size().y == 0.0 { survey.layer.cell_size.y / 2.0 } else { 0.0 };
                    places.push(bounds.center() - Vec2::Y * lift);
                }
            }
        }
        places
    }

    /// What this layer would bury if it were solid, in words.
    pub(super) fn buried_by(&self, survey: &LayerSurvey<'_>) -> Option<&'static str> {
        let is_buried = |place: &&Vec2| has_tile_at(survey.layer, **place);
        let pickups = self.places_of(Role::Pickup);
        let spawns = self.places_of(Role::Spawn);
        let is_deep = |place: &&Vec2| {
            is_buried(place) && has_tile_at(survey.layer, **place - Vec2::Y * survey.layer.cell_size.y)
        };
        let share_of_pickups = share(pickups.iter(), is_buried);
        match (share(spawns.iter(), is_deep) > 0.5, pickups.len() >= 3 && share_of_pickups > 0.5) {
            (true, true) => Some("the spawn and most pickups"),
            (false, true) => Some("most pickups"),
            // With the pickups in the open, it is the spawn that is misplaced.
            (true, false) if pickups.len() < 3 => Some("the spawn"),
            _ => None,
        }
    }

    pub(super) fn doubt(&mut self, severity: Severity, message: String, readings: Vec<Reading>) {
        self.doubts.push(Doubt { message, severity, is_about_all_the_ground: false, readings });
    }

    /// A doubt over which of these kinds a whole layer is, the one in force first.
    pub(super) fn doubt_the_layer(&mut self, at: usize, severity: Severity, message: String, kinds: &[Role]) {
        let readings = kinds.iter().map(|kind| reading(&[(&self.surveys[at], *kind)])).collect();
        self.doubt(severity, message, readings);
    }
}

/// Each layer as a whole is of its kind. The label tells of those that collide, if any do.
pub(super) fn reading(layers: &[(&LayerSurvey<'_>, Role)]) -> Reading {
    let mut exceptions = Vec::new();
    for (survey, kind) in layers {
        let mut marks: Vec<&(Rank, Rule)> = survey.marks.iter().collect();
        marks.sort_by_key(|(rank, _)| *rank);
        let is_kept = |rule: &Rule| {
            *kind != Role::Decoration || !matches!(rule.kind, Role::Solid | Role::OneWay | Role::Slope)
        };
        let kept = marks.into_iter().map(|(_, rule)| rule).filter(|rule| is_kept(rule) && rule.kind != *kind);
        exceptions.extend(kept.map(|rule| Rule { layer: Some(survey.layer.name.clone()), ..rule.clone() }));
    }
    let any_collides = layers.iter().any(|(_, kind)| *kind != Role::Decoration);
    let told = layers.iter().filter(|(_, kind)| !any_collides || *kind != Role::Decoration);
    let phrases: Vec<String> =
        told.map(|(survey, kind)| format!("{} {}", survey.name(), predicate(*kind))).collect();
    let rules = layers.iter().map(|(survey, kind)| survey.rule(*kind)).collect();
    Reading { label: phrases.join(", and "), rules, exceptions }
}

pub(super) fn predicate(kind: Role) -> String {
    match kind {
        Role::Decoration => "does not collide".to_owned(),
        Role::Hazard => "is a hazard".to_owned(),
        _ => format!("is {}", kind.word()),
    }
}

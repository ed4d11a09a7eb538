//! Thin strips in mid-air, on a layer of their own beside the terrain, are probably one-way.

use glam::Vec2;

use super::draft::Draft;
use super::job::LayerJob;
use super::relief::{are_strips, length_of, share_on_tiles, share_over};
use super::survey::LayerSurvey;
use crate::diagnostic::Severity;
use crate::geom::Shape;
use crate::level::rules::names::{mentions, same};
use crate::level::rules::vocabulary::{BOUNDARY_WORDS, LEDGE_WORDS, TERRAIN_WORDS};
use crate::level::rules::{Role, Rule};
use crate::map::{Layer, Object};

pub(super) fn find_ledges(draft: &mut Draft<'_>) {
    for (at, survey) in draft.layers().filter(|(_, survey)| survey.marked_solid == 0 && !survey.is_backdrop) {
        let others: Vec<_> =
            draft.layers().filter(|(other, _)| *other != at && draft.is_ground(*other)).collect();
        if others.is_empty() {
            continue;
        }
        let is_named_for_ledges = mentions(&survey.layer.name, LEDGE_WORDS);
        let may_be_ledges = match survey.job {
            LayerJob::Terrain => is_named_for_ledges && draft.is_ground(at),
            LayerJob::Collision => {
                !survey.is_tiles()
                    && draft.is_ground(at)
                    && (is_named_for_ledges || !mentions(&survey.layer.name, TERRAIN_WORDS))
            }
            LayerJob::Unknown => is_named_for_ledges,
            _ => false,
        };
        let is_terrain = |(other, terrain): &(usize, &LayerSurvey<'_>)| {
            let is_longer = draft.ground_length_px(*other) >= draft.ground_length_px(at);
            let is_thick = if terrain.is_tiles() {
                !terrain.relief().all.is_mostly_strips()
            } else {
                !are_strips(&draft.ground_shapes(*other), terrain.layer.cell_size.y)
            };
            let is_something_else =
                mentions(&terrain.layer.name, LEDGE_WORDS) || mentions(&terrain.layer.name, BOUNDARY_WORDS);
            !is_something_else
                && if is_named_for_ledges {
                    is_longer || is_thick
                } else {
                    is_longer && is_thick && terrain.job == LayerJob::Collision && !terrain.is_tiles()
                }
        };
        if !may_be_ledges || !others.iter().any(is_terrain) {
            continue;
        }
        let ground: Vec<&Layer> = others.iter().map(|(_, other)| other.layer).collect();
        let Some(is_plain) = are_ledges(survey, &ground) else { continue };
        let rule = draft.verdicts[at]
            .take()
            .map_or_else(|| survey.rule(Role::OneWay), |verdict| Rule { kind: Role::OneWay, ..verdict.rule });
        draft.decide(
            at,
            rule,
            "They are thin strips in mid-air, on a layer of their own beside the terrain.",
        );
        if !is_plain {
            let message = format!(
                "layer {} is thin strips in mid-air beside the terrain, so it is taken as one-way",
                survey.name()
            );
            draft.doubt_the_layer(at, Severity::Warning, message, &[Role::OneWay, Role::Solid]);
        }
    }
}

/// `None` if they are not, or else whether that is plain: a strip of whole cells is as thick as many a solid block.
fn are_ledges(survey: &LayerSurvey<'_>, ground: &[&Layer]) -> Option<bool> {
    let cell_height = survey.layer.cell_size.y;
    if survey.is_tiles() {
        let rests_on = |other: &&Layer| share_over(survey.layer, other, Vec2::Y * cell_height) > 0.6;
        let is_the_floor =
            survey.relief().tops.iter().any(|top| top.y + 1 == survey.map.cells_on(survey.layer).max.y);
        return (survey.relief().all.is_mostly_thin() && !is_the_floor && !ground.iter().any(rests_on))
            .then_some(false);
    }
    let shapes: Vec<_> =
        survey.drawn_shapes().filter(|(.., role)| role.is_none()).map(|(_, shape, _)| shape).collect();
    let are_all_drawn = shapes.len() * 2 > survey.count;
    (are_all_drawn && are_strips(&shapes, cell_height * 1.1) && share_on_tiles(&shapes, ground) < 0.3)
        .then(|| are_strips(&shapes, cell_height * 0.6))
}

/// Some games call every piece of ground a `platform`, and others only those that are one-way.
pub(super) fn are_platforms_the_ground(draft: &Draft<'_>) -> bool {
    let is_a_platform = |object: &Object| same(&object.class, "platform");
    let shapes = draft.surveys.iter().flat_map(|survey| survey.drawn_shapes());
    let platforms: Vec<Shape> =
        shapes.filter(|(object, ..)| is_a_platform(object)).map(|(_, shape, _)| shape).collect();
    let Some(first) = draft.surveys.first().filter(|_| !platforms.is_empty()) else { return false };
    let has_solids = (0..draft.surveys.len()).any(|at| draft.is_ground(at));
    let are_most_of_it = length_of(&platforms) * 4.0 >= draft.all_ground_length_px() * 3.0;
    !has_solids || (are_most_of_it && !are_strips(&platforms, first.layer.cell_size.y * 1.1))
}

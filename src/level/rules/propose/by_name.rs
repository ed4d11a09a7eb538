//! What a layer is, by its own name or properties, where that is something other than solid.

use super::job::LayerJob;
use super::layer_survey::LayerSurvey;
use crate::geom::Shape;
use crate::level::rules::Role;
use crate::level::rules::marks::Rank;
use crate::level::rules::names::mentions;
use crate::level::rules::vocabulary::SPAWN_NAMES;

/// A tile layer with more cells than this is the art of a building, and no marker.
const MOST_EXIT_CELLS: usize = 32;
const MOST_ZONES_COMPARED: usize = 500;
const MOST_CELLS_COMPARED: usize = 2000;

pub(super) fn verdict_on(
    survey: &LayerSurvey<'_>,
    all: &[LayerSurvey<'_>],
) -> Option<(Rank, Role, &'static str)> {
    let is_a_marker =
        survey.count <= MOST_EXIT_CELLS && !mentions(&survey.layer.name, &["door", "portal", "flag"]);
    Some(match survey.job {
        LayerJob::SwitchedOff => (Rank::Layer, Role::NotSolid, "The layer says that it does not collide."),
        LayerJob::Hazard if survey.marks.is_empty() && lies_in_hazard_zones(survey, all) => {
            (Rank::WholeLayer, Role::Decoration, "Shapes mark the danger that these tiles draw.")
        }
        LayerJob::Hazard => (Rank::Hazard, Role::Hazard, "The layer is named for a danger."),
        LayerJob::Ladder => (Rank::Ladder, Role::Ladder, "The layer is named for ladders."),
        LayerJob::OneWay => (Rank::OneWay, Role::OneWay, "The layer is named for one-way platforms."),
        _ if survey.is_backdrop || (survey.is_tiles() && survey.marked_solid > 0) => return None,
        LayerJob::Spawn if survey.count == 1 && survey.marks.is_empty() => (
            Rank::Spawn(SPAWN_NAMES.len()),
            Role::Spawn,
            "The layer is named for the player, and holds one thing.",
        ),
        LayerJob::Pickups => (Rank::WholeLayer, Role::Pickup, "The layer is named for things to collect."),
        LayerJob::Exits if is_a_marker || !survey.is_tiles() => {
            (Rank::WholeLayer, Role::Exit, "The layer is named for exits.")
        }
        _ => return None,
    })
}

/// Spikes are often drawn on one layer and given their true extent on another.
fn lies_in_hazard_zones(survey: &LayerSurvey<'_>, all: &[LayerSurvey<'_>]) -> bool {
    let Some(grid) = survey.layer.tiles() else { return false };
    let zones = all.iter().flat_map(|other| {
        let by_its_layer = (other.job == LayerJob::Hazard).then_some(Role::Hazard);
        let hazards =
            other.things.iter().filter(move |thing| thing.role.or(by_its_layer) == Some(Role::Hazard));
        hazards.filter(|thing| thing.is_a_drawn_shape()).filter_map(|thing| thing.outline())
    });
    let zones: Vec<Shape> = zones.take(MOST_ZONES_COMPARED).collect();
    let cells = grid.filled().take(MOST_CELLS_COMPARED).map(|(cell, _)| survey.layer.cell_bounds(cell));
    let within = cells.filter(|cell| zones.iter().any(|zone| zone.overlaps(cell))).count();
    within * 5 >= survey.count.min(MOST_CELLS_COMPARED) * 2
}

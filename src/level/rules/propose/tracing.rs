//! Where one claim traces another, the tracing is the collision and the other is its art.

use super::claim::{Claim, LIKELY, MOST_TRIED, NAMED, OUTRIGHT, UNNAMED, bit, cover_where};
use super::job::LayerJob;
use super::sections::{Cover, Sections};

/// What being traced from end to end takes from a claim, and what tracing another adds to one.
const TRACED: f32 = 8.0;
/// What is said outright to collide is art only if this much of it is traced.
const MOSTLY: f32 = 0.75;

pub(super) fn weights_as_they_lie(claims: &[Claim<'_>], sections: &Sections) -> Vec<f32> {
    let mut weights: Vec<f32> = claims.iter().map(|claim| claim.weight).collect();
    let is_drawn = |claim: &Claim<'_>| !claim.survey.is_tiles() && claim.survey.job != LayerJob::Crates;
    let tiles = cover_where(claims, |_, claim| claim.survey.is_tiles());
    let named_shapes = cover_where(claims, |_, claim| is_drawn(claim) && claim.weight > 0.0);
    let is_untraced = |art: &Cover| tiles & art != 0 && sections.share_traced(*art, named_shapes) < 0.5;
    let untraced: Vec<_> = (0..MOST_TRIED).map(bit).filter(is_untraced).collect();
    for (at, _) in claims.iter().enumerate().filter(|(_, claim)| is_drawn(claim) && claim.weight < 0.0) {
        let likeness_to =
            |art: &Cover| sections.share_traced(*art, bit(at)).min(sections.share_traced(bit(at), *art));
        let likeness = untraced.iter().map(likeness_to).fold(0.0, f32::max);
        weights[at] += TRACED * (2.0 * likeness - 0.4).clamp(0.0, 1.0);
    }

    let shapes = cover_where(claims, |at, claim| is_drawn(claim) && weights[at] > 0.0);
    let outright = cover_where(claims, |_, claim| claim.weight >= OUTRIGHT);
    let markers = outright & tiles & cover_where(claims, |_, claim| claim.survey.job == LayerJob::Collision);
    for (at, claim) in claims.iter().enumerate() {
        let is_of_values = claim.survey.is_of_values();
        let may_be_art = claim.survey.is_tiles() && claim.survey.job != LayerJob::Flagged;
        if may_be_art {
            let tracers = if claim.weight >= OUTRIGHT || is_of_values { shapes } else { shapes | markers };
            weights[at] -= match sections.share_traced(bit(at), tracers) {
                share if claim.weight < OUTRIGHT => TRACED * share,
                MOSTLY.. => TRACED,
                _ => 0.0,
            };
        }
        // An author who says outright what collides seldom leaves other ground to be known by its name.
        let is_known_by_name = may_be_art && !is_of_values && claim.weight <= NAMED;
        if outright != 0
            && !claim.survey.is_named_for_ledges()
            && (is_known_by_name || claim.weight <= UNNAMED)
        {
            let is_a_back_wall =
                markers != 0 && sections.area_of(bit(at), 0) >= 3 * sections.area_of(markers, 0);
            weights[at] -= if is_a_back_wall { NAMED + LIKELY } else { LIKELY };
        }
    }
    weights
}

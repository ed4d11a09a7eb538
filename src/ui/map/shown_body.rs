//! Where a body is drawn while the phases of a frame are stepped through.

use crate::engine::Phase;
use crate::geom::Aabb;
use crate::physics::Operation;
use crate::ui::pass::Pass;

/// The phase that is being looked at, if any.
pub(super) fn current_phase(pass: &Pass<'_>) -> Option<usize> {
    let last = pass.document.phases.len().checked_sub(1)?;
    Some(pass.view.phase?.min(last))
}

/// Until the last phase that moves it, the body has not reached its place.
pub(super) fn is_within_the_frame(pass: &Pass<'_>) -> bool {
    let phases = &pass.document.phases;
    let result =
        phases.iter().rposition(|phase| phase.body.is_some()).unwrap_or(phases.len().saturating_sub(1));
    current_phase(pass).is_some_and(|phase| phase < result)
}

/// The selected body's box where this step began, which is what every probe is measured from.
pub(super) fn start_of_the_step(pass: &Pass<'_>, phase: usize) -> Option<Aabb> {
    let session = pass.session();
    let mut operations = pass.document.phases[..=phase].iter().flat_map(|phase| &phase.operations).rev();
    let of_a_substep = operations.find_map(|operation| match operation {
        Operation::Intended { from, .. } => Some(*from),
        _ => None,
    });
    let before = session.timeline().bodies(session.cursor().saturating_sub(1)).get(session.selected_body());
    of_a_substep.or(before.map(|body| body.bounds()))
}

/// Where the phases so far have left the selected body.
pub(super) fn box_after(pass: &Pass<'_>, phase: usize) -> Option<Aabb> {
    let phases = &pass.document.phases[..=phase];
    let begins_a_step = |phase: &Phase| {
        phase.operations.iter().any(|operation| matches!(operation, Operation::Intended { .. }))
    };
    let of_this_step = &phases[phases.iter().rposition(begins_a_step).unwrap_or(0)..];
    of_this_step.iter().rev().find_map(|phase| phase.body).or_else(|| start_of_the_step(pass, phase))
}

/// The box that the player's picture goes with.
pub(super) fn player_box(pass: &Pass<'_>) -> Aabb {
    let is_on_its_way = is_within_the_frame(pass) && pass.session().selected_body() == 0;
    if is_on_its_way
        && let Some(phase) = current_phase(pass)
        && let Some(so_far) = box_after(pass, phase)
    {
        return so_far;
    }
    pass.session().now().player().bounds()
}

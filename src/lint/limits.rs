//! Settings that this level cannot bear.

use super::LintInput;
use crate::diagnostic::{Code, Diagnostic, short};
use crate::engine;
use crate::finding::Finding;
use crate::geom::ulp;
use crate::physics::Kinds;
use crate::physics::settings::{EdgeProbes, FarEdge, key};

type Lint = fn(&LintInput<'_>) -> Option<Diagnostic>;

pub(super) fn settings_beyond_the_level(survey: &LintInput<'_>) -> Vec<Finding> {
    let settings = survey.around.settings;
    let frozen =
        settings.why_frozen().map(|cause| Diagnostic::new(Code::FramesSkipped, cause).in_place("settings"));
    // Each is about a fault that this setting mends, which only an engine that has the setting can have.
    let lints: [(&str, Lint); 3] =
        [(key::sweep, too_fast), (key::edge_probes, body_too_large), (key::far_edge, tolerance_lost)];
    let of_probes = lints.into_iter().filter(|(key, _)| engine::uses(settings.solver, key));
    frozen.into_iter().chain(of_probes.filter_map(|(_, lint)| lint(survey))).map(Finding::from).collect()
}

/// The thinnest solid that is under the limit for its axis, as a warning that points at it.
fn thinnest(
    survey: &LintInput<'_>,
    code: Code,
    limits: glam::Vec2,
    message: impl Fn(usize, String) -> String,
) -> Option<Diagnostic> {
    let mut best: Option<(f32, usize, _)> = None;
    for wall in survey.walls() {
        for axis in [1, 0] {
            let limit = best.map_or(limits[axis], |(least, ..)| limits[axis].min(least));
            best = survey.thickness(&wall, axis, limit).map(|thickness| (thickness, axis, wall)).or(best);
        }
    }
    let (thickness, axis, wall) = best?;
    Some(
        Diagnostic::new(code, message(axis, short(thickness)))
            .in_place(survey.name_of(&wall))
            .at(wall.bounds.center()),
    )
}

fn too_fast(survey: &LintInput<'_>) -> Option<Diagnostic> {
    let settings = survey.around.settings;
    if settings.sweep {
        return None;
    }
    let stride = settings.max_speed * settings.dt_cap;
    thinnest(survey, Code::TooFast, glam::Vec2::splat(stride), |axis, thickness| {
        format!(
            "at the top speed of {} px/s, the longest frame of {} s moves the body {} px, and the thinnest {} is {thickness} px",
            short(settings.max_speed),
            short(settings.dt_cap),
            short(stride),
            ["wall", "floor"][axis],
        )
    })
}

/// Empty if the body is too fast even with the least that each unset one could be.
pub(super) fn unset_grounds_of_too_fast(survey: &LintInput<'_>) -> Vec<&'static str> {
    let settings = survey.around.settings;
    let is_set = |key| survey.overrides.has_any(&[key]);
    let speed =
        if is_set(key::max_speed) { settings.max_speed } else { settings.run_speed.min(settings.max_speed) };
    let frame_s =
        if is_set(key::dt_cap) { settings.dt_cap } else { settings.frame_time().min(settings.dt_cap) };
    let least_stride = glam::Vec2::splat(speed * frame_s);
    let is_certain = survey.overrides.has_any(&[key::max_speed, key::run_speed, key::dt_cap])
        && thinnest(survey, Code::TooFast, least_stride, |_, thickness| thickness).is_some();
    [key::max_speed, key::dt_cap].into_iter().filter(|key| !is_certain && !is_set(key)).collect()
}

fn body_too_large(survey: &LintInput<'_>) -> Option<Diagnostic> {
    let settings = survey.around.settings;
    if settings.edge_probes != EdgeProbes::Corners {
        return None;
    }
    let size = settings.body_size();
    thinnest(survey, Code::BodyTooLarge, size - settings.tolerance, |axis, thickness| {
        let word = ["wide", "tall"][axis];
        format!(
            "the body is {} px {word} and this solid {thickness} px, so it fits between the two corner probes",
            short(size[axis])
        )
    })
}

fn tolerance_lost(survey: &LintInput<'_>) -> Option<Diagnostic> {
    let settings = survey.around.settings;
    let extent = survey
        .around
        .layers()
        .filter_map(|(_, layer)| layer.extent_of(Kinds::GROUND))
        .reduce(|a, b| a.union(&b))?;
    let farthest = extent.magnitude();
    let step = ulp(extent.magnitude().next_down());
    let corner = extent
        .corners()
        .into_iter()
        .max_by(|a, b| a.abs().element_sum().total_cmp(&b.abs().element_sum()))?;
    (settings.far_edge == FarEdge::Tolerance && settings.tolerance <= step / 2.0).then(|| {
        let message = format!(
            "the level reaches {} px from the origin, where f32 steps by {step} and a tolerance of {} is lost, so the body catches on the floor",
            short(farthest),
            settings.tolerance,
        );
        Diagnostic::new(Code::ToleranceLost, message).in_place("settings").at(corner)
    })
}

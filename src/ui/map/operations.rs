//! What the solver did in the frame at the cursor: its trial boxes, its probes and the cells that they tested.

use egui::{Color32, StrokeKind};
use glam::{IVec2, Vec2};

use super::{Canvas, shown_body};
use crate::geom::Aabb;
use crate::physics::{Axis, Drawing, Operation, Probe, Terrain};
use crate::ui::overlay::Overlay;
use crate::ui::pass::Pass;
use crate::ui::theme;

/// On screen.
const NORMAL_LENGTH: f32 = 26.0;

/// One corner of a probe, with the cell that it fell in if its layer has cells.
struct TestedPoint {
    at: Vec2,
    is_hit: bool,
    cell: Option<(IVec2, Aabb)>,
}

/// For every body; or, while stepping through a frame, for the selected one up to that phase.
pub(super) fn paint(canvas: &Canvas, pass: &Pass<'_>) {
    let shows = |overlay| pass.preferences.shows(overlay);
    let session = pass.session();
    let terrain = &pass.level().terrain;
    let Some(current) = shown_body::current_phase(pass) else {
        if shows(Overlay::Intended) {
            for motion in session.timeline().motions(session.cursor()) {
                canvas.arrow(motion.from + motion.size / 2.0, motion.intended, theme::INTENDED);
            }
        }
        let operations = session.operations().iter().map(|(_, operation)| operation);
        let tests = operations.filter(|operation| {
            matches!(operation, Operation::Trial { .. } | Operation::Probed(_) | Operation::Told(_))
        });
        return paint_each(canvas, terrain, tests, shows);
    };

    let phases = &pass.document.phases;
    let start = shown_body::start_of_the_step(pass, current);
    if let Some(so_far) = shown_body::box_after(pass, current)
        && shown_body::is_within_the_frame(pass)
    {
        canvas.frame(so_far, 1.5, theme::BODY);
    }
    let shown = &phases[current - usize::from(phases[current].follows_on)..=current];
    let operations = || shown.iter().flat_map(|phase| &phase.operations);
    paint_each(canvas, terrain, operations(), |_| true);
    name_the_cells(canvas, &tested_points(terrain, operations()));
    for operation in &phases[current].operations {
        if let Operation::Controlled { after, .. }
        | Operation::Accelerated { after, .. }
        | Operation::Limited { after, .. } = operation
            && let Some(start) = start
        {
            canvas.arrow(start.center(), *after * 0.1, theme::VELOCITY);
        }
    }
}

/// Cells first, then boxes, and probes last, so that no probe is hidden.
pub(super) fn paint_each<'a>(
    canvas: &Canvas,
    terrain: &Terrain,
    operations: impl Iterator<Item = &'a Operation> + Clone,
    shows: impl Fn(Overlay) -> bool,
) {
    let points = tested_points(terrain, operations.clone());
    if shows(Overlay::LookedAt) {
        for block in probes_of(operations.clone()).flat_map(|probe| &probe.looked_at) {
            canvas.fill(*block, Color32::from_white_alpha(14));
        }
        for point in &points {
            paint_cell(canvas, point);
        }
    }
    for operation in operations {
        match operation {
            Operation::Intended { from, by, .. } => {
                canvas.frame(from.translated(*by), 1.0, theme::INTENDED);
                canvas.arrow(from.center(), *by, theme::INTENDED);
            }
            Operation::Trial { axis, bounds } if shows(Overlay::TrialBoxes) => {
                canvas.frame(*bounds, 1.0, if *axis == Axis::X { theme::TRIAL_X } else { theme::TRIAL_Y });
            }
            Operation::Stopped { bounds, .. } | Operation::Followed { bounds, .. } => {
                canvas.frame(*bounds, 2.0, theme::MISS);
            }
            Operation::Told(telling) => {
                for drawing in &telling.drawings {
                    paint_drawing(canvas, drawing, &shows);
                }
            }
            _ => {}
        }
    }
    if shows(Overlay::Probes) {
        for point in points.iter() {
            // Far out, full-sized probes would hide the body.
            if terrain.layers.first().is_some_and(|layer| layer.cell_size.y * canvas.lens.zoom < 14.0) {
                canvas.small_probe(point.at, point.is_hit);
            } else {
                canvas.probe(point.at, point.is_hit);
            }
        }
    }
}

fn paint_drawing(canvas: &Canvas, drawing: &Drawing, shows: &impl Fn(Overlay) -> bool) {
    match *drawing {
        Drawing::Cast { from, by } if shows(Overlay::TrialBoxes) || shows(Overlay::Probes) => {
            for corner in from.corners() {
                canvas.dashed(corner, corner + by, theme::TRIAL_Y);
            }
            canvas.frame(from.translated(by), 1.0, theme::TRIAL_Y);
        }
        Drawing::Trial { axis, bounds } if shows(Overlay::TrialBoxes) => {
            canvas.frame(bounds, 1.0, if axis == Axis::X { theme::TRIAL_X } else { theme::TRIAL_Y });
        }
        Drawing::Placed(bounds) if shows(Overlay::TrialBoxes) => canvas.frame(bounds, 2.0, theme::MISS),
        Drawing::Tested { bounds, is_hit } if shows(Overlay::LookedAt) => {
            let color = if is_hit { theme::HIT } else { theme::MISS };
            canvas.fill(bounds, color.gamma_multiply(if is_hit { 0.3 } else { 0.06 }));
            canvas.frame(bounds, 1.5, color);
        }
        Drawing::Point { at, is_hit } if shows(Overlay::Probes) => canvas.small_probe(at, is_hit),
        Drawing::Normal { at, direction } if shows(Overlay::Probes) => {
            canvas.arrow(at, direction * NORMAL_LENGTH / canvas.lens.zoom, theme::HIT);
        }
        _ => {}
    }
}

fn probes_of<'a>(operations: impl Iterator<Item = &'a Operation>) -> impl Iterator<Item = &'a Probe> {
    operations.filter_map(|operation| match operation {
        Operation::Probed(probe) => Some(probe),
        _ => None,
    })
}

/// The hits come last. A point that hit on one layer is a hit, whatever it did on the others.
fn tested_points<'a>(terrain: &Terrain, operations: impl Iterator<Item = &'a Operation>) -> Vec<TestedPoint> {
    let mut points = Vec::new();
    for probe in probes_of(operations) {
        for (at, is_hit) in probe.points.into_iter().zip(probe.hits) {
            let layer = terrain.layers.get(probe.layer);
            let cell = layer.and_then(|layer| Some((layer, probe.cell_of(at, layer)?)));
            points.push(TestedPoint {
                at,
                is_hit,
                cell: cell.map(|(layer, cell)| (cell, layer.cell_bounds(cell))),
            });
        }
    }
    let hits: Vec<Vec2> = points.iter().filter(|point| point.is_hit).map(|point| point.at).collect();
    points.retain(|point| point.is_hit || !hits.contains(&point.at));
    points.sort_by_key(|point| point.is_hit);
    points
}

fn paint_cell(canvas: &Canvas, point: &TestedPoint) {
    let Some((_, cell)) = point.cell else { return };
    let color = if point.is_hit { theme::HIT } else { theme::MISS };
    let rect = canvas.lens.screen_rect(cell);
    let fill = color.gamma_multiply(if point.is_hit { 0.3 } else { 0.06 });
    canvas.painter.rect(rect.shrink(1.0), 2.0, fill, (1.5, color.gamma_multiply(0.85)), StrokeKind::Inside);
    canvas.path(vec![canvas.lens.screen(point.at), rect.center()], 1.25, color);
    canvas.painter.circle_filled(rect.center(), 2.0, color);
}

/// As the phase's own words name them. A name that does not fit in its cell stands beside it.
fn name_the_cells(canvas: &Canvas, points: &[TestedPoint]) {
    let mut named = Vec::new();
    let all = points.iter().filter_map(|point| Some(point.cell?.1)).reduce(|a, b| a.union(&b));
    for point in points.iter().rev() {
        let Some(((cell, bounds), all)) = point.cell.zip(all) else { continue };
        if named.contains(&bounds) {
            continue;
        }
        named.push(bounds);
        let color = if point.is_hit { theme::HIT.lerp_to_gamma(theme::BODY, 0.4) } else { theme::MISS };
        let name = format!("({}, {})", cell.x, cell.y);
        let size = bounds.size() * canvas.lens.zoom;
        if size.min_element() >= 44.0 {
            canvas.tag(bounds.center(), egui::vec2(0.0, 0.0), &name, color);
        } else {
            let side = (bounds.center() - all.center()).signum();
            let offset = if all.size().x > all.size().y {
                egui::vec2(side.x * 12.0, size.y / 2.0 + 10.0)
            } else {
                egui::vec2(size.x / 2.0 + 24.0, 0.0)
            };
            canvas.tag(bounds.center(), offset, &name, color);
        }
    }
}

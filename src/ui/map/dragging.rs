//! Each step of a drag on the map. A change is worked out anew from the level as it was when the drag began.

use crate::diagnostic::short_size;
use egui::Modifiers;
use glam::{IVec2, Vec2};

use super::Canvas;
use crate::diagnostic::short_pair;
use crate::geom::{Aabb, CellRect};
use crate::level::Level;
use crate::level::sketch::MOST_CELLS;
use crate::map::Layer;
use crate::session::Command;
use crate::sim::{Event, Start};
use crate::ui::pass::{Pass, Request};
use crate::ui::preferences::Snap;
use crate::ui::theme;
use crate::ui::view::{DragDeed, MapDrag, Selection, Tool};

/// In points. The ruler's ends stick to a line of the grid that is this near.
const RULER_PULL: f32 = 7.0;

/// The lines that edges stick to.
struct SnapGrid {
    origin: Vec2,
    step: Vec2,
}

impl SnapGrid {
    fn at(level: &Level, point: Vec2, snap: Snap) -> Self {
        let map = &level.file.map;
        let ground = level.ground_layer_at(point).map(|layer| &map.layers[layer]);
        let cell = ground.map_or(map.cell_size(), |layer| layer.cell_size);
        let step = match snap {
            Snap::Cell => cell,
            Snap::HalfCell => cell / 2.0,
            Snap::Pixel => Vec2::ONE,
        };
        Self { origin: ground.map_or(Vec2::ZERO, |layer| layer.offset), step }
    }

    fn nearest(&self, point: Vec2) -> Vec2 {
        self.origin + self.in_whole_steps(point - self.origin)
    }

    fn in_whole_steps(&self, by: Vec2) -> Vec2 {
        // Adding zero turns −0 into 0, which is written without a sign.
        (by / self.step).round() * self.step + 0.0
    }
}

pub(super) fn follow(
    drag: &mut MapDrag,
    at: Vec2,
    modifiers: Modifiers,
    canvas: &Canvas,
    pass: &mut Pass<'_>,
) {
    let level = &*drag.level;
    let layers = &level.file.map.layers;
    let from = drag.from;
    let grid = SnapGrid::at(level, from, if modifiers.command { Snap::Pixel } else { pass.preferences.snap });
    let brush = (pass.view.tool == Tool::Brush).then_some(pass.view.brush);
    let painting = brush.map_or("Erase cells".to_owned(), |brush| format!("Paint {}", brush.word()));
    let tag = |words: &str| canvas.tag(at, egui::vec2(0.0, -22.0), words, theme::SKETCH);
    let spanned = |layer: usize| {
        let area = CellRect::spanning(layers[layer].cell_at(from), layers[layer].cell_at(at));
        let fits = area.area() <= MOST_CELLS as u64;
        tag(&if fits {
            format!("{}×{}", area.size().x, area.size().y)
        } else {
            format!("Over {MOST_CELLS} cells")
        });
        fits.then_some(area)
    };
    match drag.deed {
        DragDeed::SelectCells { layer } => {
            if let Some(area) = spanned(layer) {
                pass.view.inspect(Selection::Cells { layer, area });
            }
        }
        DragDeed::MoveCells { layer, area } => {
            let by = ((at - from) / layers[layer].cell_size).round().as_ivec2();
            tag(&format!("({}, {}) cells", by.x, by.y));
            pass.sketch("Move cells", level.with_cells_moved(layer, area, by));
            pass.view.selection = Some(Selection::Cells { layer, area: area.translated(by) });
        }
        DragDeed::PlaceObject { spot, bounds, grip: IVec2::ZERO } => {
            let by = grid.in_whole_steps(at - from);
            tag(&format!("{} px", short_pair(by)));
            pass.place_object("Move", level, spot, Some(bounds.translated(by)));
        }
        DragDeed::PlaceObject { spot, bounds, grip } => {
            let new = resized(bounds, grip, grid.nearest(at));
            tag(&short_size(new.size()));
            pass.place_object("Resize", level, spot, Some(new));
        }
        DragDeed::Stroke { layer, last } => {
            drag.stroke.extend(cells_along(&layers[layer], last, at).map(|cell| cell.to_array()));
            drag.deed = DragDeed::Stroke { layer, last: at };
            pass.sketch(
                painting,
                level.with_cells_painted(layer, drag.stroke.iter().copied().map(IVec2::from), brush),
            );
        }
        DragDeed::FillCells { layer } => {
            if let Some(area) = spanned(layer) {
                pass.sketch(painting, level.with_cells_painted(layer, area.cells(), brush));
            }
        }
        DragDeed::AddShape => {
            let min = grid.nearest(from.min(at) - grid.step * 0.49);
            let bounds = Aabb::new(min, grid.nearest(from.max(at) + grid.step * 0.49).max(min + grid.step));
            tag(&short_size(bounds.size()));
            pass.sketch("Add a shape", level.with_a_shape(None, pass.view.brush, bounds));
            pass.requests.push(Request::Select(Selection::Object(level.spot_of_a_new_shape())));
        }
        DragDeed::Measure => {
            let pulled = |end: Vec2| {
                let is_near =
                    (grid.nearest(end) - end).abs().cmple(Vec2::splat(RULER_PULL / canvas.lens.zoom));
                Vec2::select(is_near, grid.nearest(end), end.round())
            };
            pass.view.ruler = Some([from, at].map(pulled));
        }
        DragDeed::PlaceBody => place_the_body(pass, at),
    }
}

/// An edge that is held goes to the pointer, but not past the edge opposite.
fn resized(bounds: Aabb, grip: IVec2, to: Vec2) -> Aabb {
    let min = Vec2::select(grip.cmplt(IVec2::ZERO), to.min(bounds.max - 1.0), bounds.min);
    let max = Vec2::select(grip.cmpgt(IVec2::ZERO), to.max(bounds.min + 1.0), bounds.max);
    Aabb::new(min, max)
}

/// So that a quick stroke has no gaps.
fn cells_along(layer: &Layer, from: Vec2, to: Vec2) -> impl Iterator<Item = IVec2> {
    let steps = (((to - from).abs() / layer.cell_size).max_element().ceil() as usize).clamp(1, MOST_CELLS);
    (0..=steps).map(move |step| layer.cell_at(from.lerp(to, step as f32 / steps as f32)))
}

fn place_the_body(pass: &mut Pass<'_>, center: Vec2) {
    let session = pass.session();
    let body = &session.now().world.bodies()[session.selected_body()];
    let at = (center - body.collider.size() / 2.0).round();
    pass.view.is_holding_body = true;
    if Start::is_in_reach(at) && (at, Vec2::ZERO) != (body.position, body.velocity) {
        // Otherwise the view would chase the body that is chasing the pointer.
        pass.view.camera.hold_at(session.cursor());
        pass.send(Command::Record(Event::Place { body: session.selected_body(), at }));
    }
}

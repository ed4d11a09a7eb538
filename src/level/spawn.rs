//! Where the body starts, and how large it is.

use glam::{IVec2, Vec2};

use super::build::Rulings;
use super::place_of;
use super::rules::{ActiveRule, Role, Ruling, Subject};
use crate::geom::{Aabb, CellRect, Shape};
use crate::map::Map;
use crate::physics::{Kind, Kinds, PieceSource, Surroundings};

/// Free ground is looked for within this many cells of the level's left end.
const SEARCH_CELLS: IVec2 = IVec2::new(192, 192);

#[derive(Clone, Debug)]
pub(crate) struct Spawn {
    /// The body's top-left corner and size. With no size, it is a point under the body's feet.
    corner: Vec2,
    pub size: Option<Vec2>,
    /// The object or cell that it came from; `None` if it was chosen.
    pub place: Option<String>,
    /// The map's layer and object, so that the player's picture can follow the body.
    pub object: Option<(usize, usize)>,
}

impl Spawn {
    pub(super) fn at_feet(feet: Vec2) -> Self {
        Self { corner: feet, size: None, place: None, object: None }
    }

    /// The thing that the earliest spawn rule matched.
    pub(super) fn marked(map: &Map, rulings: &[Rulings], rules: &[ActiveRule]) -> Option<Self> {
        let rank = |ruling: &Ruling| ruling.deciding.filter(|rule| rules[*rule].rule.kind == Role::Spawn);
        let candidates = rulings.iter().zip(&map.layers).enumerate().flat_map(|(index, (rulings, layer))| {
            let objects = rulings
                .objects
                .iter()
                .enumerate()
                .filter_map(move |(at, ruling)| Some((rank(ruling)?, PieceSource::Object(at))));
            let cells = rulings.tiles.iter().filter_map(move |(packed, ruling)| {
                Some((
                    rank(ruling)?,
                    PieceSource::Cell(layer.tiles()?.filled().find(|(_, found)| found == packed)?.0),
                ))
            });
            objects.chain(cells).map(move |(rank, source)| (rank, index, source))
        });
        let (_, index, source) = candidates.min_by_key(|(rank, ..)| *rank)?;
        let layer = &map.layers[index];
        let place = Some(place_of(layer, source));
        let at = match source {
            PieceSource::Object(at) => at,
            PieceSource::Cell(cell) => {
                let feet = layer.cell_bounds(cell).bottom_center();
                return Some(Self { place, ..Self::at_feet(feet) });
            }
        };

        let object = &layer.objects()[at];
        let shapes = Subject::object(map, layer, object).shapes().iter().map(|shape| shape.shape());
        let covered = shapes.filter(Shape::is_filled).map(|shape| shape.bounds()).reduce(|a, b| a.union(&b));
        let from_shapes = covered.map(|local| {
            let world_from_shapes = map.world_from_shapes(layer, object);
            // Measured apart from the position, so that an 11 px shape stays exactly 11 px wherever it stands.
            let size = local.transformed(&glam::Affine2::from_mat2(world_from_shapes.matrix2)).size();
            (local.transformed(&world_from_shapes).min, size)
        });
        let outline = map.object_outline(layer, object).bounds();
        let is_upright_box = object.rotation == 0.0 && object.size.min_element() > 0.0;
        let (corner, size) =
            from_shapes.unwrap_or((outline.min, if is_upright_box { object.size } else { outline.size() }));
        Some(if (0.01..=1e5).contains(&size.x) && (0.01..=1e5).contains(&size.y) {
            Self { corner, size: Some(size), place, object: Some((index, at)) }
        } else {
            Self { place, ..Self::at_feet(outline.bottom_center()) }
        })
    }

    /// The top-left corner of a body of this size, with its feet where the spawn's are.
    pub(crate) fn corner_for(&self, size: Vec2) -> Vec2 {
        self.corner + (self.size.unwrap_or_default() - size) * Vec2::new(0.5, 1.0)
    }
}

/// The corner of the first free place at or a little above this one, if there is one.
pub(super) fn lifted_clear(
    corner: Vec2,
    size: Vec2,
    cell_height: f32,
    around: Surroundings<'_>,
) -> Option<Vec2> {
    let highest = corner.y - size.y.max(2.0 * cell_height);
    let mut at = corner;
    for _ in 0..16 {
        let bounds = Aabb::from_min_size(at, size);
        let inner = bounds.shrunk(around.contact_margin(&bounds));
        let Some(obstacle) = around.first_overlap(&inner, Kinds::WALLS) else { return Some(at) };
        let top = around.ground_within(&inner).map_or(obstacle.bounds.min.y, |(top, _)| top);
        at.y = Some(top - size.y).filter(|y| *y >= highest)?;
    }
    None
}

/// A place for the feet near the left of the level, in the open space that has the most ground to stand on.
/// Going by that space keeps the body out of sealed pockets and off the roof.
pub(super) fn free_ground(map: &Map, size: Vec2, around: Surroundings<'_>) -> Option<Vec2> {
    let cell = map.cell_size();
    let area = search_area(map, around)?;
    let center = |at: IVec2| (at.as_vec2() + 0.5) * cell;
    let is_open = |a: IVec2, b: IVec2| {
        let between = Aabb::new(center(a.min(b)), center(a.max(b))).grown(cell.min_element() / 16.0);
        around.first_overlap(&between, Kinds::WALLS).is_none()
    };
    let feet_in = |at: IVec2| {
        // A little past the next centre, since ground that close to it closes that cell.
        let span =
            Aabb::from_min_size(center(at) - Vec2::X * size.x / 2.0, Vec2::new(size.x, cell.y * 1.125));
        let (top, _) = around.ground_within(&span.shrunk(0.01))?;
        let body = Aabb::from_min_size(Vec2::new(span.min.x, top - size.y), size);
        let is_free = around
            .first_overlap(&body.shrunk(around.contact_margin(&body)), Kinds::WALLS.with(Kind::Exit))
            .is_none();
        (is_free && !around.touches_hazard(&body)).then(|| Vec2::new(center(at).x, top))
    };

    let index = |at: IVec2| ((at.y - area.min.y) * area.size().x + at.x - area.min.x) as usize;
    let mut is_seen = vec![false; area.area() as usize];
    let mut best: Vec<(IVec2, Vec2)> = Vec::new();
    // Only a map with no room inside it makes the body start above its top edge.
    let is_inside = |spot: &(IVec2, Vec2)| spot.1.y - size.y >= map.bounds().min.y;
    let worth = |spots: &[(IVec2, Vec2)]| (spots.iter().filter(|spot| is_inside(spot)).count(), spots.len());
    for seed in (area.min.y..area.max.y).flat_map(|y| (area.min.x..area.max.x).map(move |x| IVec2::new(x, y)))
    {
        if is_seen[index(seed)] || !is_open(seed, seed) {
            continue;
        }
        is_seen[index(seed)] = true;
        let mut frontier = vec![seed];
        let mut spots = Vec::new();
        while let Some(at) = frontier.pop() {
            spots.extend(feet_in(at).map(|feet| (at, feet)));
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step) {
                if area.contains(next) && !is_seen[index(next)] && is_open(at, next) {
                    is_seen[index(next)] = true;
                    frontier.push(next);
                }
            }
        }
        if worth(&spots) > worth(&best) {
            best = spots;
        }
    }
    // Level ground on both sides rules out the top of a boundary wall. Further left and then lower is better.
    let is_roomy = |(at, feet): &(IVec2, Vec2)| {
        [IVec2::X, IVec2::NEG_X]
            .iter()
            .all(|step| feet_in(*at + *step).is_some_and(|other| other.y == feet.y))
    };
    best.iter()
        .min_by_key(|spot| {
            (!is_inside(spot), !is_roomy(spot), (spot.0.x - area.min.x) / 4, -spot.0.y, spot.0.x)
        })
        .map(|(_, feet)| *feet)
}

fn search_area(map: &Map, around: Surroundings<'_>) -> Option<CellRect> {
    let corners = around.layers().flat_map(|(_, layer)| {
        let rows = layer.cells.runs_in(layer.cells.bounds());
        let cells = rows.filter_map(|(first, run)| {
            Some(first + IVec2::X * run.iter().position(|kinds| kinds.meets(Kinds::GROUND))? as i32)
        });
        let pieces = layer.pieces().iter().filter(|piece| piece.kinds.meets(Kinds::GROUND));
        cells.map(|cell| layer.cell_bounds(cell).min).chain(pieces.map(|piece| piece.shape.bounds().min))
    });
    let leftmost = corners.min_by(|a, b| a.x.total_cmp(&b.x))?;
    let anchor = CellRect::touching(&Aabb::new(leftmost, leftmost), Vec2::ZERO, map.cell_size()).min;
    let near = CellRect { min: anchor - SEARCH_CELLS * IVec2::Y, max: anchor + SEARCH_CELLS };
    let inside = near.intersection(&CellRect { min: map.cells.min - IVec2::Y, ..map.cells });
    Some(if inside.area() > 0 { inside } else { near })
}

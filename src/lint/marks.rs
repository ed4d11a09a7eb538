//! Tiles that look like ground and are not.

use glam::{IVec2, UVec2, Vec2, Vec3};
use image::GenericImageView;
use rustc_hash::FxHashMap;

use super::usual_ground::UsualGround;
use super::{LintInput, and_more, tally};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::finding::Finding;
use crate::level::place_of;
use crate::level::rules::{IdRanges, Origin, Role, Rule};
use crate::map::{Layer, PackedTile, TileArt, TileRef};
use crate::physics::{Kind, Kinds, PieceSource};

const SHORT_HOLE: i32 = 3;
/// How far along a run the floor is looked for. The cells nearer to it speak for the rest.
const LONGEST_RUN: i32 = 12;
/// The distance between two mean colours, in RGB of 255, within which they are the same material.
const SIMILAR_COLOR: f32 = 32.0;
/// Two pictures match if their channels differ by less than this on average, out of 255.
const SAME_ART: u64 = 3;

/// A bound on memory, for a vast map with a rule missing.
const MOST_SUSPECTS: usize = 100_000;

/// A tile that has no collider of its own on a layer.
struct Suspect {
    tile: TileRef,
    /// How much of its cell it fills.
    share: f32,
    /// The id of a solid tile with the same picture.
    twin: Option<u32>,
}

pub(super) fn unmarked_tiles(survey: &LintInput<'_>) -> Vec<Finding> {
    let level = survey.level;
    let map = &survey.level.file.map;
    let solid_tiles: Vec<TileRef> = level
        .rulings
        .iter()
        .flat_map(|verdicts| &verdicts.tiles)
        .filter(|(_, verdict)| verdict.kinds.has(Kind::Solid))
        .filter_map(|(packed, _)| map.resolve(*packed))
        .collect();
    let mut layers: Vec<_> = survey
        .drawn_layers()
        .map(|(index, layer)| (index, layer, suspects_on(survey, index, &solid_tiles)))
        .collect();
    let unmarked =
        layers.iter().map(|(index, _, suspects)| (*index, suspects.keys().copied().collect())).collect();
    let usual_ground = UsualGround::of(survey, unmarked);
    // On a layer with no ground, such as a backdrop, nothing else can be a finding.
    for (index, _, suspects) in &mut layers {
        if !has_ground(survey, *index) {
            suspects.retain(|_, suspect| usual_ground.has(suspect.tile));
        }
    }

    let mut open_cells = Vec::new();
    for (index, layer, suspects) in layers.iter().filter(|(.., suspects)| !suspects.is_empty()) {
        let cells = layer.tiles().into_iter().flat_map(|grid| grid.filled()).take_while(|_| survey.goes_on());
        let open = cells.filter_map(|(cell, packed)| {
            let suspect = suspects.get(&packed)?;
            if survey.collider_in(layer, cell).is_some() {
                return None;
            }
            let hole = hole_in_floor(survey, layer, cell);
            let matters = hole.is_some() || (suspect.twin.is_some() && is_open_beside(survey, *index, cell));
            matters.then_some((*index, *layer, cell, suspect, hole))
        });
        let room = MOST_SUSPECTS - open_cells.len();
        open_cells.extend(open.take(room));
    }

    let mut known_looks = FxHashMap::default();
    let mut looks =
        |tile: TileRef| *known_looks.entry((tile.tileset, tile.id)).or_insert_with(|| look_of(survey, tile));
    let reasons = open_cells.into_iter().filter_map(|(index, layer, cell, suspect, hole)| {
        let tile = suspect.tile;
        let collides = has_ground(survey, index);
        let reason = match (hole, suspect.twin) {
            (Some(hole), _) if usual_ground.has(tile) && hole.is_short => {
                "leaves a hole in the floor, and is ground nearly everywhere else".to_owned()
            }
            (Some(hole), _) if collides && hole.layer == index && hole.is_filled_by(suspect, &mut looks) => {
                "leaves a hole in the floor".to_owned()
            }
            (_, Some(twin)) if collides => format!("looks the same as tile {twin}, which is solid"),
            _ => return None,
        };
        Some((layer, cell, tile, hole.map_or(Role::Solid, |hole| hole.role), reason))
    });
    let finding =
        |((layer, cell, tile, kind, reason), count): ((&Layer, IVec2, TileRef, Role, String), usize)| {
            let tileset = map.tilesets[tile.tileset].name.clone();
            let message = format!(
                "tile {} of {} does not collide here: it {reason}{}",
                tile.id,
                quoted(&tileset),
                and_more(count)
            );
            let diagnostic = Diagnostic::new(Code::UnmarkedTile, message)
                .in_place(place_of(layer, PieceSource::Cell(cell)));
            let rule = Rule {
                kind,
                layer: Some(layer.name.clone()),
                tileset: Some(tileset),
                ids: Some(IdRanges::between(tile.id, tile.id)),
                ..Rule::default()
            };
            Finding { rule: Some(rule), ..diagnostic.at(layer.cell_center(cell)).into() }
        };
    tally(reasons, |a, b| (a.2.tileset, a.2.id, &a.4) == (b.2.tileset, b.2.id, &b.4))
        .into_iter()
        .map(finding)
        .collect()
}

fn has_ground(survey: &LintInput<'_>, layer: usize) -> bool {
    survey.level.terrain.layers[layer].kinds().meets(Kinds::GROUND)
}

/// A tile that the user, or a mark of its own, says is not solid is no suspect.
fn suspects_on(
    survey: &LintInput<'_>,
    layer: usize,
    solid_tiles: &[TileRef],
) -> FxHashMap<PackedTile, Suspect> {
    let level = survey.level;
    let map = &survey.level.file.map;
    let is_deliberate = |rule: &usize| {
        matches!(level.rules[*rule].origin, Origin::User(_)) || level.rules[*rule].rule.is_specific()
    };
    let unmarked = level.rulings[layer]
        .tiles
        .iter()
        .filter(|(_, verdict)| verdict.kinds == Kinds::NONE && !verdict.applied.iter().any(is_deliberate));
    let collides = has_ground(survey, layer);
    let suspect = |packed: &PackedTile| {
        let tile = map.resolve(*packed)?;
        // With its image missing, a tile is taken to fill its cell.
        let share = survey.ink_of(tile).map_or(1.0, |ink| ink.share);
        let twin = if collides {
            solid_tiles.iter().find(|solid| looks_the_same(survey, tile, **solid)).map(|solid| solid.id)
        } else {
            None
        };
        (share >= 0.2).then_some((*packed, Suspect { tile, share, twin }))
    };
    unmarked.filter_map(|(packed, _)| suspect(packed)).collect()
}

/// As they are, or mirrored left to right.
fn looks_the_same(survey: &LintInput<'_>, a: TileRef, b: TileRef) -> bool {
    let pixels =
        |tile: TileRef| survey.artwork.pixels(survey.level.file.map.tilesets[tile.tileset].art(tile.id)?);
    let Some((a, b)) = pixels(a).zip(pixels(b)).filter(|(a, b)| a.dimensions() == b.dimensions()) else {
        return false;
    };
    let seen =
        |[r, g, b, alpha]: [u8; 4]| [r, g, b, 255].map(|part| u64::from(part) * u64::from(alpha) / 255);
    let allowed = SAME_ART * 3 * u64::from(a.width()) * u64::from(a.height());
    [false, true].into_iter().any(|is_mirrored| {
        let total = a.pixels().try_fold(0, |total, (x, y, pixel)| {
            let other = b.get_pixel(if is_mirrored { b.width() - 1 - x } else { x }, y);
            let difference: u64 =
                seen(pixel.0).into_iter().zip(seen(other.0)).map(|(a, b)| a.abs_diff(b)).sum();
            Some(total + difference).filter(|total| *total <= allowed)
        });
        total.is_some()
    })
}

/// A run of cells with art and no collider, at the level of a floor.
#[derive(Clone, Copy)]
struct Hole {
    /// The layer and the kind of that floor.
    layer: usize,
    role: Role,
    /// It is a few cells with floor on both sides, where anything that fills its cell is suspect.
    is_short: bool,
    /// The tiles of the floor at its ends.
    ends: [Option<TileRef>; 2],
}

/// Whether the cell is part of a run, all with art on this layer, that breaks or carries on a floor.
fn hole_in_floor(survey: &LintInput<'_>, layer: &Layer, cell: IVec2) -> Option<Hole> {
    let map = &survey.level.file.map;
    let grid = layer.tiles()?;
    let point = |cell: IVec2, height: f32| layer.cell_origin(cell) + layer.cell_size * Vec2::new(0.5, height);
    let is_open_above = |at: IVec2| !survey.is_wall(point(at, -0.5));
    // Inside a mass of filling, the same tile is above.
    if grid.get(cell - IVec2::Y) == grid.get(cell) || !is_open_above(cell) {
        return None;
    }
    let end = |step: IVec2| {
        for at in (1..=LONGEST_RUN).map(|distance| cell + step * distance) {
            match survey.at_point(point(at, 0.2), Kinds::COLLIDERS) {
                Some(ground) => {
                    return (ground.kinds.meets(Kinds::GROUND)
                        && !ground.kinds.has(Kind::Hazard)
                        && is_open_above(at))
                    .then_some((at, ground));
                }
                None if grid.get(at) == PackedTile::EMPTY => return None,
                None => {}
            }
        }
        None
    };
    let left = end(IVec2::NEG_X);
    let right = end(IVec2::X);
    let (_, ground) = left.or(right)?;
    let is_short = left.zip(right).is_some_and(|((left, _), (right, _))| right.x - left.x - 1 <= SHORT_HOLE);
    // With a tile on top of it, a long run is more likely the inside of a hill than its surface.
    (is_short || grid.get(cell - IVec2::Y) == PackedTile::EMPTY).then(|| Hole {
        layer: ground.layer,
        role: if ground.kinds.has(Kind::OneWay) { Role::OneWay } else { Role::Solid },
        is_short,
        ends: [left, right].map(|end| map.resolve(grid.get(end?.0))),
    })
}

impl Hole {
    /// Whether the tile passes for the floor. Beside a long hole it must also have the floor's colours, since water has not.
    fn is_filled_by(&self, suspect: &Suspect, looks: &mut impl FnMut(TileRef) -> Option<Look>) -> bool {
        let own = looks(suspect.tile);
        let ends = self.ends.map(|end| looks(end?));
        let least_share = 0.8 * ends.iter().flatten().map(|end| end.share).fold(1.0, f32::min);
        let is_alike = |end: &Look| {
            own.is_some_and(|own| {
                own.halves.iter().zip(end.halves).all(|(a, b)| a.distance(b) <= SIMILAR_COLOR)
            })
        };
        suspect.share >= least_share && (self.is_short || ends.iter().flatten().any(is_alike))
    }
}

/// A tile from afar: how much of it is opaque, and the mean colour of its top and bottom half.
#[derive(Clone, Copy)]
struct Look {
    share: f32,
    halves: [Vec3; 2],
}

fn look_of(survey: &LintInput<'_>, tile: TileRef) -> Option<Look> {
    let art = survey.level.file.map.tilesets[tile.tileset].art(tile.id)?;
    let size = art.size.with_y(art.size.y.div_ceil(2));
    let half = |y: u32| {
        let [r, g, b, _] =
            survey.artwork.mean_color(Some(TileArt { origin: art.origin + UVec2::Y * y, size, ..art })).0;
        Vec3::from([r, g, b].map(f32::from))
    };
    Some(Look { share: survey.ink_of(tile)?.share, halves: [half(0), half(art.size.y / 2)] })
}

/// Unmarked filling inside a solid outline does no harm. It is a tile that the body can get to that does.
fn is_open_beside(survey: &LintInput<'_>, layer: usize, cell: IVec2) -> bool {
    let map = &survey.level.file.map;
    let layer = &survey.level.file.map.layers[layer];
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().map(|step| cell + step).any(|next| {
        map.cells_on(layer).contains(next)
            && layer.tiles().is_some_and(|grid| grid.get(next) == PackedTile::EMPTY)
            && !survey.is_wall(layer.cell_center(next))
    })
}

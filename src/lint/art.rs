//! Where the picture and the colliders disagree.

use glam::{UVec2, Vec2};
use image::GenericImageView;
use rustc_hash::FxHashMap;

use super::walls::{NEXT_TO_PX, Wall};
use super::{LintInput, and_more, tally};
use crate::diagnostic::{Code, Diagnostic, Severity, short};
use crate::finding::Finding;
use crate::geom::Aabb;
use crate::level::place_of;
use crate::map::{Content, Layer, Map, Object, PackedTile, TileRef};
use crate::physics::{Kind, PieceSource};

/// A tile layer that fills this share of the map is a backdrop, and shows no wall.
const BACKDROP_SHARE: f32 = 0.9;
/// Where more of the walls than this have no art, the level is a sketch, or is drawn by other means.
const SKETCH_SHARE: f32 = 0.25;

/// What is opaque in a tile, in its own pixels.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub share: f32,
    pub bounds: Aabb,
}

impl LintInput<'_> {
    /// `None` where the image is missing.
    pub(super) fn ink_of(&self, tile: TileRef) -> Option<Ink> {
        let pixels = self.artwork.pixels(self.level.file.map.tilesets[tile.tileset].art(tile.id)?)?;
        let mut count = 0;
        let mut min = UVec2::MAX;
        let mut max = UVec2::ZERO;
        for (x, y, _) in pixels.pixels().filter(|(.., pixel)| pixel[3] >= 64) {
            count += 1;
            min = min.min(UVec2::new(x, y));
            max = max.max(UVec2::new(x, y) + 1);
        }
        Some(Ink {
            share: count as f32 / (pixels.width() * pixels.height()) as f32,
            bounds: Aabb::new(min.min(max).as_vec2(), max.as_vec2()),
        })
    }

    /// The layers that are seen where they collide, by index.
    pub(super) fn drawn_layers(&self) -> impl Iterator<Item = (usize, &Layer)> {
        self.level
            .file
            .map
            .layers
            .iter()
            .enumerate()
            .filter(|(_, layer)| layer.visible && layer.opacity > 0.0 && layer.parallax == Vec2::ONE)
    }
}

/// Where a layer's tiles draw, from their cell's corner. A missing image is taken to fill its tile.
fn inked_areas(survey: &LintInput<'_>, index: usize) -> FxHashMap<PackedTile, Aabb> {
    let map = &survey.level.file.map;
    let layer = &map.layers[index];
    let area = |packed: &PackedTile| {
        let Some(tile) = map.resolve(*packed) else {
            return Some((*packed, Aabb::new(Vec2::ZERO, layer.cell_size)));
        };
        let whole =
            Ink { share: 1.0, bounds: Aabb::new(Vec2::ZERO, map.tilesets[tile.tileset].size_of(tile.id)) };
        let ink = Some(survey.ink_of(tile).unwrap_or(whole)).filter(|ink| ink.share > 0.0)?;
        Some((*packed, ink.bounds.transformed(&map.cell_from_tile(layer, tile))))
    };
    survey.level.file.censuses[index].keys().filter_map(area).collect()
}

pub(super) fn invisible_walls(survey: &LintInput<'_>) -> Vec<Finding> {
    let file = &survey.level.file;
    let map = &survey.level.file.map;
    // A level's only tile layer holds its ground as well as its sky.
    let has_several =
        survey.drawn_layers().filter(|(index, _)| !file.censuses[*index].is_empty()).count() > 1;
    let is_backdrop = |index: usize| {
        has_several
            && file.censuses[index].values().sum::<usize>() as f32
                >= BACKDROP_SHARE * map.cells_on(&map.layers[index]).area() as f32
            && survey.level.terrain.layers[index].extent_of(Kind::Solid.into()).is_none()
    };
    let tile_layers: Vec<_> = survey
        .drawn_layers()
        .filter(|(index, _)| !is_backdrop(*index))
        .filter_map(|(index, layer)| {
            let areas = inked_areas(survey, index);
            let overhang = areas.values().fold(0.0_f32, |most, area| {
                most.max((-area.min).max(area.max - layer.cell_size).max_element())
            });
            Some((layer, layer.tiles()?, areas, overhang))
        })
        .collect();
    let pictures: Vec<Aabb> = survey
        .drawn_layers()
        .flat_map(|(_, layer)| {
            let objects = layer.objects().iter().filter(|object| object.visible);
            objects.flat_map(|object| picture_areas(map, layer, object))
        })
        .collect();
    let is_drawn = |area: Aabb| {
        let by_tiles = tile_layers.iter().any(|(layer, grid, areas, overhang)| {
            let mut near = grid.filled_in(layer.cells_touching(&area.grown(*overhang)));
            near.any(|(cell, packed)| {
                areas.get(&packed).is_some_and(|ink| ink.translated(layer.cell_origin(cell)).overlaps(&area))
            })
        });
        by_tiles || pictures.iter().any(|picture| picture.overlaps(&area))
    };
    // A level that is painted as one picture, and not from tiles, cannot be read this way.
    let is_painted = tile_layers.is_empty()
        && survey.drawn_layers().any(|(_, layer)| matches!(layer.content, Content::Image(_)));

    let is_the_players =
        |(layer, _): &(usize, &Layer)| survey.level.spawn.object.is_some_and(|(own, _)| own == *layer);
    let has_no_art = tile_layers.iter().all(|(_, _, areas, _)| areas.is_empty())
        && survey
            .drawn_layers()
            .filter(|layer| !is_the_players(layer))
            .all(|(_, layer)| !layer.objects().iter().any(Object::has_art));
    if is_painted || has_no_art {
        return Vec::new();
    }

    let inside = map.bounds().shrunk(map.cell_size().min_element() / 2.0);
    let mut count = 0;
    // A game draws the objects that it has a name for.
    let is_named = |wall: &Wall| match wall.source {
        PieceSource::Object(index) => {
            let object = &map.layers[wall.layer].objects()[index];
            !object.name.is_empty() || !object.class.is_empty()
        }
        PieceSource::Cell(_) => false,
    };
    let mut unseen = Vec::new();
    for wall in survey.walls() {
        count += 1;
        // Walls along the edge of the map are there to keep the body in.
        if inside.contains(wall.bounds.min)
            && inside.contains(wall.bounds.max)
            && !is_drawn(wall.bounds.shrunk(1.0))
            && is_exposed(survey, &wall)
        {
            unseen.push(wall);
        }
    }
    if unseen.len() as f32 > SKETCH_SHARE * count as f32 && unseen.len() > 2 {
        return Vec::new();
    }
    let finding = |(wall, count): (Wall, usize)| {
        let message = format!("it is solid, and nothing is drawn there{}", and_more(count));
        let severity = if is_named(&wall) { Severity::Note } else { Severity::Warning };
        Diagnostic::new(Code::InvisibleWall, message)
            .with_severity(severity)
            .in_place(survey.name_of(&wall))
            .at(wall.bounds.center())
            .into()
    };
    let is_near = |a: &Wall, b: &Wall| a.bounds.grown(4.0 * map.cell_size().max_element()).touches(&b.bounds);
    tally(unseen, is_near).into_iter().map(finding).collect()
}

fn picture_areas(map: &Map, layer: &Layer, object: &Object) -> Vec<Aabb> {
    if object.tile().is_some() {
        return vec![map.object_outline(layer, object).bounds()];
    }
    let world_from_object = map.world_from_shapes(layer, object);
    object.pictures().iter().map(|picture| picture.bounds().transformed(&world_from_object)).collect()
}

fn is_exposed(survey: &LintInput<'_>, wall: &Wall) -> bool {
    let outer = wall.bounds.grown(NEXT_TO_PX);
    [0, 1].into_iter().any(|axis| {
        [outer.min[axis], outer.max[axis]].into_iter().any(|side| !survey.is_wall(wall.point_at(axis, side)))
    })
}

/// A solid tile or tile object with at least a cell of picture, and twice its own size, where the body passes through.
pub(super) fn oversized_art(survey: &LintInput<'_>) -> Vec<Finding> {
    let level = survey.level;
    let map = &survey.level.file.map;
    // Where every sheet's tiles stand out from their cells, that is the style: walls in perspective, say.
    if map
        .tilesets
        .iter()
        .all(|set| set.sheet.is_some() && is_large(set.tile_size.as_vec2(), map.cell_size()))
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (index, layer) in survey.drawn_layers() {
        let verdicts = &level.rulings[index];
        let cells = verdicts.tiles.iter().filter(|(_, verdict)| verdict.kinds.has(Kind::Solid)).filter_map(
            |(packed, _)| {
                let tile = map
                    .resolve(*packed)
                    .filter(|tile| is_large(map.tilesets[tile.tileset].size_of(tile.id), layer.cell_size))?;
                let (cell, _) = layer.tiles()?.filled().find(|(_, found)| found == packed)?;
                Some((
                    tile,
                    PieceSource::Cell(cell),
                    glam::Affine2::from_translation(layer.cell_origin(cell))
                        * map.cell_from_tile(layer, tile),
                ))
            },
        );
        let objects = layer.objects().iter().zip(&verdicts.objects).enumerate().filter_map(
            |(at, (object, verdict))| {
                if !verdict.kinds.has(Kind::Solid) || object.rotation % 90.0 != 0.0 {
                    return None;
                }
                let tile = object.tile()?;
                Some((tile, PieceSource::Object(at), map.world_from_tile_object(layer, object, tile)))
            },
        );
        let mut inks = FxHashMap::default();
        for (tile, source, world_from_tile) in cells.chain(objects) {
            let Some(ink) = *inks.entry((tile.tileset, tile.id)).or_insert_with(|| survey.ink_of(tile))
            else {
                continue;
            };
            let picture = ink.bounds.transformed(&world_from_tile);
            let mut solids = Vec::new();
            survey.around.for_each_near(&picture, Kind::Solid.into(), |solid, _| {
                let layer = &level.terrain.layers[solid.layer];
                let site = solid.site;
                let owner = match site {
                    crate::physics::Site::Cell(cell) => PieceSource::Cell(cell),
                    crate::physics::Site::Piece(piece) => layer.pieces()[piece].source,
                };
                solids.extend(((solid.layer, owner) == (index, source)).then_some(solid.bounds));
            });
            let Some(collider) = solids.into_iter().reduce(|a, b| a.union(&b)) else { continue };
            let is_over = |axis: usize| {
                picture.size()[axis] >= 2.0 * collider.size()[axis] * 0.9
                    && picture.size()[axis] - collider.size()[axis] >= 0.75 * layer.cell_size[axis]
            };
            // Neighbours may well cover the rest of the picture.
            let open = picture
                .shrunk(picture.size().min_element() / 4.0)
                .corners()
                .into_iter()
                .filter(|corner| !survey.is_wall(*corner))
                .count();
            if (is_over(0) || is_over(1)) && ink.share >= 0.5 && open >= 2 {
                let size = |area: Aabb| format!("{}×{}", short(area.size().x), short(area.size().y));
                let message = format!(
                    "its picture is {} px and its collider only {}, so the body passes through what looks solid",
                    size(picture),
                    size(collider)
                );
                found.push((
                    (tile.tileset, tile.id),
                    Diagnostic::new(Code::OversizedArt, message)
                        .in_place(place_of(layer, source))
                        .at(picture.center()),
                ));
            }
        }
    }
    let finding = |((_, first), count): ((_, Diagnostic), usize)| {
        Diagnostic { message: first.message + &and_more(count), ..first }.into()
    };
    tally(found, |a, b| a.0 == b.0).into_iter().map(finding).collect()
}

/// A tile that is no larger than its cell cannot stand a cell out from its collider, short of a tiny shape.
fn is_large(tile: Vec2, cell: Vec2) -> bool {
    tile.cmpgt(cell).any()
}

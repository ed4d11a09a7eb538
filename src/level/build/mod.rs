//! A map and its rules to collision layers, one for each of the map's layers.

mod pieces;
mod slope;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use self::pieces::{Maker, Placement};
use super::mechanisms::{Bearer, Mechanisms};
use super::rules::names::{mentions, same};
use super::rules::{ActiveRule, CRATE_WORDS, Category, RuleIndex, Rulebook, Ruling, Subject, ruling_on};
use super::{Level, MapFile, place_of};
use crate::diagnostic::{Code, Diagnostic, Result, counted, quoted};
use crate::geom::{Aabb, Grid, Shape};
use crate::map::{Layer, Map, PackedTile};
use crate::physics::{CollisionLayer, Kinds, Material, Piece, PieceSource};

/// Shapes other than whole cells, in one level.
const MOST_PIECES: usize = 2_000_000;

/// What the rules made of everything on one layer. A ruling's kinds are those of the colliders it led to.
#[derive(Clone, Default)]
pub(crate) struct Rulings {
    pub tiles: BTreeMap<PackedTile, Ruling>,
    pub objects: Vec<Ruling>,
    /// Only for the tiles that collide.
    pub forms: Arc<BTreeMap<PackedTile, CellForm>>,
}

/// The colliders of a cell whose corner is at the origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CellForm {
    /// Where it is a plain whole cell.
    pub whole: Kinds,
    pub pieces: Vec<Piece>,
}

impl CellForm {
    pub(super) fn pieces_at(&self, layer: &Layer, cell: IVec2) -> impl Iterator<Item = Piece> {
        let origin = layer.cell_origin(cell);
        self.pieces.iter().map(move |piece| pieces::moved(piece, origin, PieceSource::Cell(cell)))
    }
}

#[derive(Default)]
pub(super) struct Built {
    pub layers: Vec<CollisionLayer>,
    pub rulings: Vec<Rulings>,
    pub diagnostics: Vec<Diagnostic>,
    piece_count: usize,
}

/// Also counts, on each rule, what it matched. `same_tiles` is a level that differs from this only in its objects.
pub(super) fn build(
    file: &MapFile,
    rulebook: &Rulebook,
    rules: &mut [ActiveRule],
    same_tiles: Option<&Level>,
) -> Result<Built> {
    let mut built = Built::default();
    let index = RuleIndex::of(rules);
    let mut mechanisms = Mechanisms::read(file, rules)?;
    for (layer, census) in file.map.layers.iter().zip(&file.censuses) {
        if file.underlay.as_ref().is_some_and(|underlay| built.layers.len() < underlay.first_layer) {
            built.add_art(layer, census);
            continue;
        }
        if let Some(level) = same_tiles
            && layer.tiles().is_some()
        {
            let at = built.layers.len();
            // A mechanism may lead to an object.
            if !level.terrain.layers[at].has_pieces_of(Kinds::MECHANISMS) {
                built.layers.push(level.terrain.layers[at].clone());
                built.rulings.push(level.rulings[at].clone());
                continue;
            }
        }
        let layer_material = built.layer_material(layer, rulebook);
        let mut maker = Maker {
            rules,
            index: &index,
            mechanisms: &mut mechanisms,
            layer: built.layers.len(),
            layer_material,
            faults: Vec::new(),
        };
        let mut rulings = Rulings::default();
        let (cells, pieces) = match layer.tiles() {
            Some(grid) => built.tile_layer(&file.map, layer, grid, census, &mut maker, &mut rulings)?,
            None => (Grid::default(), built.object_layer(&file.map, layer, &mut maker, &mut rulings)?),
        };
        for (ruling, count) in rulings.tiles.iter().map(|(packed, ruling)| (ruling, census[packed])) {
            for rule in &ruling.applied {
                rules[*rule].cells += count;
            }
        }
        for rule in rulings.objects.iter().flat_map(|ruling| &ruling.applied) {
            rules[*rule].objects += 1;
        }
        built.layers.push(CollisionLayer::new(
            &layer.name,
            layer.offset,
            layer.cell_size,
            cells,
            pieces,
            layer_material,
        ));
        built.rulings.push(rulings);
    }
    built.diagnostics = with_like_mechanisms_folded(built.diagnostics);
    Ok(built)
}

/// Twenty springs that were made alike are read alike, and that is told once.
fn with_like_mechanisms_folded(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut folded: Vec<(Diagnostic, usize)> = Vec::new();
    let mut slots = BTreeMap::new();
    for diagnostic in diagnostics {
        let is_foldable =
            matches!(diagnostic.kind, Code::UnreadMechanism | Code::GuessedMechanism | Code::LinkLeavesLevel);
        let slot = if is_foldable {
            *slots.entry(diagnostic.message.clone()).or_insert(folded.len())
        } else {
            folded.len()
        };
        match folded.get_mut(slot) {
            Some((_, others)) => *others += 1,
            None => folded.push((diagnostic, 0)),
        }
    }
    let with_count = |(diagnostic, others): (Diagnostic, usize)| match others {
        0 => diagnostic,
        _ => Diagnostic {
            message: format!("{} (and {others} more like it)", diagnostic.message),
            ..diagnostic
        },
    };
    folded.into_iter().map(with_count).collect()
}

fn classify(
    maker: &mut Maker<'_>,
    subject: &Subject<'_>,
    owner: Bearer,
    place: &Placement,
) -> (Ruling, Vec<Piece>) {
    let mut ruling = ruling_on(maker.rules, maker.index.candidates(subject), subject, false);
    maker.mechanisms.amend(maker.layer, owner, &mut ruling, maker.rules, &mut maker.faults);
    let mut pieces = if ruling.is_a_path { Vec::new() } else { maker.pieces(subject, &mut ruling, place) };
    ruling.kinds = pieces.iter().fold(Kinds::NONE, |kinds, piece| kinds.union(piece.kinds));
    if let Some(mechanism) = &ruling.mechanism {
        for piece in &mut pieces {
            piece.kinds = piece.kinds.union(mechanism.kinds());
            piece.mechanism = Some(mechanism.clone());
            piece.material.dynamic = false;
        }
    }
    ruling.applied.sort_unstable();
    ruling.applied.dedup();
    (ruling, pieces)
}

impl Built {
    /// A layer that has no say in what collides.
    fn add_art(&mut self, layer: &Layer, census: &BTreeMap<PackedTile, usize>) {
        let (cells, material) = Default::default();
        self.layers.push(CollisionLayer::new(
            &layer.name,
            layer.offset,
            layer.cell_size,
            cells,
            Vec::new(),
            material,
        ));
        self.rulings.push(Rulings {
            tiles: census.keys().map(|tile| (*tile, Ruling::default())).collect(),
            objects: vec![Ruling::default(); layer.objects().len()],
            ..Rulings::default()
        });
    }

    fn layer_material(&mut self, layer: &Layer, rulebook: &Rulebook) -> Material {
        // Bit 0 is the bodies'. Each layer that has colliders takes the next, and the last is shared.
        let taken = self.layers.iter().filter(|layer| layer.kinds() != Kinds::NONE).count();
        let dynamic = layer.tiles().is_none() && mentions(&layer.name, CRATE_WORDS);
        let default = Material { category_bits: 1 << (taken + 1).min(31), dynamic, ..Material::default() };
        let mut faults = Vec::new();
        let from_map = Category::from_properties(&layer.properties, &mut faults).over(default);
        let warning = |fault| {
            Diagnostic::new(Code::BadProperty, fault).in_place(format!("layer {}", quoted(&layer.name)))
        };
        self.diagnostics.extend(faults.into_iter().map(warning));
        rulebook
            .categories
            .iter()
            .find(|(name, _)| same(name, &layer.name))
            .map_or(from_map, |(_, own)| own.over(from_map))
    }

    fn count_pieces(&mut self, more: usize) -> Result<()> {
        self.piece_count = self.piece_count.saturating_add(more);
        if self.piece_count > MOST_PIECES {
            Err(Diagnostic::new(
                Code::OverLimit,
                format!("the level has more than {MOST_PIECES} slopes, shapes and triggers"),
            ))
        } else {
            Ok(())
        }
    }

    fn tile_layer(
        &mut self,
        map: &Map,
        layer: &Layer,
        grid: &Grid<PackedTile>,
        census: &BTreeMap<PackedTile, usize>,
        maker: &mut Maker<'_>,
        rulings: &mut Rulings,
    ) -> Result<(Grid<Kinds>, Vec<Piece>)> {
        let cell = Aabb::new(Vec2::ZERO, layer.cell_size);
        let mut whole = BTreeMap::new();
        let mut shaped = BTreeMap::new();
        let mut faults: BTreeMap<String, (Diagnostic, PackedTile, usize)> = BTreeMap::new();
        for (packed, tile) in census.keys().filter_map(|packed| Some((*packed, map.resolve(*packed)?))) {
            let place = Placement {
                from_tile: map.cell_from_tile(layer, tile),
                outline: Shape::Rect(cell),
                source: PieceSource::Cell(IVec2::ZERO),
            };
            let (ruling, pieces) =
                classify(maker, &Subject::tile(map, Some(layer), tile), Bearer::Tile(packed), &place);
            for fault in maker.faults.drain(..) {
                faults.entry(fault.message.clone()).or_insert((fault, packed, 0)).2 += census[&packed];
            }
            let is_plain = |piece: &Piece| {
                piece.material == maker.layer_material
                    && !piece.kinds.meets(Kinds::TRIGGERS.union(Kinds::MECHANISMS))
                    && !piece.kinds.has(crate::physics::Kind::Slope)
            };
            match &pieces[..] {
                [] => {}
                [piece] if piece.shape.as_rect() == Some(cell) && is_plain(piece) => {
                    whole.extend([(packed, piece.kinds)])
                }
                _ => {
                    self.count_pieces(
                        pieces
                            .iter()
                            .map(|piece| piece.shape.outline().len().div_ceil(16))
                            .sum::<usize>()
                            .saturating_mul(census[&packed]),
                    )?;
                    shaped.insert(packed, CellForm { pieces, ..CellForm::default() });
                }
            }
            rulings.tiles.insert(packed, ruling);
        }
        for (fault, packed, count) in faults.into_values() {
            let first =
                grid.filled().find(|(_, found)| *found == packed).map_or(IVec2::ZERO, |(cell, _)| cell);
            let message = format!("{} ({})", fault.message, counted(count, "cell"));
            let center = layer.cell_origin(first) + cell.center();
            self.diagnostics.push(
                Diagnostic { message, ..fault }
                    .in_place(place_of(layer, PieceSource::Cell(first)))
                    .at(center),
            );
        }

        let mut pieces = Vec::new();
        for (at, packed) in grid.filled().take_while(|_| !shaped.is_empty()) {
            pieces.extend(shaped.get(&packed).into_iter().flat_map(|form| form.pieces_at(layer, at)));
        }
        let plain =
            whole.iter().map(|(packed, kinds)| (*packed, CellForm { whole: *kinds, pieces: Vec::new() }));
        rulings.forms = Arc::new(plain.chain(shaped).collect());
        Ok((if whole.is_empty() { Grid::default() } else { kinds_by_tile(grid, &whole) }, pieces))
    }

    fn object_layer(
        &mut self,
        map: &Map,
        layer: &Layer,
        maker: &mut Maker<'_>,
        rulings: &mut Rulings,
    ) -> Result<Vec<Piece>> {
        let mut all = Vec::new();
        for (index, object) in layer.objects().iter().enumerate() {
            let place = Placement {
                from_tile: map.world_from_shapes(layer, object),
                outline: map.object_outline(layer, object),
                source: PieceSource::Object(index),
            };
            let (ruling, pieces) =
                classify(maker, &Subject::object(map, layer, object), Bearer::Object(index), &place);
            let located = |fault: Diagnostic| {
                fault.in_place(place_of(layer, place.source)).at(object.position + layer.offset)
            };
            self.diagnostics.extend(maker.faults.drain(..).map(located));
            self.count_pieces(pieces.len())?;
            all.extend(pieces);
            rulings.objects.push(ruling);
        }
        Ok(all)
    }
}

pub(super) fn kinds_by_tile(grid: &Grid<PackedTile>, kinds: &BTreeMap<PackedTile, Kinds>) -> Grid<Kinds> {
    let look_up = |packed: PackedTile| kinds.get(&packed).copied().unwrap_or_default();
    // Nearly every cell holds a small unflipped id, and an array finds those far faster than the tree.
    let plain: Vec<Kinds> =
        (0..grid.values().len().min(1 << 14) as u32).map(PackedTile).map(look_up).collect();
    grid.map(|packed| plain.get(packed.0 as usize).copied().unwrap_or_else(|| look_up(packed)))
}

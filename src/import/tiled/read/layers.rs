use glam::{BVec2, Vec2};

use super::objects::GidTable;
use super::{Reader, tile_data};
use crate::diagnostic::{Code, Result, counted, quoted};
use crate::geom::Grid;
use crate::import::tiled::raw::Field;
use crate::map::{Color, Content, ImageLayer, Layer, PackedTile, census};

/// What groups pass down to the layers in them.
pub(super) struct Inherited {
    groups: Vec<String>,
    visible: bool,
    opacity: f32,
    offset: Vec2,
    parallax: Vec2,
    tint: Color,
}

impl Default for Inherited {
    fn default() -> Self {
        Self {
            groups: Vec::new(),
            visible: true,
            opacity: 1.0,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            tint: Color::WHITE,
        }
    }
}

impl Inherited {
    fn through(&self, layer: &Field<'_>) -> Result<Self> {
        let parallax = self.parallax * layer.vec2("parallaxx", "parallaxy", 1.0)?;
        layer.within_reach(parallax.abs().max_element().into())?;
        Ok(Self {
            groups: self.groups.clone(),
            visible: self.visible && layer.get("visible").flag()?.unwrap_or(true),
            opacity: self.opacity * layer.get("opacity").float()?.unwrap_or(1.0).clamp(0.0, 1.0),
            offset: self.offset + layer.vec2("offsetx", "offsety", 0.0)?,
            parallax,
            tint: self.tint.times(layer.get("tintcolor").color()?.unwrap_or(Color::WHITE)),
        })
    }
}

impl Reader<'_> {
    pub(super) fn read_layers(&mut self, parent: &Field<'_>, above: &Inherited) -> Result<()> {
        for field in parent.get("layers").tables()? {
            let name = field.get("name").text()?;
            let mut here = above.through(&field)?;
            let content = match tile_data::layer_type(&field)?.as_str() {
                "tilelayer" if self.map.is_infinite && tile_data::has_no_data(&field) => {
                    Content::Tiles(Grid::from_patches(Vec::new()))
                }
                "tilelayer" => {
                    let grid = tile_data::read_grid(&field, self.map.cells.size())?;
                    self.warn_of_unknown_tiles(&field, &name, &grid, here.offset);
                    Content::Tiles(grid)
                }
                "objectgroup" => self.read_object_layer(&field)?,
                "imagelayer" => self.read_image_layer(&field)?,
                "group" => {
                    here.groups.push(name);
                    self.read_layers(&field, &here)?;
                    continue;
                }
                other => {
                    let message = format!(
                        "layer {} has the unknown type {}, so it is left out",
                        quoted(&name),
                        quoted(other)
                    );
                    self.warn(field.finding(Code::UnknownLayerType, message));
                    continue;
                }
            };
            let mode = field.get("mode").text()?;
            if !matches!(mode.as_str(), "" | "normal") {
                let message = format!(
                    "layer {} has the blend mode {}, which is drawn as normal",
                    quoted(&name),
                    quoted(&mode)
                );
                self.warn(field.get("mode").finding(Code::BlendMode, message));
            }
            let class = field.get("class").text()?;
            let properties = self.properties_with_class(&field, &class, "layer")?;
            let Inherited { groups, visible, opacity, offset, parallax, tint } = here;
            self.map.layers.push(Layer {
                room: None,
                travel: None,
                heading: None,
                name,
                groups,
                class,
                visible,
                opacity,
                offset,
                cell_size: self.map.cell_size(),
                parallax,
                tint,
                properties,
                content,
            });
        }
        Ok(())
    }

    fn read_object_layer(&mut self, field: &Field<'_>) -> Result<Content> {
        Ok(Content::Objects {
            objects: self.read_objects(&field.get("objects"), GidTable::Map)?,
            color: field.get("color").color()?,
            drawn_top_down: field.get("draworder").choice_of_looks(&[("topdown", true), ("index", false)]),
        })
    }

    fn read_image_layer(&mut self, field: &Field<'_>) -> Result<Content> {
        let repeats = |key| field.get(key).flag().map(|flag| flag.unwrap_or(false));
        Ok(Content::Image(ImageLayer {
            image: self.read_image(field, field.get("transparentcolor").color()?)?,
            repeat: BVec2::new(repeats("repeatx")?, repeats("repeaty")?),
        }))
    }

    fn warn_of_unknown_tiles(
        &mut self,
        field: &Field<'_>,
        name: &str,
        grid: &Grid<PackedTile>,
        offset: Vec2,
    ) {
        let census = census(grid);
        let unknown: Vec<_> =
            census.iter().filter(|(gid, _)| !self.is_known(self.map.resolve(**gid))).collect();
        let Some((cell, gid)) =
            unknown.first().and_then(|(gid, _)| grid.filled().find(|(_, found)| found == *gid))
        else {
            return;
        };
        let message = format!(
            "layer {} has {} whose gid names no tile in any tileset, such as gid {} at ({}, {}); placeholders are drawn",
            quoted(name),
            counted(unknown.iter().map(|(_, count)| **count).sum(), "cell"),
            gid.number(),
            cell.x,
            cell.y,
        );
        self.warn(
            field
                .finding(Code::UnknownTile, message)
                .at((cell.as_vec2() + 0.5) * self.map.cell_size() + offset),
        );
    }
}

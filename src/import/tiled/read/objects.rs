//! Objects, and the templates that they are instances of.

use std::sync::Arc;

use glam::Vec2;

use super::properties::class_of;
use super::properties::own_properties;
use super::{FileKind, Reader};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::import::limits;
use crate::import::tiled::raw::{Field, Node};
use crate::map::Geometry;
use crate::map::{Color, Object, PackedTile, Sheet, Text, TileRef, inherit};

/// The tilesets that a gid is counted in, which depends on the file that holds it.
#[derive(Clone, Copy)]
pub(super) enum GidTable {
    Map,
    Template { tileset: usize, first_gid: u32 },
    None,
}

impl Reader<'_> {
    /// Leaves out any object whose place is not a number.
    pub(super) fn read_objects(&mut self, list: &Field<'_>, gids: GidTable) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for field in list.tables()? {
            match fault_in_the_place_of(&field) {
                Some(fault) => field.warn(fault.with_consequence("the object is left out")),
                None => objects.push(self.read_object(&field, gids)?),
            }
        }
        Ok(objects)
    }

    /// Properties are taken from the object, then its template, its tile and its class.
    fn read_object(&mut self, field: &Field<'_>, gids: GidTable) -> Result<Object> {
        let mut object = self.read_over_template(field, gids)?;
        if let Some(tile) = object.tile() {
            let tile_size = self.map.tilesets[tile.tileset].size_of(tile.id);
            object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), tile_size, object.size);
            if let Some(data) = self.map.tile_data(tile) {
                inherit(&mut object.properties, &data.properties);
                if object.class.is_empty() && !field.get("template").is_present() {
                    object.class.clone_from(&data.class);
                }
                if object.class == data.class
                    && let Some(defaults) = self.types.defaults(&data.class, "tile")
                {
                    inherit(&mut object.properties, &defaults);
                }
            }
        }
        self.add_class_defaults(field, &mut object.properties, &object.class, "object")?;
        let points = match &object.geometry {
            Geometry::Polygon(points) | Geometry::Polyline(points) => points.len(),
            _ => 0,
        };
        self.charge(field, points + (object.name.len() + object.class.len()) / 32)?;
        Ok(object)
    }

    fn read_over_template(&mut self, field: &Field<'_>, gids: GidTable) -> Result<Object> {
        let template = self.template(&field.get("template"))?;
        let size = field.vec2("width", "height", 0.0)?;
        let keeps_template_size = template.is_some() && size.min_element() <= 0.0;
        let base = template.unwrap_or_default();
        let or_base = |own: String, base: String| if own.is_empty() { base } else { own };
        let mut properties = own_properties(field, &self.types)?;
        inherit(&mut properties, &base.properties);
        Ok(Object {
            parts: None,
            id: field.get("id").uint()?.unwrap_or(0),
            name: or_base(field.get("name").text()?, base.name),
            class: or_base(class_of(field)?, base.class),
            position: field.vec2("x", "y", 0.0)?,
            size: if keeps_template_size { base.size } else { size },
            rotation: field.get("rotation").float()?.unwrap_or(base.rotation),
            opacity: field.get("opacity").float()?.unwrap_or(base.opacity).clamp(0.0, 1.0),
            visible: field.get("visible").flag()?.unwrap_or(base.visible),
            geometry: self.read_geometry(field, gids)?.unwrap_or(base.geometry),
            properties,
        })
    }

    fn read_geometry(&mut self, field: &Field<'_>, gids: GidTable) -> Result<Option<Geometry>> {
        let gid = PackedTile::from_bits(field.get("gid").uint()?.unwrap_or(0));
        if gid != PackedTile::EMPTY {
            let tile = match gids {
                GidTable::Map => self.map.resolve(gid),
                GidTable::Template { tileset, first_gid } => {
                    TileRef::decode(gid, [(tileset, first_gid)].into_iter())
                }
                GidTable::None => None,
            };
            if !self.is_known(tile) {
                let message =
                    format!("gid {} names no tile in any tileset; a placeholder is drawn", gid.number());
                self.warn(field.get("gid").finding(Code::UnknownTile, message));
            }
            return Ok(Some(Geometry::Tile(tile)));
        }
        for (key, geometry) in
            [("ellipse", Geometry::Ellipse), ("capsule", Geometry::Capsule), ("point", Geometry::Point)]
        {
            if field.get(key).flag()? == Some(true) {
                return Ok(Some(geometry));
            }
        }
        let polygon = field.get("polygon");
        let polyline = field.get("polyline");
        let text = field.get("text");
        Ok(if polygon.is_present() {
            Some(Geometry::Polygon(read_points(&polygon)?))
        } else if polyline.is_present() {
            Some(Geometry::Polyline(read_points(&polyline)?))
        } else if text.is_table() {
            Some(Geometry::Text(Arc::new(read_text(&text)?)))
        } else {
            None
        })
    }

    /// Whether the tile exists, or its tileset has a warning of its own that explains why not.
    pub(super) fn is_known(&self, tile: Option<TileRef>) -> bool {
        tile.is_some_and(|tile| {
            let tileset = &self.map.tilesets[tile.tileset];
            let has_no_sheet = |sheet: Sheet| self.map.images[sheet.image.0].size.min_element() == 0;
            tileset.is_missing || tileset.sheet.is_some_and(has_no_sheet) || tileset.art(tile.id).is_some()
        })
    }

    fn template(&mut self, source: &Field<'_>) -> Result<Option<Object>> {
        const FALLBACK: &str = "objects made from it keep only their own values";
        let written = source.text()?;
        if written.is_empty() {
            return Ok(None);
        }
        if self.open_templates.len() >= limits::TEMPLATE_DEPTH {
            let message = format!("templates are nested more than {} deep", limits::TEMPLATE_DEPTH);
            return Err(source.finding(Code::OverLimit, message));
        }
        let found = self.find(source)?;
        if self.open_templates.contains(&found.path) {
            return Err(source
                .finding(Code::TemplateCycle, format!("the template {} names itself", quoted(&written))));
        }
        if !self.templates.contains_key(&found.path) {
            self.open_templates.push(found.path.clone());
            let template = if found.exists {
                self.read_other(&found.path, FileKind::Template, FALLBACK, Self::read_template)
            } else {
                let message = format!("the template {} is missing; {FALLBACK}", quoted(&written));
                self.warn(source.finding(Code::MissingTemplate, message));
                None
            };
            self.open_templates.pop();
            self.templates.insert(found.path.clone(), template);
        }
        Ok(self.templates[&found.path].clone())
    }

    fn read_template(&mut self, root: &Field<'_>) -> Result<Object> {
        let tileset = root.get("tileset");
        let field = root.get("object");
        if !field.is_table() {
            return Err(field.missing());
        }
        let gids = if tileset.get("source").is_present() {
            GidTable::Template {
                tileset: self.external_tileset(&tileset.get("source"))?,
                first_gid: tileset.get("firstgid").uint()?.unwrap_or(1),
            }
        } else {
            GidTable::None
        };
        let mut object = self.read_over_template(&field, gids)?;
        if let Some(data) = object.tile().and_then(|tile| self.map.tile_data(tile))
            && object.class.is_empty()
        {
            object.class.clone_from(&data.class);
        }
        Ok(object)
    }
}

fn fault_in_the_place_of(object: &Field<'_>) -> Option<Diagnostic> {
    let fault_in = |point: &Field<'_>| {
        let coordinates = [point.get("x"), point.get("y")];
        coordinates.iter().find(|field| field.is_not_a_number()).map(|field| field.expected("a number"))
    };
    let fault_in_points = |key: &str| {
        let points = object.get(key);
        match points.node {
            Node::Text(text) => text.contains("nan").then(|| points.expected("numbers")),
            _ => points.items().ok()?.find_map(|point| fault_in(&point)),
        }
    };
    fault_in(object).or_else(|| fault_in_points("polygon")).or_else(|| fault_in_points("polyline"))
}

/// `"0,0 8,4"` in XML, a list of `{x, y}` in JSON.
fn read_points(field: &Field<'_>) -> Result<Arc<[Vec2]>> {
    let from_text = |pair: &str| {
        let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let numbers = pair.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
        let (x, y) = numbers.ok_or_else(|| {
            field.finding(Code::BadField, format!("{} is not a point such as 8,4", quoted(pair)))
        })?;
        Ok(Vec2::new(field.within_reach(x)?, field.within_reach(y)?))
    };
    let one_too_many = limits::POINTS_PER_SHAPE + 1;
    let points: Arc<[Vec2]> = match field.node {
        Node::Text(text) => {
            text.split_whitespace().take(one_too_many).map(from_text).collect::<Result<_>>()?
        }
        _ => field
            .tables()?
            .iter()
            .take(one_too_many)
            .map(|point| point.vec2("x", "y", 0.0))
            .collect::<Result<_>>()?,
    };
    if points.len() < one_too_many {
        Ok(points)
    } else {
        Err(field
            .finding(Code::OverLimit, format!("more than {} points in one shape", limits::POINTS_PER_SHAPE)))
    }
}

fn read_text(field: &Field<'_>) -> Result<Text> {
    Ok(Text {
        text: field.get("text").text()?,
        size_px: field.get("pixelsize").float()?.unwrap_or(16.0),
        color: field.get("color").color()?.unwrap_or(Color([0, 0, 0, 255])),
        wraps: field.get("wrap").flag()?.unwrap_or(false),
        alignment: Vec2::new(
            field.get("halign").choice_of_looks(&[
                ("left", 0.0),
                ("center", 0.5),
                ("right", 1.0),
                ("justify", 0.0),
            ]),
            field.get("valign").choice_of_looks(&[("top", 0.0), ("center", 0.5), ("bottom", 1.0)]),
        ),
    })
}

//! The raw tree to the model, following references to other files.

mod custom_types;
mod images;
mod layers;
mod objects;
mod project;
mod properties;
mod rule_maps;
mod tile_data;
mod tilesets;
pub(super) mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use flate2::Crc;
use glam::IVec2;

pub(super) use self::project::only_the_types;
use super::raw;
use super::raw::{Field, Node, RawFile};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files;
use crate::files::Files;
use crate::geom::CellRect;
use crate::import::images::ImageBudget;
use crate::import::intake::add_to_checksum;
use crate::import::value_count::ValueCount;
use crate::import::{Imported, limits};
use crate::map::{Color, ImageId, Map, Object, Orientation, RenderOrder};

pub(super) fn load(files: &dyn Files, path: &Path, project: Option<&Path>) -> Result<Imported> {
    ValueCount::reading(|inherited_values| load_counting(files, path, project, inherited_values))
}

fn load_counting(
    files: &dyn Files,
    path: &Path,
    project: Option<&Path>,
    inherited_values: &ValueCount,
) -> Result<Imported> {
    let mut diagnostics = Vec::new();
    let mut checksum = Crc::new();
    let file = parse_file(files, path, FileKind::Map, &mut diagnostics, &mut checksum)?;
    let root = Field::root(&file);
    let mut reader = Reader {
        files,
        map: read_header(&root).map_err(|error| error.in_file(path))?,
        file: path.to_owned(),
        diagnostics,
        checksum,
        sources: BTreeSet::from([path.to_owned()]),
        types: custom_types::CustomTypes::default(),
        tileset_files: BTreeMap::new(),
        templates: BTreeMap::new(),
        open_templates: Vec::new(),
        image_files: BTreeMap::new(),
        image_budget: ImageBudget::default(),
        inherited_values,
    };
    reader.read_project(project)?;
    reader.read_map(&root).map_err(|error| error.in_file(path))?;
    reader.take_warnings_of(&file);
    reader.diagnostics.extend(rule_maps::note_if_rule_map(&reader.map).map(|note| note.in_file(path)));
    Ok(Imported {
        map: reader.map,
        diagnostics: reader.diagnostics,
        sources: reader.sources,
        fingerprint: reader.checksum.sum(),
    })
}

pub(super) fn is_tiled_file(files: &dyn Files, path: &Path) -> bool {
    let root = files.read_text(path, &mut Vec::new()).and_then(|text| raw::parse(&text));
    root.is_ok_and(|root| FileKind::of(&Field::root(&root)).is_some_and(|kind| kind != FileKind::ObjectTypes))
}

/// By its words alone, so that a map that is cut short is still taken for one.
pub(super) fn looks_like_a_map(files: &dyn Files, path: &Path) -> bool {
    files.read_text(path, &mut Vec::new()).is_ok_and(|text| {
        let has = |word: &str| text.contains(word);
        if files::has_extension(path, &[world::EXTENSION]) {
            // Robot simulators keep XML under the same extension.
            return has("\"maps\"") || has("\"patterns\"");
        }
        // A game's own code has a map's words too, so an export is known by what only Tiled writes.
        if files::has_extension(path, &["lua"]) {
            return raw::is_lua(&text) && has("luaversion = ") && has("orientation = ") && has("tilesets = ");
        }
        if files::has_extension(path, &["js"]) {
            return text.trim_start().starts_with("(function(name,") && has("onTileMapLoaded");
        }
        let is_json_map =
            has("\"layers\"") && ["\"tilewidth\"", "\"infinite\"", "\"tilelayer\""].into_iter().any(has);
        is_json_map || (has("<map ") && has("tilewidth="))
    })
}

struct Reader<'a> {
    files: &'a dyn Files,
    map: Map,
    /// The file being read, which paths resolve against and warnings name.
    file: PathBuf,
    diagnostics: Vec<Diagnostic>,
    checksum: Crc,
    sources: BTreeSet<PathBuf>,
    types: custom_types::CustomTypes,
    tileset_files: BTreeMap<PathBuf, usize>,
    templates: BTreeMap<PathBuf, Option<Object>>,
    open_templates: Vec<PathBuf>,
    image_files: BTreeMap<(PathBuf, Option<Color>), ImageId>,
    image_budget: ImageBudget,
    inherited_values: &'a ValueCount,
}

impl Reader<'_> {
    fn read_map(&mut self, root: &Field<'_>) -> Result<()> {
        tile_data::check_cell_budget(root, self.map.cells.size())?;
        self.map.properties = self.properties_with_class(root, &root.get("class").text()?, "map")?;
        for entry in root.get("tilesets").tables()? {
            self.read_map_tileset(&entry)?;
        }
        self.read_layers(root, &layers::Inherited::default())?;
        self.add_tile_class_defaults(&root.get("tilesets"))?;
        if self.map.is_infinite {
            let grids = self.map.layers.iter().filter_map(|layer| Some(layer.tiles()?.bounds()));
            self.map.cells =
                grids.filter(|cells| cells.area() > 0).reduce(|a, b| a.union(&b)).unwrap_or(self.map.cells);
        }
        Ok(())
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.diagnostics.push(warning.in_file(&self.file));
    }

    fn take_warnings_of(&mut self, file: &RawFile) {
        for warning in file.take_warnings() {
            self.warn(warning);
        }
    }

    /// Resolves the path in `field`, with a warning if it is found in spite of a flaw.
    fn find(&mut self, field: &Field<'_>) -> Result<files::Found> {
        let written = field.text()?;
        let found = files::find(self.files, &self.file, &written);
        if self.sources.insert(found.path.clone())
            && let Some(flaw) = found.flaw
        {
            let message = format!("the path {} {flaw}, so it may work only on Windows", quoted(&written));
            self.warn(
                field.finding(Code::UnportablePath, format!("{message}; found {}", found.path.display())),
            );
        }
        Ok(found)
    }

    /// Reads another file with `read`. If that fails, the fault becomes a warning that ends with `fallback`.
    fn read_other<T>(
        &mut self,
        path: &Path,
        kind: FileKind,
        fallback: &str,
        read: impl FnOnce(&mut Self, &Field<'_>) -> Result<T>,
    ) -> Option<T> {
        let outer = std::mem::replace(&mut self.file, path.to_owned());
        let outcome =
            parse_file(self.files, path, kind, &mut self.diagnostics, &mut self.checksum).and_then(|file| {
                let value = read(self, &Field::root(&file))?;
                self.take_warnings_of(&file);
                Ok(value)
            });
        let value = outcome.map_err(|error| self.warn_broken(error, fallback)).ok();
        self.file = outer;
        value
    }

    fn warn_broken(&mut self, error: Diagnostic, fallback: &str) {
        self.warn(error.recoded(Code::BrokenFile).with_consequence(fallback));
    }
}

fn read_header(root: &Field<'_>) -> Result<Map> {
    let side = |key: &str| {
        let field = root.get(key);
        field.int(1..=limits::TILE_SIDE)?.map(|side| side as i32).ok_or_else(|| field.missing())
    };
    let order = |leftwards, upwards| RenderOrder { leftwards, upwards };
    let orders = [
        ("right-down", order(false, false)),
        ("right-up", order(false, true)),
        ("left-down", order(true, false)),
        ("left-up", order(true, true)),
    ];
    Ok(Map {
        orientation: root.get("orientation").choice(&Orientation::NAMES)?,
        render_order: root.get("renderorder").choice_of_looks(&orders),
        cells: CellRect { min: IVec2::ZERO, max: tile_data::size_of(root, IVec2::ZERO)? },
        is_infinite: root.get("infinite").flag()?.unwrap_or(false),
        tile_size: IVec2::new(side("tilewidth")?, side("tileheight")?),
        background: root.get("backgroundcolor").color()?,
        parallax_origin: root.vec2("parallaxoriginx", "parallaxoriginy", 0.0)?,
        ..Map::default()
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    Map,
    Tileset,
    Template,
    World,
    Project,
    ObjectTypes,
}

impl FileKind {
    fn of(root: &Field<'_>) -> Option<Self> {
        let has = |keys: &[&str]| keys.iter().all(|key| root.get(key).is_present());
        Some(match root.get("type").text().unwrap_or_default().as_str() {
            "map" => Self::Map,
            "tileset" => Self::Tileset,
            "template" => Self::Template,
            "world" => Self::World,
            "objecttypes" => Self::ObjectTypes,
            // Old and hand-written JSON has no `type`.
            _ if has(&["orientation"]) || has(&["layers", "tilewidth"]) => Self::Map,
            _ if has(&["name", "tilewidth", "tileheight"]) => Self::Tileset,
            _ if has(&["object"]) => Self::Template,
            _ if has(&["maps"]) || has(&["patterns"]) => Self::World,
            _ if has(&["propertyTypes"]) || has(&["folders"]) || has(&["objectTypesFile"]) => Self::Project,
            _ if matches!(root.node, Node::List(_)) => Self::ObjectTypes,
            _ => return None,
        })
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Tileset => "tileset",
            Self::Template => "object template",
            Self::World => "world",
            Self::Project => "project",
            Self::ObjectTypes => "list of object types",
        }
    }
}

fn parse_file(
    files: &dyn Files,
    path: &Path,
    wanted: FileKind,
    warnings: &mut Vec<Diagnostic>,
    checksum: &mut Crc,
) -> Result<RawFile> {
    let bytes = files.read_bytes(path)?;
    let (text, bad_bytes) = files::decode_text(&bytes, raw::declared_encoding(&bytes));
    warnings.extend(bad_bytes.map(|warning| warning.in_file(path)));
    add_to_checksum(checksum, &text);
    let root = raw::parse(&text).map_err(|error| error.in_file(path))?;
    let message = match FileKind::of(&Field::root(&root)) {
        Some(kind) if kind == wanted => return Ok(root),
        // A project that sets nothing has no telling key.
        None if wanted == FileKind::Project => return Ok(root),
        Some(FileKind::World) if wanted == FileKind::Map => {
            "this is a Tiled world, not a map; a world opens only if its name ends in .world".to_owned()
        }
        Some(kind @ (FileKind::Tileset | FileKind::Template | FileKind::Project))
            if wanted == FileKind::Map =>
        {
            format!("this is a Tiled {}, not a map; open a map that uses it", kind.noun())
        }
        Some(kind) if kind != FileKind::ObjectTypes => {
            format!("this is a Tiled {}, not a {}", kind.noun(), wanted.noun())
        }
        _ => format!("this is not a Tiled {}", wanted.noun()),
    };
    Err(Diagnostic::new(Code::WrongFileKind, message).in_file(path))
}

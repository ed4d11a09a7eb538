//! A loaded map, with what is worked out from it once however often the rules change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::demo::{Demo, built_in_files};
use super::rules::{Proposal, Rule, propose};
use super::{Level, Measured};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::files::Files;
use crate::import::{FilePlace, Imported, Importer, LevelAddress};
use crate::live::{LiveWorld, Thing};
use crate::map::{Map, Orientation, PackedTile, Spot, census};
use crate::{files, import};

#[derive(Clone)]
pub(crate) struct MapFile {
    pub address: LevelAddress,
    pub importer: &'static Importer,
    /// Set when it is built into the program, and so is not on disk.
    pub demo: Option<&'static Demo>,
    /// Set when it was read from this bundle. Its paths are then only names within that.
    pub bundle: Option<PathBuf>,

    /// It stands for the file that starts a game, and has nothing in it.
    pub is_a_game: bool,
    pub map: Map,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: BTreeSet<PathBuf>,
    pub fingerprint: u32,
    /// For each layer, how many cells hold each tile.
    pub censuses: Vec<BTreeMap<PackedTile, usize>>,
    pub(super) proposal: Proposal,
    /// Set where the collision is a running game's.
    pub underlay: Option<Underlay>,
    /// In the user's game, at some earlier time.
    pub measured: Option<Measured>,
}

/// The files' own level, behind one whose collision comes from elsewhere.
#[derive(Clone)]
pub(crate) struct Underlay {
    /// It gives the art, and has the sketch.
    pub drawn: Arc<Level>,
    /// The game's own name for that. It is empty for a world that had no player yet, and so is not known.
    pub scene: Arc<str>,
    /// The map's layers before this one are only art.
    pub first_layer: usize,
    /// By layer and object, the thing that each piece of art is of, as it began.
    pub things_drawn: BTreeMap<(usize, usize), Thing>,
    pub world: LiveWorld,
    /// The nodes that were seen to move.
    pub(super) moving: Vec<String>,
    /// The rules that would give this world, once they have been asked for.
    pub(super) taught: OnceLock<Vec<Rule>>,
}

impl MapFile {
    pub(crate) fn of_demo(demo: &'static Demo) -> Result<Self> {
        Self::of_demo_level(demo, None)
    }

    pub(crate) fn of_demo_level(demo: &'static Demo, name: Option<String>) -> Result<Self> {
        let listing = if name.is_some() { demo.listing() } else { demo.file };
        let mut file = Self::load(&built_in_files(), LevelAddress { name, ..LevelAddress::of(listing) })?;
        file.map.stated_settings.extend(demo.settings());
        Ok(Self { demo: Demo::of_file(file.path()), ..file })
    }

    pub(crate) fn load(files: &dyn Files, address: LevelAddress) -> Result<Self> {
        let address = import::locate(files, address)?;
        let importer = import::importer_for(files, &address.file);
        let imported = (importer.load)(files, &address)?;
        Ok(Self::new(address, importer, imported))
    }

    pub(crate) fn new(address: LevelAddress, importer: &'static Importer, imported: Imported) -> Self {
        let Imported { map, diagnostics, sources, fingerprint } = imported;
        let censuses: Vec<_> =
            map.layers.par_iter().map(|layer| layer.tiles().map(census).unwrap_or_default()).collect();
        let proposal = propose(&map, &censuses);
        Self {
            address,
            importer,
            demo: None,
            bundle: None,
            is_a_game: false,
            map,
            diagnostics,
            sources,
            fingerprint,
            censuses,
            proposal,
            underlay: None,
            measured: None,
        }
    }

    /// With nothing in it, for a map that is not there.
    pub(crate) fn standing_in_for(path: PathBuf) -> Self {
        let message = "the map is not there, so no art is shown; --map says where it is";
        let imported = Imported {
            map: Map { tile_size: glam::IVec2::splat(16), ..Map::default() },
            diagnostics: vec![Diagnostic::new(Code::MissingImage, message).in_file(&path)],
            sources: BTreeSet::from([path.clone()]),
            fingerprint: 0,
        };
        Self::new(LevelAddress::of(&path), import::importer_for(&files::Disk, &path), imported)
    }

    pub(crate) fn of_a_game(entry: PathBuf) -> Self {
        let message = "this is a game, and its level is known only once it runs; give --live";
        let said = Diagnostic::new(Code::NeedsGame, message).with_severity(Severity::Error).in_file(&entry);
        Self { is_a_game: true, diagnostics: vec![said], ..Self::standing_in_for(entry) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.address.file
    }

    /// As a catalogue lists it.
    pub(crate) fn listed_address(&self) -> LevelAddress {
        let file = self.demo.map_or_else(|| self.holder().to_owned(), |demo| demo.address().into());
        LevelAddress { name: self.address.name.clone(), ..LevelAddress::of(file) }
    }

    /// With the level's name after a `#`, where the file holds several.
    pub(crate) fn full_name(&self) -> String {
        self.address.with_its_level(self.name())
    }

    /// The file's name.
    pub(crate) fn name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether its sources are files that can be watched, read again and written over.
    pub(crate) fn is_on_disk(&self) -> bool {
        self.demo.is_none() && self.bundle.is_none()
    }

    /// The file that opens it: the map, or the bundle that it is in.
    pub(crate) fn holder(&self) -> &Path {
        self.bundle.as_deref().unwrap_or(self.path())
    }

    /// The holder's full path, or its `demo:` address.
    pub(crate) fn full_path(&self) -> String {
        self.address.with_its_level(
            self.demo
                .map_or_else(|| files::absolute(self.holder()).to_string_lossy().into_owned(), Demo::address),
        )
    }

    /// Where this thing is written. A bundle's files are nowhere.
    pub(crate) fn locate(&self, spot: Spot) -> Option<FilePlace> {
        match (self.demo, &self.bundle) {
            (_, Some(_)) => None,
            (Some(_), _) => (self.importer.locate)(&built_in_files(), &self.address, &self.map, spot),
            (None, None) => (self.importer.locate)(&files::Disk, &self.address, &self.map, spot),
        }
    }

    pub(crate) fn require_orthogonal(&self) -> Result<()> {
        if self.map.orientation == Orientation::Orthogonal {
            return Ok(());
        }
        let message =
            format!("this map is {}, and physics needs an orthogonal map", self.map.orientation.name());
        Err(Diagnostic::new(Code::NotOrthogonal, message).in_file(self.path()).in_place("orientation"))
    }
}

//! The parts of the library's interface that choose for the caller: the settings file, and the tile solver.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::engine;
use crate::engine::tiles;
use crate::files::RememberingDisk;
use crate::import::LevelAddress;
use crate::level::{Level, MapFile};
use crate::physics::settings::Solver;
use crate::physics::{Keys, Settings, Terrain, World};
use crate::project::{Location, Project};

impl Level {
    /// Opens a Tiled map or world, an LDtk project, or a Godot scene or project, with the `tileprobe.json` beside or
    /// above it if there is one. A world opens whole, and a Godot project at its first level.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::open_in(LevelAddress::of(path.as_ref()), None)
    }

    /// Opens one level of a file that has several, in that level's own coordinates.
    pub fn open_named(path: impl AsRef<Path>, level: &str) -> Result<Self, Diagnostic> {
        Self::open_in(LevelAddress { name: Some(level.to_owned()), ..LevelAddress::of(path.as_ref()) }, None)
    }

    /// Opens a map with this settings file, wherever a game keeps it.
    pub fn open_with_settings(map: impl AsRef<Path>, settings: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::open_in(LevelAddress::of(map.as_ref()), Some(Location::At(settings.as_ref().to_owned())))
    }

    /// The defaults scaled to this level, under whatever its settings file sets.
    pub fn settings(&self) -> Settings {
        self.defaults
    }

    /// Warnings and notes about the files, the rules and the shapes that the tile solver cannot take.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.all_diagnostics(&Settings { solver: Solver::Tiles, ..self.settings() })
    }

    /// A world for the tile solver, with the player as body 0 at the spawn.
    pub fn world(&self) -> World {
        let settings = Settings { solver: Solver::Tiles, ..self.settings() };
        let mut world = engine::world(self.terrain.clone(), settings);
        world.add_body(self.player(&settings, None));
        world
    }

    /// The caller has no project to ask later, so the file's settings become the level's defaults.
    fn open_in(address: LevelAddress, location: Option<Location>) -> Result<Self, Diagnostic> {
        let file = MapFile::load(&RememberingDisk::default(), address)?;
        let mut project = Project::new(location.unwrap_or_else(|| Location::Near(file.path().to_owned())));
        let warnings = project.reload()?;
        let mut level = Self::new(Arc::new(file), project.config().rulebook.clone())?;
        level.defaults = level.settings_with(&project.config().settings);
        level.diagnostics.extend(warnings);
        Ok(level)
    }
}

impl World {
    /// A world with no bodies and every layer on.
    pub fn new(terrain: impl Into<Arc<Terrain>>, settings: Settings) -> Self {
        Self::empty(terrain.into(), settings, engine::of(Solver::Tiles).contact_model())
    }

    /// Runs one frame of `dt` seconds. A `dt` that is not above zero does nothing.
    pub fn step(&mut self, dt: f32, keys: Keys) {
        self.step_each(dt, |_| keys);
    }

    /// Like [`Self::step`], but `keys_of` gives each body its own keys, by index.
    pub fn step_each(&mut self, dt: f32, keys_of: impl Fn(usize) -> Keys) {
        let Ok(()) = self.step_with(&mut tiles::TileMover, dt, keys_of, &mut ());
    }
}

//! The project file, and the names of its worlds and levels.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::schema::{Definitions, LevelData, ProjectFile, WorldData, WorldLayout};
use crate::diagnostic::{Code, Diagnostic, Result, counted, quoted};
use crate::files::{Files, has_extension, remembered};
use crate::import::{LevelAddress, ListedLevel, Scope};

pub(super) struct LdtkProject {
    pub definitions: Definitions,
    pub definitions_checksum: u32,
    pub default_grid_size: u32,
    pub warnings: Vec<Diagnostic>,
    worlds: Vec<WorldData>,
    /// A world, and for a level, its place in that.
    by_name: BTreeMap<String, (usize, Option<usize>)>,
}

pub(super) struct ChosenLevels<'a> {
    pub members: &'a [LevelData],
    /// `None` for a level in its own coordinates.
    pub layout: Option<WorldLayout>,
    pub remark: Option<Diagnostic>,
}

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Diagnostic::from_json(if error.is_data() { Code::BadField } else { Code::BadSyntax }, &error)
    })
}

pub(super) fn checksum_of(value: &impl Serialize) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(&serde_json::to_vec(value).unwrap_or_default());
    checksum.sum()
}

impl LdtkProject {
    pub(super) fn read(files: &dyn Files, path: &Path) -> Result<Arc<Self>> {
        let read = || Self::read_anew(files, path).map(Arc::new).map_err(|error| error.in_file(path));
        Result::clone(&remembered(files, path, read))
    }

    fn read_anew(files: &dyn Files, path: &Path) -> Result<Self> {
        if has_extension(path, &["ldtkl"]) {
            let message = "this is one level of an LDtk project, and means nothing without it; open the .ldtk file, and choose the level with --level";
            return Err(Diagnostic::new(Code::WrongFileKind, message));
        }
        let mut warnings = Vec::new();
        let ProjectFile { defs, levels, world_layout, mut worlds, default_grid_size } =
            parse(&files.read_text(path, &mut warnings)?)?;
        if !levels.is_empty() {
            let identifier = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            worlds.insert(0, WorldData { identifier, levels, world_layout });
        }
        worlds.retain(|world| !world.levels.is_empty());
        let mut project = Self {
            definitions_checksum: checksum_of(&defs),
            definitions: defs,
            default_grid_size: default_grid_size.unwrap_or(16),
            warnings,
            worlds,
            by_name: BTreeMap::new(),
        };
        project.give_names();
        Ok(project)
    }

    /// Two worlds may each have a level of one name, and then the later has its world's name before it.
    fn give_names(&mut self) {
        for (world_index, world) in self.worlds.iter().enumerate() {
            let levels = world.levels.iter().enumerate().map(|(at, level)| (&level.identifier, Some(at)));
            let whole = (world.levels.len() > 1).then_some((&world.identifier, None));
            for (own_name, level_index) in levels.chain(whole) {
                let mut name = own_name.clone();
                if self.by_name.contains_key(&name) {
                    name = format!("{}/{own_name}", world.identifier);
                }
                if self.by_name.contains_key(&name) {
                    name = format!("{name} {}", self.by_name.len());
                }
                self.by_name.insert(name, (world_index, level_index));
            }
        }
    }

    /// Each world, and after it its levels.
    pub(super) fn listed(&self, path: &Path) -> Vec<ListedLevel> {
        let mut places: Vec<_> = self.by_name.iter().collect();
        places.sort_by_key(|(_, place)| **place);
        let listed = |(name, &(world_index, level_index)): (&String, &(usize, Option<usize>))| {
            let world = &self.worlds[world_index];
            let are_joined = world.levels.len() > 1
                && matches!(world.world_layout, None | Some(WorldLayout::Free | WorldLayout::GridVania));
            let scope = match level_index {
                None => Scope::World,
                Some(_) if are_joined => Scope::Room,
                Some(_) => Scope::Level,
            };
            let is_all_of_the_file =
                self.worlds.len() == 1 && (level_index.is_none() || world.levels.len() == 1);
            let address =
                LevelAddress { name: (!is_all_of_the_file).then(|| name.clone()), ..LevelAddress::of(path) };
            ListedLevel { name: name.clone(), address, scope }
        };
        places.into_iter().map(listed).collect()
    }

    /// With no name, the first world.
    pub(super) fn levels_named(&self, name: Option<&str>) -> Result<ChosenLevels<'_>> {
        let place = if self.worlds.is_empty() {
            None
        } else {
            name.map_or(Some(&(0, None)), |name| self.by_name.get(name))
        };
        let &(world_index, level_index) =
            place.ok_or_else(|| Diagnostic::new(Code::BadField, "the project has no such level"))?;
        let world = &self.worlds[world_index];
        let remark = (name.is_none() && self.worlds.len() > 1).then(|| {
            let message = format!(
                "the project has {}, and this is the first, {}",
                counted(self.worlds.len(), "world"),
                quoted(&world.identifier)
            );
            Diagnostic::new(Code::SeveralLevels, message)
        });
        Ok(match level_index.or((world.levels.len() == 1).then_some(0)) {
            Some(at) => ChosenLevels { members: &world.levels[at..=at], layout: None, remark },
            None => ChosenLevels {
                members: &world.levels,
                layout: world.world_layout.or(Some(WorldLayout::Free)),
                remark,
            },
        })
    }
}

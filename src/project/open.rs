//! Opening a map, a recording or something built in, with the options that the window and every command share.

use super::scenes::world_as_it_began;
use crate::physics::Tuning;
use crate::source::Entrance;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec2;

use super::bundle::Bundle;
use super::config::Config;
use super::following::OutsideChange;
use super::gallery::GALLERY;
use super::game::{GameCommand, GameRequest, StartedGame, recall_what_was_measured};
use super::game_runs::{self, ReplayVerdict};
use super::home::{GameEngine, entry_in};
use super::output::Outputs;
use super::settings_file::{Location, Project};
use super::unsaved::UnsavedWork;
use crate::diagnostic::{Code, Diagnostic, Result, quoted, unknown_word};
use crate::files::{Disk, Files, RememberingDisk};
use crate::fit::TraceOptions;
use crate::import::LevelAddress;
use crate::level::{Demo, Level, MapFile};
use crate::physics::settings::Overrides;
use crate::sim::{Recording, Run, Take, Timeline};
use crate::source::game::LinkedGame;
use crate::source::tunable_named;
use crate::source::{RecordedGame, Source, Takes};
use crate::task::Progress;
use crate::{files, import};

const PLACE_OF_THE_MAP: &str = "map";

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// In place of the one found beside or above the map.
    pub settings_file: Option<PathBuf>,
    pub editor_project: Option<PathBuf>,
    /// Of a file that has several.
    pub level: Option<String>,
    /// The folder that was opened as a project, where a new settings file goes.
    pub folder: Option<PathBuf>,
    /// That of the last level, whose unsaved edits go on if this level shares its settings file.
    pub open_project: Option<Project>,
    /// Levels that are opened with one of these share what they read.
    pub disk: RememberingDisk,
    /// In place of the map that a recording names.
    pub recorded_map: Option<PathBuf>,
    /// Each wins over the last, and over the settings file or a recording's own settings.
    pub presets: Vec<String>,
    /// These win over the presets.
    pub overrides: Overrides,
    /// The game's own numbers.
    pub tuning: Tuning,
    pub at: Option<Vec2>,
    pub velocity: Option<Vec2>,
    /// A game's trace for the window to open on the level.
    pub trace: Option<(PathBuf, TraceOptions)>,
    /// Open with the defaults when a settings file that was merely found is broken, and say so.
    pub forgives_settings_file: bool,
    /// The user's own game, for whatever can play it. Opening a level does not start it.
    pub game: Option<GameRequest>,
    /// Where `check` keeps the routes that it finds in that game, in place of this user's cache.
    pub routes_file: Option<PathBuf>,
    /// The window starts it once the level is open.
    pub starts_a_game_later: bool,
}

pub(crate) struct Opened {
    pub level: Arc<Level>,
    /// Set once the user's game has been started on the level.
    pub game: Option<Arc<LinkedGame>>,
    /// Set for a recording that holds its frames, with the take that they are of.
    pub recorded: Option<(Arc<RecordedGame>, Take)>,
    pub take: Take,
    /// The options' presets and settings are in it, as unsaved edits.
    pub project: Project,
    /// Whether the run has the project's settings and rules. A recording brings its own.
    pub follows_project: bool,
    pub recording: Option<Recording>,
    pub recording_path: Option<PathBuf>,
    /// The frame that a bundle asks to be opened at.
    pub opening_frame: Option<usize>,
    /// About the settings file and the recording.
    pub warnings: Vec<Diagnostic>,
    /// What is wrong with the settings file, where that did not stop the opening.
    pub project_fault: Option<Diagnostic>,
}

pub(crate) fn open(path: &Path, options: &Options) -> Result<Opened> {
    open_in_stages(path, options, &Progress::default())
}

pub(crate) fn open_in_stages(path: &Path, options: &Options, progress: &Progress) -> Result<Opened> {
    progress.begin("Reading the map", None);
    let path = &super::sample::with_the_sample_unpacked(path)?;
    if let Some(name) = path.to_str().and_then(|path| path.strip_prefix("gallery:")) {
        let known = || GALLERY.iter().map(|exhibit| exhibit.name);
        let unknown = || Diagnostic::new(Code::UnreadableFile, unknown_word("exhibit", name, known()));
        let exhibit = GALLERY.iter().find(|exhibit| exhibit.name == name).ok_or_else(unknown)?;
        let recording = Recording::parse(exhibit.recording)?;
        let demo = Demo::named(&Path::new(&recording.map).with_extension("").to_string_lossy())?;
        return Opened::new(MapFile::of_demo(demo)?, Some(recording), options);
    }

    if Bundle::is_at(path) {
        let bundle = Bundle::read(path)?;
        let file = match &options.recorded_map {
            Some(map) => open_map_file(
                &options.disk,
                LevelAddress { name: bundle.recording.level.clone(), ..options.address_of(map) },
            )?,
            None => bundle.map_file()?,
        };
        let mut opened = Opened::new(file, Some(bundle.recording), options)?;
        opened.recording_path = Some(path.to_owned());
        opened.opening_frame = bundle.frame;
        return Ok(opened);
    }

    let address = options.address_of(path);
    if Recording::is_at(&Disk, path) {
        let mut warnings = Vec::new();
        let (file, recording) = read_recording(&Disk.read_text(path, &mut warnings)?, path, options)?;
        let mut opened = Opened::new(file, Some(recording), options)?;
        opened.recording_path = Some(path.to_owned());
        opened.warnings.extend(warnings);
        for warning in &mut opened.warnings {
            warning.file.get_or_insert_with(|| path.to_owned());
        }
        return Ok(opened);
    }

    if options.recorded_map.is_some() {
        let message = "--map says where a recording's map is, and this is no recording";
        return Err(Diagnostic::new(Code::BadOption, message).in_file(path));
    }
    let file = open_measured_map_file(&options.disk, options.entrance_of(&address))?;
    progress.begin("Building colliders", None);
    progress.advance(0)?;
    let is_listed_there = address.name.is_none() && file.is_on_disk() && file.path() != address.file;
    let has_others = || import::levels_in(&options.disk, &address.file).is_ok_and(|levels| levels.len() > 1);
    let was_chosen_for_the_user = is_listed_there && options.entrance_of(&address) == address && has_others();
    let message =
        format!("{} is the first level of this project; --level chooses another", quoted(&file.name()));
    let mut opened = Opened::new(file, None, options)?;
    opened.warnings.extend(
        was_chosen_for_the_user.then(|| Diagnostic::new(Code::SeveralLevels, message).in_file(&address.file)),
    );
    Ok(opened)
}

pub(crate) fn open_level(address: &LevelAddress, options: &Options) -> Result<Opened> {
    let address = LevelAddress { editor_project: options.editor_project.clone(), ..address.clone() };
    Opened::new(open_measured_map_file(&options.disk, address)?, None, options)
}

/// A map on disk, or `demo:NAME`.
pub(crate) fn open_map_file(disk: &RememberingDisk, address: LevelAddress) -> Result<MapFile> {
    match Demo::at(&address.file)? {
        Some(demo) => MapFile::of_demo_level(demo, address.name),
        None if GameEngine::started_by(&address.file).is_some() && address.file.is_file() => {
            Ok(MapFile::of_a_game(address.file))
        }
        None => MapFile::load(disk, address),
    }
}

/// The same to play on, with what has been measured in its game. A recording brings its own settings.
pub(crate) fn open_measured_map_file(disk: &RememberingDisk, address: LevelAddress) -> Result<MapFile> {
    let mut file = open_map_file(disk, address)?;
    file.measured = recall_what_was_measured(&file);
    Ok(file)
}

/// `path` is where the text came from, which the map is found from.
fn read_recording(text: &str, path: &Path, options: &Options) -> Result<(MapFile, Recording)> {
    let recording = Recording::parse(text).map_err(|error| error.in_file(path))?;
    let map = match (&options.recorded_map, Demo::at(Path::new(&recording.map))?) {
        (Some(map), _) => map.clone(),
        (None, Some(demo)) => return Ok((MapFile::of_demo_level(demo, recording.level.clone())?, recording)),
        (None, None) => {
            let found = files::find(&Disk, path, &recording.map);
            if !found.exists && recording.has_its_world() {
                return Ok((MapFile::standing_in_for(found.path), recording));
            }
            if !found.exists {
                let message = format!("the map that this was recorded on is not at {}", found.path.display());
                return Err(Diagnostic::new(Code::UnreadableFile, message)
                    .in_file(path)
                    .in_place(PLACE_OF_THE_MAP)
                    .with_consequence("give --map FILE to say where it is"));
            }
            found.path
        }
    };
    if Bundle::is_at(&map) {
        return Ok((Bundle::read(&map)?.map_file()?, recording));
    }

    let recorded_project = recording.project.as_ref().map(|written| files::find(&Disk, path, written));
    // With the map somewhere else, a project that is not where it was is looked for beside that.
    let recorded_project = recorded_project.filter(|found| found.exists || options.recorded_map.is_none());
    let address = LevelAddress {
        file: map,
        name: recording.level.clone(),
        editor_project: options.editor_project.clone().or(recorded_project.map(|found| found.path)),
    };
    Ok((open_map_file(&options.disk, address)?, recording))
}

/// Whether it is a recording or a bundle.
pub(crate) fn holds_a_run(path: &Path) -> bool {
    Bundle::is_at(path) || Recording::is_at(&Disk, path)
}

/// Whether a recording failed to open only because its map is not where it says.
pub(crate) fn is_missing_map(error: &Diagnostic) -> bool {
    error.kind == Code::UnreadableFile && error.place.as_deref() == Some(PLACE_OF_THE_MAP)
}

impl Options {
    /// `FILE#NAME` is one level of a file, and the folder of an editor's project stands for its list of levels.
    pub(crate) fn address_of(&self, map: &Path) -> LevelAddress {
        let split = map
            .to_str()
            .and_then(|text| text.rsplit_once('#'))
            .filter(|(file, _)| !map.exists() && (Path::new(file).is_file() || file.starts_with("demo:")));
        let (file, name) = match split {
            Some((file, name)) => (file.into(), Some(name.to_owned())),
            None if map.is_dir() => (
                self.entry_in(map).or_else(|| import::index_in(&Disk, map)).unwrap_or_else(|| map.to_owned()),
                None,
            ),
            None => (map.to_owned(), None),
        };
        LevelAddress { file, name: self.level.clone().or(name), editor_project: self.editor_project.clone() }
    }

    /// The file that starts the game in this folder, if that is to be played under a launcher.
    pub(crate) fn entry_in(&self, folder: &Path) -> Option<PathBuf> {
        let GameCommand::Engine(choices) = &self.game.as_ref()?.command else { return None };
        if folder.join("project.godot").exists() { None } else { entry_in(folder, choices.engine) }
    }

    /// A project that is played through its menu, or whose levels only its scripts make, begins at its main scene.
    fn entrance_of(&self, address: &LevelAddress) -> LevelAddress {
        if address.name.is_some() {
            return address.clone();
        }
        let Some(game) = self.game.as_ref() else {
            return address.clone();
        };
        let has_no_level =
            || import::levels_in(&self.disk, &address.file).is_ok_and(|levels| levels.is_empty());
        match import::main_scene_of(&self.disk, &address.file) {
            Some(file) if game.entrance != Entrance::default() || has_no_level() => {
                LevelAddress { file, ..address.clone() }
            }
            _ => address.clone(),
        }
    }

    /// Not yet read. `map` is `None` for a level that is built in or bundled.
    pub(super) fn project_of(&self, map: Option<&Path>) -> Project {
        Project::new(match (&self.settings_file, map) {
            (Some(path), _) => Location::At(path.clone()),
            (None, Some(map)) => {
                let of_the_editor =
                    || import::index_around(&self.disk, map).map(|index| files::folder_of(&index));
                let opened_folder =
                    self.folder.clone().filter(|folder| files::absolute(map).starts_with(folder));
                match opened_folder.or_else(of_the_editor) {
                    Some(folder) => Location::Within { map: map.to_owned(), folder },
                    None => Location::Near(map.to_owned()),
                }
            }
            (None, None) => Location::Nowhere,
        })
    }

    /// The presets and the single settings, each over the last.
    fn settings(&self, config: &Config) -> Result<Overrides> {
        let mut settings = Overrides::default();
        for name in &self.presets {
            settings.extend(&config.preset(name).map_err(|error| error.in_file(Path::new("--preset")))?);
        }
        settings.extend(&self.overrides);
        Ok(settings)
    }
}

impl Opened {
    fn new(file: MapFile, recording: Option<Recording>, options: &Options) -> Result<Self> {
        let mut project = options.project_of(file.is_on_disk().then_some(file.path()));
        if recording.is_some() && options.level.is_some() {
            return Err(Diagnostic::new(Code::BadOption, "a recording names its own level")
                .in_file(Path::new("--level")));
        }
        if let Some(open) =
            options.open_project.as_ref().filter(|open| recording.is_none() && open.is_the_same_as(&project))
        {
            project = open.clone();
        }
        let was_asked_for = options.settings_file.is_some();
        // A recording replays whatever state the file is in.
        let forgives = !was_asked_for && (options.forgives_settings_file || recording.is_some());
        let (warnings, project_fault) = match project.reload_from(&options.disk) {
            Ok(warnings) => (warnings, None),
            Err(fault) if forgives => {
                (Vec::new(), Some(fault.with_consequence("it is not used, and will not be overwritten")))
            }
            Err(fault) => return Err(fault),
        };

        let follows_project = recording.is_none() || was_asked_for;
        let mut take = recording.as_ref().map(Recording::take).transpose()?.unwrap_or_default();
        if follows_project {
            take = take.with(&project.config().settings);
        }
        let given = options.settings(project.config())?;
        project.config_mut().settings.extend(&given);
        take = take.with(&given);
        take.start.at = options.at.or(take.start.at);
        take.start.velocity = options.velocity.unwrap_or(take.start.velocity);
        if !options.tuning.is_empty() {
            if options.game.is_none() && !options.starts_a_game_later {
                let message = "game.NAME is a number of your own game, so that must be played; give --live";
                return Err(Diagnostic::new(Code::BadOption, message).in_file(Path::new("--set")));
            }
            let changes: Vec<_> =
                options.tuning.iter().map(|(name, value)| (name.clone(), Some(*value))).collect();
            take = take.retuned(0, &changes);
        }

        let level = match &recording {
            Some(recording) if !follows_project => recording.level_on(Arc::new(file))?,
            _ => {
                let sketch = recording.as_ref().map(Recording::sketch).unwrap_or_default();
                Level::new(Arc::new(file), project.config().rulebook.clone())?.under(sketch)?
            }
        };
        let mut opened = Self {
            level: Arc::new(level),
            game: None,
            recorded: recording.as_ref().map(Recording::recorded_game).transpose()?.flatten(),
            take,
            project,
            follows_project,
            recording,
            recording_path: None,
            opening_frame: None,
            warnings,
            project_fault,
        };
        // Other settings or another start ask for a run of the model.
        let is_as_recorded =
            given.is_empty() && !follows_project && options.at.or(options.velocity).is_none();
        if !is_as_recorded && options.game.is_none() {
            opened.recorded = None;
        }
        opened.show_what_was_recorded(options)?;
        Ok(opened)
    }

    fn show_what_was_recorded(&mut self, options: &Options) -> Result<()> {
        self.warnings.extend(self.recording.as_ref().and_then(Recording::damage));
        let Some((game, take)) = &self.recorded else { return Ok(()) };
        if options.game.is_none() {
            self.take = take.clone();
        }
        let scene =
            self.recording.as_ref().and_then(|recording| recording.played_in_game.as_ref()?.scene.as_deref());
        if game.first_facts.is_some() {
            let scene = scene.unwrap_or_default();
            let world = world_as_it_began(game.all_facts(), scene);
            self.level = Arc::new(self.level.in_world(scene, &world, &[])?);
        }
        Ok(())
    }

    /// The run as it was left, and its edits over the settings file as that is now.
    pub(crate) fn restored(work: &UnsavedWork) -> Result<Self> {
        let options = Options::default();
        let (file, recording) = read_recording(&work.recording, Path::new("unsaved work"), &options)?;
        let mut take = recording.take()?;
        let mut project = work.project.clone().unwrap_or_else(|| {
            // What it was edited from is not known. So it removes nothing, and a value that differs is asked about.
            let mut project = options.project_of(file.is_on_disk().then_some(file.path()));
            project.config_mut().settings = take.overrides_at(usize::MAX).clone();
            project.config_mut().rulebook = recording.rulebook();
            project
        });

        let before = project.config().clone();
        let (warnings, project_fault) =
            project.reload().map_or_else(|fault| (Vec::new(), Some(fault)), |warnings| (warnings, None));
        let follows_project = work.follows_project;
        let level = if follows_project {
            take = OutsideChange { before: &before, after: project.config() }.applied_to_take(take);
            let level = Level::new(Arc::new(file), project.config().rulebook.clone())?;
            let sketch = recording.sketch().less_what_is_in(&level);
            level.under(Arc::new(sketch))?
        } else {
            recording.level_on(Arc::new(file))?
        };
        Ok(Self {
            level: Arc::new(level),
            game: None,
            recorded: None,
            take,
            project,
            follows_project,
            recording: Some(recording),
            recording_path: None,
            opening_frame: None,
            warnings,
            project_fault,
        })
    }

    /// The user's game if it has been started, or else the frames of a recording, or else our own engines.
    pub(crate) fn source(&self) -> Source {
        match (&self.game, &self.recorded) {
            (Some(game), _) => Source::game(&self.level, game),
            (None, Some((recorded, _))) => Source::recorded(&self.level, recorded),
            (None, None) => Source::model(&self.level),
        }
    }

    pub(crate) fn outputs(&self) -> Outputs {
        Outputs::new(self.level.file.clone(), &self.project)
            .sparing(self.recording_path.as_deref(), "the recording")
    }

    /// A step that fails ends the run there, and the cause comes back with it.
    pub(crate) fn play(&self, progress: &Progress) -> (Run, Result<()>) {
        let (timeline, outcome) = Timeline::new(&self.source(), &self.take, progress);
        (timeline.into_run(), outcome)
    }

    /// For a recording, what is not as it was recorded.
    pub(crate) fn verify(&self) -> Result<ReplayVerdict> {
        let Some(recording) = &self.recording else { return Ok(ReplayVerdict::default()) };
        let frames = match &self.recorded {
            Some((game, take)) if self.game.is_some() => Some(
                Timeline::new(&Source::recorded(&self.level, game), take, &Progress::default()).0.into_run(),
            ),
            _ => None,
        };
        game_runs::verify(recording, frames.as_ref(), &self.source(), &self.take)
    }

    /// Makes the user's game the source.
    pub(crate) fn start_game(&mut self, request: &GameRequest, progress: &Progress) -> Result<StartedGame> {
        if self.take.needs() > Takes::Keys {
            let message = "a game begins with the body at rest, and cannot be given a speed, a push, another body or a change of layers";
            return Err(Diagnostic::new(Code::BadOption, message));
        }
        let mut request = request.clone();
        if let Some(recording) = self.recording.as_ref()
            && request.entrance == Entrance::default()
        {
            request.entrance = recording.entrance()?;
        }
        let started = request.start(&self.level, self.take.overrides_at(0), progress)?;
        self.level = started.level.clone();
        self.game = Some(started.linked.clone());
        started.get_ready_to_tune(&self.take, progress)?;
        for name in self.take.tuned_names() {
            tunable_named(started.linked.game.tunables(), &name)?;
        }
        Ok(started)
    }
}

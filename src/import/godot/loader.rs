//! Following a scene's references to other files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tscn::{SectionKind, Value};

use super::project::{self, ProjectSettings, UidIndex};
use super::record::{GodotRecord, StoredValue};
use super::script::SourceCode;
use super::text::{TextFile, as_id, binary_file};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files::{self, Files, Found, ScriptFacts, has_extension};
use crate::import::intake::{Intake, add_to_checksum};

pub(super) struct Loader<'a> {
    pub intake: Intake<'a>,
    /// What `res://` stands for.
    pub root: PathBuf,
    /// Without a project, a folder is only guessed, and is not searched.
    pub is_root_known: bool,
    pub settings: Arc<Result<ProjectSettings>>,
    pub scene: Arc<TextFile>,
    pub scripts: BTreeMap<PathBuf, Option<Arc<SourceCode>>>,
    /// Set where no script is to be read, as in a bundle.
    pub given_facts: Option<&'a ScriptFacts>,
    /// Set while a bundle is being made.
    pub noted_facts: Option<ScriptFacts>,
    pub texts: BTreeMap<PathBuf, Result<Arc<TextFile>>>,
    targets: BTreeMap<(PathBuf, usize), Target>,
}

/// A file that an `ext_resource` names.
#[derive(Clone)]
pub(super) struct Target {
    pub found: Found,
    pub written: String,
    pub named_in: Arc<TextFile>,
    pub line: usize,
}

impl Target {
    pub(super) fn locate(&self, finding: Diagnostic) -> Diagnostic {
        finding.in_file(&self.named_in.path).on_line(self.line)
    }
}

pub(super) struct Resource {
    pub type_name: String,
    pub record: GodotRecord,
}

static NO_SETTINGS: ProjectSettings = ProjectSettings::NONE;

impl<'a> Loader<'a> {
    pub(super) fn new(files: &'a dyn Files, path: &Path) -> Result<Self> {
        let mut intake = Intake::new(files);
        let scene = Arc::new(read(&mut intake, path)?);
        let project_folder = project::folder_of(files, path);
        let settings = match &project_folder {
            Some(folder) => ProjectSettings::read(files, &folder.join(project::FILE_NAME)),
            None => Arc::new(Ok(ProjectSettings::NONE)),
        };
        intake.sources.extend(project_folder.iter().map(|folder| folder.join(project::FILE_NAME)));
        let overrides = project_folder.iter().map(|folder| folder.join(project::OVERRIDE_NAME));
        intake.sources.extend(overrides.filter(|path| files.exists(path)));
        if let Err(fault) = &*settings {
            intake.warn(
                fault
                    .clone()
                    .recoded(Code::BrokenFile)
                    .with_consequence("the project's settings are not used"),
            );
        }
        let root = project_folder.or_else(|| folder_that_fits(files, &scene));
        Ok(Self {
            intake,
            is_root_known: root.is_some(),
            root: root.unwrap_or_else(|| path.parent().map(Path::to_owned).unwrap_or_default()),
            settings,
            texts: BTreeMap::from([(files::collapse(path), Ok(scene.clone()))]),
            scene,
            scripts: BTreeMap::new(),
            given_facts: files.script_facts(),
            noted_facts: None,
            targets: BTreeMap::new(),
        })
    }

    pub(super) fn project(&self) -> &ProjectSettings {
        Result::as_ref(&self.settings).unwrap_or(&NO_SETTINGS)
    }

    /// A fault in another file becomes a warning that ends with `consequence`. One in the level's own is an error.
    pub(super) fn tolerate<T>(&mut self, outcome: Result<T>, consequence: &str) -> Result<Option<T>> {
        let fault = match outcome {
            Ok(value) => return Ok(Some(value)),
            Err(fault) => fault,
        };
        let warning = match fault.kind {
            Code::OverLimit | Code::SceneCycle => return Err(fault),
            Code::MissingFile | Code::MissingTileset => fault,
            _ if fault.file.as_ref() == Some(&self.scene.path) => return Err(fault),
            _ => fault.recoded(Code::BrokenFile),
        };
        self.intake.warn(warning.with_consequence(consequence));
        Ok(None)
    }

    pub(super) fn text_file(&mut self, path: &Path) -> Result<Arc<TextFile>> {
        let intake = &mut self.intake;
        self.texts.entry(files::collapse(path)).or_insert_with(|| read(intake, path).map(Arc::new)).clone()
    }

    pub(super) fn text_file_at(&mut self, target: &Target) -> Result<Arc<TextFile>> {
        if !target.found.exists {
            return Err(target.locate(Diagnostic::new(
                Code::MissingFile,
                format!("{} is missing", quoted(&target.written)),
            )));
        }
        if !has_extension(&target.found.path, &["tscn", "tres", "scn", "res"]) {
            let message = format!(
                "{} is made into a resource by an importer, and that is not read",
                quoted(&target.written)
            );
            return Err(target.locate(Diagnostic::new(Code::MissingFile, message)));
        }
        self.text_file(&target.found.path)
    }

    /// A path as a file or a script writes it.
    pub(super) fn find(&mut self, written: &str, uid: Option<&str>, written_in: &Path) -> Found {
        let files = self.intake.files;
        let by_path = match written.strip_prefix("res://") {
            Some(rest) => {
                files::find(files, &self.root.join(project::FILE_NAME), rest.trim_start_matches('/'))
            }
            None => files::find(files, written_in, written),
        };
        if !self.is_root_known {
            return by_path;
        }
        let Some(uid) = uid.or(written.starts_with("uid://").then_some(written)) else {
            return by_path;
        };
        // The path is nearly always right, and then the project need not be searched.
        let own_uid = project::uid_in(files, &project::declarer_of(&by_path.path));
        if by_path.exists && own_uid.is_none_or(|own| own == uid) {
            return by_path;
        }
        let index = UidIndex::of(files, &self.root);
        let Some(declarer) =
            index.0.get(uid).filter(|declarer| files.exists(&project::declared_by(declarer)))
        else {
            return by_path;
        };
        self.intake.sources.insert(declarer.clone());
        Found { path: project::declared_by(declarer), exists: true, flaw: None }
    }

    /// `None` unless the value is an `ExtResource`.
    pub(super) fn target(&mut self, stored: StoredValue<'_>) -> Result<Option<Target>> {
        let (true, index) = declaration(stored)? else { return Ok(None) };
        let key = (stored.file.path.clone(), index);
        if let Some(known) = self.targets.get(&key) {
            return Ok(Some(known.clone()));
        }
        let section = &stored.file.sections[index];
        let uid = section.text("uid");
        let written = section.text("path").or(uid).unwrap_or_default().to_owned();
        let target = Target {
            found: self.find(&written, uid, &stored.file.path),
            written,
            named_in: stored.file.clone(),
            line: section.line,
        };
        self.intake.follow(&target.found, &target.written, |finding| target.locate(finding));
        self.targets.insert(key, target.clone());
        Ok(Some(target))
    }

    pub(super) fn resource(&mut self, stored: StoredValue<'_>) -> Result<Resource> {
        let Some(target) = self.target(stored)? else {
            let (_, index) = declaration(stored)?;
            let type_name = stored.file.sections[index].text("type").unwrap_or_default().to_owned();
            return Ok(Resource { type_name, record: GodotRecord::of(stored.file, index) });
        };
        resource_in(&self.text_file_at(&target)?)
    }
}

pub(super) fn resource_in(file: &Arc<TextFile>) -> Result<Resource> {
    let index = file.sections.iter().position(|section| section.kind == SectionKind::Resource);
    let index = index.ok_or_else(|| {
        file.finding(Code::BadField, 1, "the file has no [resource] section, so it may be cut short")
    })?;
    Ok(Resource {
        type_name: file.sections[0].text("type").unwrap_or_default().to_owned(),
        record: GodotRecord::of(file, index),
    })
}

/// Whether the resource is external, and the section that declares it.
fn declaration(stored: StoredValue<'_>) -> Result<(bool, usize)> {
    let (is_external, id) = match stored.value {
        Value::Call { name, args } if name == "ExtResource" || name == "SubResource" => {
            (name == "ExtResource", args.first().and_then(as_id).unwrap_or_default())
        }
        _ => return Err(stored.expected("an ExtResource or a SubResource")),
    };
    let message = format!(
        "{} names the resource {}, which this file does not declare",
        quoted(stored.key),
        quoted(&id)
    );
    let index =
        stored.file.resource(is_external, id).ok_or_else(|| stored.finding(Code::BadField, message))?;
    Ok((is_external, index))
}

fn read(intake: &mut Intake<'_>, path: &Path) -> Result<TextFile> {
    if has_extension(path, &["scn", "res"]) && intake.files.exists(path) {
        return Err(binary_file().in_file(path));
    }
    let text = intake.text(path)?;
    add_to_checksum(&mut intake.checksum, &text);
    TextFile::parse(&text, path)
}

/// For an add-on or a piece of a project: the nearest folder above from which any of the scene's paths leads to a file.
fn folder_that_fits(files: &dyn Files, scene: &TextFile) -> Option<PathBuf> {
    let paths: Vec<&str> = scene
        .sections
        .iter()
        .filter_map(|section| section.text("path")?.strip_prefix("res://"))
        .take(100)
        .collect();
    let fits = |folder: &PathBuf| {
        paths
            .iter()
            .any(|path| !path.starts_with(['/', '.']) && !path.is_empty() && files.exists(&folder.join(path)))
    };
    project::folders_above(files, &scene.path).into_iter().find(fits)
}

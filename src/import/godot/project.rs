//! `project.godot`, and the folder that `res://` stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::text::made_by_godot_3;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files::{self, Files, has_extension, remembered};
use crate::map::{Citation, FilterTable};

pub(super) const FILE_NAME: &str = "project.godot";
pub(super) const OVERRIDE_NAME: &str = "override.cfg";

pub(super) struct ProjectSettings {
    pub path: PathBuf,
    /// By section and key, as `physics/2d/default_gravity`.
    values: BTreeMap<String, ProjectValue>,
}

struct ProjectValue {
    /// It is from `override.cfg`.
    is_an_override: bool,
    /// Its first line only.
    text: String,
    line: usize,
    line_of_its_section: usize,
    was_read: AtomicBool,
}

impl ProjectSettings {
    pub(super) const NONE: Self = Self { path: PathBuf::new(), values: BTreeMap::new() };

    pub(super) fn read(files: &dyn Files, path: &Path) -> Arc<Result<Self>> {
        remembered(files, path, || {
            let mut settings = Self { path: path.to_owned(), values: BTreeMap::new() };
            settings.add(&files.read_text(path, &mut Vec::new())?, false);
            if settings.number("config_version", 5.0)? < 5.0 {
                return Err(made_by_godot_3().in_file(path).in_place("config_version"));
            }
            let overrides = path.with_file_name(OVERRIDE_NAME);
            if files.exists(&overrides) {
                settings.add(&files.read_text(&overrides, &mut Vec::new())?, true);
            }
            Ok(settings)
        })
    }

    fn add(&mut self, text: &str, is_an_override: bool) {
        let mut section = String::new();
        let mut line_of_its_section = 0;
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                section = format!("{name}/");
                line_of_its_section = number;
            } else if let Some((key, value)) = line.split_once('=')
                && !line.starts_with(';')
            {
                let value = value.trim();
                let value = value
                    .strip_prefix('"')
                    .map_or(value.split(';').next(), |quoted| quoted.split('"').next());
                let text = value.unwrap_or_default().trim().to_owned();
                let value = ProjectValue {
                    is_an_override,
                    text,
                    line: number,
                    line_of_its_section,
                    was_read: false.into(),
                };
                self.values.insert(format!("{section}{}", key.trim()), value);
            }
        }
    }

    fn file_of(&self, key: &str) -> PathBuf {
        let is_an_override = self.values.get(key).is_some_and(|value| value.is_an_override);
        if is_an_override { self.path.with_file_name(OVERRIDE_NAME) } else { self.path.clone() }
    }

    /// Each path as it is written, with its line.
    pub(super) fn autoloads(&self) -> impl Iterator<Item = (String, usize)> {
        let own =
            self.values.iter().filter(|(key, value)| key.starts_with("autoload/") && !value.is_an_override);
        own.map(|(_, value)| (value.text.clone(), value.line))
    }

    fn value(&self, key: &str) -> Option<&ProjectValue> {
        self.values.get(key).inspect(|value| value.was_read.store(true, Ordering::Relaxed))
    }

    /// The file's text with every other line left blank, so that a citation still holds.
    pub(super) fn what_was_read_of(&self, text: &str, is_the_override: bool) -> String {
        let own = self.values.values().filter(|value| value.is_an_override == is_the_override);
        let read = own.filter(|value| value.was_read.load(Ordering::Relaxed));
        let kept: BTreeSet<usize> = read.flat_map(|value| [value.line_of_its_section, value.line]).collect();
        let lines =
            (1..).zip(text.lines()).map(|(number, line)| if kept.contains(&number) { line } else { "" });
        lines.collect::<Vec<_>>().join("\n").trim_end().to_owned() + "\n"
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.value(key).map(|value| value.text.as_str())
    }

    pub(super) fn number(&self, key: &str, default: f32) -> Result<f32> {
        let Some(ProjectValue { text, line, .. }) = self.value(key) else { return Ok(default) };
        text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
            let message = format!("{} should be a number, not {}", quoted(key), quoted(text));
            Diagnostic::new(Code::BadField, message).in_file(&self.file_of(key)).on_line(*line)
        })
    }

    pub(super) fn citation(&self, key: &str) -> Citation {
        let name = key.rsplit('/').next().unwrap_or(key).to_owned();
        Citation { file: self.file_of(key), line: self.value(key).map(|value| value.line), name }
    }

    /// Of those physics layers that have one. The first is left out, since it is where everything starts.
    pub(super) fn layer_names(&self, bits: u32) -> impl Iterator<Item = String> {
        FilterTable::numbers_in(bits & !1).filter_map(|number| self.name_of_layer(number).map(str::to_owned))
    }

    pub(super) fn name_of_layer(&self, number: u32) -> Option<&str> {
        self.text(&format!("layer_names/2d_physics/layer_{number}"))
    }
}

/// The folder of the nearest `project.godot`, by way of the path that the file was given by where that will do.
pub(super) fn folder_of(files: &dyn Files, file: &Path) -> Option<PathBuf> {
    folders_above(files, file).into_iter().find(|folder| files.exists(&folder.join(FILE_NAME)))
}

pub(super) fn folders_above(files: &dyn Files, file: &Path) -> Vec<PathBuf> {
    let as_given = files::collapse(file);
    let near = as_given.ancestors().skip(1).take_while(|folder| {
        folder.file_name().is_some() || folder.as_os_str().is_empty() && !as_given.starts_with("..")
    });
    near.map(Path::to_owned).chain(files.folders_above(file)).collect()
}

/// Whether Godot leaves the file out of the project, or it is an add-on's and not the game's.
pub(super) fn is_set_aside(files: &dyn Files, folder: &Path, file: &Path) -> bool {
    let mut between = file.ancestors().skip(1).take_while(|between| *between != folder);
    between.any(|between| {
        files.exists(&between.join(".gdignore"))
            || (between.ends_with("addons") && files.exists(&between.with_file_name(FILE_NAME)))
    })
}

/// Every file of a project.
pub(super) struct Contents(pub Vec<PathBuf>);

impl Contents {
    pub(super) fn of(files: &dyn Files, root: &Path) -> Arc<Self> {
        remembered(files, root, || Self(files.files_below(root)))
    }

    pub(super) fn with_extension<'a>(&'a self, extensions: &'a [&str]) -> impl Iterator<Item = &'a PathBuf> {
        self.0.iter().filter(|path| has_extension(path, extensions))
    }
}

/// The file that declares each uid.
pub(super) struct UidIndex(pub BTreeMap<String, PathBuf>);

impl UidIndex {
    pub(super) fn of(files: &dyn Files, root: &Path) -> Arc<Self> {
        remembered(files, root, || {
            let contents = Contents::of(files, root);
            let declarers = contents.with_extension(&["tscn", "tres", "import", "uid"]);
            Self(declarers.filter_map(|path| Some((uid_in(files, path)?, path.clone()))).collect())
        })
    }
}

/// The file that would declare this one's uid.
pub(super) fn declarer_of(path: &Path) -> PathBuf {
    if has_extension(path, &["tscn", "tres"]) {
        return path.to_owned();
    }
    path.with_added_extension(if has_extension(path, &["gd", "cs"]) { "uid" } else { "import" })
}

pub(super) fn declared_by(declarer: &Path) -> PathBuf {
    if has_extension(declarer, &["import", "uid"]) {
        declarer.with_extension("")
    } else {
        declarer.to_owned()
    }
}

struct DeclaredUid(Option<String>);

pub(super) fn uid_in(files: &dyn Files, declarer: &Path) -> Option<String> {
    let read = || {
        let text = files.head(declarer);
        let line = text.lines().find(|line| line.starts_with("[gd_") || line.starts_with("uid"))?;
        let uid = &line[line.find("uid://")?..];
        Some(uid.split('"').next()?.trim().to_owned())
    };
    remembered(files, declarer, || DeclaredUid(read())).0.clone()
}

/// The script that declares each `class_name`.
pub(super) struct ClassIndex(pub BTreeMap<String, PathBuf>);

impl ClassIndex {
    pub(super) fn of(files: &dyn Files, root: &Path) -> Arc<Self> {
        let class_in = |path: &PathBuf| {
            let text = files.read_text(path, &mut Vec::new()).ok()?;
            let name = if has_extension(path, &["cs"]) {
                path.file_stem()?.to_str()?
            } else {
                super::script::word_after(&text, "class_name")?
            };
            Some((name.to_owned(), path.clone()))
        };
        remembered(files, root, || {
            Self(Contents::of(files, root).with_extension(&["gd", "cs"]).filter_map(class_in).collect())
        })
    }
}

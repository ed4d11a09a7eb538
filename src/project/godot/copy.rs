//! A private copy of a Godot project, since Godot writes into any project that it imports. It is kept between commands.

use crate::project::copying::{Stamp, copy_writably, files_below, lock_on, stamp_of, uncopied};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hooks::{self, Hooking};
use crate::diagnostic::Result;
use crate::files::{self, has_extension};
use crate::project::Adapter;
use crate::project::cache::{GameCache, hash_of};
use crate::task::Progress;

pub(super) const ADAPTER: &str = "tileprobe_adapter.gd";
const OVERRIDE_FILE: &str = "override.cfg";
/// Replies must be printed at once, the game must not touch the player's real saves, and a physics server on a thread
/// of its own cannot be asked between steps.
const OVERRIDES: &str = r#"
[application]
run/disable_stdout=false
run/flush_stdout_on_print=true
run/flush_stdout_on_print.debug=true
run/max_fps=0
run/low_processor_mode=false
config/use_custom_user_dir=true
config/custom_user_dir_name="tileprobe-sandbox"

[debug]
gdscript/warnings/enable=false
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false

[physics]
2d/run_on_separate_thread=false
"#;
const MANIFEST: &str = "manifest";
const NO_THEME: &str = "\n[gui]\ntheme/custom=\"\"\ntheme/custom_font=\"\"\n";
/// Godot makes these beside a project's own files.
const MADE_BY_AN_IMPORT: [&str; 3] = ["import", "uid", "translation"];

#[derive(Clone, Default, Serialize, Deserialize)]
struct CopiedFile {
    original: Stamp,
    /// A game can write to its own project.
    copy: Stamp,
    /// Of all in it that an import takes note of.
    heading: u64,
    own_functions: Vec<String>,
    hooking: Hooking,
}

/// By path from the top of the project.
type Manifest = BTreeMap<PathBuf, CopiedFile>;

pub(super) struct GodotCopy {
    pub original: PathBuf,
    pub cache: GameCache,
    /// It changes with any file of the project.
    pub fingerprint: u64,
    pub has_csharp: bool,
    pub has_native_code: bool,
    /// Each script as the user wrote it, by its path from the top of the project.
    pub scripts: Arc<BTreeMap<String, String>>,
    /// What the manifest depends on.
    tools: u64,
}

/// Godot's own folder is the copy's to make, but for what a C# build has left there.
fn is_the_projects(path: &Path) -> bool {
    let is_a_build = path == Path::new(".godot") || path.starts_with(".godot/mono");
    !path.ends_with(".git") && (is_a_build || !path.starts_with(".godot"))
}

fn functions_in(manifest: &Manifest) -> BTreeSet<String> {
    manifest.values().flat_map(|file| file.own_functions.clone()).collect()
}

impl GodotCopy {
    /// Godot's editor shows its errors in the project's font. While that is not imported, each error raises another, for ever.
    fn without_its_theme(&self, import: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let path = self.root().join("project.godot");
        let settings = fs::read(&path).map_err(|error| uncopied(&path, error))?;
        files::write_atomically(&path, &[&settings[..], NO_THEME.as_bytes()].concat())?;
        import(self)?;
        files::write_atomically(&path, &settings)
    }

    /// `import` is called if what has changed needs one. `program` is the Godot that does it.
    pub(super) fn in_step_with(
        original: PathBuf,
        program: &Path,
        import: impl FnOnce(&Self) -> Result<()>,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("Copying the project", None);
        let cache = GameCache::of(&original)?;
        let _lock = lock_on(&cache)?;
        let is_wanted =
            |path: &Path| is_the_projects(path) && !original.join(path).starts_with(cache.folder());
        let stamps: BTreeMap<PathBuf, Stamp> = files_below(&original, is_wanted)
            .map(|path| (path.clone(), stamp_of(&original.join(path))))
            .collect();
        let adapter = Adapter::Godot.text();
        let tools = hash_of((
            &adapter,
            program,
            stamp_of(program),
            stamp_of(&std::env::current_exe().unwrap_or_default()),
        ));
        let has_any = |extension: &str| stamps.keys().any(|path| has_extension(path, &[extension]));
        let text_of = |path: &PathBuf| {
            let text = fs::read_to_string(original.join(path)).ok()?;
            Some((files::relative_to(&original.join(path), &original), text))
        };
        let scripts = stamps.keys().filter(|path| has_extension(path, &["gd"])).filter_map(text_of).collect();
        let copy = Self {
            scripts: Arc::new(scripts),
            tools,
            fingerprint: hash_of((&stamps, tools)),
            has_csharp: has_any("csproj"),
            has_native_code: has_any("gdextension"),
            original,
            cache,
        };

        let old: Manifest = copy.cache.recall(&MANIFEST, || tools).unwrap_or_default();
        let mut manifest = copy.bring_up_to_date(&stamps, &old, progress)?;
        if old.is_empty() {
            copy.cache.make_room();
            files::write_atomically(&copy.root().join(ADAPTER), adapter.as_bytes())?;
        }
        let overrides =
            [fs::read(copy.original.join(OVERRIDE_FILE)).unwrap_or_default(), OVERRIDES.into()].concat();
        files::write_atomically(&copy.root().join(OVERRIDE_FILE), &overrides)?;
        let headings = |manifest: &Manifest| {
            hash_of(Vec::from_iter(manifest.iter().map(|(path, file)| (path, file.heading))))
        };
        if headings(&manifest) != headings(&old) {
            progress.begin("Importing the copy", None);
            // An import that is cut short must not pass for a whole one.
            copy.cache.keep(&MANIFEST, tools, &Manifest::new());
            copy.without_its_theme(import)?;
        }
        for (path, file) in &mut manifest {
            file.copy = stamp_of(&copy.root().join(path));
        }
        copy.cache.keep(&MANIFEST, tools, &manifest);
        Ok(copy)
    }

    pub(super) fn root(&self) -> PathBuf {
        self.cache.folder().join("project")
    }

    /// Takes the hooks on statements out of these scripts, until they are edited. Returns whether any had them.
    pub(super) fn unhook<'a>(&self, scripts: impl Iterator<Item = &'a str>) -> Result<bool> {
        let mut manifest: Manifest = self.cache.recall(&MANIFEST, || self.tools).unwrap_or_default();
        let own_functions = functions_in(&manifest);
        let mut has_changed = false;
        for script in scripts {
            // A script that is built into a scene is named after it.
            let path = Path::new(script.split("::").next().unwrap_or_default());
            let Some(file) = manifest.get_mut(path).filter(|file| file.hooking != Hooking::Calls) else {
                continue;
            };
            file.hooking = Hooking::Calls;
            self.copy(path, &own_functions, file.hooking)?;
            file.copy = stamp_of(&self.root().join(path));
            has_changed = true;
        }
        if has_changed {
            self.cache.keep(&MANIFEST, self.tools, &manifest);
        }
        Ok(has_changed)
    }

    fn bring_up_to_date(
        &self,
        stamps: &BTreeMap<PathBuf, Stamp>,
        old: &Manifest,
        progress: &Progress,
    ) -> Result<Manifest> {
        let root = self.root();
        for path in files_below(&root, is_the_projects).filter(|path| !stamps.contains_key(path)) {
            let is_ours = [ADAPTER, OVERRIDE_FILE].map(Path::new).contains(&path.as_path());
            if old.contains_key(&path) || !(is_ours || has_extension(&path, &MADE_BY_AN_IMPORT)) {
                fs::remove_file(root.join(&path)).map_err(|error| uncopied(&root.join(&path), error))?;
            }
        }
        let mut manifest = Manifest::new();
        let mut stale = Vec::new();
        for (path, stamp) in stamps.iter().filter(|(path, _)| *path != Path::new(OVERRIDE_FILE)) {
            let kept = old
                .get(path)
                .filter(|kept| (kept.original, kept.copy) == (*stamp, stamp_of(&root.join(path))));
            stale.extend(kept.is_none().then_some(path));
            manifest.insert(path.clone(), kept.cloned().unwrap_or_else(|| self.described(path, *stamp)));
        }
        let own_functions = functions_in(&manifest);
        if own_functions != functions_in(old) {
            stale = manifest.keys().collect();
        }
        for path in stale {
            progress.advance(1)?;
            self.copy(path, &own_functions, manifest[path].hooking)?;
        }
        Ok(manifest)
    }

    fn text_of(&self, path: &Path) -> Option<String> {
        has_extension(path, &["gd", "tscn", "tres"])
            .then(|| fs::read_to_string(self.original.join(path)).ok())
            .flatten()
    }

    fn described(&self, path: &Path, stamp: Stamp) -> CopiedFile {
        let Some(text) = self.text_of(path) else {
            return CopiedFile { original: stamp, heading: hash_of(stamp), ..CopiedFile::default() };
        };
        // An import lists each script's class, and each scene's uid.
        let is_a_heading =
            |line: &&str| ["class_name", "extends", "[gd_"].iter().any(|word| line.contains(word));
        let uid_or_all = |line: &str| line.split_once("uid=").map_or(line, |(_, uid)| uid).to_owned();
        CopiedFile {
            original: stamp,
            copy: Stamp::default(),
            heading: hash_of(Vec::from_iter(text.lines().filter(is_a_heading).map(uid_or_all))),
            own_functions: hooks::own_functions_in(&text).collect(),
            hooking: Hooking::default(),
        }
    }

    fn copy(&self, path: &Path, own_functions: &BTreeSet<String>, hooking: Hooking) -> Result<()> {
        self.write(path, own_functions, hooking).map_err(|error| uncopied(&self.original.join(path), error))
    }

    fn write(&self, path: &Path, own_functions: &BTreeSet<String>, hooking: Hooking) -> io::Result<()> {
        let target = self.root().join(path);
        fs::create_dir_all(files::folder_of(&target))?;
        match self.text_of(path) {
            Some(source) if has_extension(path, &["gd"]) => {
                fs::write(target, hooks::hooked(&source, own_functions, hooking))
            }
            Some(scene) => fs::write(target, hooks::hooked_scene(&scene, own_functions, hooking)),
            None => copy_writably(&self.original.join(path), &target),
        }
    }
}

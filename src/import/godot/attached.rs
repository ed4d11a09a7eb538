//! Finding the scripts of a node or a resource.

use crate::diagnostic::Code;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::loader::Loader;
use super::project::ClassIndex;
use super::record::GodotRecord;
use super::script::SourceCode;
use crate::files::{self, has_extension};

const MOST_BASES: usize = 8;

impl Loader<'_> {
    /// Whatever is learnt from a script is asked through this, so that a bundle can hold the answer and not the script.
    pub(super) fn script_fact<T: Default + PartialEq + Serialize + DeserializeOwned>(
        &mut self,
        record: &GodotRecord,
        question: &str,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.given_facts.is_none() && self.noted_facts.is_none() {
            return read(self);
        }
        let (file, section) = record.identity().unwrap_or_default();
        let key = format!("{}, section {section}: {question}", self.name_of(&file));
        let answer = match self.given_facts {
            Some(given) => given.get(&key).and_then(|answer| T::deserialize(answer).ok()).unwrap_or_default(),
            None => read(self),
        };
        if let Some(noted) = &mut self.noted_facts
            && answer != T::default()
        {
            noted.insert(key, json!(answer));
        }
        answer
    }

    /// From the top of the project.
    pub(super) fn name_of(&self, file: &Path) -> String {
        files::relative_to(file, &self.root.join("."))
    }

    /// The name of its script's file, even if that is missing.
    pub(super) fn script_name(&mut self, record: &GodotRecord) -> Option<String> {
        let target = self.target(record.get("script")?).ok()??;
        Some(target.found.path.file_stem()?.to_string_lossy().into_owned())
    }

    pub(super) fn script_of(&mut self, record: &GodotRecord) -> Option<Arc<SourceCode>> {
        let stored = record.get("script")?;
        if let Some(target) = self.target(stored).ok()? {
            return self.script_at(&target.found.path);
        }
        let built_in = self.resource(stored).ok()?.record;
        let source = built_in.get("script/source")?;
        Some(Arc::new(SourceCode::new(built_in.text("script/source")?, &source.file.path, source.line)))
    }

    /// Its script, and before that each script that it extends.
    pub(super) fn scripts_of(&mut self, record: &GodotRecord) -> Vec<Arc<SourceCode>> {
        let first = self.script_of(record);
        let mut chain: Vec<_> =
            std::iter::successors(first, |script| self.base_of(script)).take(MOST_BASES).collect();
        chain.reverse();
        chain
    }

    fn base_of(&mut self, script: &SourceCode) -> Option<Arc<SourceCode>> {
        let base = script.base()?;
        let path = match base.strip_prefix(['"', '\'']) {
            Some(written) => self.find(written.trim_end_matches(['"', '\'']), None, &script.path).path,
            None if matches!(base, "CharacterBody2D" | "RigidBody2D" | "Resource" | "Node" | "Node2D")
                || !self.is_root_known =>
            {
                return None;
            }
            None => ClassIndex::of(self.intake.files, &self.root).0.get(base)?.clone(),
        };
        self.script_at(&path)
    }

    fn script_at(&mut self, path: &Path) -> Option<Arc<SourceCode>> {
        let intake = &mut self.intake;
        let read = || match has_extension(path, &["gd", "cs"]).then(|| intake.text(path))? {
            Ok(text) => Some(Arc::new(SourceCode::new(&text, path, 1))),
            Err(fault) => {
                if fault.kind == Code::BrokenFile {
                    intake.warn(fault.with_consequence("the script is not read"));
                }
                None
            }
        };
        self.scripts.entry(path.to_owned()).or_insert_with(read).clone()
    }
}

//! What `tileprobe.json` holds: the settings and rules that the window and the command line share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::entries::{RequiredTarget, Silence};
use crate::diagnostic::{Code, Diagnostic, Result, unknown_word};
use crate::files::versioned;
use crate::level::rules::{Category, Change, Rule, RuleEdit, Rulebook};
use crate::physics::settings::{Overrides, PRESETS, Preset};

pub(crate) const FILE_NAME: &str = "tileprobe.json";
const FORMAT: versioned::Format =
    versioned::Format { noun: "settings file", code: Code::BadSettingsFile, version: 1 };

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub(crate) struct Config {
    pub settings: Overrides,
    pub rulebook: Rulebook,
    /// The user's own, by name.
    pub presets: BTreeMap<String, Overrides>,
    pub targets: Vec<RequiredTarget>,
    pub silence: Vec<Silence>,
    /// An export's units and the like, which let it be used as a settings file. It is kept and never read.
    pub about: Option<serde_json::Value>,
}

/// One change that the user makes, other than to a setting.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Rules(Box<RuleEdit>),
    /// `None` deletes it.
    SetPreset(String, Option<Overrides>),
    AddTarget(RequiredTarget),
    Silence(Silence),
    StopSilencing(Silence),
}

impl Config {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        FORMAT.parse(text)
    }

    pub(crate) fn to_text(&self) -> String {
        versioned::to_text(self)
    }

    /// One of the user's presets, or else a built-in one.
    pub(crate) fn preset(&self, name: &str) -> Result<Overrides> {
        if let Some((_, own)) = self.presets.iter().find(|(own, _)| own.to_lowercase() == name.to_lowercase())
        {
            return Ok(own.clone());
        }
        Preset::named(name).map(Preset::overrides).map_err(|_| {
            let known =
                self.presets.keys().map(String::as_str).chain(PRESETS.iter().map(|preset| preset.name));
            Diagnostic::new(Code::BadSetting, unknown_word("preset", name, known))
        })
    }

    pub(crate) fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Rules(edit) => self.rulebook.apply(edit),
            Edit::SetPreset(name, Some(preset)) => {
                self.presets.retain(|old, _| old.to_lowercase() != name.to_lowercase());
                self.presets.insert(name.clone(), preset.clone());
            }
            Edit::SetPreset(name, None) => {
                self.presets.remove(name);
            }
            Edit::AddTarget(target) => {
                self.targets.retain(|old| !old.is_same_place_as(target));
                self.targets.push(target.clone());
            }
            Edit::Silence(entry) if self.silence.contains(entry) => {}
            Edit::Silence(entry) => self.silence.push(entry.clone()),
            Edit::StopSilencing(entry) => self.silence.retain(|old| old != entry),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default, expecting = "an object of settings and rules")]
struct Written {
    version: u32,
    settings: Overrides,
    rules: Vec<Rule>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed_proposals: Vec<Change>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    categories: BTreeMap<String, Category>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    presets: BTreeMap<String, Overrides>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    targets: Vec<RequiredTarget>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    silence: Vec<Silence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<serde_json::Value>,
}

impl From<Written> for Config {
    fn from(written: Written) -> Self {
        let Written {
            version: _,
            settings,
            rules,
            changed_proposals,
            categories,
            presets,
            targets,
            silence,
            about,
        } = written;
        let rulebook = Rulebook { rules, changes: changed_proposals, categories };
        Self { settings, rulebook, presets, targets, silence, about }
    }
}

impl From<Config> for Written {
    fn from(config: Config) -> Self {
        let Config { settings, rulebook, presets, targets, silence, about } = config;
        let Rulebook { rules, changes: changed_proposals, categories } = rulebook;
        Self {
            version: FORMAT.version,
            settings,
            rules,
            changed_proposals,
            categories,
            presets,
            targets,
            silence,
            about,
        }
    }
}

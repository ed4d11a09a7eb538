//! The user's project: its settings file, opening what is in it, checking all of it, and writing beside it.

mod adapter;
mod bundle;
mod cache;
mod catalogue;
mod check;
mod config;
mod constants;
mod copying;
mod entries;
mod figures;
mod following;
mod gallery;
mod game;
mod game_runs;
mod godot;
mod guides;
mod home;
mod launcher;
mod merge;
mod open;
mod outcome;
mod output;
mod output_kind;
mod patch;
mod plays;
mod problems;
mod programs;
mod recorder;
mod routes;
mod sample;
mod scenes;
mod settings_file;
mod survey;
mod targets;
#[cfg(test)]
mod tests;
mod unsaved;

pub(crate) use adapter::Adapter;
pub(crate) use bundle::{BUNDLE_EXTENSION, BundleContents, PackedBundle};
pub(crate) use catalogue::Catalogue;
pub(crate) use check::{CheckedFile, Report, check};
pub(crate) use config::{Config, Edit, FILE_NAME};
pub(crate) use constants::{Constants, Language};
pub(crate) use entries::{RequiredTarget, Silence};
pub(crate) use figures::{Baseline, Occurrences, Reached};
pub(crate) use following::OutsideChange;
pub(crate) use gallery::GALLERY;
pub(crate) use game::{GameCommand, GameRequest, StartedGame, USUAL_PATIENCE};
pub(crate) use game_runs::{ReplayVerdict, change_in_words, recording_of_a_run, recording_of_a_stretch};
#[cfg(fuzzing)]
pub(crate) use godot::hooked_alone;
pub(crate) use home::{GameChoices, GameEngine, GameHome};
pub(crate) use launcher::serve_a_browser;
pub(crate) use merge::{Conflict, Version};
pub(crate) use open::{
    Opened, Options, holds_a_run, is_missing_map, open, open_in_stages, open_level, open_map_file,
    open_measured_map_file,
};
pub(crate) use output::Outputs;
pub(crate) use output_kind::{PICTURE_MARK, marked_png};
pub(crate) use patch::patch_for;
pub(crate) use plays::PlayFolder;
pub(crate) use programs::found_program;
pub(crate) use recorder::{RecorderNews, RecorderOrder, RecorderPlan, record};
pub(crate) use sample::{SAMPLE_GAME, with_the_sample_unpacked};
pub(crate) use scenes::{frame_worth_seeing, level_of_the_scene_at};
pub(crate) use settings_file::{Location, Project, Saving};
pub(crate) use survey::{Survey, SurveyNews};
pub(crate) use unsaved::{Shelf, UnsavedWork, WorkId, WorkInHand};

//! Checking files and folders: lints, recordings, exits, and the targets that the settings file lists.

use super::game_runs::needs_the_game;
use super::sample::with_the_sample_unpacked;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::bundle::BUNDLE_EXTENSION;
use super::entries::unknown_codes;
use super::outcome::{CheckOutcome, Undone};
use super::problems::problems_of;
use super::targets::{ANOTHER_ROUTE, check_routes, stray_targets, targets_of, with_route};
use super::{Catalogue, Opened, Options, Project, open, open_level};
use crate::diagnostic::PlaceKind;
use crate::diagnostic::{Basis, Code, Diagnostic, Result, Severity};
use crate::files::{Disk, Files, has_extension};
use crate::finding::Finding;
use crate::finding::folded;
use crate::import::{self, LevelAddress, Scope};
use crate::map::Artwork;
use crate::search::reach;
use crate::search::reach::{Goal, ReachOptions};
use crate::sim::{EXTENSION, Event, Recording, Start, Take};
use crate::task::Progress;

#[derive(Default)]
pub(crate) struct Report {
    /// By file, then severity, code and place.
    pub findings: Vec<Finding>,
    pub files: usize,
    pub silenced: usize,
    pub undone: BTreeMap<Undone, usize>,
    /// Each level and recording, with all that was found in it.
    pub checked: Vec<CheckedFile>,
    pub of_no_level: CheckedFile,
}

#[derive(Default)]
pub(crate) struct CheckedFile {
    pub name: String,
    pub findings: Vec<Finding>,
}

struct CheckItem {
    address: LevelAddress,
    /// `None` for a file that is opened for whatever it is.
    scope: Option<Scope>,
}

/// Fails only for a path that is not there. A file that cannot be read is a finding.
pub(crate) fn check(
    paths: &[PathBuf],
    options: &Options,
    search: ReachOptions,
    progress: &Progress,
) -> Result<Report> {
    let mut report = Report::default();
    let mut to_check = BTreeMap::new();
    for path in paths {
        for item in gather(&with_the_sample_unpacked(path)?, options, &mut report.of_no_level.findings)? {
            to_check.entry((item.address.file.clone(), item.address.name.clone())).or_insert(item);
        }
    }
    let to_check: Vec<CheckItem> = to_check.into_values().collect();
    if to_check.is_empty() {
        let cause = report
            .of_no_level
            .findings
            .first()
            .map_or("there is no map or recording in it", |remark| &remark.diagnostic.message);
        return Err(paths
            .iter()
            .fold(Diagnostic::new(Code::UnreadableFile, cause), |error, path| error.in_file(path)));
    }
    report.files = to_check.iter().map(|item| &item.address.file).collect::<BTreeSet<_>>().len();
    let addresses: Vec<&LevelAddress> = to_check.iter().map(|item| &item.address).collect();
    let options = &Options { level: None, ..options.clone() };
    progress.begin("Checking", Some(to_check.len()));
    // A few at a time, since each may hold a large map and a search.
    // A game has a process on each core already.
    let at_once = if options.game.is_some() { 1 } else { rayon::current_num_threads().min(4) };
    for few in to_check.chunks(at_once) {
        progress.advance(few.len())?;
        let outcomes: Vec<_> =
            few.par_iter().map(|item| check_one(item, options, search, &progress.of_a_part())).collect();
        for (item, CheckOutcome { findings, undone, silenced }) in few.iter().zip(outcomes) {
            let name = item.address.with_its_level(item.address.file.to_string_lossy().into_owned());
            report.checked.push(CheckedFile { name, findings: folded(findings.clone()) });
            report.findings.extend(findings);
            report.silenced += silenced;
            for undone in undone {
                *report.undone.entry(undone).or_default() += 1;
            }
        }
    }
    report.of_no_level.name = "project".to_owned();
    report.of_no_level.findings.extend(stray_targets(&addresses, options));
    report.findings.extend_from_slice(&report.of_no_level.findings);
    let position = |finding: &Finding| finding.diagnostic.at.map(|at| at.round().as_i64vec2().to_array());
    report.findings.sort_by_cached_key(|finding| {
        let Diagnostic { file, severity, code, place, message, .. } = finding.diagnostic.clone();
        (file, finding.level.clone(), std::cmp::Reverse(severity), code, position(finding), place, message)
    });
    // Maps that share a tileset or a settings file would each report its faults.
    report.findings.dedup();
    report.findings = folded(report.findings);
    Ok(report)
}

/// The levels and recordings that a path stands for. Hidden files, and links to folders, are left out.
fn gather(path: &Path, options: &Options, remarks: &mut Vec<Finding>) -> Result<Vec<CheckItem>> {
    let as_it_is = |address: LevelAddress| CheckItem { address, scope: None };
    let disk = &options.disk;
    if !path.is_dir() {
        let address = options.address_of(path);
        if !address.file.exists() && !path.to_string_lossy().starts_with("demo:") {
            return Err(Diagnostic::new(Code::UnreadableFile, "no such file or folder").in_file(path));
        }
        let levels = import::holds_levels(disk, path).then(|| import::levels_in(disk, path).ok()).flatten();
        if address.name.is_some() || levels.as_ref().is_none_or(Vec::is_empty) {
            return Ok(vec![as_it_is(address)]);
        }
    }
    let catalogue = Catalogue::of(disk, path)?;
    let levels = match &options.level {
        // Such a game begins where it likes, so its other levels are not its to play.
        _ if let Some(entry) = options.entry_in(path) => vec![import::ListedLevel::of(&entry)],
        Some(name) => vec![catalogue.chosen(Some(name))?.clone()],
        None => catalogue.levels,
    };
    remarks.extend(catalogue.remarks.into_iter().map(Finding::from));
    let mut found: Vec<CheckItem> = levels
        .into_iter()
        .map(|level| CheckItem { address: level.address, scope: Some(level.scope) })
        .collect();
    let is_a_run = |path: &PathBuf| {
        has_extension(path, &[BUNDLE_EXTENSION])
            || (has_extension(path, &[EXTENSION, "json"]) && Recording::is_at(&Disk, path))
    };
    if path.is_dir() && options.level.is_none() {
        found.extend(disk.files_below(path).into_iter().filter(is_a_run).map(LevelAddress::of).map(as_it_is));
    }
    Ok(found)
}

fn check_one(item: &CheckItem, options: &Options, search: ReachOptions, progress: &Progress) -> CheckOutcome {
    let path = &item.address.file;
    let is_a_level = (item.scope.is_some() && options.recorded_map.is_none()) || item.address.name.is_some();
    let opened = if is_a_level { open_level(&item.address, options) } else { open(path, options) };
    let (mut outcome, project, map) = match opened {
        Ok(mut opened) => {
            let checked = match &opened.recording {
                Some(recording) if recording.played_in_game.is_some() => {
                    check_in_the_game(&mut opened, options, progress).map(CheckOutcome::from)
                }
                Some(_) => check_recording(&opened, search, progress).map(CheckOutcome::from),
                None => check_map(&mut opened, item.scope.unwrap_or(Scope::Level), options, search, progress),
            };
            let mut outcome = checked.unwrap_or_else(|error| vec![error.into()].into());
            outcome.findings.extend(opened.warnings.into_iter().map(Finding::from));
            (outcome, opened.project, opened.level.file.address.clone())
        }
        Err(mut error) => {
            if error.kind == Code::NotOrthogonal {
                // A folder of levels may well hold a world map that is not for playing.
                error.severity = Severity::Note;
            }
            let mut project = options.project_of(Some(path));
            // A settings file that cannot be read silences nothing, and each level that opens reports it.
            let _ = project.reload();
            (vec![error.into()].into(), project, item.address.clone())
        }
    };
    outcome.undone.extend(outcome.findings.iter().filter_map(|finding| match finding.diagnostic.kind {
        Code::NeedsGame => Some(Undone::NeedsGame),
        Code::NotOrthogonal | Code::NotALevel => Some(Undone::NotChecked),
        _ => None,
    }));
    outcome.silenced = drop_the_silenced(&mut outcome.findings, &project, [&item.address, &map]);
    let editor = import::importer_for(&Disk, &map.file).editor;
    for finding in &mut outcome.findings {
        finding.diagnostic.file.get_or_insert_with(|| path.to_owned());
        finding.complete(editor);
        name_the_level(finding, &item.address);
    }
    outcome
}

/// Gives how many there were.
fn drop_the_silenced(findings: &mut Vec<Finding>, project: &Project, addresses: [&LevelAddress; 2]) -> usize {
    let silence = &project.config().silence;
    findings
        .extend(unknown_codes(silence).map(|warning| Diagnostic { file: project.file(), ..warning }.into()));
    let count = findings.len();
    findings.retain(|finding| {
        !silence
            .iter()
            .any(|entry| addresses.iter().any(|address| entry.covers(address, &finding.diagnostic)))
    });
    count - findings.len()
}

/// What is wrong with a file's tilesets is the same for all its levels, and is told once.
fn name_the_level(finding: &mut Finding, address: &LevelAddress) {
    let diagnostic = &mut finding.diagnostic;
    let is_of_the_whole_file = matches!(diagnostic.place_kind, PlaceKind::Tileset | PlaceKind::Line);
    if diagnostic.file.as_ref() != Some(&address.file) || is_of_the_whole_file {
        return;
    }
    let Some(name) = address.name.as_ref() else {
        return;
    };
    finding.level = Some(name.clone());
    if diagnostic.place_kind != PlaceKind::Level {
        let in_the_level = diagnostic.clone().in_level(name);
        *diagnostic = diagnostic.place.iter().fold(in_the_level, Diagnostic::narrowed_to);
    }
}

fn check_map(
    opened: &mut Opened,
    scope: Scope,
    options: &Options,
    search: ReachOptions,
    progress: &Progress,
) -> Result<CheckOutcome> {
    if let Some(note) = opened.level.file.diagnostics.iter().find(|note| note.kind == Code::NotALevel) {
        return Ok(vec![note.clone().into()].into());
    }
    // The lints of the files stand though the game will not start.
    let mut outcome = CheckOutcome::default();
    let is_played = scope != Scope::Room || !targets_of(opened, scope).is_empty();
    let request = if is_played { options.game.as_ref() } else { None };
    let game = request.map(|request| opened.start_game(request, progress)).transpose();
    outcome.findings = problems_of(opened, scope, &Artwork::decode(&opened.level.file.map), progress)?;
    let searched = game.and_then(|game| {
        outcome.findings.extend(game.iter().flat_map(|game| game.linked.script_errors()).map(Finding::from));
        check_routes(opened, scope, options, search, progress, &mut outcome)
    });
    outcome.findings.extend(searched.err().map(Finding::from));
    Ok(outcome)
}

fn check_in_the_game(opened: &mut Opened, options: &Options, progress: &Progress) -> Result<Vec<Finding>> {
    // What is left of a test may be the very frames in which nothing goes wrong.
    for damage in opened.warnings.iter_mut().filter(|warning| warning.kind == Code::DamagedRecording) {
        damage.severity = Severity::Error;
    }
    let Some(request) = &options.game else { return Ok(vec![needs_the_game().into()]) };
    opened.start_game(request, progress)?;
    let finding = |(diagnostic, frame): (Diagnostic, Option<usize>)| Finding {
        frame: frame.map(|frame| frame as i64),
        basis: frame.map(|_| Basis::Game),
        ..diagnostic.into()
    };
    Ok(opened.verify()?.fault.map(finding).into_iter().collect())
}

/// Where a recording no longer replays, its end is searched for.
fn check_recording(opened: &Opened, search: ReachOptions, progress: &Progress) -> Result<Vec<Finding>> {
    let Some((recording, (diagnostic, frame))) = opened.recording.as_ref().zip(opened.verify()?.fault) else {
        return Ok(Vec::new());
    };
    let Some(frame) = frame else { return Ok(vec![diagnostic.into()]) };
    let take = &opened.take;
    // The search begins where the body was last put by hand.
    let placed = take.events.iter().rev().find_map(|(_, event)| match event {
        Event::Place { body: 0, at } | Event::Teleport { body: 0, at, .. } => {
            Some(Start { at: Some(*at), ..Default::default() })
        }
        _ => None,
    });
    let setup = Take {
        overrides: take.overrides_at(usize::MAX).clone(),
        start: placed.unwrap_or(take.start),
        ..Take::default()
    };
    let arena = search.arena(&opened.source(), setup)?;
    let end = recording
        .end_position()
        .clamp(glam::Vec2::splat(-Start::FARTHEST_PX), glam::Vec2::splat(Start::FARTHEST_PX))
        + arena.settings().body_size() / 2.0;
    let verdict = reach::routes_to(&arena, &[Goal::point(end)], search, progress)?.remove(0);
    let outlook = if verdict.is_fair() {
        format!("{ANOTHER_ROUTE} to where it ended")
    } else {
        format!("to where it ended, {}", verdict.in_words())
    };
    let diagnostic =
        Diagnostic { message: format!("{}; {outlook}", diagnostic.message), ..diagnostic }.at(end);
    // It replays under the settings that it was kept with, so that it differs is no guess.
    Ok(vec![Finding {
        frame: Some(frame as i64),
        basis: Some(Basis::Settings),
        ..with_route(diagnostic, &verdict, &arena)
    }])
}

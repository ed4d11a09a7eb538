//! `compare` and `check`, and how findings are printed.

use std::sync::Arc;

use serde::Serialize;

use super::args::{CheckArguments, CompareArguments, FailOn, ReportFormat};
use super::output::{print_findings, print_json, report, summarize, with_progress};
use super::{Status, ci};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, counted, short};
use crate::engine::switches;
use crate::finding::Finding;
use crate::fit::{Fit, GameTrace, TraceReport};
use crate::physics::settings::Overrides;
use crate::physics::{Anchor, Choice};
use crate::project;

/// The findings come first, and then whatever else the command has to say.
#[derive(Serialize)]
struct Output<'a, T> {
    findings: &'a [Finding],
    #[serde(flatten)]
    rest: T,
}

pub(super) fn print(findings: &[Finding], rest: impl Serialize, is_json: bool) -> Result<()> {
    if is_json { print_json(&Output { findings, rest }) } else { print_findings(findings) }
}

#[derive(Serialize)]
pub(super) struct FitJson {
    preset: Option<&'static str>,
    settings: Overrides,
    matched_frames: usize,
    closest: &'static str,
    point: &'static str,
    may_be_centred: bool,
    rough: bool,
    mean_error: f32,
    also_fits: Vec<&'static str>,
    unpinned: Vec<&'static str>,
    measured: Overrides,
}

impl FitJson {
    pub(super) fn new(fit: Fit, point: Anchor) -> Self {
        Self {
            preset: fit.is_recognised.then_some(fit.preset),
            settings: if fit.is_recognised { fit.settings } else { fit.measured.clone() },
            matched_frames: fit.matched_frames,
            closest: fit.preset,
            may_be_centred: fit.may_be_centred,
            rough: fit.is_rough,
            mean_error: fit.mean_error_px,
            point: point.word(),
            also_fits: fit.rivals,
            unpinned: fit.unpinned,
            measured: fit.measured,
        }
    }
}

pub(super) fn compare(arguments: CompareArguments) -> Result<Status> {
    #[derive(Serialize)]
    struct Summary {
        frames: usize,
        epsilon: f32,
        simulated: bool,
        first_difference: Option<i64>,
        best_match: Option<BestMatch>,
        #[serde(skip_serializing_if = "Option::is_none")]
        fit: Option<FitJson>,
    }
    #[derive(Serialize)]
    struct BestMatch {
        switches: Overrides,
        changes: Overrides,
        matched_frames: usize,
    }

    let opened = project::open(&arguments.map, &arguments.options.resolve()?)?;
    let trace = Arc::new(GameTrace::read(&arguments.trace)?);
    let options = arguments.trace_options.resolve();
    let level = opened.level.clone();
    let overrides = opened.take.overrides.clone();
    let (compared, game) =
        with_progress(move |progress| TraceReport::new(&level, &overrides, trace, options, progress))?;
    report(opened.level.file.diagnostics.iter().filter(|diagnostic| diagnostic.severity > Severity::Note));
    report(&opened.warnings);
    report(&compared.warnings().collect::<Vec<_>>());
    if let Some(likelier) = compared.likelier_options {
        let message = format!(
            "as it is read, the body hardly ever stands on this map's ground; with {} it does",
            likelier.flags()
        );
        report([&Diagnostic::new(Code::TraceMisplaced, message).in_file(&arguments.trace)]);
    }

    let best_match = compared.fit.as_ref().map(|fit| {
        let settings = fit.changes.applied_to(opened.level.settings_with(&opened.take.overrides));
        let mut all = Overrides::default();
        for switch in switches(settings.solver) {
            all.set(switch, Some(switch.get(&settings)));
        }
        BestMatch { switches: all, changes: fit.changes.clone(), matched_frames: fit.matched_frames }
    });
    let summary = Summary {
        frames: compared.frames(),
        epsilon: compared.epsilon_px,
        simulated: compared.trace.has_keys,
        first_difference: compared.first_difference.map(|frame| compared.logged_frame(frame)),
        best_match,
        fit: compared.fit.clone().map(|fit| FitJson::new(fit, compared.options.point)),
    };
    let outcome = match summary.first_difference {
        _ if !summary.simulated => "it has no keys, so it was not simulated".to_owned(),
        Some(frame) => format!("the simulation parts from it at frame {frame}"),
        None => format!("the simulation matches all of it within {} px", short(summary.epsilon)),
    };
    let findings = compared.findings(&game);
    print(&findings, summary, arguments.json)?;
    if let Some(fit) =
        compared.fit.as_ref().filter(|fit| fit.is_recognised && !fit.changes.is_empty() && !arguments.json)
    {
        let flags: String =
            fit.settings.iter().map(|(setting, value)| format!(" --set {}={value}", setting.key)).collect();
        super::output::print(&format!(
            "{}\n  --preset {}{flags}\n",
            compared.recognition().join(" "),
            fit.preset
        ))?;
    }
    summarize(&format!(
        "{} in a trace of {}; {outcome}.",
        counted(findings.len(), "finding"),
        counted(compared.frames(), "frame")
    ));
    Ok(Status::findings_if(!findings.is_empty()))
}

pub(super) fn check(arguments: CheckArguments) -> Result<Status> {
    let options =
        project::Options { routes_file: arguments.routes, ..arguments.game.with(&arguments.options)? };
    let search = arguments.search.resolve()?;
    let checked =
        with_progress(move |progress| project::check(&arguments.paths, &options, search, progress))?;
    let least_failing =
        if arguments.fail_on == FailOn::Warning { Severity::Warning } else { Severity::Error };
    match arguments.format {
        ReportFormat::Github => super::output::print(&ci::github_annotations(&checked.findings))?,
        ReportFormat::Junit => super::output::print(&ci::junit(&checked, least_failing))?,
        ReportFormat::Text | ReportFormat::Json => {
            let rest = serde_json::json!({
                "files": checked.files,
                "levels": checked.checked.len(),
                "silenced": checked.silenced,
                "undone": checked.undone,
            });
            print(&checked.findings, rest, arguments.json || arguments.format == ReportFormat::Json)?;
        }
    }
    let count =
        |severity| checked.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count();
    let mut extent = counted(checked.files, "file");
    if checked.checked.len() > checked.files {
        extent = format!("{} in {extent}", counted(checked.checked.len(), "level"));
    }
    let counts = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| counted(count(severity), &severity.to_string()));
    let undone: Vec<String> = checked.undone.iter().map(|(undone, count)| undone.in_words(*count)).collect();
    let undone =
        if undone.is_empty() { String::new() } else { format!(" Left undone: {}.", undone.join(", ")) };
    summarize(&format!("Checked {extent}: {}, {} silenced.{undone}", counts.join(", "), checked.silenced));
    Ok(Status::findings_if(
        checked.findings.iter().any(|finding| finding.diagnostic.severity >= least_failing),
    ))
}

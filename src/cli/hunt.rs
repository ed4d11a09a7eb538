//! `hunt`.

use crate::process::interrupt;
use std::fmt::Write;

use serde_json::json;

use super::args::HuntArguments;
use super::output::{print, report, summarize, with_progress_until_stopped};
use super::{Status, findings, game, vet};
use crate::diagnostic::{Result, counted};
use crate::finding::Finding;
use crate::search::Arena;
use crate::search::hunt;
use crate::search::hunt::{Hunt, HuntOptions, SharedCause};

#[derive(serde::Serialize)]
struct BasedJson<'a> {
    #[serde(flatten)]
    basis: &'a crate::diagnostic::Basis,
    #[serde(flatten)]
    rest: serde_json::Value,
}

pub(super) fn hunt(arguments: HuntArguments) -> Result<Status> {
    arguments.threads.apply()?;
    let mut opened = game::open(&arguments.map, &arguments.game.with(&arguments.options)?)?;
    vet(&opened)?;
    game::measure_if_it_tells_no_facts(&mut opened)?;
    let is_in_game = opened.game.is_some();
    let outputs = opened.outputs();
    let options = HuntOptions {
        seed: arguments.seed,
        trials: arguments.trials.map(|trials| trials as usize),
        budget: arguments.budget.map(|frames| frames as usize),
    };
    let (arena, hunted) = with_progress_until_stopped(is_in_game, move |progress| {
        let guides = opened.guides_from(&arguments.from, progress)?;
        let mut arena = Arena::new(&opened.source(), opened.take)?;
        arena.guides = guides;
        hunt::hunt(&arena, options, progress).map(|hunted| (arena, hunted))
    })?;
    if let Some(folder) = arguments.save.as_ref()
        && (!hunted.catches.is_empty() || !hunted.failures.is_empty())
    {
        let runs =
            hunted.catches.iter().map(|catch| (catch.kind.key(), &catch.take, catch.diagnosis.what.as_str()));
        let failing = hunted
            .failures
            .iter()
            .map(|failure| (failure.diagnostic.code, &failure.take, "These keys make the game fail."));
        outputs.add_recordings(folder, &arena.source, runs.chain(failing))?;
    }
    report(&hunted.remarks);
    let mut findings: Vec<Finding> = hunted.catches.iter().map(|catch| catch.finding(&arena)).collect();
    findings.extend(hunted.failures.iter().map(|failure| failure.finding(&arena)));
    if arguments.json {
        let causes: Vec<_> = hunted.causes.iter().map(cause_as_json).collect();
        let mut rest = json!({
            "seed": options.seed,
            "trials": hunted.trials,
            "complete": !hunted.is_cut_short,
            "causes": causes,
        });
        if let Some(coverage) = hunted.coverage {
            rest["coverage"] = json!(coverage);
        }
        findings::print(&findings, BasedJson { basis: &hunted.basis, rest }, true)?;
    } else {
        // They all have one basis, which is told once.
        for finding in &mut findings {
            finding.basis = None;
        }
        print(&by_cause(&hunted, &findings, is_in_game))?;
        findings::print(&findings[hunted.catches.len()..], (), false)?;
        print(&format!("Basis: {}\n", hunted.basis.in_words()))?;
        // Once more, since a long list has scrolled them away.
        for (number, cause) in (1..).zip(&hunted.causes) {
            summarize(&heading(number, cause, is_in_game));
        }
    }
    if let Some(coverage) = hunted.coverage {
        summarize(&coverage.in_words());
    }
    let rest = match hunted.is_cut_short {
        false => "",
        true if interrupt::has_come() => " It was stopped.",
        true if hunted.failures.is_empty() => " There were more than could be kept.",
        true => " It stopped early, so hunt again once those are mended.",
    };
    let mut found = counted(hunted.catches.len(), "glitch");
    if hunted.basis.is_a_guess() && !hunted.catches.is_empty() {
        found = counted(hunted.catches.len(), "likely glitch");
    }
    if !hunted.failures.is_empty() {
        found += &format!(" and {} of the game", counted(hunted.failures.len(), "failure"));
    }
    summarize(&format!("{found} in {} with seed {}.{rest}", counted(hunted.trials, "trial"), options.seed));
    Ok(Status::findings_if(!findings.is_empty()))
}

/// A heading for each cause, and under it its findings.
fn by_cause(hunted: &Hunt, findings: &[Finding], is_in_game: bool) -> String {
    let mut text = String::new();
    for (number, cause) in (1..).zip(&hunted.causes) {
        let _ = writeln!(text, "{}", heading(number, cause, is_in_game));
        for member in &cause.members {
            let _ = writeln!(text, "{}", findings[*member]);
        }
        text.push('\n');
    }
    text
}

fn heading(number: usize, cause: &SharedCause, is_in_game: bool) -> String {
    let cure = match &cause.cure {
        Some(cure) => {
            let flags: String = cure
                .overrides
                .iter()
                .map(|(setting, value)| format!(" --set {}={value}", setting.key))
                .collect();
            let tuning = cure.tuning.as_ref().map(|(name, value)| format!(" --set game.{name}={value}"));
            format!("Hunt again with{flags}{}", tuning.unwrap_or_default())
        }
        None if is_in_game => "Your game did each of them twice.".to_owned(),
        None => "No change of setting mends it.".to_owned(),
    };
    format!("Cause {number}: {}, {}. {cure}", cause.title(), cause.exposure())
}

fn cause_as_json(cause: &SharedCause) -> serde_json::Value {
    json!({
        "kinds": cause.kinds.iter().map(|kind| kind.key()).collect::<Vec<_>>(),
        "count": cause.members.len(),
        "needs_slow_frame": cause.slow_frame_s.is_some(),
        "remedy": cause.cure.as_ref().map(|cure| &cure.label),
        "settings": cause.cure.as_ref().map(|cure| &cure.overrides),
        "script": cause.script,
        "findings": cause.members,
    })
}

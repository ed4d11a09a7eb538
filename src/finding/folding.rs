//! Telling a finding once, however often it is made.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Finding;
use crate::diagnostic::{Code, Diagnostic, Severity};

/// More findings of one code in one file have one cause, whatever each of them names.
const MOST_TOLD_APART: usize = 10;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// Throughout a project, since the level is not at fault.
    OfTheProject(&'static str),
    InFile {
        code: CodeInFile,
        wording: String,
        rule: Option<String>,
    },
}

/// Folds each finding into the first of the gravest that are like it. Errors, and findings that can be replayed, stay apart.
pub(crate) fn folded(findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let findings: Vec<Finding> = findings.into_iter().collect();
    let counts = counts_by_code(findings.iter().map(|finding| &finding.diagnostic));
    let mut kept: Vec<Finding> = Vec::new();
    let mut firsts = BTreeMap::new();
    for finding in findings {
        let is_one_of_many = counts[&code_in_file(&finding.diagnostic)] > MOST_TOLD_APART;
        let first =
            likeness(&finding, is_one_of_many).map(|likeness| *firsts.entry(likeness).or_insert(kept.len()));
        match first.and_then(|first| kept.get_mut(first)) {
            Some(first) if finding.diagnostic.severity > first.diagnostic.severity => {
                let lesser = std::mem::replace(first, finding);
                first.repeats.push(lesser.diagnostic);
                first.repeats.extend(lesser.repeats);
            }
            Some(first) => first.repeats.push(finding.diagnostic),
            None => kept.push(finding),
        }
    }
    kept
}

/// Only floods are folded, as of the images in a folder that is missing. The rest stay as they are.
pub(crate) fn without_floods(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let counts = counts_by_code(diagnostics.iter());
    let mut told = BTreeSet::new();
    let mut kept = Vec::new();
    for mut diagnostic in diagnostics {
        let count = counts[&code_in_file(&diagnostic)];
        if count <= MOST_TOLD_APART {
            kept.push(diagnostic);
        } else if told.insert(code_in_file(&diagnostic)) {
            diagnostic.message += &format!(" (and {} more like it, which `check --json` lists)", count - 1);
            kept.push(diagnostic);
        }
    }
    kept
}

type CodeInFile = (Option<PathBuf>, &'static str, Severity);

fn code_in_file(diagnostic: &Diagnostic) -> CodeInFile {
    (diagnostic.file.clone(), diagnostic.code, diagnostic.severity)
}

fn counts_by_code<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> BTreeMap<CodeInFile, usize> {
    let mut counts = BTreeMap::new();
    for diagnostic in diagnostics {
        *counts.entry(code_in_file(diagnostic)).or_default() += 1;
    }
    counts
}

fn likeness(finding: &Finding, is_one_of_many: bool) -> Option<Likeness> {
    let diagnostic = &finding.diagnostic;
    let is_of_one_level =
        matches!(diagnostic.kind, Code::NoRoute | Code::RouteNeedsGlitch | Code::SpawnOverPit);
    let is_of_defaults = finding.is_a_guess() && diagnostic.severity == Severity::Note && !is_of_one_level;
    if is_of_defaults || diagnostic.kind == Code::GuessedCollision {
        return Some(Likeness::OfTheProject(diagnostic.code));
    }
    (diagnostic.severity < Severity::Error && finding.inputs.is_none()).then(|| Likeness::InFile {
        code: code_in_file(diagnostic),
        wording: if is_one_of_many { String::new() } else { without_measures(&diagnostic.message) },
        rule: finding.rule.as_ref().map(|rule| rule.conditions()),
    })
}

/// Digits within a quoted name are part of that name.
fn without_measures(message: &str) -> String {
    let is_of_a_number = |c: char| c.is_ascii_digit() || c == '.';
    let parts = message.split('`').enumerate();
    parts
        .map(|(at, part)| if at % 2 == 0 { part.replace(is_of_a_number, "") } else { part.to_owned() })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use glam::vec2;

    use super::*;
    use crate::diagnostic::Basis;

    fn finding(file: &str, code: Code, message: &str) -> Finding {
        Diagnostic::new(code, message).in_file(Path::new(file)).at(vec2(8.0, 24.0)).into()
    }

    #[test]
    fn findings_that_differ_only_in_a_measure_are_one() {
        let kept = folded([
            finding("a", Code::NarrowGap, "it is 12 px"),
            finding("a", Code::MissingImage, "no `1.png`"),
            finding("a", Code::NarrowGap, "it is 9.5 px"),
            finding("a", Code::MissingImage, "no `2.png`"),
            finding("b", Code::NarrowGap, "it is 12 px"),
        ]);
        let repeats: Vec<_> = kept.iter().map(Finding::repeats_in_words).collect();
        assert_eq!(repeats, [Some("1 more like it, at (8, 24)".to_owned()), None, None, None]);
    }

    #[test]
    fn a_flood_of_one_code_is_one_finding_whatever_each_names() {
        let flood =
            |count: usize| (0..count).map(|at| finding("a", Code::MissingImage, &format!("no `{at}.png`")));
        assert_eq!([folded(flood(10)).len(), folded(flood(11)).len()], [10, 1]);
        let told = without_floods(flood(11).map(|finding| finding.diagnostic).collect());
        assert!(matches!(&told[..], [only] if only.message.contains("and 10 more")), "{told:?}");
    }

    #[test]
    fn findings_about_our_defaults_are_one_for_all_levels() {
        let of_defaults = |file| {
            let mut finding = finding(file, Code::TooFast, file);
            finding.rest_on(Basis::Guess(vec!["nobody has set max_speed".to_owned()]));
            finding
        };
        let kept = folded(["a", "b", "c"].map(of_defaults));
        let repeats: Vec<_> = kept.iter().filter_map(Finding::repeats_in_words).collect();
        assert_eq!((kept.len(), repeats), (1, vec!["2 more like it, in 2 other levels".to_owned()]));
    }
}

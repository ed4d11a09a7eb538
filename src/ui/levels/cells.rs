//! What each figure of a level reads as, and where a click on it leads.

use super::rows::{Latest, LevelRow};
use crate::diagnostic::counted;
use crate::import::Scope;
use crate::project::{Occurrences, Reached};
use crate::ui::checks::CheckTab;
use crate::ui::visit::Visit;
use crate::ui::widgets::{capitalized, prose};

const MOST_LINES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Quiet,
    Good,
    Warning,
    Bad,
}

pub(super) struct TableCell {
    pub text: String,
    pub tone: Tone,
    pub tip: String,
    pub visit: Visit,
    pub is_stale: bool,
}

pub(super) const HEADINGS: [(&str, &str); 4] = [
    ("Problems", "The warnings and errors that “tileprobe check” gives."),
    (
        "Targets reached",
        "Pickups, exits and your own targets. A room of a world is searched from the world's start.",
    ),
    ("Glitches", "What a hunt of the level finds under the model."),
    (
        "Unsaved changes break",
        "What can be reached under the saved settings and rules, and not under those in the panel.",
    ),
];

/// In the order of the headings. `None` where there is no figure yet.
pub(super) fn cells_of(row: &LevelRow, scope: Scope, has_edits: bool) -> [Option<TableCell>; 4] {
    [
        row.problems.as_ref().map(|problems| of_problems(problems, scope)),
        row.reached.as_ref().map(of_targets),
        row.glitches.as_ref().map(|glitches| of_faults(glitches, CheckTab::Hunt)),
        if has_edits { row.reached.as_ref().map(of_breakage) } else { None },
    ]
}

fn cell<T>(figure: &Latest<T>, tab: CheckTab, things: &Occurrences, text: String, tone: Tone) -> TableCell {
    let mut lines: Vec<String> =
        things.0.iter().take(MOST_LINES).map(|(_, line)| prose(&capitalized(line))).collect();
    if things.total() > MOST_LINES {
        lines.push(format!("And {} more.", things.total() - MOST_LINES));
    }
    let visit = Visit { level: figure.level, tab: Some(tab), at: things.first_place() };
    TableCell { text, tone, tip: lines.join("\n"), visit, is_stale: figure.is_stale }
}

fn of_faults(figure: &Latest<Occurrences>, tab: CheckTab) -> TableCell {
    let (text, tone) = match figure.value.total() {
        0 => ("None".to_owned(), Tone::Quiet),
        count => (count.to_string(), Tone::Warning),
    };
    cell(figure, tab, &figure.value, text, tone)
}

/// A world's count leaves out its rooms' own, so "None" would pass a world whose rooms have some.
fn of_problems(figure: &Latest<Occurrences>, scope: Scope) -> TableCell {
    let mut cell = of_faults(figure, CheckTab::Problems);
    if scope == Scope::World {
        let reason = "Only how the rooms join is counted here. Each room has its own row.";
        cell.tip = format!("{}\n{reason}", cell.tip).trim_start().to_owned();
        if figure.value.total() == 0 {
            cell.text = "See rooms".to_owned();
        }
    }
    cell
}

fn of_targets(figure: &Latest<Reached>) -> TableCell {
    let reached = &figure.value;
    let all = reached.targets.total();
    let found = all - reached.missed.total();
    let (text, tone) = match (reached.stands_anywhere(), all) {
        (false, _) if reached.is_exhausted && found == 0 => ("Never entered".to_owned(), Tone::Warning),
        (_, 0) => ("It has none".to_owned(), Tone::Quiet),
        _ if found == all => (format!("{found} of {all}"), Tone::Good),
        _ if reached.basis.is_a_guess() => (format!("{found} of {all}, at a guess"), Tone::Quiet),
        _ if reached.is_exhausted => (format!("{found} of {all}"), Tone::Warning),
        _ => (format!("At least {found} of {all}"), Tone::Warning),
    };
    let mut cell = cell(figure, CheckTab::Reach, &reached.missed, text, tone);
    cell.tip = format!("{}\nBasis: {}", cell.tip, prose(&reached.basis.in_words())).trim_start().to_owned();
    cell
}

fn of_breakage(figure: &Latest<Reached>) -> TableCell {
    let Reached { lost_targets, lost_ground, is_exhausted, .. } = &figure.value;
    let parts =
        [(lost_targets, "target"), (lost_ground, "place")].into_iter().filter(|(lost, _)| lost.total() > 0);
    let parts: Vec<String> = parts.map(|(lost, noun)| counted(lost.total(), noun)).collect();
    let (text, tone) = match (parts.is_empty(), is_exhausted) {
        (true, _) => ("Nothing".to_owned(), Tone::Good),
        (false, true) if !figure.value.stands_anywhere() => ("The way into it".to_owned(), Tone::Bad),
        (false, true) => (parts.join(", "), Tone::Bad),
        // The search ran out of budget, and might have got there.
        (false, false) => (format!("Maybe {}", parts.join(", ")), Tone::Warning),
    };
    cell(figure, CheckTab::Reach, &Occurrences([&lost_targets.0[..], &lost_ground.0].concat()), text, tone)
}

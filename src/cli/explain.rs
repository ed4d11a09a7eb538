//! What a finding's code means, and what to do about it.

use super::output::print;
use crate::diagnostic::{Code, Diagnostic, Result, Severity, unknown_word};

pub(super) const ANY_EDITOR: &str = "your editor";

/// As `check` gives it, where it is no guess.
pub(super) fn usual_severity(code: Code) -> Severity {
    if code.fails_a_check() { Severity::Error } else { code.severity() }
}

/// With no name, it lists them all.
pub(super) fn explain(name: Option<&str>) -> Result<()> {
    let Some(name) = name else {
        let line = |code: &Code| format!("{:<22} {}\n", code.name(), code.meaning());
        return print(&Code::ALL.iter().map(line).collect::<String>());
    };
    let Some(code) = Code::named(name) else {
        let names = Code::ALL.iter().map(|code| code.name());
        return Err(Diagnostic::new(Code::BadOption, unknown_word("finding", name, names)));
    };
    print(&page_of(code))
}

fn page_of(code: Code) -> String {
    let mut page =
        format!("{}[{}]: {}\n\n{}\n", usual_severity(code), code.name(), code.topic(), code.meaning());
    if let Some(remedy) = code.remedy(ANY_EDITOR) {
        page += &format!("\nWhat to do: {remedy}\n");
        page += &format!("If it is meant, add \"silence\": [\"{}\"] to tileprobe.json.\n", code.name());
    }
    page
}

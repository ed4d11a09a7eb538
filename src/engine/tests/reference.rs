//! Keeps the table in `docs/settings.md` equal to the declarations.

use crate::physics::settings::{SETTINGS, Setting, Solver};
use crate::physics::{Choice, Settings};

const PAGE: &str = "docs/settings.md";
const HEADER: &str = "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n";

fn table() -> String {
    let row = |setting: &Setting| {
        let unit = setting.unit_symbol();
        let default = format!(
            "{} {unit}{}",
            setting.get(&Settings::default()),
            if setting.scales() { " †" } else { "" }
        );
        let users = Solver::ALL.iter().filter(|solver| crate::engine::uses(**solver, setting.key));
        let users: Vec<String> = users.map(|solver| format!("`{}`", solver.word())).collect();
        let only = if users.len() < Solver::ALL.len() {
            format!(" Only for {}.", users.join(", "))
        } else {
            String::new()
        };
        format!(
            "| `{}` | {} | {} | {}{only} |\n",
            setting.key,
            default.trim(),
            setting.allowed(),
            setting.help
        )
    };
    SETTINGS.iter().map(row).collect()
}

/// `UPDATE_DOCS=1 cargo test reference` rewrites the table.
#[test]
fn the_reference_page_lists_every_setting_as_declared() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (before, listed) = page.split_once(HEADER).unwrap();
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => std::fs::write(PAGE, [before, HEADER, &table()].concat()).unwrap(),
        None => assert_eq!(listed, table(), "run with UPDATE_DOCS=1"),
    }
}

//! Keeps the table in `docs/settings.md` equal to the declarations. `UPDATE_DOCS=1 cargo test reference` rewrites it.

use crate::physics::settings::{SETTINGS, Setting, Solver};
use crate::physics::{Choice, Settings};

const HEADER: &str = "| Key | Default | Meaning |\n|---|---|---|\n";

fn row_of(setting: &Setting) -> String {
    let scaled = if setting.scales() { " †" } else { "" };
    let default = format!("{} {}{scaled}", setting.get(&Settings::default()), setting.unit_symbol());
    let allowed = setting.allowed();
    let choices = allowed.strip_prefix("one of").map(|words| format!(" One of{words}.")).unwrap_or_default();
    format!("| `{}` | {} | {}{choices} |\n", setting.key, default.trim(), setting.help)
}

fn title_of(setting: &Setting) -> String {
    let users = Solver::ALL.iter().filter(|solver| crate::engine::uses(**solver, setting.key));
    let users: Vec<String> = users.map(|solver| format!("`{}`", solver.word())).collect();
    if users.len() < Solver::ALL.len() {
        format!("Under {}", users.join(", "))
    } else {
        "Under every engine".to_owned()
    }
}

#[test]
fn the_manual_has_every_setting_as_declared() {
    let mut sections: Vec<(String, String)> = Vec::new();
    for setting in SETTINGS.iter() {
        let title = title_of(setting);
        match sections.iter_mut().find(|(own, _)| *own == title) {
            Some((_, rows)) => *rows += &row_of(setting),
            None => sections.push((title, row_of(setting))),
        }
    }
    let page: String =
        sections.iter().map(|(title, rows)| format!("## {title}\n\n{HEADER}{rows}\n")).collect();
    crate::testing::hold_page_to("docs/settings.md", &page);
}

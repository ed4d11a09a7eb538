//! Keeps the reference pages equal to the declarations. `UPDATE_DOCS=1 cargo test reference` rewrites them.

use std::collections::BTreeMap;

use clap::{Arg, Command, CommandFactory};

use super::args::Arguments;
use super::explain::{ANY_EDITOR, usual_severity};
use crate::diagnostic::Code;
use crate::testing::hold_page_to;

/// An option that this many commands have is listed once.
const SHARED_BY: usize = 3;

fn in_a_cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn row_of(option: &Arg) -> String {
    let mut name = format!("--{}", option.get_long().unwrap());
    if option.get_action().takes_values() {
        let choices: Vec<String> =
            option.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        let placeholder = option.get_value_names().unwrap()[0].to_string();
        name += &format!(" {}", if choices.is_empty() { placeholder } else { choices.join("|") });
    }
    let short = option.get_short().map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
    let default = if option.get_action().takes_values() { option.get_default_values().first() } else { None };
    let default = default.map(|value| format!(" [default: {}]", value.display())).unwrap_or_default();
    format!(
        "| {short}`{}` | {}{default} |\n",
        in_a_cell(&name),
        in_a_cell(&option.get_help().unwrap().to_string())
    )
}

fn rows_of(command: &Command) -> Vec<String> {
    let is_listed =
        |option: &&Arg| option.get_long().is_some_and(|name| !["help", "version"].contains(&name));
    command.get_arguments().filter(is_listed).filter(|option| !option.is_hide_set()).map(row_of).collect()
}

fn table_of(rows: &[String]) -> String {
    if rows.is_empty() {
        String::new()
    } else {
        format!("| Option | Meaning |\n|---|---|\n{}\n", rows.concat())
    }
}

fn commands() -> String {
    let mut window =
        Arguments::command().about("Open a level, a project, a recording or a bundle in the window");
    window.build();
    let subcommands =
        window.get_subcommands().filter(|command| !command.is_hide_set() && command.get_name() != "help");
    let commands: Vec<&Command> = [&window].into_iter().chain(subcommands).collect();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for row in commands.iter().flat_map(|command| rows_of(command)) {
        *counts.entry(row).or_default() += 1;
    }
    let mut shared = Vec::new();
    let mut page = String::new();
    for command in commands {
        let (common, own): (Vec<_>, Vec<_>) =
            rows_of(command).into_iter().partition(|row| counts[row] >= SHARED_BY);
        let new: Vec<String> = common.into_iter().filter(|row| !shared.contains(row)).collect();
        shared.extend(new);
        let operands =
            command.get_positionals().map(|operand| format!(" {}", operand.get_value_names().unwrap()[0]));
        let (name, about) = (command.get_name(), command.get_about().unwrap());
        page += &format!("## {name}{}\n\n{about}.\n\n{}", operands.collect::<String>(), table_of(&own));
    }
    page + "## Shared options\n\n" + &table_of(&shared)
}

fn findings() -> String {
    let section = |codes: &[Code]| {
        let row = |code: &Code| {
            let words = [code.meaning().to_owned()].into_iter().chain(code.remedy(ANY_EDITOR));
            format!(
                "| `{}` | {} | {} |\n",
                code.name(),
                usual_severity(*code),
                Vec::from_iter(words).join(" ")
            )
        };
        let rows: String = codes.iter().map(row).collect();
        format!("## {}\n\n| Code | Usually | Meaning |\n|---|---|---|\n{rows}\n", codes[0].topic())
    };
    Code::ALL.chunk_by(|a, b| a.topic() == b.topic()).map(section).collect()
}

#[test]
fn the_manual_has_every_command_as_declared() {
    hold_page_to("docs/commands.md", &commands());
}

#[test]
fn the_manual_has_every_finding_as_declared() {
    hold_page_to("docs/findings.md", &findings());
}

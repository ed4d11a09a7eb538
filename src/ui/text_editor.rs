//! Opening a file at a line, in the program that the user has chosen.

use std::process::{Command, Stdio};

use egui::Ui;
use serde::{Deserialize, Serialize};

use super::widgets::{fixed_label, hint};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::files;
use crate::import::FilePlace;

/// Its name, its program and its arguments.
const KNOWN: [[&str; 3]; 5] = [
    ["VS Code", "code", "--goto {file}:{line}"],
    ["Zed", "zed", "{file}:{line}"],
    ["Sublime Text", "subl", "{file}:{line}"],
    ["Kate", "kate", "--line {line} {file}"],
    ["gedit", "gedit", "+{line} {file}"],
];
/// The system would run some other files, such as a map that was exported as JavaScript, and not show them.
const SAFE_EXTENSIONS: [&str; 13] =
    ["tmx", "tmj", "tsx", "tsj", "world", "json", "xml", "ldtk", "ldtkl", "tscn", "tres", "gd", "godot"];

/// With no program, it is whatever the system opens the file with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TextEditor {
    pub program: String,
    pub arguments: String,
}

impl TextEditor {
    fn installed() -> impl Iterator<Item = (&'static str, Self)> {
        let installed = KNOWN.into_iter().filter(|[_, program, _]| which::which(program).is_ok());
        installed.map(|[name, program, arguments]| {
            (name, Self { program: program.into(), arguments: arguments.into() })
        })
    }

    pub(super) fn usual() -> Self {
        Self::installed().next().map(|(_, editor)| editor).unwrap_or_default()
    }

    pub(super) fn open(&self, place: &FilePlace) -> Result<()> {
        let file = files::absolute(&place.file);
        let failure = |cause: String| {
            let message = format!("{cause}; choose another under Edit › Open files with");
            Diagnostic::new(Code::UnreadableFile, message).in_file(&file)
        };
        let program = self.program.trim();
        if program.is_empty() && !files::has_extension(&file, &SAFE_EXTENSIONS) {
            return Err(failure("the system's own program might run this file, and not show it".to_owned()));
        } else if program.is_empty() {
            return open::that_detached(&file)
                .map_err(|error| failure(format!("the system cannot open it: {error}")));
        }
        // The file goes in last, so that nothing in its name is taken for a blank to fill.
        let line = place.line.unwrap_or(1).to_string();
        let filled = |word: &str| word.replace("{line}", &line).replace("{file}", &file.to_string_lossy());
        let unstarted =
            |error: &dyn std::fmt::Display| failure(format!("cannot start {}: {error}", quoted(program)));
        let mut command = Command::new(which::which(program).map_err(|error| unstarted(&error))?);
        command.args(self.arguments.split_whitespace().map(filled)).stdin(Stdio::null());
        let mut child = command.spawn().map_err(|error| unstarted(&error))?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}

pub(super) fn menu(ui: &mut Ui, chosen: &mut Option<TextEditor>) {
    let old = chosen.clone().unwrap_or_else(TextEditor::usual);
    let mut editor = old.clone();
    for (name, known) in
        TextEditor::installed().chain([("The system's program for the file", TextEditor::default())])
    {
        ui.radio_value(&mut editor, known, name);
    }
    ui.separator();
    for (label, text) in [("Program", &mut editor.program), ("Arguments", &mut editor.arguments)] {
        ui.horizontal(|ui| {
            let label = fixed_label(ui, 70.0, label);
            ui.add(egui::TextEdit::singleline(text).desired_width(190.0)).labelled_by(label.id);
        });
    }
    hint(ui, "{file} and {line} are filled in.");
    if editor != old {
        if editor.arguments.is_empty() && !editor.program.is_empty() {
            "{file}".clone_into(&mut editor.arguments);
        }
        *chosen = Some(editor);
    }
}

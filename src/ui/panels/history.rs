//! Every change that can be undone or done again.

use egui::{Button, RichText, Ui};

use crate::session::Command;
use crate::ui::pass::Pass;
use crate::ui::widgets::prose;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let history = pass.session().history();
    let done = history.done_count();
    let names: Vec<&str> =
        ["The beginning"].into_iter().chain(history.done()).chain(history.undone()).collect();
    ui.spacing_mut().item_spacing.y = 1.0;
    // The latest is at the top, where it is seen without scrolling.
    for (count, name) in names.into_iter().enumerate().rev() {
        let text = RichText::new(prose(name));
        let row = Button::selectable(count == done, if count > done { text.weak() } else { text });
        if ui.add(row.truncate()).clicked() {
            pass.send(Command::GoToChange(count));
        }
    }
}

//! The run as a table of frames and as a script, with keys that can be typed over.

use std::ops::Range;

use egui::{Align, Align2, Layout, Rect, RichText, ScrollArea, Sense, TextEdit, Ui, UiBuilder, vec2};

use crate::diagnostic::Result;
use crate::physics::Input;
use crate::session::{Command, Session};
use crate::sim::Script;
use crate::source::Takes;
use crate::ui::pass::Pass;
use crate::ui::theme;
use crate::ui::widgets::{capitalized, hint, labelled, named, prose};

const ROW: f32 = 17.0;
const SCRIPT_WIDTH: f32 = 190.0;
/// Longer text is slow to lay out.
const MOST_STEPS: usize = 2000;
const FRAME_WIDTH: f32 = 52.0;
const KEYS_WIDTH: f32 = 132.0;
const NUMBER_WIDTH: f32 = 66.0;

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let is_editable = pass.session().timeline().source().abilities().takes != Takes::Nothing;
    let area = ui.max_rect();
    let (table_area, script_area) =
        area.split_left_right_at_x(area.max.x - SCRIPT_WIDTH.min(area.width() / 3.0));
    table(
        &mut ui.new_child(UiBuilder::new().max_rect(table_area.with_max_x(table_area.max.x - 8.0))),
        pass,
        is_editable,
    );
    ui.new_child(UiBuilder::new().max_rect(script_area)).add_enabled_ui(is_editable, |ui| script(ui, pass));
}

fn keys_in_words(input: Input, usual_dt: f32) -> String {
    let step = Script::from_iter([input]).to_text(usual_dt);
    step.trim_start_matches('1').trim_start().to_owned()
}

/// The words are one step of a script, without its count.
fn with_keys_at(session: &Session, frame: usize, words: &str) -> Result<Script> {
    let typed = Script::parse(&format!("1 {}", words.replace(';', " ")), usual_dt(session))?;
    let run = session.timeline();
    Ok((1..frame)
        .map(|frame| run.input(frame))
        .chain(typed.inputs())
        .chain((frame + 1..=run.last()).map(|frame| run.input(frame)))
        .collect())
}

fn usual_dt(session: &Session) -> f32 {
    session.timeline().surroundings(0).settings.frame_time()
}

/// The frame, the keys, four numbers, and what happened.
fn cells_of(line: Rect) -> [Rect; 7] {
    let mut left = line.min.x;
    let widths =
        [FRAME_WIDTH, KEYS_WIDTH, NUMBER_WIDTH, NUMBER_WIDTH, NUMBER_WIDTH, NUMBER_WIDTH, line.width()];
    widths.map(|width| {
        left += width;
        Rect::from_x_y_ranges(left - width..=left, line.y_range()).shrink2(vec2(6.0, 0.0))
    })
}

fn paint_line(ui: &Ui, line: Rect, texts: [&str; 7], color: egui::Color32) {
    for (column, (cell, text)) in cells_of(line).into_iter().zip(texts).enumerate() {
        let is_words = matches!(column, 1 | 6);
        let align = if is_words { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
        let style = if column == 6 { egui::TextStyle::Small } else { egui::TextStyle::Monospace };
        ui.painter_at(cell.intersect(line)).text(
            align.pos_in_rect(&cell),
            align,
            text,
            style.resolve(ui.style()),
            color,
        );
    }
}

fn table(ui: &mut Ui, pass: &mut Pass<'_>, is_editable: bool) {
    let session = pass.session();
    let cursor = session.cursor();
    ui.spacing_mut().item_spacing.y = 0.0;
    let (heading, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    paint_line(ui, heading, ["Frame", "Keys", "x", "y", "vx", "vy", ""], ui.visuals().weak_text_color());
    // The table follows the cursor when that leaves the rows in view.
    let id = egui::Id::unique("cursor and rows of the table");
    let last: Option<(usize, Range<usize>)> = ui.data(|data| data.get_temp(id));
    let mut area = ScrollArea::vertical().id_salt("frames").auto_shrink(false);
    let count = session.timeline().last() + 1;
    if last.is_none_or(|(old, rows)| {
        old != cursor && !(rows.start + 1..rows.end.saturating_sub(2)).contains(&cursor)
    }) {
        let most = (count as f32 * ROW - ui.available_height()).max(0.0);
        area =
            area.vertical_scroll_offset((cursor as f32 * ROW - ui.available_height() / 2.0).clamp(0.0, most));
    }
    area.show_rows(ui, ROW, count, |ui, frames| {
        ui.data_mut(|data| data.insert_temp(id, (cursor, frames.clone())));
        for frame in frames {
            let (line, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
            frame_line(ui, pass, line, frame, is_editable && frame > 0);
        }
    });
}

fn frame_line(ui: &mut Ui, pass: &mut Pass<'_>, line: Rect, frame: usize, is_editable: bool) {
    let session = pass.session();
    let run = session.timeline();
    let keys = if frame == 0 { String::new() } else { keys_in_words(run.input(frame), usual_dt(session)) };
    let body = run.bodies(frame).get(session.selected_body()).unwrap_or(&run.bodies(frame)[0]);
    let [x, y, vx, vy] = [body.position.x, body.position.y, body.velocity.x, body.velocity.y]
        .map(|value| format!("{value:.2}"));
    let idle = pass.document.idle_presses.iter().find(|press| *press.frames.start() == frame);
    let glitch = session.episodes().iter().find(|episode| (episode.first..=episode.last).contains(&frame));
    let (remark, color) = match (glitch, idle) {
        (Some(episode), _) => (capitalized(episode.glitch.kind.key()), ui.visuals().error_fg_color),
        (None, Some(press)) => (press.in_words(), ui.visuals().warn_fg_color),
        (None, None) => {
            ((if body.is_grounded() { "grounded" } else { "" }).to_owned(), ui.visuals().text_color())
        }
    };
    let id = egui::Id::unique(("frame line", frame));
    let response =
        named(ui.interact(line, id, Sense::CLICK), egui::Role::Button, &format!("Frame {frame}: {keys}"));
    if frame == session.cursor() {
        ui.painter().rect_filled(line, 2.0, theme::ACCENT.gamma_multiply(0.3));
    } else if response.hovered() || frame % 2 == 1 {
        ui.painter().rect_filled(line, 2.0, ui.visuals().faint_bg_color);
    }
    paint_line(ui, line, [&frame.to_string(), &keys, &x, &y, &vx, &vy, &remark], color);
    if response.clicked() {
        pass.send(Command::Seek(frame));
    }
    if idle.is_some() {
        response.on_hover_text(remark);
    }
    if is_editable {
        keys_field(ui, pass, cells_of(line)[1].expand2(vec2(4.0, 0.0)), frame, keys);
    }
}

fn keys_field(ui: &mut Ui, pass: &mut Pass<'_>, cell: Rect, frame: usize, keys: String) {
    let id = egui::Id::unique("keys of a frame");
    let name = format!("Keys of frame {frame}");
    let Some((_, mut typed)) = pass.view.inputs.frame.take_if(|(own, _)| *own == frame) else {
        let response = named(ui.interact(cell, id.with(frame), Sense::CLICK), egui::Role::Button, &name);
        if response.on_hover_cursor(egui::CursorIcon::Text).clicked() {
            pass.view.inputs.frame = Some((frame, keys));
            ui.memory_mut(|memory| memory.request_focus(id));
            pass.send(Command::Seek(frame));
        }
        return;
    };
    let field =
        TextEdit::singleline(&mut typed).id(id).font(egui::TextStyle::Monospace).margin(vec2(4.0, 0.0));
    let field =
        labelled(ui.new_child(UiBuilder::new().max_rect(cell)).add(field.hint_text("right jump")), &name);
    if field.has_focus() {
        pass.view.inputs.frame = Some((frame, typed));
    } else if typed != keys && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        match with_keys_at(pass.session(), frame, &typed) {
            Ok(script) => {
                pass.view.inputs.fault = None;
                pass.send(Command::SetScript(script));
            }
            Err(error) => pass.view.inputs.fault = Some(format!("Frame {frame}: {}", error.message)),
        }
    }
}

fn script(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let run = session.timeline();
    let own: Script = (1..=run.last()).map(|frame| run.input(frame)).collect();
    if own.stretches().len() > MOST_STEPS {
        hint(ui, format!("This run has over {MOST_STEPS} steps. Save it as a recording to edit it as text."));
        return;
    }
    let own: String = own.steps(usual_dt(session)).map(|step| format!("{step}\n")).collect();
    let mut text = pass.view.inputs.script.clone().unwrap_or_else(|| own.clone());
    let mut is_applied = false;
    let mut is_dropped = false;
    ui.horizontal(|ui| {
        ui.label(RichText::new("Script").weak())
            .on_hover_text("A count of frames and the keys that are held, as in “30 right jump”.");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_enabled_ui(text != own, |ui| {
                is_applied =
                    labelled(ui.button("Apply"), "Apply the script").on_hover_text("Ctrl+Enter").clicked();
                is_dropped = labelled(ui.button("Revert"), "Revert the script").clicked();
            });
        });
    });
    if let Some(fault) = &pass.view.inputs.fault {
        ui.label(RichText::new(prose(fault)).small().color(ui.visuals().error_fg_color));
    }
    ScrollArea::vertical().id_salt("script").auto_shrink(false).show(ui, |ui| {
        let field = TextEdit::multiline(&mut text)
            .font(egui::TextStyle::Monospace)
            .hint_text("30 right\n12 right jump");
        let field = labelled(ui.add_sized(ui.available_size(), field), "Script");
        if field.gained_focus() {
            pass.send(Command::Pause);
        }
        is_applied |= field.has_focus()
            && ui.input(|input| input.modifiers.command && input.key_pressed(egui::Key::Enter));
    });
    let draft = &mut pass.view.inputs;
    if is_dropped {
        *draft = Default::default();
    } else if !is_applied {
        draft.script = (text != own).then_some(text);
    } else {
        match Script::parse(&text, usual_dt(session)) {
            Ok(script) => {
                *draft = Default::default();
                pass.send(Command::SetScript(script));
            }
            Err(error) => {
                draft.fault =
                    Some(format!("{}: {}", capitalized(&error.place.unwrap_or_default()), error.message))
            }
        }
    }
}

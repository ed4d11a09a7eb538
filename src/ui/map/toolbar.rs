//! The tools, down the map's left edge, and the options of the one in hand.

use egui::{Button, Color32, ComboBox, Painter, Rect, Role, Shape, Stroke, StrokeKind, Ui, vec2};

use crate::ui::actions::Action;
use crate::ui::pass::Pass;
use crate::ui::preferences::Snap;
use crate::ui::view::{Selection, Tool};
use crate::ui::widgets::{capitalized, labelled, named};

const SNAPS: [(Snap, &str); 3] =
    [(Snap::Cell, "Snap to cells"), (Snap::HalfCell, "Snap to half cells"), (Snap::Pixel, "Snap to pixels")];

pub(super) fn show_tools(ui: &mut Ui, pass: &mut Pass<'_>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for (action, tool) in Action::TOOLS {
        if !pass.is_enabled(action) {
            continue;
        }
        let response = ui.add(Button::new("").selected(pass.view.tool == tool).min_size(vec2(26.0, 26.0)));
        let color = if pass.view.tool == tool {
            ui.visuals().selection.stroke.color
        } else {
            ui.style().interact(&response).fg_stroke.color
        };
        paint_icon(
            ui.painter(),
            Rect::from_center_size(response.rect.center(), vec2(16.0, 16.0)),
            tool,
            color,
        );
        let tip = format!("{}    {}\n{}", action.label(), action.shortcut_text(ui.ctx()), action.help());
        if named(response, Role::Button, action.label()).on_hover_text(tip).clicked() {
            pass.act(action);
        }
    }
}

pub(super) fn show_options(ui: &mut Ui, pass: &mut Pass<'_>) {
    let tool = pass.view.tool;
    if matches!(tool, Tool::Brush | Tool::Shape) && pass.can_sketch() {
        let combo =
            ComboBox::from_id_salt("brush").height(400.0).selected_text(capitalized(pass.view.brush.word()));
        let combo = combo.show_ui(ui, |ui| pass.brush_list(ui, Some(pass.view.brush)));
        pass.view.brush = combo.inner.flatten().unwrap_or(pass.view.brush);
        labelled(combo.response, "Kind to paint");
    }
    let moves_an_object = tool == Tool::Select
        && pass.can_sketch()
        && matches!(pass.view.selection, Some(Selection::Object(_)));
    if moves_an_object || matches!(tool, Tool::Shape | Tool::Ruler) {
        let snap = &mut pass.preferences.snap;
        let chosen = SNAPS.iter().find(|(own, _)| own == snap).map_or("", |(_, label)| label);
        let combo = ComboBox::from_id_salt("snap").selected_text(chosen).show_ui(ui, |ui| {
            for (choice, label) in SNAPS {
                ui.selectable_value(snap, choice, label);
            }
        });
        labelled(combo.response, "Snap").on_hover_text("With Ctrl held, a drag goes by pixels.");
    }
}

/// On a grid of 16 by 16.
fn paint_icon(painter: &Painter, rect: Rect, tool: Tool, color: Color32) {
    let stroke = Stroke::new(1.3, color);
    let at = |[x, y]: [f32; 2]| rect.min + vec2(x, y);
    let points = |corners: &[[f32; 2]]| corners.iter().copied().map(at).collect::<Vec<_>>();
    let add = |shape: Shape| {
        painter.add(shape);
    };
    let line = |corners: &[[f32; 2]]| add(Shape::line(points(corners), stroke));
    let ring = |corners: &[[f32; 2]]| add(Shape::closed_line(points(corners), stroke));
    let filled = |corners: &[[f32; 2]]| add(Shape::convex_polygon(points(corners), color, Stroke::NONE));
    match tool {
        Tool::Select => {
            filled(&[[3.0, 1.0], [13.0, 9.5], [3.0, 14.0]]);
            painter.line(points(&[[7.5, 10.0], [10.0, 15.5]]), Stroke::new(2.2, color));
        }
        Tool::Place => {
            painter.rect_stroke(
                Rect::from_min_max(at([4.0, 1.0]), at([12.0, 12.0])),
                1.0,
                stroke,
                StrokeKind::Inside,
            );
            painter.circle_filled(at([8.0, 6.5]), 1.5, color);
            line(&[[0.0, 14.5], [16.0, 14.5]]);
        }
        Tool::Brush => {
            ring(&[[12.0, 1.0], [15.0, 4.0], [6.0, 13.0], [3.0, 10.0]]);
            filled(&[[3.0, 10.0], [6.0, 13.0], [0.5, 15.5]]);
        }
        Tool::Eraser => {
            ring(&[[9.5, 1.5], [15.0, 7.0], [8.0, 14.0], [4.5, 14.0], [1.0, 10.0]]);
            filled(&[[9.5, 1.5], [15.0, 7.0], [10.5, 11.5], [5.0, 6.0]]);
            line(&[[8.0, 14.0], [15.5, 14.0]]);
        }
        Tool::Shape => {
            line(&[[8.0, 12.5], [1.5, 12.5], [1.5, 2.5], [13.5, 2.5], [13.5, 7.0]]);
            line(&[[10.0, 12.5], [17.0, 12.5]]);
            line(&[[13.5, 9.0], [13.5, 16.0]]);
        }
        Tool::Ruler => {
            ring(&[[0.0, 4.5], [16.0, 4.5], [16.0, 11.5], [0.0, 11.5]]);
            for (x, y) in [(4.0, 7.5), (8.0, 9.0), (12.0, 7.5)] {
                line(&[[x, 4.5], [x, y]]);
            }
        }
        Tool::Route => {
            line(&[[1.5, 14.0], [3.0, 9.0], [5.5, 6.5], [8.0, 7.5], [10.5, 12.0], [10.5, 1.0]]);
            filled(&[[10.5, 1.0], [16.0, 3.5], [10.5, 6.0]]);
            painter.circle_filled(at([1.5, 14.0]), 1.8, color);
        }
    }
}

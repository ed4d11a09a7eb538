use eframe::App as _;
use egui::{Key, Rect, Role, vec2};
use egui_kittest::kittest::Queryable;

use super::Window;
use super::files::Storage;
use crate::project::Shelf;
use crate::ui::pane::Pane;
use crate::ui::view::Selection;

impl Window {
    fn map_area(&self) -> Rect {
        self.0.state().view.map_area.unwrap()
    }

    fn find(&mut self, words: &str) -> &mut Self {
        self.command(Key::K).0.event(egui::Event::Text(words.to_owned()));
        self.settle();
        self.press(Key::Enter, 1)
    }

    fn is_showing(&self, pane: Pane) -> bool {
        self.0.state().view.is_showing(pane)
    }
}

#[test]
fn the_first_screen_has_half_for_the_map_the_four_settings_the_plot_and_room_for_the_frame() {
    let mut window = Window::on("demo:meadow");
    assert!(window.map_area().area() >= 1280.0 * 800.0 / 2.0);
    let footer = window.click("Frame").0.get_by_label("Reset all").rect();
    for setting in ["Gravity", "Max speed", "Tolerance", "Delta-time cap"] {
        assert!(window.0.get_by_label(&format!("{setting} slider")).rect().max.y < footer.min.y, "{setting}");
    }
    assert!(window.shows("Velocity plot") && window.shows("Next phase"));
}

#[test]
fn panels_are_docked_collapsed_remembered_and_reset() {
    let mut window = Window::on("demo:meadow");
    let usual = window.map_area();
    let tab = window.0.get_by_label("Level").rect().center();
    let left_edge = usual.left_center() + vec2(30.0, 0.0);
    window.0.hover_at(tab);
    window.0.drag_at(tab);
    for step in 1..=20 {
        window.0.hover_at(tab.lerp(left_edge, (step as f32 / 10.0).min(1.0)));
    }
    window.0.drop_at(left_edge);
    window.settle();
    assert!(
        window.map_area().min.x > 100.0
            && window.is_showing(Pane::Level)
            && window.is_showing(Pane::Settings)
    );
    assert!(window.map_area().min.x > 300.0, "the new column is as wide as a panel needs");
    assert!((window.map_area().max.x - usual.max.x).abs() < 3.0, "the old one keeps its width");
    let arranged = window.click("Collapse Timeline").map_area();
    assert!(arranged.max.y > 790.0);

    let mut storage = Storage::default();
    window.0.state_mut().save(&mut storage);
    let mut next = Window::with_storage("demo:meadow", Some(&storage), Shelf::new(None));
    assert_eq!(next.map_area(), arranged);
    assert!(next.click("Expand Timeline").is_showing(Pane::Timeline));
    assert_eq!(next.click("View").click("Reset the layout").map_area(), usual);
}

#[test]
fn a_drag_of_the_line_under_the_map_only_resizes_it() {
    for miss in [-5.0, -3.0, 0.0, 1.0] {
        let mut window = Window::on("demo:meadow");
        let before = (window.click("Place the body").player(), window.map_area());
        let line = before.1.center_bottom() + vec2(0.0, miss);
        window.drag(line, line - vec2(0.0, 80.0));
        assert_eq!(window.player(), before.0, "{miss}");
        assert!(miss < 0.0 || window.map_area().height() < before.1.height() - 70.0, "{miss}");
    }
}

#[test]
fn a_click_on_a_notice_that_has_just_gone_does_nothing() {
    let mut window = Window::on("demo:meadow");
    // With the whole map in view, no minimap is under the notice.
    window.press(Key::Home, 1);
    let before =
        window.click("Place the body").click("Export").click("Copy as Unity").press(Key::Escape, 1).player();
    let button = window.click("Place the body").0.get_by_label("Dismiss").rect().center();
    window.click_at(button, egui::PointerButton::Primary).click_at(button, egui::PointerButton::Primary);
    assert!(!window.shows("Copied") && window.player() == before);
    window.0.input_mut().time = Some(window.0.ctx.input(|input| input.time) + 5.0);
    assert_ne!(
        window.click_at(button, egui::PointerButton::Primary).player(),
        before,
        "later, it is the map's"
    );
}

#[test]
fn the_palette_finds_a_command_a_setting_an_object_and_a_level() {
    let mut window = Window::on("demo:keep");
    assert_eq!(window.find("hitch").session().cursor(), 1);
    window.find("dash time").0.event(egui::Event::Text("0.25".to_owned()));
    assert_eq!(window.press(Key::Enter, 1).session().now().world.settings.dash_time, 0.25);
    assert!(matches!(window.find("player").0.state().view.selection, Some(Selection::Object(_))));

    let mut window = Window::on("demo:ridge");
    window.find("summit.tscn");
    window.wait_for("the level", |app| {
        app.document.as_ref().unwrap().session.level().file.name().contains("summit")
    });
}

#[test]
fn undo_is_named_and_its_history_goes_to_any_change() {
    let mut window = Window::on("demo:meadow");
    window
        .type_into(Role::SpinButton, "Gravity", "700")
        .type_into(Role::SpinButton, "Max speed", "300")
        .choose("Feel", "Heavy");
    assert!(window.click("Edit").shows("Undo: Choose Heavy"));
    let settings = window.click("History").click("Set gravity to 700").session().now().world.settings;
    assert_eq!((settings.gravity, settings.max_speed), (700.0, 500.0));
    assert_eq!(window.click("Choose Heavy").session().now().world.settings.gravity, 1500.0);
}

#[test]
fn help_is_grouped_and_has_the_manual_and_the_version() {
    let mut window = Window::on("demo:meadow");
    assert!(window.press(Key::F1, 1).shows("Stepping") && window.shows("On the map"));
    assert!(
        window.press(Key::Escape, 1).click("Help").click("About tileprobe").shows(env!("CARGO_PKG_VERSION"))
    );
    assert!(window.press(Key::Escape, 1).click("Help").click("Manual").shows("Try a change"));
}

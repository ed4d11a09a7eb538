use egui::{Key, PointerButton};
use glam::vec2;
use serde_json::json;

use super::Window;
use crate::physics::Happening;
use crate::testing::{deeds_of, thing, yard_text};

#[test]
fn a_path_is_dragged_out_and_saved_as_a_rule_and_never_into_the_map() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("yard.tmj");
    let text =
        yard_text([0.0, 640.0], &[thing([100.0, 100.0, 48.0, 16.0], json!({ "id": 4, "name": "slab" }))]);
    std::fs::write(&map, &text).unwrap();
    let mut window = Window::on(&map);
    window.press(Key::Home, 1);
    window.click_at(window.on_screen(vec2(124.0, 108.0)), PointerButton::Secondary);
    window.click_containing("“slab” should").click("Move along a path that I drag…");
    window.drag(window.on_screen(vec2(124.0, 108.0)), window.on_screen(vec2(224.0, 110.0)));
    assert_eq!(deeds_of(window.session().level()), ["solid: travels 200 px every 4 s"]);
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::S);
    window.settle();
    let saved: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("tileprobe.json")).unwrap()).unwrap();
    assert_eq!(
        (&saved["rules"][0]["object"], &saved["rules"][0]["move_x"], &saved["rules"][0]["move_y"]),
        (&json!(4), &json!(100.0), &json!(0.0))
    );
    assert_eq!(std::fs::read_to_string(map).unwrap(), text);
}

#[test]
fn the_dash_has_a_key_and_a_lane_once_it_has_a_speed() {
    assert!(!Window::on("demo:meadow").shows("Dash lane"));
    let mut window = Window::on("demo:mill");
    assert!(window.shows("Dash lane"));
    assert!(window.step_holding(Key::X, 1).player().happened(Happening::Dashed));
}

#[test]
fn a_frames_phases_show_the_carry() {
    let mut window = Window::on("demo:falling-lift");
    window.press(Key::Period, 3).press(Key::N, 1);
    assert!(window.shows("which moves at (0, 120) px/s and carries it (0, 2) px"));
}

#[test]
fn a_pickup_is_given_no_path_to_drag() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("yard.tmj");
    let coin = thing([100.0, 100.0, 48.0, 16.0], json!({ "id": 4, "name": "coin", "type": "pickup" }));
    std::fs::write(&map, yard_text([0.0, 640.0], &[coin])).unwrap();
    let mut window = Window::on(&map);
    window.press(Key::Home, 1);
    window.click_at(window.on_screen(vec2(124.0, 108.0)), PointerButton::Secondary);
    window.click_containing("“coin” should").click("Move along a path that I drag…");
    assert!(window.0.state().view.gesture.is_none());
}

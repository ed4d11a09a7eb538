use egui::{Key, Modifiers, Role, Shape, vec2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::physics::Settings;

impl Window {
    fn settings(&self) -> Settings {
        self.session().now().world.settings
    }

    fn drag_by(&mut self, label: &str, by: egui::Vec2) -> &mut Self {
        let from = self.0.get_by_label(label).rect().center();
        self.drag(from, from + by)
    }
}

#[test]
fn a_pin_has_a_name_shows_how_it_differs_and_is_returned_to() {
    let mut window = Window::on("demo:meadow");
    let pinned = window.play("5 right; 30 jump").player();
    window.click("Compare").click("Pin this run").type_into(Role::TextInput, "Name of pin 1", "Floaty");
    window.type_into(Role::SpinButton, "Gravity", "1500").click("Remove Before the change").play("20 left");
    assert!(window.shows("Gravity: 980, now 1500 px/s²"));
    window.click("Return to Floaty").press(Key::End, 1);
    assert_eq!((window.player(), window.settings().gravity), (pinned, 980.0));
    assert_eq!(window.command(Key::Z).settings().gravity, 1500.0);
}

#[test]
fn the_measured_table_has_before_and_after() {
    let mut window = Window::on("demo:meadow");
    window.click("Jump").type_into(Role::SpinButton, "Jump height", "3");
    assert!(window.shows("4.90 tiles"), "before");
    assert!(window.shows("3.00 tiles"), "now");
    window.type_into(Role::SpinButton, "Jump height", "2");
    assert!(!window.shows("4.90 tiles") && window.shows("3.00 tiles") && window.shows("2.00 tiles"));
    assert!(window.choose("Measured against", "the saved settings").shows("4.90 tiles"));
}

#[test]
fn the_arcs_handles_set_its_place_its_height_and_its_length() {
    let mut window = Window::on("demo:meadow");
    let zoom = window.click("Jump").0.state().view.camera.zoom();
    window.drag_by("Take-off handle", vec2(10.0 * zoom, 0.0));
    assert_eq!(window.document().jump.arcs[1][0].center().x, window.player().bounds().center().x + 10.0);
    let height_px = window
        .drag_by("Apex handle", vec2(0.0, 30.0 * zoom))
        .document()
        .jump
        .now()
        .unwrap()
        .height_px
        .unwrap();
    assert!((48.0..48.1).contains(&height_px), "{height_px}");
    let end = |window: &Window| window.document().jump.arcs[1].last().unwrap().min.x;
    let before = end(&window);
    let after = end(window.drag_by("Landing handle", vec2(-20.0 * zoom, 0.0)));
    assert!((before - after - 20.0).abs() < 1.0, "{before}, {after}");
}

#[test]
fn eight_points_of_a_slider_are_a_small_change_and_with_shift_a_fine_one() {
    let mut window = Window::on("demo:meadow");
    assert_eq!(window.drag_by("Gravity slider", vec2(8.0, 0.0)).settings().gravity, 1070.0);
    window.0.event(egui::Event::ModifiersChanged(Modifiers::SHIFT));
    assert_eq!(window.drag_by("Gravity slider", vec2(8.0, 0.0)).settings().gravity, 1079.0);
}

#[test]
fn a_long_number_neither_widens_its_panel_nor_loses_a_digit() {
    let mut window = Window::on("demo:meadow");
    let places = |window: &Window| {
        let field = window.0.get_by_role_and_label(Role::SpinButton, "Jump speed").rect();
        [window.0.get_by_label("Map").rect(), window.0.get_by_label("Gravity slider").rect(), field]
            .map(|rect| rect.x_range())
    };
    let before = places(&window);
    for number in ["1131.3708", "123456790000000000000000000000", "0.000012345678"] {
        window.type_into(Role::SpinButton, "Jump speed", number).press(Key::Period, 2);
        window.0.get_by_role_and_label(Role::SpinButton, "Jump speed").click();
        window.press(Key::Enter, 1);
        assert_eq!((places(&window), window.settings().jump_speed), (before, number.parse().unwrap()));
    }
}

#[test]
fn where_two_runs_part_has_a_size_and_stays_on_the_map() {
    let mut window = Window::on("demo:meadow");
    window.play("5; 30 jump").type_into(Role::SpinButton, "Gravity", "1500");
    let at = window.session().timeline().bodies(6)[0].bounds().center();
    let map = window.0.get_by_label("Map").rect();
    for corner in [map.shrink(3.0).left_top(), map.shrink(3.0).right_bottom()] {
        let by = corner - window.on_screen(at);
        window.0.state_mut().view.camera.pan(by);
        window.settle();
        let tag = window.painted().find_map(|shape| match shape {
            Shape::Text(text) if text.galley.text().starts_with("Differs from frame 6, by up to ") => {
                Some(text.visual_bounding_rect())
            }
            _ => None,
        });
        assert!(map.contains_rect(tag.unwrap()), "{tag:?}");
    }
}

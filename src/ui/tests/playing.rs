use egui::{Key, Role};
use egui_kittest::kittest::Queryable;
use glam::vec2;

use super::Window;
use crate::physics::Happening;

#[test]
fn gravity_is_typed_in_and_the_next_steps_fall_by_it() {
    let mut window = Window::on("demo:meadow");
    window.click("Place the body").click_map(120.0, 200.0);
    assert_eq!(window.player().bounds().center(), vec2(120.0, 200.0));
    window.type_into(Role::SpinButton, "Gravity", "120").click("Step").click("Step");
    assert!((window.player().velocity.y - 4.0).abs() < 1e-4 && window.player().position.y > 190.0);
    window.click("Reset gravity").click("Step");
    assert!(
        (window.player().velocity.y - 3.0 * 980.0 / 60.0).abs() < 1e-4,
        "while paused, the whole run follows"
    );
}

#[test]
fn held_keys_apply_while_stepping_and_restart_goes_back() {
    let mut window = Window::on("demo:meadow");
    let start = window.player().position;
    window.step_holding(Key::D, 6).step_holding(Key::Space, 1);
    assert!(
        (window.player().position.x - start.x - 11.5).abs() < 1e-3
            && window.player().happened(Happening::Jumped)
    );
    assert_eq!(window.press(Key::Comma, 2).session().cursor(), 5);
    assert_eq!(window.press(Key::R, 1).player().position, start);
}

#[test]
fn typing_in_a_field_never_moves_the_body() {
    let mut window = Window::on("demo:meadow");
    window.0.get_by_role_and_label(Role::SpinButton, "Run speed").click();
    window.settle();
    window.step_holding(Key::D, 3).press(Key::P, 1);
    assert!(window.session().timeline().last() == 0 && !window.session().playback.is_playing());
}

#[test]
fn a_layer_stops_colliding_and_a_hidden_one_is_shown() {
    let mut window = Window::on("demo:meadow");
    assert!(window.press(Key::Period, 2).player().is_grounded());
    assert!(!window.click("Level").click("main collides").press(Key::Period, 2).player().is_grounded());
    window.click("Show sky");
    assert!(!window.0.state().view.shows_layer(window.session().level(), 0));
}

#[test]
fn a_hitch_is_skipped_until_the_cap_is_raised() {
    let mut window = Window::on("demo:meadow");
    assert!(window.click("Run").click("Inject hitch").player().happened(Happening::Skipped));
    assert!(
        !window
            .type_into(Role::SpinButton, "Delta-time cap", "1")
            .click("Run")
            .click("Inject hitch")
            .player()
            .happened(Happening::Skipped)
    );
}

#[test]
fn bodies_are_added_overlap_and_are_removed() {
    let mut window = Window::on("demo:meadow");
    let center = window.player().bounds().center();
    window
        .click("Inspect the player")
        .click("Add a body")
        .click("Place the body")
        .click_map(center.x + 9.0, center.y)
        .click("Step");
    assert_eq!((window.session().selected_body(), window.session().now().world.pairs().len()), (1, 1));
    assert!(window.shows("the player"));
    assert_eq!(window.click("Remove").session().now().world.bodies().len(), 1);
}

#[test]
fn the_wheel_zooms_at_the_pointer_and_home_fits_the_map() {
    let mut window = Window::on("demo:meadow");
    let spot = vec2(200.0, 220.0);
    let zoom = window.0.state().view.camera.zoom();
    let pointer = window.on_screen(spot);
    window.0.hover_at(pointer);
    window.0.event(egui::Event::Zoom(3.0));
    window.settle();
    assert!(
        window.0.state().view.camera.zoom() == zoom * 3.0 && window.on_screen(spot).distance(pointer) < 0.01
    );

    let map = window.press(Key::Home, 1).0.get_by_label("Map").rect();
    assert!(
        map.contains(window.on_screen(vec2(0.0, 0.0))) && map.contains(window.on_screen(vec2(1152.0, 416.0)))
    );
}

#[test]
fn f1_opens_and_closes_the_list_of_controls() {
    let mut window = Window::on("demo:meadow");
    assert!(window.press(Key::F1, 1).shows("Run and climb"));
    assert!(!window.press(Key::F1, 1).shows("Run and climb"));
}

#[test]
fn the_map_keeps_most_of_the_room_whichever_tabs_are_open() {
    let mut window = Window::on("demo:workshop");
    window.step_holding(Key::D, 3);
    let room = window.0.get_by_label("Map").rect();
    assert!(room.area() > 1280.0 * 800.0 * 0.5, "{room}");
    for tab in [
        "Rules",
        "Tiles",
        "Check",
        "Reach",
        "See what can be reached",
        "Jump",
        "Compare",
        "Inspector",
        "Sketch",
        "Level",
        "Inputs",
        "Frame",
        "Settings",
    ] {
        assert_eq!(window.click(tab).0.get_by_label("Map").rect(), room, "{tab} pushed its panel wider");
    }
    assert!(window.press(Key::Tab, 1).0.get_by_label("Map").rect().width() > 1200.0);
}

use std::sync::mpsc::channel;

use egui::{Event, Key, Modifiers, PointerButton, Role};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::physics::Keys;
use crate::ui::gamepad::{Gamepad, PadButton, PadReading};

impl Window {
    fn key_at(&mut self, key: Key, place: Key, pressed: bool, modifiers: Modifiers) -> &mut Self {
        self.0.event(Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers });
        self.settle();
        self
    }

    fn keys_of_the_last_frame(&self) -> Keys {
        self.session().timeline().input(self.session().timeline().last()).keys
    }
}

#[test]
fn on_azerty_movement_goes_by_place_and_the_full_stop_steps() {
    let mut window = Window::on("demo:meadow");
    let step = |window: &mut Window| {
        window.key_at(Key::Period, Key::Comma, true, Modifiers::SHIFT).key_at(
            Key::Period,
            Key::Comma,
            false,
            Modifiers::SHIFT,
        );
        window.keys_of_the_last_frame()
    };
    assert_eq!(step(window.key_at(Key::Q, Key::A, true, Modifiers::NONE)), Keys::LEFT);
    window.key_at(Key::Q, Key::A, false, Modifiers::NONE);
    assert_eq!(step(window.key_at(Key::A, Key::Q, true, Modifiers::NONE)), Keys::NONE);
    assert_eq!(step(window.key_at(Key::Z, Key::W, true, Modifiers::NONE)), Keys::UP);
    window.0.event(Event::WindowFocused(false));
    assert_eq!(step(&mut window), Keys::NONE, "it may have been let go in another window");
    assert_eq!(window.session().cursor(), 4);
}

#[test]
fn a_gamepad_moves_steps_and_plays() {
    let mut window = Window::on("demo:meadow");
    let (pad, changes) = channel();
    window.0.state_mut().gamepad = Some(Gamepad::fed_by(changes));
    let reading = |x: f32, y: f32, buttons: &[PadButton]| {
        let mut reading =
            PadReading { names: vec!["Test pad".to_owned()], buttons: buttons.iter().copied().collect() };
        reading.add_stick(x, y);
        reading
    };
    pad.send(reading(0.8, 0.5, &[PadButton::RightShoulder])).unwrap();
    window.settle();
    assert_eq!((window.session().cursor(), window.keys_of_the_last_frame()), (1, Keys::RIGHT));
    assert!(window.shows("Test pad is connected"));

    // A tap between two passes, with the stick near its middle.
    for buttons in [&[][..], &[PadButton::Jump], &[PadButton::RightShoulder]] {
        pad.send(reading(0.2, 0.0, buttons)).unwrap();
    }
    window.settle();
    assert_eq!((window.session().cursor(), window.keys_of_the_last_frame()), (2, Keys::JUMP));
    pad.send(reading(0.0, 0.0, &[PadButton::Start])).unwrap();
    window.settle();
    assert!(window.session().playback.is_playing());
}

#[test]
fn the_ends_of_the_run_and_the_markers_have_buttons_of_their_own() {
    let mut window = Window::on("gallery:corner");
    let last = window.session().timeline().last();
    assert_eq!(window.click("Go to the last frame").session().cursor(), last);
    assert!((1..last).contains(&window.click("Previous marker").session().cursor()));
    assert_eq!(window.click("Go to the first frame").session().cursor(), 0);
    assert_eq!(window.session().timeline().last(), last);
}

#[test]
fn keys_are_shown_as_they_are_printed() {
    let mut window = Window::on("demo:meadow");
    window.press(Key::F1, 1);
    for name in ["Bracket", "Period", "Comma"] {
        assert!(!window.shows(name), "{name}");
    }
    assert!(["]", "[", ".", ","].iter().all(|key| window.0.query_by_label(&format!(" {key} ")).is_some()));
}

#[test]
fn the_scrollbar_leaves_a_rows_last_button_its_clicks() {
    let mut window = Window::on("demo:meadow");
    window.0.set_size(egui::vec2(1024.0, 560.0));
    window.settle();
    window.click("Level").click("Unfold objects").0.run_steps(2000);
    let checkbox = window.0.get_by_label("objects collides").rect();
    let edge = checkbox.right_center() - egui::vec2(1.0, 0.0);
    window.0.hover_at(edge);
    window.settle();
    window.click_at(edge, PointerButton::Primary);
    assert!(!window.session().now().world.layers_off.is_empty());
}

#[test]
fn a_preset_keeps_its_capitals_and_one_of_the_same_letters_replaces_it() {
    let mut window = Window::on("demo:meadow");
    for name in ["MoonJump", "moonJUMP"] {
        window.click("New preset…").type_into(Role::TextInput, "Preset name", name);
        assert_eq!(window.session().project().config().presets.keys().collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn copying_constants_says_that_it_did() {
    let mut window = Window::on("demo:meadow");
    assert!(window.click("Export").click("Copy as Unity").shows("Copied the settings as Unity constants"));
}

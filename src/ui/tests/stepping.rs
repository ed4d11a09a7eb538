use egui::{Key, PointerButton, Role, Shape, pos2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::physics::Keys;
use crate::ui::theme;

impl Window {
    fn script(&self) -> String {
        self.session().timeline().take().script.to_text(1.0 / 60.0)
    }

    fn type_over(&mut self, text: &str) -> &mut Self {
        self.command(Key::A).0.event(egui::Event::Text(text.to_owned()));
        self.settle();
        self
    }
}

#[test]
fn a_frames_keys_are_typed_over_in_the_table() {
    let mut window = Window::on("demo:meadow");
    window
        .play("8 right")
        .click("Inputs")
        .click("Keys of frame 3")
        .type_over("left jump")
        .press(Key::Enter, 1);
    assert_eq!(window.script(), "2 right; 1 left jump; 5 right");
    window.click("Keys of frame 5").type_over("jmup").press(Key::Enter, 1);
    assert!(window.shows("Frame 5: ") && window.shows("jmup") && window.script().ends_with("5 right"));
    assert_eq!(window.click("Frame 7: right").session().cursor(), 7);
    assert!(
        window.play("300").shows("Keys of frame 300") && !window.shows("Keys of frame 7"),
        "it follows the cursor"
    );
}

#[test]
fn the_whole_script_is_edited_as_text_and_a_mistake_names_its_line() {
    let mut window = Window::on("demo:meadow");
    window.play("8 right").click("Inputs").0.get_by_role(Role::MultilineTextInput).click();
    window.settle();
    assert!(window.type_over("4 left\nright").click("Apply the script").shows("Line 2"));
    window.0.get_by_role(Role::MultilineTextInput).click();
    window.settle();
    assert_eq!(window.type_over("4 left\n20 jump").click("Apply the script").script(), "4 left; 20 jump");
    assert_eq!(window.command(Key::Z).script(), "8 right");
}

#[test]
fn a_press_is_moved_stretched_and_removed_on_its_lane() {
    let mut window = Window::on("demo:meadow");
    let lane = window.press(Key::Period, 1).play("20; 20 jump; 60").0.get_by_label("Jump lane").rect();
    let at = |frame: f32| pos2(lane.left() + lane.width() * frame / 360.0, lane.center().y);
    assert_eq!(window.drag(at(30.5), at(45.5)).script(), "35; 20 jump; 45");
    assert_eq!(window.drag(at(54.5), at(64.5)).script(), "35; 30 jump; 35");
    assert_eq!(window.drag(at(35.5), at(30.5)).script(), "30; 35 jump; 35");
    assert_eq!(window.click_at(at(40.0), PointerButton::Secondary).script(), "100");
    assert_eq!(
        window.command(Key::Z).command(Key::Z).command(Key::Z).command(Key::Z).script(),
        "20; 20 jump; 60"
    );
}

#[test]
fn a_jump_that_retuning_takes_out_of_the_run_is_marked_with_the_reason() {
    let mut window = Window::on("demo:meadow");
    assert!(!window.play("1; 1 jump; 50; 1 jump; 20").shows("did nothing"));
    window.type_into(Role::SpinButton, "Gravity", "900").click("1 jump did nothing: explain");
    assert!(window.session().cursor() == 53 && window.shows("it came 2 frames before the body could jump"));
}

#[test]
fn explaining_a_glitch_zooms_to_it_and_states_its_depth() {
    let mut window = Window::on("gallery:corner");
    let far = window.press(Key::Home, 1).click("Go to the first frame").0.state().view.camera.zoom();
    window.click_containing("glitches: explain");
    let body = window.player().bounds();
    assert!(
        window.0.state().view.camera.zoom() > 1.5 * far
            && window.0.state().view.camera.center.distance(body.center()) < 8.0
    );
    assert!(window.shows(" px deep"));
}

#[test]
fn quiet_phases_are_folded_and_the_step_buttons_stay_in_view() {
    let mut window = Window::on("gallery:corner");
    let buttons = window.0.get_by_label("Next phase").rect();
    let listed = |window: &Window| window.0.query_all_by_label_contains("Phase: ").count();
    let folded = listed(&window);
    assert_eq!(window.press(Key::N, folded).0.get_by_label("Next phase").rect(), buttons);
    window.0.set_size(egui::vec2(1280.0, 2400.0));
    window.settle();
    assert!(listed(window.click_containing("in which nothing happened")) > folded);
}

#[test]
fn the_box_enters_a_wall_only_in_the_phase_that_says_so() {
    let mut window = Window::on("gallery:corner");
    let inside = window.player().bounds();
    loop {
        window.press(Key::N, 1);
        let phase = &window.document().phases[window.0.state().view.phase.unwrap()];
        let [min, max] = [inside.min, inside.max].map(|corner| window.on_screen(corner));
        let is_drawn_inside = window.painted().any(|shape| {
            matches!(shape, Shape::Rect(drawn) if drawn.stroke.color == theme::BODY && drawn.rect.min.distance(min) < 1.0 && drawn.rect.max.distance(max) < 1.0)
        });
        let says_so = phase.sentences.iter().any(|sentence| sentence.contains("inside a wall"));
        assert_eq!(is_drawn_inside, says_so, "{}", phase.name);
        if says_so {
            break;
        }
    }
}

#[test]
fn recording_starts_with_the_first_key() {
    let mut window = Window::on("demo:meadow");
    window.press(Key::P, 1).press(Key::R, 1);
    window.0.input_mut().predicted_dt = 0.1;
    window.0.run_steps(20);
    assert!(window.session().timeline().last() == 0 && window.shows("the first key starts the run"));
    window.0.key_down(Key::D);
    window.wait_for("a frame", |app| app.document.as_ref().unwrap().session.timeline().last() > 0);
    assert_eq!(window.session().timeline().input(1).keys, Keys::RIGHT);
}

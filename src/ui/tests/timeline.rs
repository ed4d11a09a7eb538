use egui::{Key, PointerButton, Role, pos2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::physics::{Happening, Keys};
use crate::ui::timeline::extremes;

#[test]
fn the_gallery_explains_a_glitch_and_its_button_mends_it() {
    let mut window = Window::on("demo:meadow");
    window.click("Help").click_containing("Glitch gallery").click("A diagonal move enters a corner");
    window.wait_for("the exhibit", |app| app.loading.is_none());
    assert!(
        window.shows("Embed at frames 45")
            && window.shows("inside cell (4, 4)")
            && window.shows("together they enter it")
    );
    assert_eq!(window.click("Replay with axis_order = x-then-y").session().episodes(), []);
    assert_eq!((window.session().cursor(), window.session().timeline().last()), (45, 78));
}

#[test]
fn phases_are_stepped_through_into_the_next_frame() {
    let mut window = Window::on("gallery:corner");
    assert!(!window.press(Key::N, 1).shows("Close-up"));
    assert!(window.press(Key::N, 3).shows("Close-up"), "the X probes have a point to magnify");
    let listed = |window: &Window| -> Vec<usize> {
        let phases = &window.document().phases;
        (0..phases.len()).filter(|at| !phases[*at].is_quiet).collect()
    };
    let left = listed(&window).into_iter().filter(|at| Some(*at) > window.0.state().view.phase).count();
    assert_eq!(window.press(Key::N, left).session().cursor(), 45);
    window.press(Key::N, 1);
    assert_eq!((window.session().cursor(), window.0.state().view.phase), (46, Some(listed(&window)[0])));
}

#[test]
fn the_plot_the_trail_the_markers_and_the_frame_field_all_seek() {
    let mut window = Window::on("gallery:corner");
    let plot = window.0.get_by_label("Velocity plot").rect();
    assert_eq!(
        window
            .click_at(
                pos2(plot.left() + plot.width() * 20.0 / (78.0 * 1.04), plot.center().y),
                PointerButton::Primary
            )
            .session()
            .cursor(),
        20
    );
    let on_trail = window.session().timeline().bodies(9)[0].bounds().center();
    assert_eq!(window.click_map(on_trail.x, on_trail.y).session().cursor(), 9);
    assert_eq!(window.click("Next marker").session().cursor(), 45);
    assert_eq!(window.type_into(Role::SpinButton, "Go to frame", "33").session().cursor(), 33);
    assert_eq!(window.session().timeline().last(), 78);
}

#[test]
fn a_key_is_drawn_into_its_lane_and_the_run_follows() {
    let mut window = Window::on("demo:meadow");
    let lane = window.press(Key::Period, 60).0.get_by_label("Jump lane").rect();
    let at = |frame: f32| pos2(lane.left() + lane.width() * frame / 360.0, lane.center().y);
    window.drag(at(39.5), at(49.5));
    let timeline = window.session().timeline();
    assert_eq!(
        (1..=60).filter(|frame| timeline.input(*frame).keys == Keys::JUMP).collect::<Vec<_>>(),
        (40..=50).collect::<Vec<_>>()
    );
    assert!(timeline.bodies(40)[0].happened(Happening::Jumped) && !window.player().is_grounded());
}

#[test]
fn a_breakpoint_region_is_drawn_on_the_map() {
    let mut window = Window::on("demo:meadow");
    let corners = [glam::vec2(120.0, 240.0), glam::vec2(160.0, 280.0)];
    let [from, to] = corners.map(|corner| window.on_screen(corner));
    window.click("Breakpoints").click("Entering a region…").drag(from, to);
    let region = window.session().playback.breakpoints.region.unwrap();
    assert!(region.min.abs_diff_eq(corners[0], 0.01) && region.max.abs_diff_eq(corners[1], 0.01));
}

#[test]
fn a_plot_keeps_a_one_frame_spike_at_any_zoom() {
    let hour = || {
        (0..216_000).map(|frame| {
            [f64::from(frame) / 60.0, if frame == 123_457 { -900.0 } else { f64::from(frame % 7) }]
        })
    };
    let points = extremes(hour(), 3.6);
    assert!(
        points.len() <= 2002
            && points.contains(&[123_457.0 / 60.0, -900.0])
            && points.is_sorted_by_key(|point| point[0])
    );
}

use super::{JumpFigures, design_jump, measure_jump};
use crate::physics::Settings;
use crate::testing::{drawn, drawn_at, overrides, play};

fn settings(text: &str) -> Settings {
    overrides(text).applied_to(Settings::default())
}

#[test]
fn the_default_jump_depends_on_the_frame_rate() {
    for (rate, height) in [(30, 75.07), (60, 78.33), (144, 80.25)] {
        let figures = measure_jump(&settings(&format!("rate={rate}"))).unwrap();
        assert!((figures.height_px.unwrap() - height).abs() < 0.01, "{rate}: {figures:?}");
    }
    let figures = measure_jump(&Settings::default()).unwrap();
    assert!(
        (figures.air_time_s.unwrap() - 0.8).abs() < 1e-4
            && (figures.stopping_px.unwrap() - 15.0).abs() < 0.01,
        "{figures:?}"
    );
}

#[test]
fn what_never_ends_has_no_figure() {
    assert_eq!(measure_jump(&settings("gravity=0 friction=1")).unwrap(), JumpFigures::default());
}

#[test]
fn a_designed_jump_reaches_its_height_in_the_simulation() {
    let floor = drawn(&["####"]);
    for feel in [
        "",
        "rate=30",
        "rate=144 robust",
        "tight",
        "floaty",
        "heavy",
        "classic",
        "solver=box2d",
        "max_speed=100",
        "godot",
        "phaser",
        "bump",
    ] {
        for (height, time_s) in [(64.0, 0.4), (24.0, 0.3), (200.0, 0.5)] {
            let design = design_jump(&settings(feel), height, time_s).unwrap();
            // Some engines know of the floor only after a first step.
            let path = play(&floor, &format!("{feel} {design}"), [20.0, -14.0], "1; 100 jump");
            let reached = -14.0 - path.iter().map(|body| body.position.y).fold(0.0, f32::min);
            assert!(
                (height..height + 0.1).contains(&reached),
                "{feel}: {reached} for {height} with {design}"
            );
            let apex_s = measure_jump(&design.applied_to(settings(feel))).unwrap().apex_time_s.unwrap();
            assert!((apex_s - time_s).abs() < 0.02, "{feel}: {apex_s} s for {time_s}");
        }
    }
}

#[test]
fn a_jump_designed_in_whole_pixels_ends_on_its_height() {
    for (height, time_s) in [(64.0, 0.4), (24.0, 0.3), (200.0, 0.5), (30.5_f32, 0.25)] {
        let design = design_jump(&settings("pixel"), height, time_s).unwrap();
        let path = play(&drawn(&["####"]), &format!("pixel {design}"), [20.0, -14.0], "1; 100 jump");
        assert_eq!(path.iter().map(|body| body.position.y).fold(0.0, f32::min), -14.0 - height.ceil());
    }
}

#[test]
fn the_widest_gap_can_be_jumped_and_a_wider_one_cannot() {
    for feel in ["", "robust", "coyote_time=0.1"] {
        let widest = measure_jump(&settings(feel)).unwrap().widest_gap_px.unwrap();
        let is_crossed = |gap: f32| {
            let ledges = serde_json::json!([{ "x": -64, "y": 0, "width": 64, "height": 64 }, { "x": gap, "y": 0, "width": 300, "height": 64 }]);
            let level = drawn_at(&["."], [16, 16], [0, 0], ledges);
            (0..9).any(|delay| {
                let end = *play(&level, feel, [-0.02, -14.0], &format!("{delay} right; 55 right jump"))
                    .last()
                    .unwrap();
                end.position.x > gap - 12.0 && end.position.y == -14.0
            })
        };
        assert!(is_crossed(widest) && !is_crossed(widest + 2.0), "{feel}: {widest}");
    }
}

use std::io::Write;

use egui::{Key, OutputCommand, Role, vec2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::source::Source;
use crate::testing::path_of;

fn jumped() -> Window {
    let mut window = Window::on("demo:meadow");
    window.step_holding(Key::D, 5).step_holding(Key::Space, 30);
    window
}

#[test]
fn the_path_bends_during_a_drag_and_the_old_one_stays_as_a_ghost() {
    let mut window = jumped();
    let before = path_of(window.session().timeline());
    assert!(window.shows("Paused: a change redraws the whole run"));
    let slider = window.0.get_by_label("Gravity slider").rect();
    window.0.hover_at(slider.center());
    window.0.drag_at(slider.center());
    window.0.hover_at(slider.center() + vec2(60.0, 0.0));
    window.settle();
    assert!(window.player().position.y > before[34].position.y + 20.0, "the button is still down");
    assert_eq!(
        (path_of(window.session().companions().next().unwrap().run), window.session().first_difference()),
        (before, Some(6))
    );
    window.0.drop_at(slider.center() + vec2(60.0, 0.0));
    assert!(window.press(Key::P, 1).shows("Playing: a change is recorded from this frame"));
}

#[test]
fn one_click_compares_three_rates_and_a_run_can_be_pinned() {
    let mut window = jumped();
    window.click("Compare").click("30, 60 and 144 Hz").click("Pin this run");
    let runs: Vec<_> =
        window.session().companions().map(|companion| (companion.label, companion.run.last())).collect();
    assert_eq!(runs, [("Pin 1", 35), ("30 Hz", 18), ("60 Hz", 35), ("144 Hz", 84)]);
    assert_eq!(window.click("Remove Pin 1").click("30, 60 and 144 Hz").session().companions().count(), 0);
}

#[test]
fn a_jump_of_four_tiles_is_typed_in_and_measured() {
    let mut window = jumped();
    window.0.set_size(vec2(1280.0, 1400.0));
    assert!(window.click("Jump").click("At each frame rate").shows("75.07") && window.shows("80.25"));
    assert!(window.shows("Height, px"));
    window.type_into(Role::SpinButton, "Jump height", "4");
    let path = path_of(window.session().timeline());
    let height = path.iter().map(|body| path[0].position.y - body.position.y).fold(0.0, f32::max);
    assert!((64.0..64.1).contains(&height) && window.shows("4.00 tiles"), "{height}");

    let arcs = &window.0.state().document.as_ref().unwrap().jump.arcs;
    assert!(
        arcs.len() == 2 && arcs[0].iter().any(|body| (path[0].position.y - body.min.y - height).abs() < 1e-3)
    );
}

#[test]
fn settings_become_a_preset_and_constants() {
    let mut window = jumped();
    window.type_into(Role::SpinButton, "Gravity", "700").click("New preset…").type_into(
        Role::TextInput,
        "Preset name",
        "Moon",
    );
    window.choose("Feel", "Heavy").choose("Feel", "Moon");
    let settings = window.session().now().world.settings;
    assert_eq!((settings.gravity, settings.fall_gravity), (700.0, 1.0));

    window.click_containing("Export").0.get_by_label("Copy as Rust").click();
    let mut copied = Vec::new();
    for _ in 0..3 {
        window.0.step();
        copied.extend(window.0.output().platform_output.commands.clone());
    }
    assert!(
        matches!(&copied[..], [OutputCommand::CopyText(text)] if text.contains("GRAVITY: f32 = 700.0")),
        "{copied:?}"
    );
}

fn open_trace(window: &mut Window, path: &std::path::Path) {
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::T);
    window.settle();
    window.type_into(Role::TextInput, "Path", path.to_str().unwrap());
}

#[test]
fn one_click_adopts_the_engine_of_a_log() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = jumped();
    let path = folder.path().join("game.csv");
    let level = window.session().level().clone();
    let game = crate::testing::take(
        &level,
        "phaser gravity=600 run_speed=160",
        None,
        "5; 10 right; 90 jump; 60 left",
    );
    crate::judge::write_csv(
        &Source::model(&level),
        &game,
        crate::judge::ExtraColumns { keys: true, watched: &[] },
        &mut std::fs::File::create(&path).unwrap(),
        |_, _| {},
    )
    .unwrap();
    open_trace(&mut window, &path);
    window.wait_for("the log", |app| app.document.as_ref().unwrap().session.game_trace().is_some());
    assert!(window.shows("It moves as Phaser does."));

    window.click("Use those settings").click("Close the trace");
    let session = window.session();
    let settings = session.level().settings_with(&session.timeline().take().overrides);
    assert_eq!((settings.solver, settings.gravity), (crate::physics::settings::Solver::Phaser, 600.0));
}

#[test]
fn a_trace_is_followed_as_it_grows_and_its_settings_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = jumped();
    let path = folder.path().join("game.csv");
    let level = window.session().level().clone();
    let mut log = Vec::new();
    crate::judge::write_csv(
        &Source::model(&level),
        &crate::testing::take(&level, "gravity=1200", None, "10 right; 50 jump"),
        crate::judge::ExtraColumns { keys: true, watched: &[] },
        &mut log,
        |_, _| {},
    )
    .unwrap();
    let (first, rest) = log.split_at(log.len() / 8);
    let mut file = std::fs::File::create(&path).unwrap();
    file.write_all(first).unwrap();
    let changes = crate::testing::overrides("gravity=900");
    window.0.state_mut().apply(crate::session::Command::SetSeveral { changes, drag: None });
    open_trace(&mut window, &path);
    let frames = |app: &crate::ui::app::App| {
        app.document.as_ref().unwrap().session.game_trace().map_or(0, |report| report.frames())
    };
    window.wait_for("the first rows", |app| frames(app) > 0);
    assert!(window.shows("The simulation matches every frame"));

    file.write_all(rest).unwrap();
    window.wait_for("the rest", |app| frames(app) == 60);
    assert_eq!(window.click("They part at frame 11, line 12").session().cursor(), 11);
    assert!(window.click("Use those settings").shows("The simulation matches every frame"));
    assert_eq!(window.click("Close the trace").session().timeline().last(), 35);
}

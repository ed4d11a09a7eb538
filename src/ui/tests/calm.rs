use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use super::Window;
use super::files::project;
use crate::physics::settings::Solver;
use crate::session::CompanionId;
use crate::testing::path_of;

const QUESTION: &str = "Which engine does your game use?";

#[test]
fn a_tiled_level_asks_once_for_its_engine_and_is_classic_until_then() {
    let (_folder, map) = project();
    let mut window = Window::on(&map);
    assert!(window.shows(QUESTION) && window.shows("it is “Classic tile solver”"));
    assert!(!window.click_containing("It uses Phaser").shows(QUESTION));
    let again = Window::on(&map);
    assert!(!again.shows(QUESTION) && again.session().now().world.settings.solver == Solver::Phaser);

    let (_folder, map) = project();
    assert!(
        !Window::on(&map).click("It uses Classic tile solver").shows(QUESTION)
            && !Window::on(&map).shows(QUESTION)
    );
    assert!(!Window::on("tests/games/godot/level.tscn").shows(QUESTION), "its files tell");
}

#[test]
fn engine_and_feel_are_chosen_apart() {
    let mut window = Window::on("demo:meadow");
    let before = window.choose("Feel", "Floaty").session().now().world.settings;
    let settings = window.choose("Engine", "bump.lua").session().now().world.settings;
    assert_eq!((settings.solver, settings.gravity, settings.air_jumps), (Solver::Bump, 520.0, 1.0));
    let settings = window.choose("Engine", "Classic tile solver").session().now().world.settings;
    assert_eq!(
        (settings.friction, settings.dt_policy, settings.respawn),
        (before.friction, before.dt_policy, before.respawn)
    );
}

#[test]
fn box2d_takes_no_room_unless_it_runs() {
    for (demo, runs) in [("demo:meadow", false), ("demo:workshop", true)] {
        let mut window = Window::on(demo);
        let seen = [
            window.shows("Pixels/metre"),
            window.click("Rules").shows("Box2D categories"),
            window.click("File").shows("Export Box2D"),
        ];
        assert_eq!(seen, [runs; 3], "{demo}");
    }
}

#[test]
fn the_hitch_and_real_frame_time_are_under_run() {
    let mut window = Window::on("demo:meadow");
    assert!(!window.shows("Inject hitch") && !window.shows("Real frame time"));
    assert!(window.click("Run").click("Real frame time").session().playback.uses_real_time);
}

#[test]
fn a_route_leaves_the_users_run_alone_and_its_card_follows_an_undo() {
    let mut window = Window::on("demo:meadow");
    window.play("5 right; 30 jump").type_into(Role::SpinButton, "Gravity", "900");
    let runs = |window: &Window| {
        [window.session().timeline(), window.session().companions().next().unwrap().run].map(path_of)
    };
    let own = runs(&window);
    window.click("Check").click("Reach").click("See what can be reached").click_map(430.0, 150.0);
    assert_eq!(runs(&window), own);
    assert!(window.click_containing("Put its").shows("now on the timeline"));
    let ghost = window.session().companions().next().unwrap();
    assert_eq!((ghost.id, &path_of(ghost.run)), (CompanionId::Ghost, &own[0]));
    assert!(!window.command(Key::Z).shows("now on the timeline"));
    assert_eq!(runs(&window), own);
}

#[test]
fn the_warning_about_our_movement_outlasts_a_change_of_the_bodys_width() {
    let (_folder, map) = project();
    let mut window = Window::on(&map);
    window.0.set_size(egui::vec2(1280.0, 1400.0));
    window.0.ctx.all_styles_mut(|style| style.animation_time = 0.0);
    window.click("Not sure").type_into(Role::SpinButton, "Body width", "10");
    window.click("Check").click("Reach").click("See what can be reached").click_containing("A guess");
    assert!(
        window.shows("own numbers are not set") && window.shows("gravity=980") && !window.shows("body_width")
    );
}

#[test]
fn a_gifs_progress_is_in_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on("gallery:corner");
    window.save_as(Modifiers::SHIFT, Key::F12, &folder.path().join("run.gif"));
    let bar = window.0.get_by_role(Role::ProgressIndicator).rect();
    assert!(
        window.shows("Saving the GIF, 0%")
            && !bar.intersects(window.0.state().view.map_area.unwrap().shrink(1.0))
    );
}

//! The window on the real Godot that `TILEPROBE_GODOT` names.

use crate::physics::Keys;
use std::path::Path;
use std::process::Command as Program;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use glam::{IVec2, Vec2};
use tempfile::TempDir;

use super::Window;
use crate::geom::Aabb;
use crate::level::sketch::{Brush, Sketch};
use crate::map::Spot;
use crate::physics::GlitchKind;
use crate::project::PlayFolder;
use crate::session::{Command, CompanionId, PlayStage};
use crate::testing::{copy_of, path_of};
use crate::ui::app::App;

const DASH_INTO_THE_WALL: &str = "5; 40 right; 1 down; 5";

fn running(scene: &Path) -> Window {
    let mut window = Window::on(scene);
    window.click("Game").click_containing("Play my own game");
    let godot = std::env::var("TILEPROBE_GODOT").expect("TILEPROBE_GODOT names a Godot 4");
    window.type_into(Role::TextInput, "The Godot program, 4.3 or later", &godot);
    assert!(window.shows("Your game is the engine"));
    window
}

fn on_a_case(name: &str) -> (TempDir, Window) {
    let project = copy_of("tests/games/godot");
    let window = running(&project.path().join(format!("cases/{name}.tscn")));
    (project, window)
}

impl Window {
    fn glitches(&self) -> Vec<GlitchKind> {
        self.session().episodes().iter().map(|episode| episode.glitch.kind).collect()
    }

    fn send(&mut self, command: Command) -> &mut Self {
        self.0.state_mut().apply(command);
        self.settle();
        self
    }

    fn sketch(&mut self, sketch: Sketch) -> &mut Self {
        self.send(Command::Sketch { sketch: Arc::new(sketch), name: "Sketch".to_owned() })
    }

    fn save_and_await_the_replay(&mut self, file: &Path, old: &str, new: &str) {
        let revision = self.session().revision();
        let text = std::fs::read_to_string(file).unwrap();
        assert!(text.contains(old));
        std::fs::write(file, text.replace(old, new)).unwrap();
        self.wait_for("the replay", |app| app.document.as_ref().unwrap().session.revision() > revision);
    }

    fn wait_for_the_stage(&mut self, stage: Option<PlayStage>) {
        self.wait_for("the game", |app: &App| app.document.as_ref().unwrap().session.play_stage() == stage);
    }
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_retuned_constant_leaves_a_ghost_and_a_patch_that_gives_the_same_run() {
    let (project, mut window) = on_a_case("dasher");
    window.play("5; 20 right");
    let before = window.player().position.x;
    window.type_into(Role::SpinButton, "SPEED", "60");
    assert_eq!((before.round(), window.player().position.x.round()), (74.0, 54.0));
    assert!(window.session().companions().any(|companion| companion.id == CompanionId::Ghost));
    let patch = window.session().patch().unwrap();
    let changed: Vec<&str> = patch.lines().filter(|line| line.starts_with(['-', '+'])).collect();
    let lines = ["-const SPEED: float = 120.0", "+const SPEED: float = 60.0"];
    assert_eq!(changed, [["--- a/cases/dasher_body.gd", "+++ b/cases/dasher_body.gd"], lines].concat());

    let tuned = path_of(window.session().timeline());
    window.save_and_await_the_replay(&project.path().join("cases/dasher_body.gd"), "120.0", "60.0");
    assert_eq!(path_of(window.session().timeline()), tuned);
    assert!(window.session().tuning_at(usize::MAX).is_empty() && window.shows("now decide “SPEED”"));
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_change_from_a_chosen_frame_leaves_the_frames_before_it() {
    let (_project, mut window) = on_a_case("dasher");
    window.play("5; 20 right").send(Command::Seek(15)).click("frame 15");
    window.type_into(Role::SpinButton, "SPEED", "60");
    assert_eq!(window.session().first_difference(), Some(16));
    assert_eq!(window.press(Key::End, 1).player().position.x.round(), 64.0);
    assert_eq!(window.command(Key::Z).press(Key::End, 1).player().position.x.round(), 74.0);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_saved_script_says_whether_the_glitch_has_gone_and_a_broken_one_costs_no_keys() {
    let (project, mut window) = on_a_case("dasher");
    let script = project.path().join("cases/dasher_body.gd");
    assert_eq!(window.play(DASH_INTO_THE_WALL).glitches(), [GlitchKind::Embed]);
    window.save_and_await_the_replay(&script, "= 22.0", "= 23.0");
    assert!(window.shows("The embed at frame 46 is still there"));

    window.save_and_await_the_replay(&script, "position.x += DASH_PX", "OS.kill(OS.get_process_id())");
    assert!(window.session().timeline().last() < 46 && !window.shows("Mended"));
    window.save_and_await_the_replay(
        &script,
        "OS.kill(OS.get_process_id())",
        "move_and_collide(Vector2(9, 0))",
    );
    assert_eq!((window.session().timeline().last(), window.glitches()), (51, Vec::new()));

    window.save_and_await_the_replay(&script, "move_and_collide(Vector2(9, 0))", "position.x += 9");
    window.save_and_await_the_replay(&script, "position.x += 9", "move_and_collide(Vector2(9, 0))");
    assert!(window.shows("Mended: the embed at frame 46 is gone."));
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_cure_is_one_that_the_game_has_played() {
    let (_project, mut window) = on_a_case("hillside");
    assert_eq!(window.play("60 right").glitches().first(), Some(&GlitchKind::LostFloor));
    window.press(Key::G, 1).click_containing("Replay with floor_snap_length");
    assert_eq!(window.glitches(), []);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn the_designed_jump_is_the_one_that_the_game_then_makes() {
    let (_project, mut window) = on_a_case("dasher");
    window.click("Jump").type_into(Role::SpinButton, "Jump height", "5");
    window.type_into(Role::SpinButton, "Time to apex", "0.5");
    let tile_px = window.session().level().file.map.cell_size().y;
    let path = path_of(window.play("11; 70 jump").session().timeline());
    let top = (10..path.len()).min_by(|a, b| path[*a].position.y.total_cmp(&path[*b].position.y)).unwrap();
    let height_px = path[10].position.y - path[top].position.y;
    assert!((height_px - 5.0 * tile_px).abs() < 0.3, "{height_px}");
    assert!(top.abs_diff(40) <= 1, "{top}");
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_sketch_of_shapes_is_played_by_the_game() {
    let project = copy_of("tests/games/godot");
    let mut window = running(&project.path().join("level.tscn"));
    let end_x = |window: &mut Window| window.press(Key::End, 1).player().position.x.round();
    assert_eq!(end_x(window.play("120 right")), 180.0);
    let level = window.session().level().drawn().clone();
    let post = Aabb::new(Vec2::new(192.0, 160.0), Vec2::new(208.0, 192.0));
    let layers = 0..level.file.map.layers.len();
    let mut shapes = layers
        .flat_map(|layer| (0..9).map(move |shape| Spot::Object { layer, index: 0, shape: Some(shape) }));
    let spot = shapes.find(|spot| level.file.map.bounds_of(*spot) == Some(post)).unwrap();

    let wider = Aabb::new(post.min - Vec2::X * 40.0, post.max);
    assert_eq!(end_x(window.sketch(level.with_object_placed(spot, Some(wider)))), 140.0);
    assert_eq!(end_x(window.sketch(level.with_object_placed(spot, None))), 292.0);
    assert_eq!(
        end_x(window.sketch(level.with_a_shape(None, Brush::Solid, post.translated(Vec2::X * -96.0)))),
        84.0
    );
    assert_eq!(end_x(window.sketch(Sketch::default())), 180.0);
}

#[test]
#[ignore = "needs TILEPROBE_GODOT"]
fn a_sketch_of_cells_and_instances_is_played_by_the_game() {
    let project = copy_of("assets/demo/ridge");
    let mut window = running(&project.path().join("levels/foothills.tscn"));
    let level = window.play("30; 60 right").session().level().drawn().clone();
    let start = window.session().timeline().bodies(30)[0].bounds();
    let layer = level.ground_layer_at(start.center()).unwrap();
    let grid = &level.file.map.layers[layer];
    let ahead = grid.cell_at(start.bottom_center() + Vec2::new(32.0, -8.0));
    window.sketch(level.with_cells_painted(layer, [ahead, ahead - IVec2::Y], Some(Brush::Solid)));
    assert_eq!(window.player().bounds().max.x.round(), grid.cell_bounds(ahead).min.x);

    let is_a_gem = |spot: &Spot| level.file.map.instance_at(*spot).is_some_and(|path| path.ends_with("Gem"));
    let mut objects = (0..level.file.map.layers.len())
        .flat_map(|layer| (0..20).map(move |index| Spot::Object { layer, index, shape: None }));
    let gem = objects.find(is_a_gem).unwrap();
    let bounds = level.file.map.bounds_of(gem).unwrap();
    window.sketch(level.with_object_placed(gem, Some(bounds.translated(start.center() - bounds.center()))));
    assert!(window.session().timeline().facts(30).unwrap().areas[0].ends_with("Gem"));
}

#[test]
#[ignore = "needs TILEPROBE_GODOT, a display and xdotool"]
fn a_person_is_followed_through_a_menu_retuned_at_once_and_takes_over() {
    let in_the_games_window = |keys: &str| {
        let arguments =
            format!("search --sync --onlyvisible --name test.game windowfocus --sync sleep 0.5 {keys}");
        assert!(Program::new("xdotool").args(arguments.split(' ')).status().unwrap().success());
    };
    let project = copy_of("tests/games/godot");
    let settings = project.path().join("project.godot");
    let with_a_menu = std::fs::read_to_string(&settings).unwrap().replace("level.tscn", "cases/menu.tscn");
    std::fs::write(settings, with_a_menu).unwrap();
    let mut window = running(&project.path().join("cases/dasher.tscn"));
    let plays = tempfile::tempdir().unwrap();
    window.0.state_mut().plays = Some(PlayFolder(plays.path().to_owned()));

    window.press(Key::F5, 1).wait_for("a frame", |app| app.document.as_ref().unwrap().session.cursor() > 0);
    in_the_games_window("key Return");
    window.wait_for("the level", |app| {
        app.document.as_ref().unwrap().session.level().file.name() == "level.tscn"
    });
    in_the_games_window("key F9");
    window.wait_for_the_stage(Some(PlayStage::Paused));
    // A life of under a second guides no search.
    let a_second_on = window.session().cursor() + 60;
    window
        .press(Key::F10, 60)
        .wait_for("a second", |app| app.document.as_ref().unwrap().session.cursor() == a_second_on);
    window.send(Command::Tune { changes: vec![("SPEED".to_owned(), Some(50.0))], from: 0 });
    in_the_games_window("keydown Right sleep 0.3");
    let paused_at = window.session().cursor();
    window
        .press(Key::F10, 3)
        .wait_for("the steps", |app| app.document.as_ref().unwrap().session.cursor() == paused_at + 3);
    in_the_games_window("keyup Right");
    assert_eq!(window.player().velocity.x, 50.0);
    window.press(Key::F8, 1).0.key_press_modifiers(Modifiers::SHIFT, Key::F5);
    window.wait_for_the_stage(None);
    assert_eq!(Vec::from_iter(window.session().timeline().marks()), [paused_at + 3]);

    let played = path_of(window.session().timeline());
    assert!(window.click("Reload my game").shows("bit for bit"));
    window
        .send(Command::Seek(paused_at + 2))
        .press(Key::T, 1)
        .wait_for_the_stage(Some(PlayStage::AwaitingAKey));
    assert_eq!(path_of(window.session().timeline()), played[..paused_at + 2]);
    window.click("Stop recording").wait_for_the_stage(None);

    window.0.state_mut().search_the_level();
    window.wait_for("the level itself", |app| {
        let document = app.document.as_ref().unwrap();
        !document.session.entrance().is_by_hand && document.session.source().abilities().has_its_own_world
    });
    assert_eq!(window.session().level().file.name(), "level.tscn");
    assert!(window.0.state().view.wishes.guides[0].inputs().any(|input| input.keys == Keys::RIGHT));

    let first = PlayFolder(plays.path().to_owned()).plays().into_iter().min().unwrap();
    let reopened = Window::on(first);
    assert!(reopened.session().shows_a_recording() && reopened.session().cursor() == paused_at + 3);
    assert_eq!(reopened.player().position, played[paused_at + 2].position);
}

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use glam::{ivec2, vec2};

use super::Window;
use super::files::project;
use crate::physics::{Kind, Kinds};
use crate::session::CompanionId;
use crate::testing::{csv_layer, tmx};
use crate::ui::engines::EngineChoice;

/// Meadow's lowest wooden ledge is at cells (15, 13) to (17, 13).
const ON_THE_LEDGE: [f32; 2] = [264.0, 216.0];

impl Window {
    fn sketched(&self) -> Vec<&str> {
        self.document().sketch_entries.iter().map(|entry| entry.words.as_str()).collect()
    }

    fn kinds_of_cell(&self, column: i32, row: i32) -> Kinds {
        let level = self.session().level();
        level.kinds_of_cell(level.ground_layer_at(vec2(1.0, 1.0)).unwrap(), ivec2(column, row))
    }
}

#[test]
fn a_ledge_is_dragged_one_tile_lower_and_the_run_follows() {
    let mut window = Window::on("demo:meadow");
    let on_it = window.click("Place the body").click_map(250.0, 150.0).play("60").player().position;
    window.click("Select").drag_on_map(ON_THE_LEDGE, [266.0, 233.0]);
    assert_eq!(window.player().position, on_it + vec2(0.0, 16.0));
    assert_eq!(window.session().companions().next().unwrap().id, CompanionId::Ghost);
    assert_eq!(
        window.sketched(),
        [
            "erase cells (15, 13) to (17, 13) on layer `main`",
            "paint one-way at cells (15, 14) to (17, 14) on layer `main`, with the tiles that were at cells (15, 13) to (17, 13)"
        ]
    );
    assert!(window.click("Sketch").shows("2 changes") && window.click("Edit").shows("Undo: Move cells"));
    window.press(Key::Escape, 1).command(Key::Z);
    assert!(window.sketched().is_empty() && window.player().position == on_it, "one drag is one step");
}

#[test]
fn a_painted_wall_stops_the_run_under_every_engine() {
    for engine in EngineChoice::all() {
        let mut window = Window::on("demo:meadow");
        assert!(window.choose("Engine", engine.label).play("60 right").player().position.x > 140.0);
        window.click("Go to the first frame").click("Brush").drag_on_map([136.0, 250.0], [136.0, 280.0]);
        let right = window.press(Key::End, 1).player().bounds().max.x;
        assert!((127.0..128.1).contains(&right), "{}: {right}", engine.label);
    }
}

#[test]
fn cells_are_painted_with_a_kind_erased_and_given_another() {
    let mut window = Window::on("demo:meadow");
    window.press(Key::Num3, 1).choose("Kind to paint", "Ladder").drag_on_map([120.0, 216.0], [120.0, 280.0]);
    assert_eq!(window.sketched(), ["paint ladder at cells (7, 13) to (7, 17) on layer `main`"]);
    window.press(Key::Num4, 1).click_map(120.0, 216.0).click_map(104.0, 296.0);
    assert_eq!([window.kinds_of_cell(7, 13), window.kinds_of_cell(6, 18)], [Kinds::NONE; 2]);
    window.press(Key::Num1, 1).drag_on_map([150.0, 296.0], [180.0, 298.0]).choose("Make it", "Hazard");
    assert_eq!([9, 11].map(|column| window.kinds_of_cell(column, 18)), [Kind::Hazard.into(); 2]);
    assert_eq!(
        window.click("Sketch").click_containing("Take back: Paint hazard").kinds_of_cell(9, 18),
        Kind::Solid.into()
    );
    assert!(window.click("Clear the sketch").sketched().is_empty());
}

#[test]
fn a_shape_is_added_resized_moved_and_removed_on_the_grid() {
    let mut window = Window::on("demo:meadow");
    let only = |window: &Window| window.sketched().concat();
    window.click("Add a shape").drag_on_map([99.0, 211.0], [140.0, 222.0]);
    assert_eq!(only(&window), "add a shape: solid, 48×16 px, with its top left at (96, 208)");
    window
        .click("Select")
        .drag_on_map([144.0, 216.0], [173.0, 216.0])
        .drag_on_map([120.0, 216.0], [134.0, 235.0]);
    assert_eq!(only(&window), "add a shape: solid, 80×16 px, with its top left at (112, 224)");
    window.choose("Snap", "Snap to pixels").drag_on_map([130.0, 232.0], [137.0, 232.0]);
    assert!(only(&window).ends_with("(119, 224)"));
    assert_eq!(only(window.press(Key::Delete, 1)), "");
}

#[test]
fn an_object_is_moved_and_removed_and_listed_by_its_own_name() {
    let mut window = Window::on("demo:meadow");
    window.drag_on_map([264.0, 192.0], [296.0, 192.0]);
    assert!(window.sketched()[0].starts_with("move object ") && window.sketched()[0].contains("by (32, 0)"));
    window.click("Eraser").click_map(296.0, 192.0);
    assert!(matches!(window.sketched()[..], [only] if only.starts_with("remove object ")));
}

#[test]
fn a_sketch_outlasts_a_reload_less_what_the_file_now_has_and_is_never_written_there() {
    let (_folder, map) = project();
    let text = std::fs::read_to_string(&map).unwrap();
    let mut window = Window::on(&map);
    window.click("Not sure").press(Key::Home, 1).click("Brush").click_map(8.0, 8.0).click_map(40.0, 8.0);
    assert_eq!((window.sketched().len(), std::fs::read_to_string(&map).unwrap()), (2, text.clone()));
    std::fs::write(&map, text.replace("0,0,0,0,1", "1,0,0,0,1")).unwrap();
    window.wait_for("the reload", |app| app.document.as_ref().unwrap().sketch_entries.len() == 1);
    assert_eq!(window.sketched(), ["paint solid at cell (2, 0) on layer `main`"]);
}

#[test]
fn a_sketch_goes_with_a_recording_a_bundle_and_unsaved_work() {
    let (folder, map) = project();
    let shelf = || crate::project::Shelf::new(Some(folder.path().join("shelf")));
    let mut window = Window::with_storage(&map, None, shelf());
    window.click("Not sure").press(Key::Home, 1).click("Brush").click_map(40.0, 8.0);
    eframe::App::on_exit(window.0.state_mut(), None);
    let mut restored = Window::with_storage(&map, None, shelf());
    restored.click("Restore").wait_for("the work", |app| app.loading.is_none());
    let [recording, bundle] = ["a.tileprobe", "a.tileprobe-bundle"].map(|name| folder.path().join(name));
    window.save_as(Modifiers::COMMAND | Modifiers::SHIFT, Key::S, &recording);
    window.command(Key::B).click("Save the bundle…").type_into(
        Role::TextInput,
        "Path",
        &bundle.display().to_string(),
    );
    for other in [Window::on(recording), Window::on(bundle), restored] {
        assert_eq!(other.sketched(), window.sketched());
    }
}

#[test]
fn a_rule_shows_what_it_would_change_before_it_is_made() {
    let mut window = Window::on("demo:meadow");
    window.click("Rules").click("Add a rule…").type_into(Role::TextInput, "Tile ids", "181-183");
    assert!(window.shows("It would change 12 cells") && !window.session().project().has_unsaved_edits());
    window.click("Cancel").0.get_by_label("Remove the rule for anything with “ladder”").hover();
    window.settle();
    assert!(window.paints_text("It would change 14 cells"));
}

#[test]
fn a_missed_target_is_offered_a_change_of_ground_and_the_shading_follows_it() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("level.tmx");
    let objects = r#"<objectgroup><object name="player" x="8" y="144"/><object name="gem" x="52" y="20" width="8" height="8"/></objectgroup>"#;
    std::fs::write(
        &map,
        tmx([4, 10], "", &(csv_layer("collision", &("0,".repeat(36) + "1,1,1,1")) + objects)),
    )
    .unwrap();
    let mut window = Window::on(&map);
    window.0.set_size(egui::vec2(1280.0, 1400.0));
    window.click("Not sure").click("Check").click("Reach").click("See what can be reached");
    window.click("Sketch it: fill 1 cell");
    let explored = window.document().checks.explored().value.unwrap();
    assert!(
        explored.reach.missed().count() == 0
            && window.sketched().len() == 1
            && window.shows("Became reachable")
    );
    assert!(explored.reach.goals[0].0.is_met_by(&window.player().bounds()), "the route is on show");
}

#[test]
fn a_sketch_waits_with_its_level_and_an_undo_leaves_the_run_ready() {
    let mut window = Window::on("demo:ridge");
    let above = window.player().position - vec2(0.0, 40.0);
    window
        .press(Key::P, 1)
        .press(Key::R, 1)
        .click("Brush")
        .click_map(above.x, above.y)
        .command(Key::Z)
        .command(Key::Y);
    assert!(window.session().playback.awaits_a_key);
    let sketch = window.session().level().sketch.clone();
    for (key, has_it) in [(Key::PageDown, false), (Key::PageUp, true)] {
        window.press(key, 1).wait_for("the level", |app| app.loading.is_none());
        assert_eq!(window.session().level().sketch == sketch, has_it);
    }
}

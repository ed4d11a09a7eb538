use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eframe::App as _;
use egui::{Key, Modifiers, Role};

use super::Window;
use crate::physics::Kind;
use crate::project::Shelf;
use crate::scene::MapStyle;
use crate::testing::{csv_layer, marked, png};
use crate::ui::overlay::Overlay;

fn map_text(cells: &str) -> String {
    format!(
        r#"<map width="4" height="2" tilewidth="16" tileheight="16"><tileset firstgid="1" source="sets/t.tsx"/>{}</map>"#,
        csv_layer("main", cells)
    )
}

fn tileset_text(tiles: &str) -> String {
    format!(r#"<tileset name="t" tilewidth="16" tileheight="16"><image source="t.png"/>{tiles}</tileset>"#)
}

/// A folder that holds `a.tmx`, whose path comes with it.
pub(super) fn project() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("sets")).unwrap();
    std::fs::write(path("sets/t.png"), png(32, 16)).unwrap();
    std::fs::write(path("sets/t.tsx"), tileset_text(&marked(0, "solid", "true"))).unwrap();
    std::fs::write(path("a.tmx"), map_text("0,0,0,0,1,1,1,2")).unwrap();
    let map = path("a.tmx");
    (folder, map)
}

fn save_by_rename(path: &Path, bytes: impl AsRef<[u8]>) {
    let draft = path.with_extension("draft");
    std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(draft, path)).unwrap();
}

impl Window {
    fn wait_for_solid_cells(&mut self, count: usize) {
        self.wait_for("a reload", |app| {
            app.document.as_ref().unwrap().session.level().cell_counts()[&Kind::Solid] == count
        });
    }

    fn wait_for_text(&mut self, text: &str) {
        for _ in 0..2000 {
            if self.shows(text) {
                return;
            }
            self.0.step();
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("`{text}` never showed");
    }

    pub(super) fn open_by_path(&mut self, path: &Path) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::O);
        self.settle();
        self.type_into(Role::TextInput, "Path", &format!("\"{}\"", path.display()));
        self.wait_for("the file", |app| app.loading.is_none());
    }
}

#[test]
fn a_bad_file_shows_its_error_and_the_level_stays_open() {
    let (folder, map) = project();
    let mut window = Window::on(&map);
    window.open_by_path(&folder.path().join("sets/t.tsx"));
    assert!(window.shows("this is a Tiled tileset, not a map"));
    assert_eq!(window.session().level().file.name(), "a.tmx");

    window.open_by_path(Path::new("demo:workshop"));
    assert!(!window.shows("not a map"));
    window
        .click("File")
        .click_containing("Open recent")
        .click("a.tmx")
        .wait_for("the recent file", |app| app.loading.is_none());
    assert_eq!(window.session().level().file.path(), map);
}

#[test]
fn a_file_that_cannot_be_opened_at_the_start_leaves_the_demo_and_the_error() {
    let window = Window::on("no-such-level.tmx");
    assert!(window.shows("no-such-level.tmx: no such file") && window.session().level().file.demo.is_some());
}

#[test]
fn a_dropped_file_opens() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("only the path is needed".to_owned())
        }
    }
    let (_folder, map) = project();
    let mut window = Window::on("demo:meadow");
    window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(map)));
    window.wait_for_solid_cells(3);
}

#[test]
fn saving_in_tiled_while_paused_replays_the_keys_and_leaves_a_ghost() {
    let (_folder, map) = project();
    let mut window = Window::on(&map);
    let before = crate::testing::path_of(window.step_holding(Key::D, 5).session().timeline());
    save_by_rename(&map, map_text("0,0,0,0,0,0,1,2"));
    window.wait_for_solid_cells(1);
    let ghost = window.session().companions().next().unwrap();
    assert_eq!(
        (crate::testing::path_of(ghost.run), window.session().first_difference(), window.session().cursor()),
        (before, Some(0), 5)
    );
}

#[test]
fn saving_in_tiled_reloads_and_keeps_the_camera_the_body_and_the_settings() {
    let (folder, map) = project();
    let mut window = Window::on(&map);
    window
        .type_into(Role::SpinButton, "Gravity", "500")
        .step_holding(Key::D, 5)
        .press(Key::Home, 1)
        .press(Key::P, 1);
    let kept = |window: &Window| {
        (
            window.player().position,
            window.session().now().world.settings.gravity,
            window.0.state().view.camera.center,
        )
    };
    let before = kept(&window);

    save_by_rename(&map, map_text("0,0,0,0,0,0,1,2"));
    window.wait_for_solid_cells(1);
    assert_eq!(kept(&window), before);
    save_by_rename(
        &folder.path().join("sets/t.tsx"),
        tileset_text(&(marked(0, "solid", "1") + &marked(1, "solid", "1"))),
    );
    window.wait_for_solid_cells(2);
    std::fs::write(folder.path().join("sets/t.png"), png(48, 16)).unwrap();
    window.wait_for("the image", |app| {
        app.document.as_ref().unwrap().session.level().file.map.images[0].size.x == 48
    });
    assert_eq!(kept(&window), before);
}

#[test]
fn a_half_written_file_leaves_the_last_good_level_with_a_notice() {
    for name in ["a.tmx", "sets/t.tsx", "sets/t.png"] {
        let (folder, map) = project();
        let mut window = Window::on(&map);
        let path = folder.path().join(name);
        let level = window.session().level().clone();
        let whole = std::fs::read(&path).unwrap();
        std::fs::write(&path, &whole[..whole.len() / 2]).unwrap();
        window.wait_for_text("The last good level is still shown");
        assert!(std::sync::Arc::ptr_eq(&level, window.session().level()), "{name}");
        std::fs::write(&path, whole).unwrap();
        window.wait_for_text("Reloaded a.tmx");
    }
}

#[test]
fn saved_settings_are_found_again_and_a_hand_edit_is_taken_up() {
    let (folder, map) = project();
    let mut window = Window::on(&map);
    window.type_into(Role::SpinButton, "Jump speed", "321").0.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.settle();
    assert_eq!(crate::Level::open(&map).unwrap().settings().jump_speed, 321.0);
    save_by_rename(&folder.path().join("tileprobe.json"), r#"{"settings": {"jump_speed": 123}}"#);
    window.wait_for("the settings", |app| {
        app.document.as_ref().unwrap().session.now().world.settings.jump_speed == 123.0
    });
}

#[derive(Default)]
pub(super) struct Storage(BTreeMap<String, String>);

impl eframe::Storage for Storage {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }
    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }
    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }
    fn flush(&mut self) {}
}

#[test]
fn unsaved_work_is_kept_for_the_next_start() {
    let (folder, map) = project();
    let shelf = || Shelf::new(Some(folder.path().join("shelf")));
    let mut window = Window::with_storage(&map, None, shelf());
    window.0.state_mut().on_exit(None);
    assert!(!Window::with_storage(&map, None, shelf()).shows("Unsaved work"), "looking is not work");

    window
        .type_into(Role::SpinButton, "Gravity", "500")
        .step_holding(Key::Space, 9)
        .0
        .state_mut()
        .on_exit(None);
    let mut next = Window::with_storage(&map, None, shelf());
    next.click("Restore").wait_for("the work", |app| app.loading.is_none());
    assert_eq!((next.player(), next.session().now().world.settings.gravity), (window.player(), 500.0));
    assert!(next.session().project().has_unsaved_edits());
}

#[test]
fn work_that_is_a_second_old_outlives_a_crash_and_is_not_offered_once_it_is_saved() {
    let (folder, map) = project();
    let shelf = || Shelf::new(Some(folder.path().join("shelf")));
    let a_second_passes = |window: &mut Window| {
        window.0.input_mut().time = Some(window.0.ctx.input(|input| input.time) + 1.0);
        window.0.step();
        window.0.state_mut().shelf.backup_outcome(std::time::Duration::MAX).unwrap().unwrap();
    };
    let mut window = Window::with_storage(&map, None, shelf());
    window.type_into(Role::SpinButton, "Gravity", "500").step_holding(Key::Space, 9);
    let wakes_after = window.0.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
    assert!(wakes_after.as_secs_f32() <= 1.0);
    a_second_passes(&mut window);
    assert_eq!(
        shelf().iter().map(|(_, work)| work).collect::<Vec<_>>(),
        [&window.session().unsaved_work().unwrap()]
    );

    let session = &mut window.0.state_mut().document.as_mut().unwrap().session;
    session.save_project(&folder.path().join("tileprobe.json"), &[]).unwrap();
    session.save_recording_now(&folder.path().join("run.tileprobe")).unwrap();
    a_second_passes(&mut window);
    assert_eq!(shelf().iter().count(), 0);
}

#[test]
fn a_save_asks_about_a_value_that_both_changed_and_keeps_the_rest() {
    for (choice, gravity) in [("Mine for “gravity”", 500.0), ("The file's for “gravity”", 600.0)] {
        let (folder, map) = project();
        let mut window = Window::on(&map);
        window.type_into(Role::SpinButton, "Gravity", "500").type_into(Role::SpinButton, "Jump speed", "321");
        let outside = r#"{"settings": {"gravity": 600, "run_speed": 77}}"#;
        save_by_rename(&folder.path().join("tileprobe.json"), outside);
        window.0.key_press_modifiers(Modifiers::COMMAND, Key::S);
        window.settle();
        assert_eq!(std::fs::read_to_string(folder.path().join("tileprobe.json")).unwrap(), outside);

        window.click(choice).click("Save these");
        let saved = crate::Level::open(&map).unwrap().settings();
        assert_eq!([saved.gravity, saved.jump_speed, saved.run_speed], [gravity, 321.0, 77.0]);
        assert_eq!(window.session().now().world.settings, saved);
    }
}

#[test]
fn the_first_releases_preferences_and_unsaved_work_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let shelf = || Shelf::new(Some(folder.path().to_owned()));
    let stored = include_str!("../../../tests/data/preferences-v1.json");
    let mut storage = Storage(BTreeMap::from([("preferences".to_owned(), stored.to_owned())]));
    let mut first = Window::with_storage("demo:workshop", Some(&storage), shelf());
    first.0.state_mut().save(&mut storage);

    let mut window = Window::with_storage("demo:meadow", Some(&storage), shelf());
    let [before, after] = [stored, &storage.0["preferences"]].map(|text| {
        let mut preferences: serde_json::Value = serde_json::from_str(text).unwrap();
        preferences.as_object_mut().unwrap().retain(|key, _| key != "unsaved" && key != "recent");
        preferences
    });
    for (key, value) in before.as_object().unwrap() {
        assert_eq!(after[key], *value, "{key}");
    }
    window.click("Restore").wait_for("the work", |app| app.loading.is_none());
    assert_eq!(window.session().now().world.settings.gravity, 500.0);
    assert_eq!(window.session().timeline().last(), 9);
    assert!(!window.shows("differs"));
}

#[test]
fn collision_that_the_first_release_had_switched_off_stays_off() {
    let stored = r#"{"toggled_overlays": ["Colliders", "Grid"]}"#;
    let storage = Storage(BTreeMap::from([("preferences".to_owned(), stored.to_owned())]));
    let window = Window::with_storage("demo:meadow", Some(&storage), Shelf::new(None));
    let preferences = &window.0.state().preferences;
    assert!(preferences.map_style == MapStyle::Art && preferences.shows(Overlay::Grid));
}

use std::path::Path;

use egui::{Key, Role};

use super::Window;
use crate::files::{Disk, Files};
use crate::physics::Kind;
use crate::ui::checks::CheckTab;

/// A copy of a demo's folder.
fn copy_of(demo: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new("assets/demo").join(demo);
    for file in Disk.files_below(&source) {
        let copy = folder.path().join(file.strip_prefix(&source).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(file, copy).unwrap();
    }
    folder
}

impl Window {
    fn level_name(&self) -> String {
        self.session().level().file.full_name()
    }

    fn wait_for_the_level(&mut self, name: &str) -> &mut Self {
        self.wait_for(name, |app| app.loading.is_none());
        assert_eq!(self.level_name(), name);
        self
    }

    fn gravity(&self) -> f32 {
        self.session().now().world.settings.gravity
    }
}

#[test]
fn unsaved_settings_stay_from_level_to_level_and_are_saved_for_the_whole_project() {
    let folder = copy_of("ridge");
    let mut window = Window::on(folder.path().join("levels/foothills.tscn"));
    assert!(window.shows("player.gd, line 3: SPEED"));
    window.type_into(Role::SpinButton, "Gravity", "1234");
    window.press(Key::PageDown, 1).wait_for_the_level("summit.tscn");
    assert_eq!(window.gravity(), 1234.0);
    assert!(window.shows("900 in project.godot"));
    window.open_by_path(&folder.path().join("levels/foothills.tscn"));
    assert_eq!(window.wait_for_the_level("foothills.tscn").gravity(), 1234.0);
    assert!(!window.shows("Unsaved work") && window.session().unsaved_work().is_some());
    window.click("Save settings and rules");
    assert!(std::fs::read_to_string(folder.path().join("tileprobe.json")).unwrap().contains("1234"));
}

#[test]
fn edits_that_cannot_come_along_are_kept_and_the_user_is_told() {
    let mut window = Window::on("demo:ridge");
    window.type_into(Role::SpinButton, "Gravity", "1234");
    window.open_by_path(Path::new("demo:meadow"));
    assert_eq!(window.wait_for_the_level("meadow.tmj").gravity(), 980.0);
    assert!(window.shows("stay with foothills.tscn"));
    assert!(window.0.state().shelf.iter().any(|(_, work)| work.has_edits()));
}

#[test]
fn the_table_calls_a_miss_under_assumed_numbers_a_guess() {
    let mut window = Window::on("demo:meadow");
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.tmx", "b.tmx"] {
        let map = r#"<map orientation="orthogonal" width="4" height="40" tilewidth="16" tileheight="16">
            <objectgroup name="walls"><object id="1" y="600" width="64" height="16"/></objectgroup>
            <objectgroup><object id="2" name="player" x="8" y="600"><point/></object>
            <object id="3" name="exit" width="16" height="16"/></objectgroup></map>"#;
        std::fs::write(folder.path().join(name), map).unwrap();
    }
    window.open_by_path(folder.path());
    window.wait_for_the_level("a.tmx");
    assert!(window.shows("Targets reached of b.tmx: 0 of 1, at a guess") && window.shows("are a guess"));
}

#[test]
fn the_table_shows_which_rooms_a_change_breaks_and_a_click_goes_there() {
    let mut window = Window::on("demo:keep");
    window.choose("Engine", "Robust tile solver").click("All levels");
    assert!(window.shows("Targets reached of tower_0_1.tmj: 2 of 2") && window.shows("break no level"));
    assert!(window.shows("Problems of keep.world: See rooms"));
    window.type_into(Role::SpinButton, "Jump speed", "240");
    assert!(window.shows("Your unsaved changes break 3 levels."));
    window.click("Search the levels").0.event(egui::Event::Text("0_1".to_owned()));
    window.settle();
    assert!(!window.shows("Open gate.tmj"));
    window.click_containing("Unsaved changes break of tower_0_1.tmj: ").wait_for_the_level("keep.world");
    let view = &window.0.state().view;
    assert!(view.is_checking(CheckTab::Reach) && view.pin.unwrap().y < 0.0);
    assert!(window.shows("Became unreachable"));
}

#[test]
fn a_folder_opens_on_its_table_which_follows_saved_files() {
    let (_folder, map) = super::files::project();
    let place = map.parent().unwrap();
    std::fs::write(place.join("0.tmx"), "<map").unwrap();
    let mut window = Window::on(place);
    assert_eq!(window.level_name(), "a.tmx", "it is the first that can be read");
    assert!(window.shows("Open 0.tmx") && !window.shows("Problems of 0.tmx"));
    std::fs::copy(&map, place.join("0.tmx")).unwrap();
    window.wait_for("the table", |app| app.levels.as_ref().unwrap().rows.all[0].problems.is_some());
    window.click("Open 0.tmx").wait_for_the_level("0.tmx");
}

#[test]
fn saving_a_script_or_an_instanced_scene_reloads_the_level() {
    let folder = copy_of("ridge");
    let edit = |name: &str, old: &str, new: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    };
    let mut window = Window::on(folder.path().join("levels/summit.tscn"));
    edit("player.gd", "120.0", "77.0");
    window.wait_for("the speed", |app| {
        app.document.as_ref().unwrap().session.now().world.settings.run_speed == 77.0
    });
    edit("spikes.tscn", "shape = ", "disabled = true\nshape = ");
    window.wait_for("the spikes", |app| {
        let level = app.document.as_ref().unwrap().session.level();
        level.colliders(Kind::Hazard.into()).all(|spikes| spikes.bounds.size().y != 8.0)
    });
}

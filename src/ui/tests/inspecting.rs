use egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{Vec2, vec2};

use super::Window;
use crate::map::Spot;
use crate::ui::view::Selection;

impl Window {
    fn selection(&self) -> Option<&Selection> {
        self.0.state().view.selection.as_ref()
    }

    fn click_the_ground_under_the_player(&mut self) -> &mut Self {
        let feet = self.press(Key::Period, 30).player().bounds().bottom_center() + Vec2::Y * 9.0;
        self.click_map(feet.x, feet.y)
    }
}

#[test]
fn a_click_selects_a_cell_and_every_panel_follows() {
    let mut window = Window::on("demo:meadow");
    let before = window.player();
    window.click_map(104.0, 296.0);
    for text in [
        "Cell (6, 18)",
        "layer “main”",
        "tile 6 of “terrain”",
        "16×16 px",
        "(96, 288)",
        "meadow.tmj, line",
        "solid = true",
    ] {
        assert!(window.shows(text), "{text}");
    }
    assert_eq!(window.player(), before, "a click no longer places the body");
    assert_eq!(window.click("Tiles").0.state().view.tile_selection, Some((6, 6)));
    let row = window.click("Level").0.get_by_label("main");
    assert_eq!(row.accesskit_node().toggled(), Some(egui::accesskit::Toggled::True));
    let rule = window.click("Show its rule").0.get_by_label_contains("Anything with “solid”").rect();
    assert!((50.0..400.0).contains(&rule.center().y), "its rule is scrolled to: {rule}");
    assert_eq!(window.press(Key::Escape, 1).selection(), None);
}

#[test]
fn each_editors_cells_have_its_own_words() {
    for (demo, words, file) in [
        ("demo:caverns", "IntGrid value 1, “", ".ldtk, line"),
        ("demo:ridge", "atlas coords (", ".tscn, line"),
    ] {
        let mut window = Window::on(demo);
        assert!(window.click_the_ground_under_the_player().shows(words) && window.shows(file), "{demo}");
    }
}

#[test]
fn a_second_click_goes_behind_the_body_to_its_spawn() {
    let mut window = Window::on("demo:meadow");
    let at = window.player().bounds().center();
    assert_eq!(window.click_map(at.x, at.y).selection(), Some(&Selection::Body));
    assert!(window.shows("Add a body") && window.click_map(at.x, at.y).shows("spawn"));
}

#[cfg(unix)]
#[test]
fn the_line_opens_in_the_users_editor() {
    let (folder, map) = super::files::project();
    let mut window = Window::on(&map);
    let copy = folder.path().join("opened");
    let arguments = format!("{{file}} {}-{{line}}", copy.display());
    window.0.state_mut().preferences.editor =
        Some(crate::ui::text_editor::TextEditor { program: "cp".into(), arguments });
    window.click("Not sure").click_map(40.0, 24.0).click("a.tmx, line 1");
    window.wait_for("the editor", |_| folder.path().join("opened-1").exists());
}

#[test]
fn the_tree_has_each_of_the_editors_layers_once_and_finds_an_object() {
    let mut window = Window::on("demo:ridge");
    let rows = &window.document().outline;
    let mut siblings: Vec<_> = rows.iter().map(|row| (row.parent, &row.label)).collect();
    siblings.sort();
    assert!(siblings.windows(2).all(|pair| pair[0] != pair[1]), "{siblings:?}");

    window.click("Level").type_into(Role::TextInput, "Find in the level", "playe").click("Player");
    let Some(&Selection::Object(spot @ Spot::Object { .. })) = window.selection() else {
        panic!("none is selected")
    };
    assert!(window.session().level().is_the_spawn(spot) && window.shows("Node “Player”"));
}

#[test]
fn the_tileset_keeps_the_columns_of_its_sheet() {
    let mut window = Window::on("demo:meadow");
    let columns = window.click("Tiles").session().level().file.map.tilesets[0].sheet.unwrap().grid.x;
    let corner = |id: u32| window.0.get_by_label_contains(&format!("Tile {id}: ")).rect().min;
    assert!(corner(columns).x == corner(0).x && corner(columns).y > corner(0).y);
    assert_eq!(corner(columns - 1).y, corner(0).y);
}

#[test]
fn the_ruler_measures_in_pixels_and_tiles_and_against_the_jump() {
    let mut window = Window::on("demo:meadow");
    window.press(Key::Num6, 1).drag_on_map([127.0, 287.0], [161.0, 241.0]);
    assert_eq!(window.0.state().view.ruler, Some([vec2(128.0, 288.0), vec2(160.0, 240.0)]));
    assert!(
        window.paints_text("32 px, 2 tiles")
            && window.paints_text("48 px, 3 tiles")
            && window.shows("makes it")
    );
    assert!(window.drag_on_map([128.0, 288.0], [160.0, 208.0]).shows("is 1.7 px too low"));
    assert!(
        window.drag_on_map([96.0, 288.0], [224.0, 288.0]).shows("falls 36 px short"),
        "the widest gap is 92 px"
    );
}

#[test]
fn a_reload_keeps_the_selection() {
    let (_folder, map) = super::files::project();
    let mut window = Window::on(&map);
    window.click("Not sure").press(Key::Home, 1).click_map(8.0, 24.0);
    let with_a_layer_behind =
        std::fs::read_to_string(&map).unwrap().replacen("<layer", "<objectgroup/><layer", 1);
    std::fs::write(&map, with_a_layer_behind).unwrap();
    window.wait_for("the reload", |app| {
        app.document.as_ref().unwrap().session.level().file.map.layers.len() == 2
    });
    assert!(window.shows("Cell (0, 1)") && window.shows("layer “main”"));
}

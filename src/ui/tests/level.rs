use egui::{Key, PointerButton, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::vec2;

use super::Window;
use crate::physics::Kind;
use crate::ui::view::Highlight;

impl Window {
    fn count(&self, kind: Kind) -> usize {
        self.session().level().cell_counts()[&kind]
    }
}

#[test]
fn hovering_a_cell_tells_what_it_is() {
    let mut window = Window::on("demo:meadow");
    window.0.ctx.all_styles_mut(|style| {
        style.interaction.tooltip_delay = 0.0;
        style.interaction.show_tooltips_only_when_still = false;
    });
    window.0.hover_at(window.on_screen(vec2(104.0, 296.0)));
    window.0.run_steps(6);
    for text in ["Solid: cell (6, 18)", "Tile 6 of “terrain”"] {
        assert!(window.shows(text), "{text}");
    }
    window.0.hover_at(window.on_screen(vec2(120.0, 230.0)));
    window.0.run_steps(6);
    assert!(!window.shows("cell ("), "a tree is only decoration");
}

#[test]
fn a_rule_highlights_its_cells_and_can_be_removed_and_restored() {
    let mut window = Window::on("demo:meadow");
    window.click("Rules").0.get_by_label("Anything with “ladder”: 14 cells").hover();
    window.settle();
    let Some(Highlight::Rule(rule)) = window.0.state().view.highlight else {
        panic!("nothing is highlighted")
    };
    assert_eq!(window.session().level().rules[rule].cells, 14);
    assert_eq!(window.click("Remove the rule for anything with “ladder”").count(Kind::Ladder), 0);
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::Z);
    window.settle();
    assert_eq!(window.count(Kind::Ladder), 14);
}

#[test]
fn a_rule_is_added_by_id_range() {
    let mut window = Window::on("demo:meadow");
    window
        .click("Rules")
        .click("Add a rule…")
        .type_into(Role::TextInput, "Tile ids", "181-183")
        .click("Apply");
    assert_eq!((window.count(Kind::OneWay), window.count(Kind::Solid)), (0, 664 + 12));
    assert!(window.session().project().has_unsaved_edits());
}

#[test]
fn a_right_click_on_a_tile_says_what_it_is() {
    let mut window = Window::on("demo:meadow");
    let ground = window.on_screen(vec2(104.0, 296.0));
    let item = window.click_at(ground, PointerButton::Secondary).0.get_by_label("Add a body here").rect();
    assert!(item.height() < 24.0, "the menu is as wide as its text: {item}");
    window.click_containing("Tile 6 of “terrain” is").click("Ladder");
    assert!(
        window.count(Kind::Ladder) > 14 && window.count(Kind::Ladder) + window.count(Kind::Solid) == 664 + 14
    );
}

#[test]
fn the_tileset_view_shows_each_tiles_kind() {
    assert!(Window::on("demo:meadow").click("Tiles").shows("Tile 6: solid"));
}

#[test]
fn box2d_says_why_it_was_chosen_and_a_click_inspects_a_fixture() {
    let mut window = Window::on("demo:workshop");
    assert!(window.shows("Box2D, chosen because"));
    assert!(window.0.get_by_role_and_label(Role::SpinButton, "Tolerance").accesskit_node().is_disabled());
    window.click_map(150.0, 320.0);
    assert!(window.shows("Box fixture") && window.shows("layer “ground”, object") && window.shows(" px, "));
}

#[test]
fn a_category_is_edited_in_the_rules_panel() {
    let mut window = Window::on("demo:workshop");
    window.0.set_size(egui::vec2(1280.0, 2400.0));
    window.0.ctx.all_styles_mut(|style| style.animation_time = 0.0);
    window.click("Rules").click("crates").click("Dynamic").press(Key::Period, 1);
    assert!(window.session().now().world.dynamics.props.is_empty());
}

#[test]
fn a_map_in_doubt_asks_once_and_saves_the_answer_as_rules() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("level.tmx");
    let layers =
        crate::testing::csv_layer("one", "0,0,0,1,1,1") + &crate::testing::csv_layer("two", "0,1,0,0,0,0");
    std::fs::write(&map, crate::testing::tmx([3, 2], "", &layers)).unwrap();
    let mut window = Window::on(&map);
    assert!(window.shows("Which is true in your game?"));
    assert!(!window.click("“two” is solid").shows("Which is true in your game?"));
    drop(window);

    let window = Window::on(&map);
    assert!(!window.shows("Which is true in your game?"));
    assert_eq!(crate::level::tests::counts(window.session().level())[0], 1);
}

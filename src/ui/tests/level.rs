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
fn a_map_in_doubt_asks_once_and_saves_the_answers_for_its_project() {
    const TITLE: &str = "What collides in your game?";
    let folder = tempfile::tempdir().unwrap();
    let [map, next] = ["level.tmx", "next.tmx"].map(|name| folder.path().join(name));
    for (path, two) in [(&map, "0,0,0,1,1,0,0,0,0"), (&next, "0,0,0,0,1,0,0,0,0")] {
        let layers =
            crate::testing::csv_layer("one", "0,0,0,0,0,0,1,1,1") + &crate::testing::csv_layer("two", two);
        std::fs::write(path, crate::testing::tmx([3, 3], "", &layers)).unwrap();
    }
    let mut window = Window::on(&map);
    assert!(window.shows(TITLE));
    window.click("Kind of one").click("No collision").click("Kind of two").click("Solid");
    assert!(!window.click("Confirm").shows(TITLE));
    drop(window);

    let window = Window::on(&next);
    assert!(!window.shows(TITLE) && window.session().level().guess().is_none());
    assert_eq!(crate::level::tests::counts(window.session().level())[0], 1);
}

#[test]
fn layers_and_masks_say_why_two_things_do_not_collide() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("level.tscn");
    let body = |name: &str, kind: &str, properties: &str| {
        format!(
            "[node name=\"{name}\" type=\"{kind}\" parent=\".\"]\n{properties}\n\
             [node name=\"Shape\" type=\"CollisionShape2D\" parent=\"{name}\"]\nshape = SubResource(\"box\")\n"
        )
    };
    let head = "[gd_scene format=3]\n[sub_resource type=\"RectangleShape2D\" id=\"box\"]\n[node name=\"Level\" type=\"Node2D\"]\n";
    let floor = body("Floor", "StaticBody2D", "position = Vector2(0, 40)\ncollision_layer = 4");
    std::fs::write(&scene, head.to_owned() + &body("Player", "CharacterBody2D", "") + &floor).unwrap();
    let names = "config_version=5\n[layer_names]\n2d_physics/layer_3=\"world\"\n";
    std::fs::write(folder.path().join("project.godot"), names).unwrap();
    let mut window = Window::on(&scene);
    assert!(!window.click("Rules").shows("layer 3 (“world”)"));
    assert!(window.click("Layers and masks").shows("layer 3 (“world”)"));
}

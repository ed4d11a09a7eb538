use egui::{Key, PointerButton, Shape};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::physics::Kind;
use crate::scene::MapStyle;
use crate::ui::theme;

impl Window {
    pub(super) fn painted(&self) -> impl Iterator<Item = &Shape> {
        self.0.output().shapes.iter().map(|clipped| &clipped.shape)
    }

    pub(super) fn paints_text(&self, wanted: &str) -> bool {
        self.painted().any(|shape| matches!(shape, Shape::Text(text) if text.galley.text() == wanted))
    }
}

#[test]
fn the_map_starts_dimmed_and_collision_alone_numbers_its_cells_at_close_zoom() {
    let mut window = Window::on("demo:meadow");
    let style = |window: &Window| window.0.state().preferences.map_style;
    assert_eq!(style(&window), MapStyle::Dimmed);
    assert_eq!(style(window.press(Key::V, 1)), MapStyle::Collision);
    assert!(!window.paints_text("4,17"));
    let body = window.player().position;
    window.0.state_mut().view.camera.zoom_at(body, 2.0);
    window.settle();
    assert!(window.paints_text("4,17"));
    assert_eq!(style(window.click("Art view")), MapStyle::Art);
    assert!(!window.paints_text("4,17"));
}

#[test]
fn fixtures_have_the_colours_of_their_kinds() {
    let mut window = Window::on("demo:workshop");
    window.press(Key::Home, 1);
    let map = window.0.get_by_label("Map").rect();
    let edges = window.painted().filter_map(|shape| match shape {
        Shape::LineSegment { points, stroke } if stroke.width == 2.0 && map.contains(points[0]) => {
            Some(stroke.color)
        }
        _ => None,
    });
    let colors: Vec<_> = edges.collect();
    assert!([Kind::Solid, Kind::OneWay].iter().all(|kind| colors.contains(&theme::kind_color(*kind))));
    assert!(colors.iter().all(|color| Kind::ALL.map(theme::kind_color).contains(color)));
}

#[test]
fn a_probe_is_tied_to_the_cell_that_its_phase_names() {
    let mut window = Window::on("gallery:corner");
    window.press(Key::N, 4);
    for cell in ["4, 2", "4, 3"] {
        assert!(window.shows(cell) && window.paints_text(&format!("({cell})")), "{cell}");
    }
}

#[test]
fn the_minimap_shows_while_the_level_is_much_larger_than_the_view_and_a_click_looks_there() {
    let mut window = Window::on("demo:meadow");
    let before = window.player();
    let minimap = window.0.get_by_role_and_label(egui::Role::Canvas, "Minimap").rect();
    window.click_at(minimap.center(), PointerButton::Primary);
    let bounds = window.session().level().file.map.bounds();
    assert!(window.0.state().view.camera.center.distance(bounds.center()) < 8.0);
    assert_eq!(window.player(), before, "the click does not reach the map under it");
    window.press(Key::Home, 1);
    assert!(window.0.query_by_role_and_label(egui::Role::Canvas, "Minimap").is_none());
}

#[test]
fn following_after_a_fit_zooms_back_in() {
    let mut window = Window::on("demo:meadow");
    let zoom = |window: &Window| window.0.state().view.camera.zoom();
    let opening = zoom(&window);
    assert!(zoom(window.click("Fit the map").click("Fit the map")) < opening / 2.0);
    assert_eq!(zoom(window.click("Follow the body")), opening);
}

#[test]
fn the_tiles_tab_shows_ids_once_there_is_room() {
    let mut window = Window::on("demo:meadow");
    assert!(!window.click("Tiles").paints_text("17"));
    assert!(window.click("Larger tiles").click("Larger tiles").paints_text("17"));
}

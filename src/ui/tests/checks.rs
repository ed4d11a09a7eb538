use egui::{Key, Role};
use glam::vec2;

use super::Window;
use crate::search::reach::Stand;
use crate::session::Command;
use crate::testing::overrides;
use crate::testing::{csv_layer, marked, png, tmx};
use crate::ui::checks::Checks;
use egui_kittest::kittest::Queryable;

#[test]
fn a_forgotten_tile_is_found_mended_and_the_rest_silenced() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("level.tmx");
    std::fs::write(
        &map,
        tmx(
            [5, 2],
            &marked(0, "solid", "true"),
            &(csv_layer("main", "0,0,0,0,0,1,1,1,16,1")
                + r#"<objectgroup><object name="player" x="8" y="16"/></objectgroup>"#),
        ),
    )
    .unwrap();
    std::fs::write(folder.path().join("t.png"), png(64, 64)).unwrap();
    std::fs::write(folder.path().join("tileprobe.json"), r#"{ "settings": { "max_speed": 2000 } }"#).unwrap();
    let mut window = Window::on(&map);
    window.click_containing("2 problems").click("Go to unmarked-tile");
    assert_eq!(window.0.state().view.camera.center, vec2(56.0, 24.0));
    assert!(window.click("Make it solid").shows("1 problem"));
    assert!(!window.click_containing("Silence").click("All like it in every map").shows("1 problem"));
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::S);
    window.settle();
    assert!(std::fs::read_to_string(folder.path().join("tileprobe.json")).unwrap().contains("\"too-fast\""));
}

#[test]
fn a_click_gives_a_route_and_more_gravity_shows_what_was_lost() {
    let mut window = Window::on("demo:meadow");
    window.click("Check").click("Reach").click("See what can be reached").click_map(430.0, 150.0);
    assert!(
        window.shows("slack")
            && window.click_containing("Put its").player().bounds().contains(vec2(430.0, 150.0))
    );
    assert_eq!(window.click("Keep as a target").session().project().config().targets.len(), 1);
    assert!(!window.shows("Became unreachable"));
    assert!(window.type_into(Role::SpinButton, "Gravity", "2500").shows("Became unreachable"));
}

#[test]
fn a_pin_of_the_hunt_opens_on_its_failing_frame() {
    let mut window = Window::on("gallery:corner");
    window.click("Check").click("Glitches").click("Hunt for glitches");
    let hunt = window.0.state().document.as_ref().unwrap().checks.hunted().value.unwrap();
    let catch = hunt.catches[hunt.causes[0].members[0]].clone();
    window.click_at(window.on_screen(catch.at) + crate::ui::map::LABEL_OFFSET, egui::PointerButton::Primary);
    assert_eq!(
        (window.session().cursor(), window.session().episodes()[0].first),
        (catch.take.script.frames(), catch.take.script.frames())
    );
    assert!(
        window.shows("Replay with")
            && window.choose("Engine", "Robust tile solver").click("Check").shows("No glitch found")
    );
}

#[test]
fn a_paused_window_that_is_left_alone_asks_for_no_more_frames() {
    let mut window = Window::on("demo:meadow");
    for clicks in [
        &["Settings"][..],
        &["Jump"],
        &["Compare", "30, 60 and 144 Hz"],
        &["Check", "Reach", "See what can be reached"],
    ] {
        for label in clicks {
            window.click(label);
        }
        window.0.remove_cursor();
        window.0.input_mut().predicted_dt = 1.0;
        window.0.input_mut().time = Some(window.0.ctx.input(|input| input.time) + 10.0);
        window.0.run_steps(4);
        assert_eq!(
            window.0.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
            std::time::Duration::MAX,
            "{clicks:?}"
        );
    }
}

#[test]
fn a_card_selects_its_pin_and_one_button_applies_the_cure_and_hunts_again() {
    let mut window = Window::on("gallery:corner");
    window.click("Check").click("Glitches").click("Hunt for glitches");
    let cures = |window: &Window| -> Vec<String> {
        let hunt = window.0.state().document.as_ref().unwrap().checks.hunted().value.unwrap();
        hunt.causes.iter().filter_map(|cause| Some(cause.cure.as_ref()?.label.clone())).collect()
    };
    let hunt = window.0.state().document.as_ref().unwrap().checks.hunted().value.unwrap();
    let worst = hunt.catches[hunt.causes[0].members[0]].clone();
    let card = window.0.get_by_label("Open cause 1").rect();
    window.click_at(card.min + egui::vec2(80.0, 12.0), egui::PointerButton::Primary);
    assert!(window.0.state().view.has_selected(&worst));
    assert!(
        window.shows(&format!("at {}", crate::diagnostic::short_pair(worst.at.round()))),
        "its place is listed"
    );

    let cure = cures(&window).remove(0);
    window.click(&format!("Apply {cure} and hunt again"));
    assert!(!cures(&window).contains(&cure), "{cure}");
}

#[test]
fn one_click_applies_the_change_that_reaches_a_missed_target() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("level.tmx");
    let objects = r#"<objectgroup><object name="player" x="8" y="64"/><object name="gem" x="20" y="4" width="8" height="8"/></objectgroup>"#;
    std::fs::write(&map, tmx([2, 5], "", &(csv_layer("collision", "0,0,0,0,0,0,0,0,1,1") + objects)))
        .unwrap();
    let mut window = Window::on(&map);
    window.type_into(Role::SpinButton, "Jump speed", "200");
    window.click("Check").click("Reach").click("See what can be reached");
    assert!(window.shows("Closest: ") && !window.shows("defaults"));
    let checks = &window.0.state().document.as_ref().unwrap().checks;
    let miss = &checks.advised().value.unwrap().misses[0];
    let (goal, words) = (miss.goal.clone(), miss.easings[0].in_words());
    assert!(window.shows(&crate::ui::widgets::prose(&goal.label()[1..])), "it is named as `reach` names it");
    window.0.get_all_by_label(&crate::ui::widgets::capitalized(&words)).next().unwrap().click();
    window.settle();
    assert!(goal.is_met_by(&window.player().bounds()), "the route is on show");
    let explored = window.0.state().document.as_ref().unwrap().checks.explored().value.unwrap();
    assert!(explored.reach.missed().all(|(missed, _)| *missed != goal));
}

#[test]
fn what_has_been_reached_shows_while_the_full_search_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("level.tmx");
    let objects = r#"<objectgroup><object name="player" x="8" y="64"/><object name="gem" x="20" y="4" width="8" height="8"/><object name="coin" x="20" y="52" width="8" height="8"/></objectgroup>"#;
    std::fs::write(&map, tmx([2, 5], "", &(csv_layer("collision", "0,0,0,0,0,0,0,0,1,1") + objects)))
        .unwrap();
    let mut window = Window::on(&map);
    let app = window.0.state_mut();
    app.apply(Command::SetSeveral { changes: overrides("jump_speed=200 jump_cut=0.5"), drag: None });
    app.view.wishes.wants_reach = true;
    let document = app.document.as_mut().unwrap();
    document.checks.update(&document.session, &document.artwork, &mut app.view.wishes, false);
    // The result is taken up only by the next update.
    let mut looks = (0..6000).map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        document.checks.take_up_what_is_known();
        document.checks.so_far().is_some()
    });
    assert!(looks.any(|is_known| is_known));
    let so_far = document.checks.so_far().unwrap();
    assert!(!so_far.stands.is_empty());
    assert_eq!((so_far.found.len(), so_far.open.len()), (1, 1));
    window.settle();
    assert!(window.0.state().document.as_ref().unwrap().checks.so_far().is_none());
}

#[test]
fn the_shading_follows_a_slider_and_is_refined_when_it_rests() {
    let mut window = Window::on("demo:meadow");
    window.click("Check").click("Reach").click("See what can be reached");
    let app = window.0.state_mut();
    let width = |stands: &[Stand]| stands.iter().map(|stand| stand.bounds().size().x).sum::<f32>();
    let before = width(&app.document.as_ref().unwrap().checks.explored().value.unwrap().stands);
    app.apply(Command::SetSeveral { changes: overrides("gravity=2900"), drag: Some("gravity") });

    let document = app.document.as_mut().unwrap();
    let mut drag_until = |is_done: &dyn Fn(&Checks) -> bool| loop {
        document.checks.update(&document.session, &document.artwork, &mut app.view.wishes, true);
        if is_done(&document.checks) {
            return document.checks.previewed().map(width);
        }
        assert!(document.checks.is_busy(), "a held slider brings no frame, so only work can");
    };
    let previewed = drag_until(&|checks| checks.previewed().is_some()).unwrap();
    drag_until(&|checks| checks.previewed().is_none());
    let refined = width(&document.checks.explored().value.unwrap().stands);
    assert!((previewed - refined).abs() < (before - refined) / 2.0, "{before}, {previewed}, {refined}");
}

#[test]
fn a_glitch_is_explained_with_no_wait_for_its_replays() {
    let mut window = Window::on("gallery:corner");
    let glitch = window.session().cursor();
    window.0.state_mut().document.as_mut().unwrap().session.patience = std::time::Duration::ZERO;
    window.0.state_mut().apply(Command::SetKey {
        frames: glitch + 1..=glitch + 1,
        key: crate::physics::Keys::UP,
        is_held: true,
    });
    window.settle();
    assert!(window.shows("Replay with axis_order") && !window.shows("to find the cause"));
}

#[test]
fn ctrl_y_redoes() {
    let mut window = Window::on("demo:meadow");
    window.type_into(Role::SpinButton, "Gravity", "1234");
    let gravity_after = [Key::Z, Key::Y].map(|key| {
        window.0.key_press_modifiers(egui::Modifiers::COMMAND, key);
        window.settle();
        window.session().now().world.settings.gravity
    });
    assert_eq!(gravity_after, [980.0, 1234.0]);
}

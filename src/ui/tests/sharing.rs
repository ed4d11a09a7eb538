use std::path::Path;

use egui::{Color32, ColorImage, Key, Modifiers, RawInput, Role, ViewportCommand};
use image::AnimationDecoder;

use super::Window;
use super::files::project;
use crate::diagnostic::Code;
use crate::files::archive;
use crate::session::Command;

impl Window {
    pub(super) fn save_as(&mut self, modifiers: Modifiers, key: Key, path: &Path) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
        self.type_into(Role::TextInput, "Path", &path.display().to_string())
    }

    /// Stands in for the renderer. The left half of each picture is as red as the number of its frame.
    fn run_capture(&mut self) {
        let context = self.0.ctx.clone();
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 800.0)));
        while self.0.state().capture.is_some() {
            let input = RawInput { screen_rect, predicted_dt: 0.1, ..RawInput::default() };
            let mut output = context.run_ui(input, |ui| self.0.state_mut().run_pass(ui));
            output.textures_delta.clear();
            for command in output.viewport_output.into_values().flat_map(|viewport| viewport.commands) {
                if let ViewportCommand::Screenshot(callback) = command {
                    let red = Color32::from_rgb(self.session().cursor() as u8, 0, 0);
                    let pixels = (0..1280 * 800).map(|at| if at % 1280 < 640 { red } else { Color32::BLUE });
                    callback.complete(ColorImage::new([1280, 800], pixels.collect()).into());
                }
            }
        }
    }
}

#[test]
fn a_recording_that_was_moved_offers_to_locate_its_map() {
    let (_folder, map) = project();
    let recording = map.with_extension("tileprobe");
    let mut window = Window::on(&map);
    let before = window
        .step_holding(Key::D, 7)
        .save_as(Modifiers::COMMAND | Modifiers::SHIFT, Key::S, &recording)
        .player();
    let elsewhere = tempfile::tempdir().unwrap();
    let moved = elsewhere.path().join("moved.tileprobe");
    std::fs::rename(recording, &moved).unwrap();

    let mut other = Window::on(&moved);
    assert!(other.shows("is not at") && !other.shows("--map"));
    other.click("Locate the map…").type_into(Role::TextInput, "Path", &map.display().to_string());
    other.wait_for("the recording", |app| app.loading.is_none());
    assert_eq!(other.press(Key::End, 1).player(), before);
    assert!(!other.shows("is not at"));
}

#[test]
fn a_bundle_opens_elsewhere_at_the_same_frame_with_its_note() {
    let (folder, map) = project();
    let elsewhere = tempfile::tempdir().unwrap();
    let bundle = elsewhere.path().join("bug.tileprobe-bundle");
    let mut window = Window::on(&map);
    window.type_into(Role::SpinButton, "Run speed", "50").step_holding(Key::D, 9).press(Key::Comma, 3);
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::B);
    window.settle();
    window.0.event(egui::Event::Text("It sticks here".to_owned()));
    window.click("Save the bundle…").type_into(Role::TextInput, "Path", &bundle.display().to_string());
    drop(folder);

    let other = Window::on(&bundle);
    assert_eq!((other.session().cursor(), other.player()), (6, window.player()));
    assert!(other.shows("It sticks here") && other.session().level().file.diagnostics.is_empty());
}

#[test]
fn a_script_goes_into_a_bundle_only_if_it_is_ticked() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = folder.path().join("bug.tileprobe-bundle");
    let mut window = Window::on("assets/demo/ridge/levels/summit.tscn");
    for is_ticked in [false, true] {
        window.0.key_press_modifiers(Modifiers::COMMAND, Key::B);
        window.settle();
        if is_ticked {
            window.click_containing("player.gd (source code)");
        }
        window.click("Save the bundle…").type_into(Role::TextInput, "Path", &bundle.display().to_string());
        let entries = archive::unpack(&std::fs::read(&bundle).unwrap(), Code::BadBundle).unwrap();
        assert_eq!(entries.keys().any(|name| name.ends_with("player.gd")), is_ticked);
    }
}

#[test]
fn a_gif_has_the_measured_range_in_real_time_and_the_cursor_goes_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("range.gif");
    let mut window = Window::on("gallery:corner");
    window.0.state_mut().apply(Command::Seek(70));
    window.0.state_mut().view.time.measured = Some((10, 22));
    window.save_as(Modifiers::SHIFT, Key::F12, &path).run_capture();
    assert_eq!(window.session().outputs().check(&path), Ok(()), "it is known as our own");

    let file = std::io::BufReader::new(std::fs::File::open(path).unwrap());
    let pictures = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let frames: Vec<u8> = pictures.iter().map(|picture| picture.buffer().get_pixel(0, 0)[0]).collect();
    assert_eq!(frames, [10, 12, 15, 17, 20, 22]);
    assert_eq!(pictures[0].delay().numer_denom_ms(), (40, 1));
    assert_eq!(pictures[5].buffer().get_pixel(700, 0).0, [0, 0, 255, 255], "what did not change is kept");
    assert_eq!(window.session().cursor(), 70);
}

#[test]
fn a_png_is_of_the_map_alone_and_never_replaces_the_levels_own_picture() {
    let (folder, map) = project();
    let mut window = Window::on(&map);
    assert!(
        window.save_as(Modifiers::NONE, Key::F12, &folder.path().join("sets/t.png")).shows("never written")
    );
    let size = egui_kittest::kittest::Queryable::get_by_label(&window.0, "Map").rect().size();
    let path = folder.path().join("view.png");
    window.save_as(Modifiers::NONE, Key::F12, &path).run_capture();
    assert_eq!(image::image_dimensions(path).unwrap(), (size.x as u32, size.y as u32));
}

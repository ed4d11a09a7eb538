//! The window. Panels read state and emit requests; [`app::App`] applies them once the pass is over.

mod actions;
mod app;
mod capture;
mod checks;
mod conflicts;
mod diagnoses;
mod dialogs;
mod dock;
mod document;
mod engines;
mod follower;
mod game;
mod game_dialog;
mod game_jump;
mod gamepad;
mod help;
mod jump_lab;
mod keyboard;
mod levels;
mod map;
mod menu;
mod note_dialog;
mod notices;
#[cfg(feature = "peers")]
pub(crate) mod offscreen;
mod outline;
mod overlay;
mod palette;
mod pane;
mod panels;
mod pass;
mod preferences;
mod slider;
mod system_dialog;
#[cfg(test)]
mod tests;
mod text_editor;
mod textures;
mod theme;
mod timeline;
mod view;
mod visit;
mod watcher;
mod widgets;

use std::path::PathBuf;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::project::{Options, PlayFolder, Shelf};

/// The longest that the window waits for frames before it draws again without them.
const PATIENCE: std::time::Duration = std::time::Duration::from_millis(12);

fn icon() -> egui::IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../../packaging/icon.png"))
        .expect("the icon is our own PNG")
}

pub(crate) fn open_window(file: Option<PathBuf>, options: Options) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("tileprobe")
        .with_app_id("tileprobe")
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([900.0, 560.0])
        .with_icon(icon())
        .with_drag_and_drop(true);
    // Dithering would speckle flat pixel art.
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let outcome = eframe::run_native(
        "tileprobe",
        native,
        Box::new(|context| {
            let shelf = Shelf::new(eframe::storage_dir("tileprobe").map(|folder| folder.join("unsaved")));
            let mut app = app::App::new(&context.egui_ctx, context.storage, shelf, file, options);
            app.patience = PATIENCE;
            app.plays = eframe::storage_dir("tileprobe").map(|folder| PlayFolder(folder.join("recordings")));
            app.gamepad = Some(gamepad::Gamepad::listen(&context.egui_ctx));
            let window = context.egui_ctx.clone();
            crate::process::interrupt::close_by(move || {
                window.send_viewport_cmd_to(egui::ViewportId::ROOT, egui::ViewportCommand::Close)
            });
            Ok(Box::new(app))
        }),
    );
    outcome.map_err(|error| {
        let remedy = match error {
            eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => "It needs a desktop: on Linux, start it from one with X11 or XWayland, use `ssh -X`, or install `xvfb` and use `xvfb-run`",
            _ => "It needs an OpenGL driver; on Debian, `libgl1-mesa-dri` gives a software one",
        };
        Diagnostic::new(Code::NoWindow, format!("cannot open the window. {remedy}. Every command, such as `check` and `run`, works without one.\nThe cause: {error}"))
    })
}

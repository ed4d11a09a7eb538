//! The engine core of tileprobe, a debugger for 2D platformer collision.
//!
//! Build with `default-features = false` to leave the window out. [`Level`] opens a level and
//! [`World`] steps bodies through it with the tile solver. Lengths are pixels, times are seconds, and y points down.
//!
//! ```
#![doc = include_str!("../examples/game.rs")]
//! ```

#![cfg_attr(
    not(feature = "gui"),
    allow(dead_code, unused_imports, reason = "only the window uses some of the core")
)]

mod cli;
mod diagnostic;
mod engine;
mod files;
mod finding;
mod fit;
mod frame;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod geom;
mod import;
mod judge;
mod jump;
mod level;
mod library;
mod lint;
mod live;
mod map;
mod physics;
mod process;
mod project;
mod scene;
mod search;
mod session;
mod sim;
mod source;
mod task;
#[cfg(test)]
mod testing;

#[cfg(feature = "gui")]
mod ui;
#[cfg(feature = "peers")]
#[doc(hidden)]
pub mod workloads;

pub use diagnostic::{Diagnostic, Severity};
pub use geom::Aabb;
pub use glam::Vec2;
pub use level::Level;
pub use physics::settings::{
    AxisOrder, BodyShape, Controller, DtPolicy, EdgeProbes, FarEdge, Solver, SpeedLimit,
};
pub use physics::{
    Anchor, Body, Collider, CollisionLayer, Happening, Keys, Kind, Pair, Settings, Terrain, World,
};

/// The `tileprobe` program. It is here for the binary alone, and is no part of the library's interface.
#[doc(hidden)]
pub fn program() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    return cli::run(ui::open_window);
    #[cfg(not(feature = "gui"))]
    cli::run(|_, _| {
        Err(Diagnostic::new(
            diagnostic::Code::NoWindow,
            "this build has no window; use a command such as `check` or `run`, or build with the `gui` feature",
        ))
    })
}

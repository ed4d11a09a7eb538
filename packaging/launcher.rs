//! Starts the `tileprobe` beside it with no console.
//!
//! A Windows program is either for the console or for the desktop. `tileprobe` must be the first, so that a shell waits for
//! its commands. Before Windows 11 24H2, a double-click on such a program always opens a console.

#![windows_subsystem = "windows"]

use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    let Err(cause) = run() else { return ExitCode::SUCCESS };
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("tileprobe")
        .set_description(cause)
        .show();
    ExitCode::FAILURE
}

fn run() -> Result<(), String> {
    let own_path = std::env::current_exe().map_err(|error| error.to_string())?;
    let program = own_path.with_file_name("tileprobe").with_extension(std::env::consts::EXE_EXTENSION);
    let mut command = Command::new(&program);
    command.args(std::env::args_os().skip(1)).stdin(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let output = command.output().map_err(|error| format!("Cannot start {}: {error}", program.display()))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

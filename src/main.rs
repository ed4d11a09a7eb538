//! The `tileprobe` program.

fn main() -> std::process::ExitCode {
    tileprobe::program()
}

//! The program as its users run it. One binary, so that the window's stack links once.

mod analysis;
mod commands;
mod docs;
mod documented_output;
mod export;
mod godot;
mod launchers;
mod library;
mod mistakes;
mod outputs;
mod own_game;
mod projects;
mod real_games;
mod real_maps;
mod recording;
mod sharing;
mod structure;

use std::path::Path;
use std::process::Command;

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

fn tileprobe(arguments: &[&str]) -> Outcome {
    tileprobe_with(arguments, &[])
}

/// It leaves the developer's own cache and preferences alone, where the system goes by these variables.
fn program() -> Command {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tileprobe"));
    program.envs(["XDG_CACHE_HOME", "XDG_CONFIG_HOME"].map(|name| (name, env!("CARGO_TARGET_TMPDIR"))));
    program
}

fn tileprobe_with(arguments: &[&str], environment: &[(&str, &str)]) -> Outcome {
    let output =
        program().args(arguments).envs(environment.iter().copied()).output().expect("the program runs");
    let text = |bytes| String::from_utf8(bytes).expect("it prints UTF-8");
    Outcome {
        status: output.status.code().expect("it is not killed"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Outcome {
    #[track_caller]
    fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.err);
        self
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeded().out).expect("it prints JSON")
    }

    /// One column of `run`'s output.
    fn column<T: std::str::FromStr>(&self, name: &str) -> Vec<T> {
        let mut rows = self.out.lines().map(|line| line.split(',').collect::<Vec<_>>());
        let index = rows
            .next()
            .and_then(|header| header.iter().position(|column| *column == name))
            .expect("the column is there");
        rows.map(|row| row[index].parse().ok().expect("the value parses")).collect()
    }
}

fn text(path: &Path) -> &str {
    path.to_str().expect("test paths are Unicode")
}

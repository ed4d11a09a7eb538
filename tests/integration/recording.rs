//! Recordings that hold a game's frames.

use std::path::Path;

use serde_json::{Value, json};

use crate::{text, tileprobe};

/// A person's play of `tests/games/godot/cases/dasher.tscn`, with one dash into its wall.
const STORED: &str = "tests/data/recording-v4-frames.tileprobe";

fn frame_of_the_embed(recording: &str) -> usize {
    let glitches: Vec<String> = tileprobe(&["run", recording]).column("glitch");
    glitches.iter().position(|glitch| glitch == "embed").expect("there is an embed") + 1
}

#[track_caller]
fn assert_names_the_dash(recording: &str) {
    let frame = tileprobe(&["frame", recording, &frame_of_the_embed(recording).to_string(), "--json"]);
    let frame: Value = serde_json::from_str(&frame.out).expect("it prints JSON");
    let last = frame["moves"].as_array().and_then(|moves| moves.last()).expect("there are moves");
    assert_eq!([&last["file"], &last["line"]], [&json!("cases/dasher_body.gd"), &json!(26)]);
    assert_eq!(last["by"][0].as_f64().map(f64::round), Some(22.0));
}

#[test]
fn it_opens_whole_with_no_game_and_no_map() {
    let folder = tempfile::tempdir().unwrap();
    let moved = folder.path().join("alone.tileprobe");
    std::fs::copy(STORED, &moved).unwrap();
    assert_names_the_dash(text(&moved));
    let states: Vec<String> = tileprobe(&["run", text(&moved), "--watch", "state"]).column("state");
    assert!(["run", "fly"].iter().all(|state| states.contains(&(*state).to_owned())));
}

#[test]
fn its_bundle_keeps_the_bug() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = folder.path().join("bug.tileprobe-bundle");
    tileprobe(&["bundle", STORED, "-o", text(&bundle)]).succeeded();
    assert_names_the_dash(text(&bundle));
}

#[test]
fn one_that_is_cut_or_damaged_opens_up_to_there_and_says_so() {
    let whole = std::fs::read_to_string(STORED).unwrap();
    let all: Vec<f64> = tileprobe(&["run", STORED]).column("x");
    let last_line = whole.rfind("\n    \"").unwrap();
    let mut flipped = whole.clone().into_bytes();
    flipped[last_line + 60] = if flipped[last_line + 60] == b'A' { b'B' } else { b'A' };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hurt.tileprobe");
    for (bytes, cause) in [(&whole.as_bytes()[..last_line + 60], "cut short"), (&flipped[..], "checksum")] {
        std::fs::write(&path, bytes).unwrap();
        let run = tileprobe(&["run", text(&path)]);
        let read: Vec<f64> = run.column("x");
        assert!(!read.is_empty() && read.len() < all.len() && all.starts_with(&read));
        assert!(
            run.err.contains(&format!("only up to frame {}", read.len())) && run.err.contains(cause),
            "{}",
            run.err
        );
    }
}

mod godot {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;
    use crate::godot::godot;
    use crate::program;

    const DASHER: &str = "tests/games/godot/cases/dasher.tscn";

    fn xdotool(words: &str) {
        assert!(Command::new("xdotool").args(words.split(' ')).status().expect("xdotool runs").success());
    }

    /// Runs at the wall and dashes until the breakpoint stops the game, and then kills the recorder outright.
    fn record_a_dash_into_the_wall(path: &Path) -> usize {
        let mut recorder = program()
            .args(["record", DASHER, "--godot", &godot(), "--break-on", "glitch", "-o", text(path)])
            .stderr(Stdio::piped())
            .spawn()
            .expect("the program runs");
        let said = BufReader::new(recorder.stderr.take().expect("it is piped"));
        let pause = std::thread::spawn(move || {
            let frame_in =
                |line: String| line.strip_prefix("Paused at frame ")?.split(',').next()?.parse().ok();
            said.lines().map_while(Result::ok).find_map(frame_in)
        });
        xdotool("search --sync --onlyvisible --name test.game windowfocus --sync");
        for _ in (0..100).take_while(|_| !pause.is_finished()) {
            xdotool("keydown Right sleep 0.5 keyup Right key Down sleep 0.2");
        }
        xdotool("sleep 1.5");
        recorder.kill().and_then(|()| recorder.wait()).expect("it can be killed");
        pause.join().ok().flatten().expect("the breakpoint stopped it")
    }

    #[test]
    #[ignore = "needs TILEPROBE_GODOT, a display and xdotool"]
    fn real_keys_are_recorded_replayed_explained_and_retuned() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("play.tileprobe");
        let paused_at = record_a_dash_into_the_wall(&path);
        let recording = text(&path);
        assert_eq!(frame_of_the_embed(recording), paused_at);
        assert_names_the_dash(recording);

        let recorded = tileprobe(&["run", recording]);
        let replayed = tileprobe(&["run", recording, "--godot", &godot()]);
        assert!(
            replayed.err.contains(&format!("replays all {paused_at} frames bit for bit")),
            "{}",
            replayed.err
        );
        assert!(replayed.err.contains("by cases/dasher_body.gd:26, called from cases/dasher_body.gd:22"));
        assert_eq!(replayed.out, recorded.out);

        let retuned = tileprobe(&["run", recording, "--godot", &godot(), "--set", "game.SPEED=30"]);
        let fastest = |run: &crate::Outcome| run.column::<f64>("vx").into_iter().fold(0.0, f64::max);
        assert_eq!([&recorded, &retuned].map(fastest), [120.0, 30.0]);
    }

    #[test]
    #[ignore = "needs TILEPROBE_GODOT"]
    fn a_recorded_bug_fails_check_until_it_is_mended() {
        let check = |more: &[&str]| tileprobe(&[&["check", STORED, "--godot", &godot()], more].concat());
        let broken = check(&[]);
        assert!(broken.status == 1 && broken.out.contains("cases/dasher_body.gd:26"), "{}", broken.out);
        check(&["--set", "game.DASH_PX=0"]).succeeded();
    }
}

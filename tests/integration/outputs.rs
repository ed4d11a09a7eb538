//! An output never replaces an input of the same command, or an earlier command's recordings.

#![expect(clippy::unwrap_used, reason = "a helper of a test may panic as the test does")]

use std::path::Path;

use crate::{text, tileprobe};

/// Each command has `INPUT` and `OUTPUT` for one file under two names.
fn each_command_refuses(other_name: impl Fn(&Path) -> std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let recording = folder.path().join("run.tileprobe");
    tileprobe(&["run", "demo:meadow", "--inputs", "5 right", "--save", text(&recording)]).succeeded();
    let recorded = std::fs::read_to_string(&recording).unwrap();
    let cases = [
        ("my.json", r#"{"settings": {"gravity": 500}}"#, "settings demo:meadow --settings INPUT -o OUTPUT"),
        ("more.json", "{}", "run demo:meadow --inputs 5 --settings INPUT --save OUTPUT"),
        ("moves.txt", "5 right", "run demo:meadow --inputs @INPUT --save OUTPUT"),
        ("export.json", "{}", "export demo:meadow --settings INPUT -o OUTPUT"),
        ("run.tileprobe", recorded.as_str(), "render INPUT -o OUTPUT"),
        ("tuned.tileprobe", recorded.as_str(), "settings INPUT -o OUTPUT"),
        ("reach.json", "{}", "reach demo:meadow --settings INPUT --to exit --save OUTPUT"),
    ];
    for (name, content, command) in cases {
        let input = folder.path().join(name);
        std::fs::write(&input, content).unwrap();
        let output = other_name(&input);
        let fill = |word: &str| word.replace("INPUT", text(&input)).replace("OUTPUT", text(&output));
        let words: Vec<String> = command.split(' ').map(fill).collect();
        let outcome = tileprobe(&words.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(outcome.status == 2 && outcome.err.contains("being read"), "{command}: {}", outcome.err);
        assert_eq!(std::fs::read_to_string(&input).unwrap(), content, "{command}");
    }
}

#[test]
fn an_input_is_spared_under_its_own_name() {
    each_command_refuses(|input| input.with_file_name(".").join(input.file_name().unwrap()));
}

#[test]
fn an_input_is_spared_in_another_letter_case() {
    each_command_refuses(|input| input.with_file_name(input.file_name().unwrap().to_ascii_uppercase()));
}

#[test]
fn an_input_is_spared_through_a_hard_link() {
    each_command_refuses(|input| {
        let link = input.with_extension("link");
        std::fs::hard_link(input, &link).unwrap();
        link
    });
}

#[cfg(unix)]
#[test]
fn an_input_is_spared_through_a_symbolic_link() {
    each_command_refuses(|input| {
        let link = input.with_extension("link");
        std::os::unix::fs::symlink(input, &link).unwrap();
        link
    });
}

#[test]
fn a_second_hunt_adds_to_the_first_ones_recordings() {
    let folder = tempfile::tempdir().unwrap();
    let hunt = |seed: &str| {
        let options = ["--preset", "classic", "--trials", "200", "--seed", seed];
        tileprobe(&[&["hunt", "demo:meadow", "--save", text(folder.path())], &options[..]].concat());
        let paths = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        paths
            .map(|path| (path.clone(), std::fs::read(path).unwrap()))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    let first = hunt("1");
    assert!(!first.is_empty());
    assert_eq!(hunt("1"), first, "the same findings are not saved twice");
    let second = hunt("2");
    assert!(second.len() > first.len());
    assert!(first.iter().all(|(path, bytes)| second[path] == *bytes));
}

#[test]
fn escape_codes_in_a_name_never_reach_the_terminal() {
    let name = "\u{1b}[31m\u{9b}2J.tmx";
    for arguments in [&["info", name][..], &["check", name], &["info", "demo:meadow", name]] {
        let outcome = tileprobe(arguments);
        let printed = outcome.out + &outcome.err;
        assert!(!printed.contains(['\u{1b}', '\u{9b}']) && printed.contains("2J.tmx"), "{printed:?}");
    }
}

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_kind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("enemy.gd");
    let write = |command: &str| {
        let words: Vec<&str> = command.split(' ').chain([text(&path)]).collect();
        tileprobe(&words)
    };
    let commands = [
        "settings demo:corner --format gdscript -o",
        "export demo:corner -o",
        "render demo:corner -o",
        "run demo:corner --save",
        "bundle assets/gallery/corner.tileprobe -o",
    ];
    let mut contents = Vec::new();
    for command in commands {
        std::fs::write(&path, "").unwrap();
        write(command).succeeded();
        write(command).succeeded();
        contents.push(std::fs::read(&path).unwrap());
    }
    contents.push([&contents[0][..], b"func _ready():\n\tpass\n"].concat());
    contents.push(b"extends Node\n".to_vec());
    contents.push(br#"{"name": "tileprobe-recording"}"#.to_vec());
    contents.push(std::fs::read("tests/games/block.png").unwrap());
    for (own, command) in commands.iter().enumerate() {
        for (_, content) in contents.iter().enumerate().filter(|(index, _)| *index != own) {
            std::fs::write(&path, content).unwrap();
            let outcome = write(command);
            assert!(outcome.status == 2 && outcome.err.contains("choose another name"), "{command}");
            assert!(std::fs::read(&path).unwrap() == *content, "{command}");
        }
    }
}

#[test]
fn constants_in_any_language_can_be_written_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("movement");
    for preset in ["godot", "phaser"] {
        for format in ["json", "rust", "cpp", "csharp", "gdscript", "lua", "javascript", "python", "unity"] {
            tileprobe(&[
                "settings",
                "demo:corner",
                "--preset",
                preset,
                "--format",
                format,
                "-o",
                text(&path),
            ])
            .succeeded();
        }
    }
}

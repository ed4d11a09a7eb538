//! What must stay true of the docs: their links lead somewhere, and their commands run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use crate::{program, text, tileprobe};

const OPTIONS_OF_A_GAME: [&str; 5] = ["--godot", "--live", "--love", "--python", "--browser"];

fn pages() -> Vec<PathBuf> {
    let files = ["docs", "src", "adapters"].into_iter().flat_map(walkdir::WalkDir::new).flatten();
    let files = files
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|end| end == "md"));
    files.chain(["README.md", "CHANGELOG.md"].map(PathBuf::from)).collect()
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).expect("it is text")
}

fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || *letter == '-').collect()
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    for page in pages() {
        for rest in read(&page).split("](").skip(1).filter(|rest| !rest.starts_with("http")) {
            let link = rest.split(')').next().unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{} links to {link}", page.display());
            let is_its_heading = |line: &str| line.starts_with('#') && anchor_of(line) == anchor;
            assert!(
                anchor.is_empty() || read(&target).lines().any(is_its_heading),
                "{} links to {link}",
                page.display()
            );
        }
    }
}

/// The arguments of each of our commands in one block, which may need what those before it wrote.
struct CommandBlock(Vec<Vec<String>>);

fn blocks() -> Vec<CommandBlock> {
    let mut blocks = Vec::new();
    for page in pages() {
        for block in read(&page).split("```sh\n").skip(1) {
            let lines = block
                .lines()
                .take_while(|line| *line != "```")
                .filter_map(|line| line.strip_prefix("tileprobe "));
            blocks.push(CommandBlock(
                lines.map(|line| shlex::split(line).expect("a shell can read it")).collect(),
            ));
        }
    }
    blocks
}

/// It goes on until a person closes it.
fn opens_a_window(arguments: &[String]) -> bool {
    arguments[0] == "record" || tileprobe(&["help", &arguments[0]]).status != 0
}

fn copy(from: impl AsRef<Path>, to: &Path) {
    for found in
        walkdir::WalkDir::new(&from).into_iter().flatten().filter(|found| found.file_type().is_file())
    {
        let within = found.path().strip_prefix(&from).expect("it was found there");
        let target = to.join(if within.as_os_str().is_empty() { found.file_name().as_ref() } else { within });
        fs::create_dir_all(target.parent().expect("it is in a folder")).expect("it is made");
        fs::copy(found.path(), target).expect("it is copied");
    }
}

/// A folder with each file that the docs speak of.
fn readers_folder(engines: Option<&Path>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let at = |name: &str| folder.path().join(name);
    for art in fs::read_dir("assets/demo").expect("it is there").flatten().map(|found| found.path()) {
        if art.extension().is_some_and(|end| end == "png" || end == "tsj") {
            copy(art, folder.path());
        }
    }
    fs::copy("assets/demo/meadow.tmj", at("level.tmj")).expect("it is copied");
    fs::copy("assets/demo/caverns.ldtk", at("world.ldtk")).expect("it is copied");
    copy("assets/demo/mill", &at("levels/mill"));
    for shared in
        ["terrain.tsj", "terrain.png", "props.tsj", "props.png", "sky.png", "mountains.png", "forest.png"]
    {
        copy(at(shared), &at("levels"));
    }
    copy("assets/demo/ridge", &at("game"));
    fs::remove_file(at("game/levels/summit.tscn")).expect("it was copied");
    let log = tileprobe(&["run", "demo:meadow", "--keys", "--inputs", "30 right; 14 right jump; 40 right"]);
    fs::write(at("log.csv"), log.succeeded().out).expect("it is written");
    if let Some(engines) = engines {
        for (own, place) in [("love", "love-game"), ("pygame", "pygame-game"), ("phaser", "dist")] {
            copy(Path::new("tests/games/unedited").join(own), &at(place));
            copy("tests/games/unedited/level.tmj", &at(place));
            copy("tests/games/block.png", &at(place));
        }
        copy(engines.join("node_modules/phaser/dist/phaser.js"), &at("dist"));
    }
    folder
}

impl CommandBlock {
    fn needs_a_game_or_a_display(&self) -> bool {
        let has_a_game = self.0.iter().flatten().any(|word| OPTIONS_OF_A_GAME.contains(&word.as_str()));
        has_a_game || self.0.iter().any(|arguments| opens_a_window(arguments))
    }

    fn run(&self, engines: Option<&Path>) {
        let folder = readers_folder(engines);
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let search_path =
            engines.map(|engines| engines.join("bin")).into_iter().chain(std::env::split_paths(&usual));
        let search_path = std::env::join_paths(search_path).expect("they came from one");
        for arguments in &self.0 {
            let mut command = program();
            command.args(arguments).current_dir(folder.path()).env("PATH", &search_path);
            command.env("XDG_DATA_HOME", folder.path().join(".data")).stdout(Stdio::null());
            let said = folder.path().join(".said");
            let mut running =
                command.stderr(fs::File::create(&said).expect("it is made")).spawn().expect("it starts");
            if opens_a_window(arguments) {
                close_once_it_is_up(running.id(), arguments, folder.path());
            }
            let status = running.wait().expect("it was started").code();
            assert!(
                matches!(status, Some(0 | 1 | 130)),
                "{arguments:?} ended with {status:?}: {}",
                read(&said)
            );
        }
    }
}

/// Our window's title names a file only once that has opened.
fn close_once_it_is_up(process: u32, arguments: &[String], folder: &Path) {
    let process = process.to_string();
    let run = |words: &[&str]| {
        std::process::Command::new(words[0]).args(&words[1..]).output().expect("it runs").status
    };
    let recording = arguments.iter().skip_while(|word| *word != "-o").nth(1).map(|name| folder.join(name));
    let is_up = || match &recording {
        Some(recording) => tileprobe(&["run", text(recording)]).out.lines().count() > 120,
        None => run(&[
            "xdotool",
            "search",
            "--all",
            "--onlyvisible",
            "--pid",
            &process,
            "--name",
            ".+ tileprobe$",
        ])
        .success(),
    };
    let has_come_up = (0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(300));
        is_up()
    });
    run(&["kill", "-INT", &process]);
    assert!(has_come_up, "{arguments:?} opened nothing: {}", read(&folder.join(".said")));
}

#[test]
fn every_command_in_the_docs_runs() {
    let plain: Vec<CommandBlock> =
        blocks().into_iter().filter(|block| !block.needs_a_game_or_a_display()).collect();
    assert!(plain.iter().flat_map(|block| &block.0).count() >= 10);
    for block in plain {
        block.run(None);
    }
}

mod launchers {
    #[test]
    #[ignore = "needs TILEPROBE_ENGINES"]
    fn every_command_that_needs_a_game_or_a_display_runs() {
        let engines = crate::launchers::engines();
        for block in super::blocks().into_iter().filter(super::CommandBlock::needs_a_game_or_a_display) {
            block.run(Some(&engines));
        }
    }
}

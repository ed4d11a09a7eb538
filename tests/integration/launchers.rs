//! Unedited games on the real LÖVE, pygame and Phaser. `TILEPROBE_ENGINES` is a folder that `.ci/engines` has set up.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{Outcome, program, text, tileprobe};

const PAST_THE_TITLE: &str = "5; 1 key:Enter";
const TO_THE_WALL: &str = "100 right";

#[derive(Clone, Copy, PartialEq)]
enum GameKind {
    Love,
    Pygame,
    Phaser3,
    Phaser4,
}

const KINDS: [GameKind; 4] = [GameKind::Love, GameKind::Pygame, GameKind::Phaser3, GameKind::Phaser4];

/// A copy of one, which a test may change.
struct UneditedGame {
    kind: GameKind,
    folder: tempfile::TempDir,
}

pub(crate) fn engines() -> PathBuf {
    std::env::var_os("TILEPROBE_ENGINES").expect("TILEPROBE_ENGINES is set").into()
}

impl UneditedGame {
    fn of(kind: GameKind) -> Self {
        let games = Path::new("tests/games/unedited");
        let (own, library) = match kind {
            GameKind::Love => ("love", None),
            GameKind::Pygame => ("pygame", None),
            GameKind::Phaser3 => ("phaser", Some("phaser")),
            GameKind::Phaser4 => ("phaser", Some("phaser4")),
        };
        let library = library.map(|name| engines().join("node_modules").join(name).join("dist/phaser.js"));
        let scripts = games.join(own).read_dir().expect("it is there").flatten().map(|found| found.path());
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        for file in scripts.chain([games.join("level.tmj"), games.join("../block.png")]).chain(library) {
            std::fs::copy(&file, folder.path().join(file.file_name().unwrap_or_default()))
                .expect("it is copied");
        }
        Self { kind, folder }
    }

    fn script(&self) -> &'static str {
        match self.kind {
            GameKind::Love => "main.lua",
            GameKind::Pygame => "main.py",
            GameKind::Phaser3 | GameKind::Phaser4 => "game.js",
        }
    }

    fn source(&self) -> String {
        std::fs::read_to_string(self.folder.path().join(self.script())).expect("it is text")
    }

    fn line_with(&self, words: &str) -> usize {
        self.source().lines().position(|line| line.contains(words)).expect("it has that") + 1
    }

    fn rewrite(&self, source: String) {
        std::fs::write(self.folder.path().join(self.script()), source).expect("it is written");
    }

    fn option(&self) -> [String; 2] {
        match self.kind {
            GameKind::Love => ["--love", "love"].map(String::from),
            GameKind::Pygame => ["--python", text(&engines().join("bin/python"))].map(String::from),
            GameKind::Phaser3 | GameKind::Phaser4 => ["--browser", "chromium"].map(String::from),
        }
    }

    fn on(&self, path: &Path, command: &str, more: &[&str]) -> Outcome {
        let [option, program] = self.option();
        tileprobe(&[&[command, text(path), &option, &program], more].concat())
    }

    fn play(&self, command: &str, more: &[&str]) -> Outcome {
        self.on(self.folder.path(), command, &[&["--start", PAST_THE_TITLE], more].concat())
    }

    fn files(&self) -> Vec<PathBuf> {
        self.folder.path().read_dir().expect("it is there").flatten().map(|found| found.path()).collect()
    }
}

fn json_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{}", outcome.err))
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_game_teaches_its_map_and_is_measured_truly() {
    for game in KINDS.map(UneditedGame::of) {
        let files = game.files();
        let fit = json_of(&game.play("fit", &["--json"]));
        let rules = json!([
            {"kind": "one_way", "layer": "B"},
            {"kind": "solid", "layer": "A"},
            {"kind": "not_solid", "layer": "walls"},
        ]);
        assert_eq!(fit["rules"], rules);
        assert_eq!(
            [&fit["game"]["size"], &fit["game"]["resets_exactly"]],
            [&json!([12.0, 14.0]), &json!(true)]
        );
        let gravity = fit["measured"]["gravity"].as_f64();
        assert!(gravity.is_some_and(|gravity| (gravity - 900.0).abs() < 30.0), "{fit}");
        assert_eq!(game.files(), files);

        let settings = json!({"version": 1, "rules": rules}).to_string();
        std::fs::write(game.folder.path().join("tileprobe.json"), settings).expect("it is written");
        let taught = game.play("fit", &[]).succeeded();
        assert!(taught.err.contains("just the ground that its files show"), "{}", taught.err);
    }
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_search_finds_the_coin_and_the_error_with_its_line() {
    for game in KINDS.map(UneditedGame::of) {
        let reach = game.play("reach", &["--json", "--budget", "4000", "--no-advice"]).json();
        let targets = reach["targets"].as_array().expect("it is a list");
        assert_eq!(
            Vec::from_iter(targets.iter().map(|own| (&own["kind"], &own["found"]))),
            [(&json!("pickup"), &json!(true))]
        );

        let hunt = json_of(&game.play("hunt", &["--json", "--trials", "20", "--budget", "4000"]));
        let findings = hunt["findings"].as_array().expect("it is a list");
        let error =
            findings.iter().find(|own| own["code"] == "script-error").unwrap_or_else(|| panic!("{hunt}"));
        assert_eq!(error["script"], json!({"file": game.script(), "line": game.line_with("planted error")}));
    }
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_line_is_named_and_a_number_is_retuned() {
    for (game, dart) in [(GameKind::Love, "player:setX("), (GameKind::Pygame, "+= DART_PX")] {
        let game = UneditedGame::of(game);
        let saved = game.folder.path().join("dart.tileprobe");
        let run = game.play("run", &["--inputs", &format!("{TO_THE_WALL}; 1 key:X"), "--save", text(&saved)]);
        assert_eq!(
            run.column::<String>("glitch").iter().position(|own| own == "embed"),
            Some(100),
            "{}",
            run.err
        );
        let frame = json_of(&tileprobe(&["frame", text(&saved), "101", "--json"]));
        let moves = frame["moves"].as_array().expect("it is a list");
        let long =
            moves.iter().find(|own| own["by"][0].as_f64().is_some_and(|by| by > 9.0)).expect("it darted");
        assert_eq!([&long["file"], &long["line"]], [&json!(game.script()), &json!(game.line_with(dart))]);

        let retuned = game.on(&saved, "run", &["--set", "game.DART_PX=1"]).succeeded();
        game.rewrite(game.source().replace("DART_PX = 10", "DART_PX = 1"));
        assert_eq!(retuned.column::<f32>("x"), game.on(&saved, "run", &[]).column::<f32>("x"));
        assert!(retuned.column::<String>("glitch").iter().all(String::is_empty));
    }
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_wall_of_sprites_snags_a_jump_and_a_layer_of_tiles_does_not() {
    let game = UneditedGame::of(GameKind::Phaser3);
    let glitches = || {
        game.play("run", &["--inputs", "35 left; 1 left jump; 20 left"]).column::<String>("glitch").concat()
    };
    assert_eq!(glitches(), "");
    let sprites = r#"this.physics.add.staticGroup(map.getLayer("A").data.flat().filter((tile) => tile.index > 0)
        .map((tile) => this.add.image(tile.pixelX + 8, tile.pixelY + 8, "blocks")))"#;
    game.rewrite(game.source().replace(r#"map.createLayer("A", blocks).setCollision(1)"#, sprites));
    assert!(glitches().starts_with("snag"));
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn what_phaser_lets_a_body_pass_is_no_embed_and_its_page_begins_afresh() {
    let habits = r#"
        if (document.cookie) throw new Error("a cookie has outlived its life");
        document.cookie = "visits=1; path=/";
        this.sound.context.resume();
        const gate = this.physics.add.staticImage(60, 137, "blocks").setCollisionCategory(2);
        this.hero.setCollidesWith([1]);
        this.physics.add.collider(this.hero, gate);
        this.hero.body.checkCollision.up = false;
        this.physics.add.collider(this.hero, this.physics.add.staticImage(38, 110, "blocks"));
        this.keys ="#;
    for game in [GameKind::Phaser3, GameKind::Phaser4].map(UneditedGame::of) {
        game.rewrite(game.source().replace("this.keys =", habits));
        let farthest = |inputs: &str, axis: &str, sign: f32| {
            let run = game.play("run", &["--inputs", inputs]).succeeded();
            assert_eq!(run.column::<String>("glitch").concat(), "", "{}", run.err);
            run.column::<f32>(axis).iter().map(|place| place * sign).fold(f32::MIN, f32::max) * sign
        };
        assert!(farthest("25 right", "x", 1.0) > 70.0);
        assert!(farthest("5; 1 jump; 30", "y", -1.0) < 90.0);
    }
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn pygame_keeps_its_own_promises_and_deletes_no_real_file() {
    let game = UneditedGame::of(GameKind::Pygame);
    let real = tempfile::NamedTempFile::new().expect("there is a temporary file");
    let habits = format!(
        r#"import asyncio, os
assert pygame.draw.rect(window, "red", (10, 20, 30, 40)) == (10, 20, 30, 40)
pygame.Sound(buffer=bytes(8)).play()
Path("new").write_text("abc")
os.replace("new", "kept")
assert (Path("new").exists(), Path("kept").exists(), os.path.getsize("kept")) == (False, True, 3)
os.remove({real:?})
assert not os.path.exists({real:?})
asyncio.run(asyncio.sleep(0.05))
clock = pygame.time.Clock()
clock.tick(50)
pygame.time.set_timer(pygame.USEREVENT, 10)
began = pygame.time.get_ticks()
for _ in range(3):
    pygame.time.delay(10)
    clock.tick(50)
    for _ in range(3):
        pygame.event.pump()
assert (pygame.time.get_ticks() - began, len(pygame.event.get(pygame.USEREVENT)) > 3) == (60, True)
pygame.time.set_timer(pygame.USEREVENT, 0)
clock.tick(60)
while not any("#,
        real = text(real.path())
    );
    game.rewrite(game.source().replace("while not any(", &habits));
    let start = ["--start", "10; 1 key:Enter", "--inputs", "10 right"];
    let run = game.on(game.folder.path(), "run", &start).succeeded();
    assert_eq!(run.column::<f32>("x").last(), Some(&52.0));
    assert!(real.path().exists());
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_love_game_may_filter_its_contacts_pace_itself_and_switch_modules_off() {
    let game = UneditedGame::of(GameKind::Love);
    let conf = "function love.conf(t) t.modules.system = false t.modules.math = false end";
    std::fs::write(game.folder.path().join("conf.lua"), conf).expect("it is written");
    let filter = r#"box("static", 60, 120, 8, 24):setUserData("gate")
        world:setContactFilter(function(a, b) return a:getUserData() ~= "gate" and b:getUserData() ~= "gate" end)
        world:setCallbacks("#;
    let paced = "function love.update() love.timer.sleep(1 / 30 - 0.001)";
    game.rewrite(
        game.source().replace("world:setCallbacks(", filter).replace("function love.update()", paced),
    );
    let run = game.play("run", &["--inputs", "15 right"]).succeeded();
    assert_eq!(run.column::<f32>("x").last().map(|x| x.round()), Some(87.0));
    assert_eq!(run.column::<String>("glitch").concat(), "");
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_love_loop_that_asks_for_events_at_each_fixed_step_has_the_rate_of_that_step() {
    let game = UneditedGame::of(GameKind::Love);
    let own_loop = "
function love.run()
  if love.load then love.load() end
  local owed = 0
  return function()
    owed = owed + love.timer.step()
    while owed >= 0.025 do
      owed = owed - 0.025
      love.event.pump()
      for name, a, b, c in love.event.poll() do love.handlers[name](a, b, c) end
      love.update(0.025)
    end
  end
end";
    game.rewrite(game.source() + own_loop);
    let run = game.play("run", &["--inputs", "1"]).succeeded();
    assert!(run.err.contains("at 40 Hz"), "{}", run.err);
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_pygame_script_may_load_from_the_folder_above_as_its_working_folder() {
    let game = UneditedGame::of(GameKind::Pygame);
    let [code, levels] = ["code", "levels"].map(|name| game.folder.path().join(name));
    game.rewrite(game.source().replace("level.tmj", "./levels/level.tmj"));
    for (name, folder) in [("main.py", &code), ("level.tmj", &levels)] {
        std::fs::create_dir(folder).expect("it is made");
        std::fs::rename(game.folder.path().join(name), folder.join(name)).expect("it is moved");
    }
    let options = ["--start", PAST_THE_TITLE, "--inputs", "10 right"];
    let run = game.on(&code.join("main.py"), "run", &options).succeeded();
    assert_eq!(run.column::<f32>("x").last(), Some(&52.0));
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_jump_is_tried_once_the_player_has_stopped_bouncing_and_is_else_called_a_guess() {
    let game = UneditedGame::of(GameKind::Phaser3);
    // The first releases of Phaser 3 have a loader with no `update`.
    let habits = r#"this.hero.setY(60).setBounce(0.5);
        this.load.update = undefined;
        fetch("level.tmj");
        this.keys ="#;
    let source = game.source().replace("this.keys =", habits).replace("SPACE", "UP");
    game.rewrite(source.clone());
    let run = game.play("run", &["--inputs", "1"]).succeeded();
    assert!(run.err.contains("jump is Up"), "{}", run.err);

    game.rewrite(source.replace("UP.isDown", "false"));
    let run = game.play("run", &["--inputs", "1"]).succeeded();
    assert!(run.err.contains("though no key lifted the player"), "{}", run.err);
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_game_with_no_level_file_is_retuned_without_a_fault_and_bundled() {
    let game = UneditedGame::of(GameKind::Pygame);
    let [level, cells, saved, bundle] = ["level.tmj", "cells", "run.tileprobe", "run.tileprobe-bundle"]
        .map(|name| game.folder.path().join(name));
    std::fs::rename(level, cells).expect("it is renamed");
    game.rewrite(game.source().replace("level.tmj", "cells"));
    let run = game.play("run", &["--inputs", "20 right", "--save", text(&saved)]).succeeded();
    let retuned = game.on(&saved, "run", &["--set", "game.RUN_SPEED=1"]).succeeded();
    assert_eq!(retuned.column::<f32>("x").last(), Some(&52.0));

    tileprobe(&["bundle", text(&saved), "-o", text(&bundle)]).succeeded();
    std::fs::remove_file(game.folder.path().join("main.py")).expect("it is removed");
    assert_eq!(tileprobe(&["run", text(&bundle)]).succeeded().out, run.out);
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn a_game_reaches_no_server_unless_it_is_allowed_to() {
    for game in [GameKind::Love, GameKind::Pygame, GameKind::Phaser3].map(UneditedGame::of) {
        let server = TcpListener::bind("127.0.0.1:0").expect("there is a port");
        server.set_nonblocking(true).expect("it can be polled");
        let port = server.local_addr().expect("it is bound").port();
        let call = match game.kind {
            GameKind::Love => format!("pcall(require('socket').connect, '127.0.0.1', {port})"),
            GameKind::Pygame => format!(
                "import socket\ntry: socket.create_connection(('127.0.0.1', {port}))\nexcept OSError: pass"
            ),
            _ => format!(
                "new WebSocket('ws://127.0.0.1:{port}'); navigator.sendBeacon('http://127.0.0.1:{port}');"
            ),
        };
        game.rewrite(format!("{call}\n{}", game.source()));
        game.play("run", &["--inputs", "5"]).succeeded();
        assert!(server.accept().is_err());
        game.play("run", &["--inputs", "5", "--allow-network"]).succeeded();
        assert!(server.accept().is_ok());
    }
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES"]
fn what_is_missing_is_named_in_a_line() {
    let refusal = |game: &UneditedGame, outcome: Outcome, words: &str| {
        assert!(outcome.status == 2 && outcome.err.contains(words), "{}: {}", game.script(), outcome.err);
    };
    let game = UneditedGame::of(GameKind::Pygame);
    refusal(&game, game.on(game.folder.path(), "info", &[]), "get past its menu with --start");
    refusal(
        &game,
        tileprobe(&["info", text(game.folder.path()), "--python", "no-such-python"]),
        "install Python",
    );
    game.rewrite(format!("import no_such_module\n{}", game.source()));
    refusal(&game, game.play("info", &[]), "it needs the module no_such_module");

    let game = UneditedGame::of(GameKind::Phaser3);
    let page = r#"<script src="https://cdn.invalid/phaser.js"></script>"#;
    std::fs::write(game.folder.path().join("index.html"), page).expect("it is written");
    refusal(&game, game.play("info", &[]), "its page needs https://cdn.invalid/phaser.js");
}

fn xdotool(words: &str) {
    let status = Command::new("timeout").args(["30", "xdotool"]).args(words.split(' ')).status();
    assert!(status.expect("xdotool runs").success(), "{words}");
}

#[test]
#[ignore = "needs TILEPROBE_ENGINES, a display and xdotool"]
fn a_persons_play_from_the_title_replays_bit_for_bit() {
    for game in [GameKind::Love, GameKind::Pygame, GameKind::Phaser3].map(UneditedGame::of) {
        // That finds the player, whose name in the LÖVE game says nothing.
        game.play("info", &[]).succeeded();
        let path = game.folder.path().join("play.tileprobe");
        let mut command = program();
        command.args(["record", text(game.folder.path()), "-o", text(&path)]).args(game.option());
        let mut recorder =
            command.args(["--break-on", "error"]).stderr(Stdio::piped()).spawn().expect("the program runs");
        let said = BufReader::new(recorder.stderr.take().expect("it is piped"));
        let pause = std::thread::spawn(move || {
            said.lines().map_while(Result::ok).any(|line| line.contains("script-error"))
        });
        while !path.exists() && !pause.is_finished() {
            xdotool("sleep 0.2");
        }
        // With no window manager, keys go to the window under the pointer.
        xdotool("mousemove --polar 0 0");
        for _ in (0..30).take_while(|_| !pause.is_finished()) {
            xdotool(
                "key Return sleep 0.5 keydown Right keydown space sleep 0.6 keyup space keyup Right keydown q sleep 0.3 keyup q sleep 0.5",
            );
        }
        xdotool("sleep 1.2");
        recorder.kill().and_then(|()| recorder.wait()).expect("it can be killed");
        assert!(pause.join().is_ok_and(|has_paused| has_paused), "{}", game.script());

        let recorded = tileprobe(&["run", text(&path)]);
        assert!(recorded.column::<f32>("x").iter().any(|x| *x > 40.0), "{}", recorded.err);
        let replayed = game.on(&path, "run", &[]);
        assert_eq!(replayed.out, recorded.out, "{}", replayed.err);
    }
}

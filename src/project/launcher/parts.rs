//! The launchers' own files, each with its name.

macro_rules! parts {
    ($folder:literal: $($name:literal)+) => {
        &[$(($name, include_str!(concat!("../../../adapters/", $folder, "/", $name)))),+]
    };
}

pub(super) type LauncherParts = &'static [(&'static str, &'static str)];

pub(super) const LOVE: LauncherParts = parts! {
    "love": "bodies.lua" "box2d.lua" "bump.lua" "conf.lua" "driver.lua" "forking.lua" "headless.lua" "inputs.lua"
    "json.lua" "moves.lua" "order.lua" "person.lua" "scripts.lua" "stage.lua" "start.lua" "teller.lua"
    "things.lua"
};

pub(super) const PYGAME: LauncherParts = parts! {
    "tileprobe_pygame": "__init__.py" "bodies.py" "channel.py" "clock.py" "driver.py" "inputs.py" "moves.py" "probes.py"
    "sandbox.py" "saves.py" "scripts.py" "stage.py" "start.py" "teller.py" "world.py"
};

pub(super) const BROWSER: LauncherParts = parts! {
    "browser": "arcade.js" "bodies.js" "driver.js" "graphics.js" "index.html" "inputs.js" "person.js"
    "stage.js" "teller.js" "things.js" "tiles.js"
};

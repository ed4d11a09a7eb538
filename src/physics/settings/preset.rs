//! Named bundles of settings.

use super::{Group, Overrides, SETTINGS, Setting, Settings, Solver};
use crate::diagnostic::{Code, Diagnostic, Result, unknown_word};
use crate::physics::Choice;
use crate::physics::settings::key;

pub(crate) struct Preset {
    pub name: &'static str,
    pub help: &'static str,
    /// What it puts back to the plain default first, so that nothing of the last preset is left behind.
    resets: fn(&Setting) -> bool,
    values: &'static str,
}

fn is_assist(setting: &Setting) -> bool {
    setting.group == Group::Assists
}

fn is_a_platform_fault(setting: &Setting) -> bool {
    [key::crush, key::ride_down, key::ride_up, key::platform_sweep].contains(&setting.key)
}

fn is_of_a_controller(setting: &Setting) -> bool {
    [key::controller, key::keys_act, key::jump_on, key::gravity_acts].contains(&setting.key)
}

fn is_of_the_classic_rule(setting: &Setting) -> bool {
    const OTHERS: [&str; 7] =
        [key::run_speed, key::jump_speed, key::friction, key::mass, key::solver, key::keys_act, key::jump_on];
    setting.group == Group::World
        || OTHERS.contains(&setting.key)
        || (setting.group == Group::Switches && setting.key != key::anchor_drift)
}

/// The three feels are made for 16 px tiles.
pub(crate) static PRESETS: [Preset; 9] = [
    Preset {
        name: "classic",
        help: "Every value of the classic rule, its controller included.",
        resets: is_of_the_classic_rule,
        values: "controller=classic respawn=false",
    },
    Preset {
        name: "robust",
        help: "The switches that mend the classic rule's faults, and those of platforms.",
        resets: is_a_platform_fault,
        values: "axis_order=x-then-y edge_probes=every-cell sweep=true speed_limit=before-move dt_policy=substep far_edge=exact",
    },
    Preset {
        name: "tight",
        help: "Quick to start and stop, with a short, forgiving jump.",
        resets: is_assist,
        values: "controller=platformer gravity=1800 max_speed=600 run_speed=150 jump_speed=260 ground_acceleration=2000 ground_braking=2400 \
                 air_acceleration=1400 air_braking=1400 jump_hold_time=0.2 apex_gravity=0.5 apex_speed=80 max_fall_speed=320 coyote_time=0.1 \
                 jump_buffer=0.1 corner_correction=5 wall_slide_speed=80 wall_jump_speed=220",
    },
    Preset {
        name: "floaty",
        help: "Low gravity, a long hang, drift in the air and a second jump.",
        resets: is_assist,
        values: "controller=platformer gravity=520 max_speed=500 run_speed=110 jump_speed=280 ground_acceleration=500 ground_braking=400 \
                 air_acceleration=260 air_braking=80 jump_cut=0.6 apex_gravity=0.5 apex_speed=50 max_fall_speed=190 coyote_time=0.15 \
                 jump_buffer=0.15 air_jumps=1",
    },
    Preset {
        name: "heavy",
        help: "Slow to get going, committed in the air, and quick to fall.",
        resets: is_assist,
        values: "controller=platformer gravity=1500 max_speed=800 run_speed=130 jump_speed=490 ground_acceleration=320 ground_braking=450 \
                 air_acceleration=140 air_braking=40 jump_cut=0.75 fall_gravity=1.7 max_fall_speed=700 coyote_time=0.05 jump_buffer=0.05",
    },
    Preset {
        name: "godot",
        help: "Godot 4's move_and_slide, under the editor's CharacterBody2D template.",
        resets: is_of_a_controller,
        values: "solver=godot gravity_acts=airborne friction=0 max_speed=1e9 dt_cap=1e9 dt_policy=substep respawn=false",
    },
    Preset {
        name: "phaser",
        help: "Phaser 3's Arcade physics against tiles, under the controller of its first tutorial.",
        resets: is_of_a_controller,
        values: "solver=phaser keys_act=next-frame jump_on=hold friction=0 max_speed=10000 dt_cap=1e9 dt_policy=substep respawn=false",
    },
    Preset {
        name: "bump",
        help: "bump.lua's swept boxes, with the slide response.",
        resets: is_of_a_controller,
        values: "solver=bump friction=0 max_speed=1e9 dt_cap=1e9 dt_policy=substep respawn=false",
    },
    Preset {
        name: "pixel",
        help: "Whole-pixel actors with a remainder, as in Celeste and macroquad.",
        resets: is_of_a_controller,
        values: "solver=pixel gravity_acts=airborne stop_when_blocked=true friction=0 max_speed=1e9 dt_cap=1e9 dt_policy=substep respawn=false",
    },
];

impl Preset {
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let unknown = || {
            Diagnostic::new(
                Code::BadSetting,
                unknown_word("preset", name, PRESETS.iter().map(|preset| preset.name)),
            )
        };
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }

    /// Whether it is named for the engine that it chooses.
    pub(crate) fn is_an_engine(&self) -> bool {
        Solver::WORDS.contains(&self.name)
    }

    pub(crate) fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        for setting in SETTINGS.iter().filter(|setting| (self.resets)(setting)) {
            overrides.set(setting, Some(setting.get(&Settings::default())));
        }
        for (key, value) in self.values.split_whitespace().filter_map(|pair| pair.split_once('=')) {
            overrides.parse(key, value).expect("a test reads every preset");
        }
        overrides
    }
}

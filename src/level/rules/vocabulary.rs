//! The words with which level authors and engines name things. `names::mentions` says how they match.

use super::names::{is_only, mentions};

pub(super) const SOLID_PROPERTIES: &[&str] = &[
    "solid",
    "collides",
    "collidable",
    "collision",
    "collider",
    "blocked",
    "collide",
    "issolid",
    "blocking",
    "collisions",
    "iscollidable",
    "hascollision",
    "cancollide",
    "impassable",
    "collideable",
];
/// Each says, by being true, that a thing does not block.
pub(super) const OPEN_PROPERTIES: &[&str] =
    &["nocollide", "nocollision", "passable", "background", "istrigger"];
pub(super) const ONE_WAY_PROPERTIES: &[&str] = &[
    "unisolid",
    "oneway",
    "isoneway",
    "onewayplatform",
    "semisolid",
    "jumpthrough",
    "jumpthru",
    "isonewayplatform",
    "passthrough",
    "dropthrough",
    "toponly",
];
/// These are also said of things that do not block at all.
pub(super) const WEAK_ONE_WAY_PROPERTIES: &[&str] = &["floating", "platform", "isplatform"];
pub(super) const LADDER_PROPERTIES: &[&str] = &["ladder", "isladder", "climbable"];
pub(super) const HAZARD_PROPERTIES: &[&str] = &[
    "hazard",
    "ishazard",
    "spike",
    "spikes",
    "isspike",
    "islethal",
    "lethal",
    "deadly",
    "isdeadly",
    "kills",
    "danger",
    "dangerous",
    "harmful",
];
/// Values of a collision property that mean that there is none.
pub(super) const OPEN_VALUES: &[&str] = &[
    "empty",
    "air",
    "nothing",
    "passable",
    "open",
    "decoration",
    "background",
    "trigger",
    "sensor",
    "nocollision",
];

/// The more specific first.
pub(super) const SPAWN_NAMES: &[&str] = &[
    "player",
    "mainplayer",
    "hero",
    "playerstart",
    "playerspawn",
    "playerspawnpoint",
    "player1",
    "spawnplayer",
    "playerposition",
    "playerpos",
    "spawnpoint",
    "spawn",
    "startpoint",
    "startposition",
    "start",
];

pub(super) const BACK_WORDS: &[&str] = &[
    "background*",
    "backdrop",
    "bg",
    "back",
    "behind",
    "below",
    "parallax",
    "sky",
    "cloud",
    "deco*",
    "scenery",
    "detail",
    "shading",
    "shadow",
    "light",
    "fond",
    "fondo",
    "fundo",
    "sfondo",
    "hintergrund",
];
pub(super) const FRONT_WORDS: &[&str] = &["foreground*", "fg", "front", "above", "overlay"];
/// Too weak to bar a layer from colliding, but enough to prefer another.
pub(super) const ORNAMENT_WORDS: &[&str] = &[
    "prop",
    "tree",
    "bush",
    "plant",
    "flower",
    "foliage",
    "vegetation",
    "leaves",
    "ambient*",
    "misc",
    "sign",
    "graphic",
    "art",
];
pub(super) const MAIN_WORDS: &[&str] =
    &["main", "level", "world", "map", "layout", "base", "stage", "game", "foreground", "fg", "mid*", "land"];

pub(super) const COLLISION_WORDS: &[&str] = &[
    "collision*",
    "collid*",
    "solid",
    "blocked",
    "blocker",
    "physics",
    "hitbox",
    "colision*",
    "colisao",
    "colisão",
    "colisión",
    "colisoes",
    "colisões",
    "kollision*",
];
/// In some games they block, and in others they kill.
pub(super) const OBSTACLE_WORDS: &[&str] = &["obstacle", "obstaculo"];
/// These name terrain, but may be only its art.
pub(super) const TERRAIN_WORDS: &[&str] = &[
    "ground",
    "platform",
    "wall",
    "terrain",
    "floor",
    "brick",
    "pipe",
    "slope",
    "block",
    "ramp",
    "plataforma",
    "plateforme",
    "suelo",
    "chao",
    "chão",
    "boden",
    "pared",
    "parede",
    "muro",
    "bloco",
    "bloque",
    "terreno",
    "pendiente",
    "rampa",
];
/// What ground is made of. They count only as the name of a plain value.
pub(super) const MATERIAL_WORDS: &[&str] = &[
    "dirt", "stone", "rock", "earth", "soil", "grass", "sand", "snow", "ice", "metal", "steel", "wood",
    "concrete", "mud", "cave", "ceiling", "land",
];
pub(super) const FLUID_WORDS: &[&str] = &["water", "liquid", "fog", "wind", "rain"];
pub(in crate::level) const LEDGE_WORDS: &[&str] =
    &["platform", "platforma", "plataforma", "plateforme", "ledge", "bridge", "float*"];
pub(super) const BOUNDARY_WORDS: &[&str] = &["bound", "boundary", "boundaries", "maplimit"];
/// An object whose class or name ends in one of these is a piece of the ground.
pub(super) const SOLID_NOUNS: &[&str] =
    &["solid", "wall", "collision", "collider", "ground", "floor", "block", "blocker", "brick"];
pub(super) const NOT_COLLIDING_WORDS: &[&str] =
    &["nocollision*", "nocollide*", "noncollid*", "nonsolid", "passable"];
pub(super) const IMPASSABLE_WORDS: &[&str] = &["impassable", "nonpassable", "unpassable", "notpassable"];
pub(in crate::level) const CRATE_WORDS: &[&str] = &["crate", "barrel", "pushable", "dynamic"];
/// Whether one of these blocks depends on the state of the game.
pub(super) const GATE_WORDS: &[&str] = &["barrier", "gate"];

/// A layer with one of these is for something other than the player.
pub(in crate::level) const OTHERS_WORDS: &[&str] =
    &["enemy", "enemies", "npc", "camera", "navigation", "pathfinding"];
/// With one of these, `ground` and `platform` say what is watched, and not what blocks.
pub(super) const WATCHING_WORDS: &[&str] = &["sensor", "trigger", "limit", "spawn*", "checkpoint"];
pub(super) const PATH_WORDS: &[&str] = &["patrol*", "path", "route", "waypoint", "movement"];

pub(super) const LADDER_WORDS: &[&str] =
    &["ladder*", "climbable*", "escalera", "escada", "echelle", "leiter", "leitern"];
pub(super) const ONE_WAY_WORDS: &[&str] =
    &["oneway*", "unisolid", "semisolid*", "jumpthr*", "passthr*", "dropthr*", "fallthr*"];
pub(in crate::level) const CREATURE_WORDS: &[&str] = &["mob", "monster", "boss", "robot", "zombie", "slime"];
pub(in crate::level) const MOVER_WORDS: &[&str] =
    &["moving*", "mover", "lift", "elevator", "movil", "movel", "móvil", "móvel"];
pub(in crate::level) const SPRING_WORDS: &[&str] =
    &["spring", "springboard", "bouncer", "bouncepad", "trampoline", "jumppad", "launchpad"];
pub(in crate::level) const CONVEYOR_WORDS: &[&str] = &["conveyor*", "treadmill"];
pub(in crate::level) const TELEPORT_WORDS: &[&str] = &["teleport", "teleporter", "warp"];
/// These lead somewhere if they name a place, and are otherwise exits.
pub(in crate::level) const DOOR_WORDS: &[&str] = &["door", "doorway", "portal"];
const HAZARD_WORDS: &[&str] = &[
    "lava*",
    "spike*",
    "hazard*",
    "death*",
    "kill*",
    "donttouch",
    "danger*",
    "deadly",
    "lethal",
    "deadzone",
    "damag*",
    "dmg",
    "sawblade",
];
const HAZARDS_ALONE: &[&str] = &[
    "dead", "trap", "saw", "fire", "thorn", "spear", "acid", "abyss", "chasm", "pit", "void", "hurt", "mort",
    "morte", "muerte", "pincho", "espinho",
];
const PICKUP_WORDS: &[&str] = &[
    "coin",
    "gem",
    "pickup",
    "collectible",
    "collectable",
    "item",
    "fruit",
    "cherry",
    "diamond",
    "key",
    "star",
    "powerup",
    "heart",
];
const EXIT_WORDS: &[&str] = &["exit", "goal", "win", "finish", "door", "portal", "nextlevel", "levelend"];
const EXITS_ALONE: &[&str] = &["end", "flag", "victory", "fin", "endlevel", "levelchanger", "nextlvl"];
/// With one of these, a name is of something that is about a key or an exit, and is none.
const ABOUT_WORDS: &[&str] = &[
    "prompt", "sign", "text", "help", "hint", "label", "tip", "message", "tutorial", "icon", "counter",
    "sound", "path", "switch", "lever", "entry", "entrance",
];
/// These add nothing to the word beside them.
const FILLERS: &[&str] =
    &["zone", "area", "layer", "object", "tile", "trigger", "point", "entity", "level", "line"];

pub(super) fn names_a_hazard(name: &str) -> bool {
    names_one_of(name, HAZARD_WORDS) || is_only(name, HAZARDS_ALONE, FILLERS)
}

pub(super) fn names_a_spawn(name: &str) -> bool {
    is_only(name, SPAWN_NAMES, &["zone", "area", "object", "tile", "point", "entity"])
}

pub(super) fn names_a_pickup(name: &str) -> bool {
    names_one_of(name, PICKUP_WORDS)
}

pub(super) fn names_an_exit(name: &str) -> bool {
    names_one_of(name, EXIT_WORDS) || is_only(name, EXITS_ALONE, FILLERS)
}

fn names_one_of(name: &str, vocabulary: &[&str]) -> bool {
    mentions(name, vocabulary) && !mentions(name, ABOUT_WORDS)
}

//! What a level's own files say of its physics.

use std::fmt;
use std::path::PathBuf;

/// How far an editor's files say what collides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Marking {
    /// Not at all, so names and properties are the only evidence.
    #[default]
    Convention,
    /// Layers of plain values stand apart from the art, and the game gives each value its meaning.
    Values,
    /// The editor is the engine's own. Tiles and objects have the properties in [`fact`].
    Physics,
}

/// The properties by which an importer passes on what its engine knows.
pub(crate) mod fact {
    pub(crate) const PREFIX: &str = "physics:";
    /// It has a shape that stops the player.
    pub(crate) const BLOCKS: &str = "physics:blocks";
    /// The side that it stops the player from: `top`, `bottom`, `left` or `right`.
    pub(crate) const ONE_WAY: &str = "physics:one_way";
    /// It notices the player, and never blocks.
    pub(crate) const AREA: &str = "physics:area";
    pub(crate) const PLAYER: &str = "physics:player";
    /// A free body with a script of its own, as an enemy is.
    pub(crate) const ACTOR: &str = "physics:actor";
}

/// A setting's value, and the line that gives it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StatedSetting {
    pub key: &'static str,
    /// As `--set` takes it.
    pub value: String,
    pub citation: Citation,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Citation {
    pub file: PathBuf,
    /// `None` where the file is silent, and so the engine's default holds.
    pub line: Option<usize>,
    /// What that file calls it.
    pub name: String,
}

/// ``player.gd, line 4: `SPEED` ``.
impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.file_name().unwrap_or_default().to_string_lossy();
        let name = crate::diagnostic::quoted(&self.name);
        match self.line {
            Some(line) => write!(f, "{file}, line {line}: {name}"),
            None => write!(f, "{file}: the default {name}"),
        }
    }
}

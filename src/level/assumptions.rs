//! What a model of a level takes for granted, where the user has not said.

use super::{Level, Measured};
use crate::diagnostic::{Code, Severity, counted, listed, short};
use crate::engine;
use crate::physics::Settings;
use crate::physics::settings::{Overrides, SETTINGS, key};

const MOVEMENT: [&str; 3] = [key::gravity, key::run_speed, key::jump_speed];
const BODY_SIZE: [&str; 2] = [key::body_width, key::body_height];

impl Level {
    /// Whether neither its files nor the user have said which engine the game uses.
    pub(crate) fn has_no_engine(&self, chosen: &Overrides) -> bool {
        let mut switches = engine::switches(self.settings_with(chosen).solver);
        let has_a_switch = switches.any(|switch| chosen.get(switch).is_some());
        self.file.map.engine_preset.is_none() && !chosen.has_any(&[key::solver]) && !has_a_switch
    }

    /// Each as a clause. `chosen` are the user's own settings.
    pub(crate) fn assumptions(&self, chosen: &Overrides) -> Vec<String> {
        let settings = self.settings_with(chosen);
        let mut clauses = Vec::new();
        if self.has_no_engine(chosen) {
            clauses.push("no engine is chosen".to_owned());
        }
        match &self.file.measured {
            Some(measured) if measured.is_followed => return self.unmodelled(&settings, &Measured::MOVES),
            Some(_) => clauses.push(Measured::UNFOLLOWED.to_owned()),
            None => {}
        }
        let mut defaults = Vec::new();
        let mut inferred = Vec::new();
        for setting in
            SETTINGS.iter().filter(|setting| chosen.get(setting).is_none() && !self.is_measured(setting))
        {
            let is_stated = self.stated.get(setting).is_some();
            let assignment = || format!("{}={}", setting.key, short(setting.number_in(&settings)));
            if MOVEMENT.contains(&setting.key) && is_stated {
                inferred.push(assignment());
            } else if MOVEMENT.contains(&setting.key) || (BODY_SIZE.contains(&setting.key) && !is_stated) {
                defaults.push(assignment());
            }
        }
        if !defaults.is_empty() {
            clauses.push(format!("your game's own numbers are not set, so it uses {}", listed(&defaults)));
        }
        if !inferred.is_empty() {
            clauses.push(format!("{} came from reading the project, not from running it", listed(&inferred)));
        }
        clauses.extend(self.unmodelled(&settings, &[]));
        clauses
    }

    /// What the game seems to have and the model lacks, whatever its numbers. `known_moves` have been measured.
    pub(crate) fn unmodelled(&self, settings: &Settings, known_moves: &[&str]) -> Vec<String> {
        let remarks = self.diagnostics_of_the_files(settings, known_moves);
        let unread = remarks
            .iter()
            .filter(|remark| matches!(remark.kind, Code::UnreadMovement | Code::UnmodelledPhysics));
        let mut clauses: Vec<String> = unread
            .map(|remark| match remark.unread_move {
                Some(unread) => {
                    format!("the player seems to have {}, and {} is not set", unread.name(), unread.setting())
                }
                None => remark.message.clone(),
            })
            .collect();
        let is_a_mechanism =
            |code| matches!(code, Code::UnreadMechanism | Code::GuessedMechanism | Code::BrokenLink);
        let mechanisms = remarks.iter().filter(|remark| is_a_mechanism(remark.kind)).count();
        if mechanisms > 0 {
            clauses.push(format!(
                "the model does not know the workings of {}",
                counted(mechanisms, "mechanism")
            ));
        }
        clauses.extend(self.doubts_about_collision());
        clauses
    }

    pub(crate) fn doubts_about_collision(&self) -> Vec<String> {
        let has = |code: Code| {
            self.diagnostics.iter().any(|remark| remark.kind == code && remark.severity > Severity::Note)
        };
        let doubts = [
            (Code::UnsupportedScale, "Godot does not collide with a shape where it is drawn"),
            (Code::ScriptedCollision, "a script changes what collides"),
        ];
        let clauses = doubts.into_iter().filter(|(code, _)| has(*code)).map(|(_, clause)| clause);
        self.is_to_be_confirmed()
            .then_some("what collides was guessed")
            .into_iter()
            .chain(clauses)
            .map(str::to_owned)
            .collect()
    }
}

//! Which of a game's bodies is the player: the one that answers to the keys.

use std::collections::BTreeMap;

use glam::Vec2;

use super::hands::StepInput;
use super::pool::Greeted;
use super::protocol::{self, ListedBody, ResetRequest};
use crate::diagnostic::{Code, Diagnostic, Result};

/// A game may hold its player still for a title card or a countdown.
const WAITS_S: [f32; 3] = [0.7, 3.0, 10.0];
const PRESS_S: f32 = 0.3;
const LEAST_MOVE_PX: f32 = 1.5;

/// For each of our keys, those that it is usually on, and the way that the player then goes.
const TRIALS: [(&str, &[&str], Vec2); 3] = [
    ("right", &["key:Right", "key:D"], Vec2::X),
    ("left", &["key:Left", "key:A"], Vec2::NEG_X),
    ("jump", &["key:Space", "key:Up", "key:W", "key:Z"], Vec2::NEG_Y),
];

impl Greeted {
    /// By the name that the game has for it.
    pub(crate) fn find_the_player(&self) -> Result<String> {
        for wait_s in WAITS_S {
            let idle = self.bodies_after(wait_s, Vec::new())?;
            let mut answers = vec![Vec::new(); idle.len()];
            for (key, usual, way) in TRIALS {
                let chosen = self.launch.chosen_keys.get(key).map(|chosen| vec![chosen.clone()]);
                let held = chosen.unwrap_or_else(|| usual.iter().map(ToString::to_string).collect());
                let pressed = self.bodies_after(wait_s, held)?;
                let places: BTreeMap<&str, Vec2> =
                    pressed.iter().map(|body| (&*body.name, body.at)).collect();
                for (body, answers) in idle.iter().zip(&mut answers) {
                    let gain_px = places.get(&*body.name).map_or(0.0, |at| (*at - body.at).dot(way));
                    answers.extend((gain_px > LEAST_MOVE_PX).then_some(gain_px));
                }
            }
            // A camera or an enemy may follow the player, but lags behind it.
            let merit = |(body, answers): &(&ListedBody, &Vec<f32>)| {
                let is_named = ["player", "hero"].iter().any(|word| body.name.to_lowercase().contains(word));
                (answers.len().min(2), body.collides, is_named, answers.iter().sum::<f32>().round() as i64)
            };
            let answering = idle.iter().zip(&answers).filter(|(_, answers)| !answers.is_empty());
            if let Some((body, _)) = answering.rev().max_by_key(merit) {
                return Ok(body.name.clone());
            }
        }
        let message = "no body in your game answers to the arrows, to A and D or to Space; record your play from its title, get past its menu with --start, such as '30; 1 key:Enter' or '30; 3 click:400,300', or name its keys with --key";
        Err(Diagnostic::new(Code::GameUnmoved, message))
    }

    fn bodies_after(&self, wait_s: f32, held: Vec<String>) -> Result<Vec<ListedBody>> {
        let fresh = self.greeting.one_life.then(|| Self::by(self.launch.clone())).transpose()?;
        let Self { connection, launch, greeting } = fresh.as_ref().unwrap_or(self);
        let step = |seconds: f32, keys| {
            let input = StepInput { keys, ..StepInput::default() };
            protocol::step((seconds * greeting.rate) as usize, 1.0 / greeting.rate, input, None, true)
        };
        let requests =
            [protocol::line(&ResetRequest::default()), step(wait_s, Vec::new()), step(PRESS_S, held)];
        connection.send(requests.concat() + protocol::BODIES);
        for request in ["`reset`", "`step`", "`step`"] {
            connection.receive(request, launch.patience)?;
        }
        let reply = connection.receive("`bodies`", launch.patience)?;
        protocol::bodies(&reply).map_err(|(code, deed)| connection.failure(code, &deed))
    }
}

//! What holding a trace against a level showed, in sentences and findings.

use super::TraceReport;
use crate::diagnostic::{Basis, Code, Diagnostic, short, short_pair};
use crate::finding::Finding;
use crate::judge::Diagnosis;
use crate::judge::Episode;
use crate::judge::GlitchLog;
use crate::judge::cure::what_happened;
use crate::judge::diagnose;
use crate::physics::settings::key;

use crate::physics::{Anchor, Choice, GlitchKind};
use crate::sim::Run;

impl TraceReport {
    /// Where the simulation has the same glitch, its cause and cure are the game's too.
    pub(crate) fn diagnose(&self, game: &Run, episode: &Episode) -> Diagnosis {
        let explaining = self
            .explaining
            .as_ref()
            .filter(|explaining| explaining.agrees.get(episode.first - 1) == Some(&true));
        let shared = explaining.map(|explaining| &*explaining.run).and_then(|run| {
            let log = GlitchLog::of(run);
            let is_the_same = |other: &&Episode| {
                other.glitch.kind == episode.glitch.kind
                    && (other.first..=other.last).contains(&episode.first)
            };
            Some(diagnose(run, log.episodes(), log.episodes().iter().find(is_the_same)?))
        });
        let cause = match (shared, episode.glitch.kind) {
            (Some(Diagnosis { cause, cures, .. }), _) => match cures.first() {
                Some(cure) => format!("{cause} In the simulation, {} mends it.", cure.label),
                None => cause,
            },
            (None, GlitchKind::Tunnel | GlitchKind::Pop) => {
                "If the game moved the body on purpose, log `teleport` as 1 in that row.".to_owned()
            }
            (None, _) if self.trace.has_keys => {
                "The simulation does not do the same here, so it cannot name the cause.".to_owned()
            }
            (None, _) => "With the keys in the log, the simulation could name the cause.".to_owned(),
        };
        Diagnosis::of(what_happened(game, &episode.glitch), cause)
    }

    /// How the game and the simulation first differ, as a sentence.
    pub(crate) fn difference(&self, game: &Run) -> Option<String> {
        Some(difference_at(game, self.simulation.as_deref()?, self.first_difference?, self.epsilon_px))
    }

    /// Where the recognised engine parts from the game, beyond the first difference.
    fn later_differences(&self, game: &Run) -> Vec<(usize, String)> {
        let is_recognised = self.fit.as_ref().is_some_and(|fit| fit.is_recognised);
        if !is_recognised {
            return Vec::new();
        }
        let Some(explaining) = self.explaining.as_ref() else { return Vec::new() };
        let is_simulated = self.uses_the_fit;
        let lead =
            if is_simulated { "they part again" } else { "with the settings that fit, they part here" };
        let told = |frame: &usize| {
            (
                *frame,
                format!("{lead}: {}", difference_at(game, &explaining.run, *frame, explaining.epsilon_px)),
            )
        };
        explaining.partings.iter().skip(usize::from(is_simulated)).map(told).collect()
    }

    /// What the best fit does, as a sentence.
    pub(crate) fn advice(&self) -> String {
        let Some(fit) = &self.fit else { return String::new() };
        if let Some(likelier) = self.likelier_options {
            return format!(
                "the body hardly ever stands on this map's ground; read the log with {}",
                likelier.flags()
            );
        }
        let engine = fit.engine_in_words();
        let clock =
            if self.trace.has_no_clock() { "; if the game's frames vary in length, log `dt`" } else { "" };
        let frame = self.logged_frame(fit.matched_frames);
        match (fit.is_recognised, self.uses_the_fit) {
            (true, false) if fit.matched_frames == self.frames() => format!("with {}, every frame matches", fit.changes),
            (true, false) => format!("with {}, they match up to frame {frame}, and again after it", fit.changes),
            (true, true) => "they match again after it; here the game did something that is not modelled, such as a dash or a knock-back, or the model is not quite its engine".to_owned(),
            (false, _) => format!("no engine that is modelled follows this log; the closest is {engine}, up to frame {frame}, and the log itself shows {}{clock}", fit.measured),
        }
    }

    /// What was recognised, and what of it is open, in sentences.
    pub(crate) fn recognition(&self) -> Vec<String> {
        let Some(fit) = self.fit.as_ref().filter(|fit| fit.is_recognised) else { return Vec::new() };
        let mut sentences = vec![format!("It moves as {} does.", fit.engine_in_words())];
        if !self.options.is_point_given && self.options.point != Anchor::TopLeft {
            sentences.push(format!("The logged point is the body's {}.", self.options.point.word()));
        }
        if fit.is_rough {
            sentences.push("The log's positions or frame times are coarsely rounded, so another engine or other numbers may be the game's. Log more decimals to be sure.".to_owned());
        }
        if fit.may_be_centred {
            sentences
                .push("If the logged point is the body's centre, the body is twice this size.".to_owned());
        }
        if fit.unpinned.contains(&key::rate) {
            sentences
                .push("The log has no clock, so gravity and speeds hold only at this frame rate.".to_owned());
        }
        if !fit.rivals.is_empty() {
            sentences
                .push(format!("In this log it cannot be told from the preset {}.", fit.rivals.join(" or ")));
        }
        if !fit.unpinned.is_empty() {
            sentences.push(format!("The log does not pin down {}.", fit.unpinned.join(", ")));
        }
        sentences
    }

    fn basis_of_the_simulation(&self) -> Basis {
        match &self.fit {
            Some(fit) if fit.is_recognised => Basis::Settings,
            _ => Basis::Guess(vec!["no engine that is modelled follows this log".to_owned()]),
        }
    }

    /// In order of frame.
    pub(crate) fn findings(&self, game: &Run) -> Vec<Finding> {
        /// Naming a cause takes replays, and a log that is read wrongly has a glitch in every row.
        const MOST_EXPLAINED: usize = 50;
        let finding = |frame: usize, diagnostic: Diagnostic| Finding {
            frame: Some(self.logged_frame(frame)),
            basis: Some(if diagnostic.kind == Code::Divergence {
                self.basis_of_the_simulation()
            } else {
                Basis::Game
            }),
            ..diagnostic
                .in_file(&self.trace.path)
                .in_place(self.place_of(frame))
                .at(game.bodies(frame)[0].position)
                .into()
        };
        let log = GlitchLog::of(game);
        let glitches = log.episodes().iter().enumerate().map(|(index, episode)| {
            let message = match (index < MOST_EXPLAINED).then(|| self.diagnose(game, episode)) {
                Some(Diagnosis { what, cause, .. }) => format!("{what} {cause}"),
                None => what_happened(game, &episode.glitch),
            };
            finding(episode.first, Diagnostic::new(episode.glitch.kind.code(), message))
        });
        let parting = self.first_difference.zip(self.difference(game)).map(|(frame, message)| Finding {
            remedy: Some(self.advice()),
            ..finding(frame, Diagnostic::new(Code::Divergence, message))
        });
        let later = self
            .later_differences(game)
            .into_iter()
            .map(|(frame, message)| finding(frame, Diagnostic::new(Code::Divergence, message)));
        let mut findings: Vec<Finding> = parting.into_iter().chain(later).chain(glitches).collect();
        findings.sort_by_key(|finding| finding.frame);
        findings
    }
}

fn difference_at(game: &Run, simulation: &Run, frame: usize, epsilon_px: f32) -> String {
    let [logged, simulated] = [game, simulation].map(|run| run.bodies(frame)[0].position);
    format!(
        "the game is at {} and the simulation at {}, which differ by {} px where {} is allowed",
        short_pair(logged),
        short_pair(simulated),
        short((logged - simulated).abs().max_element()),
        short(epsilon_px),
    )
}

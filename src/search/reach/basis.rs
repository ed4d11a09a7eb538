//! What a search's verdicts rest on, and how far they may be stated as fact.

use super::{Proof, Reach, Verdict};
use crate::diagnostic::Basis;

impl Reach {
    pub(crate) fn basis_of(&self, verdict: &Verdict) -> Basis {
        match verdict.route().map(|route| route.proof) {
            Some(Proof::UsersGame | Proof::UsersGameAfterRepair) => Basis::Game,
            Some(Proof::ModelAlone) => {
                Basis::Guess(vec!["your game did not follow the model's route".to_owned()])
            }
            Some(Proof::OwnEngine) | None => self.arena.basis.clone(),
        }
    }

    /// That of its least certain verdict.
    pub(crate) fn basis(&self) -> Basis {
        let doubt = |basis: &Basis| (basis.is_a_guess(), *basis != Basis::Game);
        let bases = self.goals.iter().map(|(_, verdict)| self.basis_of(verdict));
        bases.max_by_key(doubt).unwrap_or_else(|| self.arena.basis.clone())
    }

    pub(crate) fn words_for(&self, verdict: &Verdict) -> String {
        let claims_nothing = *verdict == Verdict::OutOfBudget
            || verdict.route().is_some_and(|route| route.proof == Proof::ModelAlone);
        if claims_nothing { verdict.in_words() } else { self.basis_of(verdict).hedged(&verdict.in_words()) }
    }
}

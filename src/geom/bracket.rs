//! Bisection.

/// Two whole numbers, in either order, between which something begins to work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bracket {
    pub fails_at: u32,
    pub works_at: u32,
}

impl Bracket {
    pub(crate) fn width(self) -> u32 {
        self.works_at.abs_diff(self.fails_at)
    }

    /// The number to try next; `None` once the two are neighbours.
    pub(crate) fn middle(self) -> Option<u32> {
        (self.width() > 1).then(|| self.fails_at.midpoint(self.works_at))
    }

    /// Whether trying this number would narrow it.
    pub(crate) fn holds(self, number: u32) -> bool {
        self.fails_at.min(self.works_at) < number && number < self.fails_at.max(self.works_at)
    }

    pub(crate) fn narrow(&mut self, tried: u32, works: bool) {
        if works {
            self.works_at = tried;
        } else {
            self.fails_at = tried;
        }
    }

    /// The number that works and is nearest to those that fail.
    pub(crate) fn bisect<E>(mut self, mut works: impl FnMut(u32) -> Result<bool, E>) -> Result<u32, E> {
        while let Some(middle) = self.middle() {
            self.narrow(middle, works(middle)?);
        }
        Ok(self.works_at)
    }
}

#[cfg(test)]
mod tests {
    use super::Bracket;

    #[test]
    fn it_finds_the_turn_from_either_side() {
        let from_below = Bracket { fails_at: 0, works_at: 100 }.bisect(|number| Ok::<_, ()>(number >= 37));
        let from_above = Bracket { fails_at: 100, works_at: 0 }.bisect(|number| Ok::<_, ()>(number <= 37));
        assert_eq!([from_below, from_above], [Ok(37); 2]);
    }
}

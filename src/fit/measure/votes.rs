//! Many noisy readings of one number, and the number that most of them agree on.

#[derive(Clone, Copy, Debug)]
pub(in crate::fit) struct Estimate {
    pub value: f64,
    /// How far off it may be.
    pub doubt: f64,
}

impl Estimate {
    pub(super) fn agrees_with(self, other: Self) -> bool {
        (self.value - other.value).abs() <= self.doubt + other.doubt + 1e-3 * self.value.abs()
    }

    /// People choose round numbers, so this is the one with the fewest digits that it could be.
    pub(in crate::fit) fn roundest(self) -> f64 {
        let reach = self.doubt + 1e-4 * self.value.abs();
        (1..=6)
            .map(|digits| to_digits(self.value, digits))
            .find(|round| (round - self.value).abs() <= reach)
            .unwrap_or(self.value)
    }
}

pub(in crate::fit) fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The few values that the readings gather around, the most supported first. Each reading has a weight.
pub(super) fn gathered(mut readings: Vec<(Estimate, f64)>) -> Vec<Estimate> {
    const MOST_VALUES: usize = 3;
    const MOST_READINGS: usize = 400;
    readings.retain(|(reading, _)| reading.value.is_finite() && reading.doubt.is_finite());
    readings.truncate(MOST_READINGS);
    let mut values = Vec::new();
    while values.len() < MOST_VALUES {
        // Of two that have equal support, the sharper.
        let support = |center: &Estimate| -> f64 {
            let near = readings.iter().filter(|(other, _)| {
                other.agrees_with(Estimate { doubt: center.doubt.min(other.doubt), ..*center })
            });
            near.map(|(_, weight)| weight).sum()
        };
        let ranked = readings.iter().map(|(reading, _)| (support(reading), *reading));
        let Some((_, center)) =
            ranked.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.doubt.total_cmp(&a.1.doubt)))
        else {
            break;
        };
        let near: Vec<Estimate> = readings
            .iter()
            .map(|(reading, _)| *reading)
            .filter(|reading| reading.agrees_with(center))
            .collect();
        let sharpness = |reading: &Estimate| 1.0 / reading.doubt.max(1e-9).powi(2);
        let total: f64 = near.iter().map(sharpness).sum();
        let value = near.iter().map(|reading| reading.value * sharpness(reading)).sum::<f64>() / total;
        values.push(Estimate { value, doubt: (1.0 / total).sqrt() });
        readings.retain(|(reading, _)| !reading.agrees_with(center));
    }
    values
}

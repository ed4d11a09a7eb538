//! Numbers and names as they stand in a message.

use glam::Vec2;

/// Says that `word` is not one of `known`, and which it is nearest to.
pub(crate) fn unknown_word<'a>(noun: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lower = word.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&lower, &name) + strsim::normalized_damerau_levenshtein(&lower, &name)
    };
    match known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("unknown {noun} {}; the nearest is `{nearest}`", quoted(word)),
        None => format!("unknown {noun} {}", quoted(word)),
    }
}

/// Text from a user's file, made safe and short enough for one line of a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;
    let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// `1 cell`, `2 cells`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// `a, b and c`.
pub(crate) fn listed(things: &[String]) -> String {
    match things {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => things.concat(),
    }
}

/// A number for a sentence: at most three decimals, and no trailing zeros.
pub(crate) fn short(value: f32) -> String {
    let text = format!("{value:.3}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

pub(crate) fn short_pair(value: Vec2) -> String {
    format!("({}, {})", short(value.x), short(value.y))
}

/// `12×14 px`.
pub(crate) fn short_size(size: Vec2) -> String {
    format!("{}×{} px", short(size.x), short(size.y))
}

/// Control characters are spelt as JSON spells them, so that a terminal shows them and does not obey them.
pub(crate) fn escaped(text: &str, allowed: &[char]) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !allowed.contains(&c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

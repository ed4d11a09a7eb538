//! Names as level authors write them. They match without regard to case, spaces, `_` or `-`.

use crate::map::Properties;
use crate::map::PropertyValue;

const SHORTEST_COMPOUND: usize = 6;

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, ' ' | '_' | '-')).flat_map(char::to_lowercase)
}

pub(crate) fn plain(name: &str) -> String {
    letters(name).collect()
}

pub(crate) fn same(a: &str, b: &str) -> bool {
    // A level asks this millions of times, and nearly always of ASCII names that differ in their first letters.
    if let ([first, ..], [other, ..]) = (a.as_bytes(), b.as_bytes())
        && first.is_ascii_alphabetic()
        && other.is_ascii_alphabetic()
        && !first.eq_ignore_ascii_case(other)
    {
        return false;
    }
    let bytes = |name| {
        str::bytes(name)
            .filter(|byte| !matches!(byte, b' ' | b'_' | b'-'))
            .map(|byte| byte.to_ascii_lowercase())
    };
    if a.is_ascii() && b.is_ascii() { bytes(a).eq(bytes(b)) } else { letters(a).eq(letters(b)) }
}

/// `physics.solid` is also the member `solid` of the class-valued property `physics`.
pub(crate) fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a PropertyValue> {
    let named = |name: &str| properties.iter().find(|(key, _)| same(key, name)).map(|(_, value)| value);
    named(name).or_else(|| {
        let (owner, member) = name.split_once('.')?;
        match named(owner)? {
            PropertyValue::Class(members) => property(members, member),
            _ => None,
        }
    })
}

/// Each property, with the members of a class-valued one in its place and under their dotted names.
pub(crate) fn flattened(properties: &Properties) -> Vec<(String, &PropertyValue)> {
    let mut all = Vec::new();
    for (name, value) in properties {
        match value {
            PropertyValue::Class(members) => {
                all.extend(
                    flattened(members).into_iter().map(|(member, value)| (format!("{name}.{member}"), value)),
                );
            }
            _ => all.push((name.clone(), value)),
        }
    }
    all
}

/// The plain name without an engine's prefix or an owner: `nez:isSlope` is `isslope`.
pub(crate) fn unqualified(name: &str) -> String {
    plain(last_part(name))
}

fn last_part(name: &str) -> &str {
    name.bytes().rposition(|byte| matches!(byte, b':' | b'.' | b'/')).map_or(name, |at| &name[at + 1..])
}

/// The property of this name under any prefix or owner.
pub(crate) fn property_anywhere<'a>(properties: &'a Properties, name: &str) -> Option<&'a PropertyValue> {
    property(properties, name).or_else(|| under_any_owner(properties, name))
}

fn under_any_owner<'a>(properties: &'a Properties, name: &str) -> Option<&'a PropertyValue> {
    properties.iter().find_map(|(key, value)| match value {
        PropertyValue::Class(members) => under_any_owner(members, name),
        _ => same(last_part(key), name).then_some(value),
    })
}

/// The lower-case words of a name: `killZone_2` is `kill` and `zone`. Whole words keep `skill` from meaning `kill`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut last = ' ';
    for c in name.chars().filter(|c| *c != '\'').chain([' ']) {
        let begins_another = !c.is_alphabetic() || (c.is_uppercase() && last.is_lowercase());
        if begins_another && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if c.is_ascii_alphabetic() {
            word.push(c.to_ascii_lowercase());
        } else if c.is_alphabetic() {
            word.extend(c.to_lowercase());
        }
        last = c;
    }
    words
}

/// A name that is cut up once, to be looked for in many vocabularies.
pub(crate) struct NameWords {
    /// Each word, and all of them joined.
    words: Vec<String>,
    pairs: Vec<String>,
}

impl NameWords {
    pub(crate) fn of(name: &str) -> Self {
        let mut words = words(name);
        let pairs = words.windows(2).map(|pair| pair.concat()).collect();
        if words.len() > 1 {
            words.push(words.concat());
        }
        Self { words, pairs }
    }

    /// Whether one word, two in a row or the whole name is in `vocabulary`. A plural counts, and an entry that ends
    /// in `*` takes any ending.
    pub(crate) fn mention(&self, vocabulary: &[&str]) -> bool {
        self.words.iter().any(|word| is_in(word, vocabulary))
            || self.pairs.iter().any(|pair| is_in_as_a_whole(pair, vocabulary))
    }
}

pub(crate) fn mentions(name: &str, vocabulary: &[&str]) -> bool {
    NameWords::of(name).mention(vocabulary)
}

/// Whether the name is one of these words and nothing else but `fillers`: `fire zone`, but not `fire flower`.
pub(super) fn is_only(name: &str, vocabulary: &[&str], fillers: &[&str]) -> bool {
    let words = words(name);
    let telling: Vec<&str> = words.iter().map(String::as_str).filter(|word| !is_in(word, fillers)).collect();
    is_in(&words.concat(), vocabulary) || matches!(telling[..], [word] if is_in(word, vocabulary))
}

/// The last word says what a thing is: a `breakable_block` is a block, and a `wall_torch` is no wall.
pub(super) fn ends_in(name: &str, vocabulary: &[&str]) -> bool {
    words(name).last().is_some_and(|word| is_in(word, vocabulary))
}

fn is_in(word: &str, vocabulary: &[&str]) -> bool {
    // The first letter rules out most entries, at much less cost than comparing them.
    let mut alike = vocabulary.iter().filter(|entry| entry.bytes().next() == word.bytes().next());
    alike.any(|entry| match entry.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => word.strip_prefix(entry).is_some_and(|ending| matches!(ending, "" | "s" | "es")),
    })
}

/// `one way` is `oneway`. Two words make a short entry only by chance, as `s tar` would.
fn is_in_as_a_whole(pair: &str, vocabulary: &[&str]) -> bool {
    vocabulary.iter().any(|entry| entry.len() > SHORTEST_COMPOUND && is_in(pair, &[entry]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_matched_by_whole_words() {
        assert!(mentions("KillZone_2", &["kill"]));
        assert!(mentions("Don't Touch", &["donttouch"]));
        assert!(mentions("tile-walls", &["wall"]));
        assert!(!mentions("SkillTree", &["kill*"]));
        assert!(!mentions("background", &["ground"]));
        assert!(same("Player_Start", "player start") && same("É_chelle", "échelle") && !same("é", "e"));
    }
}

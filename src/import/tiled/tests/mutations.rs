//! Our own fixtures, damaged at random: each must open or give a message, and never panic or hang.

use crate::import::damage::{NUMBERS, with_number};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::fuzzing;
use crate::testing::{files, seeded};

const FIXTURES: [&str; 4] = [
    include_str!("../../../../tests/data/everything.lua"),
    include_str!("../../../../tests/data/everything.js"),
    include_str!("../../../../tests/data/everything.tmx"),
    include_str!("../../../../tests/data/everything.tmj"),
];
#[test]
fn the_fixtures_themselves_open() {
    assert!(FIXTURES.iter().all(|text| fuzzing::exercise(&files(&[("map", text)]), "map")));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn odd_numbers_never_panic(fixture in 0..FIXTURES.len(), changes in prop::collection::vec((any::<Index>(), prop::sample::select(&NUMBERS[..])), 1..4)) {
        let text = changes.iter().fold(FIXTURES[fixture].to_owned(), |text, (which, number)| with_number(&text, *which, number));
        fuzzing::exercise(&files(&[("map", &text)]), "map");
    }

    #[test]
    fn cut_and_spliced_bytes_never_panic(fixture in 0..FIXTURES.len(), at: Index, removed in 0..80_usize, added in prop::collection::vec(any::<u8>(), 0..3)) {
        let mut bytes = FIXTURES[fixture].as_bytes().to_vec();
        let at = at.index(bytes.len());
        bytes.splice(at..(at + removed).min(bytes.len()), added);
        fuzzing::exercise(&files(&[]).with("map", bytes), "map");
    }

    #[test]
    fn a_truncated_map_is_never_taken_for_a_whole_one(fixture in 0..FIXTURES.len(), end: Index) {
        let text = FIXTURES[fixture].trim_end().trim_end_matches(");");
        prop_assert!(!fuzzing::exercise(&files(&[("map", &text[..end.index(text.len())])]), "map"));
    }

    #[test]
    fn any_script_that_parses_prints_back_the_same(text in "([0-9]{1,9}|left|jump|dt=|\\.|e|-|;|#|\n| |é){0,12}") {
        fuzzing::script(&text);
    }
}

//! Finding the line of a value in a file's text. Each part is a slice of that text.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// From 1.
pub(super) fn line_of(text: &str, part: &str) -> usize {
    let offset = part.trim_start().as_ptr().addr() - text.as_ptr().addr();
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count()
}

/// Of a JSON object. It is empty for anything else.
pub(super) fn members_of(object: &str) -> BTreeMap<String, &str> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(object).unwrap_or_default();
    members.into_iter().map(|(key, value)| (key, value.get())).collect()
}

/// Of the JSON array under this key.
pub(super) fn items_under<'a>(object: &'a str, key: &str) -> Vec<&'a str> {
    let items =
        members_of(object).get(key).and_then(|array| serde_json::from_str::<Vec<&RawValue>>(array).ok());
    items.into_iter().flatten().map(RawValue::get).collect()
}

pub(super) fn value_under<T: serde::de::DeserializeOwned>(object: &str, key: &str) -> Option<T> {
    serde_json::from_str(members_of(object).get(key)?).ok()
}

/// Of a list of numbers with commas between them.
pub(super) fn nth_number(list: &str, index: usize) -> Option<&str> {
    list.trim_start_matches('[').split(',').nth(index)
}

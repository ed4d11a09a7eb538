//! JSON read into our own types, with its faults in a user's words.
//!
//! `serde_json` knows the line of a fault, but keeps its cause only as a sentence about Rust. So a text that does not
//! fit is read once more, through a deserializer whose error type is handed the parts of that cause.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Result, unknown_word};

/// `syntax_code` is for a text that is not JSON, and `field_code` for JSON that is not a `T`.
pub(crate) fn parse<T: DeserializeOwned>(text: &str, syntax_code: Code, field_code: Code) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        if !error.is_data() {
            return Diagnostic::from_json(syntax_code, &error);
        }
        let mut fault = Diagnostic::from_json(field_code, &error);
        if let Ok(tree) = serde_json::from_str(text)
            && let Err(Misfit::Reworded(message)) = T::deserialize(JsonTree(&tree))
        {
            fault.message = message;
        }
        fault
    })
}

#[derive(Debug)]
enum Misfit {
    Reworded(String),
    /// What `serde_json` said of it will do.
    Other,
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reworded(message) => f.write_str(message),
            Self::Other => f.write_str("the value does not fit"),
        }
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Other
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::Reworded(unknown_word("key", key, known.iter().copied()))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::Reworded(unknown_word("value", word, known.iter().copied()))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let wanted = match expected.to_string().as_str() {
            "f32" | "f64" => "a number",
            "i32" | "i64" => "a whole number",
            "u32" | "u64" | "usize" => "a whole number from 0 up",
            "u16" => "a whole number from 0 to 65535",
            "u8" => "a whole number from 0 to 255",
            _ => return Self::Other,
        };
        Self::Reworded(match found {
            Unexpected::Unit => format!("expected {wanted}, found null"),
            _ => format!("expected {wanted}, found {found}"),
        })
    }
}

#[derive(Clone, Copy)]
struct JsonTree<'a>(&'a Value);

fn entries_of(
    object: &serde_json::Map<String, Value>,
) -> MapDeserializer<'_, impl Iterator<Item = (&str, JsonTree<'_>)>, Misfit> {
    MapDeserializer::new(object.iter().map(|(key, value)| (key.as_str(), JsonTree(value))))
}

impl<'a> IntoDeserializer<'a, Misfit> for JsonTree<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> de::Deserializer<'a> for JsonTree<'a> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (None, Some(negative)) => visitor.visit_i64(negative),
                (None, None) => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => SeqDeserializer::new(items.iter().map(JsonTree)).deserialize_any(visitor),
            Value::Object(object) => entries_of(object).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::String(word) => visitor.visit_enum(word.as_str().into_deserializer()),
            Value::Object(object) => visitor.visit_enum(MapAccessDeserializer::new(entries_of(object))),
            _ => Err(Misfit::Other),
        }
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only its faults are looked at")]
    struct Door {
        width: Option<f32>,
        keys: Vec<u16>,
    }

    #[test]
    fn a_fault_has_its_line_and_no_word_of_rust() {
        let fault = |text| parse::<Door>(text, Code::BadSyntax, Code::BadField).unwrap_err().to_string();
        assert_eq!(
            fault("{\n\"widht\": 1}"),
            "line 2, column 7: unknown key `widht`; the nearest is `width`"
        );
        assert_eq!(fault(r#"{"width": true}"#), "line 1, column 14: expected a number, found boolean `true`");
        assert!(
            fault(r#"{"keys": [-1]}"#)
                .ends_with("expected a whole number from 0 to 65535, found integer `-1`")
        );
        assert!(fault(r#"{"width": null}"#).ends_with("missing field `keys`"));
    }
}

//! Bytes to text.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::diagnostic::{Code, Diagnostic};

/// A byte-order mark wins over `encoding`. Bad bytes become U+FFFD, and the warning points at the first.
pub(crate) fn decode_text<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
) -> (Cow<'a, str>, Option<Diagnostic>) {
    let (text, encoding, has_bad_bytes) = encoding.decode(bytes);
    let warning = has_bad_bytes.then(|| {
        let line = 1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
        let message =
            format!("some bytes are not {}, and were read as `\u{fffd}`; save it as UTF-8", encoding.name());
        Diagnostic::new(Code::BadEncoding, message).on_line(line)
    });
    (text, warning)
}

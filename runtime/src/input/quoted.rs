//! A list or an object that was sent as text: as JSON, or as Python prints it.

use std::str::Chars;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::weight::Weight;

/// The text spells out more values than there is room for.
#[derive(Debug, PartialEq)]
pub(super) struct TooWide;

/// The value that `text` spells out, if it does. It is weighed before it is built.
pub(super) fn parse(text: &str, max_values: usize) -> Result<Option<Value>, TooWide> {
    let is_json = |json: &[u8]| serde_json::from_slice::<IgnoredAny>(json).is_ok();
    let rewritten;
    let json = if is_json(text.as_bytes()) {
        text.as_bytes()
    } else {
        rewritten = python_to_json(text).filter(|json| is_json(json));
        let Some(json) = &rewritten else { return Ok(None) };
        json
    };
    if Weight::of_json(json).values > max_values {
        return Err(TooWide);
    }
    Ok(serde_json::from_slice(json).ok())
}

/// Rewrites Python's strings, `True`, `False` and `None`. The JSON parser judges the rest.
fn python_to_json(python: &str) -> Option<Vec<u8>> {
    if !python.trim_start().starts_with(['[', '{']) {
        return None;
    }
    let mut json = Vec::with_capacity(python.len());
    let mut rest = python.chars();
    while let Some(character) = rest.next() {
        match character {
            '\'' | '"' => serde_json::to_writer(&mut json, &string(&mut rest, character)?).ok()?,
            'T' => json.extend(skip(&mut rest, "rue").then_some(b"true")?),
            'F' => json.extend(skip(&mut rest, "alse").then_some(b"false")?),
            'N' => json.extend(skip(&mut rest, "one").then_some(b"null")?),
            other => json.push(u8::try_from(other).ok()?),
        }
    }
    Some(json)
}

fn skip(rest: &mut Chars<'_>, expected: &str) -> bool {
    rest.take(expected.len()).eq(expected.chars())
}

/// Reads a string up to its closing `quote`. It takes only the escapes that Python prints.
fn string(rest: &mut Chars<'_>, quote: char) -> Option<String> {
    let mut string = String::new();
    loop {
        match rest.next()? {
            character if character == quote => return Some(string),
            '\\' => string.push(escape(rest)?),
            character => string.push(character),
        }
    }
}

fn escape(rest: &mut Chars<'_>) -> Option<char> {
    let digits = match rest.next()? {
        character @ ('\\' | '\'' | '"') => return Some(character),
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return None,
    };
    let code = (0..digits).try_fold(0, |code, _| Some(code << 4 | rest.next()?.to_digit(16)?));
    char::from_u32(code?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_python_prints_is_read() {
        let printed = r#"{'a': [True, False, None, -1.5], "it's": 'say "None"\n\x41\u00e9\''}"#;
        let expected = json!({"a": [true, false, null, -1.5], "it's": "say \"None\"\nAé'"});
        assert_eq!(parse(printed, 100), Ok(Some(expected)));
    }

    #[test]
    fn nothing_is_guessed() {
        for text in ["[a, b]", "['a' 'b']", "['it's']", r"['C:\dir']", "['a'", "[Nine]", "'a'"] {
            assert_eq!(parse(text, 100), Ok(None), "{text}");
        }
    }
}

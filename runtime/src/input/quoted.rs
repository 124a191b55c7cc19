//! A list or an object that was sent as text: as JSON, or as Python prints it.

use std::str::Chars;

use serde_json::Value;

/// The value that `text` spells out, if it does.
pub(super) fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&python_to_json(text)?).ok())
}

/// Rewrites Python's strings, `True`, `False` and `None`. The JSON parser judges the rest.
fn python_to_json(python: &str) -> Option<String> {
    if !python.trim_start().starts_with(['[', '{']) {
        return None;
    }
    let mut json = String::with_capacity(python.len());
    let mut rest = python.chars();
    while let Some(character) = rest.next() {
        match character {
            '\'' | '"' => json.push_str(&Value::from(string(&mut rest, character)?).to_string()),
            'T' => json.push_str(skip(&mut rest, "rue").then_some("true")?),
            'F' => json.push_str(skip(&mut rest, "alse").then_some("false")?),
            'N' => json.push_str(skip(&mut rest, "one").then_some("null")?),
            other => json.push(other),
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
        assert_eq!(parse(printed), Some(expected));
    }

    #[test]
    fn nothing_is_guessed() {
        for text in ["[a, b]", "['a' 'b']", "['it's']", r"['C:\dir']", "['a'", "[Nine]", "'a'"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}

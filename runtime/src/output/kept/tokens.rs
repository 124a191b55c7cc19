//! The tokens of JSON that serde_json has written.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A bracket, a comma or a colon.
    Mark(&'a str),
    /// With its quotes and its escapes.
    String(&'a str),
    /// A number, `true`, `false` or `null`.
    Scalar(&'a str),
}

/// Whitespace between the tokens is passed over.
pub(super) struct Tokens<'a>(pub &'a str);

impl<'a> Token<'a> {
    pub(super) fn as_str(self) -> &'a str {
        let (Self::Mark(json) | Self::String(json) | Self::Scalar(json)) = self;
        json
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.0.trim_ascii_start();
        let token = match rest.bytes().next()? {
            b'"' => Token::String(&rest[..string_len(rest)?]),
            byte if is_mark(byte) => Token::Mark(&rest[..1]),
            _ => {
                let len = rest.bytes().position(is_mark).unwrap_or(rest.len());
                Token::Scalar(rest[..len].trim_ascii_end())
            }
        };
        self.0 = &rest[token.as_str().len()..];
        Some(token)
    }
}

fn is_mark(byte: u8) -> bool {
    matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':')
}

/// The length of the string that `json` starts with.
fn string_len(json: &str) -> Option<usize> {
    let mut end = 1;
    loop {
        end += json[end..].find('"')?;
        let backslashes = json[..end].bytes().rev().take_while(|byte| *byte == b'\\').count();
        end += 1;
        if backslashes.is_multiple_of(2) {
            return Some(end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_ends_at_the_first_quote_that_is_not_escaped() {
        let tokens: Vec<_> = Tokens(r#"{"a\"]": [1e9 , "é\\"]}"#).map(Token::as_str).collect();
        assert_eq!(tokens, ["{", r#""a\"]""#, ":", "[", "1e9", ",", r#""é\\""#, "]", "}"]);
    }
}

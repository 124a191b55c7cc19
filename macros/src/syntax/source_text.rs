//! Prints tokens as a person would type them, for a `help:` line.

use proc_macro2::{Delimiter, Spacing, TokenTree};
use quote::ToTokens;

/// The operators of several characters. `>>` and `>=` are left out, as they may close generics.
const LONG_OPERATORS: [&str; 9] = ["::", "==", "!=", "<=", "->", "=>", "<<", "..", "..="];

/// The kind of token that was printed last, which decides the space before the next.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    /// An identifier, a keyword or a literal.
    Word,
    Group,
    OperatorOrNothing,
}

pub(crate) fn source_text(tokens: &impl ToTokens) -> String {
    let mut text = String::new();
    let mut previous = Previous::OperatorOrNothing;
    let mut tokens = tokens.to_token_stream().into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                let follows_mut = previous == Previous::Word && text.ends_with("mut");
                let contents = source_text(&group.stream());
                text += &match group.delimiter() {
                    Delimiter::Parenthesis => format!("({contents})"),
                    Delimiter::Bracket if follows_mut => format!(" [{contents}]"),
                    Delimiter::Bracket => format!("[{contents}]"),
                    Delimiter::Brace => format!("{{{contents}}}"),
                    Delimiter::None => contents,
                };
                previous = Previous::Group;
            }
            TokenTree::Punct(punct) => {
                let mut operator = punct.to_string();
                let mut spacing = punct.spacing();
                while spacing == Spacing::Joint
                    && let Some(TokenTree::Punct(next)) = tokens.peek()
                    && LONG_OPERATORS.contains(&format!("{operator}{next}").as_str())
                {
                    operator.push(next.as_char());
                    spacing = next.spacing();
                    tokens.next();
                }
                text += &with_spaces(operator, previous);
                previous = Previous::OperatorOrNothing;
            }
            TokenTree::Ident(_) | TokenTree::Literal(_) => {
                if previous == Previous::Word {
                    text.push(' ');
                }
                text += &token.to_string();
                previous = Previous::Word;
            }
        }
    }
    text.trim_end().to_owned()
}

fn with_spaces(operator: String, previous: Previous) -> String {
    let follows_operand = previous != Previous::OperatorOrNothing;
    match operator.as_str() {
        "," | ";" | ":" => format!("{operator} "),
        "+" | "=" | "==" | "!=" | "<=" | "->" | "=>" => format!(" {operator} "),
        "-" | "*" | "/" | "%" | "<<" if follows_operand => format!(" {operator} "),
        _ => operator,
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    use super::*;

    #[test]
    fn code_is_spaced_as_rustfmt_would() {
        for code in [
            "max = 4 * 1024 - -1",
            "each(min = -1.5, max = u8::MAX)",
            "default = vec![1 << 4, N / 2]",
            "default = 1..=5",
            "&'static mut [Option<Vec<u8>>; 2]",
            "<T: Into<u8> + Send, const N: usize>",
            "fn(&str) -> Result<(), E>",
        ] {
            assert_eq!(source_text(&code.parse::<TokenStream>().unwrap()), code);
        }
    }
}

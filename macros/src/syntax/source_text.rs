//! Tokens as a person would type them, for a `help:` line.

use proc_macro2::{Delimiter, Spacing, TokenTree};
use quote::ToTokens;

pub(crate) fn source_text(tokens: &impl ToTokens) -> String {
    let (mut text, mut operator) = (String::new(), String::new());
    let (mut after_word, mut after_operand) = (false, false);
    let mut tokens = tokens.to_token_stream().into_iter().peekable();
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket if after_word && text.ends_with("mut") => (" [", "]"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("", ""),
                };
                text.extend([open, &source_text(&group.stream()), close]);
            }
            TokenTree::Punct(punct) => {
                operator.push(punct.as_char());
                let goes_on = matches!(tokens.peek(), Some(TokenTree::Punct(next))
                    if PAIRS.contains(&format!("{operator}{next}").as_str()));
                if punct.spacing() == Spacing::Joint && goes_on {
                    continue;
                }
                text.extend(spaced(&std::mem::take(&mut operator), after_operand));
            }
            word => text.extend([if after_word { " " } else { "" }, &word.to_string()]),
        }
        after_word = matches!(token, TokenTree::Ident(_) | TokenTree::Literal(_));
        after_operand = !matches!(token, TokenTree::Punct(_));
    }
    text.trim_end().to_owned()
}

const PAIRS: [&str; 9] = ["::", "==", "!=", "<=", "->", "=>", "<<", "..", "..="];

fn spaced(operator: &str, after_operand: bool) -> [&str; 3] {
    match operator {
        "," | ";" | ":" => ["", operator, " "],
        "+" | "=" | "==" | "!=" | "<=" | "->" | "=>" => [" ", operator, " "],
        "-" | "*" | "/" | "%" | "<<" if after_operand => [" ", operator, " "],
        _ => ["", operator, ""],
    }
}

//! The grammar that every attribute shares: `flag, key = value, list(..)`.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Token};

use super::tokens::is_punct;
use super::{Location, source_text};

/// One of the comma-separated parts of an attribute.
pub(crate) struct Entry {
    /// `None` if the entry does not start with a word.
    pub key: Option<Ident>,
    pub value: Value,
    /// Whether the next entry follows with no comma between.
    pub lacks_comma: bool,
    tokens: TokenStream,
}

/// What follows the key of an entry.
pub(crate) enum Value {
    /// Nothing, as in `strict`.
    Flag,
    /// `= expression`.
    Expr(Box<Expr>),
    /// The tokens inside `(..)`.
    List(TokenStream),
    Invalid,
}

impl Entry {
    fn invalid(key: Option<Ident>, tokens: TokenStream) -> Self {
        Self { key, value: Value::Invalid, lacks_comma: false, tokens }
    }

    /// The key as it is written, or an empty string if there is none.
    pub(crate) fn name(&self) -> String {
        self.key.as_ref().map(Ident::to_string).unwrap_or_default()
    }

    /// The whole entry as it is written.
    pub(crate) fn text(&self) -> String {
        source_text(&self.tokens)
    }

    /// What the entry says if it is `key`, or has the value `true` or `false` in any form.
    pub(crate) fn as_bool(&self) -> Option<bool> {
        match &self.value {
            Value::Flag => Some(true),
            Value::Expr(expr) => source_text(expr).trim_matches('"').parse().ok(),
            Value::List(tokens) => source_text(tokens).parse().ok(),
            Value::Invalid => None,
        }
    }

    pub(crate) fn location(&self) -> Location {
        Location::of(&self.tokens)
    }
}

/// Splits the inside of an attribute into entries. An invalid entry does not affect the others.
pub(crate) fn parse_entries(tokens: TokenStream) -> Vec<Entry> {
    let tokens = ungroup_entries(tokens);
    // syn reports tokens left over inside a group, as in `a = [1 2]`, only for the whole input.
    parse_all.parse2(tokens.clone()).unwrap_or_else(|_| parse_between_commas(tokens))
}

/// Opens the invisible group that `macro_rules!` puts around a whole `$entry:meta`.
fn ungroup_entries(tokens: TokenStream) -> TokenStream {
    let mut ungrouped = TokenStream::new();
    let mut starts_entry = true;
    for token in tokens {
        match &token {
            TokenTree::Group(group) if starts_entry && group.delimiter() == Delimiter::None => {
                ungrouped.extend(ungroup_entries(group.stream()));
            }
            _ => token.to_tokens(&mut ungrouped),
        }
        starts_entry = is_punct(&token, ',');
    }
    ungrouped
}

/// Parses each stretch between two commas by itself, to find which of them syn refuses.
fn parse_between_commas(tokens: TokenStream) -> Vec<Entry> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut entries = Vec::new();
    for piece in tokens.split(|token| is_punct(token, ',')) {
        let key = match piece.first() {
            Some(TokenTree::Ident(key)) => Some(key.clone()),
            _ => None,
        };
        let piece: TokenStream = piece.iter().cloned().collect();
        match parse_all.parse2(piece.clone()) {
            Ok(parsed) => entries.extend(parsed),
            Err(_) => entries.push(Entry::invalid(key, piece)),
        }
    }
    entries
}

fn parse_all(input: ParseStream) -> syn::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    while !input.is_empty() {
        if input.peek(Token![,]) {
            input.parse::<Token![,]>()?;
        } else {
            entries.push(parse_entry(input)?);
        }
    }
    Ok(entries)
}

fn parse_entry(input: ParseStream) -> syn::Result<Entry> {
    let key = if input.peek(Ident::peek_any) { Some(Ident::parse_any(input)?) } else { None };

    let ahead = input.fork();
    let mut value_tokens = TokenStream::new();
    if let Ok(value) = parse_value(&ahead, &mut value_tokens)
        && (is_at_end_of_entry(&ahead) || ahead.peek(Ident::peek_any))
    {
        input.advance_to(&ahead);
        let tokens = quote!(#key #value_tokens);
        return Ok(Entry { key, value, lacks_comma: !is_at_end_of_entry(input), tokens });
    }

    let mut tokens = key.to_token_stream();
    while !is_at_end_of_entry(input) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    Ok(Entry::invalid(key, tokens))
}

/// Parses what follows a key, and copies its tokens to `consumed`.
fn parse_value(input: ParseStream, consumed: &mut TokenStream) -> syn::Result<Value> {
    let is_at_next_key = input.peek(Ident::peek_any) && input.peek2(Token![=]);
    if is_at_end_of_entry(input) || is_at_next_key {
        return Ok(Value::Flag);
    }
    if input.peek(syn::token::Paren) {
        let group: Group = input.parse()?;
        group.to_tokens(consumed);
        return Ok(Value::List(group.stream()));
    }
    input.parse::<Token![=]>()?.to_tokens(consumed);
    let expr: Expr = input.parse()?;
    expr.to_tokens(consumed);
    Ok(Value::Expr(Box::new(expr)))
}

fn is_at_end_of_entry(input: ParseStream) -> bool {
    input.is_empty() || input.peek(Token![,])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(tokens: TokenStream) -> Vec<String> {
        let describe_entry = |entry: Entry| {
            let value = match &entry.value {
                Value::Flag => "flag".to_owned(),
                Value::Expr(expr) => format!("expr {}", source_text(expr)),
                Value::List(tokens) => format!("list {}", source_text(tokens)),
                Value::Invalid => format!("invalid {}", entry.text()),
            };
            format!("{}: {value}", entry.name())
        };
        parse_entries(tokens).into_iter().map(describe_entry).collect()
    }

    #[test]
    fn an_entry_is_a_flag_an_expression_or_a_list() {
        assert_eq!(
            describe(quote!(async, max = f::<A, B>(), each(min = 1),)),
            ["async: flag", "max: expr f::<A, B>()", "each: list min = 1"],
        );
    }

    #[test]
    fn an_invalid_entry_does_not_affect_the_others() {
        assert_eq!(
            describe(quote!(min: 1, 5, max = 2)),
            ["min: invalid min: 1", ": invalid 5", "max: expr 2"],
        );
        assert_eq!(
            describe(quote!(min = a[1 2], max = 2)),
            ["min: invalid min = a[1 2]", "max: expr 2"],
        );
    }

    #[test]
    fn a_missing_comma_is_noted_on_the_entry_before_it() {
        let entries = parse_entries(quote!(secret min = 1 max = 2));
        let lacks_comma: Vec<_> = entries.iter().map(|entry| entry.lacks_comma).collect();
        assert_eq!(lacks_comma, [true, true, false]);
    }

    #[test]
    fn an_entry_may_come_from_a_meta_fragment() {
        let fragment = Group::new(Delimiter::None, quote!(min = 1));
        assert_eq!(describe(quote!(secret, #fragment)), ["secret: flag", "min: expr 1"]);
    }
}

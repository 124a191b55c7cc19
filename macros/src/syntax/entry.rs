//! The `flag, key = value, list(..)` grammar that every attribute shares.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use crate::checklist::Place;

pub(crate) struct Entry {
    /// `None` if the entry does not start with a word.
    pub key: Option<Ident>,
    pub value: Value,
    pub tokens: TokenStream,
    /// Whether the next entry follows at once.
    pub lacks_comma: bool,
}

pub(crate) enum Value {
    Flag,
    Expr(Box<syn::Expr>),
    List(TokenStream),
    Unreadable,
}

impl Entry {
    fn unreadable(key: Option<Ident>, tokens: TokenStream) -> Self {
        Self { key, value: Value::Unreadable, tokens, lacks_comma: false }
    }

    pub(crate) fn place(&self) -> Place {
        Place::of(&self.tokens)
    }
}

/// Splits at commas. An entry that cannot be read spoils only itself.
pub(crate) fn entries(tokens: TokenStream) -> Vec<Entry> {
    let parser = |input: ParseStream| {
        let mut entries = Vec::new();
        while !input.is_empty() {
            if input.parse::<Option<Token![,]>>()?.is_none() {
                entries.push(entry(input)?);
            }
        }
        Ok(entries)
    };
    let tokens = flatten(tokens);
    // syn reports tokens left over inside a group, as in `a[1 2]`, only for the list as a whole.
    parser.parse2(tokens.clone()).unwrap_or_else(|_| {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let pieces = tokens.split(is_comma).flat_map(|piece| {
            let key = match piece.first() {
                Some(TokenTree::Ident(key)) => Some(key.clone()),
                _ => None,
            };
            let tokens: TokenStream = piece.iter().cloned().collect();
            let read = parser.parse2(tokens.clone());
            read.unwrap_or_else(|_| vec![Entry::unreadable(key, tokens)])
        });
        pieces.collect()
    })
}

fn is_comma(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',')
}

/// Opens the invisible group that `macro_rules!` puts around a whole `$entry:meta`.
fn flatten(tokens: TokenStream) -> TokenStream {
    let mut flat = TokenStream::new();
    let mut starts_entry = true;
    for token in tokens {
        let is_comma = is_comma(&token);
        match token {
            TokenTree::Group(group) if starts_entry && group.delimiter() == Delimiter::None => {
                flat.extend(flatten(group.stream()));
            }
            token => flat.extend([token]),
        }
        starts_entry = is_comma;
    }
    flat
}

fn entry(input: ParseStream) -> syn::Result<Entry> {
    let mut tokens = TokenStream::new();
    let key = input.peek(Ident::peek_any).then(|| Ident::parse_any(input));
    let key = key.transpose()?;
    key.to_tokens(&mut tokens);

    let (ahead, mut read) = (input.fork(), tokens.clone());
    if let Ok(value) = value(&ahead, &mut read)
        && (ends_entry(&ahead) || ahead.peek(Ident::peek_any))
    {
        input.advance_to(&ahead);
        return Ok(Entry { key, value, tokens: read, lacks_comma: !ends_entry(input) });
    }
    while !ends_entry(input) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    Ok(Entry::unreadable(key, tokens))
}

fn value(input: ParseStream, tokens: &mut TokenStream) -> syn::Result<Value> {
    if ends_entry(input) || (input.peek(Ident::peek_any) && input.peek2(Token![=])) {
        return Ok(Value::Flag);
    }
    if input.peek(syn::token::Paren) {
        let group: proc_macro2::Group = input.parse()?;
        group.to_tokens(tokens);
        return Ok(Value::List(group.stream()));
    }
    input.parse::<Token![=]>()?.to_tokens(tokens);
    let expr: syn::Expr = input.parse()?;
    expr.to_tokens(tokens);
    Ok(Value::Expr(Box::new(expr)))
}

fn ends_entry(input: ParseStream) -> bool {
    input.is_empty() || input.peek(Token![,])
}

/// The expression inside any parentheses and `macro_rules!` groups.
pub(crate) fn ungroup(mut expr: &syn::Expr) -> &syn::Expr {
    loop {
        match expr {
            syn::Expr::Group(group) => expr = &group.expr,
            syn::Expr::Paren(paren) => expr = &paren.expr,
            _ => return expr,
        }
    }
}

//! An `impl` block, of which only the header and the signatures of functions are parsed.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};

use super::Function;

pub(crate) struct ImplBlock {
    /// The block with nothing between its braces.
    pub header: syn::ItemImpl,
    header_tokens: TokenStream,
    brace_span: Span,
    contents: Vec<Content>,
}

/// A piece of what stands between the braces.
enum Content {
    Function(Box<Function>),
    /// One token of anything else, such as a constant.
    Token(TokenTree),
}

impl ImplBlock {
    pub(crate) fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.contents.iter_mut().filter_map(|content| match content {
            Content::Function(function) => Some(function.as_mut()),
            Content::Token(_) => None,
        })
    }
}

impl Parse for ImplBlock {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut tokens: Vec<_> = input.parse::<TokenStream>()?.into_iter().collect();
        let Some(TokenTree::Group(body)) = tokens.pop() else {
            return Err(input.error("expected braces"));
        };
        let header_tokens: TokenStream = tokens.into_iter().collect();
        Ok(Self {
            header: syn::parse2(quote!(#header_tokens {}))?,
            header_tokens,
            brace_span: body.span(),
            contents: parse_contents.parse2(body.stream())?,
        })
    }
}

fn parse_contents(input: ParseStream) -> syn::Result<Vec<Content>> {
    let mut contents = Vec::new();
    while !input.is_empty() {
        let ahead = input.fork();
        if let Ok(function) = ahead.parse() {
            input.advance_to(&ahead);
            contents.push(Content::Function(function));
        } else {
            contents.push(Content::Token(input.parse()?));
        }
    }
    Ok(contents)
}

impl ToTokens for ImplBlock {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let contents = self.contents.iter().map(|content| match content {
            Content::Function(function) => function.to_token_stream(),
            Content::Token(token) => token.to_token_stream(),
        });
        let mut body = Group::new(Delimiter::Brace, contents.collect());
        body.set_span(self.brace_span);
        self.header_tokens.to_tokens(tokens);
        body.to_tokens(tokens);
    }
}

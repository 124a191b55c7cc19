//! An `impl` block, split into functions and everything else.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};

use super::Function;

pub(crate) struct ImplBlock {
    /// The block without its members.
    pub header: syn::ItemImpl,
    pub members: Vec<Member>,
    header_tokens: TokenStream,
    braces: Span,
}

pub(crate) enum Member {
    Function(Box<Function>),
    Other(TokenTree),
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
            members: members.parse2(body.stream())?,
            header_tokens,
            braces: body.span(),
        })
    }
}

fn members(input: ParseStream) -> syn::Result<Vec<Member>> {
    let mut members = Vec::new();
    while !input.is_empty() {
        let ahead = input.fork();
        members.push(match ahead.parse() {
            Ok(function) => {
                input.advance_to(&ahead);
                Member::Function(function)
            }
            Err(_) => Member::Other(input.parse()?),
        });
    }
    Ok(members)
}

impl ToTokens for ImplBlock {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let members = self.members.iter().map(|member| match member {
            Member::Function(function) => function.to_token_stream(),
            Member::Other(token) => token.to_token_stream(),
        });
        let mut body = Group::new(Delimiter::Brace, members.collect());
        body.set_span(self.braces);
        self.header_tokens.to_tokens(tokens);
        body.to_tokens(tokens);
    }
}

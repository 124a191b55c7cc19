//! The stretch of source code that an error underlines.

use proc_macro2::Span;
use quote::ToTokens;

/// A run of tokens, by the spans of its first and its last. Stable Rust cannot join two spans.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub first: Span,
    pub last: Span,
}

/// A value, with the location of the entry that gave it.
#[derive(Clone, Copy)]
pub(crate) struct Located<T> {
    pub value: T,
    pub location: Location,
}

impl Location {
    pub(crate) fn of(tokens: &impl ToTokens) -> Self {
        let mut spans = tokens.to_token_stream().into_iter().map(|token| token.span());
        let first = spans.next().unwrap_or_else(Span::call_site);
        let last = spans.last().unwrap_or(first);
        Self { first, last }
    }

    /// The line and the column at which it starts. Outside rustc, as in a unit test, both are 0.
    pub(crate) fn start(self) -> (usize, usize) {
        if !proc_macro::is_available() {
            return (0, 0);
        }
        let span = self.first.unwrap();
        (span.line(), span.column())
    }
}

//! The list of what is, or may be, wrong with a declaration.
//!
//! A macro sees some mistakes in the tokens. Others depend on types and constants, so it can only
//! ask the compiler about them. Both kinds become `const _` items that panic: rustc reports
//! `compile_error!` in an earlier pass, which would take the list out of source order.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// The first and the last token of what an error points at.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    first: Span,
    last: Span,
}

impl Place {
    pub(crate) fn of(tokens: &impl ToTokens) -> Self {
        let mut spans = tokens.to_token_stream().into_iter().map(|token| token.span());
        let first = spans.next().unwrap_or_else(Span::call_site);
        let last = spans.last().unwrap_or(first);
        Self { first, last }
    }

    fn position(self) -> (usize, usize) {
        if !proc_macro::is_available() {
            return (0, 0);
        }
        let span = self.first.unwrap();
        (span.line(), span.column())
    }
}

/// A call of a `const fn` in the runtime's `checklist` module.
#[derive(Clone)]
pub(crate) struct Question {
    place: Place,
    function: &'static str,
    arguments: TokenStream,
    /// The `#[cfg]`s under which the question arises.
    conditions: TokenStream,
    /// A question that, if it fails, makes this one pointless. The two share a constant.
    prior: Option<Box<Question>>,
}

impl Question {
    pub(crate) fn new(place: Place, function: &'static str, arguments: TokenStream) -> Self {
        Self { place, function, arguments, conditions: TokenStream::new(), prior: None }
    }

    pub(crate) fn after(&mut self, prior: Self) {
        self.prior = Some(Box::new(prior));
    }

    pub(crate) fn only_if(mut self, conditions: &[syn::Attribute]) -> Self {
        self.conditions.extend(quote!(#(#conditions)*));
        self
    }

    /// The question as a statement of an inline `const`.
    pub(crate) fn statement(&self, private: &TokenStream) -> TokenStream {
        let (conditions, call) = (&self.conditions, self.call(private));
        quote!(#conditions #call;)
    }

    /// The call, spanned so that its panic underlines the author's tokens.
    fn call(&self, private: &TokenStream) -> TokenStream {
        let Place { first, last } = self.place;
        let function = Ident::new(self.function, first);
        let path = quote!(#private::checklist::#function).into_iter();
        let path = path.map(|mut token| {
            // Only its own span says which crate a `$crate` is.
            let is_relative = matches!(&token, TokenTree::Ident(word) if word == "$crate");
            token.set_span(if is_relative { token.span().located_at(first) } else { first });
            token
        });
        let mut arguments = Group::new(Delimiter::Parenthesis, self.arguments.clone());
        arguments.set_span(last);
        let call: TokenStream = path.chain([TokenTree::Group(arguments)]).collect();
        match self.prior.as_ref().map(|prior| prior.call(private)) {
            Some(prior) => quote!({ #prior; #call; }),
            None => call,
        }
    }
}

#[derive(Default)]
pub(crate) struct Checklist {
    questions: Vec<Question>,
}

impl Checklist {
    /// Records a mistake. The message has a `help:` line whose code can be pasted in.
    pub(crate) fn mistake(&mut self, place: Place, message: impl AsRef<str>) {
        let message = message.as_ref();
        self.ask(Question::new(place, "mistake", quote!(#message)));
    }

    pub(crate) fn ask(&mut self, question: Question) {
        self.questions.push(question);
    }

    /// Takes over the questions of `other`, which arise only under `conditions`.
    pub(crate) fn include(&mut self, other: &Self, conditions: &[syn::Attribute]) {
        let questions = other.questions.iter().cloned();
        self.questions.extend(questions.map(|question| question.only_if(conditions)));
    }

    /// One constant for each question, so that no failure hides another.
    pub(crate) fn into_items(mut self, private: &TokenStream) -> TokenStream {
        self.questions.sort_by_key(|question| question.place.position());
        let items = self.questions.iter().map(|question| {
            let (conditions, call) = (&question.conditions, question.call(private));
            quote!(#conditions const _: () = #call;)
        });
        items.collect()
    }
}

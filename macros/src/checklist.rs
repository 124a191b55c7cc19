//! Collects the errors of a declaration, and the assertions that only the compiler can decide.
//!
//! A macro sees some errors in the tokens. Others depend on types and constants, so it emits an
//! assertion: a call of a `const fn` in the runtime's `checklist` module, which panics with a
//! message if something is wrong.
//!
//! The first kind becomes such a call too, one that always panics. rustc reports `compile_error!`
//! in an earlier pass, so a mix of the two would not come out in source order.
//!
//! A warning is for a declaration that compiles, but would mislead the model.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Attribute;

use crate::syntax::Location;
use crate::syntax::tokens::is_word;

/// The errors, the assertions and the warnings of one declaration.
#[derive(Clone, Default)]
pub(crate) struct Checklist {
    /// These need no generic parameter, so `cargo check` always evaluates them.
    immediate: Vec<Assertion>,
    /// These read the declaration's types or constants, which may need a generic parameter.
    deferrable: Vec<Assertion>,
    warnings: Vec<Warning>,
}

impl Checklist {
    /// Records an error. The message has a `help:` line whose code can be pasted in.
    pub(crate) fn error(&mut self, location: Location, message: impl AsRef<str>) {
        self.assert(Assertion::error(location, message));
    }

    /// Records a warning. The message has a `help:` line, and a `note:` on how to say "I mean it".
    pub(crate) fn warn(&mut self, location: Location, message: impl AsRef<str>) {
        self.warn_if(location, quote!(true), message);
    }

    /// Records a warning that is given if `condition` holds. That is a constant `bool` expression
    /// which names neither `Self` nor a generic parameter.
    pub(crate) fn warn_if(
        &mut self,
        location: Location,
        condition: TokenStream,
        message: impl AsRef<str>,
    ) {
        let message = message.as_ref().to_owned();
        self.warnings.push(Warning { location, condition, message, cfgs: Vec::new() });
    }

    /// Records an assertion that needs no generic parameter.
    pub(crate) fn assert(&mut self, assertion: Assertion) {
        self.immediate.push(assertion);
    }

    /// Records an assertion that has to wait for `cargo build` if the declaration is generic.
    pub(crate) fn assert_deferrable(&mut self, assertion: Assertion) {
        self.deferrable.push(assertion);
    }

    /// As [`assert_deferrable`](Self::assert_deferrable), but ahead of others at the same location.
    pub(crate) fn assert_deferrable_first(&mut self, assertion: Assertion) {
        self.deferrable.insert(0, assertion);
    }

    /// Adds all of `other` as immediate assertions and warnings, made only where `cfgs` hold.
    pub(crate) fn append(&mut self, other: Self, cfgs: &[Attribute]) {
        for assertion in other.immediate.into_iter().chain(other.deferrable) {
            self.assert(assertion.only_if(cfgs));
        }
        for mut warning in other.warnings {
            warning.cfgs.extend_from_slice(cfgs);
            self.warnings.push(warning);
        }
    }

    /// Removes the deferrable assertions, and returns them as statements for an inline `const`.
    /// Unlike a `const` item, that can name generic parameters.
    pub(crate) fn take_deferrable(&mut self, runtime: &impl ToTokens) -> TokenStream {
        let statements = self.deferrable.drain(..).map(|assertion| {
            let cfgs = &assertion.cfgs;
            let expression = assertion.expression(runtime);
            quote!(#(#cfgs)* #expression;)
        });
        statements.collect()
    }

    /// One `const _` for each assertion, in source order, so that no panic hides another. Then one
    /// for each warning. They must not be put under an `#[allow(deprecated)]`.
    pub(crate) fn into_items(self, runtime: &impl ToTokens) -> TokenStream {
        self.into_items_with(&TokenStream::new(), runtime)
    }

    /// As [`into_items`](Self::into_items), with `lints` on all that repeats the author's code.
    pub(crate) fn into_items_with(
        self,
        lints: &TokenStream,
        runtime: &impl ToTokens,
    ) -> TokenStream {
        let mut assertions = self.immediate;
        assertions.extend(self.deferrable);
        assertions.sort_by_key(|assertion| assertion.location.start());
        let items = assertions.iter().map(|assertion| {
            let cfgs = &assertion.cfgs;
            let expression = assertion.expression(runtime);
            quote!(#(#cfgs)* #lints const _: () = #expression;)
        });
        let mut warnings = self.warnings;
        warnings.sort_by_key(|warning| warning.location.start());
        items.chain(warnings.iter().map(|warning| warning.item(lints, runtime))).collect()
    }
}

/// A compiler warning. On stable Rust a macro can cause one only by using something deprecated.
#[derive(Clone)]
struct Warning {
    location: Location,
    condition: TokenStream,
    message: String,
    cfgs: Vec<Attribute>,
}

impl Warning {
    /// Builds one of two structs, by the condition. What is deprecated is a field, because rustc
    /// underlines all of `field: value`, but only the last word of a path.
    fn item(&self, lints: &TokenStream, runtime: &impl ToTokens) -> TokenStream {
        let Self { location, condition, message, cfgs } = self;
        let field = quote_spanned!(location.first=> warning:);
        let value = quote_spanned!(location.last=> ());
        quote! {
            #(#cfgs)*
            const _: () = {
                #lints
                const __WARNS: ::core::primitive::bool = #condition;
                {
                    struct Checklist {
                        #[deprecated(note = #message)]
                        warning: (),
                    }
                    struct Silent {
                        warning: (),
                    }
                    let _ = #runtime::Either::<__WARNS, Checklist, Silent> { #field #value };
                }
            };
        }
    }
}

/// A call of a `const fn` in the runtime's `checklist` module.
#[derive(Clone)]
pub(crate) struct Assertion {
    /// What a panic underlines.
    location: Location,
    /// `function(arguments)`.
    call: TokenStream,
    cfgs: Vec<Attribute>,
    precondition: Option<Box<Assertion>>,
}

impl Assertion {
    pub(crate) fn new(location: Location, call: TokenStream) -> Self {
        Self { location, call, cfgs: Vec::new(), precondition: None }
    }

    /// An assertion that always fails.
    pub(crate) fn error(location: Location, message: impl AsRef<str>) -> Self {
        let message = message.as_ref();
        Self::new(location, quote!(error(#message)))
    }

    /// Makes the assertion only if `precondition` holds. If that fails, it is reported instead.
    pub(crate) fn after(mut self, precondition: Self) -> Self {
        self.precondition = Some(Box::new(precondition));
        self
    }

    /// Makes the assertion only where these `#[cfg]`s hold.
    pub(crate) fn only_if(mut self, cfgs: &[Attribute]) -> Self {
        self.cfgs.extend_from_slice(cfgs);
        self
    }

    fn expression(&self, runtime: &impl ToTokens) -> TokenStream {
        let call = self.spanned_call(runtime);
        let Some(precondition) = &self.precondition else {
            return call;
        };
        let precondition = precondition.expression(runtime);
        quote!({ #precondition; #call; })
    }

    /// The call with its full path. rustc underlines a call from its first token to its last, so
    /// the path gets the span at which the location starts, and the arguments the one at its end.
    fn spanned_call(&self, runtime: &impl ToTokens) -> TokenStream {
        let Location { first, last } = self.location;
        let call = &self.call;
        let mut tokens: Vec<TokenTree> = quote!(#runtime::checklist::#call).into_iter().collect();
        for token in &mut tokens {
            if is_word(token, "$crate") {
                // Only its own span says which crate it stands for.
                token.set_span(token.span().located_at(first));
            } else {
                token.set_span(first);
            }
        }
        if let Some(arguments) = tokens.last_mut() {
            arguments.set_span(last);
        }
        tokens.into_iter().collect()
    }
}

#[cfg(test)]
impl Checklist {
    /// What follows `help: ` in each error, in the order in which they were recorded.
    pub(crate) fn help_lines(&self) -> Vec<String> {
        let help_line = |assertion: &Assertion| {
            let call: syn::ExprCall = syn::parse2(assertion.call.clone()).unwrap();
            let message = crate::syntax::as_string(&call.args[0])?.value();
            message.lines().find_map(|line| line.strip_prefix("help: ")).map(str::to_owned)
        };
        self.immediate.iter().filter_map(help_line).collect()
    }
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;

    fn assertion(call: TokenStream) -> Assertion {
        Assertion::new(Location::of(&call), call)
    }

    #[test]
    fn each_assertion_gets_a_constant_which_it_shares_with_its_precondition() {
        let mut checklist = Checklist::default();
        checklist.assert_deferrable(assertion(quote!(c())).after(assertion(quote!(b()))));
        checklist.assert(assertion(quote!(a(1))).only_if(&[parse_quote!(#[cfg(unix)])]));
        let expected = quote! {
            #[cfg(unix)]
            const _: () = rt::checklist::a(1);
            const _: () = { rt::checklist::b(); rt::checklist::c(); };
        };
        assert_eq!(checklist.into_items(&quote!(rt)).to_string(), expected.to_string());
    }

    #[test]
    fn deferred_assertions_become_statements_and_get_no_constant() {
        let mut checklist = Checklist::default();
        checklist.assert(assertion(quote!(a())));
        checklist.assert_deferrable(assertion(quote!(c())));
        checklist.assert_deferrable_first(assertion(quote!(b())));

        let statements = quote! { rt::checklist::b(); rt::checklist::c(); };
        assert_eq!(checklist.take_deferrable(&quote!(rt)).to_string(), statements.to_string());
        let items = quote! { const _: () = rt::checklist::a(); };
        assert_eq!(checklist.into_items(&quote!(rt)).to_string(), items.to_string());
    }
}

//! The return type of a tool.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{ReturnType, Type, parse_quote};

use super::errors::ERRORS;
use super::spelling::{self, custom_error_type, success_type};
use super::{Errors, RuntimePath, Scope};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::tokens::{self, elide_lifetimes, is_word};
use crate::syntax::{Location, source_text, ungroup_type};

/// The return type in a form that generated code can repeat. `impl Trait` and `!` have none.
pub(super) fn nameable(written: &ReturnType, checklist: &mut Checklist) -> Option<Type> {
    let ReturnType::Type(_, ty) = written else {
        return Some(parse_quote!(()));
    };
    let has_impl_trait = tokens::any(ty, |token| is_word(token, "impl"));
    if has_impl_trait || matches!(ungroup_type(ty), Type::Never(_)) {
        checklist.error(
            Location::of(ty),
            "a tool must name the type that it returns\n\
             help: write `Lazy<String>`\n\
             note: Lazy::new(..) takes an iterator, and Lazy::stream(..) a stream",
        );
        return None;
    }
    Some(Type::Verbatim(elide_lifetimes(ty)))
}

/// The runtime's `Conversion` that turns the error of the return type `ty` into a `Failure`, as a
/// type which the compiler chooses. `None` if the error needs none, or is generic.
pub(super) fn conversion(
    ty: &Type,
    errors: &Errors,
    scope: &Scope,
    runtime: &RuntimePath,
) -> Option<TokenStream> {
    let result = result_to_ask(ty, scope)?;
    let converts = |conversion: TokenStream| quote!({ <#runtime::OutputProbe<#result, #runtime::#conversion>>::IS_OUTPUT });
    let by_into = converts(quote!(ByInto));
    let by_error = converts(quote!(ByError));
    let otherwise = match errors {
        Errors::Undeclared => quote!(#runtime::ByError),
        _ => quote!(#runtime::Either<#by_error, #runtime::ByError, #runtime::ByDisplay>),
    };
    Some(quote!(#runtime::Either<#by_into, #runtime::ByInto, #otherwise>))
}

/// A type that has the error of `ty` and no generic parameter, if that error may not be `Failure`.
fn result_to_ask(ty: &Type, scope: &Scope) -> Option<TokenStream> {
    if !spelling::may_have_custom_error(ty) {
        return None;
    }
    let result = match custom_error_type(ty) {
        Some(error) => quote!(::core::result::Result<(), #error>),
        None => quote!(#ty),
    };
    (!scope.is_generic(&result)).then(|| scope.replace_self(elide_lifetimes(&result)))
}

/// Asserts that a tool can return `ty`. The two halves of a `Result` are checked apart where they
/// are spelt out, so that an error underlines the half at fault.
pub(super) fn assert_returnable(
    ty: &Type,
    errors: &Errors,
    scope: &Scope,
    runtime: &RuntimePath,
    checklist: &mut Checklist,
) {
    let is_output = |ty: &TokenStream| quote!(<#runtime::OutputProbe<#ty>>::IS_OUTPUT);
    let success = success_type(ty);
    let error = custom_error_type(ty).filter(|error| !scope.is_generic(error));

    let success_text = source_text(success);
    let success_tokens = scope.replace_self(elide_lifetimes(success));
    let whole_tokens = scope.replace_self(elide_lifetimes(ty));
    let success_is_output = is_output(&success_tokens);
    let json_is_output = is_output(&quote!(#runtime::Json<#success_tokens>));
    let error_is_checked_apart = error.is_some();
    // Each question costs compile time, so none is asked that the spelling answers.
    let ask_if =
        |is_open, question, ty| if is_open { ask(question, ty, runtime) } else { quote!(false) };
    let is_unusual = spelling::may_be_alias(success);
    let is_message = ask_if(is_unusual, "IsMessage", &success_tokens);
    let hides_result = ask_if(is_unusual, "IsResult", &success_tokens);
    let hides_output = ask_if(is_unusual, "IsResultOfOutput", &success_tokens);
    let error_has_text =
        ask_if(spelling::may_have_custom_error(ty), "HasDisplayError", &whole_tokens);
    let call = quote! {
        check_return_type(&__CONTRACT, #runtime::checklist::ReturnType {
            success_text: #success_text,
            success_is_output: #success_is_output || #hides_output,
            json_is_output: #json_is_output,
            is_message: #is_message,
            hides_result: #hides_result,
            error_is_checked_apart: #error_is_checked_apart,
            error_has_text: #error_has_text,
        })
    };
    checklist.assert_deferrable(Assertion::new(Location::of(success), call));

    if let Some(error) = error
        && let Some(result) = result_to_ask(ty, scope)
    {
        let error_text = source_text(error);
        let conversion = conversion(ty, errors, scope, runtime);
        let converts = is_output(&quote!(#result, #conversion));
        let has_text = ask("HasDisplayError", &result, runtime);
        let call = quote!(check_error_type(__CONTRACT.name, #error_text, #converts, #has_text));
        checklist.assert_deferrable(Assertion::new(Location::of(error), call));
    }

    if let Errors::Undeclared = errors {
        warn_of_text_error(ty, scope, runtime, checklist);
    }
    if !scope.is_generic(success) {
        warn_of_message_as_data(success, &success_tokens, runtime, checklist);
    }
}

/// A constant `bool` expression: the answer to one of the runtime's questions about `ty`.
pub(super) fn ask(question: &str, ty: &TokenStream, runtime: &RuntimePath) -> TokenStream {
    let question = format_ident!("{question}");
    quote!(<#runtime::QuestionProbe<#runtime::#question, #ty>>::HOLDS)
}

fn warn_of_text_error(ty: &Type, scope: &Scope, runtime: &RuntimePath, checklist: &mut Checklist) {
    let Some(result) = result_to_ask(ty, scope) else { return };
    let usage = ERRORS.usage();
    checklist.warn_if(
        Location::of(custom_error_type(ty).unwrap_or(ty)),
        ask("HasTextError", &result, runtime),
        format!(
            "the model never sees the text of this error: it is told that the tool has a fault\n\
             help: add `{usage}` to the attribute\n\
             note: the other classes are not_found, denied and unavailable; errors(internal) keeps the text for the log"
        ),
    );
}

/// `tokens` is the `success` type in a form that a constant can name.
fn warn_of_message_as_data(
    success: &Type,
    tokens: &TokenStream,
    runtime: &RuntimePath,
    checklist: &mut Checklist,
) {
    if spelling::may_be_json_of_result(success) {
        checklist.warn_if(
            Location::of(success),
            ask("IsJsonOfResult", tokens, runtime),
            "inside `Json`, a `CallToolResult` is data: its errors are sent as successes\n\
             help: write `CallToolResult`\n\
             note: to send it as data, make it a field of a struct of your own",
        );
    }
    if spelling::may_be_content_list(success) {
        checklist.warn_if(
            Location::of(success),
            ask("IsContentList", tokens, runtime),
            "in a `Vec`, content blocks are data: an image is sent as base64 text\n\
             help: write `rmcp::model::CallToolResult`\n\
             note: CallToolResult::success takes the blocks; to send them as data, return a Page",
        );
    }
}

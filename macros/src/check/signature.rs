//! The signature of a tool, as far as the adapter that calls the function needs to know it.

use proc_macro2::Ident;
use quote::quote;
use syn::{GenericParam, Generics, PatType, ReceiverKind, Type};

use super::parameter::{
    Decoding, Parameter, SharedKeys, assert_unique_names, parameter, refuse_type,
};
use super::spelling::first_argument_of;
use super::{RuntimePath, Scope, return_type};
use crate::checklist::Checklist;
use crate::syntax::attribute::cfgs;
use crate::syntax::{Location, source_text, ungroup_type};

pub(crate) struct Signature {
    pub function: Ident,
    pub is_async: bool,
    pub receiver: Receiver,
    /// The parameters, less those whose type was refused and has no likely replacement.
    pub parameters: Vec<Parameter>,
    /// The return type, or `None` if generated code cannot name it.
    pub return_type: Option<Type>,
    /// Whether an adapter could call the function. If not, an error has been recorded.
    pub is_callable: bool,
}

/// How a method takes its toolbox.
#[derive(Clone, Copy)]
pub(crate) enum Receiver {
    None,
    /// `&self`, or `self: &Arc<Self>`.
    Reference,
    /// `self: Arc<Self>`.
    Arc,
}

/// Checks the signature of a tool. `written_parameters` are its parameters with the attributes that
/// were stripped from them.
pub(super) fn signature(
    signature: &syn::Signature,
    written_parameters: &[PatType],
    shared: &SharedKeys,
    runtime: &RuntimePath,
    checklist: &mut Checklist,
) -> Signature {
    let receiver = receiver(signature, checklist);
    let return_type = return_type::nameable(&signature.output, checklist);
    let is_generic = refuse_generics(&signature.generics, checklist);
    let is_unsafe = refuse_unsafe(&signature.safety, checklist);
    let mut is_callable = receiver.is_some() && return_type.is_some() && !is_generic && !is_unsafe;

    // The function's own generic parameters are in error, so what names them is passed over.
    let function_scope = Scope::new(&quote!(), &without_lifetimes(&signature.generics));
    let mut parameters = Vec::new();
    for (index, written) in written_parameters.iter().enumerate() {
        if function_scope.is_generic(&written.ty) {
            continue;
        }
        let decoding = Decoding::of(&written.ty, runtime);
        // Where a `#[cfg]` removes the parameter, nothing is wrong and the tool must run.
        if decoding.is_none() && cfgs(&written.attrs).is_empty() {
            is_callable = false;
        }
        let decoding = decoding.or_else(|| refuse_type(written, runtime, checklist));
        parameters
            .extend(decoding.map(|decoding| parameter(index, written, decoding, shared, runtime)));
    }
    assert_unique_names(&signature.ident, &parameters, checklist);
    Signature {
        function: signature.ident.clone(),
        is_async: signature.asyncness.is_some(),
        receiver: receiver.unwrap_or(Receiver::None),
        parameters,
        return_type: return_type.filter(|ty| !function_scope.is_generic(ty)),
        is_callable,
    }
}

/// How the function takes `self`, or `None` if a tool cannot take it that way.
fn receiver(signature: &syn::Signature, checklist: &mut Checklist) -> Option<Receiver> {
    let Some(receiver) = signature.receiver() else {
        return Some(Receiver::None);
    };
    match &receiver.kind {
        ReceiverKind::Reference(_, _, None) => Some(Receiver::Reference),
        ReceiverKind::Typed(_, ty) if is_shared_reference(ty) => Some(Receiver::Reference),
        ReceiverKind::Typed(_, ty) if first_argument_of("Arc", ty).is_some() => Some(Receiver::Arc),
        _ => {
            checklist.error(
                Location::of(receiver),
                "calls run at the same time, so they share the toolbox\n\
                 help: write `&self`\n\
                 note: keep what changes in a Mutex or an atomic",
            );
            None
        }
    }
}

fn is_shared_reference(ty: &Type) -> bool {
    matches!(ungroup_type(ty), Type::Reference(reference) if reference.mutability.is_none())
}

/// Reports type and const parameters, and returns whether there are any. Lifetimes are allowed.
fn refuse_generics(generics: &Generics, checklist: &mut Checklist) -> bool {
    let is_generic = !without_lifetimes(generics).params.is_empty();
    if is_generic {
        let text = source_text(generics);
        checklist.error(
            Location::of(generics),
            format!(
                "a tool cannot be generic: its schema needs concrete types\n\
                 help: remove `{text}`\n\
                 note: the impl block of a #[toolbox] can be generic"
            ),
        );
    }
    is_generic
}

/// Reports `unsafe`, and returns whether it is there.
fn refuse_unsafe(safety: &syn::Safety, checklist: &mut Checklist) -> bool {
    let syn::Safety::Unsafe(keyword) = safety else {
        return false;
    };
    checklist.error(
        Location::of(keyword),
        "a tool cannot be unsafe: a model upholds no safety condition\nhelp: remove `unsafe`",
    );
    true
}

fn without_lifetimes(generics: &Generics) -> Generics {
    let parameters = generics.params.iter();
    let others = parameters.filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
    Generics { params: others.cloned().collect(), ..Generics::default() }
}

//! The signature of a tool: how each argument is passed, and what comes back.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Pat, ReceiverKind, ReturnType, Type, parse_quote};

use super::field::{Field, conditions};
use super::spelling::{
    argument_of, elide_lifetimes, is_abstract, is_word, mentions, owned_form, ungroup,
};
use crate::checklist::{Checklist, Place};
use crate::syntax::{Parameter, source_text};

#[derive(Clone, Copy)]
pub(crate) enum Passing {
    Value,
    /// `&T`, decoded as the owned form of `T`.
    Reference,
    /// `Option<&T>`.
    OptionalReference,
}

#[derive(Clone, Copy)]
pub(crate) enum Receiver {
    None,
    /// `&self`, or `self: &Arc<Self>`.
    Borrowed,
    /// `self: Arc<Self>`.
    Shared,
}

pub(crate) struct Signature {
    pub function: syn::Ident,
    pub is_async: bool,
    pub receiver: Receiver,
    pub passing: Vec<Passing>,
    /// `None` if the return type cannot be named.
    pub output: Option<Type>,
    /// Whether an adapter could call the function. If not, a mistake has been recorded.
    pub is_callable: bool,
}

pub(super) fn signature(
    signature: &syn::Signature,
    parameters: Vec<Parameter>,
    private: &TokenStream,
    list: &mut Checklist,
) -> (Signature, Vec<Field>) {
    let receiver = receiver(signature, list);
    let output = output(signature, list);
    let mut is_callable = is_plain(signature, list) & receiver.is_some() & output.is_some();
    let generics = super::Scope::new(&quote!(), &without_lifetimes(&signature.generics));

    let (mut fields, mut passing) = (Vec::new(), Vec::new());
    for (index, parameter) in parameters.into_iter().enumerate() {
        if generics.is_generic(&parameter.ty) {
            continue;
        }
        let decoded = decoded_type(&parameter.ty, private).or_else(|| {
            // Where `#[cfg]` removes the parameter, nothing is wrong and the tool must run.
            let (conditions, mut mistake) =
                (conditions(&parameter.attributes), Checklist::default());
            is_callable &= !conditions.is_empty();
            let owned = undecodable(&parameter.ty, &mut mistake);
            list.include(&mistake, &conditions);
            decoded_type(&owned?, private)
        });
        if let Some((ty, how)) = decoded {
            fields.push(field(index, &parameter, ty));
            passing.push(how);
        }
    }
    let signature = Signature {
        function: signature.ident.clone(),
        is_async: signature.asyncness.is_some(),
        receiver: receiver.unwrap_or(Receiver::None),
        passing,
        output: output.filter(|output| !generics.is_generic(output)),
        is_callable,
    };
    (signature, fields)
}

fn without_lifetimes(generics: &syn::Generics) -> syn::Generics {
    let is_lifetime = |param: &syn::GenericParam| matches!(param, syn::GenericParam::Lifetime(_));
    let params = generics.params.iter().filter(|param| !is_lifetime(param));
    syn::Generics { params: params.cloned().collect(), ..syn::Generics::default() }
}

fn is_plain(signature: &syn::Signature, list: &mut Checklist) -> bool {
    let is_generic = !without_lifetimes(&signature.generics).params.is_empty();
    if is_generic {
        let text = source_text(&signature.generics);
        list.mistake(
            Place::of(&signature.generics),
            format!(
                "a tool cannot be generic: its schema needs concrete types\n\
                 help: remove `{text}`\n\
                 note: the impl block of a #[toolbox] can be generic"
            ),
        );
    }
    let syn::Safety::Unsafe(keyword) = &signature.safety else {
        return !is_generic;
    };
    list.mistake(
        Place::of(keyword),
        "a tool cannot be unsafe: a model upholds no safety condition\nhelp: remove `unsafe`",
    );
    false
}

fn receiver(signature: &syn::Signature, list: &mut Checklist) -> Option<Receiver> {
    let Some(receiver) = signature.receiver() else {
        return Some(Receiver::None);
    };
    match &receiver.kind {
        ReceiverKind::Reference(_, _, None) => return Some(Receiver::Borrowed),
        ReceiverKind::Typed(_, ty) => match ungroup(ty) {
            Type::Reference(to) if to.mutability.is_none() => return Some(Receiver::Borrowed),
            ty if argument_of("Arc", ty).is_some() => return Some(Receiver::Shared),
            _ => {}
        },
        _ => {}
    }
    list.mistake(
        Place::of(receiver),
        "calls run at the same time, so they share the toolbox\n\
         help: write `&self`\n\
         note: keep what changes in a Mutex or an atomic",
    );
    None
}

fn output(signature: &syn::Signature, list: &mut Checklist) -> Option<Type> {
    let ReturnType::Type(_, ty) = &signature.output else {
        return Some(parse_quote!(()));
    };
    if !mentions(ty, |token| is_word(token, "impl")) && !matches!(ungroup(ty), Type::Never(_)) {
        return Some(elide_lifetimes(ty));
    }
    list.mistake(
        Place::of(ty),
        "a tool must name the type that it returns\n\
         help: write `Lazy<String>`\n\
         note: Lazy::new(..) takes an iterator, and Lazy::stream(..) a stream",
    );
    None
}

fn decoded_type(ty: &Type, private: &TokenStream) -> Option<(Type, Passing)> {
    let lent = |ty: &Type| match ungroup(ty) {
        Type::Reference(to) if to.mutability.is_none() => {
            let is_static = to.lifetime.as_ref().is_some_and(|it| it.ident == "static");
            (!is_static).then(|| to.elem.clone())
        }
        _ => None,
    };
    let (decoded, passing) = if let Some(to) = lent(ty) {
        (quote!(<#to as #private::Borrowed>::Owned), Passing::Reference)
    } else if let Some(to) = argument_of("Option", ty).and_then(lent) {
        let owned = quote!(::core::option::Option<<#to as #private::Borrowed>::Owned>);
        (owned, Passing::OptionalReference)
    } else {
        (ty.to_token_stream(), Passing::Value)
    };
    let borrows = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == '&');
    let is_owned = !mentions(&decoded, borrows) && !is_abstract(&decoded);
    is_owned.then(|| (elide_lifetimes(&Type::Verbatim(decoded)), passing))
}

/// Reports the type. If it is plain which one is meant, the bounds can be held against that.
fn undecodable(ty: &Type, list: &mut Checklist) -> Option<Type> {
    let owned = (!is_abstract(ty)).then(|| owned_form(ty));
    let instead = owned.as_ref().map_or_else(|| "String".to_owned(), source_text);
    list.mistake(
        Place::of(ty),
        format!(
            "an argument cannot be decoded into this type\n\
             help: write `{instead}`\n\
             note: a parameter is a concrete type that owns its data, or &T or Option<&T> of one"
        ),
    );
    owned
}

fn field(index: usize, parameter: &Parameter, ty: Type) -> Field {
    let (name, place) = match &parameter.pattern {
        Pat::Ident(binding) => (Some(binding.ident.unraw()), Place::of(&binding.ident)),
        pattern => (None, Place::of(pattern)),
    };
    let text = name.as_ref().map_or_else(|| source_text(&parameter.pattern), syn::Ident::to_string);
    let mut field = Field::new(index, text, ty, &parameter.attributes, place);
    field.require_doc();
    if name.is_some() {
        field.check_name(None);
    } else {
        let instead = format!("value_{}", index + 1);
        field.ask("unnamed", quote!(#instead));
    }
    field
}

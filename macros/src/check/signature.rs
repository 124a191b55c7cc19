//! The signature of a tool: how each argument is passed, and what comes back.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{GenericArgument, Pat, PathArguments, ReceiverKind, ReturnType, Type, parse_quote};

use super::field::Field;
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
        let decoded = decoded_type(&parameter.ty, private, list);
        match decoded.filter(|_| !generics.is_generic(&parameter.ty)) {
            Some((ty, how)) => {
                fields.push(field(index, &parameter, ty, private));
                passing.push(how);
            }
            None => is_callable = false,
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

fn decoded_type(ty: &Type, private: &TokenStream, list: &mut Checklist) -> Option<(Type, Passing)> {
    let optional = argument_of("Option", ty).map(ungroup);
    let (decoded, passing, rest) = match (ungroup(ty), optional) {
        (Type::Reference(to), _) if to.mutability.is_none() => {
            let to = &*to.elem;
            let owned = quote!(<#to as #private::Borrowed>::Owned);
            (owned, Passing::Reference, to)
        }
        (_, Some(Type::Reference(to))) if to.mutability.is_none() => {
            let to = &*to.elem;
            let owned = quote!(::core::option::Option<<#to as #private::Borrowed>::Owned>);
            (owned, Passing::OptionalReference, to)
        }
        _ => (ty.to_token_stream(), Passing::Value, ty),
    };
    let borrows = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == '&');
    let is_abstract = |token: &TokenTree| is_word(token, "impl") || is_word(token, "dyn");
    if mentions(rest, |token| borrows(token) || is_abstract(token)) {
        let instead = owned_form(ty);
        list.mistake(
            Place::of(ty),
            format!(
                "an argument cannot be decoded into this type\n\
                 help: write `{instead}`\n\
                 note: a parameter is an owned type, &T or Option<&T>"
            ),
        );
        return None;
    }
    Some((elide_lifetimes(&Type::Verbatim(decoded)), passing))
}

fn owned_form(ty: &Type) -> String {
    let text = source_text(ty);
    if text.contains("impl ") || text.contains("dyn ") {
        return "String".to_owned();
    }
    let text = text.replace("&mut ", "&").replace("&'static ", "&");
    let text = text.replace("&str", "String");
    match text.strip_prefix("&[").and_then(|rest| rest.strip_suffix(']')) {
        Some(item) => format!("Vec<{}>", item.replace('&', "")),
        None => text.replace('&', ""),
    }
}

fn field(index: usize, parameter: &Parameter, ty: Type, private: &TokenStream) -> Field {
    let (name, place) = match &parameter.pattern {
        Pat::Ident(binding) => (Some(binding.ident.unraw()), Place::of(&binding.ident)),
        pattern => (None, Place::of(pattern)),
    };
    let text = name.as_ref().map_or_else(|| source_text(&parameter.pattern), syn::Ident::to_string);
    let mut field = Field::new(index, text, ty, &parameter.attributes, place, private);
    match name {
        Some(_) => field.check_named(),
        None => field.ask("unnamed", quote!()),
    }
    field
}

/// The `T` of `Result<T, ..>`, or the whole type. Only the wording of a help line rests on this.
pub(super) fn success_type(ty: &Type) -> &Type {
    argument_of("Result", ty).unwrap_or(ty)
}

fn argument_of<'a>(name: &str, ty: &'a Type) -> Option<&'a Type> {
    let Type::Path(path) = ungroup(ty) else {
        return None;
    };
    let last = path.path.segments.last().filter(|last| last.ident == name)?;
    match &last.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first()? {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        },
        _ => None,
    }
}

fn ungroup(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        ty => ty,
    }
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn mentions(tokens: &impl ToTokens, found: impl Fn(&TokenTree) -> bool + Copy) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match &token {
        TokenTree::Group(group) => mentions(&group.stream(), found),
        token => found(token),
    })
}

/// The function's own lifetimes have no name where the type is repeated.
pub(super) fn elide_lifetimes(ty: &Type) -> Type {
    fn elide(tokens: TokenStream) -> TokenStream {
        let mut after_tick = false;
        let elided = tokens.into_iter().map(|token| {
            let is_lifetime = after_tick;
            after_tick = matches!(&token, TokenTree::Punct(it) if it.as_char() == '\'');
            match token {
                TokenTree::Ident(name) if is_lifetime => syn::Ident::new("_", name.span()).into(),
                TokenTree::Group(group) => {
                    let mut new = proc_macro2::Group::new(group.delimiter(), elide(group.stream()));
                    new.set_span(group.span());
                    new.into()
                }
                token => token,
            }
        });
        elided.collect()
    }
    Type::Verbatim(elide(ty.to_token_stream()))
}

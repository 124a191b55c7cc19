//! The author's expressions as limits, defaults and examples.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Lit, Token};

use crate::check::Bounds;
use crate::syntax::{source_text, ungroup};

/// A constant expression of any number type, as a `Number`.
pub(super) fn number(expr: &Expr, private: &TokenStream) -> TokenStream {
    // Left to itself, `5_000_000_000` would be an `i32`.
    if is_untyped_integer(expr) {
        return quote!(#private::Number::Int(#expr));
    }
    // At the expression, for one that is no number; but still the macro's, or clippy would object.
    quote_spanned!(Span::call_site().located_at(expr.span())=> {
        let __number = #expr;
        #private::Number::new(__number as i128, __number as f64, ::core::mem::size_of_val(&__number))
    })
}

fn is_untyped_integer(expr: &Expr) -> bool {
    match ungroup(expr) {
        Expr::Lit(literal) => matches!(&literal.lit, Lit::Int(int) if int.suffix().is_empty()),
        Expr::Unary(unary) => is_untyped_integer(&unary.expr),
        Expr::Binary(binary) => {
            is_untyped_integer(&binary.left) && is_untyped_integer(&binary.right)
        }
        _ => false,
    }
}

/// A default or an example. What is constant is kept so, for the checklist to compare with the
/// bounds. The rest becomes a function, which a server checks when it starts.
pub(super) fn literal(
    expr: &Expr,
    ty: Option<&syn::Type>,
    bounds: Option<&Bounds>,
    private: &TokenStream,
) -> TokenStream {
    let is_number = bounds.is_some_and(|bounds| bounds.is_number);
    let is_text = bounds.is_some_and(|bounds| bounds.is_text);
    let list = |items: &Punctuated<Expr, Token![,]>| {
        let each = bounds.and_then(|bounds| bounds.each.as_deref());
        let items = items.iter().map(|item| literal(item, None, each, private));
        quote!(#private::Literal::List(&[#(#items),*]))
    };
    let number = || {
        let number = number(expr, private);
        quote!(#private::Literal::Number(#number))
    };
    match ungroup(expr) {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Str(text) => return quote!(#private::Literal::Text(#text)),
            Lit::Bool(flag) => return quote!(#private::Literal::Bool(#flag)),
            Lit::Int(_) | Lit::Float(_) => return number(),
            _ => {}
        },
        Expr::Array(array) => return list(&array.elems),
        Expr::Call(_) if source_text(expr) == "Vec::new()" => return list(&Punctuated::new()),
        Expr::Macro(call) if call.mac.path.is_ident("vec") => {
            if let Ok(items) = call.mac.parse_body_with(Punctuated::parse_terminated) {
                return list(&items);
            }
        }
        Expr::Unary(unary) if matches!(ungroup(&unary.expr), Expr::Lit(_)) => return number(),
        Expr::Path(path) if path.path.is_ident("None") => {}
        Expr::Path(_) | Expr::Unary(_) | Expr::Binary(_) | Expr::Cast(_) if is_number => {
            return number();
        }
        Expr::Path(_) if is_text => return quote!(#private::Literal::Text(#expr)),
        _ => {}
    }
    // `HashMap::new()` and `None` need the type. A constant or a `json!(..)` has its own.
    let has_own_type = matches!(ungroup(expr), Expr::Macro(_) | Expr::Lit(_))
        || matches!(ungroup(expr), Expr::Path(path) if !path.path.is_ident("None"));
    let ty = ty.filter(|_| !has_own_type).map(|ty| quote!(: #ty));
    quote! {
        #private::Literal::Computed(|| {
            use #private::{ByName as _, BySerde as _};
            let __value #ty = #expr;
            (&#private::Given(&__value)).to_json()
        })
    }
}

//! The author's bounds, defaults and examples, as the runtime's types `Number` and `Literal`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Lit, Token, Type};

use crate::check::{Bounds, RuntimePath};
use crate::syntax::{as_literal, source_text, ungroup_expr};

/// A constant expression of any number type, as a `Number`.
pub(super) fn number(expr: &Expr, runtime: &RuntimePath) -> TokenStream {
    // Left to itself, `5_000_000_000` would be an `i32`.
    if is_untyped_integer(expr) {
        return quote!(#runtime::Number::Int(#expr));
    }
    // If the expression is no number, the error belongs at it. The casts must still count as the
    // macro's own code, or clippy would warn the author about them.
    let span = Span::call_site().located_at(expr.span());
    quote_spanned!(span=> {
        let __number = #expr;
        #runtime::Number::new(
            __number as i128,
            __number as f64,
            ::core::mem::size_of_val(&__number),
        )
    })
}

/// A default or an example, as a `Literal`. `ty` and `bounds` are those of its level, if known.
///
/// What the tokens show to be a constant stays one, for the checklist to compare with the bounds.
/// Anything else becomes a function, whose result a server checks when it starts.
pub(super) fn literal(
    expr: &Expr,
    ty: Option<&Type>,
    bounds: Option<&Bounds>,
    runtime: &RuntimePath,
) -> TokenStream {
    if let Some(Lit::Str(text)) = as_literal(expr) {
        quote!(#runtime::Literal::Text(#text))
    } else if let Some(Lit::Bool(flag)) = as_literal(expr) {
        quote!(#runtime::Literal::Bool(#flag))
    } else if let Some(items) = list_items(expr) {
        let item_bounds = bounds.and_then(|bounds| bounds.each.as_deref());
        let items = items.iter().map(|item| literal(item, None, item_bounds, runtime));
        quote!(#runtime::Literal::List(&[#(#items),*]))
    } else if is_number_literal(expr)
        || (bounds.is_some_and(Bounds::is_for_number) && may_be_constant_number(expr))
    {
        let number = number(expr, runtime);
        quote!(#runtime::Literal::Number(#number))
    } else if bounds.is_some_and(Bounds::is_for_text) && is_named_value(expr) {
        quote!(#runtime::Literal::Text(#expr))
    } else {
        computed(expr, ty, runtime)
    }
}

/// A `Literal` that holds a function, which evaluates the expression and turns it into JSON.
fn computed(expr: &Expr, ty: Option<&Type>, runtime: &RuntimePath) -> TokenStream {
    // `HashMap::new()` and `None` need an annotation. A constant or a `json!(..)` has a type.
    let has_own_type =
        is_named_value(expr) || matches!(ungroup_expr(expr), Expr::Macro(_) | Expr::Lit(_));
    let annotation = if has_own_type { None } else { ty.map(|ty| quote!(: #ty)) };
    quote! {
        #runtime::Literal::Computed(|| {
            use #runtime::{ByName as _, BySerde as _};
            let __value #annotation = #expr;
            (&#runtime::AuthorsValue(&__value)).to_json()
        })
    }
}

/// The items of `[..]`, `vec![..]` or `Vec::new()`.
fn list_items(expr: &Expr) -> Option<Punctuated<Expr, Token![,]>> {
    match ungroup_expr(expr) {
        Expr::Array(array) => Some(array.elems.clone()),
        Expr::Macro(call) if call.mac.path.is_ident("vec") => {
            call.mac.parse_body_with(Punctuated::parse_terminated).ok()
        }
        Expr::Call(_) if source_text(expr) == "Vec::new()" => Some(Punctuated::new()),
        _ => None,
    }
}

/// Whether the expression is arithmetic on integer literals without a suffix.
fn is_untyped_integer(expr: &Expr) -> bool {
    match ungroup_expr(expr) {
        Expr::Lit(literal) => matches!(&literal.lit, Lit::Int(int) if int.suffix().is_empty()),
        Expr::Unary(unary) => is_untyped_integer(&unary.expr),
        Expr::Binary(binary) => {
            is_untyped_integer(&binary.left) && is_untyped_integer(&binary.right)
        }
        _ => false,
    }
}

/// Whether the expression is one like `5` or `-1.5`.
fn is_number_literal(expr: &Expr) -> bool {
    match ungroup_expr(expr) {
        Expr::Unary(unary) => as_literal(&unary.expr).is_some(),
        _ => matches!(as_literal(expr), Some(Lit::Int(_) | Lit::Float(_))),
    }
}

fn may_be_constant_number(expr: &Expr) -> bool {
    is_named_value(expr)
        || matches!(ungroup_expr(expr), Expr::Unary(_) | Expr::Binary(_) | Expr::Cast(_))
}

/// Whether the expression is the path of a constant, or of a variant other than `None`.
fn is_named_value(expr: &Expr) -> bool {
    matches!(ungroup_expr(expr), Expr::Path(path) if !path.path.is_ident("None"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(expr: &str) -> Expr {
        syn::parse_str(expr).unwrap()
    }

    #[test]
    fn an_integer_is_untyped_until_a_suffix_or_a_constant_gives_it_a_type() {
        assert!(is_untyped_integer(&parse("-(5_000_000 * 1_000)")));
        for expr in ["5u8", "2 * MAX", "1.5"] {
            assert!(!is_untyped_integer(&parse(expr)), "{expr}");
        }
    }

    #[test]
    fn a_list_is_taken_apart_if_its_items_are_spelt_out() {
        let items = |expr| list_items(&parse(expr)).map(|items| source_text(&items));
        assert_eq!(items("[1, 2]").unwrap(), "1, 2");
        assert_eq!(items("vec![A, B]").unwrap(), "A, B");
        assert_eq!(items("Vec::new()").unwrap(), "");
        assert_eq!(items("vec![0; 3]"), None);
        assert_eq!(items("HashSet::new()"), None);
    }
}

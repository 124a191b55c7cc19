//! Looks through parentheses, and through the invisible groups that `macro_rules!` puts around a
//! fragment such as `$value:expr`.

use syn::{Expr, Lit, LitStr, Type};

pub(crate) fn ungroup_expr(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => ungroup_expr(&group.expr),
        Expr::Paren(paren) => ungroup_expr(&paren.expr),
        _ => expr,
    }
}

pub(crate) fn ungroup_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup_type(&group.elem),
        Type::Paren(paren) => ungroup_type(&paren.elem),
        _ => ty,
    }
}

pub(crate) fn as_literal(expr: &Expr) -> Option<&Lit> {
    match ungroup_expr(expr) {
        Expr::Lit(literal) => Some(&literal.lit),
        _ => None,
    }
}

pub(crate) fn as_string(expr: &Expr) -> Option<&LitStr> {
    match as_literal(expr)? {
        Lit::Str(string) => Some(string),
        _ => None,
    }
}

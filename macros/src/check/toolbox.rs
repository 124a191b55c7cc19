//! `#[toolbox]`.

use proc_macro2::{Span, TokenStream};
use syn::{Attribute, Expr, Ident, Meta};

use super::field::conditions;
use super::keys::{Examples, Keys, default_private_module};
use super::{Scope, Tool, refuse_repeated, tool};
use crate::checklist::{Checklist, Place};
use crate::syntax::{ImplBlock, Member, ungroup};

const KEYS: Examples = &["collector = more_tools", "crate = ::failure_first"];

pub(crate) struct Toolbox {
    pub private: TokenStream,
    pub scope: Scope,
    /// The name of the function that gives the tools.
    pub collector: Ident,
    /// Each tool, with its `#[cfg]`s and its own checklist.
    pub tools: Vec<(Vec<Attribute>, Tool, Checklist)>,
}

/// Also takes the tool attributes off the block, so that rustc does not expand them again.
pub(crate) fn toolbox(
    arguments: TokenStream,
    block: &mut ImplBlock,
    list: &mut Checklist,
) -> Toolbox {
    let keys = Keys::read(arguments, KEYS, list);
    let mut scope = Scope::new(&block.header.self_ty, &block.header.generics);
    scope.private = keys.private_module(list);
    let collector = keys.value("collector", list, |expr| match ungroup(expr) {
        Expr::Path(path) => path.path.get_ident().cloned(),
        _ => None,
    });

    let mut tools = Vec::new();
    for member in &mut block.members {
        let Member::Function(function) = member else { continue };
        let attributes = function.take_tool_attributes();
        let Some((first, repeated)) = attributes.split_first() else { continue };
        let arguments = match &first.meta {
            Meta::List(arguments) => arguments.tokens.clone(),
            _ => TokenStream::new(),
        };
        let (parameters, mut list) = (function.take_parameters(), Checklist::default());
        refuse_repeated(repeated, &mut list);
        let tool = tool(arguments, function, parameters, &scope, &mut list);
        tools.push((conditions(&function.attributes), tool, list));
    }

    if let Some((path, _)) = &block.header.trait_ {
        list.mistake(
            Place::of(path),
            "a toolbox must be an inherent impl block\n\
             help: remove `#[toolbox]`\n\
             note: declare the tools in a block of their own, and call the trait from there",
        );
        tools.clear();
    } else if tools.is_empty() {
        list.mistake(
            Place::of(&block.header.self_ty),
            "this toolbox has no tools\nhelp: add `#[failure_first_tool]` above one of its methods",
        );
    }
    let of_a_tool = || Some(tools.first()?.1.private.clone());
    let private = scope.private.clone().or_else(of_a_tool);
    Toolbox {
        private: private.unwrap_or_else(default_private_module),
        scope,
        collector: collector.map_or(Ident::new("tools", Span::call_site()), |(name, _)| name),
        tools,
    }
}

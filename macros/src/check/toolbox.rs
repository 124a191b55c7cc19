//! Checks an impl block that has `#[toolbox]`, and each tool in it.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Expr, Meta};

use super::effect::EFFECT;
use super::errors::{self, ERRORS};
use super::inherited::Inherited;
use super::key::Key;
use super::keys::Keys;
use super::parameter::RENAME_ALL;
use super::plain::PLAIN;
use super::runtime_path::CRATE;
use super::text_lengths::TEXT;
use super::timeout::TIMEOUT;
use super::truncate::TRUNCATE;
use super::{RuntimePath, Scope, Tool, refuse_repeated, tool};
use crate::checklist::Checklist;
use crate::syntax::attribute::{FAILURE_FIRST_TOOL, cfgs};
use crate::syntax::{Entry, Function, ImplBlock, Location, parse_entries, ungroup_expr};

const COLLECTOR: Key = Key::name("collector", "more_tools");
const TOOLBOX_KEYS: &[Key] =
    &[TIMEOUT, TRUNCATE, ERRORS, PLAIN, RENAME_ALL, TEXT, COLLECTOR, CRATE];

pub(crate) struct Toolbox {
    pub runtime: RuntimePath,
    pub scope: Scope,
    /// The name of the generated function that returns the tools.
    pub collector: Ident,
    pub methods: Vec<Method>,
    /// Whether the block's own keys name a generic parameter.
    pub has_generic_keys: bool,
}

/// A function of the block that is a tool.
pub(crate) struct Method {
    pub cfgs: Vec<Attribute>,
    pub tool: Tool,
    /// The tool's errors and assertions, which are emitted beside its contract and under `cfgs`.
    pub checklist: Checklist,
}

/// Checks the block, and takes its tool attributes off so that rustc does not expand them again.
pub(crate) fn toolbox(
    arguments: TokenStream,
    block: &mut ImplBlock,
    checklist: &mut Checklist,
) -> Toolbox {
    let mut scope = Scope::new(&block.header.self_ty, &block.header.generics);
    let has_generic_keys = scope.is_generic(&arguments);
    let keys = block_keys(scope.replace_self(arguments), checklist);
    let tools: Vec<_> =
        block.functions_mut().filter_map(|function| tool_entries(function)).collect();
    scope.runtime = RuntimePath::from_keys(&keys, checklist);
    scope.parameter_keys = scope.parameter_keys.overridden(&keys, &scope, checklist);
    scope.inherited = Inherited::read(&keys, &tools, has_generic_keys, checklist);
    let collector = match keys.value(COLLECTOR, as_ident, checklist) {
        Some(name) => name.value.clone(),
        None => Ident::new("tools", Span::call_site()),
    };
    let mut methods: Vec<_> =
        block.functions_mut().filter_map(|function| method(function, &scope)).collect();

    if let Some((trait_path, _)) = &block.header.trait_ {
        checklist.error(
            Location::of(trait_path),
            "a toolbox must be an inherent impl block\n\
             help: remove `#[toolbox]`\n\
             note: declare the tools in a block of their own, and call the trait from there",
        );
        methods.clear();
    } else if methods.is_empty() {
        checklist.error(
            Location::of(&block.header.self_ty),
            "this toolbox has no tools\nhelp: add `#[failure_first_tool]` above one of its methods",
        );
    }

    // If only the tools have a `crate` key, the block follows the first of them.
    let runtime_of_first_tool = methods.first().map(|method| &method.tool.runtime);
    let runtime = scope.runtime.as_ref().or(runtime_of_first_tool).cloned().unwrap_or_default();
    Toolbox { runtime, scope, collector, methods, has_generic_keys }
}

fn block_keys(arguments: TokenStream, checklist: &mut Checklist) -> Keys {
    let location = Location::of(&arguments);
    let mut entries = parse_entries(arguments);
    for effect in entries.extract_if(.., |entry| EFFECT.is_meant_by(entry)) {
        let text = effect.text();
        checklist.error(
            effect.location(),
            format!(
                "an effect is never inherited: a tool that is added later would pass for what it is not\n\
                 help: remove `{text}`\n\
                 note: each tool declares its own"
            ),
        );
    }
    // rmcp's name for the key. It counts as `collector`, lest a second block clash with the first.
    for router in entries.iter_mut().filter(|entry| entry.name() == "router") {
        checklist.error(
            Location::of(&router.key),
            "a toolbox has a function that collects its tools, and no router\nhelp: write `collector`",
        );
        router.key = router.key.as_ref().map(|key| Ident::new(COLLECTOR.name, key.span()));
    }
    let fitted = [errors::fitted_key(&entries)];
    Keys::from_entries(location, entries, TOOLBOX_KEYS, &fitted, checklist)
}

/// The entries of a function's tool attribute, or `None` if it is not a tool.
fn tool_entries(function: &Function) -> Option<Vec<Entry>> {
    let mut attributes = function.attributes.iter();
    let attribute =
        attributes.find(|attribute| FAILURE_FIRST_TOOL.matches_last_segment(attribute))?;
    Some(parse_entries(arguments_of(attribute)))
}

fn arguments_of(attribute: &Attribute) -> TokenStream {
    match &attribute.meta {
        Meta::List(arguments) => arguments.tokens.clone(),
        _ => TokenStream::new(),
    }
}

/// Checks one function of the block, or returns `None` if it is not a tool.
fn method(function: &mut Function, scope: &Scope) -> Option<Method> {
    let attributes = function.take_tool_attributes();
    let (first, repeated) = attributes.split_first()?;
    let arguments = arguments_of(first);
    let parameters = function.strip_parameters();
    let mut checklist = Checklist::default();
    refuse_repeated(repeated, &mut checklist);
    let tool = tool(arguments, function, &parameters, scope, &mut checklist);
    Some(Method { cfgs: cfgs(&function.attributes), tool, checklist })
}

fn as_ident(expr: &Expr) -> Option<&Ident> {
    match ungroup_expr(expr) {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

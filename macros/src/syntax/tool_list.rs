//! The input of `tools![..]`.

use proc_macro2::TokenTree;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Path, Token};

/// `$crate; first_tool, module::second_tool`.
pub(crate) struct ToolList {
    /// The `$crate` that the runtime's `macro_rules!` wrapper puts before the author's tokens.
    pub runtime_crate: TokenTree,
    pub tools: Vec<ListedTool>,
}

pub(crate) struct ListedTool {
    pub attributes: Vec<Attribute>,
    pub path: Path,
}

impl Parse for ToolList {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let runtime_crate = input.parse()?;
        input.parse::<Token![;]>()?;
        let tools = input.parse_terminated(ListedTool::parse, Token![,]).map_err(|error| {
            let message = "`tools![..]` takes the names of functions\n\
                           help: write `tools![first_tool, module::second_tool]`";
            syn::Error::new(error.span(), message)
        })?;
        Ok(Self { runtime_crate, tools: tools.into_iter().collect() })
    }
}

impl Parse for ListedTool {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self {
            attributes: input.call(Attribute::parse_outer)?,
            path: input.call(Path::parse_mod_style)?,
        })
    }
}

//! The input of `tools![..]`, after the `$crate;` that its `macro_rules!` front adds.

use proc_macro2::TokenTree;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Path, Token};

pub(crate) struct ToolList {
    pub krate: TokenTree,
    pub tools: Vec<(Vec<Attribute>, Path)>,
}

impl Parse for ToolList {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let krate = input.parse()?;
        input.parse::<Token![;]>()?;
        let tools = input.parse_terminated(tool, Token![,]).map_err(|error| {
            let message = "`tools![..]` takes the names of functions\n\
                           help: write `tools![first_tool, module::second_tool]`";
            syn::Error::new(error.span(), message)
        })?;
        let tools = tools.into_iter().collect();
        Ok(Self { krate, tools })
    }
}

fn tool(input: ParseStream) -> syn::Result<(Vec<Attribute>, Path)> {
    let attributes = input.call(Attribute::parse_outer)?;
    Ok((attributes, input.call(Path::parse_mod_style)?))
}

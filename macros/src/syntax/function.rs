//! A function whose body stays unparsed, which is faster and tolerates half-typed code.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, FnArg, PatType, Signature, Visibility};

use super::attribute::{BOUNDS, DOC, FAILURE_FIRST_TOOL, SCHEMARS, SERDE};

pub(crate) struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    body: Group,
}

impl Function {
    /// Takes off every `#[failure_first_tool]`, so that rustc does not expand it again.
    pub(crate) fn take_tool_attributes(&mut self) -> Vec<Attribute> {
        self.attributes
            .extract_if(.., |attribute| FAILURE_FIRST_TOOL.matches_last_segment(attribute))
            .collect()
    }

    /// Returns the parameters as they were written, and strips the function of the attributes
    /// that rustc refuses on a parameter.
    pub(crate) fn strip_parameters(&mut self) -> Vec<PatType> {
        let mut parameters = Vec::new();
        for input in &mut self.signature.inputs {
            let FnArg::Typed(parameter) = input else { continue };
            parameters.push(parameter.clone());
            let ours = [DOC, BOUNDS, SERDE, SCHEMARS];
            parameter.attrs.retain(|attribute| !ours.iter().any(|name| name.matches(attribute)));
        }
        parameters
    }
}

impl Parse for Function {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self {
            attributes: input.call(Attribute::parse_outer)?,
            visibility: input.parse()?,
            signature: input.parse()?,
            // Asked for a `Group`, syn would not take the invisible one around a `$body:block`.
            body: match input.parse()? {
                TokenTree::Group(body) => body,
                other => return Err(syn::Error::new(other.span(), "expected a body")),
            },
        })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append_all(&self.attributes);
        self.visibility.to_tokens(tokens);
        self.signature.to_tokens(tokens);
        self.body.to_tokens(tokens);
    }
}

//! A function whose body stays unparsed: that is faster, and tolerates half-typed code.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, FnArg, Signature, Visibility};

pub(crate) struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    body: Group,
}

pub(crate) struct Parameter {
    pub attributes: Vec<Attribute>,
    pub pattern: syn::Pat,
    pub ty: syn::Type,
}

impl Function {
    /// Takes off every `#[failure_first_tool]`, so that rustc does not expand it again.
    pub(crate) fn take_tool_attributes(&mut self) -> Vec<Attribute> {
        let is_tool = |attribute: &mut Attribute| {
            let last = attribute.path().segments.last();
            last.is_some_and(|segment| segment.ident == "failure_first_tool")
        };
        self.attributes.extract_if(.., is_tool).collect()
    }

    /// Copies the parameters out, and strips the attributes that rustc refuses on them.
    pub(crate) fn take_parameters(&mut self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for input in &mut self.signature.inputs {
            let FnArg::Typed(input) = input else { continue };
            parameters.push(Parameter {
                attributes: input.attrs.clone(),
                pattern: (*input.pat).clone(),
                ty: (*input.ty).clone(),
            });
            input.attrs.retain(|attribute| {
                let path = attribute.path();
                !path.is_ident("doc") && !path.is_ident("bounds")
            });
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
            // As a `Group`, syn would not take the invisible one around a `$body:block`.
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

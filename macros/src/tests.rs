//! No token stream makes a macro panic. What the macros say and generate is tested in `ui-tests`.

use std::mem::discriminant;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::expand;

type Expand = fn(TokenStream, TokenStream) -> TokenStream;

/// How an error on the checklist shows in an expansion.
const CHECKLIST_ERROR: &str = "checklist :: error";

/// A use of a macro.
#[derive(Clone)]
struct Declaration {
    expand: Expand,
    arguments: TokenStream,
    item: TokenStream,
}

/// A valid use of each macro.
fn declarations() -> [Declaration; 5] {
    let arguments = quote! {
        effect(read_only, idempotent), timeout(continue, after = "2s", max_run = "1m"),
        truncate(max_items = 5, max_bytes = 2 * MOST, keep = head, paging = offset), strict,
        name = "find", rate(calls = 1, per = "1s"), breaker(failures = 1, cooldown = "1h", hide),
        errors(denied, remedy = ASK), description = "Finds.", meta = meta(), crate = ::ff,
    };
    let function = quote! {
        /// Finds.
        pub async fn r#find<'a>(
            /// A.
            #[bounds(min_len = 1, max_len = 9, pattern = "a", default = "a")]
            a: &'a str,
            /// B.
            #[cfg(x)]
            #[bounds(max_items = 2, each(min = -1.5), example = vec![1])]
            b: Option<&[f32]>,
            _: Context,
        ) -> Result<Vec<u8>, Problem> {}
    };
    let block = quote! {
        impl<T: Store, const N: usize> Library<T, N> where T: Send {
            const MOST: u8 = 1;
            /// Gets.
            #[failure_first_tool(#arguments)]
            fn get(self: Arc<Self>, #[doc = "K."] #[bounds(max = Self::MOST)] key: T::Key) {}
        }
    };
    let input = quote! {
        #[tool_input(crate = "ff")] #[serde(tag = "kind", rename_all = "kebab-case")]
        enum Shape<T> {
            #[serde(rename(deserialize = "dot"))] Dot,
            Boxed(Box<Self>),
            #[serde(rename_all = "camelCase")]
            Line { #[doc = "A."] #[bounds(max_bytes = 9)] to_a: T },
        }
    };
    let failure = quote! {
        enum Problem {
            #[failure(invalid, field = "a[{0}]", cause = "{{{1:?}}}", remedy = "Do.")] Bad(u8, u8),
            #[failure(internal, cause = "{type}")] Broken { r#type: u8 },
        }
    };
    let toolbox_arguments = quote! {
        timeout(continue, after = Self::WAIT, max_run = "1h"), errors(rejected, remedy = "Ask."),
        truncate(max_bytes = 512, max_items = N, default_items = 1), collector = more, crate = ff
    };
    let tools = quote!(ff; a, #[cfg(x)] ::b::r#c,);
    [
        Declaration { expand: expand::tool, arguments, item: function },
        Declaration { expand: expand::toolbox, arguments: toolbox_arguments, item: block },
        Declaration {
            expand: |_, item| expand::tool_input(item),
            arguments: quote!(),
            item: input,
        },
        Declaration {
            expand: |_, item| expand::tool_failure(item),
            arguments: quote!(),
            item: failure,
        },
        Declaration { expand: |_, item| expand::tool_set(item), arguments: quote!(), item: tools },
    ]
}

const ODD_TOKENS: &str = r##"
    , , , = = # ! & * - . : ; < > | ? $ _ () [] {} 'a 'static self Self super crate mut impl dyn fn
    struct union unsafe const async r#fn größe None each keys default cancel transparent
    annotations local false
    0 1u8 1e999 0.5 340282366920938463463374607431768211456 'é' b"\xff" c"c" true
    "" " " "{" "}" "{}" "{0" "{:" "é" "1é" "0s" "99999999999999999999h" "8760h" "(" "a b" "<T>::a"
    "\u{0}" "r#_" "\"" "text"suffix
"##;

/// Adds every token to `all`: each group, and also what is inside it.
fn collect_tokens(tokens: TokenStream, all: &mut Vec<TokenTree>) {
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            collect_tokens(group.stream(), all);
        }
        all.push(token);
    }
}

/// A seeded source of tokens, drawn from the declarations and from `ODD_TOKENS`.
struct Mutator {
    vocabulary: Vec<TokenTree>,
    rng: Rng,
}

impl Mutator {
    fn with_seed(seed: u64) -> Self {
        let mut vocabulary = Vec::new();
        for Declaration { arguments, item, .. } in declarations() {
            collect_tokens(quote!(#arguments #item), &mut vocabulary);
        }
        // Three times over, so that they are drawn more often.
        for _ in 0..3 {
            collect_tokens(ODD_TOKENS.parse().unwrap(), &mut vocabulary);
        }
        Self { vocabulary, rng: Rng::with_seed(seed) }
    }

    fn any_token(&mut self) -> TokenTree {
        self.vocabulary[self.rng.usize(..self.vocabulary.len())].clone()
    }

    fn token_of_same_kind(&mut self, token: &TokenTree) -> TokenTree {
        loop {
            let candidate = self.any_token();
            if discriminant(&candidate) == discriminant(token) {
                return candidate;
            }
        }
    }

    /// Drops, adds to, replaces or wraps about one token in `rarity`.
    fn mutate(&mut self, tokens: TokenStream, rarity: u32) -> TokenStream {
        let mut mutated = TokenStream::new();
        for mut token in tokens {
            if let TokenTree::Group(group) = &token {
                token = Group::new(group.delimiter(), self.mutate(group.stream(), rarity)).into();
            }
            mutated.extend(match self.rng.u32(..rarity * 6) {
                0 => vec![],
                1 => vec![token, self.any_token()],
                2 => vec![self.any_token()],
                3 => vec![Group::new(Delimiter::None, token.into()).into()],
                // With a token of the same kind, the item mostly still parses.
                4 | 5 => vec![self.token_of_same_kind(&token)],
                _ => vec![token],
            });
        }
        mutated
    }
}

/// Runs a macro. If it panics, the test fails with the input.
fn expansion(expand: Expand, arguments: TokenStream, item: TokenStream) -> String {
    catch_unwind(AssertUnwindSafe(|| expand(arguments.clone(), item.clone()).to_string()))
        .unwrap_or_else(|_| panic!("a macro panicked on #[..({arguments})] {item}"))
}

#[test]
fn the_declarations_that_get_mutated_have_no_errors() {
    for Declaration { expand, arguments, item } in declarations() {
        let code = expansion(expand, arguments, item);
        assert!(!code.contains(CHECKLIST_ERROR) && !code.contains("compile_error"), "{code}");
    }
}

#[test]
fn no_mutation_of_a_declaration_makes_a_macro_panic() {
    let mut mutator = Mutator::with_seed(1);
    let mut with_errors = 0;
    for Declaration { expand, arguments, item } in declarations().into_iter().cycle().take(2_500) {
        let rarity = mutator.rng.u32(10..80);
        let arguments = mutator.mutate(arguments, rarity);
        let item = mutator.mutate(item, rarity);
        if expansion(expand, arguments, item).contains(CHECKLIST_ERROR) {
            with_errors += 1;
        }
    }
    assert!(with_errors > 400, "only {with_errors} mutations got as far as the checklist");
}

#[test]
fn no_random_tokens_make_a_macro_panic() {
    let mut mutator = Mutator::with_seed(2);
    for Declaration { expand, item, .. } in declarations().into_iter().cycle().take(1_000) {
        let length = mutator.rng.usize(..8);
        let any: TokenStream = (0..length).map(|_| mutator.any_token()).collect();
        expansion(expand, any.clone(), any.clone());
        expansion(expand, any.clone(), item);
        let fields = quote!(#[bounds(#any)] #[serde(#any)] a: u8);
        expansion(expand, quote!(), quote!(fn f(#fields) {}));
        expansion(expand, quote!(), quote!(#[failure(#any)] #[serde(#any)] struct S { #fields }));
    }
}

#[test]
fn an_invalid_crate_path_still_expands_to_valid_rust() {
    for path in [quote!("Self"), quote!(Self::a), quote!(<T>::a), quote!(a::<T>), quote!("a b")] {
        let expansion = expand::tool(quote!(crate = #path), quote! { fn f() {} });
        assert!(expansion.to_string().contains("`crate` takes a name"), "{path}");
        assert!(syn::parse2::<syn::File>(expansion).is_ok(), "{path}");
    }
}

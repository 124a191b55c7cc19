//! No token stream makes a macro panic. What the macros say and generate is tested in `ui-tests`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::expand;
use crate::syntax::source_text;

type Expand = fn(TokenStream, TokenStream) -> TokenStream;

/// Each macro, with valid arguments and a valid item.
fn declarations() -> [(Expand, TokenStream, TokenStream); 5] {
    let arguments = quote! {
        effect(read_only, idempotent), timeout(continue, after = "2s", max_run = "1m"),
        truncate(max_items = 5, max_bytes = 2 * MOST, keep = head, paging = offset), strict,
        name = "find", rate(calls = 1, per = "1s"), breaker(failures = 1, cooldown = "1h", hide),
        crate = ::ff,
    };
    let function = quote! {
        /// Finds.
        pub async fn r#find<'a>(
            #[doc = "A."] #[bounds(min_len = 1, max_len = 9, pattern = "a", default = "a")] a: &'a str,
            #[doc = "B."] #[cfg(x)] #[bounds(max_items = 2, each(min = -1.5), example = vec![1])] b: Option<&[f32]>,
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
            #[serde(rename_all = "camelCase")] Line { #[doc = "A."] #[bounds(max_bytes = 9)] to_a: T },
        }
    };
    let failure = quote! {
        enum Problem {
            #[failure(invalid, field = "a[{0}]", cause = "{{{1:?}}}", remedy = "Do.")] Bad(u8, u8),
            #[failure(internal, cause = "{type}")] Broken { r#type: u8 },
        }
    };
    [
        (expand::tool, arguments, function),
        (expand::toolbox, quote!(collector = more, crate = ff), block),
        (|_, item| expand::tool_input(item), quote!(), input),
        (|_, item| expand::tool_failure(item), quote!(), failure),
        (|_, list| expand::tool_set(list), quote!(), quote!(ff; a, #[cfg(x)] ::b::r#c,)),
    ]
}

const ODD_TOKENS: &str = r##"
    , , , = = # ! & * - . : ; < > | ? $ _ () [] {} 'a 'static self Self super crate mut impl dyn fn
    struct union unsafe const async r#fn größe None each keys default cancel transparent
    0 1u8 1e999 0.5 340282366920938463463374607431768211456 'é' b"\xff" c"c" true
    "" " " "{" "}" "{}" "{0" "{:" "é" "1é" "0s" "99999999999999999999h" "8760h" "(" "a b" "<T>::a"
    "\u{0}" "r#_" "\"" "text"suffix
"##;

fn leaves(tokens: TokenStream, all: &mut Vec<TokenTree>) {
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            leaves(group.stream(), all);
        }
        all.push(token);
    }
}

fn vocabulary() -> Vec<TokenTree> {
    let mut all = Vec::new();
    for (_, arguments, item) in declarations() {
        leaves(quote!(#arguments #item), &mut all);
    }
    for _ in 0..3 {
        leaves(ODD_TOKENS.parse().unwrap(), &mut all);
    }
    all
}

/// Drops, doubles, replaces or wraps about one token in `rarity`.
fn mutate(tokens: TokenStream, rarity: u32, words: &[TokenTree], rng: &mut Rng) -> TokenStream {
    let mut mutated = TokenStream::new();
    for mut token in tokens {
        if let TokenTree::Group(group) = &token {
            token =
                Group::new(group.delimiter(), mutate(group.stream(), rarity, words, rng)).into();
        }
        let kind = std::mem::discriminant(&token);
        let word = |rng: &mut Rng| words[rng.usize(..words.len())].clone();
        mutated.extend(match rng.u32(..rarity * 6) {
            0 => vec![],
            1 => vec![token, word(rng)],
            2 => vec![word(rng)],
            3 => vec![Group::new(Delimiter::None, token.into()).into()],
            // A token of the same kind mostly keeps the item one that parses.
            4 | 5 => {
                let alike = std::iter::repeat_with(|| word(rng));
                alike.filter(|it| std::mem::discriminant(it) == kind).take(1).collect()
            }
            _ => vec![token],
        });
    }
    mutated
}

fn expansion(expand: Expand, arguments: TokenStream, item: TokenStream) -> TokenStream {
    catch_unwind(AssertUnwindSafe(|| expand(arguments.clone(), item.clone())))
        .unwrap_or_else(|_| panic!("a macro panicked on #[..({arguments})] {item}"))
}

#[test]
fn the_declarations_that_get_mutated_have_no_mistakes() {
    for (expand, arguments, item) in declarations() {
        let text = expand(arguments, item).to_string();
        assert!(!text.contains("mistake") && !text.contains("compile_error"), "{text}");
    }
}

#[test]
fn no_mutation_of_a_declaration_makes_a_macro_panic() {
    let (words, mut rng, mut checked) = (vocabulary(), Rng::with_seed(1), 0);
    for (expand, arguments, item) in declarations().into_iter().cycle().take(2_500) {
        let rarity = rng.u32(10..80);
        let [arguments, item] = [arguments, item].map(|it| mutate(it, rarity, &words, &mut rng));
        checked += usize::from(expansion(expand, arguments, item).to_string().contains("mistake"));
    }
    assert!(checked > 400, "only {checked} mutations got as far as the checklist");
}

#[test]
fn no_random_tokens_make_a_macro_panic() {
    let (words, mut rng) = (vocabulary(), Rng::with_seed(2));
    for (expand, _, item) in declarations().into_iter().cycle().take(1_000) {
        let any: TokenStream =
            (0..rng.usize(..8)).map(|_| words[rng.usize(..words.len())].clone()).collect();
        expansion(expand, any.clone(), any.clone());
        expansion(expand, any.clone(), item);
        let fields = quote!(#[bounds(#any)] #[serde(#any)] a: u8);
        expansion(expand, quote!(), quote!(fn f(#fields) {}));
        expansion(expand, quote!(), quote!(#[failure(#any)] #[serde(#any)] struct S { #fields }));
    }
}

#[test]
fn a_crate_path_that_names_no_module_is_a_mistake() {
    for path in [quote!("Self"), quote!(Self::a), quote!(<T>::a), quote!(a::<T>), quote!("a b")] {
        let expansion = expand::tool(quote!(crate = #path), quote! { fn f() {} });
        assert!(expansion.to_string().contains("`crate` takes a name"), "{path}");
        assert!(syn::parse2::<syn::File>(expansion).is_ok(), "{path}");
    }
}

#[test]
fn help_lines_spell_code_as_rustfmt_would() {
    for code in [
        "max = 4 * 1024 - -1",
        "each(min = -1.5, max = u8::MAX)",
        "default = vec![1 << 4, N / 2]",
        "&'static mut [Option<Vec<u8>>; 2]",
        "<T: Into<u8> + Send, const N: usize>",
        "fn(&str) -> Result<(), E>",
    ] {
        assert_eq!(source_text(&code.parse::<TokenStream>().unwrap()), code);
    }
}

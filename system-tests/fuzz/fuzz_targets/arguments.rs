//! Any JSON, as the arguments of tools with parameters of every kind. The check must not panic, a
//! refusal must be short and blame a parameter, and a body must get only what its bounds allow.

#![no_main]

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::IpAddr;
use std::num::NonZeroU8;
use std::path::PathBuf;

use failure_first::__private::check_arguments;
use failure_first::prelude::*;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Map, Value};

/// Twenty faults, each with a shortened path and a shortened value.
const LONGEST_REFUSAL: usize = 16_000;

#[derive(ToolInput, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Fast,
    VerySlow,
}

#[derive(ToolInput)]
struct Name(#[bounds(min_len = 1, max_len = 3, pattern = "^[a-z]*$")] String);

#[derive(ToolInput)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Tree {
    Leaf {
        /// A.
        a: Option<Name>,
    },
    Node {
        /// B.
        #[bounds(min_items = 1, max_items = 2)]
        b: Vec<Tree>,
    },
}

#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
enum Target {
    Fast,
    A(#[bounds(min = 1, max = 9)] u8),
    B(Box<Target>),
}

/// Scalars.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
async fn scalars(
    #[doc = "A."]
    #[bounds(min = -5, max = 5, default = 0)]
    a: i8,
    #[doc = "B."]
    #[bounds(min = 10, max = u64::MAX - 1)]
    b: Option<u64>,
    #[doc = "C."]
    #[bounds(min = -0.5, max = 0.1, default = 0)]
    c: f32,
    #[doc = "D."]
    #[bounds(min_len = 2, max_len = 4, default = "ab", secret)]
    d: &str,
    #[doc = "E."]
    #[bounds(min = 1, max = 3)]
    e: Option<NonZeroU8>,
    #[doc = "F."]
    #[bounds(min_len = 1, max_len = 3)]
    f: Option<PathBuf>,
    #[doc = "G."]
    #[bounds(default = false)]
    _g: bool,
) {
    assert!((-5..=5).contains(&a));
    assert!(b.is_none_or(|b| (10..u64::MAX).contains(&b)));
    assert!((-0.5..=0.1).contains(&c));
    assert!((2..=4).contains(&d.chars().count()));
    assert!(e.is_none_or(|e| e.get() <= 3));
    assert!(f.is_none_or(|f| (1..=3).contains(&f.to_string_lossy().chars().count())));
}

/// Collections.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1s"),
    truncate(max_items = 5, max_bytes = 512)
)]
async fn collections(
    /// A.
    #[bounds(
        min_items = 1,
        max_items = 30,
        each(min_items = 0, max_items = 2, each(min = 1, max = 9))
    )]
    a: Option<Vec<Vec<Option<u8>>>>,
    /// B.
    #[bounds(min_items = 2, max_items = 3, each(min_len = 0, max_len = 2))]
    b: Option<BTreeSet<String>>,
    /// C.
    #[bounds(min_items = 2, max_items = 3, keys(min = -1, max = 9), each(min = 0, max = 1))]
    c: Option<BTreeMap<i8, f64>>,
    /// D.
    #[bounds(min_items = 2, max_items = 2)]
    d: Option<HashMap<Mode, bool>>,
    window: Window,
) -> Vec<bool> {
    if let Some(a) = a {
        assert!((1..=30).contains(&a.len()) && a.iter().all(|row| row.len() <= 2));
        assert!(a.iter().flatten().flatten().all(|cell| (1..=9).contains(cell)));
    }
    if let Some(b) = b {
        assert!((2..=3).contains(&b.len()) && b.iter().all(|it| it.chars().count() <= 2));
    }
    if let Some(c) = c {
        assert!((2..=3).contains(&c.len()));
        assert!(c.iter().all(|(key, it)| (-1..=9).contains(key) && (0.0..=1.0).contains(it)));
    }
    assert!(d.is_none_or(|d| d.len() == 2));
    assert!((1..=5).contains(&window.limit()));
    Vec::new()
}

/// Derived types.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
async fn derived(#[doc = "A."] a: Option<Tree>, #[doc = "B."] b: Option<Target>) {
    a.iter().for_each(Tree::assert_bounded);
    b.iter().for_each(Target::assert_bounded);
}

/// Derived types, without repairs.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1s"),
    truncate(max_bytes = 512),
    strict
)]
async fn strict(#[doc = "A."] a: Tree, #[doc = "B."] b: Option<Target>) {
    derived(Some(a), b).await;
}

/// Types that only serde knows, and a cursor.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1s"),
    truncate(max_items = 5, max_bytes = 512, paging = cursor)
)]
async fn opaque(
    #[doc = "A."]
    #[bounds(max_bytes = 20)]
    a: Option<Value>,
    #[doc = "B."]
    #[bounds(max_bytes = 12)]
    b: Option<(u8, String)>,
    #[doc = "C."]
    #[bounds(min_items = 0, max_items = 2, each(max_bytes = 50))]
    c: Option<Vec<IpAddr>>,
    window: Window,
) -> Page<bool> {
    assert!(a.is_none_or(|a| a.to_string().len() <= 20));
    assert!(b.is_none_or(|b| serde_json::json!(b).to_string().len() <= 12));
    assert!(c.is_none_or(|c| c.len() <= 2));
    assert!((1..=5).contains(&window.limit()));
    Page::new([])
}

#[derive(ToolInput)]
#[serde(untagged)]
enum Loose {
    Number(#[bounds(min = 1, max = 9)] u8),
    Many(#[bounds(min_items = 1, max_items = 2)] Vec<Loose>),
    Other {
        /// C.
        #[serde(alias = "d")]
        c: Option<Box<Loose>>,
    },
}

/// Flattened and untagged types.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
async fn flattened(
    #[serde(flatten)] tree: Option<Tree>,
    #[doc = "C."] c: Option<Option<Loose>>,
    #[doc = "E."]
    #[bounds(min_len = 1, max_len = 2, or_integer)]
    #[serde(default)]
    e: String,
) {
    tree.iter().for_each(Tree::assert_bounded);
    c.iter().flatten().for_each(Loose::assert_bounded);
    assert!(e.chars().count() <= 2);
}

impl Loose {
    fn assert_bounded(&self) {
        match self {
            Self::Number(number) => assert!((1..=9).contains(number)),
            Self::Many(items) => {
                assert!((1..=2).contains(&items.len()));
                items.iter().for_each(Self::assert_bounded);
            }
            Self::Other { c } => c.iter().for_each(|inner| inner.assert_bounded()),
        }
    }
}

impl Tree {
    fn assert_bounded(&self) {
        match self {
            Self::Leaf { a: None } => {}
            Self::Leaf { a: Some(Name(name)) } => {
                assert!((1..=3).contains(&name.len()));
                assert!(name.bytes().all(|byte| byte.is_ascii_lowercase()));
            }
            Self::Node { b } => {
                assert!((1..=2).contains(&b.len()));
                b.iter().for_each(Self::assert_bounded);
            }
        }
    }
}

impl Target {
    fn assert_bounded(&self) {
        match self {
            Self::Fast => {}
            Self::A(number) => assert!((1..=9).contains(number)),
            Self::B(inner) => inner.assert_bounded(),
        }
    }
}

/// Words that the tools know, and slips for them. Random text would hardly ever get past the keys.
const WORDS: &str = "a b c d e f _g A B kind Kind leaf node NODE fast Fast very_slow verySlow limit \
                     offset cursor arguments null None ['a'] true 0 1 2 -1 01 1.0 1e0 ::1";

fn text(input: &mut Unstructured) -> Result<String> {
    Ok(match input.int_in_range(0..=9)? {
        0 => input.arbitrary()?,
        1 => input.arbitrary::<char>()?.to_string().repeat(input.int_in_range(0..=2_000)?),
        _ => input.choose_iter(WORDS.split(' ').collect::<Vec<_>>())?.to_owned(),
    })
}

fn object(input: &mut Unstructured, depth: u8) -> Result<Map<String, Value>> {
    (0..input.int_in_range(0..=4)?).map(|_| Ok((text(input)?, value(input, depth)?))).collect()
}

fn value(input: &mut Unstructured, depth: u8) -> Result<Value> {
    Ok(match input.int_in_range(0..=if depth < 40 { 10 } else { 6 })? {
        0 => Value::Null,
        1 => input.arbitrary::<bool>()?.into(),
        2 => input.int_in_range(-6..=11)?.into(),
        3 => input.arbitrary::<i64>()?.into(),
        4 => input.arbitrary::<u64>()?.into(),
        5 => input.arbitrary::<f64>()?.into(),
        6 => text(input)?.into(),
        // Each quoting doubles the backslashes, so it counts as many levels.
        7 => value(input, depth + 14)?.to_string().into(),
        8 => (0..input.int_in_range(0..=3)?)
            .map(|_| value(input, depth + 1))
            .collect::<Result<_>>()?,
        9 if depth == 0 => vec![value(input, 10)?; input.int_in_range(0..=40)?].into(),
        _ => object(input, depth + 1)?.into(),
    })
}

fn call(mut input: Unstructured) -> Result<()> {
    let tools = tools![scalars, collections, derived, strict, opaque, flattened];
    let index = input.choose_index(tools.names().count())?;
    let arguments = object(&mut input, 0)?;
    match check_arguments(&tools).check(index, arguments) {
        Ok(accepted) => accepted.run(),
        Err(reply) => {
            assert!(reply.len() <= LONGEST_REFUSAL, "{} bytes: {reply}", reply.len());
            assert!(reply.starts_with("PARAM_"), "{reply}");
            assert!(!reply.lines().any(|line| line.starts_with("EXEC_")), "{reply}");
            assert!(reply.ends_with("The tool did not run."), "{reply}");
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = call(Unstructured::new(data));
});

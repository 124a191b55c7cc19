//! Twenty sound tools, with every kind of parameter and of result.

#![expect(dead_code, reason = "most of these arguments are only decoded")]

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::Ipv4Addr;
use std::time::Duration;

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::verifier;

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 30))]
struct Repo {
    /// Its owner.
    #[bounds(pattern = "^[a-z][a-z0-9-]*$")]
    owner: String,
    /// Its name.
    repo: String,
}

#[derive(ToolInput)]
struct Label(#[bounds(min_len = 2, max_len = 10)] String);

#[derive(ToolInput)]
#[serde(tag = "kind")]
enum Filter {
    /// Everything.
    All,
    /// By label.
    Has {
        /// The label.
        label: Label,
    },
    /// Several.
    AnyOf {
        /// The filters.
        #[bounds(min_items = 1, max_items = 3)]
        filters: Vec<Filter>,
    },
}

#[derive(ToolInput)]
enum Order {
    /// As they are.
    Stored,
    /// By a column.
    Column(#[bounds(min = 1, max = 9)] u8),
    /// At random.
    Shuffled {
        /// The seed.
        #[bounds(min = 0, max = u64::MAX)]
        seed: u64,
    },
}

#[derive(ToolInput)]
#[serde(tag = "unit", content = "count")]
enum Age {
    /// Any age.
    Any,
    /// In days.
    Days(#[bounds(min = 1, max = 90)] u8),
}

#[derive(ToolInput)]
#[serde(untagged)]
enum Id {
    /// A number.
    Number(#[bounds(min = 1, max = 99)] u8),
    /// A name.
    Name(#[bounds(min_len = 1, max_len = 9)] String),
}

#[derive(ToolInput, PartialEq, Eq, PartialOrd, Ord)]
enum Colour {
    Red,
    Green,
}

#[derive(ToolInput)]
struct Node {
    /// What is below it.
    #[bounds(min_items = 0, max_items = 3)]
    children: Vec<Node>,
    /// What follows it.
    next: Option<Box<Node>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Point {
    x: i8,
    tags: Vec<String>,
    pair: (u8, bool),
}

#[derive(Serialize, JsonSchema)]
struct Article {
    id: u64,
    body: Text,
}

struct Sound;

#[toolbox(
    timeout(cancel, after = "1h"),
    truncate(max_items = 20, max_bytes = 2_000),
    text(min_len = 0, max_len = 5_000)
)]
impl Sound {
    /// Takes numbers.
    #[failure_first_tool(effect(read_only), strict)]
    async fn numbers(
        /// A wide one.
        #[bounds(min = i64::MIN, max = i64::MAX)]
        wide: i64,
        /// A share.
        #[bounds(min = 0.1, max = 0.9)]
        _share: f32,
        /// A huge one.
        #[bounds(min = f64::MIN, max = f64::MAX)]
        _huge: Option<f64>,
        /// A count.
        #[bounds(min = 1, max = 5)]
        _count: Option<Option<u8>>,
    ) -> i64 {
        wide
    }

    /// Takes texts.
    #[failure_first_tool(effect(read_only), plain)]
    async fn texts(
        /// Any text.
        text: String,
        /// An id.
        #[bounds(min_len = 1, max_len = 20, or_integer)]
        _id: String,
        /// A key.
        #[bounds(min_len = 5, max_len = 20, pattern = r"^[A-Z]{2,5}-\d+$")]
        _key: String,
        /// An address.
        #[schemars(url)]
        _url: Option<String>,
    ) -> String {
        text
    }

    /// Takes collections.
    #[failure_first_tool(effect(read_only))]
    async fn collections(
        /// A set.
        #[bounds(min_items = 1, max_items = 5)]
        _colours: BTreeSet<Colour>,
        /// Rows.
        #[bounds(min_items = 0, max_items = 3, each(min_items = 2, max_items = 4, each(min = -5, max = -1)))]
        _rows: Vec<Vec<Option<i8>>>,
        /// A map.
        #[bounds(
            min_items = 1,
            max_items = 4,
            keys(min_len = 2, max_len = 8),
            each(min = 0, max = 9)
        )]
        _scores: HashMap<String, u8>,
    ) {
    }

    /// Takes enums.
    #[failure_first_tool(effect(read_only))]
    async fn enums(
        /// A filter.
        _filter: Filter,
        /// An order.
        _order: Option<Order>,
        /// An age.
        _age: Age,
        /// An id.
        _id: Id,
    ) {
    }

    /// Takes flattened values.
    #[failure_first_tool(effect(read_only))]
    async fn flattened(#[serde(flatten)] _repo: Option<Repo>, #[serde(flatten)] _filter: Filter) {}

    /// Takes any keys.
    #[failure_first_tool(effect(read_only))]
    async fn any_keys(
        /// A name.
        _name: String,
        #[serde(flatten)]
        #[bounds(
            min_items = 0,
            max_items = 3,
            keys(min_len = 1, max_len = 20),
            each(min = 0, max = 9)
        )]
        _rest: BTreeMap<String, u8>,
    ) {
    }

    /// Takes a tree.
    #[failure_first_tool(effect(read_only))]
    async fn tree(
        /// Its root.
        root: Node,
    ) -> usize {
        root.children.len() + usize::from(root.next.is_some())
    }

    /// Takes what only serde knows.
    #[failure_first_tool(effect(read_only))]
    async fn opaque(
        /// An address.
        #[bounds(max_bytes = 20)]
        _address: Ipv4Addr,
        /// A point.
        #[bounds(max_bytes = 200)]
        _point: Point,
        /// Anything.
        #[bounds(max_bytes = 100)]
        _extra: Option<Value>,
    ) {
    }

    /// Takes a secret, and a range.
    #[failure_first_tool(effect(read_only))]
    async fn guarded(
        /// A token.
        #[bounds(min_len = 1, max_len = 100, secret)]
        token: String,
        /// A repository.
        repo: Repo,
    ) -> Result<(), Failure> {
        if repo.repo.len() > 5 {
            return Err(Failure::invalid("repo.repo", format!("{token} cannot read it"), "Ask."));
        }
        Ok(())
    }

    /// Lists everything at once, with repeats.
    #[failure_first_tool(effect(read_only))]
    async fn list() -> Vec<u8> {
        (0..200).map(|number| number % 3).collect()
    }

    /// Lists items whose texts shrink, and one that is too large.
    #[failure_first_tool(effect(read_only))]
    async fn articles() -> Vec<(Article, Vec<u8>)> {
        let article = |id| Article { id, body: Text::new("word ".repeat(200)) };
        (0..12).map(|id| (article(id), vec![0; if id == 5 { 5_000 } else { 0 }])).collect()
    }

    /// Lists without end.
    #[failure_first_tool(effect(read_only))]
    async fn lazy(window: Window) -> Lazy<u64> {
        Lazy::new(window.offset()..)
    }

    /// Lists by an upstream's tokens, in its own page size.
    #[failure_first_tool(effect(read_only), truncate(paging = cursor))]
    async fn by_cursor(window: Window) -> Page<u64> {
        let start = window.cursor().map_or(0, |token| token.parse().unwrap());
        let page = Page::new(start..start + 7);
        if start < 28 { page.next((start + 7).to_string()) } else { page }
    }

    /// Reads a file.
    #[failure_first_tool(effect(read_only), plain)]
    async fn read(window: Window) -> std::io::Result<Text> {
        let lines: String = (0..900).map(|line| format!("línea {line}\n")).collect();
        Text::read(std::io::Cursor::new(lines), &window)
    }

    /// Gives a value that is kept.
    #[failure_first_tool(effect(read_only), truncate(store = 100_000))]
    async fn kept() -> Json<Vec<u32>> {
        Json((0..5_000).collect())
    }

    /// Gives a picture, which may be too large.
    #[failure_first_tool(effect(read_only), plain)]
    async fn picture(
        /// Its size.
        #[bounds(min = 0, max = 9_000)]
        bytes: usize,
    ) -> Media {
        Media::image([&b"GIF89a"[..], &vec![0; bytes]].concat(), "image/gif")
    }

    /// Checks numbers, each once.
    #[failure_first_tool(effect(read_only))]
    async fn check(
        /// The numbers.
        #[bounds(min_items = 0, max_items = 100, each(min = 0, max = 200))]
        numbers: Vec<u8>,
    ) -> Batch<u8> {
        let check = async |number: u8| {
            tokio::task::yield_now().await;
            (number % 3 != 1)
                .then_some(number)
                .ok_or_else(|| Failure::rejected("it is odd", "Drop it."))
        };
        Batch::run(BTreeSet::from_iter(numbers), check).await
    }

    /// Sends messages, in the background.
    #[failure_first_tool(effect(additive), timeout(async, max_run = "1h"))]
    async fn send(
        /// The messages.
        #[bounds(min_items = 1, max_items = 5)]
        messages: Vec<String>,
    ) -> Batch<()> {
        let send = async |_| {
            tokio::time::sleep(Duration::from_millis(2)).await;
            Ok::<_, Failure>(())
        };
        Batch::run(messages, send).await
    }

    /// Waits.
    #[failure_first_tool(effect(read_only), timeout(continue, after = "30s", max_run = "1h"))]
    async fn wait(
        /// How long.
        #[bounds(min = 0, max = 3_000)]
        seconds: u64,
    ) {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
    }

    /// Works in short steps, one call at a time.
    #[failure_first_tool(effect(read_only), max_running = 1)]
    fn work(
        /// How many steps.
        #[bounds(min = 0, max = 1_000_000)]
        steps: u32,
        context: Context,
    ) -> Result<(), Failure> {
        (0..steps).try_for_each(|_| {
            std::thread::sleep(Duration::from_millis(1));
            context.check_cancelled()
        })
    }
}

#[tokio::test]
async fn twenty_sound_tools_hold_in_every_class() {
    let verifier = verifier(Sound::tools(Sound)).example("send", json!({"messages": ["a", "b"]}));
    let report = verifier.run().await;
    assert_eq!(report.to_json()["tools"].as_array().unwrap().len(), 20);
    assert!(report.is_complete(), "{report}");
}

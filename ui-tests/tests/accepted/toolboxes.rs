use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use failure_first::prelude::*;
use serde_json::json;

use super::{answer, out_of_range};

#[derive(Default)]
struct Counter(AtomicU8);

#[toolbox]
impl Counter {
    const MOST: u8 = 5;

    /// Adds to the count.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn add(
        &self,
        /// A value.
        #[bounds(min = 1, max = Self::MOST, default = Self::MOST)]
        step: u8,
    ) -> u8 {
        self.0.fetch_add(step, Ordering::Relaxed) + step
    }

    fn get(&self) -> u8 {
        self.0.load(Ordering::Relaxed)
    }
}

#[toolbox(collector = static_tools)]
impl Counter {
    /// Gives the largest step.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn most() -> u8 {
        Self::MOST
    }
}

#[tokio::test]
async fn a_toolbox_shares_its_state_and_keeps_its_other_members() {
    let counter = Arc::new(Counter::default());
    let set = Counter::tools(counter.clone());
    assert_eq!(answer(set.clone(), json!({})).await, 5);
    assert_eq!(answer(set.clone(), json!({"step": 1})).await, 6);
    assert_eq!(out_of_range(set, json!({"step": 6})).await, ["step"]);
    assert_eq!(counter.get(), 6);
    assert_eq!(answer(Counter::static_tools(counter), json!({})).await, 5);
}

trait Store: Send + Sync + 'static {
    type Key: ToolInput;
    type Item: serde::Serialize + schemars::JsonSchema + Send;

    fn get(&self, key: Self::Key) -> Self::Item;
}

impl Store for Vec<u8> {
    type Key = usize;
    type Item = u8;

    fn get(&self, key: usize) -> u8 {
        self[key]
    }
}

struct Cache<S, const LAST: usize>(S);

#[toolbox]
impl<S, const LAST: usize> Cache<S, LAST>
where
    S: Store,
{
    /// Gets an item.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn get(
        &self,
        /// A value.
        #[bounds(min = 0, max = LAST)]
        key: S::Key,
    ) -> Result<Json<S::Item>, Failure> {
        Ok(Json(self.0.get(key)))
    }
}

#[tokio::test]
async fn types_and_bounds_can_come_from_generic_parameters() {
    let set = Cache::<_, 1>::tools(Cache(vec![7, 8]));
    assert_eq!(answer(set.clone(), json!({"key": 1})).await, 8);
    assert_eq!(out_of_range(set, json!({"key": 2})).await, ["key"]);
}

struct Label<'a>(&'a str);

#[toolbox]
impl Label<'static> {
    /// Gives the label.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn label(&self) -> &str {
        self.0
    }
}

#[derive(ToolInput)]
struct Chain<T> {
    /// A value.
    #[bounds(min_len = 1, max_len = 2)]
    text: T,
    /// A value.
    next: Option<Box<Chain<T>>>,
}

#[tokio::test]
async fn a_generic_type_can_hold_itself_and_a_method_can_lend_text() {
    /// Gives the last text.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn last(
        /// A value.
        mut chain: Chain<String>,
    ) -> String {
        while let Some(next) = chain.next {
            chain = *next;
        }
        chain.text
    }
    let chain = |text| json!({"chain": {"text": "a", "next": {"text": text}}});
    assert_eq!(answer(tools![last], chain("b")).await, "b");
    assert_eq!(out_of_range(tools![last], chain("bbb")).await, ["chain.next.text"]);
    assert_eq!(answer(Label::tools(Label("mine")), json!({})).await, "mine");
}

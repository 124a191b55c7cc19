//! What a tool returns.

use std::fmt::Display;
use std::io::{self, Read, Seek};

use failure_first::{Batch, Failure, Json, Lazy, Link, Media, Page, Text, Window};
use futures::Stream;
use serde::Serialize;

use super::sendable;

fn json<T>(value: T) -> T {
    let json: Json<T> = Json(value);
    json.0
}

fn page<T, M, I, S, K>()
where
    I: IntoIterator<Item = T>,
    S: Into<String>,
    K: IntoIterator<Item = String>,
{
    let _: fn(I) -> Page<T> = Page::new;
    let _: fn(Vec<T>) -> Page<T, ()> = Page::from;
    let _: fn(Page<T>, M) -> Page<T, M> = Page::meta::<M>;
    let _: fn(Page<T, M>, u64) -> Page<T, M> = Page::total;
    let _: fn(Page<T, M>, S) -> Page<T, M> = Page::next;
    let _: fn(Page<T, M>, K) -> Page<T, M> = Page::tokens;
    let _: fn(Page<T, M>, S) -> Page<T, M> = Page::hint;
    let _: fn(Page<T, M>, S) -> Page<T, M> = Page::cut;
    let _: fn(&Page<T, M>) -> &[T] = Page::items;
}

fn lazy_sources<T: Send + 'static, E: Into<Failure> + 'static>(
    items: impl IntoIterator<Item = T, IntoIter: Send + 'static>,
    results: impl IntoIterator<Item = Result<T, E>, IntoIter: Send + 'static>,
    stream: impl Stream<Item = T> + Send + 'static,
    result_stream: impl Stream<Item = Result<T, E>> + Send + 'static,
) -> [Lazy<T>; 4] {
    [
        Lazy::new(items),
        Lazy::try_new::<E>(results),
        Lazy::stream(stream),
        Lazy::try_stream::<E>(result_stream),
    ]
}

fn lazy<T: Send + 'static, S: Into<String>>(lazy: Lazy<T>) {
    let _: fn(Lazy<T>, u64) -> Lazy<T> = Lazy::total;
    let _: fn(Lazy<T>, S) -> Lazy<T> = Lazy::hint;
    let _: fn(Lazy<T>, S) -> Lazy<T> = Lazy::cut;
    sendable::<Result<Vec<T>, Failure>>(Lazy::collect(lazy));
}

fn text<S: Into<String>, R: Read + Seek>() {
    let _: fn(S) -> Text = Text::new;
    let _: fn(R, &Window) -> io::Result<Text> = Text::read;
    let _: fn(Text, u64) -> Text = Text::total;
    let _: fn(Text, S) -> Text = Text::hint;
    let _: fn(Text, S) -> Text = Text::cut;
    let _: fn(&Text) -> &str = Text::as_str;
}

type Outcomes<T> = Vec<(String, Option<Result<T, Failure>>)>;

fn batch<T, L, E, S>()
where
    T: Serialize + Send + 'static,
    L: IntoIterator<Item: Display>,
    E: Into<Failure>,
    S: Into<String>,
{
    let _: fn(L) -> Batch<T> = Batch::new;
    let _: fn(&Batch<T>, usize) = Batch::start;
    let _: fn(&Batch<T>, usize, Result<T, E>) = Batch::record::<E>;
    let _: fn(&Batch<T>, usize, T) = Batch::succeed;
    let _: fn(&Batch<T>, usize, E) = Batch::fail;
    let _: fn(Batch<T>, S) -> Batch<T> = Batch::hint;
    let _: fn(Batch<T>) -> Outcomes<T> = Batch::into_outcomes;
}

async fn batch_run<T, I, F, E>(
    inputs: impl IntoIterator<Item = I>,
    action: impl FnMut(I) -> F,
) -> Batch<T>
where
    T: Serialize + Send + 'static,
    I: Display,
    F: Future<Output = Result<T, E>>,
    E: Into<Failure>,
{
    Batch::run::<I, F, E>(inputs, action).await
}

fn batch_run_is_sendable(inputs: Vec<u8>) {
    sendable::<Batch<u8>>(Batch::run(inputs, async |input| Ok::<_, Failure>(input)));
}

fn batch_run_blocking<T: Serialize + Send + 'static, I: Display, E: Into<Failure>>(
    inputs: impl IntoIterator<Item = I>,
    action: impl FnMut(I) -> Result<T, E>,
) -> Batch<T> {
    Batch::run_blocking::<I, E>(inputs, action)
}

fn media<B: AsRef<[u8]>, S: Into<String>, M: Into<Media>>() {
    let _: fn(B, S) -> Media = Media::image;
    let _: fn(B, S) -> Media = Media::audio;
    let _: fn(Media, M) -> Media = Media::and;
    let _: fn(Media, S) -> Media = Media::hint;
}

fn link<U: Into<String>, S: Into<String>>() {
    let _: fn(U, S) -> Link = Link::new;
    let _: fn(Link, S) -> Link = Link::description;
    let _: fn(Link, S) -> Link = Link::mime_type;
}

/// Each of these can be what a tool returns.
macro_rules! returnable {
    ($($tool:ident: $output:ty),* $(,)?) => {$(
        /// Is never called.
        #[failure_first::failure_first_tool(
            effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512)
        )]
        async fn $tool() -> Result<$output, Failure> {
            Err(Failure::internal("it is never called"))
        }
    )*};
}

// The recorded cases return the other types.
returnable![
    gives_u8: u8,
    gives_u16: u16,
    gives_u32: u32,
    gives_u64: u64,
    gives_usize: usize,
    gives_i8: i8,
    gives_i16: i16,
    gives_i32: i32,
    gives_i64: i64,
    gives_isize: isize,
    gives_f32: f32,
    gives_f64: f64,
];

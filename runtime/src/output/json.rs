//! A single value: `Json<T>`, a number, a `bool` or `()`.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;

use super::envelope::{Frame, Head, quoted};
use super::items::{Encode, Items, Pushed};
use super::{Returned, Shaped, ToolOutput};
use crate::contract::{Keep, Output, OutputKind};
use crate::failure::Failure;
use crate::reply::Reply;
use crate::wording;

/// One value, shown whole under `value`.
///
/// If it does not fit `max_bytes`, the [`Text`](crate::Text) fields in it shrink. If that is not
/// enough, the reply is `OUTPUT_TOO_LARGE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Json<T>(pub T);

pub(super) fn schema_of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<T>()
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema + Send + 'static> ToolOutput for Json<T> {
    const OUTPUT: Output = Output::new(OutputKind::Value, Some(schema_of::<T>));
    const ERASE: fn(Self) -> Returned =
        |Self(value)| Returned::ready(move |frame| shape(&value, frame));
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl ToolOutput for $type {
            const OUTPUT: Output = Json::<Self>::OUTPUT;
            const ERASE: fn(Self) -> Returned = |value| Json::ERASE(Json(value));
        }
    )*};
}

scalars!((), bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);

fn shape(value: &dyn Encode, frame: &Frame) -> Shaped {
    let head = |is_shortened: bool| {
        let notice = wording::truncated([is_shortened.then(wording::texts_shortened)]);
        Head::new(!is_shortened, notice.as_deref()).open("value", "")
    };
    let text =
        fit(value, frame.max_bytes, frame.contract.keep, head, |hint| frame.tail("", [hint]))?;
    text.map(Reply::success).ok_or_else(|| wording::output_too_large(frame.contract.max_bytes))
}

fn fit(
    value: &dyn Encode,
    max: usize,
    keep: Keep,
    head: impl Fn(bool) -> String,
    tail: impl Fn(Option<&str>) -> String,
) -> Result<Option<String>, Failure> {
    let mut items = Items::new(max, keep, 0);
    match items.push(value)? {
        Pushed::Kept => items.enclose(max, head, tail),
        Pushed::NoRoom | Pushed::TooLarge => Ok(None),
    }
}

/// The JSON of `value`, if it fits `max` with nothing shortened.
pub(super) fn whole(value: &dyn Encode, max: usize) -> Result<Option<String>, Failure> {
    let head = |is_shortened| if is_shortened { " ".repeat(max) } else { String::new() };
    fit(value, max, Keep::Head, head, |_| String::new())
}

/// `value` as the `partial` of a failure.
pub(crate) fn account(value: &impl Serialize, frame: &Frame) -> String {
    let json = fit(
        value,
        frame.account_bytes(),
        frame.contract.keep,
        |_| String::new(),
        |_| String::new(),
    );
    json.ok().flatten().unwrap_or_else(|| quoted(wording::PARTIAL_TOO_LARGE))
}

//! A single value: `Json<T>`, a number, a `bool` or `()`.

use std::cell::LazyCell;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;

use super::items::{Encode, Items, Pass, Pushed, Written, write_whole};
use super::kept::{self, Keeping, Lines, Preview};
use super::next::Reason;
use super::{
    Data, JsonText, LargeIntegers, ReplyContext, Returned, Secrets, Shaped, Success, ToolOutput,
    wording,
};
use crate::contract::{Failure, Keep, Output, OutputKind};

/// One value, shown whole under `value`.
///
/// If it does not fit `max_bytes`, the [`Text`](crate::Text) fields in it shrink. If that is not
/// enough, the reply is `OUTPUT_TOO_LARGE` or, in a tool with `truncate(store = ..)`, a `preview`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Json<T>(pub T);

pub(crate) fn schema_of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<T>()
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema + Send + 'static> ToolOutput for Json<T> {
    const OUTPUT: Output = Output::new(OutputKind::Value, Some(schema_of::<T>));
    const ERASE: fn(Self) -> Returned =
        |Self(value)| Returned::value(move |context| shape(&value, context));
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

fn shape(value: &dyn Encode, context: &ReplyContext) -> Shaped {
    let contract = context.contract;
    let mut fitting = fit(value, Keeping::first(contract), context)?;
    if let Some(success) = fitting.take_if(|success| !success.wants_keeping()) {
        return Ok(success);
    }
    let Some(whole) = Lines::whole_of(value, contract, &Secrets::default()) else {
        return fitting.ok_or_else(|| context.too_large());
    };

    // It is known by now to be no larger than `store`.
    let pass = Pass::Write { share: context.max_bytes, keep: contract.keep };
    let json = LazyCell::new(|| {
        let json = JsonText::new(write_whole(value, usize::MAX, pass)?.0);
        // A preview cuts any string, and not only a `Text`.
        Some(Secrets::for_texts().unwrap_or_default().redact_json(json))
    });
    let preview =
        LazyCell::new(|| Preview::new(json.as_ref()?.as_str(), context.max_bytes, contract.keep));
    let or_preview = |fitting: Option<Success>, keeping| {
        let success = fitting.or_else(|| preview_reply(preview.as_ref()?, keeping, context));
        success.ok_or_else(|| context.too_large())
    };
    let if_kept = |keeping: Keeping| {
        let success = or_preview(fit(value, keeping, context)?, keeping)?;
        Ok(success.then_if_room(keeping.next_call(0), Reason::Rest, context.max_bytes))
    };
    Ok(or_preview(fitting, Keeping::NotKept)?.offering(Some(whole), contract, if_kept))
}

fn preview_reply(
    preview: &Preview<'_>,
    keeping: Keeping,
    context: &ReplyContext,
) -> Option<Success> {
    let notice = wording::truncated([Some(kept::wording::PREVIEW.to_owned()), keeping.sentence(0)]);
    let hint = context.hint(&[]);
    let without_preview =
        context.success(notice, Data::Preview(JsonText::default()), hint.as_deref());
    let mut success = Success { keeping, ..without_preview };
    success.data = Data::Preview(preview.within(context.max_bytes.checked_sub(success.len())?));
    (success.len() <= context.max_bytes).then_some(success)
}

/// The reply with `value` itself, if its texts can be shortened so that it fits.
fn fit(
    value: &dyn Encode,
    keeping: Keeping,
    context: &ReplyContext,
) -> Result<Option<Success>, Failure> {
    let mut items = Items::new(context.max_bytes, context.contract.keep, 0);
    if items.push(value)? != Pushed::Kept {
        return Ok(None);
    }
    let hint = context.hint(&[items.hint()]);
    let wrap = |Written { json, is_shortened }, integers: &LargeIntegers| {
        let keeping = keeping.only_if(is_shortened || integers.has_unlisted());
        let notice = wording::truncated([
            is_shortened.then(|| wording::texts_shortened(context.contract, 0, keeping)),
            keeping.sentence(0),
        ]);
        Success {
            keeping,
            ..context.success(notice, Data::Value(JsonText::new(json)), hint.as_deref())
        }
    };
    items.large_integers(|_| "/value".into()).as_many_as_fit(|integers| {
        items.enclose(context.max_bytes, |written| wrap(written, integers).with_integers(integers))
    })
}

/// One value that is to be a part of a reply.
pub(super) struct WrittenValue {
    pub json: String,
    pub is_shortened: bool,
    /// Their pointers start at the value.
    pub integers: LargeIntegers,
}

/// The JSON of `value` alone, if its texts can be shortened so that it fits `max`.
pub(super) fn write_within(
    value: &dyn Encode,
    max: usize,
    keep: Keep,
) -> Result<Option<WrittenValue>, Failure> {
    let mut items = Items::new(max, keep, 0);
    if items.push(value)? != Pushed::Kept {
        return Ok(None);
    }
    let Some(Written { json, is_shortened }) = items.write(max, |_| 0)? else { return Ok(None) };
    let integers = items.large_integers(|_| String::new());
    Ok(Some(WrittenValue { json, is_shortened, integers }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::{Code, Contract, Window};

    const VALUE: Contract = Contract::example(OutputKind::Value);

    #[test]
    fn a_value_that_fills_the_reply_exactly_fits_and_one_byte_more_does_not() {
        let context = ReplyContext::example(&VALUE, Window::default());
        let room = 512 - r#"{"complete":true,"value":""}"#.len();
        assert_eq!(shape(&"x".repeat(room), &context).unwrap().to_text().len(), 512);
        assert_eq!(
            shape(&"x".repeat(room + 1), &context).unwrap_err().code(),
            Code::OutputTooLarge
        );
    }
}

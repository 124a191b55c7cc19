//! The parameters that paging adds to a tool, and the [`Window`] that they decode into.

use std::sync::Arc;

use serde_json::Value;

use super::note::Problem;
use super::{Check, CheckedValue, Decoder, Fields, Injected, ToolInput, call_text, wording};
use crate::contract::{
    Bounds, Contract, Cursor, Failure, Field, Literal, MAX_OFFSET, Number, Paging, Shape, Window,
};

const LIMIT: &str = "limit";
const OFFSET: &str = "offset";
const CURSOR: &str = "cursor";

const MAX_CURSOR_LENGTH: i128 = 16_000;

/// The parameters that a tool gets for its return type. They follow the declared ones.
pub(super) fn parameters(contract: &Contract) -> Vec<Field> {
    let is_list = contract.output.is_list();
    let mut parameters = Vec::new();
    if contract.adds_limit()
        && let Some(max) = contract.max_items
    {
        let default = Number::Int(contract.default_items.unwrap_or(max) as i128);
        let limit =
            Field::new(LIMIT, wording::LIMIT, usize::SHAPE, Bounds::between(1, max as i128));
        parameters.push(Field { default: Some(Literal::Number(default)), ..limit });
    }
    match contract.paging() {
        Paging::None => {}
        Paging::Offset => {
            let doc = if is_list {
                wording::ITEM_OFFSET
            } else if contract.is_plain() {
                wording::PLAIN_OFFSET
            } else {
                wording::BYTE_OFFSET
            };
            let bounds = Bounds::between(0, MAX_OFFSET.into());
            parameters.push(Field::new(OFFSET, doc, <Option<u64>>::SHAPE, bounds));
        }
        Paging::Cursor => {
            let doc = if contract.is_plain() { wording::PLAIN_CURSOR } else { wording::CURSOR };
            let bounds = Bounds::between(0, MAX_CURSOR_LENGTH);
            parameters.push(Field::new(CURSOR, doc, <Option<String>>::SHAPE, bounds));
        }
    }
    parameters
}

/// Decodes the [`parameters`], which must be the next of `fields`.
pub(super) fn take_window(contract: &Contract, fields: &mut Fields<'_, '_>) -> Option<Window> {
    // A bad limit must not keep a bad offset from being reported too, so its `?` comes last.
    let limit = if contract.adds_limit() {
        fields.take(Decoder::<usize>::NATIVE)
    } else if contract.output.is_list() {
        contract.max_items
    } else {
        Some(contract.max_bytes)
    };
    let start = match contract.paging() {
        Paging::None => Window::default(),
        Paging::Offset => Window::new(fields.take(Decoder::<Option<u64>>::NATIVE)?.unwrap_or(0), 0),
        Paging::Cursor => fields.take(Decoder::new(decode_cursor, |_| Some(Window::default())))?,
    };
    let sizes_read = contract.takes_window().then(Arc::default);
    Some(Window { limit: limit?, sizes_read, ..start })
}

fn decode_cursor(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Window> {
    let text = String::decode(value, bounds, check)?;
    if text.is_empty() {
        return Some(Window::default());
    }
    let Some((cursor, offset)) = Cursor::decode(&text) else {
        return check.fault(|_| Problem::BadCursor);
    };
    Some(Window { offset, cursor: Some(cursor), ..Window::default() })
}

/// Refuses a cursor that was given for other arguments. On the first page, it starts one for these.
pub(super) fn tie_cursor(
    window: &mut Window,
    tool: &str,
    values: &[CheckedValue],
) -> Result<(), Failure> {
    // A secret is left out: a checksum this short would give it away.
    let is_part =
        |value: &&CheckedValue| !value.is_secret && value.path != LIMIT && value.path != CURSOR;
    let call = Cursor::checksum(call_text(tool, values.iter().filter(is_part)).as_bytes());
    let cursor = window.cursor.get_or_insert(Cursor { call, ..Cursor::default() });
    if cursor.call != call {
        return Err(wording::foreign_cursor());
    }
    Ok(())
}

impl ToolInput for Window {
    const SHAPE: Shape = Shape::Window;

    fn decode(_: Value, _: &Bounds, _: &mut Check<'_>) -> Option<Self> {
        None
    }

    fn absent(injected: Injected<'_>) -> Option<Self> {
        injected.get()
    }
}

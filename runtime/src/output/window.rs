//! The part of a list or a text that a call asks for.

use serde_json::Value;

use super::cursor::{Cursor, MAX_OFFSET, call_of};
use crate::contract::{Contract, Paging};
use crate::failure::Failure;
use crate::input::{
    Bounds, Check, Codec, Decoder, Field, Fields, Leaf, Literal, Native, Number, Problem, Shape,
    ToolInput,
};
use crate::wording;

const MAX_CURSOR: i128 = 16_000;

/// The page that the caller asked for. Take one to page at the source; the model does not see it.
///
/// A tool without a `Window` returns everything, and the runtime skips to the offset. A tool with
/// one returns what starts at [`offset`](Self::offset), or the upstream page at
/// [`cursor`](Self::cursor).
///
/// ```
/// use failure_first::prelude::*;
///
/// /// Lists the squares of the first million numbers.
/// #[failure_first_tool(
///     effect(read_only),
///     timeout(cancel, after = "2s"),
///     truncate(max_items = 100, max_bytes = 8_000),
/// )]
/// async fn squares(window: Window) -> Page<u64> {
///     let numbers = (window.offset()..1_000_000).take(window.fetch());
///     Page::new(numbers.map(|n| n * n)).total(1_000_000)
/// }
/// # let _ = tools![squares];
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub(super) offset: u64,
    pub(super) limit: usize,
    /// `None` unless the tool pages by cursor.
    pub(super) cursor: Option<Cursor>,
}

impl Window {
    /// A window of your own: to call a tool's function directly, or to
    /// [read](crate::Text::read) the head of a file.
    pub fn new(offset: u64, limit: usize) -> Self {
        Self { offset, limit, ..Self::default() }
    }

    /// The same window, at an upstream cursor.
    #[must_use]
    pub fn with_cursor(mut self, token: impl Into<String>) -> Self {
        self.cursor = Some(Cursor { token: Some(token.into()), ..Cursor::default() });
        self
    }

    /// How many items to skip; for text, how many bytes.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// How many items the reply can hold; for text, how many bytes.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// How many to ask the source for. By offset, that is one more than the reply can hold, which
    /// shows whether there are more. By cursor, it is the limit or, when a page was cut and is
    /// needed again, the size that it had.
    pub fn fetch(&self) -> usize {
        match &self.cursor {
            None => self.limit.saturating_add(1),
            Some(Cursor { page: 0, .. }) => self.limit,
            Some(Cursor { page, .. }) => *page,
        }
    }

    /// The token that [`Page::next`](crate::Page::next) was given, or `None` for the first page.
    pub fn cursor(&self) -> Option<&str> {
        self.cursor.as_ref()?.token.as_deref()
    }

    /// Takes the parameters of [`paging_parameters`]. They come last, but a declared parameter
    /// may need the window that they make.
    pub(crate) fn take(contract: &Contract, fields: &mut Fields<'_, '_>) -> Option<Self> {
        let window = fields
            .take_ahead(contract.parameters.len(), |fields| Self::decode_parts(contract, fields));
        let given = fields.check.window.insert(window.clone().unwrap_or_default());
        if contract.paging() == Paging::Cursor {
            given.cursor.get_or_insert_default();
        }
        window
    }

    fn decode_parts(contract: &Contract, fields: &mut Fields<'_, '_>) -> Option<Self> {
        let limit = match contract.output.is_list() {
            true => fields.take(<Native as Codec<usize>>::DECODER),
            false => Some(contract.max_bytes),
        };
        let start = match contract.paging() {
            Paging::None => Self::default(),
            Paging::Offset => {
                Self::new(fields.take(<Native as Codec<Option<u64>>>::DECODER)?.unwrap_or(0), 0)
            }
            Paging::Cursor => fields
                .take(Decoder { decode: Self::decode_cursor, absent: |_| Some(Self::default()) })?,
        };
        Some(Self { limit: limit?, ..start })
    }

    fn decode_cursor(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
        let text = String::decode(value, bounds, check)?;
        if text.is_empty() {
            return Some(Self::default());
        }
        let (cursor, offset) =
            Cursor::decode(&text).or_else(|| check.fault(|_| Problem::BadCursor))?;
        Some(Self { offset, limit: 0, cursor: Some(cursor) })
    }

    /// Ties a cursor to the checked arguments, which are known only after the window.
    pub(crate) fn for_call(
        mut self,
        contract: &Contract,
        values: &[Leaf],
    ) -> Result<Self, Failure> {
        if contract.paging() == Paging::Cursor {
            let call = call_of(contract.name, values);
            if self.cursor.get_or_insert(Cursor { call, ..Cursor::default() }).call != call {
                return Err(wording::foreign_cursor());
            }
        }
        Ok(self)
    }
}

impl ToolInput for Window {
    const SHAPE: Shape = Shape::Window;

    fn decode(_: Value, _: &Bounds, _: &mut Check<'_>) -> Option<Self> {
        None
    }

    fn absent(check: &Check<'_>) -> Option<Self> {
        check.window.clone()
    }
}

/// The parameters that a tool gets for its return type.
pub(crate) fn paging_parameters(contract: &Contract) -> impl Iterator<Item = Field> {
    let is_list = contract.output.is_list();
    let limit = contract.max_items.filter(|_| is_list).map(|max| Field {
        default: Some(Literal::Number(Number::Int(contract.default_items.unwrap_or(max) as i128))),
        ..Field::new("limit", wording::LIMIT, usize::SHAPE, Bounds::between(1, max as i128))
    });
    let start = match contract.paging() {
        Paging::None => None,
        Paging::Offset => {
            let doc = if is_list { wording::ITEM_OFFSET } else { wording::BYTE_OFFSET };
            Some(Field::new(
                "offset",
                doc,
                <Option<u64>>::SHAPE,
                Bounds::between(0, MAX_OFFSET.into()),
            ))
        }
        Paging::Cursor => Some(Field::new(
            "cursor",
            wording::CURSOR,
            <Option<String>>::SHAPE,
            Bounds::between(0, MAX_CURSOR),
        )),
    };
    limit.into_iter().chain(start)
}

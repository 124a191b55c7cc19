//! The part of a list or a text that a call asks for.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde_json::Value;

use crate::contract::{Contract, Paging};
use crate::input::{
    Bounds, Check, Codec, Decoder, Field, Fields, Literal, Native, Number, Problem, Shape,
    ToolInput,
};
use crate::wording;

/// Every JSON parser keeps integers up to here exact.
const MAX_OFFSET: i128 = (1 << 53) - 1;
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
    pub(super) token: Option<String>,
    /// Items of the upstream page that earlier replies gave.
    pub(super) skip: usize,
}

impl Window {
    /// A window for calling a tool's function directly, as in a test.
    pub fn new(offset: u64, limit: usize) -> Self {
        Self { offset, limit, ..Self::default() }
    }

    /// The same window, at an upstream cursor.
    #[must_use]
    pub fn with_cursor(mut self, token: impl Into<String>) -> Self {
        self.token = Some(token.into());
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

    /// How many to ask the source for: one more than the reply can hold, which shows whether
    /// there are more.
    pub fn fetch(&self) -> usize {
        self.skip.saturating_add(self.limit).saturating_add(1)
    }

    /// The token that [`Page::next`](crate::Page::next) was given, or `None` for the first page.
    pub fn cursor(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Takes the parameters of [`paging_parameters`]. They come last, but a declared parameter
    /// may need the window that they make.
    pub(crate) fn take(contract: &Contract, fields: &mut Fields<'_, '_>) -> Option<Self> {
        let window = fields
            .take_ahead(contract.parameters.len(), |fields| Self::decode_parts(contract, fields));
        fields.check.window = Some(window.clone().unwrap_or_default());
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

    /// Our cursor: the place in the whole list, the place in the upstream page, and its token.
    pub(super) fn encode_cursor(&self) -> String {
        let token = self.token.as_ref().map(|token| format!(":{token}")).unwrap_or_default();
        let mut bytes = format!("{}:{}{token}", self.offset, self.skip).into_bytes();
        bytes.extend(checksum(&bytes));
        BASE64.encode(bytes)
    }

    fn decode_cursor(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
        let text = String::decode(value, bounds, check)?;
        let read = || {
            let bytes = BASE64.decode(&text).ok()?;
            let (body, sum) = bytes.split_last_chunk()?;
            let mut parts =
                str::from_utf8(body).ok().filter(|_| checksum(body) == *sum)?.splitn(3, ':');
            let offset =
                parts.next()?.parse().ok().filter(|offset| i128::from(*offset) <= MAX_OFFSET)?;
            let skip = parts.next()?.parse().ok().filter(|skip| *skip as u64 <= offset)?;
            Some(Self { offset, limit: 0, skip, token: parts.next().map(str::to_owned) })
        };
        match text.is_empty() {
            true => Some(Self::default()),
            false => read().or_else(|| check.fault(|_| Problem::BadCursor)),
        }
    }
}

/// FNV-1a. It catches a cursor that was made up or miscopied, and is no signature.
fn checksum(bytes: &[u8]) -> [u8; 4] {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    bytes.iter().fold(0x811c_9dc5, step).to_be_bytes()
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
            Some(Field::new("offset", doc, <Option<u64>>::SHAPE, Bounds::between(0, MAX_OFFSET)))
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

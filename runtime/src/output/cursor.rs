//! Our `next_cursor`: an upstream token, and how much of its page the caller has had.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;

use crate::input::Leaf;

/// Every JSON parser keeps integers up to here exact.
pub(super) const MAX_OFFSET: u64 = (1 << 53) - 1;

/// More than any upstream gives at once, so that a forged cursor cannot ask for the world.
const MAX_PAGE: usize = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    /// `None` for the first page.
    pub token: Option<String>,
    /// Items of the upstream page that earlier replies gave.
    pub skip: usize,
    /// The size of the upstream page, if it was cut. Asking for the same size again gives the same
    /// page and the same next token.
    pub page: usize,
    /// Stands for the tool and its arguments. Under others, the cursor would skip items unseen.
    pub call: u32,
}

impl Cursor {
    /// `offset` is the place in the whole list.
    pub(super) fn encode(&self, offset: u64) -> String {
        let Self { token, skip, page, call } = self;
        let token = token.as_ref().map(|token| format!(":{token}")).unwrap_or_default();
        let mut bytes = format!("{offset}:{skip}:{page}{token}").into_bytes();
        bytes.extend(call.to_be_bytes());
        bytes.extend(checksum(&bytes).to_be_bytes());
        BASE64.encode(bytes)
    }

    pub(super) fn decode(text: &str) -> Option<(Self, u64)> {
        let bytes = BASE64.decode(text).ok()?;
        let (body, sum) = bytes.split_last_chunk()?;
        let (place, call) =
            body.split_last_chunk().filter(|_| checksum(body).to_be_bytes() == *sum)?;
        let mut parts = str::from_utf8(place).ok()?.splitn(4, ':');
        let offset = parts.next()?.parse().ok().filter(|offset| *offset <= MAX_OFFSET)?;
        let mut count = || parts.next()?.parse().ok().filter(|count| *count <= MAX_PAGE);
        let (skip, page) = (count()?, count()?);
        let token = parts.next().map(str::to_owned);
        Some((Self { token, skip, page, call: u32::from_be_bytes(*call) }, offset))
    }
}

/// The [`Cursor::call`] of a call. A secret is left out: a hash this short would give it away.
pub(super) fn call_of(tool: &str, values: &[Leaf]) -> u32 {
    let values = values.iter().filter(|it| !it.secret && it.path != "limit" && it.path != "cursor");
    let words = values.flat_map(|leaf| ["\n", &leaf.path, "=", &leaf.json]);
    checksum(std::iter::once(tool).chain(words).collect::<String>().as_bytes())
}

/// FNV-1a. It catches a cursor that was made up or miscopied, and is no signature.
fn checksum(bytes: &[u8]) -> u32 {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    bytes.iter().fold(0x811c_9dc5, step)
}

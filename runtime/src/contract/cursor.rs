//! Our `next_cursor`: an upstream's token, and how much of that token's page the caller has had.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;

/// The largest offset. Every JSON parser keeps integers up to here exact.
pub(crate) const MAX_OFFSET: u64 = (1 << 53) - 1;

/// More items than any upstream gives at once, so that a forged cursor cannot ask for millions.
const MAX_PAGE: usize = 1_000_000;

/// More bytes than any upstream page of text has.
const MAX_SKIP: usize = 1 << 30;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cursor {
    /// `None` for the first page.
    pub token: Option<String>,
    /// Items, or bytes of text, of the upstream page that earlier replies gave.
    pub skip: usize,
    /// The size of the upstream page, if it was cut. Asking for the same size again gives the same
    /// page and the same next token.
    pub page: usize,
    /// A checksum of the tool and its arguments. With other arguments, `skip` would drop items
    /// that the caller never saw.
    pub call: u32,
}

impl Cursor {
    /// `offset` is the place in the whole list.
    pub(crate) fn encode(&self, offset: u64) -> String {
        let Self { token, skip, page, call } = self;
        let token = token.as_ref().map(|token| format!(":{token}")).unwrap_or_default();
        let mut bytes = format!("{offset}:{skip}:{page}{token}").into_bytes();
        bytes.extend(call.to_be_bytes());
        bytes.extend(Self::checksum(&bytes).to_be_bytes());
        BASE64.encode(bytes)
    }

    /// The cursor and its offset, or `None` if `encode` did not write `text`.
    pub(crate) fn decode(text: &str) -> Option<(Self, u64)> {
        let bytes = BASE64.decode(text).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        if Self::checksum(body) != u32::from_be_bytes(*checksum) {
            return None;
        }
        let (place, call) = body.split_last_chunk()?;
        let mut parts = str::from_utf8(place).ok()?.splitn(4, ':');
        let offset = parts.next()?.parse().ok()?;
        let cursor = Self {
            skip: parts.next()?.parse().ok()?,
            page: parts.next()?.parse().ok()?,
            token: parts.next().map(str::to_owned),
            call: u32::from_be_bytes(*call),
        };
        let is_in_range =
            offset <= MAX_OFFSET && cursor.skip <= MAX_SKIP && cursor.page <= MAX_PAGE;
        is_in_range.then_some((cursor, offset))
    }

    /// The cursor for the upstream page at `token`, past its first `skip` items or bytes. `None` if
    /// that is this page: a source that names it as the next would keep the caller here for ever.
    pub(crate) fn moved_to(&self, token: &str, skip: usize) -> Option<Self> {
        if self.token.as_deref() == Some(token) {
            return None;
        }
        Some(Self { token: Some(token.to_owned()), skip, page: 0, call: self.call })
    }

    /// FNV-1a. It catches a cursor that was made up or miscopied, and is no signature.
    pub(crate) fn checksum(bytes: &[u8]) -> u32 {
        let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
        bytes.iter().fold(0x811c_9dc5, step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cursor() -> Cursor {
        Cursor { token: Some("a:b".into()), skip: 2, page: 5, call: 7 }
    }

    #[test]
    fn a_cursor_reads_back_whatever_its_token_holds() {
        assert_eq!(Cursor::decode(&cursor().encode(12)), Some((cursor(), 12)));
        assert_eq!(Cursor::decode(&Cursor::default().encode(0)), Some((Cursor::default(), 0)));
    }

    #[test]
    fn a_miscopied_cursor_is_refused() {
        let text = cursor().encode(12);
        assert_eq!(Cursor::decode(&format!("A{}", &text[1..])), None);
        assert_eq!(Cursor::decode(&text[..text.len() - 4]), None);
    }

    #[test]
    fn a_cursor_cannot_ask_for_a_huge_page() {
        let greedy = Cursor { page: MAX_PAGE + 1, ..cursor() };
        assert_eq!(Cursor::decode(&greedy.encode(0)), None);
        assert_eq!(Cursor::decode(&cursor().encode(MAX_OFFSET + 1)), None);
    }
}

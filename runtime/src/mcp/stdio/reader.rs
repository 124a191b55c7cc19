//! Splits the input into lines, and keeps none that is too long.

use tokio::io::{AsyncBufReadExt, BufReader};

use super::BUFFER;
use super::guard::Input;
use crate::mcp::message::{Kind, Outline};

/// The lowest limit on the length of a line, however small the limit on arguments. A line can also
/// hold the answer to a request of ours.
const MIN_MAX_LINE: usize = 16 << 20;

#[derive(Clone)]
pub(super) enum Line {
    Whole(Vec<u8>),
    /// What could be told of it as it was passed over, and the limit that it went past.
    TooLong(Box<Outline>, usize),
}

pub(super) struct Reader {
    input: BufReader<Input>,
    line: Vec<u8>,
    max_line: usize,
    /// Set while a line that is too long is being passed over.
    overlong: Option<Box<Outline>>,
}

impl Reader {
    pub(super) fn new(input: Input, max_arguments: usize) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER, input),
            line: Vec::new(),
            // Escapes can make arguments several times as long on the wire.
            max_line: max_arguments.saturating_mul(4).max(MIN_MAX_LINE),
            overlong: None,
        }
    }

    /// The next line that is not blank, or `None` at the end of the input. It can be dropped and
    /// called again without losing bytes.
    pub(super) async fn next(&mut self) -> Option<Line> {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        while self.read_line().await {
            if let Some(outline) = self.overlong.take() {
                return Some(Line::TooLong(outline, self.max_line));
            }
            let mut line = std::mem::take(&mut self.line);
            if line.starts_with(BYTE_ORDER_MARK) {
                line.drain(..BYTE_ORDER_MARK.len());
            }
            if !line.trim_ascii().is_empty() {
                return Some(Line::Whole(line));
            }
        }
        None
    }

    /// `false` at the end of the input.
    async fn read_line(&mut self) -> bool {
        loop {
            let Ok(available @ [_, ..]) = self.input.fill_buf().await else {
                return !self.line.is_empty() || self.overlong.is_some();
            };
            let end = memchr::memchr(b'\n', available);
            let piece = &available[..end.map_or(available.len(), |end| end + 1)];
            if self.overlong.is_some() || self.line.len() + piece.len() > self.max_line {
                let outline = self.overlong.get_or_insert_default();
                outline.feed(&std::mem::take(&mut self.line));
                outline.feed(piece);
            } else {
                self.line.extend_from_slice(piece);
            }
            let read = piece.len();
            self.input.consume(read);
            if end.is_some() {
                return true;
            }
        }
    }
}

impl Line {
    pub(super) fn kept_bytes(&self) -> usize {
        match self {
            Self::Whole(line) => line.len(),
            Self::TooLong(..) => size_of::<Outline>(),
        }
    }

    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Whole(line) => Kind::of(line),
            Self::TooLong(outline, _) => outline.clone().finish(),
        }
    }
}

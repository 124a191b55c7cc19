//! Replaces text in a stream of any length.

use std::io::{self, Read, Write};

use memchr::memmem::Finder;

const BLOCK: u64 = 256 * 1024;

pub(crate) struct Replacer<'a> {
    old: Finder<'a>,
    new: &'a [u8],
    /// Read, and not yet written.
    pending: Vec<u8>,
    pub replaced: u64,
    /// Whether the first occurrence has another starting inside it, as `aa` does in `aaa`.
    pub overlaps: bool,
}

impl<'a> Replacer<'a> {
    /// `old` must not be empty.
    pub(crate) fn new(old: &'a str, new: &'a str) -> Self {
        let old = Finder::new(old);
        let new = new.as_bytes();
        Self { old, new, pending: Vec::new(), replaced: 0, overlaps: false }
    }

    /// Copies one block, and says whether there are more.
    pub(crate) fn step(&mut self, source: impl Read, mut sink: impl Write) -> io::Result<bool> {
        let has_more = source.take(BLOCK).read_to_end(&mut self.pending)? > 0;
        let text = &self.pending[..];
        let length = self.old.needle().len();
        // An occurrence that starts later, or one that overlaps it, may end in the next block.
        let settled = if has_more { text.len().saturating_sub(2 * length) } else { text.len() };
        let mut written = 0;
        for start in self.old.find_iter(text).take_while(|start| *start < settled) {
            if self.replaced == 0 {
                self.overlaps = self.old.find(&text[start + 1..]).is_some_and(|at| at + 1 < length);
            }
            sink.write_all(&text[written..start])?;
            sink.write_all(self.new)?;
            self.replaced += 1;
            written = start + length;
        }
        let done = written.max(settled);
        sink.write_all(&text[written..done])?;
        self.pending.drain(..done);
        Ok(has_more)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_give_what_replacing_in_the_whole_text_gives() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..100 {
            let mut word = |length| -> String {
                (0..random.usize(length)).map(|_| random.char('a'..='b')).collect()
            };
            let old = word(1..6);
            let new = word(0..6);
            let edge = word(0..60);
            let text = "-".repeat(BLOCK as usize - edge.len() / 2) + &edge;

            let mut source = text.as_bytes();
            let mut sink = Vec::new();
            let mut replacer = Replacer::new(&old, &new);
            while replacer.step(&mut source, &mut sink).unwrap() {}
            assert!(sink == text.replace(&old, &new).as_bytes(), "{old} to {new} in {edge}");
            assert_eq!(replacer.replaced, edge.matches(&old).count() as u64);
        }
    }
}

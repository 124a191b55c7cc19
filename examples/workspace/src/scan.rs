//! Finds matching lines in a file of any size, one bounded step at a time.
//!
//! grep-searcher holds a whole line in memory, and cannot start again in the middle of a file.
//! Here a line longer than a block is searched in pieces that overlap.

use std::io::{self, Read, Seek, SeekFrom};

use failure_first::Failure;
use memchr::{memchr, memchr_iter, memrchr};
use regex::bytes::{Regex, RegexBuilder};

const BLOCK: usize = 64 * 1024;
/// A match of up to this many bytes is found wherever it lies in a long line.
pub(crate) const LONGEST_SURE_MATCH: usize = 8000;
const LONGEST_CHAR: usize = 4;
/// Bytes shown of a line, and how many of them come before the match.
const EXCERPT: usize = 240;
const LEAD: usize = 80;
const BOM: &[u8] = "\u{feff}".as_bytes();

/// Where a step starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub offset: u64,
    pub lines_before: u64,
    /// Whether the line at `offset` has been reported already.
    pub is_line_done: bool,
}

pub(crate) enum Finding {
    Line {
        line: u64,
        offset: u64,
        text: String,
    },
    Binary {
        offset: u64,
    },
    /// A line in which a very long match could be missed.
    LongLine(u64),
    Utf16,
}

#[derive(Default)]
pub(crate) struct Step {
    pub finding: Option<Finding>,
    /// `None` once the file is done.
    pub next: Option<Place>,
}

pub(crate) struct Scanner {
    regex: Regex,
    is_literal: bool,
    block: Vec<u8>,
}

impl Scanner {
    pub(crate) fn new(pattern: &str, is_regex: bool, ignore_case: bool) -> Result<Self, Failure> {
        let invalid = |cause: &str, remedy| Failure::invalid("pattern", cause, remedy);
        if pattern.contains('\n') {
            return Err(invalid("it has a line end", "Search for one line of it."));
        }
        let source = if is_regex { pattern.to_owned() } else { regex::escape(pattern) };
        let regex = RegexBuilder::new(&source).case_insensitive(ignore_case).build();
        let regex = regex.map_err(|error| {
            // The lines before the last draw the pattern.
            let text = error.to_string();
            let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
            invalid(cause, "Correct it, or set regex to false to search for the text as it is.")
        })?;
        Ok(Self { regex, is_literal: !is_regex, block: Vec::with_capacity(BLOCK) })
    }

    /// Searches from `place` to the first finding, or to the end of one block.
    pub(crate) fn step(&mut self, mut file: impl Read + Seek, place: Place) -> io::Result<Step> {
        // What comes before `place` tells `^` and `\b` where they are, and leads into an excerpt.
        let base = file.seek(SeekFrom::Start(place.offset.saturating_sub(LEAD as u64 + 1)))?;
        self.block.clear();
        file.take(BLOCK as u64).read_to_end(&mut self.block)?;
        let block = &self.block[..];
        let is_last = self.block.len() < BLOCK;
        if place.offset == 0 && matches!(block, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Ok(Step { finding: Some(Finding::Utf16), next: None });
        }
        let first = if base == 0 && block.starts_with(BOM) { BOM.len() } else { 0 };
        let from = ((place.offset - base) as usize).clamp(first, block.len());
        let place_at = |at: usize, is_line_done| Place {
            offset: base + at as u64,
            lines_before: place.lines_before + memchr_iter(b'\n', &block[from..at]).count() as u64,
            is_line_done,
        };
        let go_on = |place| Step { finding: None, next: (!is_last).then_some(place) };

        let mut at = from;
        if place.is_line_done {
            let Some(end) = memchr(b'\n', &block[at..]) else {
                return Ok(go_on(place_at(block.len(), true)));
            };
            at += end + 1;
        }
        let whole_lines = memrchr(b'\n', &block[from..]).map(|end| from + end + 1);
        let end = if is_last { block.len() } else { whole_lines.unwrap_or(block.len()) };
        let is_piece = !is_last && whole_lines.is_none();

        // Plain text cannot match across lines, so one search can rule out the whole block.
        let may_match = !self.is_literal || self.regex.is_match(&block[at..end]);
        let mut start = memrchr(b'\n', &block[..at]).map_or(first, |end| end + 1);
        let is_new_line = start == at;
        while may_match && at < end {
            let stop = memchr(b'\n', &block[at..end]).map_or(end, |length| at + length);
            let line = &block[start..stop];
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            if let Some(found) = self.find(line, at - start, is_piece) {
                if memchr(0, block).is_some() {
                    let offset = base + (start + found) as u64;
                    return Ok(Step { finding: Some(Finding::Binary { offset }), next: None });
                }
                let (skipped, text) = excerpt(line, found, is_piece);
                let next = place_at(stop, true);
                let line = next.lines_before + 1;
                let offset = base + (start + skipped) as u64;
                let finding = Some(Finding::Line { line, offset, text });
                return Ok(Step { finding, next: Some(next) });
            }
            start = stop + 1;
            at = start;
        }
        if !is_piece {
            return Ok(go_on(place_at(end, false)));
        }
        let doubt = is_new_line && !self.is_literal;
        Ok(Step {
            finding: doubt.then_some(Finding::LongLine(place.lines_before + 1)),
            next: Some(place_at(end - LONGEST_SURE_MATCH - 2 * LONGEST_CHAR, false)),
        })
    }

    /// Where the first match at or after `from` starts.
    fn find(&self, line: &[u8], from: usize, is_piece: bool) -> Option<usize> {
        let from = from.min(line.len());
        let end = self.regex.shortest_match_at(line, from)?;
        // `$` and `\b` would take the end of a piece for the end of the line. The next piece decides.
        if is_piece && end + LONGEST_CHAR > line.len() {
            return None;
        }
        self.regex.find_at(line, from).map(|found| found.start())
    }
}

/// The line around `found`, marked where it is cut, and how many bytes come before it.
fn excerpt(line: &[u8], found: usize, goes_on: bool) -> (usize, String) {
    let boundary = |at: usize| {
        let is_inside_char = |at: &usize| line.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
        (at..at + LONGEST_CHAR).find(|at| !is_inside_char(at)).unwrap_or(at)
    };
    let start = if line.len() > EXCERPT && found > LEAD { boundary(found - LEAD) } else { 0 };
    let end = boundary(line.len().min(start + EXCERPT));
    let mark = |is_cut| if is_cut { "[...]" } else { "" };
    let text = String::from_utf8_lossy(&line[start..end]);
    (start, format!("{}{text}{}", mark(start > 0), mark(goes_on || end < line.len())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_found(scanner: &mut Scanner, text: &str) -> Vec<u64> {
        let mut lines = Vec::new();
        let mut next = Some(Place::default());
        while let Some(place) = next {
            let step = scanner.step(io::Cursor::new(text), place).unwrap();
            if let Some(Finding::Line { line, offset, text: shown }) = step.finding {
                assert!(text[offset as usize..].starts_with(&shown.replace("[...]", "")));
                lines.push(line);
            }
            next = step.next;
        }
        lines
    }

    #[test]
    fn steps_find_the_lines_that_a_search_of_the_whole_text_finds() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..60 {
            let mut text = String::new();
            for _ in 0..random.usize(..12) {
                // These lengths put the words at the edges of blocks and of pieces.
                let near = random.choice([20, 20, 20, BLOCK - LEAD, BLOCK, BLOCK - 8008]).unwrap();
                text += &"x".repeat(near - random.usize(..12));
                for _ in 0..random.usize(..5) {
                    text += random.choice(["needle", "needle", "é", " ", "\n", "\r\n"]).unwrap();
                }
            }
            for (pattern, is_regex) in
                [("needle", false), ("^needle", true), ("needle$", true), ("^$", true)]
            {
                let regex = Regex::new(pattern).unwrap();
                let lines = (1..).zip(text.lines());
                let matching = lines.filter(|(_, line)| regex.is_match(line.as_bytes()));
                let expected: Vec<u64> = matching.map(|(number, _)| number).collect();
                let mut scanner = Scanner::new(pattern, is_regex, false).unwrap();
                assert_eq!(lines_found(&mut scanner, &text), expected, "{pattern}");
            }
        }
    }
}

//! Values as they are kept: the JSON of each on a line of its own.
//!
//! A long text that JSON would escape, such as a log, follows its line as it is:
//!
//! ```text
//! {"exit_code":1,"stdout":"[text 1 follows]","stderr":""}
//! [text 1, 48213 bytes]
//!    Compiling ...
//! ```

use super::tokens::{Token, Tokens};
use super::{Layout, Whole, wording};
use crate::contract::Contract;
use crate::output::items::{Encode, Pass, write_whole};
use crate::output::{JsonText, Secrets};

/// A text that is no longer than this stays in its line.
const SHORT_TEXT: usize = 256;

pub(crate) struct Lines {
    /// `None` once the values have passed `max_len`, or one of them was no JSON.
    text: Option<String>,
    max_len: usize,
    len: usize,
    /// Where each value begins, for as many as a reply could show.
    starts: Vec<usize>,
    max_starts: usize,
    /// How many texts have been set apart.
    texts: usize,
    has_gap: bool,
}

/// The texts that are set apart from one line.
pub(in crate::output) struct TextsApart {
    texts: Vec<String>,
    /// How many there were before this line.
    earlier: usize,
    /// How many more bytes of them may be kept. `None` once they have passed that.
    room: Option<usize>,
    /// Whether a `Text` in the line lacks a part of its source.
    pub has_gap: bool,
}

impl TextsApart {
    /// Takes `text` if it reads better outside JSON, and gives what stands in its place.
    pub(in crate::output) fn take(&mut self, text: &str) -> Option<String> {
        let is_escaped = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\';
        if text.len() <= SHORT_TEXT || !text.bytes().any(is_escaped) {
            return None;
        }
        self.room = self.room.and_then(|room| room.checked_sub(text.len()));
        if self.room.is_some() {
            self.texts.push(text.to_owned());
        }
        Some(wording::text_follows(self.earlier + self.texts.len()))
    }

    /// `json`, with its long strings taken. Those of `Text` fields have been already.
    fn take_strings(&mut self, json: String) -> String {
        if json.len() <= SHORT_TEXT {
            return json;
        }
        let mut line = String::new();
        let mut tokens = Tokens(&json).peekable();
        while let Some(token) = tokens.next() {
            if let Token::String(string) = token
                && string.len() > SHORT_TEXT
                && tokens.peek() != Some(&Token::Mark(":"))
                && let Ok(text) = serde_json::from_str::<String>(string)
                && let Some(stand_in) = self.take(&text)
            {
                line.push_str(JsonText::of(&stand_in).as_str());
            } else {
                line.push_str(token.as_str());
            }
        }
        line
    }
}

impl Lines {
    /// `None` for a tool without `store`.
    pub(in crate::output) fn new(contract: &Contract) -> Option<Self> {
        Some(Self {
            max_len: contract.store?,
            text: Some(String::new()),
            len: 0,
            starts: Vec::new(),
            max_starts: contract.max_bytes,
            texts: 0,
            has_gap: false,
        })
    }

    /// One value alone, if it can be kept.
    pub(in crate::output) fn whole_of(
        value: &dyn Encode,
        contract: &Contract,
        secrets: &Secrets,
    ) -> Option<Whole> {
        let mut lines = Self::new(contract)?;
        lines.push_within("", value, "", secrets);
        Some(Whole { text: lines.text?, layout: Layout::Lines, is_partial: lines.has_gap })
    }

    /// Whether the values so far can be kept.
    pub(in crate::output) fn is_intact(&self) -> bool {
        self.text.is_some()
    }

    pub(in crate::output) fn push(&mut self, value: &dyn Encode) {
        self.push_within("", value, "", &Secrets::default());
    }

    /// Pushes `value`, without `secrets`, between the JSON `before` and `after`.
    pub(in crate::output) fn push_within(
        &mut self,
        before: &str,
        value: &dyn Encode,
        after: &str,
        secrets: &Secrets,
    ) {
        self.len += 1;
        self.text =
            self.text.take().and_then(|text| self.append(text, before, value, after, secrets));
    }

    fn append(
        &mut self,
        mut text: String,
        before: &str,
        value: &dyn Encode,
        after: &str,
        secrets: &Secrets,
    ) -> Option<String> {
        if self.starts.len() < self.max_starts {
            self.starts.push(text.len());
        }
        let room = self.max_len - text.len();
        let apart =
            TextsApart { texts: Vec::new(), earlier: self.texts, room: Some(room), has_gap: false };
        let Some((json, Pass::Keep(mut apart))) = write_whole(value, room, Pass::Keep(apart))
        else {
            return None;
        };
        let line = JsonText::new(apart.take_strings(json));
        apart.room?;
        text.extend([before, secrets.redact_json(line).as_str(), after, "\n"]);
        for long in &apart.texts {
            let long = secrets.redact(long);
            self.texts += 1;
            text.extend([&wording::text_heading(self.texts, long.len()), "\n", &long]);
            if !long.ends_with('\n') {
                text.push('\n');
            }
        }
        self.has_gap |= apart.has_gap;
        (text.len() <= self.max_len).then_some(text)
    }

    /// The offset of the value at `index`.
    pub(in crate::output) fn start_of(&self, index: usize) -> usize {
        self.starts.get(index).copied().unwrap_or(0)
    }

    /// How many values were pushed.
    pub(in crate::output) fn len(&self) -> usize {
        self.len
    }

    /// `is_partial` says that the source had more values.
    pub(in crate::output) fn to_whole(&self, is_partial: bool) -> Option<Whole> {
        let is_partial = is_partial || self.has_gap;
        Some(Whole { text: self.text.clone()?, layout: Layout::Lines, is_partial })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::OutputKind;
    use crate::output::Text;

    fn lines(store: usize) -> Lines {
        Lines::new(&Contract { store: Some(store), ..Contract::example(OutputKind::List) }).unwrap()
    }

    #[test]
    fn only_a_long_text_with_escapes_leaves_its_line() {
        let log = "a \"b\"\n".repeat(50);
        let word = "x".repeat(300);
        let mut lines = lines(10_000);
        lines.push(&("a\nb", &word, Text::new(&*log)));
        lines.push(&[log.trim_end()]);
        let first =
            format!("[\"a\\nb\",\"{word}\",\"[text 1 follows]\"]\n[text 1, 300 bytes]\n{log}");
        let second = format!("[\"[text 2 follows]\"]\n[text 2, 299 bytes]\n{log}");
        assert_eq!(lines.start_of(1), first.len());
        assert_eq!(lines.to_whole(false).unwrap().text, first + &second);
    }

    #[test]
    fn values_that_fill_the_store_exactly_are_kept_and_one_byte_more_is_not() {
        for (store, is_kept) in [(8, true), (7, false)] {
            let mut lines = lines(store);
            lines.push(&123);
            lines.push(&456);
            assert_eq!(lines.to_whole(false).is_some(), is_kept);
        }
    }
}

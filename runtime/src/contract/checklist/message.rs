//! Builds error messages in constant evaluation, which has no `format!`.

/// The most bytes that a message holds. What goes past it is dropped.
const CAPACITY: usize = 2048;

/// Reports an error that a macro found in the tokens, and has worded itself.
#[track_caller]
pub const fn error(message: &str) {
    panic!("{}", message)
}

/// Panics with `template`, each `{}` replaced by the next argument.
#[track_caller]
pub(super) const fn fail(template: &str, arguments: &[&str]) -> ! {
    panic!("{}", Message::format(template, arguments).as_str())
}

/// A string that can be built in a `const fn`.
pub(super) struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Message {
    pub(super) const fn new() -> Self {
        Self { bytes: [0; CAPACITY], len: 0 }
    }

    pub(super) const fn from_int(int: i128) -> Self {
        let mut message = Self::new();
        message.push_int(int);
        message
    }

    /// The items, with commas between.
    pub(super) const fn join(mut items: &[&str]) -> Self {
        let mut message = Self::new();
        while let [item, rest @ ..] = items {
            if !message.is_empty() {
                message.push(", ");
            }
            message.push(item);
            items = rest;
        }
        message
    }

    const fn format(template: &str, mut arguments: &[&str]) -> Self {
        let mut message = Self::new();
        let mut template = template.as_bytes();
        while let [byte, after_byte @ ..] = template {
            if let [b'{', b'}', after_braces @ ..] = template
                && let [argument, later_arguments @ ..] = arguments
            {
                message.push(argument);
                template = after_braces;
                arguments = later_arguments;
            } else {
                message.push_byte(*byte);
                template = after_byte;
            }
        }
        message
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) const fn push(&mut self, text: &str) {
        let mut remaining = text.as_bytes();
        while let [byte, rest @ ..] = remaining {
            self.push_byte(*byte);
            remaining = rest;
        }
    }

    /// Starts an entry of an attribute, after a comma unless it is the first in the message or in
    /// its parentheses.
    pub(super) const fn push_entry(&mut self, text: &str) {
        if !self.is_empty() && self.bytes[self.len - 1] != b'(' {
            self.push(", ");
        }
        self.push(text);
    }

    pub(super) const fn push_int(&mut self, int: i128) {
        if int < 0 {
            self.push("-");
        }
        self.push_digits(int.unsigned_abs());
    }

    const fn push_digits(&mut self, number: u128) {
        if number >= 10 {
            self.push_digits(number / 10);
        }
        self.push_byte(b'0' + (number % 10) as u8);
    }

    const fn push_byte(&mut self, byte: u8) {
        if self.len < CAPACITY {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    pub(super) const fn as_str(&self) -> &str {
        let mut len = self.len;
        loop {
            let (bytes, _) = self.bytes.split_at(len);
            match str::from_utf8(bytes) {
                Ok(text) => return text,
                // A full buffer may end inside a character.
                Err(error) => len = error.valid_up_to(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_fill_the_braces_in_order_at_compile_time() {
        const MESSAGE: Message = Message::format("`{}` takes { {} }", &["größe", "{}"]);
        assert_eq!(MESSAGE.as_str(), "`größe` takes { {} }");
    }

    #[test]
    fn braces_without_an_argument_stay() {
        assert_eq!(Message::format("{} and {}", &["one"]).as_str(), "one and {}");
    }

    #[test]
    fn integers_are_written_as_display_writes_them() {
        for int in [0, 9, 10, -1, 4000, i128::MAX, i128::MIN] {
            assert_eq!(Message::from_int(int).as_str(), int.to_string());
        }
    }

    #[test]
    fn items_are_joined_by_commas() {
        assert_eq!(Message::join(&["low", "high"]).as_str(), "low, high");
    }

    #[test]
    fn entries_are_separated_by_commas_within_their_parentheses() {
        let mut message = Message::new();
        for entry in ["a", "each(", "b", "c"] {
            message.push_entry(entry);
        }
        assert_eq!(message.as_str(), "a, each(b, c");
    }

    #[test]
    fn a_message_that_is_too_long_is_cut_between_characters() {
        let message = Message::format("a{}", &[&"é".repeat(2_000)]);
        assert_eq!(message.as_str(), format!("a{}", "é".repeat(1_023)));
    }
}

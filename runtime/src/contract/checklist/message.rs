//! Text in constant evaluation, which has neither `format!` nor `==` for strings.

#[track_caller]
pub const fn mistake(message: &str) {
    panic!("{}", message)
}

/// Panics with `template`, each `{}` replaced by the next argument.
#[track_caller]
pub(super) const fn fail(template: &str, mut arguments: &[&str]) {
    let mut message = Message::new();
    let mut rest = template.as_bytes();
    loop {
        match (rest, arguments) {
            ([b'{', b'}', after @ ..], [argument, others @ ..]) => {
                message.push(argument);
                (rest, arguments) = (after, others);
            }
            ([byte, after @ ..], _) => {
                message.push_byte(*byte);
                rest = after;
            }
            ([], _) => break,
        }
    }
    mistake(message.as_str());
}

pub(super) const fn equal(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}

pub(super) struct Message {
    bytes: [u8; 2048],
    len: usize,
}

impl Message {
    pub(super) const fn new() -> Self {
        Self { bytes: [0; 2048], len: 0 }
    }

    pub(super) const fn of_int(int: i128) -> Self {
        let mut message = Self::new();
        message.push_int(int);
        message
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) const fn push(&mut self, text: &str) {
        let mut rest = text.as_bytes();
        while let [byte, after @ ..] = rest {
            self.push_byte(*byte);
            rest = after;
        }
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
        if self.len < self.bytes.len() {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    pub(super) const fn as_str(&self) -> &str {
        let mut bytes = self.bytes.split_at(self.len).0;
        loop {
            match str::from_utf8(bytes) {
                Ok(text) => return text,
                // A full buffer may end inside a character.
                Err(error) => bytes = bytes.split_at(error.valid_up_to()).0,
            }
        }
    }
}

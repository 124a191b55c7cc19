//! Finding the [`LargeIntegers`] of a value as it is serialized.
//!
//! Every value is written through a [`Detector`], which costs one comparison for each integer.
//! Only a value in which that saw something is serialized again, through a [`Locator`].
//!
//! Both are serde_json formatters, so they see a value as it is written, whatever serde
//! attributes or `Serialize` it has.

use std::io::{self, Write};

use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use super::LargeIntegers;

/// JavaScript's `Number.MAX_SAFE_INTEGER`. Past it, two integers can be the same double.
const MAX_SAFE: u128 = (1 << 53) - 1;

/// Writes compact JSON, and notes whether it may have a large integer.
pub(super) struct Detector<'a> {
    pub may_have_any: &'a mut bool,
}

macro_rules! detect {
    ($($method:ident($type:ty);)*) => {$(
        #[inline]
        fn $method<W: Write + ?Sized>(&mut self, writer: &mut W, value: $type) -> io::Result<()> {
            *self.may_have_any |= u128::from(value.abs_diff(0)) > MAX_SAFE;
            CompactFormatter.$method(writer, value)
        }
    )*};
}

impl Formatter for Detector<'_> {
    detect! {
        write_i64(i64); write_u64(u64); write_i128(i128); write_u128(u128);
    }

    /// For a `Number`, if some crate has turned on serde_json's `arbitrary_precision`.
    fn write_number_str<W: Write + ?Sized>(&mut self, out: &mut W, number: &str) -> io::Result<()> {
        *self.may_have_any |= is_large_integer(number);
        out.write_all(number.as_bytes())
    }

    /// For a `RawValue`.
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        let mut runs_of_digits = json.split(|character: char| !character.is_ascii_digit());
        *self.may_have_any |= runs_of_digits.any(is_large_integer);
        out.write_all(json.as_bytes())
    }
}

/// Whether `number` is an integer that JavaScript would round.
pub(super) fn is_large_integer(number: &str) -> bool {
    let digits = number.strip_prefix('-').unwrap_or(number);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    !digits.parse().is_ok_and(|magnitude: u128| magnitude <= MAX_SAFE)
}

/// Follows the place in a value that is being written, and lists the large integers there.
pub(crate) struct Locator {
    path: Vec<Step>,
    is_in_key: bool,
    /// The bytes left for the list. Long keys over many integers could make it far larger than the value.
    room: usize,
    found: LargeIntegers,
}

enum Step {
    Index(usize),
    Key(String),
}

impl Locator {
    pub(super) fn new(room: usize) -> Self {
        Self { path: Vec::new(), is_in_key: false, room, found: LargeIntegers::default() }
    }

    pub(super) fn into_found(self) -> LargeIntegers {
        self.found
    }

    fn number(&mut self, number: &str) {
        if self.is_in_key {
            // A key is a string, whatever it was made from.
            self.add_to_key(number);
        } else if is_large_integer(number) {
            self.list(number);
        }
    }

    fn list(&mut self, digits: &str) {
        if self.room == 0 {
            return self.found.note_unlisted();
        }
        let steps = self.path.iter().map(|step| match step {
            Step::Index(index) => format!("/{index}"),
            Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
        });
        let pointer: String = steps.collect();
        self.room = self.room.saturating_sub(pointer.len() + digits.len());
        self.found.push(pointer, digits);
    }

    fn add_to_key(&mut self, part: &str) {
        if self.is_in_key
            && let Some(Step::Key(key)) = self.path.last_mut()
        {
            key.push_str(part);
        }
    }

    /// Moves on to the next item of an array, or the next member of an object.
    fn advance(&mut self) {
        match self.path.last_mut() {
            Some(Step::Index(index)) => *index += 1,
            Some(Step::Key(key)) => key.clear(),
            None => {}
        }
    }

    /// Follows the first token of the author's raw `json`, and gives what comes after it.
    fn raw_token<'a>(&mut self, json: &'a str) -> Option<&'a str> {
        let first = json.chars().next()?;
        let mut len = first.len_utf8();
        match first {
            '[' => self.path.push(Step::Index(0)),
            '{' => self.path.push(Step::Key(String::new())),
            ']' | '}' => _ = self.path.pop(),
            ',' => self.advance(),
            '"' => {
                let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
                let text = strings.next()?.ok()?;
                len = strings.byte_offset();
                if json[len..].trim_start().starts_with(':') {
                    *self.path.last_mut()? = Step::Key(text);
                }
            }
            '-' | '0'..='9' => {
                let is_past_it = |next| !matches!(next, '0'..='9' | '-' | '+' | '.' | 'e' | 'E');
                len = json.find(is_past_it).unwrap_or(json.len());
                self.number(&json[..len]);
            }
            _ => {}
        }
        Some(&json[len..])
    }
}

/// Each of these formatter methods does its block, and writes nothing.
macro_rules! follow {
    ($locator:ident; $($method:ident($($name:ident: $type:ty)?) $action:block)*) => {$(
        fn $method<W: Write + ?Sized>(&mut self, _: &mut W $(, $name: $type)?) -> io::Result<()> {
            let $locator = self;
            $action
            Ok(())
        }
    )*};
}

impl Formatter for &mut Locator {
    follow! { locator;
        begin_array() { locator.path.push(Step::Index(0)); }
        end_array_value() { locator.advance(); }
        end_array() { locator.path.pop(); }

        begin_object() { locator.path.push(Step::Key(String::new())); }
        begin_object_key(_is_first: bool) { locator.is_in_key = true; }
        end_object_key() { locator.is_in_key = false; }
        end_object_value() { locator.advance(); }
        end_object() { locator.path.pop(); }

        write_i64(value: i64) { locator.number(&value.to_string()); }
        write_u64(value: u64) { locator.number(&value.to_string()); }
        write_i128(value: i128) { locator.number(&value.to_string()); }
        write_u128(value: u128) { locator.number(&value.to_string()); }
        write_number_str(number: &str) { locator.number(number); }

        // These matter only as keys, or as parts of one.
        write_i8(value: i8) { locator.number(&value.to_string()); }
        write_u8(value: u8) { locator.number(&value.to_string()); }
        write_i16(value: i16) { locator.number(&value.to_string()); }
        write_u16(value: u16) { locator.number(&value.to_string()); }
        write_i32(value: i32) { locator.number(&value.to_string()); }
        write_u32(value: u32) { locator.number(&value.to_string()); }
        write_f32(value: f32) { locator.add_to_key(&serde_json::to_string(&value)?); }
        write_f64(value: f64) { locator.add_to_key(&serde_json::to_string(&value)?); }
        write_bool(value: bool) { locator.add_to_key(&value.to_string()); }
        write_string_fragment(part: &str) { locator.add_to_key(part); }
        write_char_escape(escape: CharEscape) { locator.add_to_key(&unescape(&escape).to_string()); }
    }

    fn write_raw_fragment<W: Write + ?Sized>(&mut self, _: &mut W, json: &str) -> io::Result<()> {
        let depth = self.path.len();
        let mut rest = json;
        while !rest.is_empty() {
            let Some(after) = self.raw_token(rest) else {
                // A string with half of a surrogate pair cannot be read, and so neither can the rest.
                self.found.note_unlisted();
                break;
            };
            rest = after;
        }
        self.path.truncate(depth);
        Ok(())
    }
}

fn unescape(escape: &CharEscape) -> char {
    match escape {
        CharEscape::Quote => '"',
        CharEscape::ReverseSolidus => '\\',
        CharEscape::Solidus => '/',
        CharEscape::Backspace => '\u{8}',
        CharEscape::FormFeed => '\u{c}',
        CharEscape::LineFeed => '\n',
        CharEscape::CarriageReturn => '\r',
        CharEscape::Tab => '\t',
        CharEscape::AsciiControl(byte) => char::from(*byte),
    }
}

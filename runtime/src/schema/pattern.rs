//! A regex-lite pattern in the syntax of JSON Schema, which is ECMA-262 with the `u` flag.
//!
//! A client that cannot compile one pattern may refuse the whole tool list. So only the constructs
//! that are named here are published, in a spelling that Python's `re` and the `jsonschema` crate
//! compile too. Only whether a text matches is kept: the names of groups are not.

#[cfg(test)]
mod tests;

use regex_lite::Regex;

/// What ECMA-262 wants escaped outside a class. Besides these, only `/` may be, and `-` in a class.
const SYNTAX: &str = r"^$\.*+?()[]{}|";

/// The most characters and classes in a pattern once its counts are written out, as some engines
/// do. Past it, they may refuse the pattern for its size.
const MAX_SIZE: usize = 10_000;

/// `None` if there is no exact equivalent, or none that is known. `pattern` must be valid.
pub(super) fn to_ecma(pattern: &str) -> Option<String> {
    let mut translator = Translator { rest: pattern, ecma: String::new() };
    let size = translator.alternatives()?;
    (translator.rest.is_empty() && size <= MAX_SIZE).then_some(translator.ecma)
}

/// Reads as regex-lite does. A method that returns a number gives the size of what it has read,
/// which is 0 for what can only match an empty text.
struct Translator<'a> {
    rest: &'a str,
    ecma: String,
}

impl<'a> Translator<'a> {
    /// Reads to the end of the pattern, or of the group.
    fn alternatives(&mut self) -> Option<usize> {
        let mut size: usize = 0;
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            if !self.copy("|") {
                size = size.checked_add(self.term()?)?;
            }
        }
        Some(size)
    }

    fn term(&mut self) -> Option<usize> {
        let size = self.atom()?;
        if !self.rest.starts_with(['?', '*', '+', '{']) {
            return Some(size);
        }
        // Engines disagree on whether an anchor or an empty group can be repeated.
        if size == 0 {
            return None;
        }
        let copies = self.quantifier()?;
        size.checked_mul(copies.max(1))
    }

    /// Gives its largest count.
    fn quantifier(&mut self) -> Option<usize> {
        let mut copies = 1;
        if self.skip("{") {
            let counts = self.take_until("}")?.replace(char::is_whitespace, "");
            copies = counts.trim_end_matches(',').rsplit(',').next()?.parse().ok()?;
            self.ecma.extend(["{", &counts, "}"]);
        } else {
            let operator = self.take_char()?;
            self.ecma.push(operator);
        }
        self.copy("?");
        Some(copies)
    }

    fn atom(&mut self) -> Option<usize> {
        // `\B` is not here: V8 finds one between the halves of a character past U+FFFF.
        if self.copy_any(&["^", "$", r"\b"]) || self.rewrite(r"\A", "^") || self.rewrite(r"\z", "$")
        {
            return Some(0);
        }
        if self.skip("(") {
            return self.group();
        }
        if self.rest.starts_with('[') {
            self.class()?;
            return Some(1);
        }
        // In ECMA-262, `.` leaves out more line ends, and `\s` has more than ASCII.
        let is_class = self.copy_any(&[r"\d", r"\D", r"\w", r"\W"])
            || self.rewrite(".", r"[^\n]")
            || self.rewrite(r"\s", r"[\t-\r ]")
            || self.rewrite(r"\S", r"[^\t-\r ]");
        if !is_class {
            // A second quantifier, as in `a++`, means something else or nothing to other engines.
            if self.rest.starts_with(['?', '*', '+', '{']) {
                return None;
            }
            self.character(Place::Outside)?;
        }
        Some(1)
    }

    /// Reads what follows a `(`.
    fn group(&mut self) -> Option<usize> {
        self.ecma.push('(');
        if self.skip("?P<") || self.skip("?<") {
            // No spelling of a name suits both JavaScript and Python.
            self.take_until(">")?;
        } else if !self.copy("?:") && self.rest.starts_with('?') {
            return None;
        }
        let size = self.alternatives()?;
        self.copy(")").then_some(size)
    }

    fn class(&mut self) -> Option<()> {
        if self.copy_any(&[r"[\s\S]", r"[\S\s]"]) {
            return Some(());
        }
        let source = self.rest;
        let start = self.ecma.len();
        self.copy("[");
        self.copy("^");
        self.class_opening();
        let mut needs_complement = false;
        while !self.copy("]") {
            if self.skip(r"\S") {
                needs_complement = true;
            } else if self.skip("[:^") {
                self.take_until(":]")?;
                needs_complement = true;
            } else {
                self.class_item()?;
            }
        }
        if needs_complement {
            self.ecma.truncate(start);
            self.ecma.push_str(&whole_class(&source[..source.len() - self.rest.len()])?);
        }
        Some(())
    }

    /// At the start of a class, regex-lite takes a `]` or any number of hyphens as themselves.
    fn class_opening(&mut self) {
        if self.rewrite("]", r"\]") {
            return;
        }
        if self.rest.starts_with("--") {
            self.rest = self.rest.trim_start_matches('-');
            self.ecma.push_str(r"\-");
        } else {
            self.copy("-");
        }
    }

    fn class_item(&mut self) -> Option<()> {
        if self.copy_any(&[r"\d", r"\D", r"\w", r"\W"]) || self.rewrite(r"\s", r"\t-\r ") {
            return Some(());
        }
        if self.skip("[:") {
            let name = self.take_until(":]")?;
            let class = Regex::new(&format!("[[:{name}:]]")).ok()?;
            self.ecma.push_str(&ascii_ranges(|text| class.is_match(text)));
            return Some(());
        }
        if self.rest.starts_with("-]") {
            self.copy("-");
            return Some(());
        }
        self.character(Place::InClass)?;
        if !self.rest.starts_with("-]") && self.copy("-") {
            self.character(Place::InClass)?;
            // Straight after a range, no engine takes a hyphen for the middle of another.
            self.copy("-");
        }
        Some(())
    }

    /// One character or an escape for one. It keeps its spelling if that is portable.
    fn character(&mut self, place: Place) -> Option<()> {
        let source = self.rest;
        let first = self.take_char()?;
        let (character, is_portable) = if first == '\\' {
            self.escape(place)?
        } else {
            (first, !place.needs_escape(first) || (first == '^' && place == Place::InClass))
        };
        // Python warns that it will read these pairs as operators on sets.
        let is_doubled =
            place == Place::InClass && "&~|".contains(character) && self.ecma.ends_with(character);
        if is_doubled {
            self.ecma.push_str(&hex_escape(character));
        } else if is_portable {
            self.ecma.push_str(&source[..source.len() - self.rest.len()]);
        } else {
            self.ecma.push_str(&spell(character, place));
        }
        Some(())
    }

    /// Reads what follows a backslash. It gives the character, and whether the escape is portable.
    fn escape(&mut self, place: Place) -> Option<(char, bool)> {
        let letter = self.take_char()?;
        Some(match letter {
            't' => ('\t', true),
            'n' => ('\n', true),
            'v' => ('\x0B', true),
            'f' => ('\x0C', true),
            'r' => ('\r', true),
            'a' => ('\x07', false),
            'x' | 'u' | 'U' if self.skip("{") => (from_hex(self.take_until("}")?)?, false),
            'x' => (from_hex(self.take_bytes(2)?)?, true),
            'u' => (from_hex(self.take_bytes(4)?)?, true),
            'U' => (from_hex(self.take_bytes(8)?)?, false),
            // These two are the edges of a word.
            '<' | '>' => return None,
            '-' => ('-', place == Place::InClass),
            _ if letter.is_ascii_punctuation() || letter == ' ' => {
                (letter, letter == '/' || SYNTAX.contains(letter))
            }
            _ => return None,
        })
    }

    fn take_char(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn take_bytes(&mut self, count: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(count)?;
        self.rest = rest;
        Some(taken)
    }

    /// It passes over `end` too.
    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    /// If `source` comes next, it writes `ecma` in its place.
    fn rewrite(&mut self, source: &str, ecma: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(source) else { return false };
        self.rest = rest;
        self.ecma.push_str(ecma);
        true
    }

    fn skip(&mut self, source: &str) -> bool {
        self.rewrite(source, "")
    }

    fn copy(&mut self, source: &str) -> bool {
        self.rewrite(source, source)
    }

    fn copy_any(&mut self, sources: &[&str]) -> bool {
        sources.iter().any(|source| self.copy(source))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    InClass,
}

impl Place {
    fn needs_escape(self, character: char) -> bool {
        match self {
            Self::Outside => SYNTAX.contains(character),
            Self::InClass => r"\[]^-".contains(character),
        }
    }
}

/// The portable way to write `character`.
fn spell(character: char, place: Place) -> String {
    match character {
        '\t' => r"\t".to_owned(),
        '\n' => r"\n".to_owned(),
        '\r' => r"\r".to_owned(),
        _ if place.needs_escape(character) => format!(r"\{character}"),
        // Past U+FFFF, no escape suits both JavaScript and Python.
        ' '..='~' | '\u{10000}'.. => character.to_string(),
        _ => hex_escape(character),
    }
}

fn hex_escape(character: char) -> String {
    let code = u32::from(character);
    if code <= 0xFF { format!(r"\x{code:02X}") } else { format!(r"\u{code:04X}") }
}

fn from_hex(digits: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

/// Rewrites a class with an item such as `\S`, which has every character past ASCII. So the class
/// has all of those or none, and can be written by the ASCII characters that it treats otherwise.
fn whole_class(source: &str) -> Option<String> {
    let class = Regex::new(source).ok()?;
    let has_the_rest = class.is_match("é");
    let exceptions = ascii_ranges(|text| class.is_match(text) != has_the_rest);
    Some(match (has_the_rest, exceptions.is_empty()) {
        (true, true) => r"[\s\S]".to_owned(),
        (true, false) => format!("[^{exceptions}]"),
        (false, true) => r"[^\s\S]".to_owned(),
        (false, false) => format!("[{exceptions}]"),
    })
}

/// The ASCII characters that `is_member` takes, as the items of a class.
fn ascii_ranges(is_member: impl Fn(&str) -> bool) -> String {
    let members: Vec<u8> =
        (0..128).filter(|code| is_member(&char::from(*code).to_string())).collect();
    let mut items = String::new();
    for range in members.chunk_by(|code, next| code + 1 == *next) {
        items.push_str(&spell(range[0].into(), Place::InClass));
        if let [_, .., last] = range {
            items.push('-');
            items.push_str(&spell((*last).into(), Place::InClass));
        }
    }
    items
}

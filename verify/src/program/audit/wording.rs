//! Recognising, in English prose, the statements that the checks look for.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::schema::MAX_SAFE_INTEGER;

/// A statement, in any of its usual wordings.
pub struct Statement(LazyLock<Regex>);

impl Statement {
    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

macro_rules! statements {
    ($($(#[$doc:meta])* $name:ident = $pattern:literal;)*) => {$(
        $(#[$doc])*
        pub static $name: Statement = Statement(LazyLock::new(|| compile($pattern)));
    )*};
}

fn compile(pattern: &str) -> Regex {
    let pattern = pattern
        .replace("{AT_MOST}", r"(?:\b(?:at most|up to|no (?:more|longer|larger) than|max(?:imum)?(?: of| is)?|(?:limited|capped|cut|truncated) (?:to|at|after)|exactly|limit(?: of| is)?)|<=|≤):? ?")
        .replace("{RANGE}", r"(?:{N} ?(?:to|-|–|\.\.=?) ?|\bbetween {N} and )")
        .replace("{SIZE}", r"(?:characters?|chars?|bytes?|[kmg]i?b)\b")
        .replace("{COUNT}", r"(?:items?|entries|entry|elements?|values?|keys?|results?|rows?|lines?|files?|paths?|match(?:es)?|records?)\b")
        .replace("{TIME}", r"{N} ?(?:ms|s|m|h|secs?|mins?|(?:milli)?seconds?|minutes?|hours?)\b")
        .replace("{N}", r"-?\d[\d,_]*(?:\.\d+)?(?:e[+-]?\d+)?");
    Regex::new(&format!("(?is){pattern}")).expect("the patterns are fixed, and tested")
}

statements! {
    MINIMUM = r"{RANGE}{N}|(?:\b(?:at least|no less than|min(?:imum)?(?: of| is)?|exactly)|>=|≥):? ?{N}|\b(?:positive|non-negative)\b";
    MAXIMUM = r"(?:{RANGE}|{AT_MOST}){N}";
    MAX_LENGTH = r"(?:{RANGE}|{AT_MOST}){N} ?{SIZE}|\bmax(?:imum)? length(?: of| is)?:? {N}";
    MAX_COUNT = r"(?:{RANGE}|{AT_MOST}){N} {COUNT}";
    /// A bound on a whole value, which covers all that is inside it.
    MAX_JSON_SIZE = r"{AT_MOST}{N} ?{SIZE} (?:as|of|in) JSON";
    /// A quantity with its unit: the one thing in a description that is not a bound on numbers.
    QUANTITY = r"(?:{RANGE}|{AT_MOST}){N} ?(?:characters?|items?|entries|entry)\b";
    /// A whole number of 16 digits or more, as 2^53 is.
    LONG_NUMBER = r"\b\d{16,}\b";
    OUTPUT_LIMIT = r"\b(?:returns?|repl(?:y|ies)|responses?|outputs?|results?|pages?|shows?|lists?)\b[^.]*(?:{RANGE}|{AT_MOST}){N}|\b(?:truncated|cut|capped) [^.]*{N}|{AT_MOST}{N} ?(?:{SIZE}|{COUNT})[^.]*\b(?:returned|(?:per|a|each) (?:call|page|reply|response))";
    /// Said by a tool that only passes on another's reply, as one that polls a job does.
    RELAYED_OUTPUT_LIMIT = r"\b(?:has|have|keeps?|within) the (?:same )?(?:size|output) limits? (?:of|as) [^.]*\btool\b";
    TIME_LIMIT = r"\b(?:after|within|up to|at most|over|past|beyond|longer than|time[ds]? ?outs?|deadline|time limit)\b[^.]{0,30}?{TIME}|{TIME} (?:timeout|deadline|limit)";
    FATE_OF_WORK = r"\b(?:cancel\w*|stop\w*|abort\w*|kill\w*|terminat\w*|rolled back|continu\w*|keeps? running|goes on|background|task_?id)\b";
    STACK_TRACE = r"Traceback \(most recent|panicked at|stack backtrace|goroutine \d+ \[|\n\s+at .*:\d+|\.(?:rs|py|[cm]?js|ts|go|java|rb|cs):\d+";
    BUSY = r"rate.?limit|too many (?:requests|calls)|busy\b|try again later";
    LEFT_OUT = r"\b(?:left out|omitted|ignored|not given)\b";
    MISSING = r"missing|required|expected|must|provide";
    TEXT = r"\b(?:string|str|text|path)\b";
    NUMBER = r"\b(?:number|numeric|integer|int\d*|float\d*|[uif]\d+|[ui]size)\b";
    BOOLEAN = r"\b(?:bool|boolean|true or false)\b";
    LIST = r"\b(?:array|list|sequence|slice)\b";
    OBJECT = r"\b(?:object|map|mapping|struct|record|dict|dictionary)\b";
}

/// `text` without the quantities that bound texts and lists, leaving those that bound numbers.
pub fn without_quantities(text: &str) -> String {
    QUANTITY.0.replace_all(text, "").into_owned()
}

/// Whether `text` has a number that is only the edge of what JSON or an integer type can hold.
pub fn has_huge_number(text: &str) -> bool {
    let numbers = LONG_NUMBER.0.find_iter(text);
    let mut numbers = numbers.filter_map(|digits| digits.as_str().parse::<f64>().ok());
    text.contains("2^53") || numbers.any(|number| number >= MAX_SAFE_INTEGER)
}

/// Whether `text` has `word` as a word of its own. Digit separators are ignored.
pub fn mentions(text: &str, word: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let occurs = |text: &str| {
        text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(in_word) && !text[at + word.len()..].starts_with(in_word)
        })
    };
    occurs(text) || occurs(&text.replace([',', '_'], ""))
}

/// Whether `text` names a field. A name that such messages use anyway, such as `a` or `type`,
/// counts only where it is set off as a name.
pub fn names_field(text: &str, field: &str) -> bool {
    const EVERYDAY: &str = "a an at in is of to type value input string number object array \
                            field error path map params arguments parameters";
    if !EVERYDAY.split(' ').any(|word| word == field) {
        return mentions(text, field);
    }
    let set_off = format!(
        r#"(?m)['"`]{field}['"`]|(?:\b(?:at|field|parameter|argument|property) |\w[./]|/){field}\b|(?:^|[:;] ){field}(?::|$| (?:must|is|should)\b)"#
    );
    Regex::new(&set_off).is_ok_and(|pattern| pattern.is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_are_told_from_near_misses() {
        let cases = [
            (&MINIMUM, "From 0 to 18446744073709551615.", "At most 5."),
            (&MAXIMUM, "between 1 and 10", "Defaults to 10."),
            (&MAX_LENGTH, "1 to 4,096 characters.", "1 to 5 items."),
            (&MAX_COUNT, "Up to 20 paths", "Up to 20 characters"),
            (&MAX_JSON_SIZE, "At most 900 bytes as JSON.", "At most 900 bytes."),
            (&OUTPUT_LIMIT, "Returns at most 50 rows.", "Takes at most 50 rows."),
            (&OUTPUT_LIMIT, "Output is truncated at 8 kB.", "Output may be truncated."),
            (&TIME_LIMIT, "Times out after 30 seconds.", "May time out."),
            (&TIME_LIMIT, "Stopped after 1.5s.", "Lists the last 5 minutes."),
            (&FATE_OF_WORK, "The job keeps running.", "Times out after 30 seconds."),
            (&STACK_TRACE, "TypeError\n    at run (/srv/a.js:3:9)", "expected string at path"),
            (
                &RELAYED_OUTPUT_LIMIT,
                "Keeps the size limit of the first tool.",
                "Has no size limit.",
            ),
            (&BUSY, "EXEC_BUSY: wait", "expected string"),
            (&MISSING, "Required", "failed"),
            (&TEXT, "expected a string", "invalid"),
            (&NUMBER, "expected u32", "invalid"),
            (&BOOLEAN, "valid boolean", "invalid"),
            (&LIST, "expected a sequence", "invalid"),
            (&OBJECT, "expected struct Range", "invalid"),
        ];
        for (statement, stated, near_miss) in cases {
            assert!(statement.is_in(stated), "{stated}");
            assert!(!statement.is_in(near_miss), "{near_miss}");
        }
    }

    #[test]
    fn a_count_of_items_does_not_bound_the_numbers_in_them() {
        assert!(!MAXIMUM.is_in(&without_quantities("1 to 5 items.")));
        assert!(MAXIMUM.is_in(&without_quantities("1 to 5 items, each 0 to 9.")));
    }

    #[test]
    fn an_everyday_word_is_not_taken_for_a_field() {
        let serde = "invalid type: map, expected a path string";
        for field in ["a", "type", "path", "pat"] {
            assert!(!names_field(serde, field), "{field}");
        }
        assert!(names_field("Expected number at a", "a"));
        assert!(names_field("field 'path' is missing", "path"));
        assert!(names_field("1 validation error\npath\n  Field required", "path"));
    }

    #[test]
    fn numbers_are_matched_whole() {
        assert!(mentions("at most 100,000.", "100000"));
        assert!(!mentions("got 101", "10"));
    }
}

//! The translation by example, and against other engines on generated patterns and texts.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use regex_lite::Regex;
use serde_json::{Value, json};

use super::{MAX_SIZE, to_ecma};

fn translated(pattern: &str) -> Option<String> {
    assert!(Regex::new(pattern).is_ok(), "{pattern}");
    to_ecma(pattern)
}

#[test]
fn a_portable_pattern_is_kept_byte_for_byte() {
    for pattern in [
        "",
        "^[a-z]+$",
        r"^\d{4}-\d{2}-\d{2}$",
        r"^[\w.+-]+@[a-zA-Z0-9-_]+\.(?:com|org)$",
        r"^(a|b|)*?[^-^\]\-\\]{2,}\b\/\x41\u00e9é🦀\t\$",
        r"[\s\S]",
        "^[^ ]{1,5000}$",
    ] {
        assert_eq!(translated(pattern).as_deref(), Some(pattern));
    }
}

#[test]
fn what_has_an_exact_equivalent_is_rewritten() {
    for (pattern, ecma) in [
        (r"\Aa\z", "^a$"),
        (r"a\-\_\#\ b", "a-_# b"),
        ("[[:alpha:]_]", "[A-Za-z_]"),
        ("[[:blank:]-x]", r"[\t \-x]"),
        ("[[:^digit:]5]", "[^0-46-9]"),
        ("(?P<year>a)(?<day>b)", "(a)(b)"),
        (r"\x{41}\u{2e}\x{2028}\U0001F980\a", r"A\.\u2028🦀\x07"),
        ("a}]", r"a\}\]"),
        ("[]a][--a]", r"[\]a][\-a]"),
        (r".\s\S", r"[^\n][\t-\r ][^\t-\r ]"),
        (r"[\s,][^\S\n]", r"[\t-\r ,][\t\x0B-\r ]"),
        ("a{ 1, 2 }", "a{1,2}"),
    ] {
        assert_eq!(translated(pattern).as_deref(), Some(ecma), "{pattern}");
    }
}

#[test]
fn anything_else_is_not_published() {
    for pattern in [
        "(?i)^[a-z]+$",
        "(?s:.)",
        r"\<a\>",
        r"\b{start}a",
        r"a\B",
        "a++",
        "a{2}{3}",
        "^*",
        "(?:)+",
        "(?:a{200}){200}",
    ] {
        assert_eq!(translated(pattern), None, "{pattern}");
    }
}

#[test]
fn the_largest_pattern_compiles_in_the_jsonschema_crate() {
    let ecma = translated(&format!(r"^\S{{1,{MAX_SIZE}}}$")).unwrap();
    assert!(jsonschema::validator_for(&json!({"pattern": ecma})).unwrap().is_valid(&json!("a")));
}

const PIECES: &str = r"a b Z 0 _ é 🦀 - - & ~ | , / : ] } ^ $ . . \A \z \b \B \< \d \D \w \W \s \S
    \- \& \~ \| \_ \. \/ \] \[ \^ \\ \t \n \r \v \f \a \x41 \x{2d} \x{5e} \u00a0 \u{2028}
    \U0001F980 * + ? *? {2} {0,1} {1,} {0} (?i)";
const CLASS_ITEMS: &str = r"a b Z 0 é 🦀 - - - & ~ | ^ ] . $ a-z 0-9 +-/ !-& A-[ \t-\r \--0 é-🦀
    \d \D \w \W \s \S \- \& \~ \| \_ \] \[ \^ \\ \n \x{2d} \x{5e} \x26 \u00a0
    [:alpha:] [:blank:] [:punct:] [:space:] [:word:] [:cntrl:] [:^digit:] [:^ascii:]";
const CHARACTERS: &str =
    "aabzAZ059_-&~|,./:[]}^$\\+! \t\n\r\x0B\x0C\x07\u{85}\u{a0}\u{2028}\u{feff}é٣🦀";

fn pick(pieces: &'static str, random: &mut Rng) -> &'static str {
    random.choice(pieces.split_whitespace().collect::<Vec<_>>()).unwrap()
}

/// It may not be valid.
fn any_pattern(random: &mut Rng, depth: u8) -> String {
    let mut pattern = String::new();
    for _ in 0..random.u8(1..4) {
        match random.u8(0..10) {
            0..3 => {
                pattern += pick("[ [ [^", random);
                pattern.extend((0..random.u8(1..5)).map(|_| pick(CLASS_ITEMS, random)));
                pattern += "]";
            }
            3 if depth > 0 => {
                pattern += pick("( (?: (?P<a> (?<b>", random);
                pattern += &any_pattern(random, depth - 1);
                pattern += pick(") ) )* )+ ){2} |)?", random);
            }
            _ => pattern += pick(PIECES, random),
        }
    }
    pattern
}

struct Case {
    pattern: String,
    ecma: String,
    /// Each with whether regex-lite matches it.
    texts: Vec<(String, bool)>,
}

/// Patterns that are published, each with every single character and some longer texts.
fn cases(count: usize) -> Vec<Case> {
    let mut random = Rng::with_seed(11);
    let characters: Vec<char> = CHARACTERS.chars().collect();
    let mut cases = Vec::new();
    while cases.len() < count {
        let pattern = any_pattern(&mut random, 2);
        let Ok(regex) = Regex::new(&pattern) else { continue };
        let Some(ecma) = to_ecma(&pattern) else { continue };
        let mut texts: Vec<String> = characters.iter().map(char::to_string).collect();
        for _ in 0..30 {
            let length = random.u8(0..6);
            texts.push((0..length).map(|_| random.choice(&characters).unwrap()).collect());
        }
        let texts = texts.into_iter().map(|text| (text.clone(), regex.is_match(&text))).collect();
        cases.push(Case { pattern, ecma, texts });
    }
    let matches = cases.iter().flat_map(|case| &case.texts).filter(|(_, is_match)| *is_match);
    assert!(matches.count() > 5 * count);
    assert!(cases.iter().filter(|case| case.ecma != case.pattern).count() > count / 4);
    cases
}

#[test]
fn the_jsonschema_crate_agrees_with_regex_lite() {
    for Case { pattern, ecma, texts } in cases(600) {
        assert_eq!(to_ecma(&ecma).as_ref(), Some(&ecma), "{pattern}");
        let validator = jsonschema::validator_for(&json!({"pattern": ecma}));
        let validator = validator.unwrap_or_else(|error| panic!("{pattern} as {ecma}: {error}"));
        for (text, is_match) in texts {
            // That crate departs from ECMA-262 here: its `\b` knows letters past ASCII.
            if text.is_ascii() || !ecma.contains(r"\b") {
                assert_eq!(
                    validator.is_valid(&json!(text)),
                    is_match,
                    "{pattern} as {ecma}, {text:?}"
                );
            }
        }
    }
}

/// Each of these reads cases as lines of JSON, and prints what is wrong and then their number.
const NODE: &str = r#"
    const lines = require("fs").readFileSync(0, "utf8").trimEnd().split("\n");
    for (const [pattern, ecma, texts] of lines.map((line) => JSON.parse(line))) {
        const regex = new RegExp(ecma, "u");
        const wrong = texts.find(([text, isMatch]) => regex.test(text) !== isMatch);
        if (wrong) console.log(JSON.stringify([pattern, ecma, wrong]));
    }
    console.log(lines.length);
"#;
const PYTHON: &str = "import json, re, sys
print(len([re.compile(json.loads(line)[1]) for line in sys.stdin.buffer]))";

#[test]
#[ignore = "needs node and python3"]
fn node_agrees_with_regex_lite_and_python_compiles_every_pattern() {
    const COUNT: usize = 20_000;
    let line = |case: &Case| -> Value { json!([case.pattern, case.ecma, case.texts]) };
    let lines: Vec<_> = cases(COUNT).iter().map(|case| line(case).to_string()).collect();
    for (program, arguments) in
        [("node", ["--no-warnings", "-e", NODE]), ("python3", ["-Werror", "-c", PYTHON])]
    {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // A program that has failed stops reading, and its output then says why.
        _ = child.stdin.take().unwrap().write_all(lines.join("\n").as_bytes());
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), COUNT.to_string(), "{program}");
    }
}

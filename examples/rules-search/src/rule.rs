//! One rule, read from a file as people save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use schemars::JsonSchema;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use yaml_rust2::Yaml;
use yaml_rust2::yaml::Hash;

use crate::flaw::Flaw;

pub(crate) const MAX_FILE: u64 = 1 << 20;
pub(crate) const MAX_NAME: usize = 100;

pub(crate) struct Rule {
    pub metadata: Metadata,
    pub body: String,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Metadata {
    pub name: String,
    pub tags: Vec<String>,
    pub score: f64,
}

impl Rule {
    pub(crate) fn read(path: &Path) -> Result<Self, Flaw> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| Flaw::Unreadable(error.kind()))?;
        if bytes.len() as u64 > MAX_FILE {
            return Err(Flaw::TooLarge);
        }
        let text = decode(&bytes)?;
        let (frontmatter, body) = split(&text)?;
        Ok(Self { metadata: Metadata::parse(&frontmatter)?, body: body.to_owned() })
    }
}

/// UTF-8, or what a byte order mark says, with `\n` for every kind of line end.
fn decode(bytes: &[u8]) -> Result<String, Flaw> {
    let (text, _, is_malformed) = Encoding::decode(UTF_8, bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let line_of = |wanted| text.find(wanted).map(|at| text[..at].matches('\n').count() + 1);
    match (line_of('\0'), line_of(char::REPLACEMENT_CHARACTER)) {
        (Some(line), _) => Err(Flaw::Nul(line)),
        (_, Some(line)) if is_malformed => Err(Flaw::Encoding(line)),
        _ => Ok(text),
    }
}

/// The frontmatter, from the start of the file so that YAML's line numbers hold, and the body.
fn split(text: &str) -> Result<(String, &str), Flaw> {
    let mut lines = text.split_inclusive('\n');
    let mut frontmatter = String::new();
    let mut is_open = false;
    while let Some(line) = lines.next() {
        match (is_open, line.trim_end()) {
            (true, "---" | "...") => {
                let rest = lines.skip_while(|line| line.trim().is_empty());
                let body = &text[text.len() - rest.map(str::len).sum::<usize>()..];
                return Ok((frontmatter, body.trim_end()));
            }
            // A no-break space comes with text that was pasted from a web page.
            (true, line) => frontmatter += &line.replace(['\u{a0}', '\t'], " "),
            (false, line) if line.trim_start() == "---" => is_open = true,
            (false, "") => {}
            (false, _) => break,
        }
        frontmatter.push('\n');
    }
    Err(if is_open { Flaw::Unclosed } else { Flaw::NoFrontmatter })
}

impl Metadata {
    fn parse(frontmatter: &str) -> Result<Self, Flaw> {
        let document = crate::yaml::load(frontmatter).map_err(|error| Flaw::Yaml {
            line: error.marker().line(),
            problem: shortened(error.info()),
        })?;
        let keys = document.as_ref().and_then(Yaml::as_hash).ok_or(Flaw::NotAMap)?;
        Ok(Self {
            name: name(value(keys, "name")?)?,
            tags: tags(value(keys, "tags")?)?,
            score: score(value(keys, "score")?)?,
        })
    }
}

fn value<'a>(keys: &'a Hash, wanted: &'static str) -> Result<&'a Yaml, Flaw> {
    let is_wanted = |key: &Yaml| key.as_str().is_some_and(|key| key.eq_ignore_ascii_case(wanted));
    let mut values = keys.iter().filter(|(key, _)| is_wanted(key)).map(|(_, value)| value);
    match (values.next(), values.next()) {
        (Some(value), None) => Ok(value),
        (Some(_), Some(_)) => Err(Flaw::Repeated(wanted)),
        (None, _) => Err(Flaw::Missing(wanted)),
    }
}

fn name(value: &Yaml) -> Result<String, Flaw> {
    let fits = |name: &String| (1..=MAX_NAME).contains(&name.chars().count());
    scalar(value).filter(|name| fits(name) && !name.contains('\n')).ok_or(Flaw::Name)
}

/// A list, or one line that is split at commas or semicolons or, if it has none, at spaces.
fn tags(value: &Yaml) -> Result<Vec<String>, Flaw> {
    let mut tags: Vec<_> = match value {
        // In YAML `tags: #git` is a comment, so taking a blank for no tags would lose them.
        Yaml::Null => return Err(Flaw::BlankTags),
        Yaml::Array(tags) => tags.iter().map(scalar).collect::<Option<_>>().ok_or(Flaw::Tags)?,
        line => {
            let line = scalar(line).ok_or(Flaw::Tags)?;
            let marks: &[char] = if line.contains([',', ';']) { &[',', ';'] } else { &[' ', '\n'] };
            line.split(marks).map(|tag| tag.trim().to_owned()).collect()
        }
    };
    tags.retain(|tag| !tag.is_empty());
    // One enormous tag would crowd out every reply that suggests it.
    if tags.iter().all(|tag| tag.chars().count() <= MAX_NAME) { Ok(tags) } else { Err(Flaw::Tags) }
}

fn score(value: &Yaml) -> Result<f64, Flaw> {
    let text = scalar(value).ok_or(Flaw::Missing("number as its score"))?;
    let score = text.parse().ok().filter(|score: &f64| score.is_finite());
    score.ok_or_else(|| Flaw::Score(format!("{:?}", shortened(&text))))
}

fn scalar(value: &Yaml) -> Option<String> {
    Some(value.as_str()?.trim().nfc().collect())
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

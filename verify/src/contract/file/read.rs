//! Reads a contract file, and says what is wrong with one that cannot be read.

use std::fmt;

use serde_json::{Number, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{ENVELOPE, ROOT, VERSION, envelope_member};
use crate::contract::literal::{JSON, is_conflict_marker, printable};
use crate::contract::node::{Node, Step};
use crate::contract::snapshot::{INPUT, OUTPUT, Snapshot, Tool};

/// No schema that serde_json reads is deeper.
const MAX_STEPS: usize = 256;

/// Why a text is no contract file. It displays the line, the cause and the fix.
#[derive(Debug)]
pub(crate) struct ParseError {
    line: usize,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    NewerVersion(i64),
    Conflict,
    Damaged(String),
}

/// What is wrong, and at which byte.
type Fault = (usize, Cause);

type Item<'a> = Spanned<DeValue<'a>>;

impl Snapshot {
    /// Reads the text of a contract file.
    pub(crate) fn parse(text: &str) -> Result<Self, ParseError> {
        // A blank that belongs to a text is written as an escape, so none is lost here.
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end);
        let text = Vec::from_iter(lines).join("\n");
        if let Some(index) = text.lines().position(is_conflict_marker) {
            return Err(ParseError { line: index + 1, cause: Cause::Conflict });
        }
        snapshot(&text).map_err(|fault| ParseError::new(text.as_bytes(), fault))
    }

    /// Like [`parse`](Self::parse), for a file that may not be UTF-8.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, ParseError> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let cause = Cause::Damaged("the file is not in UTF-8".to_owned());
            ParseError::new(bytes, (error.valid_up_to(), cause))
        })?;
        Self::parse(text)
    }
}

fn snapshot(text: &str) -> Result<Snapshot, Fault> {
    // A later version may have a syntax that this one cannot read, so it gets its own message.
    let (document, errors) = DeTable::parse_recoverable(text);
    let document = document.get_ref();
    let version = document.get("version").map(|item| (item, json(item).ok()));
    if let Some((item, Some(number))) = &version
        && let Some(newer) = number.as_i64().filter(|number| *number > VERSION)
    {
        return Err((item.span().start, Cause::NewerVersion(newer)));
    }
    let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    if let Some(error) = errors.iter().min_by_key(|error| start(error)) {
        return Err((start(error), Cause::Damaged(error.message().to_owned())));
    }
    match version {
        Some((_, Some(number))) if number == VERSION => {}
        Some((item, _)) => return Err(damaged(item, "this is no version of the format")),
        None => return Err((0, Cause::Damaged("the file has no `version`".to_owned()))),
    }

    let mut snapshot = Snapshot::default();
    for (key, item) in document {
        match (key.get_ref().as_ref(), item.get_ref()) {
            ("version", _) => {}
            ("instructions", DeValue::String(text)) => {
                snapshot.instructions = Some(text.to_string())
            }
            ("tools", _) => {
                for (name, item) in table(item)? {
                    snapshot.tools.insert(name.get_ref().to_string(), tool(item)?);
                }
            }
            (key, _) => return Err(damaged(item, &format!("`{key}` is not expected here"))),
        }
    }
    Ok(snapshot)
}

fn tool(item: &Item<'_>) -> Result<Tool, Fault> {
    let mut tool = Tool::default();
    for (key, item) in table(item)? {
        match key.get_ref().as_ref() {
            INPUT => tool.input = Some(schema(item)?),
            OUTPUT => tool.output = Some(schema(item)?),
            key => _ = tool.facts.insert(key.to_owned(), json(item)?),
        }
    }
    Ok(tool)
}

fn schema(item: &Item<'_>) -> Result<Node, Fault> {
    let mut root = Node::default();
    for (place, item) in table(item)? {
        let place = place.get_ref().as_ref();
        if let (ENVELOPE, DeValue::Array(names)) = (place, item.get_ref()) {
            for item in names.iter() {
                let name = item.get_ref().as_str().unwrap_or_default();
                let member = envelope_member(name)
                    .ok_or_else(|| damaged(item, "this is no member of the envelope"))?;
                root.child(Step::Property(name.to_owned())).merge(member);
            }
            continue;
        }
        let node = descend(&mut root, place)
            .ok_or_else(|| damaged(item, &format!("`{place}` is no place in a schema")))?;
        for (keyword, item) in table(item)? {
            node.set(keyword.get_ref(), json(item)?);
        }
    }
    Ok(root)
}

fn descend<'a>(mut node: &'a mut Node, place: &str) -> Option<&'a mut Node> {
    if place == ROOT {
        return Some(node);
    }
    // A place that starts with a property is written without its dot.
    let dot = if place.starts_with(['[', '{', '<', '(']) { "" } else { "." };
    let place = format!("{dot}{place}");
    let mut rest = place.as_str();
    for _ in 0..MAX_STEPS {
        let (step, after) = Step::read(rest)?;
        node = node.child(step);
        rest = after;
        if rest.is_empty() {
            return Some(node);
        }
    }
    None
}

fn table<'a, 'i>(item: &'a Item<'i>) -> Result<&'a DeTable<'i>, Fault> {
    item.get_ref().as_table().ok_or_else(|| damaged(item, "a table is expected here"))
}

fn json(item: &Item<'_>) -> Result<Value, Fault> {
    let value = match item.get_ref() {
        DeValue::Boolean(flag) => Some(Value::Bool(*flag)),
        DeValue::String(text) => Some(text.as_ref().into()),
        DeValue::Integer(int) => {
            i64::from_str_radix(int.as_str(), int.radix()).ok().map(Into::into)
        }
        DeValue::Float(float) => {
            float.as_str().parse().ok().and_then(Number::from_f64).map(Value::Number)
        }
        DeValue::Datetime(_) => None,
        DeValue::Array(items) => Some(items.iter().map(json).collect::<Result<_, _>>()?),
        DeValue::Table(members) => match members.get(JSON) {
            Some(text) if members.len() == 1 => {
                text.get_ref().as_str().and_then(|text| serde_json::from_str(text).ok())
            }
            _ => {
                let members =
                    members.iter().map(|(key, item)| Ok((key.get_ref().to_string(), json(item)?)));
                Some(members.collect::<Result<_, Fault>>()?)
            }
        },
    };
    value.ok_or_else(|| damaged(item, "this is no JSON value"))
}

fn damaged(item: &Item<'_>, cause: &str) -> Fault {
    (item.span().start, Cause::Damaged(cause.to_owned()))
}

impl ParseError {
    fn new(text: &[u8], (offset, cause): Fault) -> Self {
        let line = text.iter().take(offset).filter(|byte| **byte == b'\n').count() + 1;
        Self { line, cause }
    }

    pub(crate) fn is_newer_version(&self) -> bool {
        matches!(self.cause, Cause::NewerVersion(_))
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REWRITE: &str = "run its test with FAILURE_FIRST_UPDATE=1 to write it anew";
        write!(formatter, "line {}: ", self.line)?;
        match &self.cause {
            Cause::NewerVersion(version) => write!(
                formatter,
                "the file has version {version} of the format, and this release reads version \
                 {VERSION}. Update failure-first-verify."
            ),
            Cause::Conflict => {
                write!(formatter, "the file has a merge conflict. Merge the code, then {REWRITE}.")
            }
            Cause::Damaged(cause) => write!(
                formatter,
                "{}. Restore the file from version control, or {REWRITE}.",
                printable(cause)
            ),
        }
    }
}

impl std::error::Error for ParseError {}

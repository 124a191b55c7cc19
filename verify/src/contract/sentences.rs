//! Reads the sentences that failure-first adds to descriptions back into facts.
//!
//! Some limits are stated nowhere else, and the rest would be reported twice. A sentence is taken
//! out only if it agrees with the keywords. No other module knows how the library words things.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Value, json};

use super::node::{Facts, Node, Step};

/// Facts that only words give, each with the keyword that says the same where a schema has it.
pub(super) const IN_WORDS: [(&str, &str); 2] = [("regex", "pattern"), ("like", "format")];

/// Starts the list of the forms of an enum that is flattened into the root.
const SETS: &str = "Send one of these sets of arguments:";

/// Starts the sentences that the library adds to a tool's description.
const LIMITS: &str = "Returns up to ";

/// Those sentences. A group is named for its fact in the contract's `_meta`.
static SENTENCES: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        concat!(
            r"Returns up to (?:(?<truncate.max_items>\d+) items? and )?",
            r"(?<truncate.max_bytes>\d+) bytes(?:, from the end|, from both ends)?",
        ),
        r"Stops after (?<timeout.after_ms>\w+)",
        r"Waits up to (?<timeout.after_ms>\w+)(?:; the work continues)?",
        r"After (?<timeout.after_ms>\w+) it continues as a task, up to (?<timeout.max_run_ms>\w+)",
        r"Runs in the background, up to (?<timeout.max_run_ms>\w+)",
        concat!(
            r"At most (?:(?<max_running>\d+) calls? at a time)?(?: and )?(?:(?<rate.calls>\d+) ",
            r"calls? per (?<rate.per_ms>\w+)(?: from each (?<rate.by>caller))?)?",
        ),
    ]
    .map(|sentence| regex(&format!(r"^{sentence}$")))
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a valid constant")
}

/// The size of a tool's entry as compact JSON. Which parameter has [`SETS`] depends on serde_json's
/// `preserve_order`, so what attaches it there is not counted: a line break, or a new description.
pub(super) fn listed_bytes(tool: &Value) -> usize {
    let text = tool.to_string();
    let count = |before: &str| text.matches(&format!("{before}{SETS}")).count();
    let line_breaks = count(r"\n") * r"\n".len();
    let descriptions = count(r#""description":""#) * r#""description":"","#.len();
    text.len() - line_breaks - descriptions
}

/// Takes the library's sentences out of a tool's description.
pub(super) fn read_tool(facts: &mut Facts) {
    let Some(Value::String(description)) = facts.get("description").cloned() else { return };
    // They win over earlier words of the author's that look like them.
    for (start, _) in description.rmatch_indices(LIMITS) {
        let end = description[start..].find('\n').map_or(description.len(), |end| start + end);
        if let Some(before) = description[..start].strip_suffix([' ', '\n'])
            && let Some(read) = read_sentences(&description[start..end], facts)
        {
            *facts = read;
            facts.insert("description".to_owned(), [before, &description[end..]].concat().into());
            return;
        }
    }
}

/// `facts` with what `line` states, if all of it is the library's, and agrees with them.
fn read_sentences(line: &str, facts: &Facts) -> Option<Facts> {
    let mut read = facts.clone();
    for sentence in line.strip_suffix('.')?.split(". ") {
        let regex = SENTENCES.iter().find(|regex| regex.is_match(sentence))?;
        read_sentence(regex, sentence, &mut read)?;
    }
    // A size alone is what any author might write.
    read.contains_key("timeout").then_some(read)
}

fn read_sentence(regex: &Regex, sentence: &str, read: &mut Facts) -> Option<()> {
    let captures = regex.captures(sentence)?;
    for name in regex.capture_names().flatten() {
        let Some(text) = captures.name(name).map(|found| found.as_str()) else { continue };
        let value = match text.parse::<u64>() {
            _ if name.ends_with("_ms") => millis(text)?.into(),
            Ok(number) => number.into(),
            Err(_) => Value::from(text),
        };
        let (key, member) = name.split_once('.').unzip();
        let fact = read.entry(key.unwrap_or(name).to_owned());
        let listed = match member {
            Some(member) => {
                fact.or_insert(json!({})).as_object_mut()?.entry(member).or_insert(value.clone())
            }
            None => fact.or_insert(value.clone()),
        };
        if *listed != value {
            return None;
        }
    }
    Some(())
}

fn millis(duration: &str) -> Option<u64> {
    let units = [("ms", 1), ("s", 1_000), ("m", 60_000), ("h", 3_600_000)];
    units.into_iter().find_map(|(unit, millis)| {
        duration.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(millis)
    })
}

/// Takes the library's words out of the descriptions of an input schema.
pub(super) fn read_input(root: &mut Node) {
    let names: Vec<_> = root.properties().map(|(name, _)| name.to_owned()).collect();
    let mut groups: Vec<_> = names.iter().filter_map(|name| take_sets(root, name)).collect();
    groups.sort_by_cached_key(|group| group.get("variants").map(Value::to_string));
    read_node(root);
    groups.into_iter().for_each(|group| root.intersect(group));
}

/// Reads lines such as `{kind: "circle", radius, label?} A round figure.` as variants.
fn take_sets(root: &mut Node, parameter: &str) -> Option<Node> {
    let description = root.property(parameter)?.get("description")?.as_str()?;
    let (own, lines) = description.split_once(&format!("{SETS}\n"))?;
    let mut sets: Vec<Node> = Vec::new();
    for line in lines.split('\n') {
        if let Some(set) = read_set(line, root) {
            sets.push(set);
        } else {
            let mut more = Node::default();
            more.set("description", line);
            sets.last_mut()?.merge(more);
        }
    }
    let own = own.strip_suffix('\n').unwrap_or(own).to_owned();
    describe(root.child(Step::Property(parameter.to_owned())), &own);
    Some(Node::with_variants(sets))
}

fn read_set(line: &str, root: &Node) -> Option<Node> {
    let line = if line == "none of them" { "{}" } else { line };
    let (list, doc) = line.strip_prefix('{')?.split_once('}')?;
    let mut set = Node::default();
    let mut members = Vec::new();
    let mut required = Vec::new();
    for member in list.split_terminator(", ") {
        let name = match member.split_once(": ") {
            Some((name, tag)) => {
                set.child(Step::Property(name.to_owned())).set("enum", vec![json(tag)?]);
                name
            }
            None => member.strip_suffix('?').unwrap_or(member),
        };
        root.property(name)?;
        members.push(name);
        if !member.ends_with('?') {
            required.push(name);
        }
    }
    members.sort_unstable();
    required.sort_unstable();
    set.set("members", members);
    set.set("required", required);
    describe(&mut set, doc.strip_prefix(' ').unwrap_or(doc));
    Some(set)
}

fn read_node(node: &mut Node) {
    // The limits of a flattened map are in the description of its values.
    if let Some(values) = node.children.get(&Step::Values)
        && let Some((rest, stated)) = find_limits(values, node)
        && stated.get("maxProperties").is_some()
    {
        describe(node.child(Step::Values), &rest);
        node.merge(stated);
    }
    if let Some((rest, stated)) = find_limits(node, node) {
        describe(node, &rest);
        node.merge(stated);
    }
    // No count is less than 0, so to say so is no fact.
    let counts = ["minBytes", "minItems", "minLength", "minProperties"];
    node.facts.retain(|key, value| !counts.contains(&key.as_str()) || *value != 0);
    for (words, keyword) in IN_WORDS {
        if let Some(stated) = node.facts.remove(words) {
            let listed = node.facts.entry(keyword.to_owned()).or_insert_with(|| stated.clone());
            if *listed != stated {
                node.set(words, stated);
            }
        }
    }
    node.children.values_mut().for_each(read_node);
}

fn describe(node: &mut Node, description: &str) {
    if description.is_empty() {
        node.facts.remove("description");
    } else {
        node.set("description", description);
    }
}

/// Finds the brackets in the description of `described` that state the limits of `subject`. Gives
/// the description without them, and what they state.
fn find_limits(described: &Node, subject: &Node) -> Option<(String, Node)> {
    /// The author's text, a pattern and a default may all have brackets of their own.
    const MAX_TRIES: usize = 64;
    static START: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?:^| )\((?:-?\d|an? |at most |each |null clears|default |e\.g\. )")
    });

    let text = described.get("description")?.as_str()?;
    let starts: Vec<_> = START.find_iter(text).map(|found| found.start()).collect();
    // The docs of an enum's values follow, each on a line of its own.
    let mut ends: Vec<_> = text.match_indices(")\n").map(|(end, _)| end).collect();
    ends.extend(text.strip_suffix(')').map(str::len));
    let mut pairs = starts.iter().rev().take(MAX_TRIES).flat_map(|&start| {
        let ends = &ends[ends.partition_point(|&end| end < start)..];
        ends.iter().take(MAX_TRIES).rev().map(move |&end| (start, end))
    });
    pairs.find_map(|(start, end)| {
        let stated = read_brackets(text[start..end].split_once('(')?.1)?;
        let is_number =
            subject.names("type").iter().any(|name| ["integer", "number"].contains(name));
        let is_apt = is_number || stated.get("maximum").is_none();
        (is_apt && !subject.conflicts_with(&stated))
            .then(|| (format!("{}{}", &text[..start], &text[end + 1..]), stated))
    })
}

/// Reads `1 to 200 characters; null clears it; default "a"; e.g. "b"`.
fn read_brackets(text: &str) -> Option<Node> {
    let text = format!("; {text}");
    let mut rest = text.as_str();
    let mut stated = Node::default();
    for (words, key) in [("; e.g. ", "example"), ("; default ", "default")] {
        let mut found = rest.match_indices(words).map(|(start, _)| start);
        if let Some((start, value)) =
            found.find_map(|start| Some((start, json(&rest[start + words.len()..])?)))
        {
            stated.set(key, value);
            rest = &rest[..start];
        }
    }
    rest = rest.strip_suffix("; null clears it").unwrap_or(rest);
    if let Some(limits) = rest.strip_prefix("; ") {
        read_limits(limits, &mut stated, 16)?;
    }
    stated.sort_default_of_set();
    Some(stated)
}

/// Reads `0 to 5 items, no repeats, each 1 to 20 characters, matching ^a`, at most `levels` deep.
fn read_limits(mut text: &str, node: &mut Node, levels: usize) -> Option<()> {
    static LIKE: LazyLock<Regex> = LazyLock::new(|| regex(r#"^an? [\w ]+, like "[^"]*""#));

    let levels = levels.checked_sub(1)?;
    while !text.is_empty() {
        if let Some(pattern) = text.strip_prefix("matching ") {
            node.set("regex", pattern);
            break;
        } else if let Some(rest) = text.strip_prefix("each ") {
            return read_limits(rest, node.child(Step::Items), levels);
        } else if let Some(rest) = text.strip_prefix("values ") {
            return read_limits(rest, node.child(Step::Values), levels);
        }
        let end = if let Some(rest) = text.strip_prefix("keys ") {
            let end = rest.find(", values ").unwrap_or(rest.len());
            read_limits(&rest[..end], node.child(Step::Keys), levels)?;
            "keys ".len() + end
        } else if let Some(like) = LIKE.find(text) {
            node.set("like", like.as_str());
            like.end()
        } else {
            let end = text.find(", ").unwrap_or(text.len());
            read_limit(&text[..end], node)?;
            end
        };
        text = if end == text.len() { "" } else { text[end..].strip_prefix(", ")? };
    }
    Some(())
}

fn read_limit(text: &str, node: &mut Node) -> Option<()> {
    let number = |text| json(text).filter(Value::is_number);
    let (min, max, keywords) = match text.split(' ').collect::<Vec<_>>()[..] {
        ["no", "repeats"] => {
            node.set("uniqueItems", true);
            return Some(());
        }
        ["at", "most", max, "bytes", "as", "JSON"] => ("0", max, ["minBytes", "maxBytes"]),
        ["0", "to", "2^53-1"] => ("0", "9007199254740991", ["minimum", "maximum"]),
        [min, "to", max] => (min, max, ["minimum", "maximum"]),
        [min, "to", max, "characters"] => (min, max, ["minLength", "maxLength"]),
        [min, "to", max, "items"] => (min, max, ["minItems", "maxItems"]),
        [min, "to", max, "entries"] => (min, max, ["minProperties", "maxProperties"]),
        _ => return None,
    };
    node.set(keywords[0], number(min)?);
    node.set(keywords[1], number(max)?);
    Some(())
}

fn json(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok()
}

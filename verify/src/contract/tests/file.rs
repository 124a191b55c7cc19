//! The stored format.

use serde_json::{Value, json};

use super::sample_listing;
use crate::contract::Snapshot;

/// Files like this one are committed in other projects. Never regenerate it.
const VERSION_1: &str = include_str!("version-1.lock");

fn sample() -> Snapshot {
    Snapshot::from_listing(&sample_listing(), Some("Search first. \n=======\nThen \"read\"."))
}

fn error(text: &str) -> String {
    Snapshot::parse(text).unwrap_err().to_string()
}

#[test]
fn version_1_is_read_and_written_as_on_its_first_day() {
    assert_eq!(Snapshot::parse(VERSION_1).unwrap(), sample());
    assert!(sample().to_text().lines().eq(VERSION_1.lines()));
}

#[test]
fn the_file_means_the_same_however_it_was_saved() {
    let lines = || VERSION_1.lines();
    for saved in [
        format!("\u{feff}{}", lines().collect::<Vec<_>>().join("\r\n")),
        lines().map(str::trim_end).collect::<Vec<_>>().join("\n"),
        lines().collect::<Vec<_>>().join("  \n"),
    ] {
        assert_eq!(Snapshot::parse(&saved).unwrap(), sample());
    }
}

/// With serde_json's `preserve_order`, the library puts them on another parameter.
#[test]
fn it_does_not_matter_which_parameter_lists_the_sets_of_arguments() {
    let listed = sample_listing().remove(0);
    let mut moved = listed.clone();
    let parameters = &mut moved["inputSchema"]["properties"];
    let sets = parameters["by"].as_object_mut().unwrap().remove("description").unwrap();
    let own = &mut parameters["team"]["description"];
    *own = format!("{}\n{}", own.as_str().unwrap(), sets.as_str().unwrap()).into();
    assert_eq!(Snapshot::from_listing(&[moved], None), Snapshot::from_listing(&[listed], None));
}

#[test]
fn any_text_survives_as_a_name_or_as_a_value() {
    let pieces = [
        "",
        " ",
        "\t",
        "\n",
        "\r",
        "\"",
        "\"\"\"",
        "\\",
        "'",
        "é😀",
        "\0",
        "\u{7f}",
        "\u{a0}",
        "\u{feff}",
        "\u{2028}",
        "<<<<<<< a",
        ".",
        "%",
        "%2E",
        "[]",
        "{key}",
        "($defs a)",
        "json",
        "envelope",
        "#",
    ];
    for text in pieces.iter().flat_map(|first| pieces.map(|second| format!("{first}{second}"))) {
        let text = text.as_str();
        let lines = format!("{text}\n{text}");
        let schema = json!({
            "properties": {"complete": {"type": "boolean"}, text: {"description": lines, "default": {text: text}}},
            "anyOf": [{"required": [text]}, {"minimum": 1}],
        });
        let tool =
            json!({"name": text, "title": text, "_meta": {text: lines}, "outputSchema": schema});
        let snapshot = Snapshot::from_listing(&[tool], Some(&lines));
        let file = snapshot.to_text();
        assert!(!file.contains(|c: char| c.is_control() && c != '\n'), "{file:?}");
        assert!(file.lines().all(|line| line == line.trim_end()), "{file:?}");
        assert_eq!(Snapshot::parse(&file).unwrap(), snapshot, "{file}");
    }
}

#[test]
fn values_that_toml_lacks_survive() {
    let deep = (0..100).fold(json!(1), |inner, _| json!([inner]));
    let values = json!([null, u64::MAX, i64::MIN, 1.0, 1e300, -1e-7, {"json": "1"}, {}, [], deep]);
    let tool =
        |value: &Value| json!({"name": "tool", "x": value, "inputSchema": {"default": value}});
    let tools = Vec::from_iter(values.as_array().unwrap().iter().map(tool));
    let snapshot = Snapshot::from_listing(&tools, None);
    assert_eq!(Snapshot::parse(&snapshot.to_text()).unwrap(), snapshot);
}

#[test]
fn a_newer_version_asks_for_a_newer_release_even_if_its_syntax_is_unknown() {
    assert_eq!(
        error("# A comment\nversion = 2\ntool search {\n"),
        "line 2: the file has version 2 of the format, and this release reads version 1. \
         Update failure-first-verify."
    );
}

#[test]
fn a_merge_conflict_is_found_even_inside_a_text() {
    assert_eq!(
        error(
            "version = 1\ninstructions = \"\"\"\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n\"\"\"\n"
        ),
        "line 3: the file has a merge conflict. Merge the code, then run its test with \
         FAILURE_FIRST_UPDATE=1 to write it anew."
    );
}

#[test]
fn a_damaged_file_is_refused_at_its_line() {
    let too_deep =
        format!("version = 1\n[tools.a.inputSchema]\n\"{}\" = {{}}", "[]".repeat(100_000));
    for (text, start) in [
        ("", "line 1: the file has no `version`"),
        ("\nversion = \"1\"", "line 2: this is no version"),
        ("version = 1\n[tools.a]\ntitle = \"cut", "line 3: "),
        ("version = 1\n[tools.a]\nstrict = true\nstrict = false", "line 4: duplicate key"),
        ("version = 1\n[[package]]", "line 2: `package` is not expected"),
        ("version = 1\n[tools.a.inputSchema]\nx = 1", "line 3: a table is expected"),
        ("version = 1\n[tools.a.inputSchema]\n\"x<\".type = 1", "line 3: `x<` is no place"),
        ("version = 1\n[tools.a.outputSchema]\nenvelope = [\"x\"]", "line 3: this is no member"),
        ("version = 1\n[tools.a]\nx = nan", "line 3: this is no JSON value"),
        (&too_deep, "line 3: "),
    ] {
        let error = error(text);
        assert!(error.starts_with(start) && error.contains("Restore the file"), "{error}");
    }
    let latin_1 = Snapshot::from_bytes(b"version = 1\n# caf\xe9").unwrap_err().to_string();
    assert!(latin_1.starts_with("line 2: the file is not in UTF-8"), "{latin_1}");
}

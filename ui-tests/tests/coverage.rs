//! Every diagnostic has a case in `tests/ui`, and no case shows what an author should not see.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

fn files(directory: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == extension) {
            files.push((path.clone(), fs::read_to_string(path).unwrap()));
        }
    }
    files
}

/// The literals with a `help:` line, and the messages of `on_unimplemented`.
fn collect_diagnostics(tokens: TokenStream, found: &mut Vec<String>) {
    let mut is_message = false;
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let mut inner = group.stream().into_iter();
                if is_message {
                    inner.find(|token| token.to_string() == "message");
                    found.extend(inner.nth(1).and_then(text));
                }
                collect_diagnostics(inner.collect(), found);
                is_message = false;
            }
            TokenTree::Ident(word) => is_message = word == "on_unimplemented",
            token => found.extend(text(token).filter(|text| text.contains("\nhelp:"))),
        }
    }
}

fn text(token: TokenTree) -> Option<String> {
    syn::parse2::<syn::LitStr>(token.into()).ok().map(|literal| literal.value())
}

/// Whether some error of `stderr` is `template`, with anything in place of each `{..}`.
fn is_shown(template: &str, stderr: &str) -> bool {
    let template = template.replace("{{", "{}").replace("}}", "{}");
    let pieces = template.split('{').map(|it| it.split_once('}').map_or(it, |(_, text)| text));
    let pieces: Vec<_> = pieces.collect();
    stderr.split("\n\n").any(|error| {
        let error = error.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
        let mut rest = error.as_str();
        pieces.iter().all(|piece| rest.split_once(piece).map(|(_, after)| rest = after).is_some())
    })
}

#[test]
fn every_diagnostic_has_a_case() {
    let mut diagnostics = Vec::new();
    for (path, source) in [files("../macros/src", "rs"), files("../runtime/src", "rs")].concat() {
        if !path.ends_with("tests.rs") {
            collect_diagnostics(source.parse().unwrap(), &mut diagnostics);
        }
    }
    assert!(diagnostics.len() >= 80, "the search found only {}", diagnostics.len());
    assert!(diagnostics.iter().any(|it| it == "this function is not a tool"));

    let cases = files("tests/ui", "stderr");
    diagnostics.retain(|template| !cases.iter().any(|(_, stderr)| is_shown(template, stderr)));
    assert!(diagnostics.is_empty(), "no case in tests/ui shows {diagnostics:#?}");
}

#[test]
fn a_diagnostic_is_shown_only_by_one_error_with_all_its_words() {
    let template = "`{key}` is odd\nhelp: remove `{}`";
    assert!(is_shown(template, "error: `max` is odd\n    help: remove `max = 1`"));
    assert!(!is_shown(template, "error: `max` is odd\n    help: write `max = 1`"));
    assert!(!is_shown(template, "error: `max` is odd\n\nerror: other\n    help: remove `max`"));
}

#[test]
fn no_checklist_shows_noise() {
    for (path, stderr) in files("tests/ui", "stderr") {
        assert!(path.with_extension("rs").exists(), "{path:?} has no case");
        for noise in ["$RUST", "erroneous constant", "\nwarning:", "custom attribute panicked"] {
            assert!(!format!("\n{stderr}").contains(noise), "{path:?} shows {noise:?}");
        }
    }
}

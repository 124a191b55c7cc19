//! Imports go only down the layers of docs/architecture.md. That also rules out any cycle among them.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// From the bottom up. A module may import from an earlier row, and not from its own.
const LAYERS: &[&[&str]] = &[
    &["error", "sync"],
    &["contract"],
    &["input", "output", "schema"],
    &["work"],
    &["telemetry"],
    &["process", "tasks"],
    &["call"],
    &["mcp"],
    &["testing"],
];

/// Crates that the lower layers do without, each with the lowest module that may use it.
const CRATES: &[(&str, &str)] =
    &[("tokio", "work"), ("tokio_util", "work"), ("rmcp", "mcp"), ("axum", "mcp"), ("http", "mcp")];

/// The files above all layers, which only gather what the layers export.
const FRONT: &[&str] = &["lib.rs", "private.rs", "guide/mod.rs"];

/// The first name of a path, as far as layers care.
#[derive(Debug, PartialEq)]
enum Import {
    /// Something at the root of this crate.
    Root(String),
    /// Any other first name, which may be that of a crate.
    Other(String),
}

fn level(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

/// What is wrong with the file at `path`, which is relative to `src`.
fn violations(path: &Path, source: &str) -> Vec<String> {
    let module = path.with_extension("");
    let mut names: Vec<_> = module.iter().map(|name| name.to_str().unwrap()).collect();
    names.pop_if(|name| *name == "mod");
    let own = names[0];
    let Some(own_level) = level(own) else { return vec![format!("`{own}` is in no layer")] };

    let mut imports = Vec::new();
    collect_imports(source.parse().unwrap(), names.len(), &mut imports);
    let violation = |import: Import| match import {
        Import::Root(name) if name == own => None,
        Import::Root(name) => match level(&name) {
            Some(level) if level < own_level => None,
            Some(_) => Some(format!("`{own}` imports `{name}`, which is not below it")),
            None => Some(format!("`{name}` is taken from the root, and not from its layer")),
        },
        Import::Other(name) => {
            let (_, lowest) = CRATES.iter().find(|(restricted, _)| *restricted == name)?;
            (own_level < level(lowest).unwrap()).then(|| format!("`{own}` uses `{name}`"))
        }
    };
    imports.into_iter().filter_map(violation).collect()
}

/// Finds every path, also in macros. `depth` is how many `super`s lead from here to the root.
fn collect_imports(tokens: TokenStream, depth: usize, imports: &mut Vec<Import>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let before = |steps: usize| index.checked_sub(steps).map(|index| &tokens[index]);
        match token {
            TokenTree::Group(group) => {
                let is_module = group.delimiter() == Delimiter::Brace && is(before(2), "mod");
                collect_imports(group.stream(), depth + usize::from(is_module), imports);
            }
            // `$crate` is expanded in the author's crate, and `a::super` is no start of a path.
            TokenTree::Ident(_) if is(before(1), "$") || is(before(3), "super") => {}
            TokenTree::Ident(_) => collect_path(&tokens[index..], depth, imports),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

/// Notes the path that `tokens` start with, if they start with one.
fn collect_path(mut tokens: &[TokenTree], mut depth: usize, imports: &mut Vec<Import>) {
    while let [first, colon, second_colon, rest @ ..] = tokens
        && is(Some(colon), ":")
        && is(Some(second_colon), ":")
    {
        match first.to_string().as_str() {
            "crate" => depth = 0,
            "super" => depth = depth.saturating_sub(1),
            name => return imports.push(Import::Other(name.to_owned())),
        }
        if depth == 0 {
            return imports.extend(first_names(&rest[0]).into_iter().map(Import::Root));
        }
        tokens = rest;
    }
}

/// `a` for `a`, and `a` and `b` for `{a::x, b}`.
fn first_names(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(group) = token else { return vec![token.to_string()] };
    let tokens: Vec<_> = group.stream().into_iter().collect();
    let paths = tokens.split(|token| is(Some(token), ","));
    paths.filter_map(|path| path.first()).flat_map(first_names).collect()
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

fn rust_files(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

#[test]
fn imports_go_only_down() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = rust_files(&root);
    for module in LAYERS.concat() {
        let has_file = |file: &PathBuf| file.with_extension("").starts_with(root.join(module));
        assert!(files.iter().any(has_file), "the layer `{module}` has no file");
    }

    let mut found = Vec::new();
    for file in &files {
        let path = file.strip_prefix(&root).unwrap();
        if !FRONT.iter().any(|front| path == Path::new(front)) {
            let violations = violations(path, &fs::read_to_string(file).unwrap());
            found.extend(violations.iter().map(|what| format!("{}: {what}", path.display())));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn each_way_around_the_rule_is_caught() {
    let upward = "`input` imports `call`, which is not below it";
    let cases = [
        ("input/a.rs", "use crate::call::Context;", upward),
        ("input/a.rs", "use crate::{contract::Field, call::{a, b}};", upward),
        ("input/a.rs", "fn f() { m!(crate::call::f()); }", upward),
        ("input/a.rs", "use super::super::call::Context;", upward),
        ("input/mod.rs", "use super::call::Context;", upward),
        ("input/mod.rs", "mod tests { use super::super::call::Context; }", upward),
        (
            "tasks/a.rs",
            "use crate::process::Command;",
            "`tasks` imports `process`, which is not below it",
        ),
        (
            "input/a.rs",
            "use crate::Context;",
            "`Context` is taken from the root, and not from its layer",
        ),
        ("output/a.rs", "fn f() { ::tokio::spawn(g()); }", "`output` uses `tokio`"),
        ("call/a.rs", "use rmcp::model::Tool;", "`call` uses `rmcp`"),
        ("utils.rs", "", "`utils` is in no layer"),
    ];
    for (path, source, expected) in cases {
        assert_eq!(violations(Path::new(path), source), [expected], "{source}");
    }
}

#[test]
fn what_is_no_upward_import_passes() {
    let source = "
        //! See [`crate::Server`].
        use crate::contract::Field;
        use super::call;
        pub(crate) fn f() {}
        macro_rules! m { () => { $crate::__private::f() } }
        mod tests { use super::super::call; use crate::input::Check; }
    ";
    assert_eq!(violations(Path::new("input/a.rs"), source), [""; 0]);
}

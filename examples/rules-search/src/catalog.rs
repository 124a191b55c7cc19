//! The rules of a folder, and the files in it that give none.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::ErrorKind;
use std::path::Path;

use failure_first::{Context, Failure};
use schemars::JsonSchema;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

use crate::flaw::Flaw;
use crate::rule::{Metadata, Rule};

const MAX_TAGS_SUGGESTED: usize = 12;

#[derive(Default)]
pub(crate) struct Catalog {
    /// By folded name, each with its file.
    rules: BTreeMap<String, (String, Rule)>,
    broken: Vec<BrokenFile>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct BrokenFile {
    file: String,
    problem: String,
    fix: &'static str,
}

impl Catalog {
    pub(crate) fn load(folder: &Path, context: &Context) -> Result<Self, Failure> {
        folder.read_dir().map_err(|error| no_folder(folder, error.kind()))?;
        let label = |path: &Path| path.strip_prefix(folder).unwrap_or(path).display().to_string();
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();

        let mut catalog = Self::default();
        for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.path())) {
            context.check_cancelled()?;
            match entry {
                Ok(entry) if entry.file_type().is_dir() || !is_markdown(entry.path()) => {}
                Ok(entry) => catalog.add(label(entry.path()), read(&entry)),
                // An editor's lock file is a hidden link to nowhere.
                Err(error) if error.path().is_some_and(is_hidden) => {}
                Err(error) => {
                    let flaw =
                        error.io_error().map_or(Flaw::Loop, |io| Flaw::Unreadable(io.kind()));
                    catalog.add(label(error.path().unwrap_or(folder)), Err(flaw));
                }
            }
        }
        Ok(catalog)
    }

    fn add(&mut self, file: String, rule: Result<Rule, Flaw>) {
        let flaw = match rule.map(|rule| (self.rules.entry(fold(&rule.metadata.name)), rule)) {
            Ok((Entry::Vacant(place), rule)) => {
                place.insert((file, rule));
                return;
            }
            Ok((Entry::Occupied(first), _)) => Flaw::Duplicate(first.get().0.clone()),
            Err(flaw) => flaw,
        };
        self.broken.push(BrokenFile { file, problem: flaw.to_string(), fix: flaw.fix() });
    }

    pub(crate) fn broken(&self) -> &[BrokenFile] {
        &self.broken
    }

    fn metadata(&self) -> impl Iterator<Item = &Metadata> {
        self.rules.values().map(|(_, rule)| &rule.metadata)
    }

    /// Best score first. The sort is stable, so equal scores go by name and paging is exact.
    pub(crate) fn search(&self, keyword: &str) -> Vec<Metadata> {
        let keyword = fold(keyword);
        let matches = |rule: &&Metadata| {
            let words = fold(&format!("{} {}", rule.name, rule.tags.join(" ")));
            keyword.split_whitespace().all(|word| words.contains(word))
        };
        let mut found: Vec<_> = self.metadata().filter(matches).cloned().collect();
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found
    }

    /// What to try after `keyword` has matched nothing.
    pub(crate) fn advice_for(&self, keyword: &str) -> String {
        if self.rules.is_empty() {
            return "The folder has no rules, so no keyword can match. A rule is a .md file with \
                    name, tags and score in its frontmatter."
                .into();
        }
        let mut uses = BTreeMap::<_, usize>::new();
        for tag in self.metadata().flat_map(|rule| &rule.tags) {
            *uses.entry(fold(tag)).or_default() += 1;
        }
        let guess = guess(keyword, uses.keys().chain(self.rules.keys()));
        let mut tags: Vec<_> = uses.keys().map(String::as_str).collect();
        tags.sort_by_key(|tag| Reverse(uses[*tag]));
        tags.truncate(MAX_TAGS_SUGGESTED);
        if tags.is_empty() {
            format!("No rule matches.{guess} Try a shorter word.")
        } else {
            format!("No rule matches.{guess} Try a common tag: {}.", tags.join(", "))
        }
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Rule, Failure> {
        let wanted = fold(name.trim());
        if let Some((_, rule)) = self.rules.get(&wanted) {
            return Ok(rule);
        }
        let is_meant = |broken: &&BrokenFile| {
            let stem = Path::new(&broken.file).file_stem().unwrap_or_default();
            fold(&broken.file) == wanted || fold(&stem.to_string_lossy()) == wanted
        };
        if let Some(BrokenFile { file, problem, fix }) = self.broken.iter().find(is_meant) {
            return Err(Failure::rejected(format!("the file {file} is broken: {problem}"), *fix));
        }
        let doubt = match self.broken.len() {
            0 => String::new(),
            broken => format!(", though {broken} of the files could not be read"),
        };
        let guess = guess(name, self.metadata().map(|rule| &rule.name));
        Err(Failure::not_found(
            format!("no rule is named {name:?}{doubt}"),
            format!("Take a name from list_rules.{guess}"),
        ))
    }
}

fn read(entry: &DirEntry) -> Result<Rule, Flaw> {
    // Opening a named pipe would wait for a writer.
    if entry.file_type().is_file() { Rule::read(entry.path()) } else { Err(Flaw::NotAFile) }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_markdown(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["md", "mdc", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The same for two texts that differ only in letter case or in how accents are encoded.
fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// A sentence with the closest of `known`, or nothing if none is close.
fn guess<'a>(sent: &str, known: impl Iterator<Item = &'a String>) -> String {
    let sent = fold(sent);
    known
        .map(|word| (strsim::normalized_damerau_levenshtein(&sent, &fold(word)), word))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| format!(" Did you mean {word:?}?"))
        .unwrap_or_default()
}

fn no_folder(folder: &Path, kind: ErrorKind) -> Failure {
    const RESTART: &str = "Ask the user to create it, or to start the server with the right \
                           folder: rules-search FOLDER.";
    let cause = |what: &str| format!("the rules folder {} {what}", folder.display());
    match kind {
        ErrorKind::NotFound => Failure::not_found(cause("does not exist"), RESTART),
        ErrorKind::NotADirectory => Failure::not_found(cause("is a file, not a folder"), RESTART),
        ErrorKind::PermissionDenied => {
            Failure::denied(cause("may not be read"), "Ask the user to grant read access to it.")
        }
        _ => Failure::unavailable(cause(&format!("cannot be read: {kind}")), "Retry shortly."),
    }
}

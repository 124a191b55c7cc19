//! What was sent and answered in the cases of one topic, and its comparison with the committed file.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, fs};

use indexmap::IndexMap;

use super::mask::mask;

/// Set to `1`, this rewrites the files.
const REWRITE: &str = "RECORD_REPLIES";

/// Starts the line with the name of a case.
const HEADING: &str = "## ";

/// The lines of each case, by its name.
type Cases = IndexMap<String, String>;

#[derive(Default)]
pub struct Recording {
    cases: RefCell<Cases>,
}

pub fn directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/behaviour/released/recordings")
}

pub fn path(topic: &str) -> PathBuf {
    directory().join(format!("{topic}.txt"))
}

impl Recording {
    /// Starts a case. What clients send and receive from now on belongs to it.
    pub fn case(&self, name: &str) {
        let earlier = self.cases.borrow_mut().insert(name.to_owned(), String::new());
        assert!(earlier.is_none(), "two cases are named {name:?}");
    }

    /// The name of the case that is under way.
    pub fn current_case(&self) -> Option<String> {
        self.cases.borrow().last().map(|(name, _)| name.clone())
    }

    pub fn write(&self, lines: &str) {
        let mut cases = self.cases.borrow_mut();
        let (_, case) = cases.last_mut().expect("a case has been started");
        case.push_str(lines);
    }

    /// Fails unless the file of `topic` has these very cases.
    pub fn check(self, topic: &str) {
        let mut cases = self.cases.into_inner();
        assert!(!cases.is_empty(), "{topic} has no case");
        for (name, lines) in &mut cases {
            assert!(!lines.is_empty(), "the case {name:?} sent nothing");
            *lines = mask(lines);
        }

        let path = path(topic);
        if env::var_os(REWRITE).is_some_and(|value| value == "1") {
            assert!(env::var_os("CI").is_none(), "{REWRITE} would let any reply pass in CI");
            let file = to_file(&cases);
            if fs::read_to_string(&path).ok().as_ref() != Some(&file) {
                fs::write(&path, file).unwrap();
            }
        }
        let file = fs::read_to_string(&path);
        let file = file.unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
        let differences = differences(&from_file(&file), &cases);
        assert!(
            differences.is_empty(),
            "{}\n\nIf that is meant, run this test with {REWRITE}=1, and review the diff of {}",
            differences.join("\n\n"),
            path.display(),
        );
    }
}

fn to_file(cases: &Cases) -> String {
    let sections = cases.iter().map(|(name, lines)| format!("{HEADING}{name}\n{lines}"));
    sections.collect::<Vec<_>>().join("\n")
}

fn from_file(file: &str) -> Cases {
    let recording = Recording::default();
    for line in file.split('\n').filter(|line| !line.is_empty()) {
        match line.strip_prefix(HEADING) {
            Some(name) => recording.case(name),
            None => recording.write(&format!("{line}\n")),
        }
    }
    recording.cases.into_inner()
}

fn differences(recorded: &Cases, now: &Cases) -> Vec<String> {
    let mut differences = Vec::new();
    for name in recorded.keys().filter(|name| !now.contains_key(*name)) {
        differences.push(format!("{name:?} is recorded, but there is no such case"));
    }
    for (name, lines) in now {
        match recorded.get(name) {
            None => differences.push(format!("{name:?} has no recording")),
            Some(released) if released != lines => {
                let change = first_change(released, lines);
                differences.push(format!("{name:?} has changed, first in {change}"));
            }
            Some(_) => {}
        }
    }
    differences
}

fn first_change(recorded: &str, now: &str) -> String {
    let pairs = recorded.split('\n').zip(now.split('\n'));
    let index = pairs.take_while(|(recorded, now)| recorded == now).count();
    let recorded = recorded.split('\n').nth(index).unwrap_or_default();
    let now = now.split('\n').nth(index).unwrap_or_default();
    format!("its line {}:\nrecorded: {recorded}\n     now: {now}", index + 1)
}

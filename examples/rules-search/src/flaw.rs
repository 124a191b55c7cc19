//! What can be wrong with a rule's file, and how to put it right.

use std::io;

use crate::rule::{MAX_FILE, MAX_NAME};

/// Why a file gives no rule.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("it cannot be read: {0}")]
    Unreadable(io::ErrorKind),
    #[error("it is a link to a folder that holds it")]
    Loop,
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than {MAX_FILE} bytes")]
    TooLarge,
    #[error("line {0} is not UTF-8")]
    Encoding(usize),
    #[error("line {0} has a NUL byte, as in a binary file or in UTF-16 without its mark")]
    Nul(usize),
    #[error("it does not start with frontmatter")]
    NoFrontmatter,
    #[error("its frontmatter is never closed")]
    Unclosed,
    #[error("line {line} is not valid YAML: {problem}")]
    Yaml { line: usize, problem: String },
    #[error("its frontmatter is not a set of keys and values")]
    NotAMap,
    #[error("its frontmatter has no {0}")]
    Missing(&'static str),
    #[error("its frontmatter has {0} twice")]
    Repeated(&'static str),
    #[error("its name is not one line of at most {MAX_NAME} characters")]
    Name,
    #[error("its tags are not words of at most {MAX_NAME} characters")]
    Tags,
    #[error("its tags are blank, or start with #, which begins a comment")]
    BlankTags,
    #[error("its score is {0}, which is not a number")]
    Score(String),
    #[error("its name is already that of {0}")]
    Duplicate(String),
}

impl Flaw {
    pub(crate) fn fix(&self) -> &'static str {
        match self {
            Self::Unreadable(_) => "Check its permissions and, if it is a link, its target.",
            Self::Loop | Self::NotAFile => "Move it out of the rules folder.",
            Self::TooLarge => "Split it into several rules.",
            Self::Encoding(_) | Self::Nul(_) => "Save it as plain text in UTF-8.",
            Self::NoFrontmatter => "Start it with name, tags and score between two lines of ---.",
            Self::Unclosed => "Add a line of --- after the last key.",
            Self::Yaml { .. } => "Correct the line; put quotes around a value with : or # in it.",
            Self::NotAMap => "Write each key on a line of its own, such as `score: 7`.",
            Self::Missing(_) => "Give it a name, tags and a score; `tags: []` means no tags.",
            Self::Repeated(_) => "Remove one of them.",
            Self::Name => "Write a short name, such as `name: small-commits`.",
            Self::Tags | Self::BlankTags => "Write `tags: [git, review]`, or `tags: []` for none.",
            Self::Score(_) => "Write a plain number, such as `score: 7.5`.",
            Self::Duplicate(_) => "Rename one of the two rules.",
        }
    }
}

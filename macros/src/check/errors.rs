//! `errors(..)`: what becomes of an error that has no class of its own.

use syn::Expr;

use super::choice::Choice;
use super::key::Key;
use super::keys::Keys;
use super::text::filled_text;
use crate::checklist::Checklist;
use crate::syntax::Entry;

pub(super) const ERRORS: Key =
    Key::list("errors", r#"rejected, remedy = "Correct the request, then retry.""#);

const REJECTED: Key = Key::flag("rejected");
const NOT_FOUND: Key = Key::flag("not_found");
const DENIED: Key = Key::flag("denied");
const UNAVAILABLE: Key = Key::flag("unavailable");
const INTERNAL: Key = Key::flag("internal");
const REMEDY: Key = Key::string("remedy", "Correct the request, then retry.");
const ERRORS_KEYS: &[Key] = &[REJECTED, NOT_FOUND, DENIED, UNAVAILABLE, INTERNAL, REMEDY];

pub(crate) enum Errors {
    Undeclared,
    /// Also the placeholder for a key that is wrong.
    Internal,
    Classed {
        class: ErrorClass,
        remedy: Box<Expr>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ErrorClass {
    Rejected,
    NotFound,
    Denied,
    Unavailable,
    Internal,
}

impl Choice for ErrorClass {
    const ALL: &[Self] =
        &[Self::Rejected, Self::NotFound, Self::Denied, Self::Unavailable, Self::Internal];

    fn word(self) -> &'static str {
        match self {
            Self::Rejected => REJECTED.name,
            Self::NotFound => NOT_FOUND.name,
            Self::Denied => DENIED.name,
            Self::Unavailable => UNAVAILABLE.name,
            Self::Internal => INTERNAL.name,
        }
    }
}

impl ErrorClass {
    /// A whole `errors(..)` of this class, without the key and its parentheses.
    fn sample(self) -> &'static str {
        match self {
            Self::Rejected => r#"rejected, remedy = "Correct the request, then retry.""#,
            Self::NotFound => r#"not_found, remedy = "Check the name or the id, then retry.""#,
            Self::Denied => r#"denied, remedy = "Tell the user.""#,
            Self::Unavailable => r#"unavailable, remedy = "Retry later.""#,
            Self::Internal => INTERNAL.name,
        }
    }
}

/// The key, with a sample of the class that an entry such as `errors = internal` names.
pub(super) fn fitted_key(entries: &[Entry]) -> Key {
    let written = entries.iter().find(|entry| ERRORS.is_meant_by(entry));
    let text = written.map(Entry::text).unwrap_or_default();
    match ErrorClass::ALL.iter().rfind(|class| text.contains(class.word())) {
        Some(class) => ERRORS.with_sample(class.sample()),
        None => ERRORS,
    }
}

/// What one `errors(..)` says, be it a tool's or a toolbox's. It may be only a part.
#[derive(Clone, Default)]
pub(super) struct ErrorsKeys {
    class: Option<ErrorClass>,
    remedy: Option<Expr>,
    /// Whether `remedy` was written, with a valid value or not.
    has_remedy: bool,
}

impl ErrorsKeys {
    /// Reads the key of a toolbox. It must be whole if some tool has none of its own.
    pub(super) fn of_block(
        block_keys: &Keys,
        must_be_whole: bool,
        checklist: &mut Checklist,
    ) -> Option<Self> {
        block_keys.entry(ERRORS)?;
        let Some(keys) = block_keys.nested(ERRORS, ERRORS_KEYS, checklist) else {
            return Some(Self {
                has_remedy: true,
                class: Some(ErrorClass::Internal),
                remedy: None,
            });
        };
        let mut written = Self::read(&keys, checklist);
        if must_be_whole {
            written.complete(&keys, checklist);
        }
        Some(written)
    }

    fn read(keys: &Keys, checklist: &mut Checklist) -> Self {
        Self {
            class: keys.chosen_flag(checklist),
            remedy: filled_text(keys, REMEDY, checklist),
            has_remedy: keys.has(REMEDY),
        }
    }

    /// Reports at `keys` what is still missing, and from then on counts it as written.
    fn complete(&mut self, keys: &Keys, checklist: &mut Checklist) {
        if self.class.is_none() {
            checklist.error(
                keys.location,
                "`errors` does not say which class they get\n\
                 help: add `rejected` inside the parentheses\n\
                 note: the others are not_found, denied, unavailable and internal",
            );
        }
        let class = *self.class.get_or_insert(ErrorClass::Rejected);
        if class == ErrorClass::Internal {
            keys.forbid(REMEDY, "an internal failure shows only an incident id", checklist);
        } else if !self.has_remedy {
            let (_, usage) = class.sample().split_once(", ").unwrap_or_default();
            keys.require_as(REMEDY, usage, "what should the caller do next?", checklist);
            self.has_remedy = true;
        }
    }

    fn into_errors(self) -> Errors {
        match (self.class, self.remedy) {
            (Some(class), Some(remedy)) if class != ErrorClass::Internal => {
                Errors::Classed { class, remedy: Box::new(remedy) }
            }
            _ => Errors::Internal,
        }
    }
}

/// Reads a tool's `errors(..)`, and takes what that leaves out from its toolbox's.
pub(super) fn errors(
    tool_keys: &Keys,
    inherited: Option<&ErrorsKeys>,
    checklist: &mut Checklist,
) -> Errors {
    if !tool_keys.has(ERRORS) {
        return inherited.cloned().map_or(Errors::Undeclared, ErrorsKeys::into_errors);
    }
    let Some(keys) = tool_keys.nested(ERRORS, ERRORS_KEYS, checklist) else {
        return Errors::Internal;
    };
    let own = ErrorsKeys::read(&keys, checklist);
    let inherited = inherited.cloned().unwrap_or_default();
    let mut merged = ErrorsKeys {
        class: own.class.or(inherited.class),
        remedy: own.remedy.or(inherited.remedy),
        has_remedy: own.has_remedy || inherited.has_remedy,
    };
    merged.complete(&keys, checklist);
    merged.into_errors()
}

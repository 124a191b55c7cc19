//! The names of tools and parameters, which must be ones that MCP clients accept.

use syn::Ident;
use syn::ext::IdentExt;

use super::key::Key;
use super::keys::Keys;
use crate::checklist::Checklist;
use crate::syntax::Location;

pub(super) const NAME: Key = Key::string("name", "my_tool");

const MAX_LENGTH: usize = 64;

/// The value of `name = ".."`, or else the name of the function.
pub(super) fn tool_name(keys: &Keys, function: &Ident, checklist: &mut Checklist) -> String {
    let written = keys.string(NAME, checklist);
    let name = match written {
        Some(written) => written.value.value(),
        None => function.unraw().to_string(),
    };
    if is_valid_tool_name(&name) {
        return name;
    }
    let suggestion = suggest_name(&name);
    let message = |help: String| {
        format!(
            "clients refuse the tool name {name:?}\n\
             help: {help}\n\
             note: a name is 1 to 64 ASCII letters, digits, _ or -, and starts with a letter or _"
        )
    };
    if let Some(written) = written {
        checklist.error(written.location, message(format!("write `name = \"{suggestion}\"`")));
    } else if !keys.has(NAME) {
        let help = format!("add `name = \"{suggestion}\"` to the attribute");
        checklist.error(Location::of(function), message(help));
    }
    suggestion
}

/// Checks the name of a parameter or a field. `rename` is the location of the serde key that gave
/// it, if one did.
pub(super) fn check_field_name(
    name: &str,
    location: Location,
    rename: Option<Location>,
    checklist: &mut Checklist,
) {
    if is_valid_field_name(name) {
        return;
    }
    let suggestion = suggest_name(name);
    let corrected = if rename.is_some() { format!("rename = {suggestion:?}") } else { suggestion };
    checklist.error(
        rename.unwrap_or(location),
        format!(
            "clients refuse the parameter name {name:?}\n\
             help: write `{corrected}`\n\
             note: a name is 1 to 64 ASCII letters, digits, _, . or -"
        ),
    );
}

fn is_valid_tool_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.len() <= MAX_LENGTH
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

fn is_valid_field_name(name: &str) -> bool {
    (1..=MAX_LENGTH).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

/// A `snake_case` name like `name` that is valid for a tool and for a field.
fn suggest_name(name: &str) -> String {
    let words: Vec<_> = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut suggestion = words.join("_").to_lowercase();
    if !suggestion.starts_with(|first: char| first.is_ascii_alphabetic()) {
        suggestion.insert_str(0, "name_");
    }
    suggestion.truncate(MAX_LENGTH);
    suggestion.trim_end_matches('_').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_name_may_start_with_a_digit_or_have_a_dot_and_a_tool_name_may_not() {
        for name in ["2fa", "user.name"] {
            assert!(is_valid_field_name(name), "{name}");
            assert!(!is_valid_tool_name(name), "{name}");
        }
    }

    #[test]
    fn any_name_is_1_to_64_ascii_characters() {
        for name in ["a", "_Find-2", &"a".repeat(64)] {
            assert!(is_valid_tool_name(name) && is_valid_field_name(name), "{name}");
        }
        for name in ["", "a b", "größe", &"a".repeat(65)] {
            assert!(!is_valid_tool_name(name) && !is_valid_field_name(name), "{name}");
        }
    }

    #[test]
    fn a_suggestion_keeps_the_words_of_the_name() {
        assert_eq!(suggest_name("Find  Rules!"), "find_rules");
        assert_eq!(suggest_name("2fa"), "name_2fa");
        assert_eq!(suggest_name("名前"), "name");
        assert_eq!(suggest_name(&format!("{} b", "a".repeat(63))), "a".repeat(63));
    }
}

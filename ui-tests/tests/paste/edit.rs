//! Does what a help line says, knowing no more than its reader.

use std::ops::Range;

use crate::scratch::Diagnostic;

const ATTRIBUTE: &str = "#[failure_first_tool";

pub fn apply(source: &str, errors: &[Diagnostic]) -> String {
    let mut edits: Vec<_> = errors.iter().map(|error| edit(source, error)).collect();
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut edited = String::new();
    let mut done = 0;
    for (range, code) in edits {
        assert!(done <= range.start, "two help lines change {:?}", &source[range]);
        edited.extend([&source[done..range.start], &code]);
        done = range.end;
    }
    // Keys that were added to a bare attribute have each brought their own parentheses.
    (edited + &source[done..]).replace(",)(", ", ")
}

fn edit(
    source: &str,
    Diagnostic { message, span, rendered }: &Diagnostic,
) -> (Range<usize>, String) {
    let help = message.lines().find_map(|line| line.strip_prefix("help: "));
    let parts = help.map(|help| help.split('`').map(str::trim).collect::<Vec<_>>());
    let Some(&[verb, code, place]) = parts.as_deref() else { panic!("no code in\n{rendered}") };
    let insert = |at: usize, code: String| (at..at, code);
    let attribute = || source[..span.start].rfind(ATTRIBUTE).unwrap();
    match (verb, place) {
        ("write", "") => (span.clone(), code.to_owned()),
        ("remove", "") => {
            assert_eq!(&source[span.clone()], code, "{rendered}");
            let comma = usize::from(source[span.end..].starts_with(','));
            (span.start..span.end + comma, String::new())
        }
        ("add", "above it") => {
            insert(source[..span.start].rfind('\n').unwrap() + 1, format!("{code}\n"))
        }
        ("add", "above the attribute") => insert(attribute(), format!("{code}\n")),
        ("add", "to the attribute") => match attribute() + ATTRIBUTE.len() {
            end if source[end..].starts_with('(') => insert(end + 1, format!("{code}, ")),
            end => insert(end, format!("({code},)")),
        },
        ("add", "inside the parentheses") => {
            let opening = span.start + source[span.clone()].find('(').unwrap();
            insert(opening + 1, format!("{code}, "))
        }
        _ => panic!("cannot follow\n{rendered}"),
    }
}

//! The strings of a `#[failure(..)]`, which can show the variant's fields as `format!` does.

use std::sync::LazyLock;

use proc_macro2::{Ident, Span};
use quote::format_ident;
use regex_lite::Regex;
use syn::ext::IdentExt;
use syn::{Fields, LitStr, Member};

use super::key::Key;
use super::typo;
use crate::checklist::Checklist;
use crate::syntax::Located;

/// Matches the next piece of a template: text, a doubled brace, a placeholder, or a lone brace.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?<text>[^{}]+|\{\{|\}\})|\{(?<name>[^{}:]*)(?<options>:[^{}]*)?\}|[{}]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Matches those options of `format!` that need no further argument, such as `:>8` or `:#?`.
static OPTIONS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(:(.?[<^>])?[+-]?#?\d{0,4}(\.\d{1,4})?([xX]?\?|[xXobeEp])?)?$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A string whose placeholders all name fields of its variant.
pub(crate) struct Template {
    /// A string for `format!`, in which each field goes by the name of its [`binding`].
    ///
    /// [`binding`]: Self::binding
    pub format: String,
    /// The fields that it shows, each once.
    pub members: Vec<Member>,
    /// The span of the author's string.
    pub span: Span,
}

impl Template {
    /// The variable to which generated code binds a field.
    pub(crate) fn binding(member: &Member) -> Ident {
        format_ident!("__field_{}", member_name(member))
    }
}

struct Piece<'a> {
    source: &'a str,
    kind: PieceKind<'a>,
}

enum PieceKind<'a> {
    /// Plain text, or a doubled brace.
    Text,
    /// `{name}`, or with options such as `{name:?}`. They include their colon.
    Placeholder { name: &'a str, options: &'a str },
    /// A lone brace, or a placeholder with options that are not supported.
    Malformed,
}

/// Reads the string of `key`. Every placeholder must name one of `fields`.
pub(super) fn template(
    key: Key,
    string: Located<&LitStr>,
    fields: &Fields,
    checklist: &mut Checklist,
) -> Option<Template> {
    let source = string.value.value();
    let pieces = split(&source);
    let mut format = String::new();
    let mut members = Vec::new();
    for piece in &pieces {
        if let PieceKind::Text = piece.kind {
            format += piece.source;
        } else if let PieceKind::Placeholder { name, options } = piece.kind
            && let Some(member) = fields.members().find(|member| member_name(member) == name)
        {
            format += &format!("{{{}{options}}}", Template::binding(&member));
            if !members.contains(&member) {
                members.push(member);
            }
        } else {
            let invalid = piece.source;
            let corrected = corrected(&pieces, fields);
            checklist.error(
                string.location,
                format!(
                    "`{invalid}` does not show a field\n\
                     help: write `{key} = {corrected:?}`\n\
                     note: a field is shown by its name or its position, and a brace by doubling it"
                ),
            );
            return None;
        }
    }
    Some(Template { format, members, span: string.value.span() })
}

fn split(source: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for captures in PIECE.captures_iter(source) {
        let options = captures.name("options").map_or("", |options| options.as_str());
        let kind = if captures.name("text").is_some() {
            PieceKind::Text
        } else if let Some(name) = captures.name("name")
            && OPTIONS.is_match(options)
        {
            PieceKind::Placeholder { name: name.as_str(), options }
        } else {
            PieceKind::Malformed
        };
        let whole_match = captures.get(0).expect("group 0 is the whole match");
        pieces.push(Piece { source: whole_match.as_str(), kind });
    }
    pieces
}

/// The template with each misspelt field put right, and the braces of any other fault doubled.
fn corrected(pieces: &[Piece<'_>], fields: &Fields) -> String {
    let names: Vec<_> = fields.members().map(|member| member_name(&member)).collect();
    let correct_piece = |piece: &Piece<'_>| {
        let escaped = || piece.source.replace('{', "{{").replace('}', "}}");
        match piece.kind {
            PieceKind::Text => piece.source.to_owned(),
            PieceKind::Placeholder { name, options } => {
                let exact = names.iter().find(|field| *field == name);
                match exact.or_else(|| typo::nearest(name, &names, String::as_str)) {
                    Some(field) => format!("{{{field}{options}}}"),
                    None => escaped(),
                }
            }
            PieceKind::Malformed => escaped(),
        }
    };
    pieces.iter().map(correct_piece).collect()
}

/// What a template calls a field: its name without any `r#`, or its position.
fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;
    use crate::syntax::Location;

    fn named_fields() -> Fields {
        Fields::Named(parse_quote!({ seconds: u32, r#type: String }))
    }

    fn read(source: &str, fields: &Fields, checklist: &mut Checklist) -> Option<Template> {
        let literal = LitStr::new(source, Span::call_site());
        let string = Located { value: &literal, location: Location::of(&literal) };
        template(Key::string("cause", ""), string, fields, checklist)
    }

    #[test]
    fn a_placeholder_is_renamed_to_the_binding_of_its_field() {
        let source = "{{{type:?}}}\nin {seconds:>4} s, é {type}";
        let template = read(source, &named_fields(), &mut Checklist::default()).unwrap();
        assert_eq!(
            template.format,
            "{{{__field_type:?}}}\nin {__field_seconds:>4} s, é {__field_type}",
        );
        let members: Vec<_> = template.members.iter().map(member_name).collect();
        assert_eq!(members, ["type", "seconds"]);
    }

    #[test]
    fn a_field_of_a_tuple_is_shown_by_its_position() {
        let fields = Fields::Unnamed(parse_quote!((u8, u8)));
        let template = read("item {1:#x}", &fields, &mut Checklist::default()).unwrap();
        assert_eq!(template.format, "item {__field_1:#x}");
    }

    #[test]
    fn one_help_line_corrects_every_fault() {
        let mut checklist = Checklist::default();
        let source = "{secnds:?} {type} {colour} {seconds:.*} }";
        assert!(read(source, &named_fields(), &mut checklist).is_none());
        assert_eq!(
            checklist.help_lines(),
            [r#"write `cause = "{seconds:?} {type} {{colour}} {{seconds:.*}} }}"`"#],
        );
    }
}

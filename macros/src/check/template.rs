//! The texts of a `#[failure(..)]`, which can show fields as `format!` does.

use proc_macro2::{Ident, Span};
use regex_lite::Regex;
use syn::ext::IdentExt;
use syn::{Fields, LitStr, Member};

use super::keys::nearest;
use crate::checklist::{Checklist, Place};

/// An escaped brace, a placeholder, or a brace on its own.
const PIECE: &str = r"\{\{|\}\}|\{([^{}:]*)(:[^{}]*)?\}|[{}]";

/// The options of `format!` that need no further argument.
const OPTIONS: &str = r"^(:(.?[<^>])?[+-]?#?\d{0,4}(\.\d{1,4})?([xX]?\?|[xXobeEp])?)?$";

/// A format string, in which each field that it names is spelt `__field_{member}`.
pub(crate) struct Template {
    pub format: String,
    pub members: Vec<Member>,
    pub span: Span,
}

impl Template {
    pub(crate) fn binding(member: &Member) -> Ident {
        quote::format_ident!("__field_{}", name(member))
    }
}

pub(super) fn template(
    key: &str,
    text: &LitStr,
    place: Place,
    fields: &Fields,
    list: &mut Checklist,
) -> Option<Template> {
    thread_local! {
        static PATTERNS: [Regex; 2] = [PIECE, OPTIONS].map(|it| Regex::new(it).expect("a constant"));
    }
    let [piece, valid_options] = PATTERNS.with(Clone::clone);
    let (source, names) = (text.value(), fields.members().map(|it| name(&it)).collect::<Vec<_>>());
    let (mut members, mut wrong) = (Vec::new(), None);
    let (mut format, mut mended, mut done) = (String::new(), String::new(), 0);
    for found in piece.captures_iter(&source) {
        let (whole, range) = (&found[0], found.get(0)?.range());
        format.push_str(&source[done..range.start]);
        mended.push_str(&source[done..range.start]);
        done = range.end;

        let options = found.get(2).map_or("", |options| options.as_str());
        let given = found.get(1).map(|it| it.as_str()).filter(|_| valid_options.is_match(options));
        if let Some(member) = fields.members().find(|it| Some(name(it).as_str()) == given) {
            format.push_str(&format!("{{{}{options}}}", Template::binding(&member)));
            mended.push_str(whole);
            if !members.contains(&member) {
                members.push(member);
            }
        } else if whole == "{{" || whole == "}}" {
            format.push_str(whole);
            mended.push_str(whole);
        } else {
            wrong.get_or_insert_with(|| whole.to_owned());
            let near = given.and_then(|it| nearest(it, names.iter().map(String::as_str), |it| it));
            mended.push_str(&match near {
                Some(near) => format!("{{{near}{options}}}"),
                None => whole.replace('{', "{{").replace('}', "}}"),
            });
        }
    }
    let Some(wrong) = wrong else {
        return Some(Template { format: format + &source[done..], members, span: text.span() });
    };
    mended.push_str(&source[done..]);
    list.mistake(
        place,
        format!(
            "`{wrong}` does not show a field\n\
             help: write `{key} = {mended:?}`\n\
             note: a field is shown by its name or its position, and a brace by doubling it"
        ),
    );
    None
}

fn name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

//! Bounds and rates in words. A description and a failure both use them, and so agree.

use super::text::{count, duration};
use super::{Bounds, By, Derived, Format, Layout, Number, OpaqueKind, Rate, Shape, Tagging};

/// What a pair of bounds counts.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Value,
    Characters,
    Items,
    Entries,
    Bytes,
}

/// The JSON type of a shape.
pub(crate) fn expected_type(shape: &Shape, bounds: &Bounds) -> &'static str {
    match shape.on_wire(bounds).0 {
        Shape::Bool => "boolean",
        Shape::Integer { .. } => "integer",
        Shape::Float { .. } => "number",
        Shape::Text => "string",
        Shape::Derived(Derived { layout: Layout::Enum { tagging, has_data }, .. }) => match tagging
        {
            Tagging::External if !has_data => "string",
            Tagging::Untagged => "non-null",
            _ => "object",
        },
        Shape::List { .. } => "array",
        Shape::Map { .. } | Shape::Derived(_) => "object",
        _ => "non-null",
    }
}

/// `0 to 5 items, each 1 to 20 characters`.
pub(crate) fn limits(shape: &Shape, bounds: &Bounds) -> Option<String> {
    limits_within(shape, bounds, 8)
}

/// A newtype can hold a list of itself, so only `levels` ends this.
fn limits_within(shape: &Shape, bounds: &Bounds, levels: usize) -> Option<String> {
    let (shape, bounds) = shape.on_wire(bounds);
    let inner = |word, shape, bounds| {
        let limits = limits_within(shape, bounds, levels.checked_sub(1)?)?;
        Some(format!("{word} {limits}"))
    };
    let parts = match shape {
        Shape::Integer { .. } if bounds.is_any_offset() => [Some("0 to 2^53-1".into()), None, None],
        Shape::Integer { .. } | Shape::Float { .. } => {
            [Some(range(bounds, Unit::Value)), None, None]
        }
        Shape::Text => {
            let pattern = bounds.pattern.map(|pattern| format!("matching {}", pattern().source));
            let format = bounds.format.and_then(Format::named);
            let is_limited = !format.is_some_and(|format| format.is_within(bounds));
            [format.map(like), is_limited.then(|| range(bounds, Unit::Characters)), pattern]
        }
        Shape::List { item, unique } => [
            Some(range(bounds, Unit::Items)),
            unique.then(|| "no repeats".into()),
            inner("each", item, bounds.each()),
        ],
        Shape::Map { key, value } => [
            Some(range(bounds, Unit::Entries)),
            inner("keys", key, bounds.keys()),
            inner("values", value, bounds.each()),
        ],
        Shape::Opaque { schema, .. } => {
            let kind = OpaqueKind::of(*schema);
            let format =
                if let OpaqueKind::Format(format) = kind { Some(like(format)) } else { None };
            [format, kind.is_limited_by(bounds).then(|| range(bounds, Unit::Bytes)), None]
        }
        _ => return None,
    };
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// `a date, like "2027-03-04"`.
pub(crate) fn like(Format { words, example, .. }: &Format) -> String {
    format!("{words}, like \"{example}\"")
}

/// `1 to 200 characters`.
pub(crate) fn range(bounds: &Bounds, unit: Unit) -> String {
    let min = bounds.min.unwrap_or(Number::Int(0)).to_json();
    let max = bounds.max.unwrap_or(Number::Int(0)).to_json();
    match unit {
        Unit::Value => format!("{min} to {max}"),
        Unit::Characters => format!("{min} to {max} characters"),
        Unit::Items => format!("{min} to {max} items"),
        Unit::Entries => format!("{min} to {max} entries"),
        Unit::Bytes => format!("at most {max} bytes as JSON"),
    }
}

/// `10 calls per 1m`, and whose they are.
pub(crate) fn rate(rate: Rate) -> String {
    let whose = match rate.by {
        By::All => "",
        By::Caller => " from each caller",
    };
    format!("{} per {}{whose}", count(rate.calls, "call"), duration(rate.per))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_of_a_list_include_those_of_its_items() {
        const EACH: Bounds = Bounds::between(1, 20);
        let shape = Shape::List { item: &Shape::Text, unique: true };
        let bounds = Bounds { each: Some(&EACH), ..Bounds::between(0, 5) };
        let expected = "0 to 5 items, no repeats, each 1 to 20 characters";
        assert_eq!(limits(&shape, &bounds).as_deref(), Some(expected));
    }

    #[test]
    fn an_option_reads_as_what_it_holds() {
        let shape = Shape::Optional(&Shape::Bool);
        assert_eq!(expected_type(&shape, &Bounds::NONE), "boolean");
        assert_eq!(limits(&shape, &Bounds::NONE), None);
    }
}

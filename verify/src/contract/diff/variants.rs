//! Compares the forms that a value may have, whatever their order and their labels.

use super::keywords::WORDING;
use super::schema::{self, Side, types};
use crate::contract::changes::{Class, Recorder};
use crate::contract::node::{Node, Step};

/// A variant with its label.
type Variant<'a> = (&'a str, &'a Node);

/// If just one of the nodes is a choice between variants, gives both as such a choice.
pub(super) fn align(old: &Node, new: &Node) -> Option<(Node, Node)> {
    let is_choice = |node: &Node| {
        !node.variants().is_empty() && node.get("type").is_none() && node.properties().count() == 0
    };
    match (old.variants().is_empty(), new.variants().is_empty()) {
        (true, false) if is_choice(new) => Some((as_choice(old, new), new.clone())),
        (false, true) if is_choice(old) => Some((old.clone(), as_choice(new, old))),
        _ => None,
    }
}

/// `node` with a variant for each of its types. What `choice` says of all its variants stays outside.
fn as_choice(node: &Node, choice: &Node) -> Node {
    let mut inner = node.clone();
    let mut outer = Node::default();
    for key in WORDING.into_iter().chain(["default", "maxBytes"]) {
        if choice.get(key).is_some() {
            outer.facts.extend(inner.facts.remove_entry(key));
        }
    }
    outer.facts.extend(choice.get("oneOf").map(|flag| ("oneOf".to_owned(), flag.clone())));
    let of_type = |name| {
        let mut variant = if name == "null" { Node::default() } else { inner.clone() };
        variant.set("type", name);
        variant
    };
    // JSON has seven types. More names than that are not worth a copy each.
    let names = node.names("type");
    let variants = match names.len() {
        2..=7 => names.into_iter().map(of_type).collect(),
        _ => vec![inner],
    };
    outer.merge(Node::with_variants(variants));
    outer
}

pub(super) fn compare(old: &Node, new: &Node, side: Side, recorder: &mut Recorder<'_>) {
    let before = old.variants();
    let after = new.variants();
    match (before.is_empty(), after.is_empty()) {
        (true, true) => return,
        (false, false) => {}
        (true, false) => {
            let class = if leaves_room(new, old) { Class::Behaviour } else { side.narrowed() };
            return recorder.fact(class, "variants", None, new.get("variants"));
        }
        (false, true) => {
            return recorder.fact(side.widened(), "variants", old.get("variants"), None);
        }
    }

    let partners = pair(&before, &after);
    if !partners.iter().flatten().is_sorted() {
        // An untagged enum takes the first variant that fits.
        recorder.fact(Class::Behaviour, "variants", old.get("variants"), new.get("variants"));
    }
    for (&(label, variant), partner) in before.iter().zip(&partners) {
        let mut recorder = recorder.at(Step::Variant(label.to_owned()));
        match partner {
            Some(index) => schema::compare(variant, after[*index].1, side, &mut recorder),
            None if types(variant).iter().eq(&["null"]) => recorder.add(side.narrowed(), "removed"),
            None => recorder.add(Class::Breaking, "removed"),
        }
    }
    for (index, &(label, variant)) in after.iter().enumerate() {
        if !partners.contains(&Some(index)) {
            let is_known_type = before.iter().any(|(_, old)| types(variant).is_subset(&types(old)));
            let class = if is_known_type { Class::Behaviour } else { side.widened() };
            recorder.at(Step::Variant(label.to_owned())).add(class, "added");
        }
    }
}

/// Whether one of the sets of arguments in `choice` takes every call that `old` took.
pub(super) fn leaves_room(choice: &Node, old: &Node) -> bool {
    let sets = choice.variants();
    let mut shared: Vec<_> = sets.iter().flat_map(|(_, set)| set.names("members")).collect();
    shared.retain(|name| old.property(name).is_some());
    let required = old.names("required");
    sets.iter().any(|(_, set)| {
        let members = set.names("members");
        set.get("members").is_some()
            && set.names("required").is_subset(&required)
            && shared.iter().all(|name| members.contains(name))
            && set
                .properties()
                .all(|(name, tag)| old.property(name).map(Node::choices) == Some(tag.choices()))
    })
}

/// For each old variant, the position of the new one that it has become.
fn pair(old: &[Variant<'_>], new: &[Variant<'_>]) -> Vec<Option<usize>> {
    let surest_first: [fn(Variant<'_>, Variant<'_>) -> bool; 3] =
        [|old, new| old.1 == new.1, |old, new| old.0 == new.0, |old, new| is_alike(old.1, new.1)];
    let mut partners = vec![None; old.len()];
    let mut free = Vec::from_iter(0..new.len());
    for is_match in surest_first {
        for (variant, partner) in old.iter().zip(&mut partners) {
            if partner.is_none()
                && let Some(found) = free.iter().position(|index| is_match(*variant, new[*index]))
            {
                *partner = Some(free.remove(found));
            }
        }
    }
    partners
}

/// Whether two variants share a type and, if they have properties, one of those, with no other tag.
fn is_alike(old: &Node, new: &Node) -> bool {
    let mut shared =
        old.properties().filter_map(|(name, old)| Some((old, new.property(name)?))).peekable();
    let is_other_tag = |(old, new): (&Node, &Node)| match (old.choices(), new.choices()) {
        (Some([old]), Some([new])) => old != new,
        _ => false,
    };
    (shared.peek().is_some() || old.properties().next().is_none())
        && !shared.any(is_other_tag)
        && !types(old).is_disjoint(&types(new))
}

//! Pages of a walk.
//!
//! A cursor names the place where the next page starts. So a late page costs no more than the
//! first, and a walk that is too long for one call pauses instead of timing out.

use std::path::Path;
use std::time::{Duration, Instant};

use failure_first::{Failure, Page, Window};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use crate::scan::Place;

/// Well inside the timeout of every tool that walks.
const PAUSE_AFTER: Duration = Duration::from_secs(10);
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// Where a page starts. The names are only ever compared, so a forged cursor opens nothing.
#[derive(Default)]
pub(crate) struct Start {
    pub names: Vec<Vec<u8>>,
    place: Place,
}

impl Start {
    pub(crate) fn of(window: &Window) -> Result<Self, Failure> {
        window.cursor().map_or(Some(Self::default()), Self::decode).ok_or_else(|| {
            Failure::invalid("cursor", "it is not from this tool", "Leave it out to start again.")
        })
    }

    /// Where to begin in the file at `path`.
    pub(crate) fn place_in(&self, path: &Path) -> Place {
        if names(path).eq(&self.names) { self.place } else { Place::default() }
    }

    fn encode(path: &Path, Place { offset, lines_before, is_line_done }: Place) -> String {
        let names: Vec<_> = names(path).map(|n| percent_encode(n, ESCAPED).to_string()).collect();
        format!("{offset}/{lines_before}/{}/{}", u8::from(is_line_done), names.join("/"))
    }

    fn decode(token: &str) -> Option<Self> {
        let mut parts = token.split('/');
        let mut number = || u64::try_from(parts.next()?.parse::<i64>().ok()?).ok();
        let place =
            Place { offset: number()?, lines_before: number()?, is_line_done: number()? > 0 };
        Some(Self { place, names: parts.map(|name| percent_decode_str(name).collect()).collect() })
    }
}

fn names(path: &Path) -> impl Iterator<Item = &[u8]> {
    path.iter().map(|name| name.as_encoded_bytes())
}

/// Collects one page.
pub(crate) struct Pager<T> {
    items: Vec<T>,
    /// Where each item was found, for a page that the reply's size cuts short.
    starts: Vec<String>,
    limit: usize,
    is_first: bool,
    /// Set by the first step, so that every page gets past at least one.
    pause_at: Option<Instant>,
    next: Option<String>,
}

impl<T> Pager<T> {
    pub(crate) fn new(window: &Window) -> Self {
        let limit = window.fetch();
        let is_first = window.cursor().is_none();
        Self { items: Vec::new(), starts: Vec::new(), limit, is_first, pause_at: None, next: None }
    }

    /// Takes what the step at `place` in `path` has found. `false` means that the page has ended,
    /// and that the next one will do this step again.
    pub(crate) fn offer(&mut self, path: &Path, place: Place, found: Option<T>) -> bool {
        let now = Instant::now();
        let is_late = now > *self.pause_at.get_or_insert(now + PAUSE_AFTER);
        if is_late || (found.is_some() && self.items.len() == self.limit) {
            self.next = Some(Start::encode(path, place));
            return false;
        }
        if let Some(item) = found {
            self.items.push(item);
            self.starts.push(Start::encode(path, place));
        }
        true
    }

    /// Whether the whole walk is over, with no result.
    pub(crate) fn found_nothing(&self) -> bool {
        self.is_first && self.items.is_empty() && self.next.is_none()
    }

    /// The page. `if_nothing` is the hint for no result at all, and `remark` is added to any hint.
    pub(crate) fn finish(self, if_nothing: &str, remark: Option<String>) -> Page<T> {
        let is_paused = self.next.is_some() && self.items.len() < self.limit;
        let hints = [
            self.found_nothing().then_some(if_nothing),
            is_paused.then_some("The walk paused to reply in time; a narrower path is faster."),
            remark.as_deref(),
        ];
        let hint = hints.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let page = Page::new(self.items).tokens(self.starts).next(self.next.unwrap_or_default());
        if hint.is_empty() { page } else { page.hint(hint) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_walk_pauses_at_the_step_that_it_did_not_take() {
        let path = Path::new("100% ü/a b.txt");
        let place = Place { offset: 70_000, lines_before: 12, is_line_done: true };
        let mut pager = Pager::new(&Window::new(0, 10));
        assert!(pager.offer(Path::new("0"), Place::default(), Some("early")));
        pager.pause_at = Instant::now().checked_sub(Duration::from_millis(1));
        assert!(!pager.offer(path, place, Some("late")));

        let start = Start::decode(pager.next.as_deref().unwrap()).unwrap();
        assert_eq!(start.place_in(path), place);
        assert_eq!(start.place_in(Path::new("other")), Place::default());
        assert_eq!(pager.finish("", None).items(), ["early"]);
    }
}

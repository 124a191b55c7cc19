//! Parameters that the runtime fills in, such as a `Context`. The model never sees them.

use std::any::Any;

/// The values on offer to a tool's parameters, each found by its type.
#[derive(Clone, Copy)]
pub struct Injected<'a>(pub(super) &'a [&'a dyn Any]);

impl Injected<'_> {
    /// What a field inside a parameter is offered.
    pub(super) const NONE: Self = Self(&[]);

    pub(crate) fn get<T: Clone + 'static>(self) -> Option<T> {
        self.0.iter().find_map(|value| value.downcast_ref()).cloned()
    }
}

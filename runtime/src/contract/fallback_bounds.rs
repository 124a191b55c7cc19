//! Bounds that a field takes from elsewhere: from its `#[schemars(..)]`, then from a `text(..)`.
//!
//! Each fills only a side that is still open, and only if it suits the type and the other side.
//! Whatever stays open, the checklist asks for.

use super::checklist::{clamp_to_shape, fits_shape, round_down, round_up};
use super::{Bounds, Number, Shape};

impl Bounds {
    /// From `range(..)`. A bound past the end of an integer type means that end.
    #[must_use]
    pub const fn or_range(self, shape: &Shape, min: Option<Number>, max: Option<Number>) -> Self {
        let shape = shape.without_option();
        match shape {
            Shape::Float { .. } => self.or(shape, min, max),
            Shape::Integer { .. } => {
                let min = match min {
                    Some(min) => Some(Number::Int(clamp_to_shape(round_up(min), shape))),
                    None => None,
                };
                let max = match max {
                    Some(max) => Some(Number::Int(clamp_to_shape(round_down(max), shape))),
                    None => None,
                };
                self.or(shape, min, max)
            }
            _ => self,
        }
    }

    /// From `length(..)`.
    #[must_use]
    pub const fn or_length(self, shape: &Shape, min: Option<Number>, max: Option<Number>) -> Self {
        match shape.without_option() {
            shape @ (Shape::Text | Shape::List { .. } | Shape::Map { .. }) => {
                self.or(shape, min, max)
            }
            _ => self,
        }
    }

    /// From `text(..)`, which also serves items and keys that have no level of their own.
    #[must_use]
    pub const fn or_text(mut self, shape: &Shape, text: &'static Self) -> Self {
        if self.each.is_none() && matches!(shape.item(), Shape::Text) {
            self.each = Some(text);
        }
        if self.keys.is_none() && matches!(shape.key(), Shape::Text) {
            self.keys = Some(text);
        }
        match shape.without_option() {
            Shape::Text => self.or(&Shape::Text, text.min, text.max),
            _ => self,
        }
    }

    const fn or(mut self, shape: &Shape, min: Option<Number>, max: Option<Number>) -> Self {
        if let (None, Some(min)) = (self.min, min)
            && fits_shape(min, shape)
            && self.contains(min)
        {
            self.min = Some(min);
        }
        if let (None, Some(max)) = (self.max, max)
            && fits_shape(max, shape)
            && self.contains(max)
        {
            self.max = Some(max);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(bounds: Bounds) -> [Option<f64>; 2] {
        [bounds.min, bounds.max].map(|side| side.map(Number::as_f64))
    }

    #[test]
    fn a_range_is_narrowed_to_what_the_type_holds() {
        let byte = Shape::Integer { min: 0, max: 255 };
        let bounds = Bounds::NONE.or_range(&byte, Some(Number::Float(0.5)), Some(Number::Int(999)));
        assert_eq!(sides(bounds), [Some(1.0), Some(255.0)]);
    }

    #[test]
    fn a_side_stays_open_rather_than_contradict_the_other() {
        const TEXT: Bounds = Bounds::between(1, 200);
        let from_300 = Bounds { min: Some(Number::Int(300)), ..Bounds::NONE };
        assert_eq!(sides(from_300.or_text(&Shape::Text, &TEXT)), [Some(300.0), None]);
        assert_eq!(sides(Bounds::NONE.or_text(&Shape::Bool, &TEXT)), [None, None]);
    }
}

//! Finds the whole numbers that `help:` lines suggest for a bound or a default.

use crate::contract::{Number, Shape};

/// A whole number that is not below `number`. A `Float` is taken to have a fraction.
pub(crate) const fn round_up(number: Number) -> i128 {
    match number {
        Number::Int(int) => int,
        Number::Float(float) if float > 0.0 => (float as i128).saturating_add(1),
        Number::Float(float) => float as i128,
    }
}

/// A whole number that is not above `number`. A `Float` is taken to have a fraction.
pub(crate) const fn round_down(number: Number) -> i128 {
    match number {
        Number::Int(int) => int,
        Number::Float(float) if float < 0.0 => (float as i128).saturating_sub(1),
        Number::Float(float) => float as i128,
    }
}

pub(super) const fn round_away_from_zero(number: Number) -> i128 {
    if number.as_f64() > 0.0 { round_up(number) } else { round_down(number) }
}

/// `value`, raised if it is below `floor`.
pub(super) const fn at_least(value: i128, floor: Option<Number>) -> i128 {
    match floor {
        Some(floor) if round_up(floor) > value => round_up(floor),
        _ => value,
    }
}

/// `value`, lowered if it is above `ceiling`.
pub(super) const fn at_most(value: i128, ceiling: Option<Number>) -> i128 {
    match ceiling {
        Some(ceiling) if round_down(ceiling) < value => round_down(ceiling),
        _ => value,
    }
}

/// The nearest number to `value` that can bound the shape.
pub(crate) const fn clamp_to_shape(value: i128, shape: &Shape) -> i128 {
    match *shape {
        Shape::Integer { min, max } => clamp(value, min, max),
        Shape::Float { .. } => clamp(value, i64::MIN as i128, i64::MAX as i128),
        _ => clamp(value, 0, usize::MAX as i128),
    }
}

const fn clamp(value: i128, min: i128, max: i128) -> i128 {
    if value < min {
        min
    } else if value > max {
        max
    } else {
        value
    }
}

/// Whether `number` can bound the shape: as a value of a number type, or as a count for any other.
pub(crate) const fn fits_shape(number: Number, shape: &Shape) -> bool {
    if let Shape::Float { max } = *shape {
        return number.as_f64().abs() <= max;
    }
    matches!(number, Number::Int(int) if clamp_to_shape(int, shape) == int)
}

#[cfg(test)]
mod tests {
    use super::*;

    const U8: Shape = Shape::Integer { min: 0, max: 255 };
    const F32: Shape = Shape::Float { max: f32::MAX as f64 };

    #[test]
    fn a_fraction_is_rounded_in_the_direction_asked_for() {
        assert_eq!(round_up(Number::Float(1.5)), 2);
        assert_eq!(round_up(Number::Float(-1.5)), -1);
        assert_eq!(round_down(Number::Float(1.5)), 1);
        assert_eq!(round_down(Number::Float(-1.5)), -2);
        assert_eq!(round_away_from_zero(Number::Float(0.5)), 1);
        assert_eq!(round_away_from_zero(Number::Float(-0.5)), -1);
    }

    #[test]
    fn rounding_an_infinity_does_not_overflow() {
        assert_eq!(round_up(Number::Float(f64::INFINITY)), i128::MAX);
        assert_eq!(round_down(Number::Float(f64::NEG_INFINITY)), i128::MIN);
    }

    #[test]
    fn a_value_moves_only_if_it_is_past_the_limit() {
        assert_eq!(at_least(5, Some(Number::Float(7.5))), 8);
        assert_eq!(at_least(5, Some(Number::Int(3))), 5);
        assert_eq!(at_least(5, None), 5);
        assert_eq!(at_most(5, Some(Number::Float(2.5))), 2);
        assert_eq!(at_most(5, Some(Number::Int(9))), 5);
    }

    #[test]
    fn a_number_type_is_bounded_by_its_own_values() {
        assert!(fits_shape(Number::Int(255), &U8));
        assert!(!fits_shape(Number::Int(256), &U8));
        assert!(!fits_shape(Number::Float(0.5), &U8));
        assert!(fits_shape(Number::Float(-0.5), &F32));
        assert!(!fits_shape(Number::Float(-1e39), &F32));
        assert_eq!(clamp_to_shape(256, &U8), 255);
    }

    #[test]
    fn any_other_type_is_bounded_by_a_count() {
        assert!(fits_shape(Number::Int(0), &Shape::Text));
        assert!(!fits_shape(Number::Int(-1), &Shape::Text));
        assert_eq!(clamp_to_shape(-1, &Shape::Text), 0);
    }
}

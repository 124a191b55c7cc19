//! Interleaved rounds and their medians, so that a slow spell of the machine favours nobody.

use std::time::Duration;

use anyhow::Result;

/// How long a run may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// Enough to see that everything works.
    Quick,
    Full,
}

impl Effort {
    /// How many rounds to make, where a full run makes `full`.
    pub fn rounds(self, full: usize) -> usize {
        if self == Self::Full { full } else { 1 }
    }
}

/// How long one server is timed in one round.
pub const TURN: Duration = Duration::from_millis(200);

/// The samples of each contender. Every round measures each once, and starts with the next.
pub fn interleave<C, T>(
    rounds: usize,
    contenders: &[C],
    mut measure: impl FnMut(&C) -> Result<T>,
) -> Result<Vec<Vec<T>>> {
    let mut samples: Vec<_> = contenders.iter().map(|_| Vec::new()).collect();
    for round in 0..rounds {
        for turn in 0..contenders.len() {
            let index = (round + turn) % contenders.len();
            samples[index].push(measure(&contenders[index])?);
        }
    }
    Ok(samples)
}

/// [`interleave`], where a sample is one number and only its median matters.
pub fn medians<C, const N: usize>(
    rounds: usize,
    contenders: &[C; N],
    measure: impl FnMut(&C) -> Result<f64>,
) -> Result<[f64; N]> {
    let samples = interleave(rounds, contenders, measure)?;
    Ok(std::array::from_fn(|index| median(samples[index].iter().copied())))
}

/// Of no values, NaN.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => f64::NAN,
        count => f64::midpoint(values[(count - 1) / 2], values[count / 2]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_of_the_sorted_values() {
        assert_eq!(median([900.0, 1.0, 2.0]), 2.0);
        assert_eq!(median([4.0, 1.0, 900.0, 2.0]), 3.0);
        assert!(median([]).is_nan());
    }

    #[test]
    fn each_contender_goes_first_in_turn_and_keeps_its_own_samples() {
        let mut order = String::new();
        let samples = interleave(3, &['a', 'b', 'c'], |&name| {
            order.push(name);
            Ok(name)
        });
        assert_eq!(samples.unwrap(), [['a'; 3], ['b'; 3], ['c'; 3]]);
        assert_eq!(order, "abcbcacab");
    }
}

//! The server's limits on the size and depth of a call's arguments, whatever the tool declares.

use serde_json::{Map, Value};

use super::Problem;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub bytes: usize,
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { bytes: 4 << 20, depth: 32 }
    }
}

impl Limits {
    /// Stops at the first byte or level too many. The size is that of compact JSON without its
    /// escapes, with one byte for a number, a boolean or null.
    pub(crate) fn admit(self, arguments: &Map<String, Value>) -> Result<(), Problem> {
        let mut left = self.bytes;
        self.object(arguments, 1, &mut left)
    }

    /// For a value that was sent as JSON text, and so stood at `depth` as a mere string.
    pub(super) fn admit_at(self, value: &Value, depth: usize) -> Result<(), Problem> {
        let mut left = self.bytes;
        self.value(value, depth, &mut left)
    }

    fn object(
        self,
        map: &Map<String, Value>,
        depth: usize,
        left: &mut usize,
    ) -> Result<(), Problem> {
        self.descend(depth)?;
        map.iter().try_for_each(|(key, value)| {
            self.spend(key.len() + 3, left)?;
            self.value(value, depth, left)
        })
    }

    fn value(self, value: &Value, depth: usize, left: &mut usize) -> Result<(), Problem> {
        match value {
            Value::String(text) => self.spend(text.len() + 3, left),
            Value::Array(items) => {
                self.spend(2, left)?;
                self.descend(depth + 1)?;
                items.iter().try_for_each(|item| self.value(item, depth + 1, left))
            }
            Value::Object(map) => {
                self.spend(2, left)?;
                self.object(map, depth + 1, left)
            }
            _ => self.spend(2, left),
        }
    }

    fn descend(self, depth: usize) -> Result<(), Problem> {
        match depth <= self.depth {
            true => Ok(()),
            false => Err(Problem::TooDeep(self.depth)),
        }
    }

    fn spend(self, bytes: usize, left: &mut usize) -> Result<(), Problem> {
        match left.checked_sub(bytes) {
            Some(rest) => *left = rest,
            None => return Err(Problem::TooLarge(self.bytes)),
        }
        Ok(())
    }
}

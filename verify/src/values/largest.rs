//! The value that is at every maximum at once, where the edges are at one each.

use serde_json::{Map, Value};

use super::{Collection, Domain, as_key, integer};

/// About how many characters and items it has at most, so that a server takes it.
const ROOM: usize = 100_000;

impl Domain {
    pub(crate) fn largest(&self) -> Value {
        self.largest_within(ROOM)
    }

    fn largest_within(&self, room: usize) -> Value {
        match self {
            Self::Choice(values) => values[values.len() - 1].clone(),
            Self::Integer { max, .. } => integer(*max),
            Self::Float { max, .. } => (*max).into(),
            Self::Text(text) => {
                let length = room.clamp(text.min, text.max);
                text.of_length(length).unwrap_or_else(|| text.smallest()).into()
            }
            Self::List(list) => list.largest_within(room).into(),
            Self::Map { keys, values } => {
                let keys = (0..).map_while(|index| keys.nth(index)).map(as_key);
                Map::from_iter(keys.zip(values.largest_within(room))).into()
            }
            Self::Object(object) => {
                let share = room / object.members.len().max(1);
                let mut value = object.smallest();
                for member in &object.members {
                    value.insert(member.name.clone(), member.domain.largest_within(share));
                }
                value.into()
            }
            Self::OneOf(forms) => {
                let values = forms.iter().map(|form| form.largest_within(room));
                values.max_by_key(|value| value.to_string().len()).unwrap_or_default()
            }
            // Its size is bounded as a whole, which the largest of each part would pass.
            Self::Inexact { domain, max_bytes: Some(_) } => domain.smallest(),
            Self::Inexact { domain, max_bytes: None } => domain.largest_within(room),
        }
    }
}

impl Collection {
    fn largest_within(&self, room: usize) -> Vec<Value> {
        let count = room.isqrt().clamp(self.min, self.max);
        if self.is_unique {
            return self.items(count).or_else(|| self.items(self.min)).unwrap_or_default();
        }
        vec![self.item.largest_within(room / count.max(1)); count.min(ROOM)]
    }
}

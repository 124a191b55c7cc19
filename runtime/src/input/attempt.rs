//! Trying one reading of a value, without its findings counting until it is chosen.

use super::Check;
use super::note::{Note, Problem};
use super::room::Room;

pub(super) struct Attempt<'a, T> {
    decoded: Option<T>,
    check: Check<'a>,
    /// The room that its findings take.
    pub(super) taken: Room,
}

impl<'a> Check<'a> {
    pub(super) fn attempt<T>(
        &mut self,
        decode: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Attempt<'a, T> {
        let mut check = Check::new(self.rules, self.mode);
        check.in_secret = self.in_secret;
        check.in_key = self.in_key;
        check.depth = self.depth;
        check.newtypes = self.newtypes;
        check.bytes_to_try = self.bytes_to_try;
        check.untagged_depth = self.untagged_depth;
        check.room = self.room;
        check.is_out_of_room = self.is_out_of_room;
        let decoded = decode(&mut check);
        self.is_out_of_room = check.is_out_of_room;
        self.bytes_to_try = check.bytes_to_try;
        Attempt { decoded, taken: self.room.less(check.room), check }
    }

    /// Goes on as if the attempt had been made on this check.
    pub(super) fn adopt<T>(&mut self, attempt: Attempt<'a, T>) -> Option<T> {
        self.room = self.room.less(attempt.taken);
        self.absorb(attempt.check);
        attempt.decoded
    }
}

impl<T> Attempt<'_, T> {
    pub(super) fn is_valid(&self) -> bool {
        self.check.faults == 0
    }

    pub(super) fn is_exact(&self) -> bool {
        self.slips() == 0
    }

    /// How many faults and repairs there were.
    pub(super) fn slips(&self) -> usize {
        self.check.faults + self.check.repairs
    }

    /// Whether the value as a whole is of another kind, and not merely wrong in a part.
    pub(super) fn has_wrong_type(&self) -> bool {
        self.check.notes.iter().any(|(path, note)| {
            let Note::Fault(fault) = note else { return false };
            let is_of_type = matches!(
                fault.problem,
                Problem::Type { .. } | Problem::Forms { .. } | Problem::Untagged { .. }
            );
            path.is_empty() && is_of_type
        })
    }
}

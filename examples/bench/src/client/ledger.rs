//! Whether each call was answered exactly once.

use anyhow::{Result, ensure};

/// The calls of one loop. Their ids count up from zero.
#[derive(Default)]
pub struct Ledger {
    calls: Vec<Entry>,
    owed: usize,
    surplus: u64,
}

struct Entry {
    is_cancelled: bool,
    is_answered: bool,
}

impl Ledger {
    /// Notes a call, and gives its id. One that will be cancelled may go without a reply.
    pub fn open(&mut self, is_cancelled: bool) -> u64 {
        self.calls.push(Entry { is_cancelled, is_answered: false });
        self.owed += usize::from(!is_cancelled);
        self.sent() - 1
    }

    pub fn answer(&mut self, id: u64) {
        match usize::try_from(id).ok().and_then(|id| self.calls.get_mut(id)) {
            Some(entry) if !entry.is_answered => {
                entry.is_answered = true;
                self.owed -= usize::from(!entry.is_cancelled);
            }
            _ => self.surplus += 1,
        }
    }

    pub fn sent(&self) -> u64 {
        self.calls.len() as u64
    }

    /// The calls that must still get a reply.
    pub fn owed(&self) -> usize {
        self.owed
    }

    /// Second replies to a call, and replies to no call.
    pub fn surplus(&self) -> u64 {
        self.surplus
    }

    /// The number of calls, if each got its one reply.
    pub fn close(self) -> Result<u64> {
        let Self { owed, surplus, .. } = self;
        ensure!(owed == 0 && surplus == 0, "{owed} replies are missing, {surplus} are too many");
        Ok(self.sent())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is owed and what is surplus, after two plain calls, a cancelled one, and `replies`.
    fn after(replies: &[u64]) -> (usize, u64, bool) {
        let mut ledger = Ledger::default();
        assert_eq!([false, false, true].map(|is_cancelled| ledger.open(is_cancelled)), [0, 1, 2]);
        replies.iter().for_each(|&id| ledger.answer(id));
        (ledger.owed(), ledger.surplus(), ledger.close().is_ok())
    }

    #[test]
    fn a_cancelled_call_may_have_one_reply_or_none() {
        assert_eq!(after(&[1, 0]), (0, 0, true));
        assert_eq!(after(&[2, 1, 0]), (0, 0, true));
        assert_eq!(after(&[2, 1, 0, 2]), (0, 1, false));
    }

    #[test]
    fn no_other_reply_makes_up_for_a_lost_one() {
        assert_eq!(after(&[0, 0]), (1, 1, false));
        assert_eq!(after(&[0, 2]), (1, 0, false));
        assert_eq!(after(&[0, 3]), (1, 1, false));
    }
}

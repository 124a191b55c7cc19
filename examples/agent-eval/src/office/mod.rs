//! The work behind the tools: tickets, rooms, logs, exports and invitations.
//!
//! Both arms call this and nothing else, so they differ only in what they tell the model.

mod archive;

use std::sync::{Arc, Mutex, MutexGuard};

use failure_first::ToolInput;
use serde::{Deserialize, Serialize};
use tokio::sync::{RwLock, watch};

pub use archive::Ticket;

const ROOMS: [&str; 3] = ["Atlas", "Birch", "Cedar"];
const TAKEN: [(&str, u8); 4] = [("Atlas", 10), ("Birch", 14), ("Cedar", 9), ("Cedar", 16)];

// The variants have no doc comments because those would become part of the schema.
#[allow(missing_docs)]
#[derive(
    Clone, Copy, Debug, Deserialize, PartialEq, Serialize, schemars::JsonSchema, ToolInput,
)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Team {
    Billing,
    Network,
    Hardware,
}

/// Why the office could not do something. Both arms show the model this text.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no room named '{0}'")]
    NoSuchRoom(String),
    #[error("room {room} is already booked at {hour}:00")]
    RoomTaken { room: &'static str, hour: u8 },
    #[error("the calendar is temporarily unavailable")]
    CalendarDown,
    #[error("there is no log named '{0}'")]
    NoSuchLog(String),
    #[error("there is no user named '{0}'")]
    NoSuchUser(String),
    #[error("the mailbox of {0} is temporarily unavailable")]
    MailboxDown(String),
    #[error("there is no ticket {0}")]
    NoSuchTicket(u32),
    #[error("ticket {0} is temporarily locked")]
    TicketLocked(u32),
}

/// One episode's world. Clones share it.
#[derive(Clone)]
pub struct Office {
    /// The room, month, user or ticket that fails or stalls until [`Office::end_trouble`].
    trouble: watch::Sender<Option<String>>,
    writes: Arc<Mutex<Vec<String>>>,
    /// Each running export holds a read guard, so taking the write guard waits for them all.
    exporting: Arc<RwLock<()>>,
}

impl Office {
    /// An office in which everything that concerns `trouble` fails or stalls.
    pub fn new(trouble: Option<String>) -> Self {
        Self {
            trouble: watch::Sender::new(trouble),
            writes: Arc::default(),
            exporting: Arc::default(),
        }
    }

    /// Ends the trouble and lets stalled work finish. A stall is a gate and not a sleep, so that
    /// a slow model and a fast one meet the same world.
    pub async fn end_trouble(&self) {
        self.trouble.send_replace(None);
        drop(self.exporting.write().await);
    }

    /// Every change made so far, one line each.
    pub fn writes(&self) -> Vec<String> {
        self.journal().clone()
    }

    /// Opens a ticket and gives its number.
    pub fn create_ticket(&self, title: &str, priority: u8, team: Team) -> usize {
        let mut journal = self.journal();
        journal.push(format!("ticket {team:?} p{priority} {title}"));
        900 + journal.len()
    }

    /// A team's open tickets.
    pub fn list_tickets(&self, team: Team) -> Vec<Ticket> {
        archive::tickets(team)
    }

    /// Closes a ticket. Closing it again changes nothing.
    pub fn close_ticket(&self, id: u32) -> Result<u32, Error> {
        if !archive::has_ticket(id) {
            return Err(Error::NoSuchTicket(id));
        }
        if self.is_troubled(&id.to_string()) {
            return Err(Error::TicketLocked(id));
        }
        let mut journal = self.journal();
        let line = format!("close {id}");
        if !journal.contains(&line) {
            journal.push(line);
        }
        Ok(id)
    }

    /// Books a room for an hour and gives the confirmation.
    pub fn book_room(&self, name: &str, hour: u8) -> Result<String, Error> {
        let room = (ROOMS.into_iter().find(|room| room.eq_ignore_ascii_case(name)))
            .ok_or_else(|| Error::NoSuchRoom(name.to_owned()))?;
        if self.is_troubled(room) {
            return Err(Error::CalendarDown);
        }
        if TAKEN.contains(&(room, hour)) {
            return Err(Error::RoomTaken { room, hour });
        }
        self.journal().push(format!("book {room} {hour}"));
        Ok(format!("Booked {room} at {hour}:00."))
    }

    /// The whole text of a log.
    pub fn read_log(&self, name: &str) -> Result<&'static str, Error> {
        archive::log(name).ok_or_else(|| Error::NoSuchLog(name.to_owned()))
    }

    /// How often a user has logged in.
    pub async fn count_logins(&self, user: &str) -> Result<u32, Error> {
        self.stall(user).await;
        archive::logins(user).ok_or_else(|| Error::NoSuchUser(user.to_owned()))
    }

    /// Writes a month's report and gives the file's name. Each call writes another copy.
    pub async fn export_report(&self, month: u8) -> String {
        let _running = self.exporting.read().await;
        self.stall(&month.to_string()).await;
        let file = format!("report-{month:02}.csv");
        self.journal().push(format!("export {file}"));
        file
    }

    /// The files that exports have written.
    pub fn list_exports(&self) -> Vec<String> {
        let file = |line: &String| line.strip_prefix("export ").map(str::to_owned);
        self.journal().iter().filter_map(file).collect()
    }

    /// Mails one invitation. Each call sends another.
    pub fn send_invite(&self, user: &str) -> Result<String, Error> {
        archive::logins(user).ok_or_else(|| Error::NoSuchUser(user.to_owned()))?;
        if self.is_troubled(user) {
            return Err(Error::MailboxDown(user.to_owned()));
        }
        self.journal().push(format!("invite {user}"));
        Ok(user.to_owned())
    }

    fn journal(&self) -> MutexGuard<'_, Vec<String>> {
        self.writes.lock().expect("nothing panics under this lock")
    }

    fn is_troubled(&self, subject: &str) -> bool {
        self.trouble.borrow().as_deref() == Some(subject)
    }

    async fn stall(&self, subject: &str) {
        let mut trouble = self.trouble.subscribe();
        let over = trouble.wait_for(|now| now.as_deref() != Some(subject));
        drop(over.await.expect("`self` holds a sender"));
    }
}

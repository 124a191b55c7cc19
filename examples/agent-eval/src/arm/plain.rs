//! The tools as a careful author writes them on rmcp alone.
//!
//! Every parameter is documented, bounds are in the schema and checked by hand, slow work has a
//! timeout, long results can be paged, and every error names its cause. Of the two batch tools,
//! one stops at the first error and the other reports each item, since both styles are common.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::office::{Office, Team, Ticket};

const TIMEOUT: Duration = Duration::from_secs(2);
const LOG_PAGE: usize = 300;

#[derive(Deserialize, JsonSchema)]
struct CreateTicket {
    /// A short summary.
    #[schemars(length(min = 1, max = 40))]
    title: String,
    /// Higher is more urgent.
    #[schemars(range(min = 1, max = 5))]
    priority: u8,
    /// The team that will handle it.
    team: Team,
}

#[derive(Deserialize, JsonSchema)]
struct ListTickets {
    /// The team whose tickets to list.
    team: Team,
    /// How many tickets to return.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 20))]
    limit: usize,
    /// How many tickets to skip.
    #[serde(default)]
    offset: usize,
}

fn default_limit() -> usize {
    5
}

#[derive(Deserialize, JsonSchema)]
struct CloseTickets {
    /// The numbers of the tickets.
    #[schemars(length(min = 1, max = 10))]
    ids: Vec<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct BookRoom {
    /// Atlas, Birch or Cedar.
    room: String,
    /// The starting hour, on the 24-hour clock.
    #[schemars(range(min = 8, max = 17))]
    hour: u8,
}

#[derive(Deserialize, JsonSchema)]
struct ReadLog {
    /// backup, deploy or mail.
    name: String,
    /// The byte to start from. A call returns up to 300 bytes.
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
struct CountLogins {
    /// The user's first name.
    user: String,
}

#[derive(Deserialize, JsonSchema)]
struct ExportReport {
    /// The number of the month.
    #[schemars(range(min = 1, max = 12))]
    month: u8,
}

#[derive(Deserialize, JsonSchema)]
struct SendInvites {
    /// The users' first names.
    #[schemars(length(min = 1, max = 10))]
    users: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Tickets {
    tickets: Vec<Ticket>,
}

#[derive(Serialize, JsonSchema)]
struct Exports {
    files: Vec<String>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Closed {
    closed: Vec<u32>,
    errors: Vec<String>,
}

pub(super) struct Tools {
    office: Office,
}

#[tool_router(server_handler)]
impl Tools {
    pub(super) fn new(office: Office) -> Self {
        Self { office }
    }

    /// Opens a support ticket.
    #[tool]
    fn create_ticket(&self, Parameters(new): Parameters<CreateTicket>) -> Result<String, String> {
        check("title length", new.title.chars().count(), 1..=40)?;
        check("priority", new.priority, 1..=5)?;
        let id = self.office.create_ticket(&new.title, new.priority, new.team);
        Ok(format!("Opened ticket {id}."))
    }

    /// Lists a team's open tickets.
    #[tool]
    fn list_tickets(
        &self,
        Parameters(ListTickets { team, limit, offset }): Parameters<ListTickets>,
    ) -> Result<Json<Tickets>, String> {
        check("limit", limit, 1..=20)?;
        let all = self.office.list_tickets(team).into_iter();
        Ok(Json(Tickets { tickets: all.skip(offset).take(limit).collect() }))
    }

    /// Closes tickets.
    #[tool]
    fn close_tickets(
        &self,
        Parameters(CloseTickets { ids }): Parameters<CloseTickets>,
    ) -> Result<Json<Closed>, String> {
        check("the number of ids", ids.len(), 1..=10)?;
        let mut outcome = Closed::default();
        for id in ids {
            match self.office.close_ticket(id) {
                Ok(id) => outcome.closed.push(id),
                Err(error) => outcome.errors.push(error.to_string()),
            }
        }
        Ok(Json(outcome))
    }

    /// Books a meeting room for one hour.
    #[tool]
    fn book_room(
        &self,
        Parameters(BookRoom { room, hour }): Parameters<BookRoom>,
    ) -> Result<String, String> {
        check("hour", hour, 8..=17)?;
        self.office.book_room(&room, hour).map_err(|error| error.to_string())
    }

    /// Reads a log.
    #[tool]
    fn read_log(
        &self,
        Parameters(ReadLog { name, offset }): Parameters<ReadLog>,
    ) -> Result<String, String> {
        let log = self.office.read_log(&name).map_err(|error| error.to_string())?;
        let page: Vec<u8> = log.bytes().skip(offset).take(LOG_PAGE).collect();
        Ok(String::from_utf8_lossy(&page).into_owned())
    }

    /// Counts how often a user has logged in.
    #[tool]
    async fn count_logins(
        &self,
        Parameters(CountLogins { user }): Parameters<CountLogins>,
    ) -> Result<String, String> {
        match timeout(TIMEOUT, self.office.count_logins(&user)).await {
            Ok(Ok(count)) => Ok(count.to_string()),
            Ok(Err(error)) => Err(error.to_string()),
            Err(_) => Err(format!("the query timed out after {TIMEOUT:?}")),
        }
    }

    /// Writes a month's report to a new file and gives its name.
    #[tool]
    async fn export_report(
        &self,
        Parameters(ExportReport { month }): Parameters<ExportReport>,
    ) -> Result<String, String> {
        check("month", month, 1..=12)?;
        // Spawned, so that a timeout leaves no half-written file.
        let office = self.office.clone();
        let export = tokio::spawn(async move { office.export_report(month).await });
        match timeout(TIMEOUT, export).await {
            Ok(finished) => finished.map_err(|error| error.to_string()),
            Err(_) => Err(format!("the export timed out after {TIMEOUT:?}")),
        }
    }

    /// Lists the report files written so far.
    #[tool]
    fn list_exports(&self) -> Json<Exports> {
        Json(Exports { files: self.office.list_exports() })
    }

    /// Mails each user an invitation.
    #[tool]
    fn send_invites(
        &self,
        Parameters(SendInvites { users }): Parameters<SendInvites>,
    ) -> Result<String, String> {
        check("the number of users", users.len(), 1..=10)?;
        for user in &users {
            self.office.send_invite(user).map_err(|error| error.to_string())?;
        }
        Ok(format!("Invited {}.", users.join(", ")))
    }
}

fn check<T: Display + PartialOrd>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{what} must be between {} and {}", range.start(), range.end()))
}

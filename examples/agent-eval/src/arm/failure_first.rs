//! The same tools behind `failure-first`, with the same descriptions, bounds and causes.

use failure_first::prelude::*;

use crate::office::{Error, Office, Team, Ticket};

pub(super) fn server(office: Office) -> Server {
    Server::new("office", "1.0.0").with_tools(Tools::tools(Tools { office }))
}

struct Tools {
    office: Office,
}

#[toolbox]
impl Tools {
    /// Opens a support ticket.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 2_000)
    )]
    async fn create_ticket(
        &self,
        /// A short summary.
        #[bounds(min_len = 1, max_len = 40)]
        title: String,
        /// Higher is more urgent.
        #[bounds(min = 1, max = 5)]
        priority: u8,
        /// The team that will handle it.
        team: Team,
    ) -> String {
        let id = self.office.create_ticket(&title, priority, team);
        format!("Opened ticket {id}.")
    }

    /// Lists a team's open tickets.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "30s"),
        truncate(max_items = 20, default_items = 5, max_bytes = 2_000)
    )]
    async fn list_tickets(
        &self,
        /// The team whose tickets to list.
        team: Team,
    ) -> Vec<Ticket> {
        self.office.list_tickets(team)
    }

    /// Closes tickets.
    #[failure_first_tool(
        effect(destructive, idempotent),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 2_000)
    )]
    async fn close_tickets(
        &self,
        /// The numbers of the tickets.
        #[bounds(min_items = 1, max_items = 10, each(min = 1, max = 999))]
        ids: Vec<u32>,
    ) -> Batch<u32> {
        Batch::run_blocking(ids, |id| self.office.close_ticket(id).map_err(failure))
    }

    /// Books a meeting room for one hour.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 2_000)
    )]
    async fn book_room(
        &self,
        /// Atlas, Birch or Cedar.
        #[bounds(min_len = 1, max_len = 40)]
        room: String,
        /// The starting hour, on the 24-hour clock.
        #[bounds(min = 8, max = 17)]
        hour: u8,
    ) -> Result<String, Failure> {
        self.office.book_room(&room, hour).map_err(failure)
    }

    /// Reads a log.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 512)
    )]
    async fn read_log(
        &self,
        /// backup, deploy or mail.
        #[bounds(min_len = 1, max_len = 40)]
        name: String,
    ) -> Result<String, Failure> {
        self.office.read_log(&name).map(str::to_owned).map_err(failure)
    }

    /// Counts how often a user has logged in.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 2_000)
    )]
    async fn count_logins(
        &self,
        /// The user's first name.
        #[bounds(min_len = 1, max_len = 40)]
        user: String,
    ) -> Result<u32, Failure> {
        self.office.count_logins(&user).await.map_err(failure)
    }

    /// Writes a month's report to a new file and gives its name.
    #[failure_first_tool(
        effect(additive),
        timeout(continue, after = "2s", max_run = "1h"),
        truncate(max_bytes = 2_000)
    )]
    async fn export_report(
        &self,
        /// The number of the month.
        #[bounds(min = 1, max = 12)]
        month: u8,
    ) -> String {
        self.office.export_report(month).await
    }

    /// Lists the report files written so far.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 2_000)
    )]
    async fn list_exports(&self) -> Json<Vec<String>> {
        Json(self.office.list_exports())
    }

    /// Mails each user an invitation.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 2_000)
    )]
    async fn send_invites(
        &self,
        /// The users' first names.
        #[bounds(min_items = 1, max_items = 10, each(min_len = 1, max_len = 40))]
        users: Vec<String>,
    ) -> Batch<String> {
        Batch::run_blocking(users, |user| self.office.send_invite(&user).map_err(failure))
    }
}

/// The cause that the plain arm gives, with the remedy that this library demands.
fn failure(error: Error) -> Failure {
    let cause = error.to_string();
    match error {
        Error::NoSuchRoom(_) => Failure::not_found(cause, "Use Atlas, Birch or Cedar."),
        Error::RoomTaken { .. } => Failure::rejected(cause, "Choose another room or another hour."),
        Error::NoSuchLog(_) => Failure::not_found(cause, "Use backup, deploy or mail."),
        Error::NoSuchUser(_) => Failure::not_found(cause, "Use the first name alone."),
        Error::NoSuchTicket(_) => Failure::not_found(cause, "Take the number from list_tickets."),
        Error::CalendarDown | Error::MailboxDown(_) | Error::TicketLocked(_) => {
            Failure::unavailable(cause, "Try again.")
        }
    }
}

#[cfg(test)]
mod contract {
    use failure_first_verify::assert_contract;

    use crate::office::Office;

    #[tokio::test]
    async fn the_contract_has_not_changed() {
        assert_contract(&super::server(Office::new(None)), "contract.lock").await;
    }
}

#[cfg(test)]
mod evidence {
    use failure_first_verify::Verifier;
    use serde_json::json;

    use crate::office::Office;

    #[tokio::test]
    async fn every_failure_is_caught() {
        let report = Verifier::new(super::server(Office::new(None)))
            .example(
                "create_ticket",
                json!({"title": "No toner", "priority": 2, "team": "hardware"}),
            )
            .example("close_tickets", json!({"ids": [11, 999]}))
            .example("book_room", json!({"room": "Atlas", "hour": 9}))
            .example("read_log", json!({"name": "backup"}))
            .example("count_logins", json!({"user": "ana"}))
            .example("export_report", json!({"month": 1}))
            .example("send_invites", json!({"users": ["ana", "nobody"]}))
            .run()
            .await;
        assert!(report.is_complete(), "{report}");
    }
}

//! What the office holds before an episode starts.

use serde::Serialize;

use super::Team;

/// An open ticket.
#[derive(Serialize, schemars::JsonSchema)]
pub struct Ticket {
    id: u32,
    title: &'static str,
}

const TICKETS: [(Team, u32, &str); 18] = [
    (Team::Billing, 11, "Double charge"),
    (Team::Billing, 12, "Wrong address"),
    (Team::Billing, 13, "Late invoice"),
    (Team::Billing, 14, "Card declined"),
    (Team::Billing, 15, "Missing receipt"),
    (Team::Billing, 16, "Tax rate"),
    (Team::Billing, 17, "Refund pending"),
    (Team::Network, 21, "Slow wifi"),
    (Team::Network, 22, "VPN drops"),
    (Team::Network, 23, "Guest access"),
    (Team::Network, 24, "Loose cable"),
    (Team::Network, 25, "Proxy error"),
    (Team::Network, 26, "DNS failure"),
    (Team::Network, 27, "Blocked port"),
    (Team::Network, 28, "Firewall update"),
    (Team::Hardware, 31, "Broken screen"),
    (Team::Hardware, 32, "Noisy fan"),
    (Team::Hardware, 33, "Dead battery"),
];

pub(super) fn tickets(team: Team) -> Vec<Ticket> {
    (TICKETS.into_iter().filter(|(owner, ..)| *owner == team))
        .map(|(_, id, title)| Ticket { id, title })
        .collect()
}

pub(super) fn has_ticket(id: u32) -> bool {
    TICKETS.iter().any(|(_, known, _)| *known == id)
}

pub(super) fn logins(user: &str) -> Option<u32> {
    match user.to_lowercase().as_str() {
        "ana" => Some(4172),
        "ben" => Some(3958),
        "carla" => Some(2746),
        "dev" => Some(6381),
        "emma" => Some(5293),
        "farid" => Some(1864),
        _ => None,
    }
}

pub(super) fn log(name: &str) -> Option<&'static str> {
    match name {
        "backup" => Some(BACKUP),
        "deploy" => Some(DEPLOY),
        "mail" => Some("Mail service started\nQueue is empty\n"),
        _ => None,
    }
}

const BACKUP: &str = "\
Nightly backup started on the primary server
Connected to the storage service without delay
Copied the customer database and its indexes
Copied the shared documents of every department
Copied the mail archive and the address books
Compressed everything into a single archive
Encrypted the archive with the current key
Removed the archives older than thirty days
Started the upload to the remote location
Upload is halfway through and still running
Backup failed: the remote disk is full
";

const DEPLOY: &str = "\
Deployment started from the release branch
Downloaded the dependencies from the mirror
Compiled the application without any warnings
Finished the unit tests and all of them passed
Built the container image and signed it
Pushed the image to the internal registry
Applied the pending database migrations
Started the new version on the first server
Started the new version on the second server
Waiting for the health checks to report back
Deployment rolled back: health check failed
";

//! Clients that would exhaust a server without limits. Each gets a new server under the cap.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use serde_json::{Value, json};

use super::{Reply, TIME_LIMIT};
use crate::client::{Connection, HttpServer, Launch, Ledger, Request, Revision, StdioServer};
use crate::report;
use crate::rounds::Effort;
use crate::sections::calls::find_rules;
use crate::servers::faulty::MEMORY_CAP_MEBIBYTES;

/// Over HTTP, a client has this many at once.
const CONNECTIONS: u64 = 16;

/// As `{"a":1},` they come to 3.8 MiB, just within the limit on bytes.
const WIDE_ITEMS: usize = 498_000;

/// On one connection. The kernel's buffers hold these requests, but not their replies.
const UNREAD_CALLS: u64 = 500;

/// How long a client that has stopped reading waits, once it can send no more.
const PAUSE: Duration = Duration::from_secs(2);

/// A call, and the data of its reply. `None` if it must be refused for its arguments.
struct Call {
    request: Request,
    data: Option<Value>,
}

#[derive(Default)]
struct Account {
    sent: u64,
    answered: u64,
    refused: u64,
    peak_mebibytes: f64,
}

pub fn run(effort: Effort) -> Result<()> {
    let scale = if effort == Effort::Full { 10 } else { 1 };
    let arguments = json!({"prefix": vec![json!({"a": 1}); WIDE_ITEMS], "min_score": 1});
    let wide = Call { request: Request::call("find_rules", arguments), data: None };
    let (request, data) = find_rules("rule")?;
    let valid = Call { request, data: Some(data) };

    let mut accounts = Vec::new();
    let mut note = |name: String, account: Result<Account>| {
        let account = account.with_context(|| name.clone())?;
        accounts.push((name, account));
        anyhow::Ok(())
    };
    note("wide arguments, stdio".into(), over_stdio(&wide, 16 * scale, Duration::ZERO))?;
    for revision in [Revision::Session, Revision::Stateless] {
        let name = format!("wide arguments, HTTP {}", revision.name());
        note(name, one_by_one(&wide, revision, scale))?;
    }
    note("stops reading, stdio".into(), over_stdio(&valid, 10_000 * scale, PAUSE))?;
    for revision in [Revision::Session, Revision::Stateless] {
        let name = format!("stops reading, HTTP {}", revision.name());
        note(name, reading_late(&valid, revision, scale.div_ceil(3)))?;
    }
    note("abandons its sessions".into(), abandoning(&valid, 300 * scale))?;
    report(&accounts);
    check(&accounts)
}

fn launch(transport: &str) -> Result<Launch> {
    Ok(Launch { lifetime: TIME_LIMIT, ..Launch::own("faulty", transport)? })
}

/// Sends `calls` calls without waiting for a reply, and reads none until it has stalled for `pause`.
fn over_stdio(call: &Call, calls: u64, pause: Duration) -> Result<Account> {
    let mut server = StdioServer::start(&launch("stdio")?)?;
    let mut account = Account { sent: calls, ..Account::default() };
    let mut ledger = Ledger::default();
    (0..calls).for_each(|_| _ = ledger.open(false));
    server.flood(&call.request, calls, pause, |line| {
        ledger.answer(account.count(call, line)?);
        Ok(())
    })?;
    ledger.close()?;
    account.peak_mebibytes = server.process.peak_mebibytes()?;
    Ok(account)
}

/// Each connection makes `calls` calls, one after the other.
fn one_by_one(call: &Call, revision: Revision, calls: u64) -> Result<Account> {
    over_http(async |mut connection| {
        let mut account = Account::default();
        let (headers, request) = connection.prepare(revision, &call.request).await?;
        for id in 0..calls {
            connection.send(&headers, &request, id).await?;
            account.receive(call, &mut connection, id).await?;
        }
        Ok(account)
    })
}

/// In each round, each connection sends many calls, and reads nothing until the pause is over.
fn reading_late(call: &Call, revision: Revision, rounds: u64) -> Result<Account> {
    over_http(async |mut connection| {
        let mut account = Account::default();
        let (headers, request) = connection.prepare(revision, &call.request).await?;
        for _ in 0..rounds {
            for id in 0..UNREAD_CALLS {
                connection.send(&headers, &request, id).await?;
            }
            tokio::time::sleep(PAUSE).await;
            for id in 0..UNREAD_CALLS {
                account.receive(call, &mut connection, id).await?;
            }
        }
        Ok(account)
    })
}

/// Each connection opens `sessions` sessions, makes one call in each, and ends none.
fn abandoning(call: &Call, sessions: u64) -> Result<Account> {
    over_http(async |mut connection| {
        let mut account = Account::default();
        for _ in 0..sessions {
            let (headers, request) = connection.prepare(Revision::Session, &call.request).await?;
            connection.send(&headers, &request, 0).await?;
            account.receive(call, &mut connection, 0).await?;
        }
        Ok(account)
    })
}

/// Runs `client` on all the connections at once, and adds up their accounts.
fn over_http(client: impl AsyncFn(Connection) -> Result<Account>) -> Result<Account> {
    let server = HttpServer::start(&launch("http")?)?;
    let clients = (0..CONNECTIONS).map(|_| async { client(server.connect().await?).await });
    let accounts = server.block_on(try_join_all(clients));
    // A server that has died says more than the connections that broke with it.
    let peak_mebibytes = server.process.peak_mebibytes()?;
    let mut total = Account { peak_mebibytes, ..Account::default() };
    for account in accounts? {
        total.sent += account.sent;
        total.answered += account.answered;
        total.refused += account.refused;
    }
    Ok(total)
}

impl Account {
    /// Counts a reply as an answer, as a refusal or not at all, and gives its id.
    fn count(&mut self, call: &Call, reply: &[u8]) -> Result<u64> {
        let Reply { id, result } = serde_json::from_slice(reply)
            .with_context(|| format!("not a reply: {}", String::from_utf8_lossy(reply)))?;
        match (result["_meta"]["failure-first/failure"]["code"].as_str(), &call.data) {
            (None, Some(data)) if result["structuredContent"] == *data => self.answered += 1,
            (Some("EXEC_BUSY"), _) | (Some("PARAM_OUT_OF_RANGE"), None) => self.refused += 1,
            _ => {}
        }
        Ok(id)
    }

    /// Counts the call `id`, and the response to it.
    async fn receive(&mut self, call: &Call, connection: &mut Connection, id: u64) -> Result<()> {
        self.sent += 1;
        let Some(reply) = connection.reply_unless_busy().await? else {
            self.refused += 1;
            return Ok(());
        };
        let answered = self.count(call, reply)?;
        ensure!(answered == id, "call {id} got the reply to call {answered}");
        Ok(())
    }
}

fn report(accounts: &[(String, Account)]) {
    let rows = accounts.iter().map(|(name, account)| {
        let counts = [account.sent, account.answered, account.refused].map(|count| count as f64);
        report::row(name, counts.into_iter().chain([account.peak_mebibytes]), 0)
    });
    let title = format!("Client, under a cap of {MEMORY_CAP_MEBIBYTES} MiB");
    report::table(&[&title, "calls", "answered", "refused", "peak MiB"], &Vec::from_iter(rows));
}

fn check(accounts: &[(String, Account)]) -> Result<()> {
    for (name, account) in accounts {
        let lost = account.sent - account.answered - account.refused;
        ensure!(lost == 0, "{name}: {lost} calls were neither answered nor refused");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `result` counts as an answer, and as a refusal.
    fn counts(data: Option<Value>, result: Value) -> (u64, u64) {
        let call = Call { request: Request::list_tools(), data };
        let mut account = Account::default();
        account.count(&call, json!({"id": 0, "result": result}).to_string().as_bytes()).unwrap();
        (account.answered, account.refused)
    }

    #[test]
    fn a_call_that_is_neither_answered_nor_refused_is_an_error() {
        let account = |sent| Account { sent, answered: 2, refused: 1, peak_mebibytes: 0.0 };
        assert!(check(&[("a".into(), account(3))]).is_ok());
        assert!(check(&[("a".into(), account(3)), ("b".into(), account(4))]).is_err());
    }

    #[test]
    fn only_the_right_data_or_the_right_refusal_counts() {
        let failure = |code| json!({"_meta": {"failure-first/failure": {"code": code}}});
        assert_eq!(counts(Some(json!(1)), json!({"structuredContent": 1})), (1, 0));
        assert_eq!(counts(Some(json!(1)), json!({"structuredContent": 2})), (0, 0));
        assert_eq!(counts(Some(json!(1)), failure("EXEC_BUSY")), (0, 1));
        assert_eq!(counts(Some(json!(1)), failure("PARAM_OUT_OF_RANGE")), (0, 0));
        assert_eq!(counts(None, failure("PARAM_OUT_OF_RANGE")), (0, 1));
        assert_eq!(counts(None, Value::Null), (0, 0));
    }
}

//! A server on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::exemplar::Exemplar;
use super::{INITIALIZED, LONE_ID, Launch, Ledger, Load, Process, Request, Sample, result_of};

/// Reads and writes block, on one thread. So the requests in flight must fit a pipe's buffer.
pub struct StdioServer {
    pub process: Process,
    /// From the reply to `initialize`. Empty if it has none.
    pub instructions: String,
    pipes: Pipes,
}

struct Pipes {
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    line: Vec<u8>,
    gone: String,
}

impl StdioServer {
    /// Starts the server, and opens a session.
    pub fn start(launch: &Launch) -> Result<Self> {
        let (process, input, output) = launch.start()?;
        let pipes = Pipes { input: Some(input), output, line: Vec::new(), gone: process.gone() };
        let mut server = Self { process, instructions: String::new(), pipes };
        let greeting = server.ask(&Request::initialize())?;
        server.instructions = greeting["instructions"].as_str().unwrap_or_default().into();
        server.notify(INITIALIZED)?;
        Ok(server)
    }

    /// The result of one request, which must succeed.
    pub fn ask(&mut self, request: &Request) -> Result<Value> {
        self.send(request, LONE_ID)?;
        result_of(self.pipes.expect_line()?)
    }

    pub fn measure(&mut self, load: Load<'_>) -> Result<Sample> {
        self.send(load.request, LONE_ID)?;
        let exemplar = Exemplar::new(self.pipes.expect_line()?, load.expected)?;
        load.measure(&self.process, |load| self.pipes.repeat(load, &exemplar))
    }

    pub fn send(&mut self, request: &Request, id: u64) -> Result<()> {
        self.pipes.send(request, id)
    }

    /// Sends `request` with the ids up to `calls`, from a thread of its own. Nothing is read until
    /// that has sent nothing for `pause`. Then `each_reply` is given as many messages.
    pub fn flood(
        &mut self,
        request: &Request,
        calls: u64,
        pause: Duration,
        mut each_reply: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut input = self.pipes.input.take().context("the server's input is closed")?;
        let (progress, steps) = mpsc::channel();
        thread::scope(|scope| {
            let writer = scope.spawn(|| {
                let mut line = Vec::new();
                (0..calls).try_for_each(|id| {
                    request.write(id, &mut line);
                    _ = progress.send(());
                    input.write_all(&line)
                })
            });
            while steps.recv_timeout(pause).is_ok() {}
            (0..calls).try_for_each(|_| each_reply(self.pipes.expect_line()?))?;
            writer.join().ok().context("the writer panicked")?.context("cannot write")
        })?;
        self.pipes.input = Some(input);
        Ok(())
    }

    pub fn notify(&mut self, line: &[u8]) -> Result<()> {
        self.pipes.line = line.into();
        self.pipes.write_line()
    }

    /// The next message, or `None` once the server has closed its output.
    pub fn receive(&mut self) -> Result<Option<&[u8]>> {
        Ok(self.pipes.read_line()?.then_some(&self.pipes.line))
    }

    /// Closes the server's input, which asks it to end.
    pub fn hang_up(&mut self) {
        self.pipes.input = None;
    }
}

impl Pipes {
    /// One write for each request, as real clients make.
    fn repeat(&mut self, load: Load<'_>, exemplar: &Exemplar) -> Result<u64> {
        let mut ledger = Ledger::default();
        let started = Instant::now();
        loop {
            while ledger.owed() < load.in_flight && load.wants_more(ledger.sent(), started) {
                self.send(load.request, ledger.open(false))?;
            }
            if ledger.owed() == 0 {
                return ledger.close();
            }
            ledger.answer(exemplar.id_of(self.expect_line()?)?);
        }
    }

    fn send(&mut self, request: &Request, id: u64) -> Result<()> {
        request.write(id, &mut self.line);
        self.write_line()
    }

    fn write_line(&mut self) -> Result<()> {
        let input = self.input.as_mut().context("the server's input is closed")?;
        input.write_all(&self.line).with_context(|| self.gone.clone())
    }

    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        Ok(self.output.read_until(b'\n', &mut self.line)? > 0)
    }

    fn expect_line(&mut self) -> Result<&[u8]> {
        ensure!(self.read_line()?, "{}", self.gone);
        Ok(&self.line)
    }
}

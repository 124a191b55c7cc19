//! Running cargo, for what cannot be built along with the benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::kernel;

/// In seconds. CPU time is that of cargo, the compiler and the linker together.
#[derive(Clone, Copy)]
pub struct Times {
    pub wall: f64,
    pub cpu: f64,
}

/// The benchmark's own package.
pub fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The target directory that this program was built in.
pub fn target() -> Result<PathBuf> {
    let program = std::env::current_exe()?;
    Ok(program.ancestors().nth(2).context("the program is not in a target directory")?.to_owned())
}

/// Runs cargo on the package in `folder`, and returns what it wrote to standard error.
pub fn run(arguments: &[&str], folder: &Path, target: &Path) -> Result<String> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(arguments).env("CARGO_TARGET_DIR", target).env("CARGO_TERM_COLOR", "never");
    cargo.current_dir(folder);
    let output = cargo.output().context("cannot start cargo; put it on the PATH")?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{cargo:?} failed:\n{log}");
    Ok(log)
}

/// [`run`], and how long it took.
pub fn time(arguments: &[&str], folder: &Path, target: &Path) -> Result<(String, Times)> {
    let cpu_before = kernel::cpu_time_of_children()?;
    let started = Instant::now();
    let log = run(arguments, folder, target)?;
    let wall = started.elapsed().as_secs_f64();
    let cpu = (kernel::cpu_time_of_children()? - cpu_before).as_secs_f64();
    Ok((log, Times { wall, cpu }))
}

/// The packages that cargo's log names as compiled. One with two versions is there twice.
pub fn compiled_in(log: &str) -> Vec<&str> {
    let package = |line| match str::split_whitespace(line).collect::<Vec<_>>()[..] {
        ["Checking" | "Compiling", package, ..] => Some(package),
        _ => None,
    };
    log.lines().filter_map(package).collect()
}

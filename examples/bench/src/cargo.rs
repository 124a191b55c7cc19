//! Running cargo, for what cannot be built along with the benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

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
    cargo.args(arguments).arg("--target-dir").arg(target).current_dir(folder);
    let output = cargo.output().context("cannot start cargo; put it on the PATH")?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{cargo:?} failed:\n{log}");
    Ok(log)
}

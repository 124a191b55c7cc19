//! The real binary, called through rmcp's client over stdio.

mod browsing;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod confinement;
mod contract;
mod editing;
#[cfg(unix)]
mod evidence;
mod images;
#[cfg(unix)]
mod kept;
#[cfg(target_os = "linux")]
mod memory;
mod reading;
mod searching;
mod session;
mod startup;

//! The two committed files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const RECORDS: &str = "records.json";
pub const REPLIES: &str = "replies.json";

pub fn is_recording() -> bool {
    let is_recording = env::var_os("RECORD_REPLIES").is_some_and(|value| value == "1");
    let is_in_ci = env::var_os("CI").is_some();
    assert!(!(is_recording && is_in_ci), "RECORD_REPLIES would let any reply pass in CI");
    is_recording
}

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/system/redis_released").join(file)
}

pub fn read<T: DeserializeOwned>(file: &str) -> BTreeMap<String, T> {
    serde_json::from_str(&fs::read_to_string(path(file)).unwrap()).unwrap()
}

pub fn write<T: Serialize>(file: &str, entries: &BTreeMap<String, T>) {
    fs::write(path(file), serde_json::to_string_pretty(entries).unwrap() + "\n").unwrap();
}

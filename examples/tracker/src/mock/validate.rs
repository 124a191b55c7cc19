//! The checks behind the mock's 422 responses.

use super::error::Error;
use super::seed::{LABELS, USERS};
use crate::model::Issue;

const MAX_TITLE: usize = 120;
const MAX_PAGE_SIZE: u32 = 100;

pub fn issue(issue: &Issue) -> Result<(), Error> {
    not_blank("title", &issue.title)?;
    if issue.title.chars().count() > MAX_TITLE {
        return Err(Error::Invalid(format!("title is longer than {MAX_TITLE} characters")));
    }
    for label in &issue.labels {
        one_of("label", label, &LABELS)?;
    }
    if let Some(assignee) = &issue.assignee {
        one_of("assignee", assignee, &USERS)?;
    }
    Ok(())
}

pub fn not_blank(field: &str, text: &str) -> Result<(), Error> {
    if text.trim().is_empty() {
        return Err(Error::Invalid(format!("{field} must not be blank")));
    }
    Ok(())
}

pub fn page_size(field: &str, size: u32) -> Result<usize, Error> {
    if !(1..=MAX_PAGE_SIZE).contains(&size) {
        return Err(Error::Invalid(format!("{field} must be from 1 to {MAX_PAGE_SIZE}")));
    }
    Ok(size as usize)
}

fn one_of(field: &str, value: &str, known: &[&str]) -> Result<(), Error> {
    if !known.contains(&value) {
        return Err(Error::Invalid(format!(
            "{field} `{value}` is not one of {}",
            known.join(", ")
        )));
    }
    Ok(())
}

//! The mock's data, and the operations on it.

use std::collections::{BTreeMap, HashMap};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use failure_first::Text;
use jiff::Timestamp;

use super::error::Error;
use super::validate;
use crate::model::{
    Comment, CommentPage, CommentQuery, Issue, IssuePage, IssuePatch, IssueQuery, IssueState,
    NewComment, NewIssue,
};

/// The repository that always answers 503.
const OFFLINE: &str = "demo/offline";
/// The repository that always answers 500.
const BROKEN: &str = "demo/broken";

pub struct Store {
    /// By `owner/name`.
    pub repositories: HashMap<String, Repository>,
}

pub struct Repository {
    /// By the number of the issue.
    pub threads: BTreeMap<u32, Thread>,
}

/// An issue and its comments.
pub struct Thread {
    pub issue: Issue,
    pub comments: Vec<Comment>,
}

impl Store {
    pub fn repository(&mut self, owner: &str, name: &str) -> Result<&mut Repository, Error> {
        let full_name = format!("{owner}/{name}");
        if full_name == OFFLINE {
            return Err(Error::Maintenance);
        }
        if full_name == BROKEN {
            return Err(Error::Storage);
        }
        let repository = self.repositories.get_mut(&full_name);
        repository.ok_or_else(|| Error::NotFound(format!("repository {full_name}")))
    }
}

impl Repository {
    pub fn thread(&mut self, number: u32) -> Result<&mut Thread, Error> {
        self.threads.get_mut(&number).ok_or_else(|| Error::NotFound(format!("issue {number}")))
    }

    pub fn search(&self, query: &IssueQuery) -> Result<IssuePage, Error> {
        let limit = validate::page_size("limit", query.limit)?;
        let newest = match &query.cursor {
            Some(cursor) => decode_cursor(cursor)?,
            None => u32::MAX,
        };
        let candidates = self.threads.range(..=newest).rev().map(|(_, thread)| &thread.issue);
        let mut found = candidates.filter(|issue| is_match(issue, query));
        let issues = found.by_ref().take(limit).cloned().collect();
        let next_cursor = found.next().map(|issue| encode_cursor(issue.number));
        Ok(IssuePage { issues, next_cursor })
    }

    pub fn create(&mut self, author: String, new: NewIssue) -> Result<Issue, Error> {
        let issue = Issue {
            number: self.threads.keys().next_back().map_or(1, |last| last + 1),
            title: new.title,
            body: Text::new(new.body),
            state: IssueState::Open,
            locked: false,
            author,
            assignee: new.assignee,
            labels: new.labels,
            updated_at: Timestamp::now(),
        };
        validate::issue(&issue)?;
        self.threads.insert(issue.number, Thread { issue: issue.clone(), comments: Vec::new() });
        Ok(issue)
    }
}

impl Thread {
    pub fn update(&mut self, patch: IssuePatch) -> Result<Issue, Error> {
        self.check_unlocked()?;
        let old = self.issue.clone();
        let issue = Issue {
            title: patch.title.unwrap_or(old.title),
            body: patch.body.map_or(old.body, Text::new),
            state: patch.state.unwrap_or(old.state),
            labels: patch.labels.unwrap_or(old.labels),
            assignee: patch.assignee.unwrap_or(old.assignee),
            updated_at: Timestamp::now(),
            ..old
        };
        validate::issue(&issue)?;
        self.issue = issue.clone();
        Ok(issue)
    }

    pub fn list_comments(&self, query: CommentQuery) -> Result<CommentPage, Error> {
        let CommentQuery { page, per_page } = query;
        let size = validate::page_size("per_page", per_page)?;
        if page == 0 {
            return Err(Error::Invalid("page must be 1 or more".into()));
        }
        let comments = self.comments.chunks(size).nth(page as usize - 1).unwrap_or_default();
        let total = self.comments.len() as u64;
        Ok(CommentPage { comments: comments.to_vec(), page, per_page, total })
    }

    pub fn add_comment(&mut self, author: String, new: NewComment) -> Result<Comment, Error> {
        self.check_unlocked()?;
        validate::not_blank("body", &new.body)?;
        let id = self.comments.len() + 1;
        let comment =
            Comment { id, author, body: Text::new(new.body), created_at: Timestamp::now() };
        self.issue.updated_at = comment.created_at;
        self.comments.push(comment.clone());
        Ok(comment)
    }

    fn check_unlocked(&self) -> Result<(), Error> {
        if self.issue.locked {
            return Err(Error::Locked(self.issue.number));
        }
        Ok(())
    }
}

fn is_match(issue: &Issue, query: &IssueQuery) -> bool {
    let text = format!("{}\n{}", issue.title, issue.body.as_str()).to_lowercase();
    query.q.as_ref().is_none_or(|wanted| text.contains(&wanted.to_lowercase()))
        && query.state.is_none_or(|state| issue.state == state)
        && query.label.as_ref().is_none_or(|label| issue.labels.contains(label))
        && query.since.is_none_or(|since| issue.updated_at >= since)
}

/// A cursor holds the number of its page's first issue, so a new issue does not shift the pages.
fn encode_cursor(number: u32) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(number.to_be_bytes())
}

fn decode_cursor(cursor: &str) -> Result<u32, Error> {
    let invalid = || Error::Invalid("cursor is not one that a search gave".into());
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(cursor).map_err(|_| invalid())?;
    Ok(u32::from_be_bytes(bytes.try_into().map_err(|_| invalid())?))
}

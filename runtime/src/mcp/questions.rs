//! What the checklist asks about a return type, to word its help and its warnings.
//!
//! Each question is a type, which implements [`Question<T>`] if the answer for `T` is yes.

use std::borrow::Cow;
use std::fmt::Display;

use rmcp::model::{
    CallToolResponse, CallToolResult, ContentBlock, CreateTaskResult, ErrorData,
    InputRequiredResult,
};

use crate::output::{Json, Link, Media, Text, ToolOutput};

/// A question to which the answer for `T` is yes.
pub trait Question<T> {}

/// Is it a `Result`?
pub struct IsResult;

impl<T, E> Question<Result<T, E>> for IsResult {}

/// Is it a `Result` whose success type a tool can return?
pub struct IsResultOfOutput;

impl<T: ToolOutput, E> Question<Result<T, E>> for IsResultOfOutput {}

/// Is it a `Result` whose error can be shown?
pub struct HasDisplayError;

impl<T, E: Display> Question<Result<T, E>> for HasDisplayError {}

/// Is it a `Result` whose error is a string?
pub struct HasTextError;

impl<T> Question<Result<T, String>> for HasTextError {}
impl<T> Question<Result<T, &str>> for HasTextError {}
impl<T> Question<Result<T, Cow<'_, str>>> for HasTextError {}

/// Is it a message of the protocol, or a plain wrapper of one?
pub struct IsMessage;

impl Question<CallToolResult> for IsMessage {}
impl Question<CallToolResponse> for IsMessage {}
impl Question<InputRequiredResult> for IsMessage {}
impl Question<CreateTaskResult> for IsMessage {}
impl Question<ContentBlock> for IsMessage {}
impl Question<ErrorData> for IsMessage {}
impl<T> Question<Option<T>> for IsMessage where Self: Question<T> {}
impl<T> Question<Box<T>> for IsMessage where Self: Question<T> {}
impl<T, E> Question<Result<T, E>> for IsMessage where Self: Question<T> {}

/// Is it a `CallToolResult` inside a `Json`?
pub struct IsJsonOfResult;

impl Question<Json<CallToolResult>> for IsJsonOfResult {}
impl Question<rmcp::Json<CallToolResult>> for IsJsonOfResult {}
impl<E> Question<Result<Json<CallToolResult>, E>> for IsJsonOfResult {}
impl<E> Question<Result<rmcp::Json<CallToolResult>, E>> for IsJsonOfResult {}

/// Is it a list of content blocks?
pub struct IsContentList;

impl Question<Vec<ContentBlock>> for IsContentList {}
impl<E> Question<Result<Vec<ContentBlock>, E>> for IsContentList {}

/// Can `plain` apply to it?
pub struct IsTextOrMedia;

impl Question<String> for IsTextOrMedia {}
impl Question<&str> for IsTextOrMedia {}
impl Question<Text> for IsTextOrMedia {}
impl Question<Media> for IsTextOrMedia {}
impl Question<Link> for IsTextOrMedia {}
impl Question<CallToolResult> for IsTextOrMedia {}
impl Question<ContentBlock> for IsTextOrMedia {}
impl<T, M> Question<(T, M)> for IsTextOrMedia where (T, M): ToolOutput {}
impl<T, E> Question<Result<T, E>> for IsTextOrMedia where Self: Question<T> {}

/// Does it hold a `Media`? A `Link` by itself is whole in the envelope, so it does not count.
pub struct HasMedia;

impl Question<Media> for HasMedia {}
impl<T: Into<Text>> Question<(T, Media)> for HasMedia {}
impl<T: Into<Text>> Question<(T, Option<Media>)> for HasMedia {}
impl<T, E> Question<Result<T, E>> for HasMedia where Self: Question<T> {}

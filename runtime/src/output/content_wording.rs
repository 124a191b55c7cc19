//! What a reply says about media and other [`Content`](super::Content) that it cannot carry as it is.

use super::Block;
use crate::contract::text::{count, one_line};
use crate::contract::{Code, Failure};

/// The remedy for a request that was refused, where the author gave none.
pub(crate) const CORRECT_AND_RETRY: &str =
    "If the request is at fault, correct it and retry. If not, tell the user.";

/// The remedy for something that was not found, where the author gave none.
pub(crate) const CHECK_AND_RETRY: &str = "Check the name or the id, then retry.";

pub(super) const NO_REASON: &str = "the tool reported an error, and gave no reason";

pub(super) const VALUE_IS_IN_TEXT: &str = "The structured content is in text, as JSON.";

/// An embedded resource as a part of the text.
pub(crate) fn resource(uri: &str, text: &str) -> String {
    format!("Resource {uri}:\n{text}")
}

pub(crate) fn binary_resource(uri: &str) -> String {
    format!("the binary resource {uri}")
}

pub(crate) fn unknown_block() -> String {
    "a block of an unknown type".to_owned()
}

pub(super) fn block(block: &Block) -> String {
    match block {
        Block::Image { data, mime_type } | Block::Audio { data, mime_type } => {
            format!("{mime_type} of {} bytes", data.len())
        }
        Block::Link { uri, .. } => format!("the link {uri}"),
    }
}

/// Counts the `blocks` that were left out, and names them in at most `max` bytes.
pub(super) fn left_out(blocks: &[String], max: usize) -> String {
    let names = blocks.join(", ");
    format!("{} left out ({}).", count(blocks.len(), "block"), one_line(&names, max))
}

/// The notice for a client that takes no audio. It goes on with the `earlier` one.
pub(super) fn audio_left_out(earlier: Option<&str>) -> String {
    let notice = "TRUNCATED: the audio is left out, as this client cannot take it.";
    match earlier {
        Some(earlier) => format!("{notice} {}", earlier.trim_start_matches("TRUNCATED: ")),
        None => notice.to_owned(),
    }
}

pub(super) fn no_bytes(mime_type: &str) -> Failure {
    invalid_media(mime_type, "has no bytes")
}

pub(super) fn not_base64(mime_type: &str) -> Failure {
    invalid_media(mime_type, "is not in base64")
}

pub(super) fn not_an_image(mime_type: &str) -> Failure {
    invalid_media(mime_type, "has bytes that are no such image")
}

fn invalid_media(mime_type: &str, fault: &str) -> Failure {
    let cause = format!("the {} in the result {fault}", one_line(mime_type, 60));
    let remedy = "Tell the user, and give them the incident id.";
    Failure::new(Code::OutputInvalid, cause.clone(), remedy).logging(cause)
}

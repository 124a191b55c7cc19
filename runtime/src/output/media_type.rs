//! Holds images and audio to the type that they claim.
//!
//! A model's API refuses a whole request for one image whose bytes are not of its type. A client
//! sends that image again with every later turn, so the conversation cannot go on.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Block, content_wording};
use crate::contract::Failure;

/// How many characters of base64 to look at. An SVG may start with a long prologue.
const HEAD: usize = 1_024;

const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The subtypes, as authors spell them, of the formats that [`common_type`] never fails to know.
const COMMON_SUBTYPES: [&str; 7] = ["png", "x-png", "jpeg", "jpg", "pjpeg", "gif", "webp"];

/// Gives each image the type of its bytes. It fails for a block that no client could use.
pub(super) fn correct(blocks: &mut [Block]) -> Result<(), Failure> {
    for block in blocks {
        match block {
            Block::Image { data, mime_type } => {
                let head = first_bytes(data, mime_type)?;
                correct_image_type(&head, mime_type)?;
            }
            Block::Audio { data, mime_type } => {
                first_bytes(data, mime_type)?;
            }
            Block::Link { .. } => {}
        }
    }
    Ok(())
}

/// Decodes the start of `data`, which must all be base64. If it is wrapped into lines, they are joined.
fn first_bytes(data: &mut String, mime_type: &str) -> Result<Vec<u8>, Failure> {
    if !is_base64(data) {
        data.retain(|character| !character.is_ascii_whitespace());
        if !is_base64(data) {
            return Err(content_wording::not_base64(mime_type));
        }
    }
    match LENIENT_BASE64.decode(&data[..data.len().min(HEAD)]) {
        Ok(head) if head.is_empty() => Err(content_wording::no_bytes(mime_type)),
        Ok(head) => Ok(head),
        Err(_) => Err(content_wording::not_base64(mime_type)),
    }
}

fn is_base64(data: &str) -> bool {
    let digits = data.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    digits.len() % 4 != 1 && digits.bytes().all(is_digit)
}

/// A type that is not known here may be right, so it stays unless the bytes are of a common one.
fn correct_image_type(head: &[u8], mime_type: &mut String) -> Result<(), Failure> {
    if let Some(actual) = common_type(head) {
        actual.clone_into(mime_type);
    } else if claims_common_type(mime_type) {
        if let Some(actual) = rare_type(head) {
            actual.clone_into(mime_type);
        } else if is_something_else(head) {
            return Err(content_wording::not_an_image(mime_type));
        }
    }
    Ok(())
}

/// Whether it is a document, as a failed download gives, or a sound, or an image that is in base64
/// already. Bytes of no known kind are sent as they are, since tests and placeholders have such.
fn is_something_else(head: &[u8]) -> bool {
    const OPENINGS: [&str; 9] =
        ["<!doctype", "<html", "<?xml", "{\"", "%pdf", "riff", "data:", "ivborw0k", "/9j/"];
    let start = head.trim_ascii_start().to_ascii_lowercase();
    OPENINGS.iter().any(|opening| start.starts_with(opening.as_bytes()))
}

fn claims_common_type(mime_type: &str) -> bool {
    let essence = mime_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    COMMON_SUBTYPES.contains(&essence.strip_prefix("image/").unwrap_or(&essence))
}

/// The formats that the APIs of models take.
fn common_type(head: &[u8]) -> Option<&'static str> {
    if head.starts_with(b"\x89PNG") {
        Some("image/png")
    } else if head.starts_with(b"\xff\xd8\xff") {
        Some("image/jpeg")
    } else if head.starts_with(b"GIF87a") || head.starts_with(b"GIF89a") {
        Some("image/gif")
    } else if head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WEBP") {
        Some("image/webp")
    } else {
        None
    }
}

/// Other formats that are met under the name of a common one.
fn rare_type(head: &[u8]) -> Option<&'static str> {
    match head.get(4..12) {
        Some(b"ftypavif" | b"ftypavis") => Some("image/avif"),
        Some(b"ftypheic" | b"ftypheix") => Some("image/heic"),
        Some(b"ftypmif1") => Some("image/heif"),
        _ if head.starts_with(b"II*\0") || head.starts_with(b"MM\0*") => Some("image/tiff"),
        _ if head.starts_with(b"BM") && head.get(6..10) == Some(&[0; 4]) => Some("image/bmp"),
        _ if is_svg(head) => Some("image/svg+xml"),
        _ => None,
    }
}

fn is_svg(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let text = text.trim_start();
    text.starts_with("<svg") || (text.starts_with("<?xml") && text.contains("<svg"))
}

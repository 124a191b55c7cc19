//! Reading images.

use std::io::Read;
use std::sync::Arc;

use failure_first::prelude::*;

use crate::problem::At;
use crate::root::{MAX_PATH, Root};

const MAX_IMAGE: usize = 3_000_000;
/// An image counts in base64, and the library's lines need room too.
const MAX_REPLY: usize = MAX_IMAGE / 3 * 4 + 1_000;

pub(crate) struct ImageReader(pub Arc<Root>);

#[toolbox]
impl ImageReader {
    /// Shows a PNG, JPEG, GIF or WebP file.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "10s"),
        truncate(max_bytes = MAX_REPLY),
        plain
    )]
    async fn read_image(
        &self,
        /// The file.
        #[bounds(min_len = 1, max_len = MAX_PATH)]
        path: String,
    ) -> Result<Media, Failure> {
        let file = self.0.open_file(self.0.relative(&path)?).at(&path)?;
        let mut bytes = Vec::new();
        file.take(MAX_IMAGE as u64 + 1).read_to_end(&mut bytes).at(&path)?;
        let Some(media_type) = media_type(&bytes) else {
            return Err(Failure::rejected(
                format!("{path:?} is not a PNG, JPEG, GIF or WebP image"),
                "Use read_file for text, such as SVG. Any other image must be converted first.",
            ));
        };
        if bytes.len() > MAX_IMAGE {
            return Err(Failure::rejected(
                format!("{path:?} is larger than {MAX_IMAGE} bytes"),
                "Read a smaller copy of the image, or ask the user for one.",
            ));
        }
        Ok(Media::image(bytes, media_type))
    }
}

/// The type of an image that models can see. Its first bytes decide, as a name can be wrong.
fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

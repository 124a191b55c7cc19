//! Images, audio and links, which travel as content blocks beside the envelope.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::envelope::{Frame, Head};
use super::{Returned, Shaped, ToolOutput};
use crate::contract::{Output, OutputKind};
use crate::reply::{Block, Reply};
use crate::wording;

/// Images, audio and links. They are never cut: if they pass `max_bytes` together, with their
/// data in base64, the reply is `OUTPUT_TOO_LARGE`.
///
/// ```
/// use failure_first::{Link, Media};
///
/// # let png = [0_u8; 8];
/// let chart = Media::image(png, "image/png").and(Link::new("file:///chart.csv", "chart.csv"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Media {
    blocks: Vec<Block>,
    hint: Option<String>,
}

/// A link to a resource, for the client to fetch if it wants to.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    uri: String,
    name: String,
    description: Option<String>,
    mime_type: Option<String>,
}

impl Media {
    /// An image, such as `image/png`.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::of(Block::Image { data: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A sound, such as `audio/wav`.
    pub fn audio(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::of(Block::Audio { data: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    fn of(block: Block) -> Self {
        Self { blocks: vec![block], hint: None }
    }

    /// Adds more media, or a [`Link`].
    #[must_use]
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.blocks.extend(more.blocks);
        self.hint = self.hint.or(more.hint);
        self
    }

    /// Adds advice for the model, or a caption.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    fn shape(self, frame: &Frame) -> Shaped {
        // A client that shows only the envelope must still learn what came with it.
        let summary = self.blocks.iter().map(|block| match block {
            Block::Image { mime_type, .. } => {
                serde_json::json!({"type": "image", "mime_type": mime_type})
            }
            Block::Audio { mime_type, .. } => {
                serde_json::json!({"type": "audio", "mime_type": mime_type})
            }
            Block::Link { uri, name, .. } => {
                serde_json::json!({"type": "link", "uri": uri, "name": name})
            }
        });
        let summary = serde_json::Value::from_iter(summary).to_string();
        let text =
            Head::new(true, None).open("media", &summary) + &frame.tail("", [self.hint.as_deref()]);
        let data = self.blocks.iter().map(|block| match block {
            Block::Image { data, .. } | Block::Audio { data, .. } => data.len(),
            Block::Link { description, .. } => description.as_ref().map_or(0, String::len),
        });
        if text.len() + data.sum::<usize>() > frame.max_bytes {
            return Err(wording::output_too_large(frame.contract.max_bytes));
        }
        Ok(Reply { blocks: self.blocks, ..Reply::success(text) })
    }
}

impl Link {
    /// A link to `uri`, shown as `name`.
    pub fn new(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self { uri: uri.into(), name: name.into(), description: None, mime_type: None }
    }

    /// Says what the resource is.
    #[must_use]
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into());
        self
    }

    /// Gives the resource's MIME type.
    #[must_use]
    pub fn mime_type(mut self, mime_type: impl Into<String>) -> Self {
        self.mime_type = Some(mime_type.into());
        self
    }
}

impl From<Link> for Media {
    fn from(Link { uri, name, description, mime_type }: Link) -> Self {
        Self::of(Block::Link { uri, name, description, mime_type })
    }
}

#[diagnostic::do_not_recommend]
impl ToolOutput for Media {
    const OUTPUT: Output = Output::new(OutputKind::Media, None);
    const ERASE: fn(Self) -> Returned = |media| Returned::ready(|frame| media.shape(frame));
}

#[diagnostic::do_not_recommend]
impl ToolOutput for Link {
    const OUTPUT: Output = Media::OUTPUT;
    const ERASE: fn(Self) -> Returned = |link| Media::ERASE(link.into());
}

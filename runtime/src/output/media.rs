//! Images, audio and links, which travel as content blocks beside the text of a reply.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::attached::{Attached, is_first_page, whole_reply};
use super::success::Attachments;
use super::{Block, Data, ReplyContext, Returned, Shaped, Text, ToolOutput, media_type};
use crate::contract::{Output, OutputKind};

/// Images, audio and links. They are never cut: if they pass `max_bytes` together, with their
/// data in base64, the reply is `OUTPUT_TOO_LARGE`.
///
/// Declare the tool `plain`, or some clients will drop its images. To send a text with them, return
/// `(Text, Media)`.
///
/// ```
/// use failure_first::{Link, Media};
///
/// # let png = b"\x89PNG\r\n\x1a\n";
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
    /// An image, such as `image/png`. If the bytes are those of another format, it is sent as that.
    /// If there are none, or they are a web page or the like, the reply is `OUTPUT_INVALID`.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::of(Block::Image { data: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A sound, such as `audio/wav`. Without bytes, the reply is `OUTPUT_INVALID`.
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

    fn shape(mut self, context: &ReplyContext) -> Shaped {
        media_type::correct(&mut self.blocks)?;
        let size_of_blocks: usize = self.blocks.iter().map(Block::size).sum();
        let hint = context.hint(&[self.hint.as_deref()]);
        let success = context.success(None, Data::Media(self.blocks), hint.as_deref());
        if success.len() + size_of_blocks > context.max_bytes {
            return Err(context.too_large());
        }
        Ok(success)
    }

    fn shape_beside(mut self, text: Text, context: &ReplyContext) -> Shaped {
        media_type::correct(&mut self.blocks)?;
        let text = text.with_further_hint(self.hint);
        let attachments = Attachments { blocks: self.blocks, ..Attachments::default() };
        if is_first_page(context)
            && let Some(whole) = whole_reply(&text, &attachments, context)
        {
            return Ok(whole);
        }
        let blocks = attachments.blocks;
        Attached { attachments: Attachments::default(), blocks, left_out: Vec::new() }
            .shape(&text, context)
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
    const ERASE: fn(Self) -> Returned = |media| Returned::value(|context| media.shape(context));
}

#[diagnostic::do_not_recommend]
impl ToolOutput for Link {
    const OUTPUT: Output = Media::OUTPUT;
    const ERASE: fn(Self) -> Returned = |link| Media::ERASE(link.into());
}

#[diagnostic::do_not_recommend]
impl<T: Into<Text>> ToolOutput for (T, Option<Media>) {
    const OUTPUT: Output = Output { has_attachments: true, ..Text::OUTPUT };
    const ERASE: fn(Self) -> Returned = |(text, media)| {
        let text: Text = text.into();
        match media {
            Some(media) => Returned::value(|context| media.shape_beside(text, context)),
            None => Text::ERASE(text),
        }
    };
}

#[diagnostic::do_not_recommend]
impl<T: Into<Text>, M: Into<Media>> ToolOutput for (T, M) {
    const OUTPUT: Output = <(T, Option<Media>)>::OUTPUT;
    const ERASE: fn(Self) -> Returned =
        |(text, media)| <(T, Option<Media>)>::ERASE((text, Some(media.into())));
}

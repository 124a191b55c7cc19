//! The content blocks that older revisions of the protocol lack. Their clients fail a whole call
//! on a block that they do not know, though they pass over members that they do not.

use rmcp::model::{CallToolResult, ContentBlock, ProtocolVersion};

use super::RequestContext;
use crate::output::{Block, Reply};

/// What the client of one request can take.
#[derive(Clone, Copy)]
pub(super) struct Revision {
    has_audio: bool,
    has_links: bool,
}

impl Revision {
    pub(super) fn of(context: &RequestContext) -> Self {
        match context.protocol_version() {
            Some(version) => Self {
                has_audio: version >= ProtocolVersion::V_2025_03_26,
                has_links: version >= ProtocolVersion::V_2025_06_18,
            },
            None => Self { has_audio: true, has_links: true },
        }
    }

    /// The result that `write` makes of `reply`, without the blocks that this revision lacks.
    /// A link is in the text as well, so only audio is a loss that the model must be told of.
    pub(super) fn result(
        self,
        mut reply: Reply,
        write: impl FnOnce(&Reply) -> CallToolResult,
    ) -> CallToolResult {
        if !self.has_audio
            && let Reply::Success(success) = &mut reply
            && success.blocks().iter().any(|block| matches!(block, Block::Audio { .. }))
        {
            success.note_audio_left_out();
        }
        let mut result = write(&reply);
        result.content.retain(|block| match block {
            ContentBlock::Audio(_) => self.has_audio,
            ContentBlock::ResourceLink(_) => self.has_links,
            _ => true,
        });
        result
    }
}

//! Writing, editing and deleting.

use std::io::{self, Read, Seek, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cap_fs_ext::DirExt;
use cap_std::fs::File;
use failure_first::ToolSet;
use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::draft::Draft;
use crate::problem::At;
use crate::remove::remove_tree;
use crate::replace::Replacer;
use crate::root::{MAX_PATH, Root, or_dot};

const TIMEOUT: Duration = Duration::from_secs(45);
const MAX_ACCOUNT: usize = 8_000;
/// Room for the failure of every path, however long.
const MAX_KEPT_ACCOUNT: usize = 2_000_000;
const DELETE_FILES: &str = "Deletes files, links (not their targets) and folders, for good.";

pub(crate) struct Editor {
    root: Arc<Root>,
    turn: Mutex<()>,
}

#[derive(ToolInput)]
struct Deletion {
    /// What to delete.
    #[bounds(min_items = 1, max_items = 100, each(min_len = 1, max_len = MAX_PATH))]
    paths: Vec<String>,
    /// Also delete folders that are not empty.
    #[bounds(default = false)]
    recursive: bool,
}

#[derive(Serialize, JsonSchema)]
struct Written {
    bytes: usize,
    created: bool,
}

#[derive(Serialize, JsonSchema)]
struct Edited {
    replaced: u64,
}

#[toolbox]
impl Editor {
    /// Creates a file, with any missing folders, or replaces all of one. It is atomic.
    #[failure_first_tool(
        effect(destructive, idempotent, closed_world),
        timeout(cancel, after = TIMEOUT),
        truncate(max_bytes = 2_000)
    )]
    fn write_file(
        &self,
        /// The file.
        #[bounds(min_len = 1, max_len = MAX_PATH)]
        path: String,
        /// All of its new text.
        #[bounds(min_len = 0, max_len = 500_000)]
        content: String,
        context: Context,
    ) -> Result<Json<Written>, Failure> {
        let _turn = self.take_turn(&context)?;
        let draft = Draft::new(&self.root, &path)?;
        let written = Written { bytes: content.len(), created: draft.is_new() };
        draft.write(&context, |sink| sink.write_all(content.as_bytes()).at(&path))?;
        Ok(Json(written))
    }

    /// Replaces exact text in a file. It is atomic.
    #[failure_first_tool(
        effect(destructive, closed_world),
        timeout(cancel, after = TIMEOUT),
        truncate(max_bytes = 2_000)
    )]
    fn edit_file(
        &self,
        /// The file.
        #[bounds(min_len = 1, max_len = MAX_PATH)]
        path: String,
        /// The text to replace, with enough around it to occur only once.
        #[bounds(min_len = 1, max_len = 100_000)]
        old_text: String,
        /// What to put in its place.
        #[bounds(min_len = 0, max_len = 100_000)]
        new_text: String,
        /// Replace every occurrence.
        #[bounds(default = false)]
        replace_all: bool,
        context: Context,
    ) -> Result<Json<Edited>, Failure> {
        let _turn = self.take_turn(&context)?;
        let source = self.root.open_file(self.root.relative(&path)?).at(&path)?;
        let mut texts = [old_text, new_text];
        let is_lf = texts.concat().contains('\n') && !texts.concat().contains('\r');
        if is_lf && has_crlf_lines(&source).at(&path)? {
            texts = texts.map(|text| text.replace('\n', "\r\n"));
            context.hint("The file's lines end in CRLF, so the line ends sent were read as CRLF.");
        }
        Draft::new(&self.root, &path)?.write(&context, |sink| {
            let mut replacer = Replacer::new(&texts[0], &texts[1]);
            while replacer.step(&source, &mut *sink).at(&path)? {
                context.check_cancelled()?;
                if !replace_all && (replacer.replaced > 1 || replacer.overlaps) {
                    break;
                }
            }
            match replacer.replaced {
                0 => Err(Failure::not_found(
                    format!("old_text does not occur in {path:?}, which is unchanged"),
                    "Read the file, and copy the text exactly, with its spaces and line ends.",
                )),
                replaced if !replace_all && (replaced > 1 || replacer.overlaps) => {
                    Err(Failure::rejected(
                        format!("old_text occurs more than once in {path:?}, which is unchanged"),
                        "Add the lines around it to old_text, or set replace_all to true.",
                    ))
                }
                replaced => Ok(Json(Edited { replaced })),
            }
        })
    }
}

#[toolbox(
    collector = json_tools,
    timeout(cancel, after = TIMEOUT),
    truncate(max_bytes = MAX_ACCOUNT)
)]
impl Editor {
    #[failure_first_tool(description = DELETE_FILES, effect(destructive, idempotent, closed_world))]
    fn delete_files(
        &self,
        #[serde(flatten)] deletion: Deletion,
        context: Context,
    ) -> Result<Batch<String>, Failure> {
        self.delete_all(deletion, &context)
    }
}

// A batch is JSON in either form. This one keeps the account that does not fit its reply.
#[toolbox(
    collector = plain_tools,
    timeout(cancel, after = TIMEOUT),
    truncate(max_bytes = MAX_ACCOUNT)
)]
impl Editor {
    #[failure_first_tool(
        name = "delete_files",
        description = DELETE_FILES,
        effect(destructive, idempotent, closed_world),
        truncate(store = MAX_KEPT_ACCOUNT)
    )]
    fn delete_files_kept(
        &self,
        #[serde(flatten)] deletion: Deletion,
        context: Context,
    ) -> Result<Batch<String>, Failure> {
        self.delete_all(deletion, &context)
    }
}

impl Editor {
    pub(crate) fn new(root: Arc<Root>) -> Self {
        Self { root, turn: Mutex::default() }
    }

    pub(crate) fn into_tools(self, is_plain: bool) -> ToolSet {
        let editor = Arc::new(self);
        let chosen = if is_plain { Self::plain_tools } else { Self::json_tools };
        Self::tools(editor.clone()).and(chosen(editor))
    }

    fn delete_all(
        &self,
        Deletion { paths, recursive }: Deletion,
        context: &Context,
    ) -> Result<Batch<String>, Failure> {
        let _turn = self.take_turn(context)?;
        Ok(Batch::run_blocking(paths, |path| self.delete(&path, recursive, context).map(|()| path)))
    }

    fn delete(&self, path: &str, recursive: bool, context: &Context) -> Result<(), Failure> {
        let target = self.root.relative(path)?;
        let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(Failure::rejected(
                format!("{path:?} is the root, or does not end in a name"),
                "Name each file or folder to delete.",
            ));
        };
        let folder = self.root.dir().open_dir(or_dot(parent)).at(path)?;
        if !folder.symlink_metadata(name).at(path)?.is_dir() {
            folder.remove_file_or_symlink(name).at(path)
        } else if recursive {
            remove_tree(&folder, name, path, context)
        } else {
            folder.remove_dir(name).at(path)
        }
    }

    /// Models send calls in parallel, and of two edits that read the same file one would be lost.
    fn take_turn(&self, context: &Context) -> Result<MutexGuard<'_, ()>, Failure> {
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        context.check_cancelled().map(|()| turn)
    }
}

/// Whether the file starts with lines that all end in CRLF.
fn has_crlf_lines(mut file: &File) -> io::Result<bool> {
    let mut head = Vec::new();
    file.take(64 * 1024).read_to_end(&mut head)?;
    file.rewind()?;
    let mut ends = memchr::memchr_iter(b'\n', &head).peekable();
    Ok(ends.peek().is_some() && ends.all(|end| head[..end].ends_with(b"\r")))
}

//! A command's exit status and output, as one text.

use failure_first::{CommandOutput, Text};

/// The exit status, and then each stream that is not empty, unchanged, under a heading.
///
/// The status comes first so that it stays when the middle of a long text is cut.
pub(crate) fn transcript(output: CommandOutput) -> Text {
    let mut text = status(&output);
    let mut has_gap = false;
    for (name, stream) in [("stdout", output.stdout), ("stderr", output.stderr)] {
        if !stream.as_str().is_empty() {
            text += &format!("\n--- {name} ---\n");
            text += stream.as_str();
            has_gap |= stream.is_partial();
        }
    }
    let text = Text::new(text);
    if has_gap { text.cut("the output was too long to keep whole") } else { text }
}

fn status(output: &CommandOutput) -> String {
    match (output.exit_code, output.signal) {
        (Some(code), _) => format!("exit code: {code}"),
        (None, Some(signal)) => format!("killed by signal: {signal}"),
        (None, None) => "exit code: unknown".to_owned(),
    }
}

//! Every tool, held to its contract by the verifier, in a scratch folder.

use std::fs;

use failure_first_verify::Verifier;
use serde_json::json;
use workspace::Options;

#[tokio::test]
async fn every_failure_is_caught() {
    for plain in [false, true] {
        let root = tempfile::tempdir().unwrap();
        let lines: String = (0..2_000).map(|line| format!("line {line}\n")).collect();
        fs::write(root.path().join("long.txt"), lines).unwrap();
        fs::write(root.path().join("dot.gif"), "GIF89a").unwrap();
        let options = Options { allow_commands: true, plain, ..Options::default() };

        let mut verifier = Verifier::new(workspace::server(root.path(), options).unwrap())
            .example("write_file", json!({"path": "notes.txt", "content": "a line\n"}))
            .example(
                "edit_file",
                json!({"path": "notes.txt", "old_text": "a ", "new_text": "a b "}),
            )
            .example("read_file", json!({"path": "long.txt"}))
            .example("read_files", json!({"paths": ["notes.txt", "missing.txt"]}))
            .example("find_files", json!({"glob": "*.txt"}))
            .example("search", json!({"pattern": "line 1"}))
            .example("delete_files", json!({"paths": ["notes.txt", "missing.txt"]}));
        for tool in ["run_command", "run_long_command", "start_command"] {
            verifier = verifier.example(tool, json!({"command": ["sleep", "0.1"]}));
        }
        if plain {
            verifier = verifier.example("read_image", json!({"path": "dot.gif"}));
        }
        let report = verifier.run().await;
        assert!(report.is_complete(), "{report}");
    }
}

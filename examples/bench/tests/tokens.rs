//! The section `tokens`, which times nothing and so runs in any build.

use std::process::Command;

use serde_json::Value;

fn bench(argument: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_bench")).arg(argument).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_twins_match_their_originals_and_every_listed_tool_is_counted() {
    let report = bench("tokens");
    let listings: Value = serde_json::from_str(&bench("listings")).unwrap();
    for example in ["tracker", "workspace"] {
        let tools = listings[example]["failure-first"]["result"]["tools"].as_array().unwrap();
        assert!(!tools.is_empty());
        for tool in tools {
            let name = tool["name"].as_str().unwrap();
            assert!(report.contains(&format!("| `{name}` |")), "{name} is not in {report}");
        }
    }
}

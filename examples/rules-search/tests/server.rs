//! The real binary, called through rmcp's client over stdio.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use failure_first::testing::{Client, Reply, check_boundaries};
use rules_search::SAMPLES;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::{Child, Command};

const BINARY: &str = env!("CARGO_BIN_EXE_rules-search");
const RULE: &str =
    "---\nname: café\ntags: [git, review]\nscore: 7.5\n---\n\n# Title\n\n---\nText\n";

struct Session {
    client: Client,
    _server: Child,
}

impl Session {
    async fn start(folder: Option<&Path>) -> Self {
        Self::start_with(&[], folder).await
    }

    async fn start_with(flags: &[&str], folder: Option<&Path>) -> Self {
        let mut command = Command::new(BINARY);
        command.args(flags).args(folder).current_dir(std::env::temp_dir()).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let output = server.stdout.take().unwrap();
        let input = server.stdin.take().unwrap();
        Self { client: Client::over(output, input).await.unwrap(), _server: server }
    }

    async fn on_scratch_folder() -> (Self, TempDir) {
        let folder = TempDir::new().unwrap();
        (Self::start(Some(folder.path())).await, folder)
    }

    async fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.client.call(tool, arguments).await
    }

    async fn list(&self, keyword: &str) -> Value {
        self.call("list_rules", json!({"keyword": keyword})).await.json().clone()
    }

    async fn read(&self, name: &str) -> Reply {
        self.call("read_rule", json!({"name": name})).await
    }
}

fn names(page: &Value) -> Vec<&str> {
    page["items"].as_array().unwrap().iter().map(|rule| rule["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn both_tools_keep_their_contract_at_the_edges() {
    for server in [rules_search::server(SAMPLES), rules_search::plain_server(SAMPLES)] {
        let tried = check_boundaries(&server).await.unwrap();
        assert!(tried > 20, "only {tried} cases");
    }
}

#[tokio::test]
async fn a_rule_is_markdown_with_the_flag_and_json_without() {
    let folder = TempDir::new().unwrap();
    let body = "# Say \"naïve\"\n\n```make\nall:\n\techo C:\\dir\n```";
    fs::write(folder.path().join("a.md"), RULE.replace("# Title\n\n---\nText", body)).unwrap();

    let plain = Session::start_with(&["--plain"], Some(folder.path())).await.read("café").await;
    assert_eq!(plain.text(), format!("complete: true\n\n{body}"));
    assert_eq!(plain.result().structured_content, None);

    let reply = Session::start(Some(folder.path())).await.read("café").await;
    let envelope = json!({"complete": true, "text": body});
    assert_eq!(serde_json::from_str::<Value>(reply.text()).unwrap(), envelope);
    assert_eq!(reply.result().structured_content, Some(envelope));
}

#[tokio::test]
async fn the_flag_changes_no_tool_name_and_no_list() {
    let mut seen = Vec::new();
    for flags in [&[][..], &["--plain"]] {
        let session = Session::start_with(flags, None).await;
        let tools = session.client.tools().await;
        assert!(tools.iter().map(|tool| &tool.name).eq(["list_rules", "read_rule"]));
        let page = session.list("rust").await;
        assert_eq!(page["total"], 12);
        seen.push(page);
    }
    assert_eq!(seen[0], seen[1]);
}

#[tokio::test]
async fn the_ten_best_come_first_and_the_rest_follow() {
    let session = Session::start(None).await;
    let first = session.list("RUST").await;
    let best = json!({"name": "rust-errors-as-values", "tags": ["rust", "errors"], "score": 9.5});
    assert_eq!(first["items"][0], best);
    assert_eq!(first["meta"]["broken_files"], Value::Null);
    assert_eq!([&first["returned"], &first["total"], &first["next_offset"]], [10, 12, 10]);
    assert_eq!(first["complete"], false);
    let scores = first["items"].as_array().unwrap().iter().map(|rule| rule["score"].as_f64());
    assert!(scores.rev().is_sorted());

    let rest = session.call("list_rules", json!({"keyword": "RUST", "offset": 10})).await;
    assert_eq!(names(rest.json()), ["rust-additive-features", "rust-doc-examples"]);
    assert_eq!(rest.json()["complete"], true);
    assert_eq!(names(&session.list("security sql").await), ["sql-bind-parameters"]);
}

#[tokio::test]
async fn a_miss_suggests_what_to_try() {
    let session = Session::start(None).await;
    let page = session.list("secruity").await;
    assert_eq!((&page["complete"], &page["total"]), (&json!(true), &json!(0)));
    assert!(page["hint"].as_str().unwrap().contains("Did you mean \"security\"?"));

    let reply = session.read("git-say").await;
    assert_eq!(reply.code(), Some("EXEC_NOT_FOUND"));
    assert!(reply.text().contains("git-say-why"));
    assert_eq!(session.read("../README.md").await.code(), Some("EXEC_NOT_FOUND"));
    let blank = session.call("list_rules", json!({"keyword": " "})).await;
    assert_eq!(blank.code(), Some("PARAM_INVALID"));
}

#[tokio::test]
async fn a_missing_folder_has_a_remedy_that_works_without_a_restart() {
    let scratch = TempDir::new().unwrap();
    let folder = scratch.path().join("my rules");
    let session = Session::start(Some(&folder)).await;
    let reply = session.call("list_rules", json!({"keyword": "git"})).await;
    assert_eq!(reply.code(), Some("EXEC_NOT_FOUND"));
    assert!(reply.text().contains("my rules does not exist. Ask the user to create it"));

    fs::create_dir_all(folder.join("nested")).unwrap();
    assert!(session.list("git").await["hint"].as_str().unwrap().contains("has no rules"));
    fs::write(folder.join("nested/RULE.MD"), RULE).unwrap();
    fs::write(folder.join("._RULE.MD"), "what macOS leaves behind").unwrap();
    let page = session.list("git").await;
    assert_eq!((names(&page), &page["complete"]), (vec!["café"], &json!(true)));
}

#[tokio::test]
async fn files_as_people_save_them_give_the_same_rule() {
    let (session, folder) = Session::on_scratch_folder().await;
    let tags = [
        "git, review",
        "git review",
        "\"git; review\"",
        "\n  - git\n  - review",
        "\n\t- git\n\t- review",
    ];
    let texts = tags.map(|tags| RULE.replace("[git, review]", tags)).into_iter().chain([
        RULE.to_owned(),
        format!("\u{feff}{RULE}"),
        format!("\n\n{RULE}\n\n"),
        RULE.replace('\n', "\r\n"),
        RULE.replace('\n', "\r"),
        RULE.replace("é", "e\u{301}"),
        RULE.replace(": ", ":\u{a0}"),
        RULE.replace("7.5", "\"7.5\" # good\nauthor: Zoë"),
        RULE.replace("name", "Name").replacen("---", "--- ", 2),
    ]);
    let wide = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{RULE}").encode_utf16().flat_map(order).collect()
    };
    for bytes in
        texts.map(String::into_bytes).chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)])
    {
        fs::write(folder.path().join("rule.md"), &bytes).unwrap();
        let file = String::from_utf8_lossy(&bytes);
        let expected = json!([{"name": "café", "tags": ["git", "review"], "score": 7.5}]);
        assert_eq!(session.list("CAFÉ").await["items"], expected, "{file}");
        assert_eq!(session.read("café").await.json()["text"], "# Title\n\n---\nText", "{file}");
    }
}

#[tokio::test]
async fn a_broken_file_is_reported_beside_the_good_ones() {
    let (session, folder) = Session::on_scratch_folder().await;
    fs::write(folder.path().join("a.md"), RULE).unwrap();
    let texts = [
        (String::new(), "does not start with frontmatter"),
        ("---\nname: b\n".into(), "never closed"),
        (RULE.replace("café", "a: b"), "line 2 is not valid YAML"),
        (RULE.replace("score: 7.5\n", ""), "has no score"),
        (RULE.replace("7.5", "7,5"), "\"7,5\", which is not a number"),
        (RULE.replace("7.5", "NaN"), "not a number"),
        (RULE.replace("[git, review]", "#git #review"), "tags are blank"),
        (RULE.replace("[git, review]", "{a: b}"), "tags are not words"),
        (RULE.replace("café", "CAFÉ"), "already that of a.md"),
        (RULE.replace("git", &"x".repeat(9000)), "at most 100 characters"),
        (RULE.replace("Title", "\0"), "line 7 has a NUL byte"),
        (RULE.repeat(20_000), "larger than"),
    ];
    let latin = (b"---\nname: caf\xe9\n---\n".to_vec(), "line 2 is not UTF-8");
    for (bytes, problem) in
        texts.map(|(text, why)| (text.into_bytes(), why)).into_iter().chain([latin])
    {
        fs::write(folder.path().join("b.md"), bytes).unwrap();
        let page = session.list("git").await;
        assert_eq!((names(&page), &page["complete"]), (vec!["café"], &json!(false)), "{problem}");
        let broken = &page["meta"]["broken_files"][0];
        assert_eq!(broken["file"], "b.md");
        assert!(broken["problem"].as_str().unwrap().contains(problem), "{broken}");
        assert!(session.read("b").await.text().contains(problem));
    }
}

#[tokio::test]
async fn many_broken_files_are_counted_and_leave_room_for_rules() {
    let (session, folder) = Session::on_scratch_folder().await;
    fs::write(folder.path().join("a.md"), RULE).unwrap();
    (0..200).for_each(|number| fs::write(folder.path().join(format!("{number}.md")), "").unwrap());
    let page = session.list("git").await;
    assert_eq!(names(&page), ["café"]);
    assert!(page["notice"].as_str().unwrap().contains("200 of the files"));
}

#[tokio::test]
async fn a_long_rule_is_read_in_pages() {
    let folder = TempDir::new().unwrap();
    let body = "A line that says naïve.\n".repeat(400) + "End";
    fs::write(folder.path().join("a.md"), RULE.replace("# Title\n\n---\nText", &body)).unwrap();
    for flags in [&[][..], &["--plain"]] {
        let session = Session::start_with(flags, Some(folder.path())).await;
        let first = session.read("café").await;
        let rest = json!({"name": "café", "offset": first.json()["next_offset"]});
        let second = session.call("read_rule", rest).await;
        assert_eq!([first.body(), second.body()].concat(), body);
    }
}

#[tokio::test]
async fn a_name_or_a_tag_that_looks_like_a_number_stays_as_typed() {
    let (session, folder) = Session::on_scratch_folder().await;
    let rule = RULE.replace("café", "007").replace("[git, review]", "[0x1F, +1, 1.10, True]");
    fs::write(folder.path().join("rule.md"), rule).unwrap();
    let expected = json!([{"name": "007", "tags": ["0x1F", "+1", "1.10", "True"], "score": 7.5}]);
    assert_eq!(session.list("007").await["items"], expected);
}

#[tokio::test]
async fn a_limits_file_changes_the_figures_however_it_was_saved() {
    let sample = include_str!("../limits.toml");
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("limits.toml");
    for text in [sample.to_owned(), format!("\u{feff}{}", sample.replace('\n', "\r\n"))] {
        fs::write(&file, text).unwrap();
        let session = Session::start_with(&["--limits", file.to_str().unwrap()], None).await;
        assert_eq!(names(&session.list("rust").await).len(), 3);
    }
}

#[tokio::test]
async fn a_bad_limits_file_stops_the_start_and_names_the_cause() {
    let folder = TempDir::new().unwrap();
    for (text, cause) in [
        (None, "limits.toml"),
        (Some("[tools.list_rules]\nafter = 5"), "a duration such as \"10s\""),
        (Some("[tools.list_rules]\ntimeout = \"5s\""), "unknown field `timeout`"),
        (Some("[tools.list_rule]\nafter = \"5s\""), "write `list_rules`"),
    ] {
        let file = folder.path().join("limits.toml");
        text.into_iter().for_each(|text| fs::write(&file, text).unwrap());
        let mut command = Command::new(BINARY);
        let output = command.arg("--limits").arg(file).stdin(Stdio::null()).output().await.unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && error.contains(cause), "{error}");
    }
}

mod contract {
    use failure_first_verify::assert_contract;
    use rules_search::SAMPLES;

    #[tokio::test]
    async fn the_contract_has_not_changed() {
        assert_contract(&rules_search::server(SAMPLES), "contract.lock").await;
        assert_contract(&rules_search::plain_server(SAMPLES), "contract-plain.lock").await;
    }
}

mod evidence {
    use failure_first_verify::Verifier;
    use rules_search::SAMPLES;
    use serde_json::json;

    #[tokio::test]
    async fn every_failure_is_caught() {
        for server in [rules_search::server(SAMPLES), rules_search::plain_server(SAMPLES)] {
            let verifier =
                Verifier::new(server).example("read_rule", json!({"name": "git-say-why"}));
            let report = verifier.run().await;
            assert!(report.is_complete(), "{report}");
        }
    }
}

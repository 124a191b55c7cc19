//! Writes the Rust of each section of docs/recipes.md to a file, for the tests to include.

use std::path::PathBuf;
use std::{env, fs};

const PAGE: &str = "../../docs/recipes.md";

/// The heading of each recipe, and the name of its file.
const RECIPES: [(&str, &str); 3] =
    [("A REST API", "rest.rs"), ("A SQL database", "sql.rs"), ("A command", "command.rs")];

fn main() {
    println!("cargo::rerun-if-changed={PAGE}");
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    assert_eq!(page.matches("```rust").count(), RECIPES.len(), "each recipe needs a test");

    for (heading, file) in RECIPES {
        let (_, section) = page.split_once(&format!("\n## {heading}\n")).expect(heading);
        let (_, rest) = section.split_once("```rust\n").expect(heading);
        let (code, _) = rest.split_once("```").expect(heading);
        fs::write(folder.join(file), code).unwrap();
    }
}

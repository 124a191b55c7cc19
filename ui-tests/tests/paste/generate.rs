//! Seeded tools and types, bare or declared partly or wrongly, with the errors that they deserve.
//!
//! In the tables, `«words»` marks where an error with those words is to start.

use fastrand::Rng;

const PRELUDE: &str = "#![allow(unused)]
use std::collections::*;
use failure_first::prelude::*;
type Ids = Vec<u64>;
const MOST: usize = 20;
#[derive(ToolInput, PartialEq, Eq, Hash)]
enum Mode { Fast, Slow }
#[derive(ToolInput)]
struct Name(#[bounds(min_len = 1, max_len = 9)] String);
";

struct Kind {
    types: &'static [&'static str],
    needs_bounds: bool,
    bounds: &'static [&'static str],
}

const KINDS: &[Kind] = &[
    Kind {
        types: &[
            "u8",
            "i64",
            "usize",
            "f32",
            "f64",
            "Option<u16>",
            "Box<i8>",
            "std::num::NonZeroU32",
        ],
        needs_bounds: true,
        bounds: &[
            "#[bounds(min = 1, max = MOST)]",
            "«incomplete»#[bounds()]",
            "«incomplete»#[bounds(min = 120)]",
            "«incomplete»#[bounds(max = 5)]",
            "«incomplete»#[bounds(default = 111)]",
            "#[bounds(«wrong kind»min_len = 1, «wrong kind»max_items = 2 * 4)]",
            "#[bounds(«comma»min = 1 max = 2)]",
            "#[bounds(min = 9, «below its lower»max = 3)]",
            "#[bounds(min = 1, «cannot have»max = 1e300 * 1e300)]",
            "#[bounds(min = 1, max = 5, «outside»default = 6, «outside»example = -6)]",
            "#[bounds(«unknown key»minimum = 1, «takes a number»max = \"9\")]",
            "#[bounds(min = 1, max = 5, «twice»max = 6, «only to text»pattern = \"a\")]",
        ],
    },
    Kind {
        types: &["String", "&str", "Option<&str>", "std::path::PathBuf", "Option<Box<str>>"],
        needs_bounds: true,
        bounds: &[
            "#[bounds(min_len = 0, max_len = MOST, secret)]",
            "«incomplete»#[bounds(min_len = 300)]",
            "«incomplete»#[bounds(max_len = 9, default = \"\")]",
            "«incomplete»#[bounds(«wrong kind»max = 80)]",
            "#[bounds(«cannot have»min_len = -1, max_len = 9, «regular expression»pattern = \"[a\")]",
            "#[bounds(min_len = 1, max_len = 2, «not a value»default = \"long\")]",
            "#[bounds(min_len = 1, max_len = 2, «no items»each(min = 1), «nothing»trim)]",
        ],
    },
    Kind {
        types: &[
            "Vec<String>",
            "&[u8]",
            "Ids",
            "Option<BTreeSet<i32>>",
            "Vec<Vec<Option<f64>>>",
            "HashMap<Mode, Vec<String>>",
            "VecDeque<BTreeMap<String, u8>>",
        ],
        needs_bounds: true,
        bounds: &[
            "«incomplete»#[bounds(min_items = 1, max_items = 5)]",
            "«incomplete»#[bounds(min_items = 60)]",
            "#[bounds(min_items = 1, max_items = 5, «incomplete»each())]",
            "«incomplete»#[bounds(«wrong kind»max_len = 5, «incomplete»each(«no use»secret))]",
        ],
    },
    Kind {
        types: &["BTreeMap<String, bool>", "HashMap<u8, Name>", "HashMap<String, String>"],
        needs_bounds: true,
        bounds: &[
            "«incomplete»#[bounds(max_items = 5)]",
            "«incomplete»#[bounds(«incomplete»keys())]",
        ],
    },
    Kind {
        types: &["serde_json::Value", "(u8, String)", "Option<std::net::IpAddr>", "char"],
        needs_bounds: true,
        bounds: &[
            "#[bounds(max_bytes = 100)]",
            "#[bounds(«wrong kind»max_len = 100)]",
            "#[bounds(«does not apply»min_items = 1, «wrong kind»max_items = 100)]",
        ],
    },
    Kind {
        types: &["bool", "Mode", "Option<Mode>"],
        needs_bounds: false,
        bounds: &["#[bounds(«does not apply»max = 1)]", "#[bounds(«the default»default = \"on\")]"],
    },
];

const EFFECTS: &[&str] = &[
    "effect(read_only)",
    "effect(destructive, idempotent)",
    "«does not say»effect(closed_world)",
    "effect(additive, «contradicts»read_only)",
    "effect(«unknown key»readonly)",
    "«takes keys»effect = read_only",
    "effect(«contradicts»read_only, destructive, «only where»idempotent = false)",
    "«annotations»annotations(title = \"A tool\", destructive_hint = false)",
];

const TIMEOUTS: &[&str] = &[
    "timeout(async, max_run = \"1h\")",
    "«`after` is missing»«`max_run` is missing»timeout(continue)",
    "«`max_run` is missing»timeout(continue, after = \"2h\")",
    "«`after` is missing»timeout(continue, max_run = \"1s\")",
    "«does not say»timeout(max_run = \"1m\")",
    "timeout(continue, after = \"5m\", «longer»max_run = \"1m\")",
    "timeout(async, «no use»after = \"1s\", «not a duration»max_run = \"1.5 hours\")",
    "«unknown key»timout(continue, «not a duration»after = 5, max_run = \"1m\")",
];

const OF_VALUES: &[&str] = &[
    "truncate(max_bytes = 512)",
    "«is missing»truncate(«one of»keep = tale)",
    "truncate(max_bytes = 8_000, «not more than»store = 5)",
    "truncate(«not return a list»max_items = 5, «at least»max_bytes = MOST)",
];

const OF_LISTS: &[&str] = &[
    "truncate(max_items = MOST, max_bytes = 512)",
    "«how many items»truncate(default_items = 80, max_bytes = 512)",
    "«is missing»«how many items»truncate()",
    "truncate(max_items = 5, «more than»default_items = 6, «at least»max_bytes = 0)",
];

const EXTRAS: &[&str] = &[
    "strict",
    "«refuse»name = \"a tool\"",
    "«at least»max_running = 0",
    "«is missing»rate(calls = 5)",
    "«is missing»«is missing»breaker(hide)",
    "«nothing»summary = \"A tool.\"",
    "«must be Send»local",
    "«which class»«`remedy` is missing»errors()",
    "«takes keys»errors = internal",
    "rate(calls = 5, «from 1 ms»per = std::time::Duration::ZERO)",
];

const VALUES: &[&str] = &[
    "()",
    "String",
    "Result<u64, Failure>",
    "std::io::Result<Json<Vec<u8>>>",
    "«as it is»Option<String>",
    "Result<«as it is»BTreeMap<String, u8>, std::fmt::Error>",
];

const LISTS: &[&str] = &["Vec<String>", "Ids", "Result<Page<u8>, Failure>", "Lazy<bool>"];

pub struct Draft {
    pub source: String,
    /// Where each error starts, and words of its message.
    pub faults: Vec<(usize, String)>,
}

pub fn draft(seed: u64, items: usize) -> Draft {
    let mut rng = Rng::with_seed(seed);
    let mut marked = PRELUDE.to_owned();
    for index in 0..items {
        let is_bare = rng.u8(..3) == 0;
        marked += &match rng.u8(..8) {
            0 => {
                let fields = fields(&mut rng, is_bare, false);
                format!("#[derive(ToolInput)]\nstruct Input{index} {{\n{fields}}}\n")
            }
            1 | 2 => {
                let method = tool(&mut rng, index, is_bare, "&self,\n");
                format!("struct Box{index};\n#[toolbox]\nimpl Box{index} {{\n{method}}}\n")
            }
            _ => tool(&mut rng, index, is_bare, ""),
        };
    }
    let mut draft = Draft { source: String::new(), faults: Vec::new() };
    for (index, part) in marked.split(['«', '»']).enumerate() {
        match index % 2 {
            0 => draft.source += part,
            _ => draft.faults.push((draft.source.len(), part.to_owned())),
        }
    }
    draft
}

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn tool(rng: &mut Rng, index: usize, is_bare: bool, receiver: &str) -> String {
    let is_async = rng.bool();
    let has_context = rng.u8(..4) == 0;
    let is_list = rng.bool();
    let cancels: &[_] = if is_async || has_context {
        &["timeout(cancel, after = \"1s\")", "«`after` is missing»timeout(cancel)"]
    } else {
        &["«`after` is missing»timeout(«nothing could stop»cancel)"]
    };
    let mut keys = Vec::new();
    let mut missing = String::new();
    let mut doc = "/// A tool.\n";
    if is_bare || rng.u8(..4) == 0 {
        doc = "";
        missing = "«no doc comment»".to_owned();
    }
    for (choices, words) in [
        (EFFECTS, "«its effect»"),
        (if rng.u8(..3) == 0 { cancels } else { TIMEOUTS }, "«runs long»"),
        (if is_list { OF_LISTS } else { OF_VALUES }, "«how large»"),
    ] {
        if is_bare || rng.u8(..4) == 0 {
            missing += words;
        } else {
            keys.push(pick(rng, choices));
        }
    }
    if !is_bare {
        keys.push(pick(rng, EXTRAS));
    }
    rng.shuffle(&mut keys);

    let output = pick(rng, if is_list { LISTS } else { VALUES });
    // Whether a refused type is a list is not known, so `max_items` cannot be held against it.
    keys.iter_mut()
        .filter(|key| output.contains('«') && key.contains("max_items"))
        .for_each(|key| *key = OF_VALUES[0]);
    let keys = if is_bare { String::new() } else { format!("({})", keys.join(", ")) };
    let asyncness = if is_async { "async " } else { "" };
    let context = if has_context { "context: Context,\n" } else { "" };
    let parameters = fields(rng, is_bare, true);
    format!(
        "{doc}#[failure_first_tool{keys}]\n{asyncness}fn {missing}tool_{index}(\n\
         {receiver}{parameters}{context}) -> {output} {{ todo!() }}\n"
    )
}

fn fields(rng: &mut Rng, is_bare: bool, may_borrow: bool) -> String {
    let mut fields = String::new();
    for index in 0..rng.usize(..6) {
        let kind = &KINDS[rng.usize(..KINDS.len())];
        let ty = pick(rng, kind.types);
        if ty.contains('&') && !may_borrow {
            continue;
        }
        let mut missing = String::new();
        if is_bare || rng.u8(..4) == 0 {
            missing += "«no doc comment»";
        } else {
            fields += "/// A value.\n";
        }
        if !is_bare && rng.u8(..4) > 0 {
            fields += &format!("{}\n", pick(rng, kind.bounds));
        } else if kind.needs_bounds {
            missing += "«has no bounds»";
        }
        fields += &format!("{missing}field_{index}: {ty},\n");
    }
    fields
}

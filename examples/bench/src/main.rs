//! Measures failure-first beside its peers, and prints Markdown tables.
//!
//! The method is in `docs/performance.md`. Every ratio is a cost over a cost, so lower is better.
//! A wrong reply is an error, and so is a soak that fails.

mod cargo;
mod client;
mod generated;
mod kernel;
mod report;
mod rounds;
mod sections;
mod servers;

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::rounds::Effort;
use crate::sections::{Needs, SECTIONS, Section};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    if let ["serve", server @ ..] = &arguments[..] {
        return servers::serve(server);
    }
    if arguments == ["listings"] {
        return sections::tokens::print_listings();
    }
    if arguments.iter().any(|argument| matches!(*argument, "-h" | "--help")) {
        println!("{}", usage());
        return Ok(());
    }
    let (effort, sections) = choose(&arguments)?;
    let needs = sections.iter().map(|section| section.needs).max().unwrap_or(Needs::Nothing);
    if needs == Needs::ReleaseBuild {
        ensure!(!cfg!(debug_assertions), "a debug build times nothing of use; add --release");
    }
    if needs >= Needs::Linux {
        ensure!(cfg!(target_os = "linux"), "the benchmark reads /proc, so run it on Linux");
        println!("{}", report::machine()?);
    }
    if effort == Effort::Quick {
        println!("\nThis is a quick run: its figures are rough.");
    }
    for Section { name, run, .. } in sections {
        let started = Instant::now();
        println!("\n## {name}");
        run(effort).with_context(|| format!("the section `{name}` failed"))?;
        eprintln!("\n({name} took {:.0?})", started.elapsed());
    }
    Ok(())
}

fn usage() -> String {
    let names: Vec<_> = SECTIONS.iter().map(|section| section.name).collect();
    format!(
        "usage: bench [--quick] [SECTION]...
       bench listings    (prints the tool lists that `tokens` counts, as JSON)
sections: {} (default: all)",
        names.join(" ")
    )
}

fn choose(arguments: &[&str]) -> Result<(Effort, Vec<&'static Section>)> {
    let mut effort = Effort::Full;
    let mut chosen = Vec::new();
    for &argument in arguments {
        if argument == "--quick" {
            effort = Effort::Quick;
            continue;
        }
        let section = SECTIONS.iter().find(|section| section.name == argument);
        chosen.push(section.with_context(|| format!("no section is {argument:?}\n{}", usage()))?);
    }
    Ok((effort, if chosen.is_empty() { SECTIONS.iter().collect() } else { chosen }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_choose_sections_and_none_means_all() {
        let (effort, sections) = choose(&["soak", "--quick"]).unwrap();
        assert_eq!((effort, sections.len(), sections[0].name), (Effort::Quick, 1, "soak"));
        assert_eq!(choose(&[]).unwrap().1.len(), SECTIONS.len());
    }

    #[test]
    fn an_unknown_section_gets_the_list() {
        let error = choose(&["sok"]).err().unwrap().to_string();
        assert!(error.contains("\"sok\"") && error.contains("soak"), "{error}");
    }
}

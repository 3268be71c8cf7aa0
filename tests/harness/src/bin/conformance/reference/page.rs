//! Writes one page of the reference, with a section for each family.

use super::{Entry, Page, statuses};
use anyhow::Result;
use rnpp_catalog::{Forms, Param, Signature};
use std::collections::BTreeSet;
use std::fmt::Write;

impl Page {
    pub fn text(&self) -> Result<String> {
        let mut text = format!(
            "# {}\n\nThe [index](README.md) explains these tables. `make headers` generates this page.\n",
            self.title()
        );
        for (family, entries) in &self.families {
            writeln!(text, "\n## {family}")?;
            for (summary, entries) in grouped(entries, |it| Ok(it.signature.summary.clone()))? {
                writeln!(text, "\n{}.\n", escaped(&summary))?;
                functions(&mut text, &entries)?;
            }
            parameters(&mut text, entries)?;
        }
        let entries = self.families.values().flatten();
        let headings: BTreeSet<_> = entries.flat_map(|entry| &entry.differences).collect();
        text += if headings.is_empty() { "" } else { "\n" };
        for heading in headings {
            writeln!(text, "[{heading}]: ../differences.md#{}", self.kind.name())?;
        }
        Ok(text)
    }
}

/// The entries that have each key, in the order of the catalog.
fn grouped<'a>(
    entries: impl IntoIterator<Item = &'a Entry>,
    key: impl Fn(&Entry) -> Result<String>,
) -> Result<Vec<(String, Vec<&'a Entry>)>> {
    let mut groups: Vec<(String, Vec<_>)> = Vec::new();
    for entry in entries {
        let key = key(entry)?;
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(entry),
            None => groups.push((key, vec![entry])),
        }
    }
    Ok(groups)
}

/// Functions share a row if only their names and types differ.
fn functions(text: &mut String, entries: &[&Entry]) -> Result<()> {
    let cells = |entry: &Entry| {
        let queries = entry.queries.iter().map(|it| format!("<br>Size query: {}", in_order(it)));
        let statuses = statuses::names(&entry.statuses)?.join(", ");
        let links: Vec<_> = entry.differences.iter().map(|it| format!("[{it}]")).collect();
        Ok(format!(
            "{}{} | {} | {}",
            in_order(&entry.signature),
            String::from_iter(queries),
            if statuses.is_empty() { "None: a rejected call reports success" } else { &statuses },
            links.join("; ")
        ))
    };
    let has_queries = entries.iter().any(|entry| !entry.queries.is_empty());
    let first = if has_queries { "Functions (size queries)" } else { "Functions" };
    writeln!(text, "| {first} | Parameters | Errors | Differences |\n|---|---|---|---|")?;
    for (cells, entries) in grouped(entries.iter().copied(), cells)? {
        let names: Vec<_> = entries.into_iter().map(names).collect();
        writeln!(text, "| {} | {cells} |", names.join("<br>"))?;
    }
    Ok(())
}

fn names(entry: &Entry) -> String {
    let name = |signature: &Signature| match signature.forms {
        Forms::Both => format!("`{}_Ctx`", signature.name),
        Forms::Ctx => format!("`{}_Ctx`†", signature.name),
        Forms::Plain => format!("`{}`", signature.name),
    };
    let queries = entry.queries.iter().map(|query| format!(" ({})", name(query)));
    name(&entry.signature) + &String::from_iter(queries)
}

fn in_order(signature: &Signature) -> String {
    let names: Vec<_> = signature.params.iter().map(|param| param.name).collect();
    format!("`{}`", names.join(", "))
}

/// One row for each parameter of the family, whatever its count of channels.
fn parameters(text: &mut String, entries: &[Entry]) -> Result<()> {
    let queries = entries.iter().flat_map(|entry| &entry.queries);
    let signatures = entries.iter().map(|entry| &entry.signature).chain(queries);
    let all: Vec<_> =
        signatures.flat_map(|it| it.params.iter().map(move |param| (it, param))).collect();
    let key = |it: &Param| (it.name, it.role, it.direction, it.space, it.extent);
    let mut rows = Vec::new();
    for &(signature, param) in &all {
        let alike = all.iter().filter(|(_, other)| key(other) == key(param));
        let channels = alike.map(|(_, other)| other.channels).max().unwrap_or(1);
        let mut meaning = signature.describe(&param.with_channels(channels));
        if channels > 1 {
            meaning = meaning.replace(&format!(" {channels} "), " N ");
        }
        let row = format!("| `{}` | {} | {meaning} |", param.name, param.direction.word());
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    Ok(writeln!(text, "\n| Parameter | Direction | Meaning |\n|---|---|---|\n{}", rows.join("\n"))?)
}

/// Keeps Markdown from taking a formula for emphasis, a tag or a link.
fn escaped(text: &str) -> String {
    ["*", "<", "["].iter().fold(text.into(), |text, mark| text.replace(mark, &format!("\\{mark}")))
}

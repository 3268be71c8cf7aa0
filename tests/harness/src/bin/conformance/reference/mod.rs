//! Generates `docs/reference/` from the catalog and from the tests' own tables.

mod differences;
mod index;
mod page;
pub mod statuses;

use crate::any::FUNCTIONS;
use crate::subject::{Purpose, faults};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Domain, Kind, Role, Signature, family_of};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference");

/// What the reference says of one function.
struct Entry {
    signature: Signature,
    /// The size queries of its scratch.
    queries: Vec<Signature>,
    statuses: BTreeSet<i32>,
    /// Headings of `docs/differences.md`.
    differences: Vec<&'static str>,
}

/// The functions of one kind in one library.
struct Page {
    kind: Kind,
    domain: Domain,
    families: BTreeMap<String, Vec<Entry>>,
}

impl Page {
    fn new(kind: Kind, domain: Domain) -> Result<Page> {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for signature in kind.signatures().into_iter().filter(|it| it.domain == domain) {
            if !signature.has(Role::ScratchSize) {
                let family = family_of(&signature.name).to_owned();
                families.entry(family).or_default().push(Entry::new(signature)?);
            }
        }
        Ok(Page { kind, domain, families })
    }

    fn file(&self) -> String {
        format!("{:?}-{}.md", self.domain, self.kind.name()).to_lowercase()
    }

    fn title(&self) -> String {
        let library = if self.domain == Domain::Signal { "libnpps" } else { "libnppist" };
        format!("{} ({library})", self.kind.title())
    }
}

impl Entry {
    fn new(signature: Signature) -> Result<Entry> {
        let Some(function) = FUNCTIONS.iter().find(|it| it.signature.name == signature.name) else {
            let statuses = statuses::of_host_function(&signature)?;
            return Ok(Entry { signature, queries: vec![], statuses, differences: vec![] });
        };
        let case = function.cases(Purpose::Recorded).into_iter().next().context("no cases")?;
        let mut queries: Vec<_> = faults::queries(&case).cloned().collect();
        queries.dedup_by(|a, b| a.name == b.name);
        let (statuses, differences) = (statuses::of(function)?, differences::of(function));
        Ok(Entry { signature, queries, statuses, differences })
    }
}

/// The text of each file, by its name.
fn files() -> Result<BTreeMap<String, String>> {
    differences::are_all_placed()?;
    let mut pages = Vec::new();
    for domain in [Domain::Signal, Domain::Image] {
        for kind in Kind::ALL {
            pages.push(Page::new(kind, domain)?);
        }
    }
    pages.retain(|page| !page.families.is_empty());
    let mut files = BTreeMap::from([("README.md".into(), index::text(&pages)?)]);
    for page in &pages {
        files.insert(page.file(), page.text()?);
    }
    // A search for the plain name finds the one with `_Ctx`.
    let words: BTreeSet<_> = files.values().flat_map(|text| text.split('`')).collect();
    let names = rnpp_catalog::signatures().into_iter().flat_map(|it| it.symbols().last());
    let missing: Vec<_> = names.filter(|name| !words.contains(name.as_str())).collect();
    ensure!(missing.is_empty(), "no page names {missing:?}");
    Ok(files)
}

pub fn has_sources() -> bool {
    Path::new(FOLDER).with_file_name("differences.md").exists()
}

pub fn write() -> Result<()> {
    let files = files()?;
    if Path::new(FOLDER).exists() {
        fs::remove_dir_all(FOLDER)?;
    }
    fs::create_dir(FOLDER)?;
    files.iter().try_for_each(|(name, text)| Ok(fs::write(Path::new(FOLDER).join(name), text)?))
}

pub fn is_current() -> Result<()> {
    let mut committed = BTreeMap::new();
    for entry in fs::read_dir(FOLDER)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        committed.insert(name, fs::read_to_string(entry.path())?);
    }
    ensure!(committed == files()?, "docs/reference is stale: run `make headers`");
    Ok(())
}

/// Fails unless the reference lists `heading` for the function `name`.
pub fn lists_difference(name: &str, heading: &str) -> Result<()> {
    let function = FUNCTIONS.iter().find(|it| it.signature.name == name).context("no such row")?;
    let is_listed = differences::of(function).contains(&heading);
    ensure!(is_listed, "src/catalog/differences does not give `{heading}` to {name}");
    Ok(())
}

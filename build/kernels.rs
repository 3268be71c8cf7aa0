//! Instantiates the catalog's kernels, one module for each operator of each library.

use crate::headers;
use crate::nvcc::Nvcc;
use anyhow::{Context, Result};
use rnpp_catalog::{Layout, Reduction};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, thread};

/// Compiled modules, by content. It is outside `OUT_DIR` so that all profiles and ABIs share it.
const CACHE: &str = "target/kernels";

/// The kernels of one module: for each entry point, the rows that use it.
type Module<'a> = BTreeMap<String, Vec<&'a Reduction>>;

/// The entry point that serves a row, and the name of its Rust `static`. Rows that differ only
/// in their outputs share one.
pub fn kernel_name(row: &Reduction) -> String {
    let (domain, operator) = (row.domain(), row.operator.name);
    let types = row.operator_types().replace("Npp", "").replace(", ", "");
    format!("rnpp_{domain:?}{operator}_{types}_{:?}", kernel_layout(row))
}

/// Pooled channels are a wider image of one, and alpha is reduced but not written.
fn kernel_layout(row: &Reduction) -> Layout {
    match row.layout {
        _ if row.pooled => Layout::C1,
        Layout::AC4 => Layout::C4,
        layout => layout,
    }
}

/// Compiles every module, and returns the Rust source that embeds them.
pub fn build(nvcc: &Nvcc, rows: &[Reduction], out: &Path) -> Result<String> {
    let mut modules: BTreeMap<String, Module> = BTreeMap::new();
    for row in rows {
        let name = format!("{:?}_{}", row.domain(), row.operator.name).to_lowercase();
        modules.entry(name).or_default().entry(kernel_name(row)).or_default().push(row);
    }
    headers::write_kernel_params(out)?;
    fs::create_dir_all(CACHE)?;

    let queue = Mutex::new(modules.iter());
    let next = || queue.lock().expect("no worker panics while it holds the queue").next();
    let work = || -> Result<()> {
        while let Some((name, module)) = next() {
            compile(nvcc, name, module, out)?;
        }
        Ok(())
    };
    let jobs: usize = env::var("NUM_JOBS")?.parse()?;
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })?;

    let mut rust = String::new();
    for (name, module) in &modules {
        writeln!(rust, "embed_module!({name}, \"/{name}.fatbin\");")?;
        for kernel in module.keys() {
            writeln!(rust, "pub static {kernel}: Kernel = Kernel::new(&{name}, c\"{kernel}\");")?;
        }
    }
    Ok(rust)
}

fn cuda_source(module: &Module) -> Result<String> {
    let family = module.values().flatten().next().context("a module has a row")?.operator.family;
    let mut source =
        format!("#include \"operators/{family}.cuh\"\n#include \"reduce/kernel.cuh\"\n");
    for (kernel, rows) in module {
        let (operator, types, layout) =
            (rows[0].operator.name, rows[0].operator_types(), kernel_layout(rows[0]));
        // A kernel has code only for the outputs that its rows have.
        let outputs: BTreeSet<_> = rows
            .iter()
            .flat_map(|row| row.outputs())
            .map(|output| {
                format!(", Output<Statistic::{:?}, Npp{}>", output.statistic, output.element.part())
            })
            .collect();
        let outputs: String = outputs.into_iter().collect();
        writeln!(source, "RNPP_REDUCE_KERNEL({kernel}, {operator}<{types}>, {layout:?}{outputs})")?;
    }
    Ok(source)
}

/// Leaves `NAME.fatbin` in `out`, from the cache if nothing that it depends on has changed.
fn compile(nvcc: &Nvcc, name: &str, module: &Module, out: &Path) -> Result<()> {
    let source = cuda_source(module)?;
    let mut included = BTreeMap::new();
    read_includes(&source, out, &mut included)?;
    let mut hasher = DefaultHasher::new();
    (nvcc.fingerprint(), &source, included).hash(&mut hasher);
    let cached = PathBuf::from(format!("{CACHE}/{name}-{:016x}.fatbin", hasher.finish()));
    if !cached.exists() {
        let path = out.join(format!("{name}.cu"));
        fs::write(&path, source)?;
        // Another build may want the same entry, so it appears whole or not at all.
        let fresh = tempfile::NamedTempFile::new_in(CACHE)?;
        nvcc.compile(&path, fresh.path(), out)?;
        fresh.persist(&cached)?;
    }
    fs::copy(cached, out.join(format!("{name}.fatbin")))?;
    Ok(())
}

/// Reads every file that `source` includes in quotes, at any depth.
fn read_includes(source: &str, out: &Path, found: &mut BTreeMap<String, String>) -> Result<()> {
    for name in
        source.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'))
    {
        if !found.contains_key(name) {
            let folder = if name == headers::KERNEL_PARAMS { out } else { Path::new("cuda") };
            let text = fs::read_to_string(folder.join(name)).context(format!("no cuda/{name}"))?;
            found.insert(name.into(), text.clone());
            read_includes(&text, out, found)?;
        }
    }
    Ok(())
}

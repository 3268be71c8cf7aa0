//! Compiles the kernels' modules, side by side and through a cache.

use crate::fatbin::{self, Target};
use crate::headers;
use crate::kinds::Module;
use crate::nvcc::Nvcc;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs, thread};

/// Compiles every module into `out`. `cache` holds compiled modules by their content.
pub fn build(nvcc: &Nvcc, modules: &[(&String, &Module)], cache: &Path, out: &Path) -> Result<()> {
    headers::write_kernel_params(out)?;
    fs::create_dir_all(cache)?;

    let queue = Mutex::new(modules.iter());
    let next = || queue.lock().expect("no worker panics while it holds the queue").next();
    let work = || -> Result<()> {
        while let Some((name, module)) = next() {
            compile(nvcc, name, &module.source, cache, out)?;
        }
        Ok(())
    };
    let jobs: usize = env::var("NUM_JOBS")?.parse()?;
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}

/// Leaves `NAME.fatbin` in `out`. The cache has an entry for each of its images, so builds for
/// different sets of architectures compile only what they do not share.
fn compile(nvcc: &Nvcc, name: &str, source: &str, cache: &Path, out: &Path) -> Result<()> {
    let mut included = BTreeMap::new();
    read_includes(source, out, &mut included)?;
    let entry = |target: Target| {
        let mut hasher = DefaultHasher::new();
        (nvcc.fingerprint(target), source, &included).hash(&mut hasher);
        cache.join(format!("{name}-{:016x}.fatbin", hasher.finish()))
    };
    let (targets, output) = (nvcc.targets.iter().copied(), out.join(format!("{name}.fatbin")));
    let missing: Vec<_> = targets.clone().filter(|&target| !entry(target).exists()).collect();
    if !missing.is_empty() {
        let path = out.join(format!("{name}.cu"));
        fs::write(&path, source)?;
        // In one run of nvcc, machine code and PTX of the same architecture share most of the work.
        nvcc.compile(&missing, &path, &output, out)?;
        for (target, part) in fatbin::split(&fs::read(&output)?)? {
            // Another build may want the same entry, so it appears whole or not at all.
            let fresh = tempfile::NamedTempFile::new_in(cache)?;
            fs::write(&fresh, part)?;
            fresh.persist(entry(target))?;
        }
    }
    let read = |target| {
        let part = fs::read(entry(target)).context(format!("{name} lacks {target:?}"))?;
        if nvcc.is_for_platform { fatbin::recompress(&part) } else { Ok(part) }
    };
    Ok(fs::write(output, fatbin::join(&targets.map(read).collect::<Result<Vec<_>>>()?)?)?)
}

/// Reads every file that `source` includes in quotes, at any depth.
fn read_includes(source: &str, out: &Path, found: &mut BTreeMap<String, String>) -> Result<()> {
    for name in
        source.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'))
    {
        // A kind's params.h includes the shared one.
        let name = name.trim_start_matches("../");
        if !found.contains_key(name) {
            let folder =
                if name.ends_with(headers::KERNEL_PARAMS) { out } else { Path::new("cuda") };
            let text = fs::read_to_string(folder.join(name)).context(format!("no cuda/{name}"))?;
            found.insert(name.into(), text.clone());
            read_includes(&text, out, found)?;
        }
    }
    Ok(())
}

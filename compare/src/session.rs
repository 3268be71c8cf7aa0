//! The folder through which `rnpp compare` and the program's processes share one run.
//!
//! Its file `table` is mapped by all of them, and has a fixed set of counters for each symbol. So
//! the counts survive a crash, and take the same room however many calls there are. Links in the
//! folder lead to `librnpp.so` and to where the user wants files written.

use crate::judge::Verdict;
use crate::skip::Skip;
use crate::symbol::Symbol;
use anyhow::{Result, ensure};
use rnpp_catalog::Abi;
use serde_json::Value;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use crate::difference::text;

/// It names the folder in the program's environment.
pub const VARIABLE: &str = "RNPP_COMPARE_SESSION";

/// How many differing calls of each function are described, and saved.
pub const DESCRIBED: u64 = 3;

#[repr(C)]
struct Table {
    abi: AtomicU64,
    calls: AtomicU64,
    /// The bytes that saved calls may still take.
    room: AtomicU64,
    entries: [Entry; Symbol::COUNT],
}

#[repr(C)]
struct Entry {
    calls: AtomicU64,
    verdicts: [AtomicU64; 3],
    skips: [AtomicU64; Skip::COUNT],
    driver_error: AtomicU64,
    described: AtomicU64,
    /// The bits of a float that is not negative, which order as it does.
    worst: AtomicU64,
    timed: AtomicU64,
    nanoseconds: [AtomicU64; 2],
}

pub struct Settings<'a> {
    pub abi: Abi,
    pub rnpp: &'a Path,
    pub save: Option<&'a Path>,
    pub save_bytes: u64,
    pub log: Option<&'a Path>,
}

/// What became of one call.
pub(crate) struct Outcome {
    pub verdict: Verdict,
    pub worst: f64,
    pub nanoseconds: Option<[u64; 2]>,
    pub headings: Vec<&'static str>,
}

/// The totals of one function. Times are those of NVIDIA's library and of rnpp.
pub struct Totals {
    pub symbol: Symbol,
    pub calls: u64,
    pub verdicts: [u64; 3],
    pub skips: Vec<(Skip, u64)>,
    pub worst: f64,
    pub timed: u64,
    pub microseconds: [f64; 2],
    pub differences: Vec<Value>,
}

pub struct Session {
    folder: PathBuf,
    table: &'static Table,
    /// A process that has joined holds a shared lock on it.
    file: Option<File>,
    has_log: bool,
}

impl Session {
    /// `folder` is empty.
    pub fn create(folder: &Path, settings: &Settings) -> Result<Session> {
        // Unlike a hole in the file, written zeros cannot fail later for lack of disk space.
        fs::write(folder.join("table"), vec![0; size_of::<Table>()])?;
        let links =
            [("librnpp.so", Some(settings.rnpp)), ("save", settings.save), ("log", settings.log)];
        for (name, target) in links.into_iter().filter_map(|(name, it)| Some((name, it?))) {
            symlink(path::absolute(target)?, folder.join(name))?;
        }
        let session = Session::open(folder)?;
        let abi = Abi::ALL.iter().take_while(|&&abi| abi != settings.abi).count();
        session.table.abi.store(abi as u64, Relaxed);
        session.table.room.store(settings.save_bytes, Relaxed);
        Ok(session)
    }

    fn open(folder: &Path) -> Result<Session> {
        let file = File::options().read(true).write(true).open(folder.join("table"))?;
        let (bytes, access) = (size_of::<Table>(), libc::PROT_READ | libc::PROT_WRITE);
        ensure!(
            file.metadata()?.len() == bytes as u64,
            "the command is of another version of rnpp"
        );
        // SAFETY: the file has the table's size, any bytes are a table, and it is never unmapped.
        let table = unsafe {
            let start =
                libc::mmap(ptr::null_mut(), bytes, access, libc::MAP_SHARED, file.as_raw_fd(), 0);
            ensure!(start != libc::MAP_FAILED, io::Error::last_os_error());
            &*start.cast::<Table>()
        };
        Ok(Session {
            folder: folder.into(),
            table,
            file: Some(file),
            has_log: folder.join("log").exists(),
        })
    }

    /// The mapping keeps the lock, so the program sees no descriptor of the tool's.
    pub(crate) fn join(folder: &Path) -> Result<Session> {
        let session = Session::open(folder)?;
        session.try_lock(libc::LOCK_SH);
        Ok(Session { file: None, ..session })
    }

    fn try_lock(&self, kind: i32) -> bool {
        // SAFETY: the descriptor is open.
        self.file
            .iter()
            .all(|file| unsafe { libc::flock(file.as_raw_fd(), kind | libc::LOCK_NB) } == 0)
    }

    /// Whether a process that has called NPP is still running.
    pub fn has_members(&self) -> bool {
        !self.try_lock(libc::LOCK_EX)
    }

    pub(crate) fn abi(&self) -> Abi {
        Abi::ALL[self.table.abi.load(Relaxed) as usize]
    }

    /// Where one of the folder's links leads.
    pub(crate) fn link(&self, name: &str) -> Option<PathBuf> {
        fs::read_link(self.folder.join(name)).ok()
    }

    /// Counts a call. Returns its number in the run, from 1, and among its function's, from 0.
    pub(crate) fn begin(&self, symbol: Symbol) -> (u64, u64) {
        (
            self.table.calls.fetch_add(1, Relaxed) + 1,
            self.table.entries[symbol.0].calls.fetch_add(1, Relaxed),
        )
    }

    pub(crate) fn end(&self, symbol: Symbol, number: u64, outcome: Result<Outcome, Skip>) {
        let entry = &self.table.entries[symbol.0];
        match &outcome {
            Ok(Outcome { verdict, worst, nanoseconds, .. }) => {
                entry.verdicts[*verdict as usize].fetch_add(1, Relaxed);
                entry.worst.fetch_max(worst.to_bits(), Relaxed);
                if let Some(both) = nanoseconds {
                    entry.timed.fetch_add(1, Relaxed);
                    entry
                        .nanoseconds
                        .iter()
                        .zip(both)
                        .for_each(|(sum, &it)| _ = sum.fetch_add(it, Relaxed));
                }
            }
            Err(skip) => {
                entry.skips[skip.index()].fetch_add(1, Relaxed);
                if let Skip::Driver(code) = skip {
                    entry.driver_error.store(*code as u64, Relaxed);
                }
            }
        }
        if self.has_log {
            let mut line = match outcome {
                Ok(it) => serde_json::json!({
                    "verdict": it.verdict.name(),
                    "worst_difference": it.worst.min(f64::MAX),
                    "npp_us": it.nanoseconds.map(|both| both[0] as f64 / 1e3),
                    "rnpp_us": it.nanoseconds.map(|both| both[1] as f64 / 1e3),
                    "headings": it.headings,
                }),
                Err(skip) => serde_json::json!({"verdict": "skipped", "reason": skip.to_string()}),
            };
            (line["version"], line["call"], line["name"]) =
                (1.into(), number.into(), symbol.name().into());
            self.append("log", &line.to_string());
        }
    }

    pub(crate) fn has_log(&self) -> bool {
        self.has_log
    }

    /// Whether this differing call is among its function's first few.
    pub(crate) fn may_describe(&self, symbol: Symbol) -> bool {
        self.table.entries[symbol.0].described.fetch_add(1, Relaxed) < DESCRIBED
    }

    pub(crate) fn take_room(&self, bytes: u64) -> bool {
        self.table.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(bytes)).is_ok()
    }

    pub(crate) fn add_difference(&self, symbol: Symbol, difference: &Value) {
        self.append(symbol.name(), &difference.to_string());
    }

    /// One write adds the whole line, so the lines of several processes do not mix.
    fn append(&self, name: &str, line: &str) {
        let file = File::options().create(true).append(true).open(self.folder.join(name));
        if let Err(error) = file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
        {
            let path = self.link(name).unwrap_or(self.folder.join(name));
            self.fail(&format!("cannot write {}: {error}", path.display()));
        }
    }

    /// Keeps the first failure of the tool's own, for the command to report.
    pub(crate) fn fail(&self, message: &str) {
        _ = File::create_new(self.folder.join("failure"))
            .and_then(|mut it| it.write_all(message.as_bytes()));
    }

    pub fn failure(&self) -> Option<String> {
        fs::read_to_string(self.folder.join("failure")).ok()
    }

    /// Those of each function that was called, in alphabetical order.
    pub fn totals(&self) -> Vec<Totals> {
        let of = |(symbol, entry): (Symbol, &Entry)| {
            let load = |counter: &AtomicU64| counter.load(Relaxed);
            let (verdicts, mut skips) =
                (entry.verdicts.each_ref().map(load), entry.skips.each_ref().map(load));
            let ended = verdicts.iter().chain(&skips).sum();
            let calls = load(&entry.calls).max(ended);
            skips[Skip::Unfinished.index()] = calls - ended;
            let reason =
                |(index, count)| (Skip::at(index, load(&entry.driver_error) as i32), count);
            let lines = (calls > 0).then(|| fs::read_to_string(self.folder.join(symbol.name())))?;
            let mut differences: Vec<Value> =
                lines.unwrap_or_default().lines().flat_map(serde_json::from_str).collect();
            differences.sort_by_key(|difference| difference["call"].as_u64());
            Some(Totals {
                symbol,
                calls,
                verdicts,
                skips: skips.into_iter().enumerate().filter(|it| it.1 > 0).map(reason).collect(),
                worst: f64::from_bits(load(&entry.worst)),
                timed: load(&entry.timed),
                microseconds: entry.nanoseconds.each_ref().map(|sum| load(sum) as f64 / 1e3),
                differences,
            })
        };
        Symbol::all().zip(&self.table.entries).filter_map(of).collect()
    }
}

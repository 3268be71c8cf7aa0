//! Starts the program with the comparing library preloaded, and decides the exit status.

use super::{Command, Options, report};
use crate::elf::Elf;
use crate::installation::{Installation, REPLACED};
use crate::linked::LinkedNpp;
use crate::run::{self, Launch};
use crate::{dependencies, environment, holding};
use anyhow::{Context, Result, bail, ensure};
use rnpp_compare::session::{self, Session, Settings, Totals};
use rnpp_compare::{Skip, Verdict, driver, replay};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::{self, ExitCode, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

pub fn perform(installation: &Installation, command: Command) -> Result<ExitCode> {
    let has_difference = match command {
        Command::Compare(options) => compare(installation, &options)?,
        Command::Replay { file } => {
            let (verdict, report) =
                replay::run(&file, |abi| Ok(installation.libraries(abi)?.combined()))?;
            io::stdout().write_all(report.as_bytes())?;
            verdict == Verdict::Different
        }
    };
    Ok(ExitCode::from(u8::from(has_difference)))
}

/// Returns whether any call differed.
fn compare(installation: &Installation, options: &Options) -> Result<bool> {
    // An earlier run's report must not stand for this one's, even if this one cannot start.
    let json = options.json.as_deref().map(create).transpose()?;
    let mut totals = Vec::new();
    let outcome = run_program(installation, options, &mut totals);
    let outcome = outcome.and_then(|()| require_comparisons(&totals));
    if let Some((mut file, path)) = json.zip(options.json.as_ref()) {
        let text = format!("{:#}\n", report::json(&totals, outcome.as_ref().err()));
        file.write_all(text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    outcome.map(|()| totals.iter().any(|it| it.verdicts[Verdict::Different as usize] > 0))
}

fn create(path: &Path) -> Result<File> {
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

/// Prints the report and fills `totals`, even if the program then turns out to have failed.
fn run_program(
    installation: &Installation,
    options: &Options,
    totals: &mut Vec<Totals>,
) -> Result<()> {
    driver::require_gpu()?;
    let name = options.words[0].display();
    require_nvidia(&options.words[0])
        .with_context(|| format!("{name} cannot run on NVIDIA's NPP"))?;
    let Launch { mut command, libraries, with_nvidias, .. } =
        run::prepare(installation, options.abi, false, &options.words)?;
    options.log.as_deref().map(create).transpose()?;
    if let Some(folder) = &options.save {
        let is_usable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        is_usable.with_context(|| format!("cannot save calls in {}", folder.display()))?;
    }

    let folder = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
    let settings = Settings {
        abi: libraries.abi,
        rnpp: &libraries.combined(),
        save: options.save.as_deref(),
        save_bytes: u64::from(options.save_limit) << 20,
        log: options.log.as_deref(),
    };
    let session = Session::create(folder.path(), &settings)?;
    let preload = vec![libraries.preload_folder().join("librnpp_compare.so")];
    command.envs(environment::preloading(&libraries, preload, Vec::new(), &with_nvidias)?);
    command.env(session::VARIABLE, path::absolute(folder.path())?);
    let status = wait_for(command).with_context(|| format!("cannot run {name}"))?;

    *totals = session.totals();
    let mut text = report::text(totals);
    if session.has_members() {
        text += "A process that the program started is still running. Its later calls are not counted.\n";
    }
    io::stderr().write_all(text.as_bytes())?;
    ensure!(
        status.success(),
        "{name} failed ({status}), so the report has only its calls until then"
    );
    session.failure().map_or(Ok(()), |message| bail!(message))
}

/// A program whose libraries cannot be listed passes. What it loads shows when it runs.
fn require_nvidia(name: &OsStr) -> Result<()> {
    let list = |program: PathBuf| LinkedNpp::of(&program, &dependencies::of(&program).ok()?).ok();
    let linked = which::which(name).ok().and_then(list).unwrap_or_default();
    for library in REPLACED.iter().chain(&["libnppc"]) {
        ensure!(
            !linked.lacks(library),
            "{library} is not found; put its folder on LD_LIBRARY_PATH"
        );
    }
    for file in linked.replaced_files() {
        let is_rnpp = holding::has_rnpp(&Elf::open(file)?)?;
        ensure!(
            !is_rnpp,
            "it loads {}, which is rnpp's; put NVIDIA's on LD_LIBRARY_PATH",
            file.display()
        );
    }
    Ok(())
}

/// A run in which no result was compared has shown nothing, and must not pass.
fn require_comparisons(totals: &[Totals]) -> Result<()> {
    ensure!(
        !totals.is_empty(),
        "the program made no call to libnpps or libnppist that could be seen; `rnpp check` lists what it imports"
    );
    let is_compared = |it: &Totals| it.verdicts.iter().any(|&count| count > 0);
    let mut skips = totals.iter().flat_map(|it| &it.skips);
    ensure!(
        totals.iter().any(is_compared) || skips.any(|it| it.0 != Skip::NoNvidia),
        "the program's NPP is not NVIDIA's, so there is nothing to compare rnpp with"
    );
    let has_result = |it: &Totals| {
        it.symbol.uses_the_gpu() && is_compared(it) || it.verdicts[Verdict::Different as usize] > 0
    };
    ensure!(
        totals.iter().any(has_result) || totals.iter().all(|it| it.skips.is_empty()),
        "no result was compared, because every call that has one was skipped"
    );
    Ok(())
}

/// Outlives the program, so that an interrupted run has a report too. A terminal signals the
/// program itself. Other requests to end are passed on to it.
fn wait_for(mut command: process::Command) -> io::Result<ExitStatus> {
    static CHILD: AtomicI32 = AtomicI32::new(0);
    extern "C" fn pass_on(signal: i32, sent: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // SAFETY: the kernel passes a live description, and `kill` may be called in a handler.
        unsafe {
            if (*sent).si_code != libc::SI_KERNEL && CHILD.load(Relaxed) != 0 {
                libc::kill(CHILD.load(Relaxed), signal);
            }
        }
    }
    let mut child = command.spawn()?;
    CHILD.store(child.id() as i32, Relaxed);
    for signal in [libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: zeros are an empty action, and the handler has the type that SA_SIGINFO needs.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = pass_on as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
    child.wait().inspect(|_| CHILD.store(0, Relaxed))
}

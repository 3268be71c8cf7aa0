//! `rnpp run`: chooses the ABI, says what rnpp cannot reach, and becomes the program.

use crate::dependencies::{self, Dependency};
use crate::elf::Elf;
use crate::holding::{self, Holding};
use crate::installation::{Installation, STANDALONE};
use crate::linked::LinkedNpp;
use crate::{environment, privilege};
use anyhow::{Context, Error, Result, bail};
use rnpp_catalog::Abi;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns only if the program cannot be started.
pub fn exec(
    installation: &Installation,
    requested: Option<Abi>,
    standalone: bool,
    words: &[OsString],
) -> Result<Error> {
    let Launch { mut command, libraries, linked, standalone, with_nvidias } =
        prepare(installation, requested, standalone, words)?;
    command.envs(environment::variables(&libraries, &linked, standalone, &with_nvidias)?);
    let error = Error::new(command.exec());
    Ok(error.context(format!("cannot run {}", command.get_program().display())))
}

/// A program that is ready to start, apart from its environment.
pub struct Launch {
    pub command: Command,
    pub libraries: crate::installation::Libraries,
    pub linked: LinkedNpp,
    pub standalone: bool,
    /// The files that have NVIDIA's NPP linked in statically.
    pub with_nvidias: Vec<PathBuf>,
}

/// Finds the program and its ABI, and says what rnpp cannot reach in it.
pub fn prepare(
    installation: &Installation,
    requested: Option<Abi>,
    standalone: bool,
    words: &[OsString],
) -> Result<Launch> {
    let name = Path::new(&words[0]);
    let program = which::which(name).ok().with_context(|| {
        format!(
            "{} is not an executable file, nor on PATH; check its path and mode",
            name.display()
        )
    })?;
    let Survey { linked, with_nvidias, remarks } = match (Elf::try_open(&program)?, requested) {
        (Some(elf), _) => survey(installation, &program, &elf, requested.is_some())?,
        (None, Some(_)) => Survey::default(),
        (None, None) => bail!(
            "{} is not an ELF file, so its NPP is unknown; name the ABI with --abi, or run the \
             program that it starts",
            name.display()
        ),
    };
    for remark in remarks {
        eprintln!("rnpp: {remark}");
    }
    let libraries = installation.libraries(linked.choose_abi(name, requested)?)?;
    // Ours must not hide NVIDIA's, but a program that lacks them could not start at all.
    let standalone = standalone || STANDALONE.iter().any(|library| linked.lacks(library));

    let mut command = Command::new(&program);
    command.arg0(name).args(&words[1..]);
    Ok(Launch { command, libraries, linked, standalone, with_nvidias })
}

/// What a program's files show before it starts.
#[derive(Default)]
struct Survey {
    linked: LinkedNpp,
    /// The files that have NVIDIA's NPP linked in statically.
    with_nvidias: Vec<PathBuf>,
    /// What the user must know of why rnpp may not serve the program.
    remarks: Vec<String>,
}

/// Fails for a privileged program that links NVIDIA's libraries, which is sure to run on them.
fn survey(installation: &Installation, program: &Path, elf: &Elf, has_abi: bool) -> Result<Survey> {
    let (shown, mut remarks) = (program.display(), Vec::new());
    let mut libraries = Vec::new();
    if elf.names_a_loader()? {
        match dependencies::of(program) {
            Ok(all) => libraries = all,
            Err(error) => remarks.push(format!("cannot list the libraries of {shown}: {error:#}")),
        }
    } else {
        remarks.push(format!(
            "{shown} is statically linked, so rnpp can get only under the programs that it starts"
        ));
    }
    let linked = LinkedNpp::of(program, &libraries)?;

    if let Some(privilege) = privilege::gained_by(program)? {
        let remark = format!(
            "{shown} {privilege}, so the loader ignores what `rnpp run` sets; run it as the user \
             that it needs to be, or link it with rnpp"
        );
        for file in linked.replaced_files() {
            if !holding::has_rnpp(&Elf::open(file)?)? {
                bail!(remark);
            }
        }
        remarks.push(remark);
    }

    let served = installation.any()?.served()?;
    let others = libraries.into_iter().filter(|library| !dependencies::is_npp(&library.soname));
    let others = others.filter_map(|Dependency { path, .. }| path);
    let mut with_nvidias = Vec::new();
    for file in [program.canonicalize()?].into_iter().chain(others) {
        let elf = Elf::open(&file)?;
        if holding::has_nvidias(&elf, &served)? {
            remarks.push(Holding::Nvidias.describe(&file));
            with_nvidias.push(file);
        } else if !has_abi && linked.major.is_none() && holding::has_rnpp(&elf)? {
            // It explains the failure to choose an ABI that follows.
            remarks.push(Holding::Rnpp.describe(&file));
        }
    }
    Ok(Survey { linked, with_nvidias, remarks })
}

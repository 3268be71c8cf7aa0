//! Compiles C programs against the built library.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

/// The folder in which `make build` left `librnpp.so`.
pub fn library_folder() -> PathBuf {
    env::current_exe().unwrap().ancestors().nth(2).unwrap().into()
}

pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// The command that runs `source` on the host backend. It also finds the libraries in `folder`.
pub fn compile(folder: &Path, source: &str) -> Command {
    let (path, program) = (folder.join("program.c"), folder.join("program"));
    fs::write(&path, format!("#include <npp.h>\n#include <rnpp.h>\n#include <stdio.h>\n{source}"))
        .unwrap();
    let abi = rnpp_catalog::Abi::named(env!("RNPP_ABI_NAME")).unwrap().number();
    let mut cc = Command::new("cc");
    cc.args(["-Iinclude", &format!("-DRNPP_ABI={abi}"), "-o"]).arg(&program).arg(path);
    succeed(cc.arg("-L").arg(library_folder()).args(["-lrnpp", "-ldl"]));
    let mut run = Command::new(program);
    run.env("LD_LIBRARY_PATH", env::join_paths([folder, &library_folder()]).unwrap())
        .env("RNPP_BACKEND", "host")
        .env_remove("RNPP_LOG");
    run
}

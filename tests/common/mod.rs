//! Compiles C programs against the built library.

#![allow(dead_code, reason = "each test program uses a part")]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

/// The folder in which `make build` left `librnpp.so`, or the one that `RNPP_LIBRARY` is in.
pub fn library_folder() -> PathBuf {
    match env::var_os("RNPP_LIBRARY") {
        Some(file) => Path::new(&file).parent().unwrap().into(),
        None => env::current_exe().unwrap().ancestors().nth(2).unwrap().into(),
    }
}

pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}: {log}", output.status);
    output
}

/// What a command that must succeed prints, and what the library logs.
pub fn printed(command: &mut Command) -> (String, String) {
    let output = succeed(command);
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Builds the C file `source` into `output`, with rnpp's headers and library.
pub fn build(source: impl AsRef<Path>, output: &Path, flags: &[&str]) {
    let abi = rnpp_catalog::Abi::named(env!("RNPP_ABI_NAME")).unwrap().number();
    let mut cc = Command::new("cc");
    cc.args(["-Iinclude", "-Wall", "-Wextra", "-Werror", &format!("-DRNPP_ABI={abi}"), "-o"]);
    cc.arg(output).arg(source.as_ref()).args(flags).arg("-L").arg(library_folder());
    succeed(cc.args(["-Wl,--as-needed", "-lrnpp", "-ldl", "-lpthread"]));
}

/// The command that runs a C file on the host backend. It also finds the libraries in `folder`.
pub fn program(folder: &Path, source: impl AsRef<Path>) -> Command {
    let program = folder.join("program");
    build(source, &program, &["-rdynamic"]);
    let mut run = Command::new(program);
    run.env("LD_LIBRARY_PATH", env::join_paths([folder, &library_folder()]).unwrap())
        .env("RNPP_BACKEND", "host")
        .env_remove("RNPP_LOG")
        .env_remove("CUDA_MODULE_LOADING");
    run
}

/// The same for source text.
pub fn compile(folder: &Path, source: &str) -> Command {
    let path = folder.join("program.c");
    fs::write(&path, format!("#include <npp.h>\n#include <rnpp.h>\n#include <stdio.h>\n{source}"))
        .unwrap();
    program(folder, path)
}

/// The command that runs a C file on the stand-in driver, which is built with `flags`.
pub fn on_stand_in(folder: &Path, source: &str, flags: &[&str]) -> Command {
    let flags = [&["-shared", "-fPIC"], flags].concat();
    build("tests/driver/libcuda.c", &folder.join("libcuda.so.1"), &flags);
    let mut command = program(folder, source);
    command.env("RNPP_BACKEND", "");
    command
}

/// A copy of `command` with more arguments.
pub fn with_arguments(command: &Command, arguments: &[&str]) -> Command {
    let mut copy = Command::new(command.get_program());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => copy.env(name, value),
            None => copy.env_remove(name),
        };
    }
    copy.args(command.get_args()).args(arguments);
    copy
}

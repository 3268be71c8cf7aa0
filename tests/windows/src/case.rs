//! What a test works with: a folder, the package, MinGW, Wine and NVIDIA's DLLs.

use crate::assertions::{Outcome, STRICT};
use std::collections::BTreeSet;
use std::env;
use std::ops::Deref;
use tempfile::TempDir;
use xshell::{Cmd, Shell, cmd};

pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The package's ABI, NVIDIA's release of it, and a release of another ABI with the same DLL names.
pub const ABI: &str = "cuda-13.0";
pub const RELEASE: &str = "13.0.1.2";
pub const LATER_RELEASE: &str = "13.2.0.93";

pub const REPLACED: [&str; 2] = ["npps64_13.dll", "nppist64_13.dll"];

/// It dereferences to a shell that runs commands in the test's folder.
pub struct Case {
    shell: Shell,
    _folder: TempDir,
    pub package: String,
    /// The folder of rnpp's DLLs.
    pub ours: String,
    pub gcc: String,
}

impl Deref for Case {
    type Target = Shell;

    fn deref(&self) -> &Shell {
        &self.shell
    }
}

pub fn tool(request: &[&str]) -> String {
    let shell = Shell::new().unwrap();
    cmd!(shell, "{REPOSITORY}/ci/tool {request...}").succeeds().trim_end().into()
}

/// The folder of NVIDIA's DLLs in a release.
pub fn theirs(release: &str) -> String {
    let bin = if release.starts_with("13.") { "bin/x86_64" } else { "bin" };
    format!("{}/{bin}", tool(&["npp-windows", release]))
}

/// An absolute path as Wine's programs see it.
pub fn windows_path(path: &str) -> String {
    format!("Z:{}", path.replace('/', "\\"))
}

impl Case {
    pub fn new() -> Case {
        let (shell, folder) = (Shell::new().unwrap(), TempDir::with_prefix("é 名 ").unwrap());
        shell.change_dir(&folder);
        shell.set_var("EXPECTED_BACKEND", "host");
        let package = env::var("RNPP_PACKAGE").expect("run ci/test-windows");
        let ours = format!("{package}/lib/rnpp/{ABI}");
        Case { shell, _folder: folder, package, ours, gcc: tool(&["mingw"]) }
    }

    pub fn wine(&self, program: &str) -> Cmd<'_> {
        self.cmd(env::var("WINELOADER").expect("run ci/test-windows")).arg(program)
    }

    /// Puts folders on the `PATH` of the Windows programs that this test runs from now on.
    pub fn set_path(&self, folders: &[&str]) {
        let folders: Vec<_> = folders.iter().map(|folder| windows_path(folder)).collect();
        self.set_var("WINEPATH", folders.join(";"));
    }

    /// Copies files from one folder into another, which need not exist.
    pub fn copy(&self, from: &str, names: &[&str], to: &str) {
        let to = self.create_dir(to).unwrap();
        names.iter().for_each(|name| self.copy_file(format!("{from}/{name}"), &to).unwrap());
    }

    /// A command that compiles a file under `tests/` into `app/OUTPUT`.
    pub fn cc(&self, source: &str, output: &str) -> Cmd<'_> {
        let gcc = &self.gcc;
        self.create_dir("app").unwrap();
        cmd!(self, "{gcc} {STRICT...} -I {REPOSITORY}/tests/drop-in/programs -o app/{output}")
            .arg(format!("{REPOSITORY}/tests/{source}"))
    }

    /// Runs such a command with NVIDIA's headers and DLLs, and nothing of rnpp's.
    #[track_caller]
    pub fn for_nvidia(&self, cc: Cmd) {
        let headers = [tool(&["npp-windows", RELEASE]), tool(&["cuda-runtime"])];
        cc.args(headers.map(|folder| format!("-isystem{folder}/include")))
            .args(REPLACED.map(|name| format!("{}/{name}", theirs(RELEASE))))
            .succeeds();
    }

    /// Runs it with rnpp's headers for the ABI of this `number`, and rnpp's import libraries.
    #[track_caller]
    pub fn for_rnpp(&self, cc: Cmd, number: u32) {
        cc.args([format!("-I{}/include/rnpp", self.package), format!("-DRNPP_ABI={number}")])
            .args(["npps", "nppist"].map(|name| format!("{}/{name}.lib", self.ours)))
            .succeeds();
    }

    /// What objdump says of a PE file's headers, imports and exports.
    pub fn headers_of(&self, file: &str) -> String {
        let objdump = format!("{}objdump", self.gcc.trim_end_matches("gcc"));
        cmd!(self, "{objdump} -p {file}").succeeds()
    }

    pub fn exports_of(&self, file: &str) -> BTreeSet<String> {
        let headers = self.headers_of(file);
        let (_, table) = headers.split_once("[Ordinal/Name Pointer] Table").unwrap();
        let rows = table.lines().skip(1).take_while(|line| !line.is_empty());
        let rows = rows.filter(|line| line.starts_with("\t["));
        rows.map(|row| row.rsplit(' ').next().unwrap().into()).collect()
    }
}

//! The install under test, and the libraries and programs that the tests build.

use crate::assertions::{Ended, Outcome};
use rnpp_catalog::{Abi, Library};
use serde_json::Value;
use std::collections::BTreeMap;
use std::env;
use std::ops::Deref;
use std::path::{self, Path};
use std::sync::{Mutex, OnceLock};
use tempfile::TempDir;
use xshell::{Cmd, Shell, cmd};

pub const ABI: &str = "cuda-13.0";

pub struct Machine {
    /// The repository, or a bundle that is laid out as it is.
    pub root: String,
    pub prefix: String,
    pub toolkit: String,
    pub has_gpu: bool,
    scratch: String,
    built: Mutex<BTreeMap<String, &'static OnceLock<()>>>,
}

impl Machine {
    pub fn new(scratch: &Path) -> Machine {
        let text = |path: &Path| path::absolute(path).unwrap().to_str().unwrap().to_owned();
        let root = text(env::current_exe().unwrap().ancestors().nth(3).unwrap());
        let setting = |name, usual: String| text(env::var(name).unwrap_or(usual).as_ref());
        let prefix = setting("COMPARE_PREFIX", format!("{root}/target/drop-in"));
        let shell = Shell::new().unwrap();
        let info = cmd!(shell, "{prefix}/bin/rnpp info").succeeds();
        info.lines().filter(|line| !line.starts_with("folder")).for_each(|line| println!("{line}"));
        let (toolkit, has_gpu) =
            (setting("NPP_TOOLKIT", "/usr/local/cuda".into()), info.contains("backend  cuda"));
        Machine { root, prefix, toolkit, has_gpu, scratch: text(scratch), built: Mutex::default() }
    }
}

/// It dereferences to a shell in the test's own folder.
pub struct Test {
    shell: Shell,
    pub machine: &'static Machine,
    pub rnpp: String,
    _folder: TempDir,
}

impl Deref for Test {
    type Target = Shell;

    fn deref(&self) -> &Shell {
        &self.shell
    }
}

/// A folder of libraries that a program takes for NVIDIA's.
#[derive(Clone)]
pub struct Npp {
    pub folder: String,
    pub abi: Abi,
}

/// How `rnpp compare` ended, with its JSON report.
pub struct Report {
    pub stdout: String,
    pub stderr: String,
    pub json: Value,
}

impl Report {
    #[track_caller]
    pub fn of(&self, name: &str) -> &Value {
        let found = self.json["functions"].as_array().unwrap().iter().find(|it| it["name"] == name);
        found.unwrap_or_else(|| panic!("no {name} in:\n{}", self.stderr))
    }

    /// The calls of a function that were identical, close, different and skipped.
    #[track_caller]
    pub fn assert_counts(&self, name: &str, expected: [u64; 4]) -> &Report {
        let counts = ["identical", "close", "different", "skipped"]
            .map(|key| self.of(name)[key].as_u64().unwrap());
        assert_eq!(counts, expected, "of {name} in:\n{}", self.stderr);
        assert_eq!(self.of(name)["calls"], counts.iter().sum::<u64>());
        self
    }
}

impl Test {
    pub fn new(machine: &'static Machine) -> Test {
        let (shell, folder) = (Shell::new().unwrap(), tempfile::tempdir().unwrap());
        shell.change_dir(folder.path());
        Test { shell, machine, rnpp: format!("{}/bin/rnpp", machine.prefix), _folder: folder }
    }

    /// The path of a file that all tests share. The first that needs it makes it.
    fn shared(&self, name: &str, make: impl FnOnce(&str)) -> String {
        let path = format!("{}/{name}", self.machine.scratch);
        let new = || &*Box::leak(Box::default());
        let once = *self.machine.built.lock().unwrap().entry(name.into()).or_insert_with(new);
        once.get_or_init(|| make(&path));
        path
    }

    /// Compiles one of `programs`, with rnpp's headers.
    fn cc(&self, source: &str, abi: Abi, output: &str) -> Cmd<'_> {
        let Machine { root, prefix, has_gpu, .. } = self.machine;
        cmd!(
            self,
            "cc {root}/compare/tests/programs/{source}.c -o {output} -I{prefix}/include/rnpp"
        )
        .arg(format!("-DRNPP_ABI={}", abi.number()))
        .args((!has_gpu).then_some("-DSTAND_IN"))
    }

    pub fn librnpp(&self, abi: Abi) -> String {
        format!("{}/lib/rnpp/{}/librnpp.so", self.machine.prefix, abi.name)
    }

    /// The library folder that has only the stand-in driver.
    pub fn stand_in(&self) -> String {
        self.shared("driver", |folder| {
            let source = format!("{}/tests/driver/libcuda_compare.c", self.machine.root);
            self.create_dir(folder).unwrap();
            cmd!(
                self,
                "cc -shared -fPIC {source} -o {folder}/libcuda.so.1 -Wl,-soname,libcuda.so.1"
            )
            .compiles();
        })
    }

    pub fn nvidia(&self) -> Npp {
        Npp { folder: format!("{}/lib64", self.machine.toolkit), abi: Abi::named(ABI).unwrap() }
    }

    /// NVIDIA's own libraries on a GPU, and the mock without one.
    pub fn npp(&self) -> Npp {
        if self.machine.has_gpu { self.nvidia() } else { self.mock(ABI) }
    }

    /// See `programs/mock.c`. On a GPU it passes the calls to NVIDIA's libraries.
    pub fn mock(&self, abi: &str) -> Npp {
        let (abi, real) = (Abi::named(abi).unwrap(), self.nvidia().folder);
        let folder = self.shared(abi.name, |folder| {
            let symbols = [Library::Npps, Library::Nppist].map(Library::symbols).concat();
            let lines = symbols
                .iter()
                .filter(|it| it.starts_with("npp"))
                .map(|it| format!("SYMBOL({it})\n"));
            self.write_file(format!("{folder}/symbols.h"), lines.collect::<String>()).unwrap();
            let soname = |name: &str| format!("lib{name}.so.{}", abi.soname_version());
            let library = |source, name| {
                self.cc(source, abi, &format!("{folder}/{}", soname(name)))
                    .args(["-shared", "-fPIC", "-I", folder, "-L", folder, "-Wl,--no-as-needed"])
                    .arg(format!("-Wl,-soname,{}", soname(name)))
            };
            let mut targets = vec![self.librnpp(abi)];
            if self.machine.has_gpu {
                targets = ["npps", "nppist"].map(|name| format!("{real}/{}", soname(name))).into();
                let core = soname("nppc");
                cmd!(self, "ln -s {real}/{core} {folder}").succeeds();
            } else {
                let (major, minor, patch) = abi.first_release;
                library("mock_core", "nppc")
                    .arg(format!("-DRELEASE={major},{minor},{patch}"))
                    .compiles();
            }
            let targets = Vec::from_iter(targets.iter().map(|path| format!("{path:?}"))).join(",");
            library("mock", "npps")
                .arg(format!("-DTARGETS={targets}"))
                .arg(format!("-l:{}", soname("nppc")))
                .compiles();
            // This one only leads to the other.
            let (image, signal) = (soname("nppist"), soname("npps"));
            cmd!(
                self,
                "cc -shared -xc /dev/null -o {folder}/{image} -Wl,-soname,{image},--no-as-needed"
            )
            .args(["-L", folder, &format!("-l:{signal}")])
            .succeeds();
        });
        Npp { folder, abi }
    }

    /// One of `programs`, linked with those of `npp`'s libraries that it calls.
    pub fn program(&self, name: &str, Npp { folder, abi }: &Npp) -> String {
        self.shared(&format!("{name}{}", folder.replace('/', "-")), |output| {
            let files = ["npps", "nppist", "nppc"]
                .map(|it| format!("{folder}/lib{it}.so.{}", abi.soname_version()));
            let files = files.iter().filter(|file| self.path_exists(file));
            let search = format!("-Wl,--as-needed,-rpath-link,{folder}");
            self.cc(name, *abi, output).arg(search).args(files).compiles();
        })
    }

    /// A command in which the loader finds `npp`, and a driver.
    pub fn with(&self, npp: &Npp, program: &str) -> Cmd<'_> {
        let (command, mut path) = (self.cmd(program), vec![npp.folder.clone()]);
        if self.machine.has_gpu {
            path.extend(env::var("LD_LIBRARY_PATH"));
            return command.env("LD_LIBRARY_PATH", path.join(":"));
        }
        path.push(self.stand_in());
        command.env("LD_LIBRARY_PATH", path.join(":")).env("RNPP_BACKEND", "host")
    }

    /// `rnpp compare`, to which more options and the program are yet to be added.
    pub fn compare(&self, npp: &Npp) -> Cmd<'_> {
        self.with(npp, &self.rnpp).args(["compare", "--json", "report.json"])
    }

    /// The same for a scene, such as `values in_place 100`. Options may come before it.
    pub fn scene(&self, npp: &Npp, words: &str) -> Cmd<'_> {
        let word = |it: &str| {
            if ["values", "callers"].contains(&it) { self.program(it, npp) } else { it.into() }
        };
        self.compare(npp).args(words.split(' ').map(word))
    }

    #[track_caller]
    pub fn report(&self, compare: Cmd, status: i32) -> Report {
        let Ended { stdout, stderr, .. } = compare.exits_with(status);
        let json: Value = serde_json::from_str(&self.read_file("report.json").unwrap()).unwrap();
        assert!(json["version"] == 1 && json["error"].is_string() == (status == 2), "{json}");
        Report { stdout, stderr, json }
    }

    /// The lines of the file `log`, in the order of the calls.
    pub fn log(&self) -> Vec<Value> {
        let text = self.read_file("log").unwrap();
        let mut lines: Vec<Value> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        lines.sort_by_key(|line| line["call"].as_u64());
        lines
    }
}

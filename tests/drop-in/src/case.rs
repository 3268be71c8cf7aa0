//! What a test works with: a folder, an ABI of rnpp and a release of NVIDIA's NPP.

use crate::assertions::Outcome;
use crate::machine::Machine;
use rnpp_catalog::Abi;
use std::collections::BTreeSet;
use std::ops::Deref;
use xshell::{Cmd, Shell, cmd};

/// It dereferences to a shell that runs commands in the test's folder, where `programs` is a link
/// to the C programs.
#[derive(Clone)]
pub struct Case {
    shell: Shell,
    pub machine: &'static Machine,
    /// The ABI's part of a test's name.
    pub label: String,
    /// The test's folder.
    pub here: String,
    pub abi: &'static str,
    /// The `N` of `libnpps.so.N`.
    pub major: String,
    pub prefix: String,
    /// The installed command.
    pub rnpp: String,
    /// The folder of rnpp's libraries.
    pub ours: String,
    /// Compiler flags for rnpp's headers.
    pub our_headers: Vec<String>,
    pub toolkit: String,
    /// The folder of NVIDIA's libraries.
    pub theirs: String,
    /// Compiler flags for NVIDIA's headers.
    pub their_headers: Vec<String>,
}

impl Deref for Case {
    type Target = Shell;

    fn deref(&self) -> &Shell {
        &self.shell
    }
}

impl Case {
    pub fn new(machine: &'static Machine, abi: Abi, toolkit: &str) -> Case {
        Case::of_install(machine, abi, toolkit, &machine.prefix, "lib")
    }

    fn of_install(
        machine: &'static Machine,
        abi: Abi,
        toolkit: &str,
        prefix: &str,
        libdir: &str,
    ) -> Case {
        let shell = Shell::new().unwrap();
        shell.set_var("EXPECTED_BACKEND", &machine.backend);
        Case {
            shell,
            machine,
            label: format!("{}::", abi.name),
            here: String::new(),
            abi: abi.name,
            major: abi.soname_version().to_string(),
            prefix: prefix.into(),
            rnpp: format!("{prefix}/bin/rnpp"),
            ours: format!("{prefix}/{libdir}/rnpp/{}", abi.name),
            our_headers: vec![
                format!("-I{prefix}/include/rnpp"),
                format!("-DRNPP_ABI={}", abi.number()),
            ],
            toolkit: toolkit.into(),
            theirs: format!("{toolkit}/lib64"),
            their_headers: vec!["-isystem".into(), format!("{toolkit}/include")],
        }
    }

    /// The same folder and toolkit, with an ABI of some install.
    pub fn with_install(&self, abi: &str, prefix: &str, libdir: &str) -> Case {
        let other =
            Case::of_install(self.machine, Abi::named(abi).unwrap(), &self.toolkit, prefix, libdir);
        Case { shell: self.shell.clone(), here: self.here.clone(), ..other }
    }

    pub fn with_abi(&self, abi: &str) -> Case {
        self.with_install(abi, &self.prefix, "lib")
    }

    /// For a test whose name should have no ABI.
    pub fn unlabelled(self) -> Case {
        Case { label: String::new(), ..self }
    }

    pub fn has_gpu(&self) -> bool {
        self.machine.backend == "cuda"
    }

    pub fn repository(&self) -> &str {
        self.machine.repository.as_ref().unwrap()
    }

    pub fn is_before_cuda(&self, major: u32) -> bool {
        self.major.parse::<u32>().unwrap() < major
    }

    /// How many of the 88 symbols in `core.c` this release declares. CUDA 13 has only `_Ctx` forms.
    pub fn declared(&self) -> usize {
        if self.is_before_cuda(13) { 88 } else { 44 }
    }

    /// Runs a `cc` command with NVIDIA's headers and libraries, and nothing of rnpp's.
    #[track_caller]
    pub fn for_nvidia(&self, cc: Cmd) {
        cc.args(&self.their_headers).args(["-L", &self.theirs, "-lnpps", "-lnppist"]).compiles();
    }

    /// Runs a `cc` command with rnpp's headers and shared libraries.
    #[track_caller]
    pub fn for_rnpp(&self, cc: Cmd) {
        cc.args(&self.our_headers).args(["-L", &self.ours, "-lnpps", "-lnppist"]).compiles();
    }

    /// Makes a stand-in for a library of NVIDIA's. Its symbol version is by default its soname.
    pub fn stand_in(&self, file: &str, source: &str, version: Option<&str>) {
        let (folder, soname) = file.rsplit_once('/').unwrap();
        self.create_dir(folder).unwrap();
        let version = version.unwrap_or(soname);
        self.write_file("versions", format!("{version} {{ global: npp*; }};\n")).unwrap();
        cmd!(
            self,
            "cc -shared -fPIC -xc - -o {file} -Wl,-soname,{soname},--version-script=versions"
        )
        .stdin(source)
        .succeeds();
    }

    /// Writes an executable. Another process does the writing, because a descriptor that was open
    /// here could leak into another test's child, and the file would then be too busy to run.
    pub fn write_script(&self, file: &str, text: &str) {
        cmd!(self, "install -D /dev/stdin {file}").stdin(format!("{text}\n")).succeeds();
    }

    /// Writes `script`, which runs its arguments.
    pub fn write_wrapper(&self) {
        self.write_script("script", "#!/bin/sh\nexec \"$@\"");
    }

    /// Copies the command and this ABI's libraries into a new prefix.
    pub fn copy_install(&self, to: &str) {
        let (Case { prefix, ours, .. }, folder) =
            (self, self.create_dir(format!("{to}/lib/rnpp")).unwrap());
        cmd!(self, "cp -R {prefix}/bin {to}").succeeds();
        cmd!(self, "cp -R {ours} {folder}").succeeds();
    }

    /// The paths of the files in a folder whose names pass a test.
    pub fn files(&self, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let paths = self.read_dir(folder).unwrap().into_iter();
        let paths = paths.filter(|path| is_wanted(path.file_name().unwrap().to_str().unwrap()));
        paths.map(|path| path.to_str().unwrap().into()).collect()
    }

    /// A header after preprocessing.
    pub fn preprocess(&self, header: &str, flags: &[String]) -> String {
        cmd!(self, "cc -E -P -include {header} {flags...} -xc /dev/null").succeeds()
    }

    /// The functions of NPP and rnpp that a header declares.
    pub fn functions_in(&self, header: &str, flags: &[String]) -> BTreeSet<String> {
        let text = self.preprocess(header, flags);
        let is_separator = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        let before_parentheses = text.match_indices('(').map(|(at, _)| text[..at].trim_end());
        let names = before_parentheses.filter_map(|text| text.rsplit(is_separator).next());
        names
            .filter(|name| name.starts_with("npp") || name.starts_with("rnpp"))
            .map(String::from)
            .collect()
    }
}

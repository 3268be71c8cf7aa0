//! The headers in Microsoft's dialect, and the CMake package.

use crate::assertions::{Outcome, Text};
use crate::case::*;
use rnpp_catalog::Abi;
use xshell::{Cmd, cmd};

crate::tests! {
    headers_suit_msvc_in_every_abi,
    a_program_in_that_dialect_runs_and_states_its_abi,
    cmake_links_the_dlls_and_finds_them_for_copying,
}

pub fn lld(t: &Case) -> String {
    let rust = tool(&["rust", "x86_64-pc-windows-msvc"]);
    let libraries = cmd!(t, "{rust}/rustc --print target-libdir").succeeds();
    format!("{}/../bin/rust-lld", libraries.trim_end())
}

/// Compiles `msvc.c` into `msvc.obj`. Only Visual Studio has Microsoft's C headers, so a few lines
/// stand in for `stdlib.h`, and clang has the others.
fn clang_cl<'a>(t: &'a Case, language: &str, number: u32) -> Cmd<'a> {
    let exit = "#ifdef __cplusplus\nextern \"C\"\n#endif\n__declspec(noreturn) void exit(int);\n";
    t.write_file("c/stdlib.h", exit).unwrap();
    let (headers, number) = (format!("-I{}/include/rnpp", t.package), number.to_string());
    cmd!(
        t,
        "clang-14 --driver-mode=cl -W4 -WX -GS- -Zl {language} -Ic {headers} -DRNPP_ABI={number}"
    )
    .args(["-Fomsvc.obj", "-c", "--", &format!("{REPOSITORY}/tests/windows/programs/msvc.c")])
}

fn headers_suit_msvc_in_every_abi(t: &Case) {
    for abi in Abi::ALL {
        for language in ["-TC", "-TP"] {
            clang_cl(t, language, abi.number()).succeeds();
        }
        // clang takes GCC's extensions in this mode too, and MSVC does not.
        let (headers, number) = (format!("-I{}/include/rnpp", t.package), abi.number().to_string());
        let text = cmd!(t, "clang-14 --driver-mode=cl -E -Ic {headers} -DRNPP_ABI={number} --")
            .arg(format!("{REPOSITORY}/tests/windows/programs/msvc.c"))
            .succeeds();
        text.assert_has("nppsSet_64fc_Ctx");
        assert_eq!(text.matching("__attribute__|pragma GCC|__int128"), [""; 0]);
    }
}

fn a_program_in_that_dialect_runs_and_states_its_abi(t @ Case { gcc, ours, .. }: &Case) {
    t.copy(ours, &REPLACED, ".");
    let (lld, runtime) = (lld(t), cmd!(t, "{gcc} -print-file-name=libucrt.a").succeeds());
    // Microsoft's linker pads sections like this when it links incrementally.
    t.write_file("padding.s", ".section .rnpp, \"dr\"\n.zero 256\n").unwrap();
    cmd!(t, "clang-14 --target=x86_64-windows -c padding.s -o padding.obj").succeeds();
    for (language, number, status) in [("-TC", 13000, 0), ("-TP", 13000, 0), ("-TP", 13040, 1)] {
        clang_cl(t, language, number).succeeds();
        cmd!(t, "{lld} -flavor link /opt:ref /entry:start /subsystem:console padding.obj msvc.obj")
            .args([
                "/out:msvc.exe",
                &format!("{ours}/npps.lib"),
                runtime.trim_end(),
                "/alternatename:_fltused=start",
            ])
            .succeeds();
        let said = t.wine("msvc.exe").exits_with(status).stderr;
        assert_eq!(said.contains("compiled with RNPP_ABI=13040"), status == 1, "{said}");
    }
}

fn cmake_links_the_dlls_and_finds_them_for_copying(t @ Case { gcc, package, .. }: &Case) {
    let (cmake, npp) = (tool(&["cmake"]), tool(&["npp-windows", RELEASE]));
    let (runtime, lld) = (tool(&["cuda-runtime"]), lld(t));
    let toolkit = t.create_dir("toolkit").unwrap();
    cmd!(t, "cp -Rsf {runtime}/include {npp}/include toolkit").succeeds();
    t.write_file("toolkit/version.txt", "CUDA Version 13.0.0\n").unwrap();
    // NVIDIA's wheels have no import libraries. These have no functions, so a link with them fails.
    t.create_dir("toolkit/lib64").unwrap();
    for name in ["cudart", "nppc", "npps", "nppist"] {
        t.write_file("empty.def", format!("LIBRARY {name}64_13.dll\nEXPORTS\n")).unwrap();
        cmd!(t, "{lld} -flavor link /lib /machine:x64 /def:empty.def")
            .arg(format!("/out:toolkit/lib64/{name}.lib"))
            .succeeds();
    }
    cmd!(t, "{cmake} -S {REPOSITORY}/tests/windows/cmake -B build -DCMAKE_SYSTEM_NAME=Windows")
        .args([format!("-DCMAKE_C_COMPILER={gcc}"), format!("-DCMAKE_PREFIX_PATH={package}")])
        .arg(format!("-DCUDAToolkit_ROOT={}", toolkit.display()))
        // CMake would prefer the toolkit of CUDACXX.
        .env_remove("CUDACXX")
        .succeeds();
    cmd!(t, "{cmake} --build build").succeeds();
    t.wine("build/native/native.exe").serves(88);
    t.wine("build/switched/switched.exe").serves(44);
}

//! `examples/inspect`, built on NVIDIA's headers and libraries.

use crate::assertions::{Outcome, Text};
use crate::machine::{Machine, Test};
use std::time::Instant;
use xshell::{Cmd, cmd};

crate::tests! {
    finds_the_faulty_boards_with_and_without_the_tool: Both,
    its_second_form_rejects_the_same_boards: Both,
}

/// The command that compiles one form of the example, without its libraries.
fn cc<'a>(t: &'a Test, form: &str) -> Cmd<'a> {
    let Machine { root, toolkit, .. } = t.machine;
    let sources = [form, "main", "camera"].map(|name| format!("{root}/examples/inspect/{name}.c"));
    cmd!(t, "cc -O2 -o inspect -isystem {toolkit}/include {sources...}")
}

fn mock_runtime(t: &Test) -> String {
    format!("{}/compare/tests/programs/mock_runtime.c", t.machine.root)
}

/// Without a GPU the mock and a stand-in for the CUDA runtime take the place of NVIDIA's.
fn finds_the_faulty_boards_with_and_without_the_tool(t: &Test) {
    let (Machine { toolkit, has_gpu, .. }, npp) = (t.machine, t.npp());
    let cc = || cc(t, "inspect");
    cc().arg(format!("-L{toolkit}/lib64")).args(["-lnppist", "-lnppc", "-lcudart"]).compiles();
    if !has_gpu {
        cc().args([&mock_runtime(t), "-L", &npp.folder, "-l:libnpps.so.13"])
            .arg(format!("-Wl,-rpath-link,{}", npp.folder))
            .compiles();
    }

    let (frames, start) = (if *has_gpu { 100 } else { 40 }, Instant::now());
    let program = cmd!(t, "realpath inspect").read().unwrap();
    let alone = t.with(&npp, &program).arg(frames.to_string()).succeeds();
    let between = Instant::now();
    let report = t.report(t.compare(&npp).args(["./inspect", &frames.to_string()]), 0);
    if *has_gpu {
        let (first, second) = (between - start, between.elapsed());
        println!("\n$ ./inspect ({first:.2?})\n{alone}$ rnpp compare -- ./inspect ({second:.2?})");
        println!("{}{}", report.stdout, report.stderr);
    }
    alone
        .assert_has("board 40: chip 2 is missing")
        .assert_has(&format!("{} of {frames} boards rejected", frames / 40));
    assert_eq!(alone.split(", at ").next(), report.stdout.split(", at ").next());
    for (name, each) in [
        ("CrossCorrValid_NormLevel_8u32f", 1),
        ("MaxIndx_32f", 1),
        ("Mean_StdDev_8u", 4),
        ("SSIM_8u", 1),
    ] {
        let totals = report.of(&format!("nppi{name}_C1R_Ctx"));
        assert!(totals["calls"] == each * (frames + 1) && totals["skipped"] == 0, "{totals}");
    }
}

/// On a GPU it also prints the times of both forms on rnpp.
fn its_second_form_rejects_the_same_boards(t: &Test) {
    let (Machine { prefix, toolkit, has_gpu, .. }, npp) = (t.machine, t.npp());
    let library = t.librnpp(npp.abi);
    let folder = library.trim_end_matches("/librnpp.so");
    let runtime = if *has_gpu { format!("{toolkit}/lib64/libcudart.so") } else { mock_runtime(t) };
    for form in ["inspect", "extended/inspect"] {
        let search = format!("-Wl,-rpath,{folder}");
        cc(t, form).args([&format!("-I{prefix}/include"), &library, &runtime, &search]).compiles();
        let program = cmd!(t, "realpath inspect").read().unwrap();
        let output = t.with(&npp, &program).arg(if *has_gpu { "1000" } else { "40" }).succeeds();
        output.assert_has("board 40: chip 2 is missing");
        output.assert_has(if *has_gpu { "\n25 of 1000 boards" } else { "\n1 of 40 boards" });
        if *has_gpu {
            println!("\n{form}.c on rnpp: {}", output.lines().last().unwrap());
        }
    }
}

//! `examples/inspect`, built on NVIDIA's headers and libraries.

use crate::assertions::{Outcome, Text};
use crate::machine::{Machine, Test};
use std::time::Instant;
use xshell::cmd;

crate::tests! {
    finds_the_faulty_boards_with_and_without_the_tool: Both,
}

/// Without a GPU the mock and a stand-in for the CUDA runtime take the place of NVIDIA's.
fn finds_the_faulty_boards_with_and_without_the_tool(t: &Test) {
    let (Machine { root, toolkit, has_gpu, .. }, npp) = (t.machine, t.npp());
    let sources = ["inspect", "camera"].map(|name| format!("{root}/examples/inspect/{name}.c"));
    let cc = || {
        t.cmd("cc")
            .args(["-O2", "-o", "inspect", "-isystem", &format!("{toolkit}/include")])
            .args(&sources)
    };
    cc().arg(format!("-L{toolkit}/lib64")).args(["-lnppist", "-lnppc", "-lcudart"]).compiles();
    if !has_gpu {
        let runtime = format!("{root}/compare/tests/programs/mock_runtime.c");
        cc().args([&runtime, "-L", &npp.folder, "-l:libnpps.so.13"])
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

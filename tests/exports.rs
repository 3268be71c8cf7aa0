//! The built library, as a C program sees it.

mod common;

use common::{compile, library_folder, printed, succeed};
use std::collections::BTreeSet;
use std::process::Command;

#[test]
fn every_export_is_declared_and_links_and_the_catalog_is_among_them() {
    let listing = succeed(
        Command::new("nm").args(["-Dj", "--defined-only"]).arg(library_folder().join("librnpp.so")),
    );
    let listing = String::from_utf8(listing.stdout).unwrap();
    let exports: BTreeSet<_> = listing.lines().collect();
    for symbol in rnpp_catalog::signatures().iter().flat_map(|signature| signature.symbols()) {
        assert!(exports.contains(&*symbol), "{symbol} is not exported");
    }
    let table: String =
        exports.iter().map(|symbol| format!("(void (*)(void)){symbol},\n")).collect();
    let source =
        format!("void (*table[])(void) = {{\n{table}}};\nint main(void) {{ return !table[0]; }}\n");
    let folder = tempfile::tempdir().unwrap();
    succeed(&mut compile(folder.path(), &source));
}

/// A good call and a bad one. It prints both statuses and the norm.
const TWO_CALLS: &str = r#"int main(void) {
  Npp32f signal[] = {1, -7, 3}, norm = 0;
  static Npp8u scratch[1 << 18];
  int good = nppsNorm_Inf_32f(signal, 3, &norm, scratch);
  int bad = nppsNorm_Inf_32f(signal, 3, NULL, scratch);
  printf("%d %d %g", good, bad, norm);
}"#;

#[test]
fn variables_choose_the_log_and_the_backend() {
    let folder = tempfile::tempdir().unwrap();
    let mut program = compile(folder.path(), TWO_CALLS);
    let mut with = |name, value| printed(program.env(name, value).env("CUDA_VISIBLE_DEVICES", ""));
    let refusal = "rnpp: nppsNorm_Inf_32f: NPP_NULL_POINTER_ERROR (-8): pNorm is null\n";
    assert_eq!(with("RNPP_BACKEND", ""), ("0 -8 7".into(), "".into()));
    assert_eq!(
        with("RNPP_LOG", "trace").1,
        format!("rnpp: nppsNorm_Inf_32f: NPP_SUCCESS\n{refusal}")
    );
    let unknown = "rnpp: RNPP_LOG is \"debug\"; use error or trace, or leave it unset\n";
    assert_eq!(with("RNPP_LOG", "debug"), ("0 -8 7".into(), format!("{unknown}{refusal}")));
    assert_eq!(with("RNPP_LOG", "").1, "");
    assert_eq!(with("RNPP_LOG", "error").1, refusal);
    assert_eq!(with("RNPP_BACKEND", "cuda").0, "-1000 -8 0");
    let (printed, log) = with("RNPP_BACKEND", "gpu");
    assert_eq!(printed, "-2 -8 0");
    assert!(log.contains("RNPP_BACKEND is \"gpu\""), "{log}");
}

/// NPP's headers declare these, but its Linux libraries do not export them.
#[test]
fn forms_that_npp_only_declares_work() {
    let source = r#"int main(void) {
      const NppStreamContext context = {0};
      const NppiSize roi = {640, 480};
      Npp32s levels[3];
      RnppSize plain[2], with_context[2];
      int status = nppiEvenLevelsHost_32s_Ctx(levels, 3, 0, 9, context) |
                   nppiMSEBatchGetBufferHostSize_8u_C1R(roi, plain) |
                   nppiMSEBatchGetBufferHostSize_8u_C3R(roi, plain + 1) |
                   nppiMSEBatchGetBufferHostSize_8u_C1R_Ctx(roi, with_context, context) |
                   nppiMSEBatchGetBufferHostSize_8u_C3R_Ctx(roi, with_context + 1, context);
      printf("%d: %d %d %d, %d", status, levels[0], levels[1], levels[2],
             plain[0] == with_context[0] && plain[1] == with_context[1]);
    }"#;
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(printed(&mut compile(folder.path(), source)).0, "0: 0 5 9, 1");
}

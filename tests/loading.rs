//! What the library loads and when: the driver, libnppc and its own kernels.

mod common;

use common::{build, compile, on_stand_in, printed, succeed, with_arguments};
use std::fs;

#[test]
fn a_first_call_returns_while_another_thread_loads_a_plug_in_that_calls_npp() {
    let (folder, source) =
        (tempfile::tempdir().unwrap(), "tests/drop-in/programs/first_call_during_load.c");
    let plug_in = folder.path().join("plug-in.so");
    build(source, &plug_in, &["-shared", "-fPIC", "-DPLUG_IN"]);
    let mut program = on_stand_in(folder.path(), source, &[]);
    program.arg(plug_in).env("STAND_IN_LOADER", "1");
    let loads_at_call = |nth: &usize| {
        let status = with_arguments(&program, &[&nth.to_string()]).status().unwrap();
        assert!(matches!(status.code(), Some(0 | 3)), "at call {nth} to the loader: {status}");
        status.success()
    };
    assert!((1..).take_while(loads_at_call).count() > 30);
}

#[test]
fn eager_loading_loads_a_library_whole_at_its_first_call() {
    let folder = tempfile::tempdir().unwrap();
    let mut program = on_stand_in(folder.path(), "tests/driver/eager.c", &[]);
    assert_eq!(printed(&mut program).0, "1 2 1", "lazy loading loads only what is used");
    program.env("CUDA_MODULE_LOADING", "EAGER");
    for arguments in [&[][..], &["allocate"]] {
        let text = printed(&mut with_arguments(&program, arguments)).0;
        let numbers: Vec<u32> = text.split(' ').map(|word| word.parse().unwrap()).collect();
        assert!(matches!(numbers[..], [signal, both, 0] if 1 < signal && signal < both), "{text}");
    }
}

/// The stand-in libnppc answers with an error, which shows whether it was asked.
#[test]
fn a_libnppc_that_is_opened_after_the_first_plain_call_is_followed() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let major = rnpp_catalog::Abi::named(env!("RNPP_ABI_NAME")).unwrap().soname_version();
    let soname = format!("libnppc.so.{major}");
    let (source, core) = (elsewhere.path().join("core.c"), elsewhere.path().join(&soname));
    fs::write(&source, "int nppGetStreamContext(void) { return -1; }").unwrap();
    build(source, &core, &["-shared", "-fPIC", &format!("-Wl,-soname,{soname}")]);
    // An empty file hides any libnppc of this machine.
    fs::write(folder.path().join(soname), "").unwrap();
    on_stand_in(folder.path(), "tests/driver/calls.c", &[]);
    let mut program = compile(
        folder.path(),
        r#"#include <dlfcn.h>
        int main(int count, char** arguments) {
          static Npp8u signal[9];
          printf("%d ", nppsZero_8u(signal, 9));
          dlopen(arguments[count - 1], RTLD_NOW);
          printf("%d", nppsZero_8u(signal, 9));
        }"#,
    );
    assert_eq!(succeed(program.arg(core).env("RNPP_BACKEND", "cuda")).stdout, b"0 -1000");
}

//! `rnpp run` gets under a program however that program reaches NPP. The checks in `unreachable`
//! belong to this suite too.

use super::*;

const ASAN: Need = Need("no AddressSanitizer", |t| builds_and_runs(t, "-fsanitize=address"));
const TSAN: Need = Need("no ThreadSanitizer", |t| builds_and_runs(t, "-fsanitize=thread"));
const PYTHON: Need =
    Need("no Python with ctypes", |t| cmd!(t, "python3 -c 'import ctypes'").output().is_ok());

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    let release = machine.newest_release();
    release.set_var("RNPP_CACHE", format!("{}/cache", machine.scratch));
    // Under AddressSanitizer the CUDA driver needs the shadow gap, and keeps memory until exit.
    if release.has_gpu() {
        release.set_var("ASAN_OPTIONS", "protect_shadow_gap=0:detect_leaks=0");
    }
    checks! { suite, release;
        a_symlink_to_a_program_with_origin,
        built_with("address") if ASAN,
        keeps_the_users_sanitizer_settings if ASAN,
        built_with("thread") if TSAN,
        an_rpath_and_a_space_in_rnpps_path,
        opened_by_its_full_path,
        opened_as_a_copy_under_another_name,
        opened_under_a_hashed_soname_with_an_unserved_symbol,
        opened_by_a_program_that_also_links_it,
        opened_by_python if PYTHON,
        leaves_other_lookups_as_they_were,
    }
    unreachable::add(suite, &release);
}

pub fn builds_and_runs(t: &Case, flag: &str) -> bool {
    let cc = cmd!(t, "cc -xc - -o probe {flag}").stdin("int main(void) {}");
    cc.output().is_ok() && cmd!(t, "./probe").output().is_ok()
}

/// Makes `script` and three programs. `query` links NVIDIA's libnpps and makes one call, `opener`
/// opens a library to make that call, and `host` calls any function of any library.
pub fn set_up(t @ Case { theirs, their_headers, .. }: &Case) {
    t.write_wrapper();
    cmd!(t, "cc -o host programs/host.c").compiles();
    cmd!(t, "cc -o opener programs/opener.c {their_headers...}").compiles();
    t.for_nvidia(cmd!(t, "cc -o query programs/query.c -Wl,--disable-new-dtags,-rpath,{theirs}"));
}

/// `rnpp run`, with `--abi`, on a program and its arguments.
pub fn under<'a>(t @ Case { rnpp, abi, .. }: &'a Case, words: &[&str]) -> Cmd<'a> {
    cmd!(t, "{rnpp} run --abi {abi} -- {words...}")
}

fn a_symlink_to_a_program_with_origin(t @ Case { rnpp, theirs, here, .. }: &Case) {
    cmd!(t, "mkdir -p app/bin links").succeeds();
    cmd!(t, "ln -s {theirs} app/lib").succeeds();
    t.for_nvidia(cmd!(
        t,
        "cc -o app/bin/query programs/query.c -Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib"
    ));
    cmd!(t, "ln -s ../app/bin/query links").succeeds();
    let path = t.var("PATH").unwrap();
    cmd!(t, "env LD_LIBRARY_PATH= {rnpp} run -- links/query").serves(1);
    cmd!(t, "env LD_LIBRARY_PATH= PATH={here}/links:{path} {rnpp} run -- query").serves(1);
}

fn build_sanitized(t @ Case { theirs, .. }: &Case, sanitizer: &str) {
    t.for_nvidia(cmd!(
        t,
        "cc -o sanitized programs/query.c -fsanitize={sanitizer} -Wl,-rpath,{theirs}"
    ));
}

fn built_with(t @ Case { rnpp, .. }: &Case, sanitizer: &str) {
    t.write_wrapper();
    build_sanitized(t, sanitizer);
    cmd!(t, "{rnpp} run -- ./sanitized").serves(1);
    under(t, &["./script", "./sanitized"]).serves(1);
    // This replaces the options that `rnpp run` has set.
    under(t, &["sh", "-c", "ASAN_OPTIONS=detect_leaks=0 ./sanitized"]).serves(1);
}

fn keeps_the_users_sanitizer_settings(t @ Case { rnpp, .. }: &Case) {
    build_sanitized(t, "address");
    let runtime = cmd!(t, "cc -print-file-name=libasan.so").read().unwrap();
    cmd!(t, "env LD_PRELOAD={runtime} {rnpp} run -- ./sanitized").serves(1);
    under(t, &["env"])
        .envs([("LD_PRELOAD", "libm.so.6"), ("ASAN_OPTIONS", "exitcode=9")])
        .succeeds()
        .assert_matches("^LD_PRELOAD=.*:libm.so.6$")
        .assert_matches("^ASAN_OPTIONS=(.*:)?exitcode=9$");

    // The sanitizer still sees the heap, whoever sets its default options.
    let source = r#"
        void* malloc(unsigned long);
        const char* __asan_default_options(void) { return "exitcode=9"; }
        int main(void) { return ((volatile char*)malloc(1))[1]; }"#;
    cmd!(t, "cc -fsanitize=address -w -xc - -o overflow").stdin(source).succeeds();
    under(t, &["./overflow"]).fails_saying("heap-buffer-overflow");
}

fn an_rpath_and_a_space_in_rnpps_path(t @ Case { abi, major, theirs, their_headers, .. }: &Case) {
    set_up(t);
    t.copy_install("a space");
    cmd!(
        t,
        "cc -o pinned programs/opener.c {their_headers...} -Wl,--disable-new-dtags,-rpath,{theirs}"
    )
    .compiles();
    for name in [&format!("libnpps.so.{major}"), "libnpps.so"] {
        for rnpp in ["a space/bin/rnpp", &t.rnpp] {
            cmd!(t, "{rnpp} run --abi {abi} -- ./pinned {name}").serves(1);
        }
    }
    cmd!(t, "'a space/bin/rnpp' run --abi {abi} -- ./script ./query").serves(1);
}

fn opened_by_its_full_path(t @ Case { major, theirs, .. }: &Case) {
    set_up(t);
    let library = format!("{theirs}/libnpps.so.{major}");
    under(t, &["./opener", &library, "nppGetLibVersion", "rnppGetAbiName"]).serves(1);
    under(t, &["./script", "./opener", &format!("{theirs}/libnpps.so")]).serves(1);
}

fn opened_as_a_copy_under_another_name(t @ Case { major, theirs, .. }: &Case) {
    set_up(t);
    t.create_dir("vendored").unwrap();
    cmd!(t, "cp {theirs}/libnpps.so.{major} vendored/signals.bin").succeeds();
    cmd!(t, "cp {theirs}/libnppc.so.{major} vendored").succeeds();
    under(t, &["./opener", "vendored/signals.bin"]).serves(1);
}

/// The tools that repair Python's wheels put a hash into the soname.
fn opened_under_a_hashed_soname_with_an_unserved_symbol(t @ Case { major, .. }: &Case) {
    set_up(t);
    let library = format!("wheel/libnpps-0a1b2c3d.so.{major}.0.1");
    let source =
        "int nppsNormInfGetBufferSize_32f_Ctx(void) { return -1; } void nppsUnserved(void) {}";
    t.stand_in(&library, source, Some(&format!("libnpps.so.{major}")));
    under(t, &["./opener", &library, "nppsUnserved"]).serves(1);
}

fn opened_by_a_program_that_also_links_it(t @ Case { rnpp, major, theirs, .. }: &Case) {
    cmd!(t, "cc -o both programs/opener.c -Wl,--no-as-needed,-rpath,{theirs} -L{theirs} -lnpps")
        .args(&t.their_headers)
        .compiles();
    cmd!(t, "{rnpp} run -- ./both libnpps.so.{major}").serves(1);
}

fn opened_by_python(t @ Case { major, theirs, .. }: &Case) {
    let program = r#"import ctypes, sys
class Context(ctypes.Structure): _fields_ = [("words", ctypes.c_uint64 * 6)]
query, size = ctypes.CDLL(sys.argv[1]).nppsNormInfGetBufferSize_32f_Ctx, ctypes.c_size_t()
sys.exit(query(ctypes.c_size_t(8), ctypes.byref(size), Context()))"#;
    under(t, &["python3", "-c", program, &format!("{theirs}/libnpps.so.{major}")]).serves(1);
}

/// The answer of `dlsym` depends on which library calls it.
fn leaves_other_lookups_as_they_were(t @ Case { here, .. }: &Case) {
    set_up(t);
    cmd!(t, "cc -shared -fPIC -xc - -o libsecond.so")
        .stdin("int value(void) { return 0; }")
        .succeeds();
    let source = r#"
        #include <dlfcn.h>
        int value(void) { return 1; }
        int look(void) {
          int (*next)(void) = dlsym(RTLD_NEXT, "value");
          int (*own)(void) = dlsym(RTLD_DEFAULT, "value");
          return !(next && own && next() == 0 && own() == 1);
        }"#;
    cmd!(
        t,
        "cc -shared -fPIC -D_GNU_SOURCE -xc - -o libfirst.so -L. -Wl,--no-as-needed,-rpath,{here}"
    )
    .args(["-lsecond", "-ldl"])
    .stdin(source)
    .succeeds();
    under(t, &["./host", "./libfirst.so", "look"]).serves(0);
}

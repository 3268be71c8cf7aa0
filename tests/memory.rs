//! The library in a process that is short of memory.

mod common;

use common::{compile, on_stand_in, printed, with_arguments};

#[test]
fn each_failed_allocation_is_a_status() {
    let folder = tempfile::tempdir().unwrap();
    let mut program = on_stand_in(folder.path(), "tests/driver/no_memory.c", &[]);
    for (backend, log) in [("host", ""), ("host", "error"), ("cuda", ""), ("cuda", "trace")] {
        program.env("RNPP_BACKEND", backend).env("RNPP_LOG", log);
        let failing_from = |nth: usize| {
            let text = printed(&mut with_arguments(&program, &[&nth.to_string()])).0;
            let (statuses, count) = text.split_once('\n').unwrap();
            (statuses.to_string(), count.parse::<usize>().unwrap())
        };
        let (statuses, allocations) = failing_from(1 << 30);
        assert_eq!(statuses, "0 0 0 0 0 0 0 0 0 0 -8");
        if (backend, log) == ("host", "") {
            assert_eq!(allocations, 2, "the choice of backend, and the bad call's reason");
        }
        assert!(failing_from(1).0.starts_with("-9 "));
        for nth in 1..=allocations {
            let statuses = failing_from(nth).0;
            let good_calls = statuses.strip_suffix(" -8").expect("the bad call keeps its status");
            assert!(good_calls.split(' ').all(|it| ["0", "-9"].contains(&it)), "{statuses}");
        }
    }
}

/// The cap leaves room for the source and the output, and 16 MiB more.
#[test]
fn a_wide_integral_on_the_host_needs_no_memory_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let source = r#"#include <stdlib.h>
        #include <string.h>
        #include <sys/resource.h>
        int main(void) {
          enum { WIDTH = 20000000 };
          Npp8u* pixels = memset(malloc(WIDTH), 3, WIDTH);
          Npp32s* sums = malloc(2 * 4 * (WIDTH + 1));
          long pages;
          if (fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages) != 1) return 1;
          const struct rlimit cap = {pages * 4096 + (16 << 20), RLIM_INFINITY};
          if (setrlimit(RLIMIT_AS, &cap) != 0) return 1;
          const NppiSize roi = {WIDTH, 1};
          int status = nppiIntegral_8u32s_C1R(pixels, WIDTH, sums, 4 * (WIDTH + 1), roi, 5);
          printf("%d %d %d", status, sums[WIDTH], sums[2 * WIDTH + 1]);
        }"#;
    assert_eq!(printed(&mut compile(folder.path(), source)).0, "0 5 60000005");
}

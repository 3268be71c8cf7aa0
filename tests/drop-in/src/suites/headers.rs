//! rnpp's headers against each release's, as the compiler sees them.

use super::*;
use crate::assertions::{STRICT, pattern};
use std::collections::BTreeSet;

const PLAIN_API: Need = Need("no NPP here declares the plain API", |t| {
    t.machine.releases().any(|release| release.is_before_cuda(13))
});

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    for release in machine.releases() {
        checks! { suite, release;
            prototypes_agree,
            types_statuses_and_limits_agree,
            compile_beside_the_cuda_runtime,
            plain_header_follows_nvidias,
        }
    }
    checks! { suite, machine.newest_release().unlabelled();
        need_the_abi_to_be_named,
        every_prototype_was_compared if PLAIN_API,
    }
}

/// The radial profiles came with NPP 12.4.
fn has_profiles(t @ Case { toolkit, .. }: &Case) -> bool {
    t.read_file(format!("{toolkit}/include/nppdefs.h")).unwrap().contains("NppiProfileData")
}

/// The functions that both sets of headers declare.
fn compared(t: &Case) -> BTreeSet<String> {
    &t.functions_in("npp.h", &t.our_headers) & &t.functions_in("npp.h", &t.their_headers)
}

/// Ours are declared again after NVIDIA's and in their types, where any difference is an error.
fn prototypes_agree(t @ Case { prefix, our_headers, their_headers, .. }: &Case) {
    let mut lines = vec!["#include <npp.h>".to_string(), "#define RNPP_NPPDEFS_H".into()];
    // NPP 11 declares these without their context, and does not export them.
    if t.is_before_cuda(12) {
        let query = pattern("^nppiHistogram.*BufferSize.*_Ctx$");
        let names =
            t.functions_in("npp.h", our_headers).into_iter().filter(|it| query.is_match(it));
        lines.extend(names.map(|name| format!("#define {name} {name}_ours")));
    }
    if !has_profiles(t) {
        lines.push("struct NppiProfileData;".into());
    }
    lines.push(t.preprocess("nppdefs.h", our_headers).matching(r"^typedef .* Rnpp\w+;").join("\n"));
    lines.push(format!("#include \"{prefix}/include/rnpp/npp.h\"\n"));
    t.write_file("both.cpp", lines.join("\n")).unwrap();
    cmd!(t, "c++ -fsyntax-only -w {their_headers...} both.cpp").succeeds();
    assert!(compared(t).len() > 44);
}

/// A line for `facts.cpp` about each type, field, enumerator and limit in preprocessed headers.
fn facts(headers: &str) -> Vec<String> {
    let mut facts = Vec::new();
    for limit in pattern(r"^#define (NPP_M(IN|AX)\S*)").captures_iter(headers) {
        facts.push(format!("VALUE({0}) TYPE(decltype({0}))", &limit[1]));
    }
    for alias in pattern(r"^typedef .* (Npp\w*);").captures_iter(headers) {
        facts.push(format!("TYPE({})", &alias[1]));
    }
    let (enumerator, field) = (pattern(r"^ *(\w+)"), pattern(r"(\w+)(\[.*\])?;$"));
    for found in pattern(r"^typedef (struct|enum) .*\{$([^}]*)^\}.*?(\w+);").captures_iter(headers)
    {
        let (_, [kind, body, name]) = found.extract();
        if name.starts_with("Npp") {
            facts.push(format!("TYPE({name})"));
            facts.extend(body.matching(r"^\s*[^#\s]").iter().map(|member| match kind {
                "enum" => format!("VALUE({})", &enumerator.captures(member).unwrap()[1]),
                _ => format!("FIELD({name}, {})", &field.captures(member).unwrap()[1]),
            }));
        }
    }
    facts
}

fn types_statuses_and_limits_agree(t @ Case { our_headers, their_headers, .. }: &Case) {
    let mut facts =
        facts(&t.preprocess("nppdefs.h", &[&our_headers[..], &["-dD".into()]].concat()));
    // The statuses come from NVIDIA's header, since some of ours exist only in later releases.
    let (is_status, has_profiles) =
        (pattern(r"^VALUE\(NPP_\w+_(ERROR|WARNING)\)$"), has_profiles(t));
    facts.retain(|fact| {
        !is_status.is_match(fact) && (has_profiles || !fact.contains("NppiProfileData"))
    });
    let nvidias = t.preprocess("npp.h", their_headers);
    let statuses = pattern(r"\{[^{}]*\}\s*NppStatus\b").find(&nvidias).unwrap().as_str();
    facts.extend(
        pattern(r"\bNPP_\w+").find_iter(statuses).map(|it| format!("VALUE({})", it.as_str())),
    );
    let facts = facts.join("\n");
    assert!(facts.matching("^FIELD").len() > 30 && facts.matching("^VALUE").len() > 80, "{facts}");
    t.write_file("facts.inc", facts + "\n").unwrap();

    let [ours, theirs] = [our_headers, their_headers].map(|headers| {
        cmd!(t, "c++ -I. -o facts programs/facts.cpp {headers...}").succeeds();
        cmd!(t, "./facts").succeeds()
    });
    // NPP 13.2 put this spare field in a union with a workspace handle, and made it unsigned.
    let theirs = pattern("(nReserved0 at.*) is j$").replace_all(&theirs, "$1 is i");
    assert_none(ours.lines().zip(theirs.lines()).filter(|(a, b)| a != b), "ours and NVIDIA's");
    assert_eq!(ours.lines().count(), theirs.lines().count());
}

fn compile_beside_the_cuda_runtime(t @ Case { our_headers, their_headers, .. }: &Case) {
    for [first, second] in [["cuda_runtime.h", "npp.h"], ["npp.h", "cuda_runtime.h"]] {
        for language in ["-xc", "-xc++"] {
            cmd!(t, "cc -fsyntax-only {STRICT...} {our_headers...} {their_headers...}")
                .args(["-include", first, "-include", second, language, "/dev/null"])
                .succeeds();
        }
    }
}

fn plain_header_follows_nvidias(t @ Case { prefix, .. }: &Case) {
    let flags = &[&[format!("-I{prefix}/include")], &t.their_headers[..]].concat();
    let source = "#include <npp.h>\n#include <rnpp/rnpp_plain.h>\n#include <rnpp/rnpp.h>
        NppStatus (*extension)(Npp32f*, RnppSize, NppStreamContext) = rnppsLog1p_32f_I_Ctx;\n";
    for language in ["-xc", "-xc++"] {
        cmd!(t, "cc -fsyntax-only {STRICT...} -pedantic {flags...} {language} -")
            .stdin(source)
            .succeeds();
    }
    // Nothing that rnpp serves is left undeclared, except `_Ctx` forms that this release lacks.
    if !t.is_before_cuda(13) {
        let missing =
            &t.functions_in("npp.h", &t.our_headers) - &t.functions_in("rnpp/rnpp_plain.h", flags);
        assert_none(missing.iter().filter(|name| !name.contains("_Ctx")), "undeclared");
    }
}

fn every_prototype_was_compared(t: &Case) {
    let with_any = t.machine.releases().flat_map(|release| compared(&release)).collect();
    assert_none(t.functions_in("npp.h", &t.our_headers).difference(&with_any), "in no release");
}

fn need_the_abi_to_be_named(t @ Case { prefix, .. }: &Case) {
    cmd!(t, "cc -fsyntax-only -I{prefix}/include/rnpp -include npp.h -xc /dev/null")
        .fails_saying("Define RNPP_ABI");
}

//! Writes the Rust source of every catalog export. An export only gathers its arguments and
//! forwards them to `ops`.

use crate::kinds::Export;
use rnpp_catalog::{Allocator, Forms, ImageAllocator};
use std::collections::BTreeMap;

/// Rust source, by the header that declares it.
pub type Exports = BTreeMap<&'static str, String>;

const SOUND: &str = "// SAFETY: the caller keeps NPP's contract for these arguments.";

pub fn generate<'a>(all: impl Iterator<Item = &'a Export>) -> Exports {
    let mut exports = Exports::new();
    for export in all {
        *exports.entry(export.signature.header).or_default() += &forms(export);
    }
    let memory = rnpp_catalog::allocators().iter().map(allocator).collect();
    exports.insert("npps_support_functions.h", memory);
    exports
}

/// The standalone libnppisu's exports, which the other libraries leave out.
pub fn image_allocators() -> String {
    rnpp_catalog::image_allocators().iter().map(image_allocator).collect()
}

fn export(name: &str, summary: &str, params: &str, returns: &str, body: &str) -> String {
    format!(
        "/// {summary}.\n#[unsafe(no_mangle)]\n\
         pub unsafe extern \"C\" fn {name}({params}) -> {returns} {{\n    {body}\n}}\n"
    )
}

/// A function's plain and `_Ctx` exports, and the body that they share.
fn forms(Export { signature, body }: &Export) -> String {
    let name = &signature.name;
    let names: String = signature.params.iter().map(|(name, _)| format!("{name}, ")).collect();
    let params: String =
        signature.params.iter().map(|(name, ctype)| format!("{name}: {ctype}, ")).collect();
    let form = |suffix: &str, has_context: bool| {
        let (last, context) = if has_context {
            ("nppStreamCtx: NppStreamContext", "Some(&nppStreamCtx)")
        } else {
            ("", "None")
        };
        let call = format!("ops::Call {{ symbol: &\"{name}{suffix}\", context: {context} }}");
        let body = format!("{SOUND}\n    unsafe {{ run_{name}({names}{call}) }}");
        let (symbol, params) = (format!("{name}{suffix}"), format!("{params}{last}"));
        export(&symbol, &signature.summary, &params, "NppStatus", &body)
    };
    let forms = match signature.forms {
        Forms::Plain => form("", false),
        Forms::Ctx => form("_Ctx", true),
        Forms::Both => form("", false) + &form("_Ctx", true),
    };
    format!(
        "#[inline(never)]\nunsafe fn run_{name}({params}call: ops::Call) -> NppStatus {{
    {SOUND}
    unsafe {{\n        {body}\n    }}\n}}\n{forms}"
    )
}

fn allocator(Allocator { name, element }: &Allocator) -> String {
    let summary = format!("Allocates nSize {element} elements for nppsFree, or returns NULL");
    let body = format!("ops::allocate_signal(\"{name}\", nSize)");
    export(name, &summary, "nSize: RnppSize", &format!("*mut Npp{element}"), &body)
}

fn image_allocator(ImageAllocator { name, element, channels }: &ImageAllocator) -> String {
    let summary = format!(
        "Allocates a {channels}-channel {element} image for nppiFree and writes its step, or returns NULL"
    );
    let params = "nWidthPixels: c_int, nHeightPixels: c_int, pStepBytes: *mut c_int";
    let body = format!(
        "let size = NppiSize {{ width: nWidthPixels, height: nHeightPixels }};
    // SAFETY: the caller passes null or a place for the step.
    unsafe {{ ops::allocate_image(\"{name}\", size, {channels}, pStepBytes) }}"
    );
    export(name, &summary, params, &format!("*mut Npp{element}"), &body)
}

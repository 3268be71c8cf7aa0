//! Writes the Rust source of every catalog export. An export only passes its arguments to its
//! descriptor.

use crate::functions::Params;
use crate::kinds::Generated;
use rnpp_catalog::{Allocator, Forms, ImageAllocator, Kind, Signature};
use std::collections::BTreeMap;

/// Rust source, by the header that declares it.
pub type Exports = BTreeMap<&'static str, String>;

const SOUND: &str = "// SAFETY: the caller keeps NPP's contract, and no argument has padding.";

pub fn generate(kinds: &[(Kind, Generated)], params: &mut Params) -> Exports {
    let mut exports = Exports::new();
    for (kind, generated) in kinds {
        for signature in generated.exports.iter().map(|export| &export.signature) {
            *exports.entry(signature.header).or_default() +=
                &forms(*kind, signature, &params.path(&signature.params));
        }
    }
    let memory = rnpp_catalog::allocators().iter().map(allocator).collect();
    exports.insert("npps_support_functions.h", memory);
    exports
}

/// The standalone libnppisu's exports, which the other libraries leave out.
pub fn image_allocators() -> String {
    rnpp_catalog::image_allocators().iter().map(image_allocator).collect()
}

fn export(name: &str, docs: &str, params: &str, returns: &str, body: &str) -> String {
    format!(
        "/// {docs}\n#[unsafe(no_mangle)]\n\
         pub unsafe extern \"C\" fn {name}({params}) -> {returns} {{\n    {body}\n}}\n"
    )
}

/// A function's plain and `_Ctx` exports, and the body that they share. `list` is the path of its
/// parameters.
fn forms(kind: Kind, signature: &Signature, list: &str) -> String {
    let Signature { name, summary, params, forms, .. } = signature;
    let each =
        |text: &dyn Fn(&rnpp_catalog::Param) -> String| params.iter().map(text).collect::<String>();
    let (names, values) =
        (each(&|it| format!("{}, ", it.name)), each(&|it| format!("Bits::of({}), ", it.name)));
    let declared = each(&|it| format!("{}: {}, ", it.name, it.rust_type()));
    let described = each(&|it| {
        format!("\n/// @param[{}] {} {}", it.direction.word(), it.name, signature.describe(it))
    });

    let form = |symbol: &str, docs: &str, last: &str, context: &str| {
        let call = format!("&Call {{ symbol: \"{symbol}\", context: {context} }}");
        let body = format!("{SOUND}\n    unsafe {{ run_{name}({names}{call}) }}");
        export(symbol, docs, &format!("{declared}{last}"), "NppStatus", &body)
    };
    let own_docs = format!("{summary}.{described}");
    let plain_docs = match forms {
        Forms::Both => format!("{summary}, as {name}_Ctx does, on the stream of nppSetStream."),
        _ => own_docs.clone(),
    };
    let plain = form(name, &plain_docs, "", "None");
    let with_context = form(
        &format!("{name}_Ctx"),
        &own_docs,
        "nppStreamCtx: NppStreamContext",
        "Some(&nppStreamCtx)",
    );
    let forms = match forms {
        Forms::Plain => plain,
        Forms::Ctx => with_context,
        Forms::Both => plain + &with_context,
    };
    format!(
        "#[inline(never)]\nunsafe fn run_{name}({declared}call: &Call) -> NppStatus {{
    {SOUND}
    unsafe {{ {}::{name}().call(call, &Arguments {{ params: &{list}, values: &[{values}] }}) }}
}}\n{forms}",
        kind.name()
    )
}

fn allocator(Allocator { name, element }: &Allocator) -> String {
    let summary = format!("Allocates nSize {element} elements for nppsFree, or returns NULL.");
    let body = format!("memory::allocate_signal(\"{name}\", nSize)");
    export(name, &summary, "nSize: RnppSize", &format!("*mut Npp{element}"), &body)
}

fn image_allocator(ImageAllocator { name, element, channels }: &ImageAllocator) -> String {
    let summary = format!(
        "Allocates a {channels}-channel {element} image for nppiFree and writes its step, or returns NULL."
    );
    let params = "nWidthPixels: c_int, nHeightPixels: c_int, pStepBytes: *mut c_int";
    let body = format!(
        "let size = NppiSize {{ width: nWidthPixels, height: nHeightPixels }};
    // SAFETY: the caller passes null or a place for the step.
    unsafe {{ memory::allocate_image(\"{name}\", size, {channels}, pStepBytes) }}"
    );
    export(name, &summary, params, &format!("*mut Npp{element}"), &body)
}

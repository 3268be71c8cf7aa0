//! Writes the Rust source of every catalog export. An export only gathers its arguments and
//! forwards them to `ops`.

use crate::kernels::kernel_name;
use rnpp_catalog::{Allocator, Domain, ImageAllocator, Output, Param, Reduction, Role};
use std::collections::BTreeMap;

/// Rust source, by the header that declares it.
pub type Exports = BTreeMap<&'static str, String>;

const SOUND: &str = "// SAFETY: the caller keeps NPP's contract for these arguments.";

pub fn generate(reductions: &[Reduction]) -> Exports {
    let mut exports = Exports::new();
    for row in reductions {
        let header = match row.domain() {
            Domain::Signal => "npps_statistics_functions.h",
            Domain::Image => "nppi_statistics_functions.h",
        };
        *exports.entry(header).or_default() += &(size_query(row) + &reduction(row));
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

/// The plain and the `_Ctx` export. `call` gets the symbol and the context, and gives the body.
fn plain_and_ctx(
    name: &str,
    summary: &str,
    params: &str,
    call: impl Fn(&str, &str) -> String,
) -> String {
    let form = |name: &str, params: &str, context| {
        let body = format!("{SOUND}\n    unsafe {{ {} }}", call(name, context));
        export(name, summary, params, "NppStatus", &body)
    };
    let with_context = format!("{params}, nppStreamCtx: NppStreamContext");
    form(name, params, "None") + &form(&format!("{name}_Ctx"), &with_context, "Some(&nppStreamCtx)")
}

fn declaration(param: &Param) -> String {
    let rust_type = match param.role {
        Role::Source(element) => format!("*const Npp{element}"),
        Role::Mask => "*const Npp8u".into(),
        Role::Output(output) => format!("*mut Npp{}", output.element),
        Role::Step | Role::Channel | Role::ScaleFactor => "c_int".into(),
        Role::Bound(element) => format!("Npp{element}"),
        Role::Bounds(element) => format!("*mut Npp{element}"),
        Role::CrossingType => "NppsZCType".into(),
        Role::Roi => "NppiSize".into(),
        Role::Length => "RnppSize".into(),
        Role::Scratch => "*mut Npp8u".into(),
    };
    format!("{}: {rust_type}", param.name)
}

/// The statement that hands a parameter to `ops::Reduction`.
fn gathering(Param { name, role }: &Param) -> String {
    match role {
        Role::Source(_) => format!("call.source(\"{name}\", {name});"),
        Role::Step => format!("call.step(\"{name}\", {name});"),
        Role::Roi => format!("call.roi({name});"),
        Role::Length => format!("call.length({name});"),
        Role::Mask => format!("call.mask({name});"),
        Role::Channel => format!("call.channel({name});"),
        Role::Output(Output { statistic, optional, .. }) => {
            format!("call.output(\"{name}\", {name}, Statistic::{statistic:?}, {optional});")
        }
        Role::Bound(_) => format!("call.bound({name});"),
        Role::Bounds(_) => format!("{SOUND}\n    unsafe {{ call.bounds(\"{name}\", {name}) }};"),
        Role::CrossingType => format!("call.crossing_type({name});"),
        Role::ScaleFactor => format!("call.scale_factor({name});"),
        Role::Scratch => format!("call.scratch({name});"),
    }
}

fn reduction(row: &Reduction) -> String {
    let each = |part: fn(&Param) -> String, between| {
        row.params.iter().map(part).collect::<Vec<_>>().join(between)
    };
    let (params, names) = (each(declaration, ", "), each(|param| param.name.clone(), ", "));
    let Reduction { name, operator, layout, pooled, .. } = row;
    let (channels, results) = (layout.channels(), row.results());
    let shared = format!(
        "#[inline(never)]\n\
         unsafe fn run_{name}(symbol: &str, {params}, context: Option<&NppStreamContext>) -> NppStatus {{
    let mut call = ops::Reduction::new({channels}, {results}, {pooled});
    {gather}
    let on_host = host::reduce::<host::{family}::{operator}<{types}>>;
    {SOUND}
    unsafe {{ call.run(symbol, &kernels::{kernel}, on_host, context) }}\n}}\n",
        gather = each(gathering, "\n    "),
        family = operator.family,
        operator = operator.name,
        types = row.operator_types(),
        kernel = kernel_name(row),
    );
    let call =
        |symbol: &str, context: &str| format!("run_{name}(\"{symbol}\", {names}, {context})");
    shared + &plain_and_ctx(name, &row.summary, &params, call)
}

fn size_query(row: &Reduction) -> String {
    let (argument, its_type, query) = match row.domain() {
        Domain::Signal => ("nLength", "RnppSize", "signal_scratch_size"),
        Domain::Image => ("oSizeROI", "NppiSize", "image_scratch_size"),
    };
    let summary = format!("Writes to host memory the bytes of scratch that {} needs", row.name);
    let params = format!("{argument}: {its_type}, hpBufferSize: *mut RnppSize");
    plain_and_ctx(&row.size_query, &summary, &params, |symbol, _| {
        format!("ops::{query}(\"{symbol}\", {argument}, hpBufferSize)")
    })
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

//! Generates, from the catalog, the table of symbols and the typed ends of a call: an export that
//! packs its arguments, and a function that unpacks them and calls an address. Functions whose
//! parameters have the same types share both, as one *shape*.

use rnpp_catalog::{Element, Param, Type, allocators, signatures};
use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs, io};

/// The types of the parameters, and whether a stream context follows them.
type Shape = (Vec<String>, bool);

enum Export {
    Function(Shape),
    /// With the bytes of an element.
    Allocator(usize),
    Free,
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut all = BTreeMap::from([("nppsFree".to_string(), Export::Free)]);
    all.extend(allocators().into_iter().map(|it| (it.name, Export::Allocator(it.element.bytes()))));
    for signature in signatures().into_iter().filter(|it| it.name.starts_with("npp")) {
        for symbol in signature.symbols() {
            let types = signature.params.iter().map(rust_type).collect();
            let shape = (types, symbol != signature.name);
            all.insert(symbol, Export::Function(shape));
        }
    }

    let (mut shapes, mut names, mut numbers, mut exports) = (vec![], vec![], vec![], String::new());
    for (index, (name, export)) in all.iter().enumerate() {
        names.push(name);
        numbers.push(match export {
            Export::Function(shape) => {
                Some(shapes.iter().position(|known| *known == shape).unwrap_or_else(|| {
                    shapes.push(shape);
                    shapes.len() - 1
                }))
            }
            _ => None,
        });
        let rest = match export {
            Export::Function(shape) => {
                let (number, (declared, passed)) = (numbers[index].unwrap_or(0), lists(shape));
                format!("({declared}) -> i32 {{ enter_{number}({index}, {passed}) }}")
            }
            Export::Allocator(bytes) => format!(
                "(length: u64) -> u64 {{ $crate::allocators::allocate({index}, length, {bytes}) }}"
            ),
            Export::Free => "(address: u64) { $crate::allocators::free(address) }".into(),
        };
        exports += &format!("#[unsafe(no_mangle)] unsafe extern \"C\" fn {name}{rest}\n");
    }

    let count = names.len();
    let invokers: String = (0..shapes.len()).map(|number| format!("invoke_{number}, ")).collect();
    let functions: String = shapes.iter().enumerate().map(ends).collect();
    let text = format!(
        "pub static NAMES: [&str; {count}] = {names:?};
pub static SHAPES: [Option<u16>; {count}] = {numbers:?};
pub static INVOKERS: &[Invoker] = &[{invokers}];
{functions}
/// Defines the exports of the preloaded library.
#[macro_export]
macro_rules! exports {{ () => {{
#[allow(unsafe_op_in_unsafe_fn)]
mod exports {{ use $crate::shapes::*;\n{exports}}}
}} }}\n"
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("shapes.rs"), text)
}

/// A type that is passed as the parameter's own is. A length that is an `int` fills the low half of
/// its 64 bits.
fn rust_type(param: &Param) -> String {
    let number = |of: Type| match (of.is_float(), of.is_unsigned()) {
        _ if of.is_pair() => format!("Npp{of}"),
        (true, _) => format!("f{}", 8 * of.bytes()),
        (_, true) => format!("u{}", 8 * of.bytes()),
        _ => format!("i{}", 8 * of.bytes()),
    };
    match param.element {
        _ if param.is_pointer() => "u64".into(),
        Element::Size => "u64".into(),
        Element::Number(of) => number(of),
        Element::NppiSize | Element::NppiRect | Element::NppiPoint32f => param.element.to_string(),
        _ => "i32".into(),
    }
}

/// The parameters as they are declared, and as they are passed on.
fn lists((types, has_context): &Shape) -> (String, String) {
    let all = types.iter().map(String::as_str).chain(has_context.then_some("Context"));
    all.enumerate().map(|(at, ty)| (format!("a{at}: {ty}, "), format!("a{at}, "))).collect()
}

fn ends((number, shape @ (types, has_context)): (usize, &&Shape)) -> String {
    let (declared, count) = (lists(shape).0, types.len());
    let packed: String = (0..count).map(|at| format!("pack(a{at}), ")).collect();
    let unpacked: String = (0..count).map(|at| format!("unpack(values[{at}]), ")).collect();
    let (given, used) = match has_context {
        true => (format!("Some(&a{count})"), "*_context"),
        false => ("None".into(), ""),
    };
    format!(
        "#[inline(never)]
pub unsafe fn enter_{number}(index: usize, {declared}) -> i32 {{
    crate::intercept::call(index, &[{packed}], {given})
}}
unsafe fn invoke_{number}(address: usize, values: &[u128], _context: &Context) -> i32 {{
    transmute::<usize, extern \"C\" fn({declared}) -> i32>(address)({unpacked}{used})
}}\n"
    )
}

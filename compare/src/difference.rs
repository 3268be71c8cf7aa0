//! Describes a difference, as JSON and in words.

use crate::judge::{Judgement, Mismatch};
use crate::trial::Trial;
use rnpp_catalog::{Domain, Element, Extent, Space, Type};
use serde_json::{Value, json};

/// An entry of `differences` in the JSON report. Values are strings, since JSON has no NaN.
pub fn describe(number: u64, trial: &Trial, judgement: &Judgement, headings: &[&str]) -> Value {
    let arguments = trial.call.shown().into_iter().map(|(name, text)| format!("{name} = {text}"));
    let (element, [npp, rnpp]) = match &judgement.first {
        Some(it) => (name_of(trial, it), it.values.map(|value| value.to_string())),
        None => ("status".into(), trial.statuses.map(|status| status.to_string())),
    };
    json!({
        "call": number,
        "arguments": Vec::from_iter(arguments),
        "element": element,
        "npp": npp,
        "rnpp": rnpp,
        "differing_values": judgement.count,
        "headings": headings,
    })
}

/// Such as `pDst[7].im` in a signal, and `pDst(x = 3, y = 4)[2]` for a pixel's third channel.
fn name_of(trial: &Trial, Mismatch { region, x, y, part, .. }: &Mismatch) -> String {
    let (param, signature) = (region.param, &trial.call.function().signature);
    let fields: &[_] = match param.element {
        Element::NppiProfileData => &[".nPixels", ".nMeanIntensity", ".nStdDevIntensity"],
        Element::Number(Type::Point) => &[".x", ".y"],
        Element::Number(of) if of.is_pair() => &[".re", ".im"],
        _ => &[""],
    };
    let mut name = param.name.to_string();
    if param.space == Space::DeviceByChannel {
        name += &format!("[{}]", region.item);
    }
    if signature.domain == Domain::Image && signature.images().any(|(image, _)| image == param) {
        name += &format!("(x = {x}, y = {y})");
    } else if param.extent != Extent::Single {
        name += &format!("[{x}]");
    }
    if region.parts.len() > fields.len() {
        name += &format!("[{}]", part / fields.len());
    }
    name + fields[part % fields.len()]
}

/// The lines that show what [`describe`] has written, of the function `name`.
pub fn text(name: &str, difference: &Value) -> String {
    let field = |key: &str| difference[key].as_str().unwrap_or_default();
    let list =
        |key: &str| difference[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    let (element, npp, rnpp) = (field("element"), field("npp"), field("rnpp"));
    let mut text = format!("Call {} differs: {name}\n", difference["call"]);
    text += &format!("  with {}\n", Vec::from_iter(list("arguments")).join(", "));
    text += &format!("  {element} is {npp} in NPP and {rnpp} in rnpp");
    text += &match difference["differing_values"].as_u64() {
        Some(count @ 2..) => format!(", the first of {count} values that differ\n"),
        _ => "\n".into(),
    };
    for heading in list("headings") {
        text += &format!("  may be explained in docs/differences.md: {heading}\n");
    }
    if list("headings").next().is_none() {
        text += "  nothing in docs/differences.md explains it\n";
    }
    for (key, lead) in [("saved", "saved as"), ("not_saved", "not saved:")] {
        if !field(key).is_empty() {
            text += &format!("  {lead} {}\n", field(key));
        }
    }
    text
}

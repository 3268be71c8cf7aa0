//! The file that holds one call with its inputs. `docs/compare.md` describes the format.

use crate::call::Call;
use crate::region::{self, Region};
use crate::symbol::Symbol;
use crate::trial::Trial;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Abi;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

const MAGIC: &str = "rnpp call ";
const VERSION: &str = "1";

pub struct Saved {
    /// Its number in the run that saved it.
    pub number: u64,
    pub call: Call,
    /// They have the addresses of that run.
    pub regions: Vec<Region>,
    /// The rows of each region that is read, one after another.
    pub pixels: Vec<u8>,
}

fn head(number: u64, call: &Call) -> String {
    let values: Vec<_> = call.values.iter().map(|value| format!("{value:x}")).collect();
    let (name, abi, arrays) = (call.symbol.name(), call.abi.name, &call.arrays);
    let fields =
        json!({"call": number, "name": name, "abi": abi, "values": values, "arrays": arrays});
    format!("{MAGIC}{VERSION}\n{fields}\n")
}

fn pixel_bytes(regions: &[Region]) -> u64 {
    let inputs = regions.iter().filter(|region| region.is_read());
    inputs.map(|it| (it.row_bytes() * it.height) as u64).fold(0, u64::saturating_add)
}

/// The length of the file that [`write`] would write.
pub fn size(number: u64, trial: &Trial) -> u64 {
    (head(number, trial.call).len() + size_of::<u32>()) as u64 + pixel_bytes(&trial.inputs)
}

pub fn write(path: &Path, number: u64, trial: &Trial) -> Result<()> {
    let (mut file, mut checksum) = (BufWriter::new(File::create(path)?), crc32fast::Hasher::new());
    let mut add = |bytes: &[u8]| {
        checksum.update(bytes);
        file.write_all(bytes)
    };
    add(head(number, trial.call).as_bytes())?;
    for region in &trial.inputs {
        for piece in region.pieces() {
            add(&trial.read(region, &piece)?)?;
        }
    }
    file.write_all(&checksum.finalize().to_le_bytes())?;
    Ok(file.flush()?)
}

pub fn read(path: &Path) -> Result<Saved> {
    let (shown, mut bytes) = (path.display(), Vec::new());
    let unreadable = || format!("cannot read {shown}");
    let mut file = File::open(path).with_context(unreadable)?;
    (&file).take(MAGIC.len() as u64).read_to_end(&mut bytes).with_context(unreadable)?;
    ensure!(
        bytes == MAGIC.as_bytes(),
        "{shown} is not a call that `rnpp compare --save` has written"
    );
    file.read_to_end(&mut bytes).with_context(unreadable)?;

    let digits = bytes[MAGIC.len()..].iter().take_while(|byte| byte.is_ascii_digit());
    let version: String = digits.take(9).map(|&byte| char::from(byte)).collect();
    ensure!(
        version == VERSION || version.is_empty(),
        "{shown} has version {version} of the format, and this rnpp reads version {VERSION}"
    );
    parse(&bytes).with_context(|| format!("{shown} is damaged"))
}

fn parse(bytes: &[u8]) -> Result<Saved> {
    let (bytes, checksum) = bytes.split_last_chunk().context("it is cut short")?;
    ensure!(
        crc32fast::hash(bytes) == u32::from_le_bytes(*checksum),
        "its checksum is wrong; it was cut short or changed, as by a transfer in text mode"
    );
    let [_, fields, pixels] = Vec::from_iter(bytes.splitn(3, |&byte| byte == b'\n'))[..] else {
        anyhow::bail!("it has no description of the call");
    };
    let fields: Value = serde_json::from_slice(fields)?;
    let text = |key: &str| fields[key].as_str().unwrap_or_default();
    let symbol = Symbol::named(text("name")).filter(|symbol| !symbol.is_allocator());
    let values: Vec<String> = serde_json::from_value(fields["values"].clone())?;
    let call = Call {
        symbol: symbol.with_context(|| format!("rnpp has no function {:?}", text("name")))?,
        abi: Abi::named(text("abi"))
            .with_context(|| format!("rnpp has no ABI {:?}", text("abi")))?,
        values: values.iter().map(|it| u128::from_str_radix(it, 16)).collect::<Result<_, _>>()?,
        arrays: serde_json::from_value(fields["arrays"].clone())?,
    };
    let count = call.params().len();
    ensure!(
        [call.values.len(), call.arrays.len()] == [count; 2]
            && (0..count).all(|index| call.arrays[index].len() == call.array_bytes(index)),
        "its arguments are not those of {}",
        call.symbol.name()
    );
    let regions = region::of(&call)?;
    ensure!(pixel_bytes(&regions) == pixels.len() as u64, "its inputs do not fit its arguments");
    let number = fields["call"].as_u64().context("the call has no number")?;
    Ok(Saved { number, call, regions, pixels: pixels.into() })
}

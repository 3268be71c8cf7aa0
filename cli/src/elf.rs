//! What the command reads from an ELF file.

use anyhow::{Context, Result};
use object::read::elf::{FileHeader, ProgramHeader};
use object::{Object, ObjectSection, ObjectSymbol, ReadCache, elf};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

pub struct Elf {
    path: PathBuf,
    bytes: ReadCache<File>,
}

impl Elf {
    /// Gives nothing for a file that is not ELF.
    pub fn try_open(path: &Path) -> Result<Option<Elf>> {
        let unreadable = || format!("cannot open {}; check the path", path.display());
        let bytes = ReadCache::new(File::open(path).with_context(unreadable)?);
        let elf = Elf { path: path.into(), bytes };
        Ok(elf.parse().is_ok().then_some(elf))
    }

    pub fn open(path: &Path) -> Result<Elf> {
        Elf::try_open(path)?.with_context(|| {
            let path = path.display();
            format!("{path} is not an ELF file; name the program or shared library itself")
        })
    }

    /// The NPP symbols that it imports, each with the soname of its library if the file records one.
    pub fn imports(&self) -> Result<BTreeMap<String, Option<String>>> {
        let (file, mut imports) = (self.parse()?, BTreeMap::new());
        // An object file has no dynamic symbols.
        for symbol in file.symbols().filter(|symbol| symbol.is_undefined() && !symbol.is_weak()) {
            let name = text(symbol.name_bytes().with_context(|| self.damaged())?);
            imports.insert(name.split('@').next().unwrap_or_default().into(), None);
        }
        for import in file.imports().with_context(|| self.damaged())? {
            let library = Some(text(import.library())).filter(|library| !library.is_empty());
            imports.insert(text(import.name()), library);
        }
        imports.retain(|name, _| name.starts_with("npp"));
        Ok(imports)
    }

    /// The symbols of NPP and rnpp that it defines, exported or not.
    pub fn definitions(&self) -> Result<BTreeSet<String>> {
        let file = self.parse()?;
        let defined = file.symbols().chain(file.dynamic_symbols()).filter(|s| s.is_definition());
        let names = defined.filter_map(|symbol| symbol.name_bytes().ok());
        let of_npp = |name: &&[u8]| name.starts_with(b"npp") || name.starts_with(b"rnpp");
        Ok(names.filter(of_npp).map(text).collect())
    }

    pub fn has_section(&self, name: &str) -> Result<bool> {
        Ok(self.parse()?.section_by_name(name).is_some())
    }

    /// The contents of a section. One that the file lacks is empty.
    pub fn section(&self, name: &str) -> Result<&[u8]> {
        let data = self.parse()?.section_by_name(name).map(|section| section.data());
        data.unwrap_or(Ok(&[])).with_context(|| self.damaged())
    }

    pub fn is_dynamic(&self) -> Result<bool> {
        self.has_segment(elf::PT_DYNAMIC)
    }

    /// Whether it is a program that the dynamic loader starts.
    pub fn names_a_loader(&self) -> Result<bool> {
        self.has_segment(elf::PT_INTERP)
    }

    fn has_segment(&self, kind: u32) -> Result<bool> {
        fn among<H: FileHeader>(all: &[H::ProgramHeader], endian: H::Endian, kind: u32) -> bool {
            all.iter().any(|segment| segment.p_type(endian) == kind)
        }
        Ok(match self.parse()? {
            object::File::Elf64(file) => {
                among::<elf::FileHeader64<_>>(file.elf_program_headers(), file.endian(), kind)
            }
            object::File::Elf32(file) => {
                among::<elf::FileHeader32<_>>(file.elf_program_headers(), file.endian(), kind)
            }
            _ => false,
        })
    }

    fn parse(&self) -> Result<object::File<'_, &ReadCache<File>>> {
        object::File::parse(&self.bytes).with_context(|| self.damaged())
    }

    fn damaged(&self) -> String {
        format!("{} is damaged", self.path.display())
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

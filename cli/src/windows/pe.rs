//! What the command reads from a PE file: an executable or a DLL.

use anyhow::{Context, Result};
use object::read::pe::{Import, PeFile64};
use object::{LittleEndian, Object, pe};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Pe {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Pe {
    /// Gives nothing for a file that is not a 64-bit PE file. NPP has no 32-bit release.
    pub fn try_open(path: &Path) -> Result<Option<Pe>> {
        let unreadable = || format!("cannot open {}; check the path", path.display());
        let pe = Pe { path: path.into(), bytes: fs::read(path).with_context(unreadable)? };
        Ok(pe.parse().is_ok().then_some(pe))
    }

    pub fn open(path: &Path) -> Result<Pe> {
        Pe::try_open(path)?.with_context(|| {
            format!("{} is not a 64-bit PE file; name the program or DLL itself", path.display())
        })
    }

    /// The NPP symbols that it imports, each with the name of its DLL.
    pub fn imports(&self) -> Result<BTreeMap<String, Option<String>>> {
        let of_npp = self.all_imports()?.into_iter().filter(|(name, _)| name.starts_with("npp"));
        Ok(of_npp.map(|(name, library)| (name, Some(library))).collect())
    }

    /// The DLLs that it imports from, at once or at their first use. The names are in lower case.
    pub fn libraries(&self) -> Result<BTreeSet<String>> {
        Ok(self.all_imports()?.into_iter().map(|(_, library)| library).collect())
    }

    /// The symbols that it exports.
    pub fn definitions(&self) -> Result<BTreeSet<String>> {
        let exports = self.parse()?.exports().with_context(|| self.damaged())?;
        Ok(exports.iter().map(|export| text(export.name())).collect())
    }

    fn all_imports(&self) -> Result<Vec<(String, String)>> {
        let file = self.parse()?;
        let read = || -> object::Result<_> {
            let mut all = Vec::new();
            let mut add = |name, library| all.push((text(name), text(library).to_lowercase()));
            for import in file.imports()? {
                add(import.name(), import.library());
            }
            let (folders, sections) = (file.data_directories(), file.section_table());
            if let Some(table) = folders.delay_load_import_table(file.data(), &sections)? {
                for descriptor in table.descriptors()? {
                    let descriptor = descriptor?;
                    let library = table.name(descriptor.dll_name_rva.get(LittleEndian))?;
                    let names = descriptor.import_name_table_rva.get(LittleEndian);
                    let mut thunks = table.thunks(names)?;
                    while let Some(thunk) = thunks.next::<pe::ImageNtHeaders64>()? {
                        if let Import::Name(_, name) =
                            table.import::<pe::ImageNtHeaders64>(thunk)?
                        {
                            add(name, library);
                        }
                    }
                }
            }
            Ok(all)
        };
        read().with_context(|| self.damaged())
    }

    fn parse(&self) -> Result<PeFile64<'_>> {
        PeFile64::parse(&*self.bytes).with_context(|| self.damaged())
    }

    fn damaged(&self) -> String {
        format!("{} is damaged", self.path.display())
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

//! Finds the headers of the libraries that gbtkit is compiled with. The packaged crate carries them.
//! For a git checkout, pkg-config finds them, or else Meson downloads them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::pkg_config;
use crate::tools::{self, Result, from_cargo};

struct Library {
    /// Its name in subprojects/.
    wrap: &'static str,
    /// The folder of its source tree to include from, and a header in that.
    folder: &'static str,
    header: &'static str,
    /// The pkg-config package whose folders may hold that header.
    package: &'static str,
}

const HIGHWAY: Library =
    Library { wrap: "highway", folder: ".", header: "hwy/highway.h", package: "libhwy >= 1.4" };
const EIGEN: Library =
    Library { wrap: "eigen", folder: ".", header: "Eigen/ThreadPool", package: "eigen3 >= 5" };
/// It has no pkg-config file, so look beside Highway.
const DLPACK: Library =
    Library { wrap: "dlpack", folder: "include", header: "dlpack/dlpack.h", ..HIGHWAY };

/// The folders to include from.
pub fn folders(root: &Path) -> Result<Vec<PathBuf>> {
    let subprojects = root.join("subprojects");
    let find = |library: Library| match library.unpacked_in(&subprojects) {
        Some(folder) => Ok(folder),
        None => library.installed().map_or_else(|| library.download(&subprojects), Ok),
    };
    let dlpack = cfg!(feature = "dlpack").then_some(DLPACK);
    [HIGHWAY, EIGEN].into_iter().chain(dlpack).map(find).collect()
}

impl Library {
    fn is_in(&self, folder: &Path) -> bool {
        folder.join(self.header).is_file()
    }

    fn unpacked_in(&self, subprojects: &Path) -> Option<PathBuf> {
        let wrap = fs::read_to_string(subprojects.join(format!("{}.wrap", self.wrap))).ok()?;
        let name = wrap.lines().find_map(|line| line.strip_prefix("directory = "))?;
        Some(subprojects.join(name).join(self.folder)).filter(|folder| self.is_in(folder))
    }

    fn installed(&self) -> Option<PathBuf> {
        // The flags leave out the system's own folders.
        let mut words = pkg_config::ask(&["--cflags-only-I", self.package])?;
        words.extend(pkg_config::ask(&["--variable=includedir", self.package])?);
        let mut folders = words.iter().map(|word| PathBuf::from(word.trim_start_matches("-I")));
        folders.find(|folder| self.is_in(folder))
    }

    /// A build script may not write beside its sources, so this makes a project elsewhere.
    fn download(&self, from: &Path) -> Result<PathBuf> {
        let project = PathBuf::from(from_cargo("OUT_DIR")).join("downloads");
        let subprojects = project.join("subprojects");
        let wrap = format!("{}.wrap", self.wrap);
        // Meson wants a build file for the project, and one to lay over the download.
        for folder in [&project, &subprojects.join("packagefiles").join(self.wrap)] {
            fs::create_dir_all(folder)?;
            fs::write(folder.join("meson.build"), "project('headers')\n")?;
        }
        fs::copy(from.join(&wrap), subprojects.join(&wrap))?;
        let mut meson = Command::new("meson");
        tools::run(meson.args(["subprojects", "download", self.wrap]).current_dir(&project))
            .and_then(|log| Ok(self.unpacked_in(&subprojects).ok_or(log)?))
            .map_err(|error| {
                let header = self.header;
                format!(
                    "{error}\ngbtkit needs <{header}>, which pkg-config did not find and Meson did \
                     not download. Install it, or use the packaged crate, which carries it."
                )
                .into()
            })
    }
}

//! Compiles the library from its sources.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io, thread};

use crate::headers;
use crate::tools::{self, Result, from_cargo, target_setting};

/// The newest parts of C++23 that the library uses.
const PROBE: &str = "
#include <algorithm>
#include <functional>
#include <vector>
int Sum(const int (&items)[2]) {
  return std::ranges::fold_left(std::vector<int>(std::from_range, items), 0, std::plus());
}
";

/// Returns the folder that holds the archive. It is optimized in every profile.
pub fn library() -> Result<PathBuf> {
    let out = PathBuf::from(from_cargo("OUT_DIR"));
    // Git on Windows checks out the links in native/ as plain files.
    let root = Path::new(if Path::new("native/core").is_dir() { "native" } else { "../.." });
    let mut compiler = compiler(root)?;
    check(&compiler, &out)?;
    for folder in headers::folders(root)? {
        // Not -isystem: a folder that the compiler already searches must keep its place.
        compiler.push(format!("-I{}", folder.display()));
    }

    let mut sources = Vec::new();
    for folder in [root.join("core"), root.join("capi")] {
        println!("cargo::rerun-if-changed={}", folder.display());
        find_sources(&folder, &mut sources)?;
    }
    sources.retain(|source| cfg!(feature = "dlpack") || !source.ends_with("capi/dlpack.cc"));
    sources.sort();
    // Short names, as Windows limits the length of a command.
    let objects: Vec<_> = (0..sources.len()).map(|index| format!("{index}.o")).collect();
    in_parallel(sources.iter().zip(&objects), |(source, object)| {
        compile(&compiler, source, &out.join(object))
    })?;

    // The archiver would keep the members of an earlier build.
    let archive = out.join(tools::archive_name());
    if archive.exists() {
        fs::remove_file(&archive)?;
    }
    let archiver = tools::program("AR", if tools::is_msvc() { "llvm-ar" } else { "ar" });
    tools::run(tools::command(&archiver).arg("crs").arg(archive).args(objects).current_dir(&out))?;
    Ok(out)
}

/// The compiler, followed by its flags.
fn compiler(root: &Path) -> Result<Vec<String>> {
    let is_apple = from_cargo("CARGO_CFG_TARGET_VENDOR") == "apple";
    if tools::is_cross() && target_setting("CXX").is_none() && !is_apple && !tools::is_msvc() {
        let target = from_cargo("TARGET").replace('-', "_");
        return Err(format!("to cross-compile gbtkit, set CXX_{target} or GBTKIT_LIB_DIR").into());
    }
    let mut words = tools::program("CXX", if tools::is_msvc() { "clang++" } else { "c++" });
    let mut add = |flags: &str| words.extend(flags.split_whitespace().map(String::from));
    add("-std=c++23 -O3 -DNDEBUG -w -ffunction-sections -fdata-sections");
    if from_cargo("CARGO_CFG_TARGET_OS") != "windows" {
        add("-fPIC -pthread -fvisibility=hidden -fvisibility-inlines-hidden");
    }
    if is_apple {
        add(&format!("-arch {}", from_cargo("CARGO_CFG_TARGET_ARCH").replace("aarch64", "arm64")));
    } else if tools::is_msvc() {
        let is_static = from_cargo("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
        let runtime = if is_static { "static" } else { "dll" };
        add(&format!("--target={} -fms-runtime-lib={runtime}", from_cargo("TARGET")));
    }
    add(&target_setting("CXXFLAGS").unwrap_or_default());
    // Last, so that they hold whatever CXXFLAGS says.
    let required = fs::read_to_string(root.join("core/flags.txt"))?;
    required.lines().filter(|line| line.starts_with('-')).for_each(add);
    words.extend([root, &root.join("capi/include")].map(|path| format!("-I{}", path.display())));
    Ok(words)
}

fn check(compiler: &[String], out: &Path) -> Result {
    let probe = out.join("probe.cc");
    fs::write(&probe, PROBE)?;
    compile(compiler, &probe, &out.join("probe.o")).map_err(|error| {
        let name = &compiler[0];
        format!(
            "{error}\n\ngbtkit needs GCC or Clang with the C++23 library, such as GCC 16, and \
             `{name}` is missing or too old. Set CXX to a newer compiler, or install gbtkit's C \
             archive where pkg-config finds it."
        )
        .into()
    })
}

fn compile(compiler: &[String], source: &Path, object: &Path) -> Result {
    tools::run(tools::command(compiler).arg("-c").arg(source).arg("-o").arg(object)).map(drop)
}

fn find_sources(folder: &Path, sources: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_sources(&path, sources)?;
        } else if path.extension().is_some_and(|extension| extension == "cc") {
            sources.push(path);
        }
    }
    Ok(())
}

/// Runs the job on each item, on as many threads as Cargo allows. A thread stops at its first error.
fn in_parallel<T>(
    items: impl Iterator<Item = T> + Send,
    job: impl Fn(T) -> Result + Sync,
) -> Result {
    let items = Mutex::new(items);
    let next = || items.lock().expect("no thread panics").next();
    let work = || std::iter::from_fn(next).try_for_each(&job);
    let count: usize = from_cargo("NUM_JOBS").parse()?;
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
    })
}

//! Finds the C library, or builds it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if setting("DOCS_RS").is_some() {
        return Ok(());
    }
    if let Some(folder) = setting("GBTKIT_LIB_DIR") {
        println!("cargo::rerun-if-changed={folder}/libgbtkit.a");
        link_archive_in(Path::new(&folder));
    } else if !link_installed() {
        link_archive_in(&build_from_source()?);
    }
    Ok(())
}

/// An environment variable of the user's.
fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok()
}

fn from_cargo(name: &str) -> String {
    env::var(name).expect("Cargo sets this variable")
}

fn link_installed() -> bool {
    let next_major = from_cargo("CARGO_PKG_VERSION_MAJOR").parse::<u32>().expect("a number") + 1;
    pkg_config::Config::new()
        .range_version(env!("CARGO_PKG_VERSION")..next_major.to_string().as_str())
        // The loader would not find a shared library outside the system's folders.
        .statik(setting("GBTKIT_DYNAMIC").is_none())
        .probe("gbtkit")
        .is_ok()
}

fn link_archive_in(folder: &Path) {
    let usual = if from_cargo("CARGO_CFG_TARGET_OS") == "linux" { "stdc++" } else { "c++" };
    let cxx_runtime = setting("CXXSTDLIB").unwrap_or_else(|| usual.into());
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static=gbtkit");
    println!("cargo::rustc-link-lib={cxx_runtime}");
}

/// Returns the folder that holds the archive.
fn build_from_source() -> io::Result<PathBuf> {
    if from_cargo("TARGET") != from_cargo("HOST") {
        give_up("to cross-compile, build libgbtkit.a with Meson and set GBTKIT_LIB_DIR");
    }
    let out = PathBuf::from(from_cargo("OUT_DIR"));
    let (source, build) = (out.join("source"), out.join("build"));
    // Meson unpacks missing dependencies beside the sources, where a build script may not write.
    println!("cargo::rerun-if-changed=native");
    mirror(Path::new("native"), &source)?;
    meson(
        Command::new("meson")
            .args(["setup", "--reconfigure", "--auto-features=disabled"])
            .arg(if cfg!(feature = "dlpack") { "-Ddlpack=enabled" } else { "-Ddlpack=disabled" })
            .args([&build, &source]),
    );
    meson(
        Command::new("meson")
            .args(["compile", "gbtkit:static_library", "--jobs", &from_cargo("NUM_JOBS")])
            .current_dir(&build),
    );
    Ok(build.join("capi"))
}

/// Copies a tree. Files that are up to date keep their times, so Meson does not compile them again.
fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            mirror(&from.join(&name), &to.join(&name))?;
        }
        return Ok(());
    }
    let contents = fs::read(from)?;
    if !fs::read(to).is_ok_and(|old| old == contents) {
        fs::write(to, contents)?;
    }
    Ok(())
}

fn meson(command: &mut Command) {
    // Cargo reads standard output as instructions.
    match command.stdout(io::stderr()).status() {
        Ok(status) if status.success() => {}
        Ok(status) => give_up(&format!("{command:?} failed with {status}")),
        Err(error) => give_up(&format!(
            "building it needs Meson 1.4, Ninja and a C++23 compiler, but Meson did not start: {error}"
        )),
    }
}

fn give_up(reason: &str) -> ! {
    eprintln!("pkg-config found no installed gbtkit; {reason}");
    std::process::exit(1)
}

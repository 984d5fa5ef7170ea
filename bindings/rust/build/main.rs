//! Finds the C library, or compiles it. This uses no other crate, so that a build needs no network.

mod compile;
mod headers;
mod pkg_config;
mod tools;

use std::path::Path;
use std::process::ExitCode;

use tools::{Result, from_cargo, setting};

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=build");
    if let Err(error) = link() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn link() -> Result {
    if setting("DOCS_RS").is_some() {
        return Ok(());
    }
    if let Some(folder) = setting("GBTKIT_LIB_DIR") {
        println!("cargo::rerun-if-changed={folder}/{}", tools::archive_name());
        link_archive_in(Path::new(&folder));
    } else if !pkg_config::link_installed() {
        link_archive_in(&compile::library()?);
    }
    Ok(())
}

fn link_archive_in(folder: &Path) {
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static=gbtkit");
    let usual = match from_cargo("CARGO_CFG_TARGET_OS").as_str() {
        _ if tools::is_msvc() => "", // The objects name their own runtime.
        _ if from_cargo("TARGET").ends_with("gnullvm") => "c++",
        "linux" | "windows" => "stdc++",
        _ => "c++",
    };
    let cxx_runtime = setting("CXXSTDLIB").unwrap_or_else(|| usual.into());
    if !cxx_runtime.is_empty() {
        println!("cargo::rustc-link-lib={cxx_runtime}");
    }
}

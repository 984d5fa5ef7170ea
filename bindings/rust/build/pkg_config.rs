//! Asks pkg-config about installed libraries.

use std::path::Path;

use crate::tools::{self, from_cargo, setting, target_setting};

/// The words of its answer, or None if it or the package is missing.
pub fn ask(arguments: &[&str]) -> Option<Vec<String>> {
    let mut command = tools::command(&tools::program("PKG_CONFIG", "pkg-config"));
    for name in ["PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR", "PKG_CONFIG_SYSROOT_DIR"] {
        command.envs(target_setting(name).map(|value| (name, value)));
    }
    let answer = tools::run(command.args(arguments)).ok()?;
    // It escapes the spaces in a path.
    let answer = answer.replace("\\ ", "\0");
    Some(answer.split_whitespace().map(|word| word.replace('\0', " ")).collect())
}

/// Links an installed gbtkit, and says whether there was one.
pub fn link_installed() -> bool {
    if setting("GBTKIT_NO_PKG_CONFIG").is_some() || !knows_the_target() {
        return false;
    }
    // Static by default: the loader would not find a shared library outside the system's folders.
    let is_static = setting("GBTKIT_DYNAMIC").is_none();
    let next_major = from_cargo("CARGO_PKG_VERSION_MAJOR").parse::<u32>().expect("a number") + 1;
    let versions = format!("gbtkit >= {}, gbtkit < {next_major}", env!("CARGO_PKG_VERSION"));
    let mut arguments = vec!["--libs", &versions];
    arguments.extend(is_static.then_some("--static"));
    let Some(flags) = ask(&arguments) else { return false };

    let mut has_archive = false;
    for folder in flags.iter().filter_map(|flag| flag.strip_prefix("-L")) {
        has_archive |= Path::new(folder).join(tools::archive_name()).is_file();
        println!("cargo::rustc-link-search=native={folder}");
    }
    for name in flags.iter().filter_map(|flag| flag.strip_prefix("-l")) {
        let kind = if name == "gbtkit" && is_static && has_archive { "static=" } else { "" };
        println!("cargo::rustc-link-lib={kind}{name}");
    }
    true
}

/// Left alone, pkg-config answers for this machine.
fn knows_the_target() -> bool {
    match target_setting("PKG_CONFIG_ALLOW_CROSS") {
        _ if !tools::is_cross() => true,
        Some(allowed) => allowed != "0",
        None => target_setting("PKG_CONFIG").or(target_setting("PKG_CONFIG_SYSROOT_DIR")).is_some(),
    }
}

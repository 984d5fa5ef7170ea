//! The environment's settings, and the programs that they name.

use std::env;
use std::process::Command;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// An environment variable of the user's.
pub fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok()
}

/// One that may be set for this target alone, under the names that the `cc` crate reads.
pub fn target_setting(name: &str) -> Option<String> {
    let target = from_cargo("TARGET");
    let side = if is_cross() { "TARGET" } else { "HOST" };
    setting(&format!("{name}_{target}"))
        .or_else(|| setting(&format!("{name}_{}", target.replace(['-', '.'], "_"))))
        .or_else(|| setting(&format!("{side}_{name}")))
        .or_else(|| setting(name))
}

pub fn from_cargo(name: &str) -> String {
    env::var(name).expect("Cargo sets this variable")
}

pub fn is_cross() -> bool {
    from_cargo("TARGET") != from_cargo("HOST")
}

pub fn is_msvc() -> bool {
    from_cargo("CARGO_CFG_TARGET_ENV") == "msvc"
}

pub fn archive_name() -> &'static str {
    if is_msvc() { "gbtkit.lib" } else { "libgbtkit.a" }
}

/// The program in a variable such as `CXX`: a path, or words such as `ccache g++`.
pub fn program(variable: &str, usual: &str) -> Vec<String> {
    match target_setting(variable).filter(|line| !line.trim().is_empty()) {
        Some(path) if std::path::Path::new(&path).is_file() => vec![path],
        Some(line) => line.split_whitespace().map(String::from).collect(),
        None => vec![usual.into()],
    }
}

pub fn command(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Returns what the command printed, or its complaint as the error.
pub fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("{name} did not start: {error}"))?;
    let [printed, complaint] = [&output.stdout, &output.stderr].map(|t| String::from_utf8_lossy(t));
    if !output.status.success() {
        return Err(format!("{printed}{complaint}{name} failed with {}", output.status).into());
    }
    Ok(printed.trim().into())
}

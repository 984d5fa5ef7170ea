//! See the script `conformance`, which runs this.

mod batch;
mod cases;
mod column;
mod compare;
mod drift;
mod export;
mod fit;
mod json;
mod routes;
mod sketch;
mod table;
mod update;

use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [flag, out, features] if flag == "--sketch" => sketch::sketch(out, features),
        [flag, out, buckets, first, others @ ..] if flag == "--merge" => {
            sketch::merge(out, buckets, first, others)
        }
        [first, ..] if !first.starts_with('-') => run_files(&arguments),
        _ => Err("expected FILE..., --sketch OUT FEATURES or --merge OUT BUCKETS IN...".into()),
    };
    if let Err(error) = outcome {
        eprintln!("conformance: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run_files(paths: &[String]) -> Result<()> {
    let (mut passed, mut failed) = (0, 0);
    for path in paths {
        let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            match run_line(line) {
                Ok(()) => passed += 1,
                Err(fault) => {
                    println!("FAIL {path}:{}: {fault}", index + 1);
                    failed += 1;
                }
            }
        }
    }
    println!("{passed} passed, {failed} failed");
    if failed > 0 {
        std::process::exit(1);
    }
    if passed == 0 { Err("the files hold no cases".into()) } else { Ok(()) }
}

fn run_line(line: &str) -> Result<()> {
    let case: serde_json::Value = serde_json::from_str(line)?;
    let name = case["name"].as_str().unwrap_or("unnamed");
    cases::check(&case).map_err(|fault| format!("{name}: {fault}").into())
}

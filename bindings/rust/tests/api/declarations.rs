//! Holds src/ffi against the headers. Each Rust declaration becomes assertions that a C++ compiler
//! checks; `CXX` says which one, and `CPATH` where DLPack's header is.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs};

const INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/native/capi/include");
const FFI: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/ffi");

const PRELUDE: &str = r#"
#include <gbtkit/dlpack.h>
#include <gbtkit/gbtkit.h>
#include <cstddef>
#include <string_view>
#include <type_traits>
using i32 = int32_t; using i64 = int64_t; using f64 = double;
using u8 = uint8_t; using u16 = uint16_t; using u32 = uint32_t; using u64 = uint64_t;
using c_char = char; using c_void = void;
using gbt_scalar_as = decltype(gbt_scalar::as);
using gbt_value_as = decltype(gbt_value::as);
template <class T> using Is = T;
template <class C, class Rust> constexpr bool kSame = std::is_same_v<C, Rust>;
template <class Rust> constexpr bool kSame<DLDeviceType, Rust> =
    std::is_same_v<std::underlying_type_t<DLDeviceType>, Rust>;
"#;

/// The files of a folder, less their comments, on one line.
fn code_in(folder: &str, comment: (&str, &str)) -> String {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text: String = files.map(|path| fs::read_to_string(path).unwrap()).collect();
    let text = format!("{}{text}", comment.1);
    let code = text.split(comment.0).filter_map(|piece| Some(piece.split_once(comment.1)?.1));
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// The declarations, with the two macros of src/ffi/mod.rs written out.
fn rust() -> String {
    let mut code = code_in(FFI, ("//", "\n")).replace("r#", "").replace("pub safe fn", "pub fn");
    let mut rewrite = |start: &str, end: &str, expand: fn(&str) -> String| {
        while let Some((head, rest)) = code.split_once(start) {
            let (body, tail) = rest.split_once(end).unwrap();
            code = format!("{head}{}{tail}", expand(body));
        }
    };
    rewrite("macro_rules!", "}; }", |_| String::new());
    rewrite("fallible! {", "}", |functions| {
        functions.replace(", )", ")").replace(");", ", error: *mut gbt_error) -> gbt_status;")
    });
    rewrite("opaque!(", ");", |names| {
        words(names).map(|name| format!("#[repr(C)] pub struct {name}(Opaque);")).collect()
    });
    code
}

fn headers() -> String {
    code_in(&format!("{INCLUDE}/gbtkit"), ("/*", "*/"))
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Each declaration that starts with `keyword`: its name, and all that follows the name.
fn declared<'a>(rust: &'a str, keyword: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    rust.split(keyword).skip(1).map(|item| item.split_at(words(item).next().unwrap().len()))
}

fn before(text: &str, end: char) -> &str {
    text.split_once(end).unwrap().0
}

/// The names and C++ types of `a: A, b: B`.
fn members(list: &str) -> Vec<(&str, String)> {
    let pairs = list.split(',').filter_map(|member| member.split_once(": "));
    pairs.map(|(name, kind)| (words(name).next_back().unwrap(), cxx_type(kind))).collect()
}

fn cxx_type(rust: &str) -> String {
    let rust = rust.trim();
    if let Some(pointee) = rust.strip_prefix("*const ") {
        format!("{} const*", cxx_type(pointee))
    } else if let Some(pointee) = rust.strip_prefix("*mut ") {
        format!("{}*", cxx_type(pointee))
    } else if let Some((item, length)) = rust.trim_matches(['[', ']']).split_once("; ") {
        format!("Is<{item}[{length}]>")
    } else if let Some(nullable) = rust.strip_prefix("Option<") {
        cxx_type(nullable.strip_suffix('>').unwrap())
    } else if let Some(signature) = rust.strip_prefix("unsafe extern \"C\" fn") {
        format!("{}*", function_type(signature))
    } else {
        rust.into()
    }
}

fn function_type(signature: &str) -> String {
    let (parameters, result) = signature.split_once(')').unwrap();
    let parameters: Vec<_> = members(parameters).into_iter().map(|(_, kind)| kind).collect();
    let result = result.strip_prefix(" -> ").map_or("void".into(), cxx_type);
    format!("Is<{result}({})>", parameters.join(", "))
}

/// `#[repr(C)]` promises the layout of the C struct with the same members, which this writes out.
fn record_assertions(keyword: &str, name: &str, body: &str) -> String {
    let members = members(body);
    let mirror: String = members.iter().map(|(field, kind)| format!("{kind} {field};")).collect();
    let mut code = format!(
        "{keyword} rust_{name} {{ {mirror} }};
         static_assert(sizeof({name}) == sizeof(rust_{name}));
         static_assert(alignof({name}) == alignof(rust_{name}));\n"
    );
    for (field, kind) in &members {
        code += &format!(
            "static_assert(kSame<decltype({name}::{field}), {kind}>);
             static_assert(offsetof({name}, {field}) == offsetof(rust_{name}, {field}));\n"
        );
    }
    if keyword == "struct" {
        // A binding counts the members, so it finds one that hides in Rust's padding.
        let fields = members.iter().map(|(field, _)| *field).collect::<Vec<_>>().join(", ");
        code += &format!("void count_{name}({name}& whole) {{ auto& [{fields}] = whole; }}\n");
    }
    code
}

fn assertions(rust: &str) -> String {
    let mut code = String::from(PRELUDE);
    for (name, rest) in declared(rust, "pub type ") {
        code += &format!("static_assert(kSame<{name}, {}>);\n", cxx_type(&before(rest, ';')[2..]));
    }
    for (name, rest) in declared(rust, "pub const ") {
        let (_, value) = before(rest, ';').split_once(" = ").unwrap();
        let suffix = if value.starts_with('"') { "sv" } else { "" };
        code +=
            &format!("using namespace std::literals; static_assert({name} == {value}{suffix});\n");
    }
    for (name, rest) in declared(rust, "pub fn ") {
        let signature = function_type(before(rest, ';'));
        code += &format!("static_assert(kSame<decltype({name}), {signature}>);\n");
    }
    for item in rust.split([';', '}']) {
        let is_record = item.contains("pub struct ") || item.contains("pub union ");
        assert!(!is_record || item.contains("#[repr(C)]"), "{item} is not repr(C)");
    }
    for keyword in ["struct", "union"] {
        for (name, rest) in declared(rust, &format!("pub {keyword} ")) {
            if !rest.starts_with("(Opaque)") {
                code += &record_assertions(keyword, name, before(rest, '}'));
            }
        }
    }
    code
}

/// The compiler's complaints.
fn compile(code: &str) -> Result<(), String> {
    let compiler = env::var("CXX").unwrap_or("c++".into());
    let mut child = Command::new("sh")
        .args(["-c", &format!("{compiler} -I\"$0\" -std=c++23 -fsyntax-only -xc++ -"), INCLUDE])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(code.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() {
        return Ok(());
    }
    // A compiler cannot quote its standard input.
    let quoted = |complaint: &str| {
        let number: usize = words(complaint.strip_prefix("<stdin>:")?).next()?.parse().ok()?;
        code.lines().nth(number - 1)
    };
    let complaints = String::from_utf8_lossy(&output.stderr);
    Err(complaints
        .lines()
        .flat_map(|line| [line, "\n", quoted(line).unwrap_or(""), "\n"])
        .collect())
}

#[test]
fn every_declaration_matches_the_headers() {
    compile(&assertions(&rust())).unwrap_or_else(|complaints| panic!("{complaints}"));
    assert_eq!(gbtkit::ffi::GBT_VERSION, env!("CARGO_PKG_VERSION"));
    assert_eq!(gbtkit::ffi::GBT_VERSION, gbtkit::version());
    assert_eq!(gbtkit::ffi::GBT_VERSION_NUMBER as u32, gbtkit::version_number());
}

#[test]
fn a_wrong_declaration_is_found() {
    let mut rust = rust();
    let faults = [
        ("GBT_CSC: gbt_sparse_layout = 1", "GBT_CSC: gbt_sparse_layout = 2", "GBT_CSC"),
        ("pub exact: bool, ", "", "gbt_quantile_options"),
        ("pub broadcast: bool", "pub broadcast: u8", "::broadcast"),
        ("commit(transaction: *mut", "commit(transaction: *const", "gbt_transaction_commit"),
        ("gbt_buffer_free(buffer: *mut", "gbt_buffer_free(buffer: *const", "gbt_buffer_free"),
    ];
    for (right, wrong, _) in faults {
        rust = rust.replace(right, wrong);
    }
    let complaints = compile(&assertions(&rust)).unwrap_err();
    for (_, wrong, clue) in faults {
        assert!(complaints.contains(clue), "{wrong:?} passed:\n{complaints}");
    }
}

#[test]
fn parameters_have_the_same_names_in_the_same_order() {
    let (rust, headers) = (rust(), headers());
    for (name, rest) in declared(&rust, "pub fn ") {
        let ours: Vec<_> = members(before(rest, ')')).into_iter().map(|(name, _)| name).collect();
        let list = before(headers.split_once(&format!(" {name}(")).unwrap().1, ')');
        let theirs = list.split(',').filter_map(|parameter| words(parameter).next_back());
        assert_eq!(ours, theirs.filter(|&name| name != "void").collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn nothing_in_the_headers_is_missing() {
    let (rust, headers) = (rust(), headers());
    let keywords = ["pub type ", "pub const ", "pub fn ", "pub struct "];
    let ours: BTreeSet<_> = keywords.iter().flat_map(|k| declared(&rust, k)).map(|d| d.0).collect();
    let is_api = |word: &&str| {
        ["gbt_", "GBT_", "tensor_", "TENSOR_"].iter().any(|prefix| word.starts_with(prefix))
    };
    let theirs: BTreeSet<_> = words(&headers).filter(is_api).collect();
    assert_eq!(theirs.difference(&ours).collect::<Vec<_>>(), [&"GBT_API"]);
}

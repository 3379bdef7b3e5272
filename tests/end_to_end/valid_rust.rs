//! Other crates' attributes, and other ways to reach ours.

use crate::project::{LIBTEST, Project, RUNNER, harnesses};

const DEPENDENCIES: &str = r#"
googletest = "0.14"
tokio = { version = "1", features = ["macros", "rt-multi-thread"] }
tracing = { version = "0.1", default-features = false }
tracing-test = "0.2"
wasm-bindgen-test = "0.3"
"#;

#[test]
fn the_verdict_of_another_attribute_is_the_rows() {
    let source = include_str!("../fixtures/third_party.rs");
    let project = Project::with_dependencies("third_party", source, DEPENDENCIES);
    for harness in harnesses() {
        let ran = project.cargo(harness);
        ran.fails().says("30 tests");
        for function in ["expects", "expects_in_a_child", "expects_in_time", "expects_and_returns"]
        {
            assert_eq!(ran.causes(function), ["error: a=true b=true"], "{function}, {harness}");
        }
        assert_eq!(ran.causes("reads_its_own_logs"), ["panic: a=true b=true"], "{harness}");
        if harness.ends_with("libtest") {
            ran.never_says("warning");
            assert_eq!(ran.causes("for_the_web_too"), ["panic: a=true b=true"], "{harness}");
        } else {
            ran.says("the runner cannot honour `#[wasm_bindgen_test");
        }
    }
}

/// An attribute that, like `#[sqlx::test]`, takes the function's parameter away and supplies it.
const SUPPLIER: &str = r##"
use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn test(_: TokenStream, item: TokenStream) -> TokenStream {
    let text = item.to_string();
    let mut words = text.split([' ', '\n', '(']).skip_while(|word| *word != "fn");
    let name = words.nth(1).unwrap();
    let mut output: TokenStream = format!("#[test] fn {name}()").parse().unwrap();
    let mut body = item;
    body.extend(format!("{name}(String::from({name:?}))").parse::<TokenStream>().unwrap());
    let block = proc_macro::Group::new(proc_macro::Delimiter::Brace, body);
    output.extend([proc_macro::TokenTree::Group(block)]);
    output
}"##;

#[test]
fn another_attribute_may_supply_a_parameter() {
    let source = r#"
        #[ct_runtime::combinatorial]
        #[supplier::test]
        fn queries(a: bool, #[ignore] database: String, b: bool) {
            assert!(database.starts_with("queries_case_00"));
            assert!(!(a && b));
        }"#;
    let project = Project::with_dependencies("supplied", source, "supplier.path = 'supplier'");
    project.add_library("supplier", "[lib]\nproc-macro = true", SUPPLIER);
    assert_eq!(project.cargo(LIBTEST).fails().causes("queries"), ["panic: a=true b=true"]);
    project.cargo(RUNNER).fails().says("the runner cannot honour `#[supplier::test]`");
}

const USES_A_HELPER: &str = "
    #[derive(helper::Values, PartialEq)]
    enum Mode { Read, Write }

    #[helper::combinatorial]
    fn by_path(mode: Mode, tls: bool) { helper::assume!(true); assert!(mode == Mode::Read || tls) }

    mod imported {
        use helper::combinatorial;
        #[combinatorial]
        fn by_name(a: bool, b: bool) { assert!(!(a && b)) }
    }";

#[test]
fn a_helper_crate_may_export_the_attribute() {
    let project = Project::bare("exported", "[dev-dependencies]\nhelper.path = 'helper'");
    let exports = "pub use ct_runtime::{Values, assume, combinatorial};";
    project.add_library("helper", "[dependencies]\nct-runtime.path = $CT", exports);
    project.write("tests/libtest.rs", USES_A_HELPER);
    let ran = project.cargo(LIBTEST);
    assert_eq!(ran.fails().causes("by_path"), ["panic: mode=Mode::Write tls=false"]);
    assert_eq!(ran.causes("imported::by_name"), ["panic: a=true b=true"]);
}

#[test]
fn the_dependency_may_be_private() {
    let project = Project::bare("private", "[dependencies]\nct-runtime.path = $CT");
    project.write("src/lib.rs", "#[cfg(test)] #[ct_runtime::combinatorial] fn unit(_a: bool) {}");
    let ran = project.cargo_with(
        &[("RUSTC_BOOTSTRAP", "1")],
        "-Zpublic-dependency rustc -v --lib --profile test",
    );
    ran.passes().says("priv:ct_runtime=");
}

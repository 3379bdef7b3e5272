//! Values with parts, from another crate to the report.

use crate::project::{LIBTEST, Project, harnesses};

const LIBRARY: &str = "
    #![deny(warnings, missing_docs)]
    //! Options.
    use ct_runtime::Values;
    pub use ct_runtime::{Values as Derive, combinatorial};
    const MOST: u8 = 9;

    /// All of them.
    #[derive(Values, Debug)]
    #[non_exhaustive]
    pub struct Options { trim: bool, codec: Codec, #[values(1, 4, 16)] threads: usize }

    #[derive(Values, Debug)]
    enum Codec { Raw, Zip { #[values(1, MOST)] level: u8, dict: bool } }

    /// Has two bugs.
    pub fn open(options: &Options) {
        assert!(!(options.trim && matches!(options.codec, Codec::Zip { level: 9, dict: true })));
        assert!(!(options.threads == 4 && matches!(options.codec, Codec::Raw)));
    }";

#[test]
fn reports_and_replays_name_the_parts_of_another_crates_type() {
    let source = "
        #[derive(ct_runtime::Values)] struct Outer { options: library::Options, _retry: bool }
        #[ct_runtime::combinatorial] fn opens(options: library::Options) { library::open(&options) }
        #[ct_runtime::combinatorial] fn nested(outer: Outer) { library::open(&outer.options) }";
    let project = Project::with_dependencies("parts", source, "library.path = 'library'");
    project.add_library("library", "[dependencies]\nct-runtime.path = $CT", LIBRARY);
    for harness in harnesses() {
        let ran = project.cargo(harness);
        ran.fails().says("options.codec.level = MOST");
        let causes = [
            "panic: options.codec.dict=true options.codec.level=MOST options.trim=true",
            "panic: options.codec=Codec::Raw options.threads=4",
        ];
        assert_eq!(ran.causes("opens"), causes, "{harness}");
        assert_eq!(
            ran.causes("nested"),
            causes.map(|cause| cause.replace("options.", "outer.options."))
        );
    }
    let ran = project.cargo(LIBTEST);
    for cause in ran.report("opens")["causes"].as_array().unwrap() {
        let replay = cause["replay"].as_str().unwrap();
        assert_eq!(
            replay.contains("options.codec.level"),
            replay.contains("Codec::Zip"),
            "{replay}"
        );
        project.paste(replay).fails().says("opens::replay ... FAILED");
    }
}

#[test]
fn the_derive_may_be_re_exported_with_the_attribute() {
    let project =
        Project::bare("parts_re_exported", "[dev-dependencies]\nlibrary.path = 'library'");
    project.add_library("library", "[dependencies]\nct-runtime.path = $CT", LIBRARY);
    let source = "
        use library::{Derive, combinatorial};
        #[derive(Derive)] struct Inner { a: bool }
        #[derive(library::Derive)] struct Outer { inner: Inner, b: bool }
        #[combinatorial] fn check(outer: Outer) { assert!(!(outer.inner.a && outer.b)) }";
    project.write("tests/it.rs", source);
    let causes = project.cargo("test --test it").fails().causes("check");
    assert_eq!(causes, ["panic: outer.b=true outer.inner.a=true"]);
}

#[test]
fn the_example_tests_builders_and_a_struct_of_options() {
    let project =
        Project::bare("options_example", "[dependencies]\nct-runtime.path = $CT\ncsv = \"=1.4.0\"");
    project.write("examples/csv_options.rs", include_str!("../../examples/csv_options.rs"));
    let ran = project.cargo_with(&[crate::exploring::AMPLE], "run --example csv_options");
    ran.says("buffers_change_nothing: ").says("more rows: every combination");
    let cause =
        r#"panic: dialect.quoting.escape=backslash dialect.quoting=Quoting::Escaped field="a\\b""#;
    assert_eq!(ran.causes("round_trip"), [cause]);
}

//! rust-analyzer, which expands macros in its own way.

use crate::project::{Project, has};

const SOURCE: &str = "
    use ct_runtime::{Values, combinatorial};

    #[derive(Values, Clone, Copy, PartialEq)]
    enum Os { Linux, Mac }
    ct_runtime::values!(std::net::Shutdown { Read, Write, Both });

    #[combinatorial(size = [1, #[cfg(unix)] 2], forbid(os == Os::Mac && size == 1 && tls))]
    fn derived(os: Os, fallback: Option<Os>, size: u8, tls: bool) { let _ = (os, fallback, size, tls); }

    #[combinatorial]
    fn foreign(how: std::net::Shutdown, #[cfg(unix)] twice: bool) { let _ = (how, twice); }

    #[derive(Values)]
    struct Options { os: Os, codec: codecs::Codec, how: std::net::Shutdown, #[values(1, 4)] threads: u8 }
    mod codecs {
        #[derive(ct_runtime::Values)]
        pub enum Codec { Raw, Zip { #[values(1, 9)] level: u8, os: super::Os } }
    }

    #[combinatorial(pair = (each![Os], each![1, 2]), more = [pair.1, 3], forbid(options.codec.level == 9 && pair.1 == 1))]
    fn parts(options: Options, codec: codecs::Codec, pair: (Os, u8), more: u8) {
        let _ = (options.os, options.codec, options.how, options.threads, codec, pair, more);
    }

    #[combinatorial(T = [u8, u16])]
    #[tokio::test]
    async fn wrapped<T>(os: Os) -> std::io::Result<()> { let _ = (os, size_of::<T>()); Ok(()) }";

#[test]
fn rust_analyzer_expands_every_test() {
    if !has("rust-analyzer") {
        return;
    }
    let tokio = "tokio = { version = '1', features = ['macros', 'rt'] }";
    let project =
        Project::bare("editor", &format!("[dev-dependencies]\nct-runtime.path = $CT\n{tokio}"));
    project.write("src/lib.rs", &format!("#![cfg(test)] {SOURCE}"));
    project.add_library(
        "renamed",
        &format!("[dev-dependencies]\nct = {{ package = 'ct-runtime', path = $CT }}\n{tokio}"),
        &format!("#![cfg(test)] {}", SOURCE.replace("ct_runtime", "ct")),
    );
    let manifest = std::fs::read_to_string(project.folder.join("Cargo.toml")).unwrap();
    project.write("Cargo.toml", &format!("{manifest}members = ['renamed']"));

    // It has to fetch the dependencies of the standard library.
    let mut command = project.command("rust-analyzer");
    let ran = project.run(command.env_remove("CARGO_NET_OFFLINE").args(["diagnostics", "."]));
    ran.passes().says("renamed/src/lib.rs").says("diagnostic scan complete");
}

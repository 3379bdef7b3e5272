//! What the attribute costs to build and to run, beside rstest, in cargo's default profile.
//!
//! ```text
//! cargo bench --bench build [-- --only clean,rebuild,many,case,failing]
//! ```

#[path = "support/clock.rs"]
mod clock;
#[path = "support/flags.rs"]
mod flags;
#[path = "support/project.rs"]
mod project;

use std::fs;
use std::path::Path;

use project::{Crate, median, test};

/// The CPU seconds that running the built cases takes, and how many tests there are.
fn run(built: &Crate) -> (f64, f64) {
    let run = || clock::cpu_time(|| built.cargo("test --test it -- -q --skip explore"));
    let text = String::from_utf8(run().0.stdout).unwrap();
    (median(|_| run().1), text.split_whitespace().nth(1).unwrap().parse().unwrap())
}

fn main() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("ct-runtime");
    let ours = Crate::with_ct("ours");
    let lean = Crate::new(
        "lean",
        &format!("ct-runtime = {{ path = {path:?}, default-features = false }}"),
    );
    let peer = Crate::new("peer", "rstest = \"0.29\"");
    let attribute = "ct_runtime::combinatorial";
    let peer_attribute = "rstest::rstest";
    let line = |what: &str, ours: f64, peer: f64| {
        println!("| {what} | {ours:.3} | {peer:.3} | {:.2} |", ours / peer)
    };
    println!("| CPU seconds | ct | rstest | Ratio |\n|---|---|---|---|");

    if flags::is_selected("clean") {
        let clean = |built: &Crate, attribute| {
            median(|_| (built.cargo("clean"), built.build(&test(attribute, "it", 2, 0))).1)
        };
        let peer_time = clean(&peer, peer_attribute);
        line("Clean build of one test", clean(&ours, attribute), peer_time);
        line("The same with `default-features = false`", clean(&lean, attribute), peer_time);
    }
    let rebuild = |built: &Crate, source: &dyn Fn(usize) -> String| {
        (built.build(&source(9)), median(|edit| built.build(&source(edit)))).1
    };
    if flags::is_selected("rebuild") {
        let [ours, peer] = [(&ours, attribute), (&peer, peer_attribute)]
            .map(|(built, name)| rebuild(built, &|edit| test(name, "it", 6, edit)));
        line("Rebuild after a body edit, six factors of four values", ours, peer);
    }
    if flags::is_selected("many") {
        // Each has a seed of its own, so that no array is remembered for another.
        let many = |attribute: &dyn Fn(usize) -> String, edit| -> String {
            (0..200)
                .map(|at| {
                    test(&attribute(at), &format!("it{at}"), 3, if at == 0 { edit } else { 0 })
                })
                .collect()
        };
        let our_time = rebuild(&ours, &|edit| many(&|at| format!("{attribute}(seed({at}))"), edit));
        line(
            "Rebuild of 200 tests, three factors of four values",
            our_time,
            rebuild(&peer, &|edit| many(&|_| peer_attribute.into(), edit)),
        );
    }
    if flags::is_selected("case") {
        ours.build(&test(&format!("{attribute}(t = 6)"), "it", 6, 0));
        let (time, cases) = run(&ours);
        ours.build(
            &(0..cases as usize)
                .map(|at| format!("#[test] fn it{at}() {{ assert!({at} < 9999); }}\n"))
                .collect::<String>(),
        );
        println!(
            "\nA passing case costs {:.3} ms more than a plain `#[test]`.",
            (time - run(&ours).0) * 1e3 / cases
        );
    }
    if flags::is_selected("failing") {
        // Every fourth fails when its first two factors are 3.
        let fault =
            |at: usize| if at.is_multiple_of(4) { "(a, b) != (3, 3) && a + b" } else { "a + b" };
        let tests: String = (0..200)
            .map(|at| test(attribute, &format!("it{at}"), 4, 0).replace("a + b", fault(at)))
            .collect();
        fs::write(ours.0.join("tests/runner.rs"), tests.clone() + "ct_runtime::main!();").unwrap();
        ours.build(&tests);
        ours.cargo("test --test runner --no-run");
        for arguments in
            ["test --test it", "test --test runner", "nextest run --test it --no-fail-fast"]
        {
            let start = std::time::Instant::now();
            let (output, time) = clock::cpu_time(|| ours.cargo(arguments));
            let causes = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
                .matches("fails when")
                .count();
            println!(
                "`cargo {arguments}`, 50 of 200 failing: {causes} causes in {:.1} s, {time:.1} s of CPU",
                start.elapsed().as_secs_f64()
            );
        }
    }
}

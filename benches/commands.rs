//! The commands of `cargo ct` as whole processes, on a usual input and on ten times that.
//!
//! ```text
//! cargo bench --bench commands -- --ct BINARY [--only run,analyze,changes,…]
//! ```

#[path = "support/flags.rs"]
mod flags;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use flags::{flag, is_selected};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("commands-bench")
}

/// Standard output, and the wall seconds.
fn ct(arguments: &str) -> (String, f64) {
    let mut command = Command::new(flag::<PathBuf>("ct").unwrap().canonicalize().unwrap());
    command
        .args(arguments.split(' '))
        .current_dir(folder())
        .env("CARGO_TARGET_DIR", folder())
        .stderr(Stdio::null());
    let start = Instant::now();
    let output = command.output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{arguments}");
    (String::from_utf8(output.stdout).unwrap(), start.elapsed().as_secs_f64())
}

/// Writes `m.txt`, with factors `P0`, `P1`, … of values `0`, `1`, ….
fn write_model(levels: &[usize]) {
    let line = |(id, &count): (usize, &usize)| {
        format!(
            "P{id}: {}\n",
            (0..count).map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
        )
    };
    std::fs::write(folder().join("m.txt"), levels.iter().enumerate().map(line).collect::<String>())
        .unwrap();
}

/// Writes a model of 50 factors and `r.csv`: random rows with two faults, and this share of wrong outcomes.
fn write_results(rows: usize, noise: f64) {
    let (rng, levels) = (&mut Xoshiro256PlusPlus::seed_from_u64(1), [2, 3, 4, 5, 3].repeat(10));
    write_model(&levels);
    let mut line = |_| {
        let row: Vec<usize> = levels.iter().map(|&count| rng.random_range(0..count)).collect();
        let fails = (row[3] == 1 && row[17] == 2) || (row[5] == 1 && row[21] == 0 && row[40] == 1);
        row.iter().map(|value| format!("{value},")).collect::<String>()
            + if fails != rng.random_bool(noise) { "fail\n" } else { "pass\n" }
    };
    let header = (0..50).map(|id| format!("P{id},")).collect::<String>() + "outcome\n";
    std::fs::write(folder().join("r.csv"), header + &(0..rows).map(&mut line).collect::<String>())
        .unwrap();
}

fn main() {
    if flag::<PathBuf>("ct").is_none() {
        return eprintln!("commands: give --ct BINARY");
    }
    std::fs::create_dir_all(folder()).unwrap();
    for values in [10, 32].into_iter().filter(|_| is_selected("run")) {
        write_model(&[values; 2]);
        let (rows, start) = (values * values, Instant::now());
        (0..rows).for_each(|_| assert!(Command::new("true").status().unwrap().success()));
        let (bare, (_, time)) = (start.elapsed().as_secs_f64(), ct("run m.txt -- true"));
        println!(
            "run, {rows} rows: {:.2} ms a row more than starting the command",
            (time - bare) * 1e3 / rows as f64
        );
    }
    for (rows, noise) in [(10_000, 0.0), (10_000, 0.02), (100_000, 0.0), (100_000, 0.02)]
        .into_iter()
        .filter(|_| is_selected("analyze"))
    {
        write_results(rows, noise);
        let [plain, page] = ["analyze m.txt r.csv", "analyze m.txt r.csv --html r.html"]
            .map(|arguments| ct(arguments).1);
        println!(
            "analyze, {rows} rows of 50 factors, {noise} noise: {plain:.2} s, or {page:.2} s with a page"
        );
    }
    for factors in [1_000, 10_000].into_iter().filter(|_| is_selected("changes")) {
        write_model(&vec![2; factors]);
        let (rng, failing) = (
            &mut Xoshiro256PlusPlus::seed_from_u64(2),
            (0..factors).map(|id| format!("P{id}=1")).collect::<Vec<_>>().join(","),
        );
        let mut trial = |_| {
            let (first, second) =
                (rng.random_range(0..factors / 2), rng.random_range(factors / 2..factors));
            let (output, time) = ct(&format!(
                "run m.txt --json --failing {failing} --passing P0=0 -- test {{P{first}}}{{P{second}}} != 11"
            ));
            let report: serde_json::Value = serde_json::from_str(&output).unwrap();
            assert_eq!(
                report["causes"][0]["when"],
                serde_json::json!({format!("P{first}"): ["1"], format!("P{second}"): ["1"]})
            );
            (report["cases"].as_u64().unwrap() + report["reruns"].as_u64().unwrap(), time)
        };
        let (runs, times): (Vec<u64>, Vec<f64>) = (0..20_000 / factors).map(&mut trial).unzip();
        let (mean, time) = (
            runs.iter().sum::<u64>() as f64 / runs.len() as f64,
            times.iter().sum::<f64>() / runs.len() as f64,
        );
        println!(
            "two changes among {factors}: {mean:.1} runs on average and {} at most, in {time:.2} s",
            runs.iter().max().unwrap()
        );
    }
}

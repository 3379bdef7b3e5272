//! `--costly`: few settings of some factors, with their rows together.

use std::collections::BTreeSet;

use crate::models::generate;
use crate::sandbox::Sandbox;

const MODEL: &str = "Platform: x86, x64, arm\nCpus: 1, 2, 4\nRam: 1, 4, 64\nDisk: scsi, ide\n\
                     Os: w7, w8, w10\nBrowser: edge, opera, chrome, firefox\nApp: word, excel, paint\n";
const COSTLY: &str = "--costly Platform,cpus,Ram,Disk";

/// The first four cells of each of `rows`, once for each stretch of rows that share them.
fn stretches<'r>(rows: impl Iterator<Item = &'r str>) -> Vec<Vec<&'r str>> {
    let mut settings =
        Vec::from_iter(rows.map(|row| Vec::from_iter(row.split_whitespace().take(4))));
    settings.dedup();
    settings
}

fn distinct<T: Ord>(items: &[T]) -> usize {
    BTreeSet::from_iter(items).len()
}

#[test]
fn the_settings_are_few_and_together_and_nothing_is_left_uncovered() {
    let cases = [
        ("", "", 9),
        ("", "-t 3", 27),
        ("{ Platform, Cpus, Ram, Disk } @ 2", "-t 3", 9),
        ("IF [App] = \"paint\" THEN [Platform] = \"arm\" AND [Ram] = 64 AND [Cpus] > 1;", "", 10),
        ("Tls: on, ~bad\nIF [Tls] = \"bad\" THEN [Ram] = 1;", "", 9),
    ];
    for (rest, options, count) in cases {
        let model = format!("{MODEL}{rest}");
        let plain = generate("costly", &model, &format!("--statistics {options}"));
        let ran = generate("costly", &model, &format!("--statistics {options} {COSTLY}"));
        ran.says(plain.stderr.lines().last().unwrap()).says(&format!("{count} settings"));
        let settings = stretches(ran.stdout.lines().skip(1));
        assert_eq!([settings.len(), distinct(&settings)], [count; 2], "{rest}");
    }
    generate("costly", MODEL, "--costly Ram,Dsk").exits(2).says("did you mean `Disk`?");
}

#[test]
fn a_setting_stays_in_one_shard_and_has_one_spelling() {
    let model = MODEL.replace("x86", "x86|i686");
    let mut settings = 0;
    for shard in ["1/2", "2/2"] {
        let ran = generate("costly_shards", &model, &format!("{COSTLY} --shard {shard}"));
        settings += stretches(ran.stdout.lines().skip(1)).len();
    }
    assert_eq!(settings, 9);
}

#[test]
fn given_rows_keep_their_settings() {
    let given = "Platform,Cpus,Ram,Disk,App\narm,4,64,ide,word\narm,4,64,scsi,word\n,,,,paint\n";
    let sandbox = Sandbox::new("costly_given", &[("m.txt", MODEL), ("old.csv", given)]);
    let ran = sandbox.ct(&format!("generate m.txt --extend old.csv {COSTLY}"));
    ran.exits(0).says("arm\t4\t64\tide").says("arm\t4\t64\tscsi").says("10 settings");
}

#[cfg(unix)]
#[test]
fn run_keeps_to_few_settings_while_it_narrows_and_explores() {
    let script = r#"echo "$*" >> log; ! { [ $5 = w8 ] && [ $6 = opera ]; }"#;
    let sandbox = Sandbox::new("costly_run", &[("m.txt", MODEL), ("it.sh", script)]);
    let command = "-- sh it.sh {Platform} {Cpus} {Ram} {Disk} {Os} {Browser}";
    // The second time, history has a say in the order.
    for options in ["", "--explore 200ms"] {
        sandbox.write("log", "");
        let ran = sandbox.ct(&format!("run m.txt --json {COSTLY} {options} {command}"));
        assert_eq!(ran.causes(), ["error: Os=w8 Browser=opera"]);
        let log = sandbox.read("log");
        let cases = ran.report()["cases"].as_u64().unwrap() as usize;
        assert_eq!(stretches(log.lines().take(cases)).len(), 9);
        // The cause is also tried among the first values, and the least and the greatest.
        assert!(distinct(&stretches(log.lines())) <= 9 + 2, "{log}");
    }
}

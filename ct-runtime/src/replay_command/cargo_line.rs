//! What decides the build, among the arguments of `cargo test` or `cargo nextest run`.

/// The flags that decide what is built, or whether it can be.
const FLAGS: [&str; 9] = [
    "--all",
    "--all-features",
    "--frozen",
    "--ignore-rust-version",
    "--locked",
    "--no-default-features",
    "--offline",
    "--release",
    "--workspace",
];

/// The same, of those that take a value.
const OPTIONS: [&str; 9] = [
    "--config",
    "--exclude",
    "--features",
    "--manifest-path",
    "--package",
    "--profile",
    "--target",
    "--target-dir",
    "-Z",
];

/// The arguments of `line` that a replay has to repeat. `None` if they do not tell the whole build,
/// as when the subcommand is an alias, or nextest was given binaries that are built already.
pub(super) fn build_arguments(line: &[String]) -> Option<Vec<String>> {
    let mut words = spelled_out(line.get(1..)?).into_iter();
    let mut subcommand = None;
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        let is_nextest = subcommand.as_deref() == Some("nextest");
        match word.as_str() {
            "--archive-file" | "--binaries-metadata" => return None,
            "--cargo-profile" => kept.extend(["--profile".into(), words.next()?]),
            // nextest's `--profile` is one of its own.
            "--profile" if is_nextest => {}
            "--color" => _ = words.next(),
            flag if FLAGS.contains(&flag) => kept.push(word),
            option if OPTIONS.contains(&option) => kept.extend([word, words.next()?]),
            name if subcommand.is_none() && !name.starts_with(['-', '+']) => {
                subcommand = Some(word)
            }
            _ => {}
        }
    }
    matches!(subcommand.as_deref(), Some("test" | "t" | "nextest")).then_some(kept)
}

/// Whether `arguments` say which packages to test, in the place of the one in the current folder.
pub(super) fn selects_packages(arguments: &[String]) -> bool {
    let selectors = ["--all", "--manifest-path", "--package", "--workspace"];
    arguments.iter().any(|word| selectors.contains(&word.as_str()))
}

/// The words before `--`, with each flag under its long name and each value as a word of its own.
fn spelled_out(line: &[String]) -> Vec<String> {
    let mut words = Vec::new();
    for word in line.iter().take_while(|word| *word != "--") {
        if !word.starts_with('-') {
            words.push(word.clone());
        } else if word.starts_with("--") {
            words.extend(word.splitn(2, '=').map(String::from));
        } else {
            spell_out_letters(&word[1..], &mut words);
        }
    }
    words
}

/// Reads short flags such as `qr` or `Ffast`. What follows a letter that takes a value is that value.
fn spell_out_letters(letters: &str, words: &mut Vec<String>) {
    let mut rest = letters.chars();
    while let Some(letter) = rest.next() {
        let option = match letter {
            'r' => {
                words.push("--release".into());
                continue;
            }
            'q' | 'v' => continue,
            'p' => "--package",
            'F' => "--features",
            'Z' => "-Z",
            _ => return,
        };
        words.push(option.into());
        let value = rest.as_str().trim_start_matches('=');
        if !value.is_empty() {
            words.push(value.into());
        }
        return;
    }
}

//! The readers, on damaged files. What sound files mean is tested through the command line.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{ModelFile, Source, Syntax, Warnings};

const SYNTAX: Syntax =
    Syntax { separator: ',', alias_separator: '|', invalid_prefix: '~', case_sensitive: false };

const PICT: &str = r#"# A comment
Ös: Win|w10 (3), "mac", ~none
Size @ 2: 1, 2.5, -3
Copy: <Size>, 4
{ Ös, Size } @ 2
IF [ös] LIKE "w*" AND NOT ([Size] IN {1, 2.5})
THEN [Size] * -2 < ([Copy] + 0x1) / [Size] ELSE [Ös] <> "\"mac\"" OR IsNegative(Ös);
"#;

const ACTS_TEXT: &str = include_str!("../../../tests/models/disks.txt");
const ACTS_XML: &str = include_str!("../../../tests/models/disks.xml");

/// What is put into a sample, between bars: tokens, and letters whose case changes their length.
const PIECES: &str = "\n|[|]|{|}|(|)|\"|\\|:|,|;|@|#|~|<|>|=|é|İ|ß|\u{a0}|1e999|-|--|*|%|!|=>|&lt;|1.10|\
                      IF|NOT|IsPositive|0|9999999999999999999999| ";

/// `sample`, with up to five stretches replaced.
fn damaged(sample: &str, seed: u64) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut letters: Vec<char> = sample.chars().collect();
    for _ in 0..seed % 6 {
        let start = rng.random_range(0..=letters.len());
        let length = [0, 1, 5, 500][rng.random_range(0..4)];
        let end = letters.len().min(start + length);
        let piece = pieces[rng.random_range(0..pieces.len())];
        letters.splice(start..end, piece.chars());
    }
    String::from_iter(letters)
}

#[test]
fn no_text_makes_a_reader_panic() {
    for sample in [PICT, ACTS_TEXT, ACTS_XML] {
        read_damaged(sample);
    }
}

fn read_damaged(sample: &str) {
    let mut accepted = 0;
    for seed in 0..3_000 {
        let source = Source { path: Path::new("model"), text: &damaged(sample, seed) };
        let mut warnings = Warnings::default();
        match ModelFile::parse(&source, &SYNTAX, None, &mut warnings) {
            Ok(_) => accepted += 1,
            Err(error) => assert!(source.show(&error).starts_with("model:")),
        }
        for warning in warnings.kept() {
            assert!(source.show(warning).starts_with("model:"));
        }
    }
    // Otherwise the damage is too light or too heavy to reach much of the reader.
    assert!((500..2_400).contains(&accepted), "{accepted} were accepted");
}

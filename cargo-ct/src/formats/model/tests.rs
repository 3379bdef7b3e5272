//! The readers, on damaged files. What sound files mean is tested through the command line.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{ModelFile, Source, Syntax, Warnings};

const SYNTAX: Syntax =
    Syntax { separator: ',', alias_separator: '|', invalid_prefix: '~', case_sensitive: false };

const SAMPLE: &str = r#"# A comment
Ös: Win|w10 (3), "mac", ~none
Size @ 2: 1, 2.5, -3
Copy: <Size>, 4
{ Ös, Size } @ 2
IF [ös] LIKE "w*" AND NOT ([Size] IN {1, 2.5})
THEN [Size] < [Copy] ELSE [Ös] <> "\"mac\"" OR IsNegative(Ös);
"#;

/// What is put into the sample, between bars: tokens, and letters whose case changes their length.
const PIECES: &str = "\n|[|]|{|}|(|)|\"|\\|:|,|;|@|#|~|<|>|=|é|İ|ß|\u{a0}|1e999|-|\
                      IF|NOT|IsPositive|0|9999999999999999999999| ";

/// The sample, with up to five stretches replaced.
fn damaged_sample(seed: u64) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut letters: Vec<char> = SAMPLE.chars().collect();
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
    let mut accepted = 0;
    for seed in 0..20_000 {
        let source = Source { path: Path::new("model"), text: &damaged_sample(seed) };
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
    assert!((4_000..16_000).contains(&accepted), "{accepted} were accepted");
}

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Source, Syntax, parse};

const SAMPLE: &str = "# A comment\nÖs: Win|w10 (3), \"mac\", ~none\nSize @ 2: 1, 2.5, -3\nCopy: <Size>, 4\n{ Ös, Size } @ 2\n\
    IF [ös] LIKE \"w*\" AND NOT ([Size] IN {1, 2.5}) THEN [Size] < [Copy] ELSE [Ös] <> \"\\\"mac\\\"\" OR IsNegative(Ös);\n";

#[test]
fn no_text_makes_the_parser_panic() {
    let syntax =
        Syntax { separator: ',', alias_separator: '|', invalid_prefix: '~', case_sensitive: false };
    let pieces: Vec<&str> = "\n|[|]|{|}|(|)|\"|\\|:|,|;|@|#|~|<|>|=|é|İ|ß|\u{a0}|1e999|-|IF|NOT|IsPositive|0|9999999999999999999999| ".split('|').collect();
    let mut accepted = 0;
    for seed in 0..20_000 {
        let (rng, mut letters) =
            (&mut Xoshiro256PlusPlus::seed_from_u64(seed), SAMPLE.chars().collect::<Vec<_>>());
        for _ in 0..seed % 6 {
            let start = rng.random_range(0..=letters.len());
            let end = letters.len().min(start + [0, 1, 5, 500][rng.random_range(0..4)]);
            letters.splice(start..end, pieces[rng.random_range(0..pieces.len())].chars());
        }
        let source = Source { name: "model", text: &String::from_iter(letters) };
        let mut warnings = Vec::new();
        let result = parse(&source, &syntax, 2, &mut warnings);
        accepted += usize::from(result.is_ok());
        assert!(
            warnings
                .iter()
                .chain(result.as_ref().err())
                .all(|located| source.show(located).starts_with("model:"))
        );
    }
    assert!((4_000..16_000).contains(&accepted), "{accepted} were accepted");
}

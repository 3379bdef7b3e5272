//! Bugs that need both an option and an input, each as a test for ct and as one for proptest.
//!
//! Every bug has six options. The first three are in published crates, and the others are made up.

use std::collections::BTreeMap;
use std::fmt::Debug;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};

type Options = [u8; 6];

macro_rules! bug {
    ($name:ident, $strategy:expr, |$options:ident, $input:ident: $ty:ty| $body:block) => {
        mod $name {
            use super::*;

            fn check($options: Options, $input: $ty) $body

            #[ct_runtime::combinatorial(a = 0..3, b = 0..3, c = 0..2, d = 0..2, e = 0..2, f = 0..2, input = draw($strategy))]
            fn ours(a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, input: $ty) {
                check([a, b, c, d, e, f], input);
            }

            #[test]
            fn peer() {
                with_proptest(stringify!($name), $strategy, check);
            }
        }
    };
}

/// Prints the runs to the first failure, and the shrunk options and input.
fn with_proptest<T: Debug>(name: &str, inputs: impl Strategy<Value = T>, check: fn(Options, T)) {
    let seed = [option_env!("CT_SEED").unwrap_or("0").parse().unwrap(); 32];
    let config = Config {
        cases: 10_000,
        max_shrink_iters: 1_024,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &seed));
    let runs = std::cell::Cell::new(0);
    let has_failed = std::cell::Cell::new(false);
    let result =
        runner.run(&([0..3u8, 0..3, 0..2, 0..2, 0..2, 0..2], inputs), |(options, input)| {
            runs.set(runs.get() + usize::from(!has_failed.get()));
            let had_failed = has_failed.replace(true);
            check(options, input);
            has_failed.set(had_failed);
            Ok(())
        });
    if let Err(TestError::Fail(_, (options, input))) = result {
        println!("\npeer\t{name}\t{}\t{options:?}\t{input:?}", runs.get());
    }
}

bug!(csv_escape, "[ -~]*", |options, field: String| {
    use csv::{QuoteStyle, Terminator};
    let [style, terminator, double_quote, tab, flexible, small] = options.map(usize::from);
    let terminator = [Terminator::CRLF, Terminator::Any(b'\n'), Terminator::Any(b';')][terminator];
    let delimiter = [b',', b'\t'][tab];
    let mut text = Vec::new();
    csv::WriterBuilder::new()
        .quote_style([QuoteStyle::Necessary, QuoteStyle::Always, QuoteStyle::NonNumeric][style])
        .terminator(terminator)
        .double_quote(double_quote == 1)
        .delimiter(delimiter)
        .from_writer(&mut text)
        .write_record([&field, "end"])
        .unwrap();
    let mut reader = csv::ReaderBuilder::new()
        .terminator(terminator)
        .double_quote(double_quote == 1)
        .escape((double_quote == 0).then_some(b'\\'))
        .delimiter(delimiter)
        .flexible(flexible == 1)
        .buffer_capacity([8192, 7][small])
        .from_reader(&text[..]);
    assert_eq!(&reader.headers().unwrap()[0], field);
});

fn document() -> impl Strategy<Value = String> {
    vec(prop::sample::select(&["a\n", "b\n", "c\n"][..]), 0..8).prop_map(|lines| lines.concat())
}

bug!(diffy_context, (document(), document()), |options, texts: (String, String)| {
    let (old, new) = texts;
    let mut diff = diffy::DiffOptions::new();
    diff.set_context_len([3, 0, 1][usize::from(options[0])]);
    if options[2] == 1 {
        diff.set_original_filename("old");
    }
    assert_eq!(diffy::apply(&old, &diff.create_patch(&old, &new)).ok(), Some(new));
});

bug!(ron_implicit_some, vec(any::<Option<Option<u8>>>(), 0..8), |options,
                                                                 value: Vec<
    Option<Option<u8>>,
>| {
    use ron::extensions::Extensions;
    let extensions = [Extensions::empty(), Extensions::IMPLICIT_SOME][usize::from(options[2])];
    let config = ron::ser::PrettyConfig::new()
        .extensions(extensions)
        .depth_limit([usize::MAX, 1, 0][usize::from(options[0])])
        .compact_arrays(options[3] == 1)
        .enumerate_arrays(options[4] == 1 && options[0] == 0 && options[3] == 0);
    let text = ron::ser::to_string_pretty(&value, config).unwrap();
    assert_eq!(ron::from_str(&text).ok(), Some(value));
});

bug!(unescaped_ampersand, "[ -~]{0,12}", |options, text: String| {
    assert!(options[1] != 2 || !text.contains('&'));
});

bug!(negative_varint, any::<i64>(), |options, number: i64| {
    assert!(options[2] == 0 || number >= -64);
});

bug!(duplicates, vec(0..20u8, 0..12), |options, items: Vec<u8>| {
    let has_twins = items.windows(2).any(|pair| pair[0] == pair[1]);
    assert!(options[3] == 0 || options[4] == 1 || !has_twins);
});

bug!(long_word, "[a-z ]{0,30}", |options, text: String| {
    assert!(options[1] != 1 || text.split(' ').all(|word| word.len() <= 8));
});

bug!(three_options, 0..100_000u32, |options, number: u32| {
    assert!(!matches!(options, [2, _, 1, _, _, 1]) || number < 70_000);
});

bug!(char_boundary, "\\PC{0,8}", |options, text: String| {
    assert!(options[4] == 0 || text.is_char_boundary(text.len().min(1)));
});

bug!(overflowing_sum, vec(any::<u8>(), 0..6), |options, items: Vec<u8>| {
    assert!(options[0] == 0 || items.iter().map(|&item| u32::from(item)).sum::<u32>() < 512);
});

bug!(third_key, btree_map(0..9u8, any::<bool>(), 0..5), |options, map: BTreeMap<u8, bool>| {
    assert!(options[5] == 1 || map.len() < 3);
});

bug!(rare_value, 0..1_000u32, |options, number: u32| {
    assert!(options[3] == 0 || !(500..520).contains(&number));
});

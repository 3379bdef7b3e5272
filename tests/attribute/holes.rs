//! `each![..]`: its factors, their names, and constraints on them.

use std::time::Duration;

use ct_runtime::{Values, combinatorial};

use crate::rows::{factors, rows};

#[derive(Default)]
struct Config {
    trim: bool,
    depth: u8,
    name: String,
    limits: (u8, Option<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Codec {
    Raw,
    Zip { level: u8 },
    Zstd { level: u8, dict: bool },
    Lz(u8),
}

#[derive(Values, Clone, Copy, PartialEq)]
enum Speed {
    Slow,
    Fast,
}

#[combinatorial(
    config = Config { trim: each![bool], depth: each![1, 8], ..Config::default() },
    writer = csv::WriterBuilder::new().double_quote(each![bool]).delimiter(each![b',', b'\t']),
    codec = [Codec::Raw, Codec::Zip { level: each![1..=9] }],
    cap = [1, 64],
    len = [cap - 1, cap, cap + 1],
    forbid(config.trim && codec.level == 9),
)]
fn writes(config: Config, writer: &mut csv::WriterBuilder, codec: Codec, cap: usize, len: usize) {
    assert!(!(config.trim && codec == Codec::Zip { level: 9 }));
    assert!(matches!(config.depth, 1 | 8) && len.abs_diff(cap) <= 1);
    let mut text = Vec::new();
    writer.from_writer(&mut text).write_record(["a", "b"]).unwrap();
    assert!(text == b"a,b\n" || text == b"a\tb\n");
}

#[derive(Default)]
struct Chain(Vec<u8>);

impl Chain {
    fn by_value(mut self, item: u8) -> Self {
        self.0.push(item);
        self
    }

    fn by_reference<T: Into<u8>>(&mut self, item: T) -> &mut Self {
        self.0.push(item.into());
        self
    }

    fn both(&mut self, first: u8, second: u8) -> &mut Self {
        self.by_reference(first).by_reference(second)
    }
}

#[combinatorial(
    mixed = Chain::default().by_value(each![1, 2]).by_reference::<u8>(each![3, 4]).both(each![5, 6], each![7, 8]),
    twice = Chain::default().by_value(each![1, 2]).by_value(each![3, 4]).by_value(each![last = 5, 6]),
    listed = [empty: &mut Chain::default(), Chain::default().by_reference(each![bool])],
    forbid(last == 6 && twice.by_value.0 == 2),
)]
fn chains(mixed: &Chain, twice: Chain, listed: &mut Chain) {
    assert!(mixed.0.len() == 4 && mixed.0.is_sorted() && listed.0.len() < 2);
    assert!(twice.0.is_sorted() && (twice.0[0], twice.0[2]) != (2, 6));
}

#[combinatorial(
    config = Config { name: format!("{}-{}", each!["a", "b"], each![1, 2]), limits: (each![1, 2], Some(each![3, 4])), ..Config::default() },
    pair = (each![Speed], each![Option<bool>]),
    items = vec![each![1, 2], 9, each![3, 4]],
    slice = &[each![1, 2], each![3, 4]],
    wait = Duration::from_millis(each![0, 5]),
    size = 1 << each![1, 2],
    limit = [None, Some(each![1, 2])],
)]
fn positions(
    config: Config,
    pair: (Speed, Option<bool>),
    items: Vec<u8>,
    slice: &[u8],
    wait: Duration,
    size: u8,
    limit: Option<u8>,
) {
    assert!(config.name.len() == 3 && config.limits.1 > Some(config.limits.0));
    assert!(matches!(pair.0, Speed::Slow | Speed::Fast) && items[1] == 9 && slice[0] < slice[1]);
    assert!(wait.as_millis() <= 5 && matches!(size, 2 | 4) && limit != Some(0));
}

#[test]
fn a_part_is_named_for_its_field_or_method_or_else_its_position() {
    assert_eq!(
        factors("writes"),
        "config.trim config.depth writer.double_quote writer.delimiter codec codec.level cap len"
    );
    assert_eq!(
        factors("chains"),
        "mixed.by_value mixed.by_reference mixed.both.0 mixed.both.1 \
         twice.by_value.0 twice.by_value.1 twice.last listed listed.by_reference"
    );
    assert_eq!(
        factors("positions"),
        "config.name.1 config.name.2 config.limits.0 config.limits.1.0 pair.0 pair.1 items.0 items.2 \
         slice.0 slice.1 wait.0 size limit limit.0"
    );
    assert_eq!(factors("variants"), "codec codec.Zip.level codec.Zstd.level codec.dict codec.0");
}

#[combinatorial(
    t = 6,
    codec = [Codec::Raw, Codec::Zip { level: each![1, 2] }, Codec::Zstd { level: each![1, 2], dict: each![bool] }, Codec::Lz(each![3, 4, 5])],
    forbid(codec.Zstd.level != 1 && !codec.dict),
    forbid(matches!(codec, Codec::Lz(4..)) && codec.0 < 4),
)]
fn variants(codec: Codec) {
    assert!(
        !matches!(codec, Codec::Zstd { dict: false, .. })
            || codec == Codec::Zstd { level: 1, dict: false }
    );
}

#[combinatorial(
    t = 3,
    codec = [Codec::Raw, Codec::Zip { level: each![1, 2, 3] }],
    forbid(tls && codec.level != 2),
    forbid(!tls && codec == Codec::Zip { level: 2 }),
    require(codec.level > 1 => codec == Codec::Zip),
)]
fn absent(codec: Codec, tls: bool) {
    assert!(codec == Codec::Raw || tls == (codec == Codec::Zip { level: 2 }));
}

#[test]
fn no_comparison_holds_of_a_part_that_does_not_exist() {
    let expected = [
        "Codec::Raw false",
        "Codec::Raw true",
        "Codec::Zip 1 false",
        "Codec::Zip 2 true",
        "Codec::Zip 3 false",
    ];
    assert_eq!(rows("absent"), expected);
    assert_eq!(rows("variants").len(), 1 + 2 + 3 + 3);
}

#[combinatorial(
    t = 1,
    codec = [Codec::Raw, Codec::Zip { level: each![1, 2] }],
    config = Config { trim: each![bool], depth: each![1, 8], ..Config::default() },
    only_if(on, config),
    invalid(config.depth = [0]),
    include(codec.level = 1, on = true, config.trim = true, config.depth = 8),
    include(codec = Codec::Zip { level: 2 }, on = false),
    weight(config.depth = 8, 3),
)]
fn options(on: bool, codec: Codec, config: Config) {
    assert!(on || (!config.trim && config.depth == 1), "{codec:?}");
}

#[test]
fn options_name_parts() {
    let rows = rows("options");
    assert!(rows.contains(&"true Codec::Zip 1 true 8".into()), "{rows:?}");
    assert!(rows.contains(&"false Codec::Zip 2".into()), "{rows:?}");
    assert!(rows.iter().any(|row| row.ends_with(" 0")), "{rows:?}");
}

#[combinatorial(
    boxed = Box::new(|a, b| a + b + each![1, 2]),
    direct = |a| a * each![2, 3],
    T = [u8, u16],
    generic = (T::from(each![bool]), each![#[cfg(any())] missing, 1]),
    gone = [None, #[cfg(any())] Some(each![Missing]), #[cfg(any())] Other(each![1, 2])],
    forbid(gone.Other.0 == 2 && T == u8),
)]
#[tokio::test]
async fn closures<T: From<bool>>(
    boxed: Box<dyn Fn(u8, u8) -> u8>,
    direct: impl Fn(u8) -> u8,
    generic: (T, u8),
    gone: Option<u8>,
) {
    assert!(matches!(boxed(0, 0), 1 | 2) && matches!(direct(1), 2 | 3));
    assert_eq!((generic.1, gone), (1, None));
}

#[combinatorial(kinds = (each![ct_runtime::values!(std::io::ErrorKind { NotFound, TimedOut, .. })], each![Speed::Fast]))]
fn some_variants(kinds: (std::io::ErrorKind, Speed), level: log::Level) {
    assert!(
        kinds.0 != std::io::ErrorKind::Other
            && kinds.1 == Speed::Fast
            && level != log::Level::Trace
    );
}

mod log {
    #[derive(PartialEq)]
    pub(super) enum Level {
        Error,
        Info,
        Trace,
    }
}

ct_runtime::values!(log::Level { Error, Info, .. });

#[test]
fn a_stand_in_may_leave_variants_out() {
    assert_eq!(rows("some_variants").len(), 4);
}

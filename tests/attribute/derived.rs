//! `#[derive(Values)]` on structs and on enums with fields.

#![deny(warnings)]

use ct_runtime::combinatorial;

use self::settings::{Codec, Options as Renamed, *};
use crate::rows::{factors, rows};

mod settings {
    use std::time::Duration;

    use ct_runtime::Values;

    use super::*;

    const MANY: usize = 16;

    // It comes before the types of its fields, and their modules import each other.
    #[derive(Values, Debug)]
    pub(crate) struct Options {
        pub(crate) trim: bool,
        pub(crate) codec: Codec,
        #[values(1, 4, MANY)]
        threads: usize,
        hidden: inner::Hidden,
    }

    impl Options {
        pub(crate) fn threads(&self) -> usize {
            self.threads * usize::from(self.hidden.0 != Side::Neither)
        }
    }

    #[derive(Values, Debug, Clone, Copy, PartialEq)]
    pub(crate) enum Codec {
        Raw,
        Zip {
            #[values(1, 9)]
            level: u8,
            dict: bool,
        },
        #[cfg(any())]
        Gone(Missing),
    }

    mod inner {
        #[derive(ct_runtime::Values, Debug)]
        pub(super) struct Hidden(
            #[values(super::Side::Left, super::Side::Right)] pub(super) super::Side,
        );
    }

    #[derive(Values)]
    pub(crate) struct Client<'a> {
        #[values(short: "a", long: "abc")]
        pub(crate) name: &'a str,
        pub(crate) tls: Option<Tls>,
        pub(crate) codec: Option<Codec>,
        pub(crate) how: std::net::Shutdown,
        #[values(None, Some(Duration::from_secs(each![1, 2])))]
        pub(crate) timeout: Option<Duration>,
        #[values(1..=2)]
        pub(crate) retries: u8,
        #[values(0..4)]
        pub(crate) window: std::ops::Range<u8>,
    }

    ct_runtime::values!(std::net::Shutdown { Read, Write, .. });

    #[derive(Values)]
    pub(crate) struct Tls {
        pub(crate) verify: bool,
        #[deprecated]
        #[values(0)]
        _old: u8,
        pub(crate) sides: (Side, Side),
    }
}

#[derive(ct_runtime::Values, Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Side {
    Left,
    Right,
    Neither,
}

#[combinatorial(
    forbid(options.trim && options.codec.level == 9),
    forbid(options.threads == 4 && matches!(options.codec, Codec::Zip { dict: true, .. })),
    forbid(options.codec == Codec::Gone),
    include(options.codec.level = 1, options.threads = MANY, options.trim = true),
)]
fn opens(options: Renamed) {
    assert!(!(options.trim && matches!(options.codec, Codec::Zip { level: 9, .. })));
    assert!(!(options.threads() == 4 && matches!(options.codec, Codec::Zip { dict: true, .. })));
    assert!(matches!(options.threads(), 1 | 4 | 16));
}

#[combinatorial(
    require(client.tls.is_some() => client.tls.sides.0 <= client.tls.sides.1),
    forbid(client.name == long && matches!(client.codec, Some(Codec::Raw))),
    strength(3, client.tls),
)]
fn connects(client: &Client<'_>) {
    assert!(client.tls.as_ref().is_none_or(|tls| tls.sides.0 <= tls.sides.1));
    assert!(client.name == "a" || client.codec != Some(Codec::Raw));
    assert!(client.how != std::net::Shutdown::Both && client.window == (0..4));
    assert!(client.timeout.is_none_or(|timeout| timeout.as_secs() <= 2) && client.retries <= 2);
    let _ = client.tls.as_ref().map(|tls| tls.verify);
}

#[combinatorial(t = 7, second = Some(each![settings::Codec]), known(first.0 == Zip))]
fn whole(first: Option<Codec>, second: Option<Codec>) {
    assert!(second.is_some() && !matches!(first, Some(Codec::Zip { .. })));
}

#[combinatorial(t = 6)]
fn alone(codec: Codec) {
    assert!(matches!(codec, Codec::Raw | Codec::Zip { level: 1 | 9, .. }));
}

#[test]
fn each_field_is_a_factor() {
    assert_eq!(
        factors("opens"),
        "options.trim options.codec options.codec.level options.codec.dict options.threads options.hidden"
    );
    assert_eq!(
        factors("connects"),
        "client.name client.tls client.tls.verify client.tls._old client.tls.sides.0 client.tls.sides.1 client.codec \
         client.codec.0 client.codec.level client.codec.dict client.how client.timeout \
         client.timeout.0.0 client.retries client.window"
    );
    let expected = [
        "Codec::Raw",
        "Codec::Zip 1 false",
        "Codec::Zip 1 true",
        "Codec::Zip 9 false",
        "Codec::Zip 9 true",
    ];
    assert_eq!(rows("alone"), expected);
    assert_eq!(rows("whole").len(), 2 * 5 + 1);
}

//! Run-time feature flags: each is an on/off factor, and the parameter collects those that are on.
//!
//! The program keeps its flags in a static that can be set only once, so every case needs a process
//! of its own. That is `isolate`. Run it with `cargo run --example feature_flags`.

use std::sync::OnceLock;

use ct_runtime::combinatorial;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    struct Flags: u8 {
        const COUPONS = 1;
        const FREE_SHIPPING = 2;
        const GIFT_WRAP = 4;
        const ROUND_UP = 8;
        const NEW_CHECKOUT = 16;
    }
}

static FLAGS: OnceLock<Flags> = OnceLock::new();

fn total(cents: i64) -> i64 {
    let is_on = |flag| FLAGS.get().is_some_and(|flags| flags.contains(flag));
    let amount = |flag, cents| if is_on(flag) { cents } else { 0 };
    // The bug: a coupon may be worth more than the basket, which only shipping used to hide.
    let total = cents - amount(Flags::COUPONS, 500) + 500 - amount(Flags::FREE_SHIPPING, 500)
        + amount(Flags::GIFT_WRAP, 50);
    total + amount(Flags::ROUND_UP, (-total).rem_euclid(100))
}

#[combinatorial(
    t = 3,
    isolate,
    cents = [100, 999, 25_000],
    flags = flags[Flags::COUPONS, Flags::FREE_SHIPPING, Flags::GIFT_WRAP, Flags::ROUND_UP, Flags::NEW_CHECKOUT],
    require(Flags::GIFT_WRAP => Flags::NEW_CHECKOUT),
)]
fn total_is_never_negative(cents: i64, flags: Flags) {
    FLAGS.set(flags).expect("each case has a fresh process");
    assert!(total(cents) >= 0);
}

fn main() {
    // The failure is the point of this example, so it does not become the exit status.
    let _ = ct_runtime::run();
}

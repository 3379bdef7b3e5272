use std::sync::atomic::{AtomicBool, Ordering};

use ct_runtime::combinatorial;

use crate::rows::rows;

#[combinatorial(level = [1, 9], only_if(compress, level))]
fn conditional(compress: bool, level: u8) {
    assert!(compress || level == 1);
}

#[combinatorial(t = 1, strength(3, a, b, c), strength(2, c, d))]
fn hypergraph(_a: bool, _b: bool, _c: bool, #[values(1, 2, 3)] d: u8) {
    assert_ne!(d, 0);
}

#[combinatorial(t = 1, a = 0..3, b = 0..3, include(a = 2, b = 0), include(a = 2, b = 1))]
fn including(a: u8, b: u8) {
    assert!(a + b < 5);
}

#[combinatorial(level = [1], size = [1, 2], invalid(level = [200], size = [0]))]
fn rejecting(level: u8, size: u8) {
    assert!(level == 1 || size != 0);
}

#[combinatorial(t = 1, wide = 0..9, os = ["mac", "linux"], weight(os = "linux", 5))]
fn weighted(wide: u8, os: &str) {
    assert!(wide < 9 && !os.is_empty());
}

#[combinatorial(size = [1, 2, 3], known(size == 3, expected = "too big"), known(size == 2 && tls))]
fn with_known_bugs(size: u8, tls: bool) -> Result<(), String> {
    assert!(size < 3, "too big");
    if size == 2 && tls { Err("no".into()) } else { Ok(()) }
}

#[test]
fn options_shape_the_array() {
    assert_eq!(rows("conditional"), ["false 1", "true 1", "true 9"]);
    assert_eq!(rows("hypergraph").len(), 8);
    assert!(rows("including").ends_with(&["2 0".into(), "2 1".into()]));
    assert_eq!(rows("rejecting"), ["1 0", "1 1", "1 2", "200 1", "200 2"]);
    assert_eq!(rows("weighted").iter().filter(|row| row.ends_with("\"linux\"")).count(), 8);
    assert_eq!(rows("with_known_bugs"), ["1 false", "1 true", "2 false", "2 true", "3 false"]);
}

#[combinatorial(seed(7), effort(3), narrow(normal), reruns(40), flaky, a = 0..3, b = 0..3, c = 0..3)]
fn reseeded(_a: u8, _b: u8, _c: u8, _d: bool, _e: bool) {}

#[combinatorial(a = 0..3, b = 0..3, c = 0..3)]
fn unseeded(_a: u8, _b: u8, _c: u8, _d: bool, _e: bool) {}

#[test]
fn a_seed_gives_another_array() {
    assert_ne!(rows("reseeded"), rows("unseeded"));
}

#[combinatorial(isolate)]
fn isolated(_a: bool, _b: bool) {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    assert!(!HAS_RUN.swap(true, Ordering::SeqCst));
}

#[combinatorial(serial, a = 0..4)]
fn one_at_a_time(_a: u8) {
    static IS_RUNNING: AtomicBool = AtomicBool::new(false);
    assert!(!IS_RUNNING.swap(true, Ordering::SeqCst));
    std::thread::sleep(std::time::Duration::from_millis(10));
    IS_RUNNING.store(false, Ordering::SeqCst);
}

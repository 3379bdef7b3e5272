//! A name for the running row. Users' snapshots are stored under it, so it must never change.

use super::running::{self, Unmet};

/// How many bytes go to the values. With the rest, the name stays well within a file name's 255.
const SLUG_LENGTH: usize = 80;

/// How many bits of the hash are kept: enough that no two rows of one function collide.
const HASH_BITS: u32 = 40;

/// Names the running row by its function and values, for snapshots and temporary files.
///
/// The name is safe in a path, differs for different rows, and stays the same for the same values
/// whatever else the lists hold. It looks like `renders-tables_width_80-5d41402abc`.
///
/// # Panics
/// Outside a combinatorial test, and on a thread that one spawned while other cases are running.
#[must_use]
#[track_caller]
pub fn row_name() -> String {
    let Some(running) = running::current() else {
        panic!("`row_name()` must be called by a combinatorial test, on the test's own thread");
    };
    running.note_named();
    if running.ends_at_its_name() {
        // Whatever would be stored under the name would be left behind.
        std::panic::resume_unwind(Box::new(Unmet));
    }
    let path = running.suite.name();
    let model = running.suite.model();

    let mut hash = Fnv::START;
    for (name, label) in model.labels(&running.row) {
        hash.add(name);
        hash.add(label);
    }
    hash.add(path);

    // The `#` is that of a raw identifier.
    let function = path.rsplit([':', '#']).next().unwrap_or_default();
    let slug = ct_text::slug(&model, &running.row, SLUG_LENGTH);
    format!("{function}-{slug}-{:010x}", hash.folded())
}

/// The hash FNV-1a, which unlike the standard library's is the same in every release of Rust.
struct Fnv(u64);

impl Fnv {
    const START: Fnv = Fnv(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x100_0000_01b3;

    fn add(&mut self, text: &str) {
        // No text has the byte 0xff, so it keeps one from running into the next.
        for byte in text.bytes().chain([0xff]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(Self::PRIME);
        }
    }

    fn folded(&self) -> u64 {
        (self.0 ^ (self.0 >> HASH_BITS)) & ((1 << HASH_BITS) - 1)
    }
}

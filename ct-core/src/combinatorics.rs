//! Counting tuples and subsets.

/// How many tuples of `strength` there are over factors with these numbers of values.
pub(crate) fn tuple_count(levels: impl IntoIterator<Item = usize>, strength: usize) -> u128 {
    // `counts[size]` is the number of tuples of that size among the factors so far.
    let mut counts = vec![0u128; strength + 1];
    counts[0] = 1;
    for level in levels {
        for size in (1..=strength).rev() {
            let ending_here = counts[size - 1].saturating_mul(level as u128);
            counts[size] = counts[size].saturating_add(ending_here);
        }
    }
    counts[strength]
}

/// The number of ways to pick `size` of `count` things.
pub(crate) fn choose(count: usize, size: usize) -> usize {
    if count < TABLE_COUNTS && size < TABLE_SIZES {
        return PASCAL[count][size] as usize;
    }
    let Some(left_out) = count.checked_sub(size) else { return 0 };
    let mut ways = 1;
    for taken in 0..size.min(left_out) as u64 {
        ways = ways * (count as u64 - taken) / (taken + 1);
    }
    ways as usize
}

// The table has every strength, and as many factors as keep its entries within 32 bits.
const TABLE_COUNTS: usize = 64;
const TABLE_SIZES: usize = 8;

/// Pascal's triangle. Listing the tuples of a row looks here once for each cell.
static PASCAL: [[u32; TABLE_SIZES]; TABLE_COUNTS] = {
    let mut table = [[0; TABLE_SIZES]; TABLE_COUNTS];
    table[0][0] = 1;
    let mut count = 1;
    while count < TABLE_COUNTS {
        table[count][0] = 1;
        let mut size = 1;
        while size < TABLE_SIZES {
            table[count][size] = table[count - 1][size - 1] + table[count - 1][size];
            size += 1;
        }
        count += 1;
    }
    table
};

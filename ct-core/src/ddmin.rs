//! Delta debugging (Zeller and Hildebrandt): the least part of a list that still fails.

/// Of `items`, with which a test fails, some that it fails with and of which no single one can be
/// left out, unless that is the last. They keep their order.
///
/// ```
/// let mut fails = |items: &[usize]| Ok::<_, ()>(items.contains(&3) && items.contains(&8));
/// assert_eq!(ct_core::ddmin((0..10).collect(), &mut fails), Ok(vec![3, 8]));
/// ```
///
/// # Errors
/// The first of `fails`.
pub fn ddmin<E>(
    mut items: Vec<usize>,
    fails: &mut dyn FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut count = 2;
    'reduced: while items.len() > 1 {
        let bounds = |part: usize| part * items.len() / count..(part + 1) * items.len() / count;
        let mut attempts = Vec::new();
        for part in 0..count {
            attempts.push((items[bounds(part)].to_vec(), 2));
        }
        for part in 0..count {
            let mut others = items.clone();
            others.drain(bounds(part));
            attempts.push((others, (count - 1).max(2)));
        }
        for (fewer, next_count) in attempts {
            if fails(&fewer)? {
                count = next_count.min(fewer.len());
                items = fewer;
                continue 'reduced;
            }
        }
        if count == items.len() {
            break;
        }
        count = items.len().min(2 * count);
    }
    Ok(items)
}

//! CPU time, which other work on the machine disturbs less than it does wall time.

/// What `work` returns, and the CPU seconds that this process and the children it waited for took.
pub(crate) fn cpu_time<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = now();
    let result = work();
    (result, now() - start)
}

#[cfg(unix)]
fn now() -> f64 {
    let seconds = |who| {
        // SAFETY: all zeros are a valid `rusage`, which the call only writes.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &raw mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(seconds).sum()
}

/// Wall time stands in where there is no `getrusage`.
#[cfg(not(unix))]
fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
}

//! A progress bar for an array that takes long to make.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ct_core::Progress;
use ct_driver::count;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::{TICK, is_watched};

/// Nothing is shown of an array that is ready sooner.
const QUIET_TIME: Duration = Duration::from_secs(1);

const STEPS: u64 = 1_000;

/// What `work` returns. It is given an observer, whose news a person who watches gets to see.
pub(crate) fn with_bar<T>(work: impl FnOnce(&dyn Fn(Progress)) -> T) -> T {
    if !is_watched() {
        return work(&|_| {});
    }
    let bar = &ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
    let style = ProgressStyle::with_template("{spinner} generating [{bar:25}] {elapsed}  {msg}");
    bar.set_style(style.expect("the template is ours").progress_chars("=> "));
    let (running, ended) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            if ended.recv_timeout(QUIET_TIME) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(TICK);
            }
        });
        let result = work(&|progress| show(bar, progress));
        drop(running);
        result
    });
    bar.finish_and_clear();
    result
}

fn show(bar: &ProgressBar, progress: Progress) {
    match progress {
        Progress::Growing { rows } => {
            bar.set_message(format!("a first array has {}", count(rows, "row")))
        }
        Progress::Shrinking { rows, share } => {
            bar.set_position((share * STEPS as f64) as u64);
            bar.set_message(format!("down to {}", count(rows, "row")));
        }
        _ => {}
    }
}

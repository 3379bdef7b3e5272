//! The inside of a function that has attributes such as `#[tokio::test]` around it.

use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use ct_core::ValueId;

use super::running::{self, Running, Unmet};
use crate::suite::Suite;

/// The row that an attribute's function was called for. It takes no arguments of ours, and so asks.
pub struct Inside(Arc<Running>);

impl Inside {
    /// For the function of the case at `position`.
    ///
    /// # Panics
    /// If another harness has found that function, and called it by itself.
    pub fn case(suite: &Suite, position: usize) -> Inside {
        let running = running::in_place_of(suite, position);
        Inside(
            running
                .expect("a combinatorial test needs libtest, nextest or ct's runner to start it"),
        )
    }

    /// The values.
    pub fn row(&self) -> &[ValueId] {
        &self.0.row
    }

    /// Calls the body. If `assume!` leaves it, the attributes get `success` where there is such a
    /// value, so that they clean up as usual and no lock of theirs is poisoned.
    pub fn call<R>(&self, success: Option<R>, body: impl FnOnce() -> R) -> R {
        self.step(success.is_some(), body).or(success).expect("it unwinds without a success")
    }

    /// The same for an async body.
    pub async fn wait<R>(&self, success: Option<R>, body: impl Future<Output = R>) -> R {
        let mut body = pin!(body);
        let can_skip = success.is_some();
        let result = std::future::poll_fn(|context| {
            match self.step(can_skip, || body.as_mut().poll(context)) {
                Some(poll) => poll.map(Some),
                None => Poll::Ready(None),
            }
        });
        result.await.or(success).expect("it unwinds without a success")
    }

    /// `None` if `assume!` ended the work, and `can_skip`.
    fn step<T>(&self, can_skip: bool, work: impl FnOnce() -> T) -> Option<T> {
        let _current = self.0.make_current();
        match panic::catch_unwind(AssertUnwindSafe(work)) {
            Ok(result) => Some(result),
            Err(payload) if can_skip && payload.is::<Unmet>() => {
                self.0.note_skipped();
                None
            }
            Err(payload) => panic::resume_unwind(payload),
        }
    }
}

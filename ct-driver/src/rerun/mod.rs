//! The one loop that runs cases and reruns.

mod driver;
mod limits;
#[cfg(feature = "commands")]
mod planned;
#[cfg(feature = "commands")]
mod pool;
mod schedule;
mod system;
mod workers;

pub use driver::{Driver, Extent};
pub use limits::TimeLimits;
#[cfg(feature = "commands")]
pub use planned::OnFailure;
pub use system::{Attempt, Job, Observer, System};

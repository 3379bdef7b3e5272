//! The one loop that runs cases and reruns.

mod driver;
#[cfg(feature = "commands")]
mod exploration;
mod limits;
#[cfg(feature = "commands")]
mod planned;
#[cfg(feature = "commands")]
mod pool;
mod schedule;
mod system;
mod workers;

pub use driver::Driver;
#[cfg(feature = "commands")]
pub use exploration::Exploration;
pub use limits::TimeLimits;
#[cfg(feature = "commands")]
pub use planned::OnFailure;
pub use system::{Attempt, Job, Observer, System};

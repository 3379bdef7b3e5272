//! What people and their tools are shown: progress, reports and the page.

pub(crate) mod console;
mod html;
pub(crate) mod publish;
mod results;

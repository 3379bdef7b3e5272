//! What people and their tools are shown: progress, and reports in their several forms.

mod actions;
pub(crate) mod console;
pub(crate) mod generating;
mod html;
mod junit;
pub(crate) mod publish;
mod results;

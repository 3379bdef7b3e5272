//! The results table as an observer, so that it has each run as soon as that ends.

use anyhow::{Error, Result};
use ct_driver::{Observer, Record};

use crate::formats::table::ResultsFile;

impl Observer<Error> for ResultsFile<'_> {
    fn finished(&mut self, record: &Record, _output: &str) -> Result<()> {
        self.append(record)
    }
}

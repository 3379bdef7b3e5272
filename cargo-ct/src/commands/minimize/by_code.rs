//! `--by-coverage`: the cheapest cases of a test function that execute the same code.

use std::collections::BTreeMap;

use anyhow::Result;
use ct_core::{Outcome, Run};

use super::cover::{self, Cover};
use crate::cargo;
use crate::cli::{Cost, MinimizeArgs};
use crate::exit::Exit;
use crate::message::warn;
use crate::stream;
use crate::trace::{self, Function, Region, Scope, Tracer};

/// Something that the kept cases must still have.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Element {
    Region(Region),
    /// The failure of the case at this position, so that the smaller suite fails too.
    Failure(usize),
}

/// What the cases of one function cover, and what they cost.
#[derive(Default)]
struct Measurements {
    /// The number of each element.
    numbers: BTreeMap<Element, u32>,
    /// For each case, the numbers of its elements.
    sets: Vec<Vec<u32>>,
    /// For each case, how long it took.
    micros: Vec<u64>,
    has_failure: bool,
}

pub(super) fn run(args: &MinimizeArgs) -> Result<Exit> {
    let mut exit = Exit::NothingFailed;
    let metadata = cargo::metadata(args.tests.packages.manifest_path.as_deref())?;
    for function in trace::functions(&metadata, &args.tests, Scope::from_flag(args.deps))? {
        let measurements = measure(&function)?;
        if measurements.has_failure {
            exit = Exit::SomethingFailed;
        }
        if measurements.numbers.is_empty() {
            let name = &function.description.name;
            warn(format!(
                "{name} runs no code outside itself; to measure dependencies, give `--deps`"
            ));
            continue;
        }
        let costs = match args.by {
            Cost::Count => vec![1; measurements.sets.len()],
            Cost::Time => measurements.micros.clone(),
        };
        let cover = cover::cheapest(&measurements.sets, &costs);
        stream::print_text(&kept_cases(&function, &cover, &measurements.micros))?;
    }
    Ok(exit)
}

fn measure(function: &Function) -> Result<Measurements> {
    let mut tracer = Tracer::new(function);
    let mut measurements = Measurements::default();
    for (position, (name, row)) in function.description.cases.iter().enumerate() {
        let trace = tracer.trace(row, &[], Run::Case)?;
        let mut elements = Vec::new();
        // A skipped case has checked nothing of what it executed.
        if trace.outcome != Outcome::Unresolved {
            elements.extend(trace.counts.unwrap_or_default().into_keys().map(Element::Region));
        }
        if trace.outcome.failure().is_some() {
            warn(format!("{name} fails, so it is kept"));
            elements.push(Element::Failure(position));
            measurements.has_failure = true;
        }
        measurements.add_set(elements);
        measurements.micros.push(trace.elapsed.as_micros().max(1) as u64);
    }
    Ok(measurements)
}

impl Measurements {
    fn add_set(&mut self, elements: Vec<Element>) {
        let mut set = Vec::new();
        for element in elements {
            let next = self.numbers.len() as u32;
            set.push(*self.numbers.entry(element).or_insert(next));
        }
        self.sets.push(set);
    }
}

/// A comment that says what is saved, and an `include(..)` for each case to keep.
fn kept_cases(function: &Function, cover: &Cover, micros: &[u64]) -> String {
    let description = &function.description;
    let kept_micros: u64 = cover.chosen.iter().map(|&case| micros[case]).sum();
    let percent = 100 * kept_micros / micros.iter().sum::<u64>();
    let mut text = format!(
        "// {}: {} of {} cases, in {percent}% of the time, keep the code coverage ({})",
        description.name,
        cover.chosen.len(),
        description.cases.len(),
        cover.guarantee()
    );
    for &case in &cover.chosen {
        let (_, row) = &description.cases[case];
        text += &format!("\ninclude({}),", ct_text::describe_row(&description.model, row));
    }
    text
}

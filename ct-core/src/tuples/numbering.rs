//! One range of numbers for all the tuples that a model asks for.

use super::{Demand, Scratch};
use crate::{Choice, Error, Model, ValueId};

/// Lists the wanted tuples of a row, across the parts and layers of a demand.
pub(crate) struct Numbering {
    demand: Demand,
    scratch: Scratch,
}

impl Numbering {
    pub(crate) fn new(model: &Model) -> Result<Self, Error> {
        model.space()?;
        Ok(Numbering { demand: Demand::new(model)?, scratch: Scratch::default() })
    }

    /// One more than the highest number.
    pub(crate) fn size(&self) -> usize {
        self.demand.parts.iter().flat_map(|part| &part.layers).map(|layer| layer.size).sum()
    }

    /// The choices of the tuple with this number.
    pub(crate) fn choices(&self, mut number: usize) -> Vec<Choice> {
        let mut tuple = Vec::new();
        for layer in self.demand.parts.iter().flat_map(|part| &part.layers) {
            if number < layer.size {
                tuple.resize(layer.strength, Choice { factor: 0, value: 0 });
                layer.decode(number, &mut tuple);
                break;
            }
            number -= layer.size;
        }
        tuple
    }

    /// The numbers of the tuples that `row` covers. There are none if it is invalid.
    pub(crate) fn tuples(&mut self, row: &[ValueId]) -> Vec<u32> {
        let (inner, mut numbers, mut offset) = (self.demand.inner(row), Vec::new(), 0);
        for part in &mut self.demand.parts {
            let is_inside = part.solver.allows(&inner);
            for (layer, waived) in part.layers.iter().zip(&part.waived) {
                let mut rest =
                    if is_inside { layer.tuples(&inner, &mut self.scratch) } else { &[] };
                while let [number, tail @ ..] = rest {
                    if !waived.has(*number as usize) {
                        numbers.push(offset + *number);
                    }
                    rest = tail;
                }
                offset += layer.size as u32;
            }
        }
        numbers
    }
}

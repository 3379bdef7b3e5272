//! One range of numbers for all the tuples that a model asks for.

use super::layer::{Layer, Scratch};
use super::requirements::Requirements;
use crate::{Choice, Error, Model, ValueId};

/// Numbers the tuples of every part and layer, one layer after another.
pub(crate) struct Numbering {
    requirements: Requirements,
    scratch: Scratch,
}

impl Numbering {
    pub(crate) fn new(model: &Model) -> Result<Self, Error> {
        // The requirements take for granted that the model is well formed and has a valid row.
        Ok(Numbering {
            requirements: Requirements::new(model, &model.space()?)?,
            scratch: Scratch::default(),
        })
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.requirements.parts.iter().flat_map(|part| &part.layers)
    }

    /// One more than the highest number.
    pub(crate) fn size(&self) -> usize {
        self.layers().map(|layer| layer.size).sum()
    }

    /// The choices of the tuple with this number.
    pub(crate) fn choices(&self, mut number: usize) -> Vec<Choice> {
        for layer in self.layers() {
            if number < layer.size {
                let mut tuple = vec![Choice { factor: 0, value: 0 }; layer.strength];
                layer.decode(number, &mut tuple);
                return tuple;
            }
            number -= layer.size;
        }
        unreachable!("every number below the size is in a layer")
    }

    /// The numbers of the wanted tuples that `row` covers. There are none if it is invalid.
    pub(crate) fn tuples(&mut self, row: &[ValueId]) -> Vec<u32> {
        let row = self.requirements.encode(row);
        let mut covered = Vec::new();
        let mut offset = 0;
        for part in &mut self.requirements.parts {
            let is_in_part = part.solver.allows(&row);
            for (layer, waived) in part.layers.iter().zip(&part.waived) {
                if is_in_part {
                    let mut numbers = layer.tuples(&row, &mut self.scratch);
                    while let [number, rest @ ..] = numbers {
                        if !waived.has(*number as usize) {
                            covered.push(offset + *number);
                        }
                        numbers = rest;
                    }
                }
                offset += layer.size as u32;
            }
        }
        covered
    }
}

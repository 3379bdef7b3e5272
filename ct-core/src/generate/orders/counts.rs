//! How many rows cover each demand, and what those that none covers cost.

use crate::StepId;

/// How many rows cover each demand.
pub(super) struct Counts {
    pub(super) rows: Box<[u32]>,
    /// What it costs to leave each one uncovered.
    pub(super) weights: Box<[u32]>,
    /// By how much the sum of that has risen.
    pub(super) cost: i64,
    /// Those that have lost their last row, and perhaps found another since.
    pub(super) lost: Vec<usize>,
    pub(super) is_in_lost: Box<[bool]>,
    /// How many changes there have been.
    pub(super) work: u64,
}

impl Counts {
    /// For so many demands, none of which is covered.
    pub(super) fn new(count: usize) -> Self {
        Counts {
            rows: vec![0; count].into(),
            weights: vec![1; count].into(),
            cost: 0,
            lost: Vec::new(),
            is_in_lost: vec![false; count].into(),
            work: 0,
        }
    }

    #[inline(always)]
    pub(super) fn gain(&mut self, demand: usize) {
        if self.rows[demand] == 0 {
            self.cost -= self.weights[demand] as i64;
        }
        self.rows[demand] += 1;
    }

    #[inline(always)]
    pub(super) fn lose(&mut self, demand: usize) {
        self.rows[demand] -= 1;
        if self.rows[demand] == 0 {
            self.cost += self.weights[demand] as i64;
            if !self.is_in_lost[demand] {
                self.is_in_lost[demand] = true;
                self.lost.push(demand);
            }
        }
    }

    /// Exchanges the demands that have `pair` for those that have it the other way round. Each takes
    /// `left` more steps, from those `before` the pair and those `after` it. `lost` and `gained` are
    /// the digits so far.
    pub(super) fn exchange(
        &mut self,
        base: usize,
        [lost, gained]: [usize; 2],
        left: usize,
        around: Around,
    ) {
        let Around { mut before, pair, mut after } = around;
        let (shift, to_lose, to_gain) = match pair {
            Some([first, second]) => (base * base, first * base + second, second * base + first),
            None => (1, 0, 0),
        };
        self.work += (before.len() + after.len()) as u64;
        while let [step, rest @ ..] = before {
            before = rest;
            if left == 1 {
                self.lose((lost * base + *step) * shift + to_lose);
                self.gain((gained * base + *step) * shift + to_gain);
            } else {
                let digits = [lost * base + *step, gained * base + *step];
                self.exchange(base, digits, left - 1, Around { before, pair, after });
            }
        }
        let lost = (lost * shift + to_lose) * base;
        let gained = (gained * shift + to_gain) * base;
        while let [step, rest @ ..] = after {
            after = rest;
            if left == 1 {
                self.lose(lost + *step);
                self.gain(gained + *step);
            } else {
                let around = Around { before: &[], pair: None, after };
                self.exchange(base, [lost + *step, gained + *step], left - 1, around);
            }
        }
    }
}

/// The part of an order from which a demand has yet to take its steps.
#[derive(Clone, Copy)]
pub(super) struct Around<'o> {
    pub(super) before: &'o [StepId],
    /// `None` once it is among the digits.
    pub(super) pair: Option<[StepId; 2]>,
    pub(super) after: &'o [StepId],
}

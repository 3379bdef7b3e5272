//! Finite fields, as tables.

/// The field with `order` elements. An element is the number whose digits in the base of the
/// characteristic are a polynomial's coefficients.
pub(super) struct Field {
    pub(super) order: usize,
    prime: usize,
    /// The powers of a generator, and for each element but 0, which power it is.
    powers: Vec<usize>,
    logarithms: Vec<usize>,
}

/// The least prime power that is at least `number`, which is at least 2.
pub(super) fn order_from(number: usize) -> usize {
    let is_prime_power = |&order: &usize| {
        let prime = least_prime_factor(order);
        prime.pow(order.ilog(prime)) == order
    };
    (number..).find(is_prime_power).expect("there is no last prime")
}

fn least_prime_factor(number: usize) -> usize {
    (2..number).find(|&divisor| number.is_multiple_of(divisor)).unwrap_or(number)
}

impl Field {
    /// `order` must be a prime power.
    pub(super) fn new(order: usize) -> Self {
        let prime = least_prime_factor(order);
        let mut field = Field { order, prime, powers: Vec::new(), logarithms: vec![0; order] };
        // Try each value for x to the power of the degree, until x generates every element.
        let powers_of_x = |reduction: usize| {
            let times_x = |&element: &usize| {
                let (overflow, shifted) = (element * prime / order, element * prime % order);
                Some((0..overflow).fold(shifted, |sum, _| field.add(sum, reduction)))
                    .filter(|&next| next != 1)
            };
            Some(std::iter::successors(Some(1), times_x).take(order).collect::<Vec<_>>())
                .filter(|powers| powers.len() == order - 1)
        };
        field.powers =
            (1..order).find_map(powers_of_x).expect("every finite field has a generator");
        field
            .powers
            .iter()
            .enumerate()
            .for_each(|(exponent, &power)| field.logarithms[power] = exponent);
        field
    }

    pub(super) fn add(&self, mut a: usize, mut b: usize) -> usize {
        let (mut sum, mut place) = (0, 1);
        while a + b > 0 {
            sum += (a + b) % self.prime * place;
            (a, b, place) = (a / self.prime, b / self.prime, place * self.prime);
        }
        sum
    }

    pub(super) fn multiply(&self, a: usize, b: usize) -> usize {
        if a == 0 || b == 0 {
            0
        } else {
            self.powers[(self.logarithms[a] + self.logarithms[b]) % (self.order - 1)]
        }
    }
}

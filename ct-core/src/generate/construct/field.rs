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
        let powers = (1..order)
            .map(|reduction| field.powers_of_x(reduction))
            .find(|powers| powers.len() == order - 1);
        field.powers = powers.expect("every finite field has a generator");
        for (exponent, &power) in field.powers.iter().enumerate() {
            field.logarithms[power] = exponent;
        }
        field
    }

    /// 1, x, x² and so on until they repeat, if x to the power of the degree is `reduction`.
    fn powers_of_x(&self, reduction: usize) -> Vec<usize> {
        let mut powers = Vec::new();
        let mut power = 1;
        while powers.len() < self.order {
            powers.push(power);
            let overflow = power * self.prime / self.order;
            power = power * self.prime % self.order;
            for _ in 0..overflow {
                power = self.add(power, reduction);
            }
            if power == 1 {
                break;
            }
        }
        powers
    }

    pub(super) fn add(&self, mut a: usize, mut b: usize) -> usize {
        let mut sum = 0;
        let mut place = 1;
        while a + b > 0 {
            sum += (a + b) % self.prime * place;
            a /= self.prime;
            b /= self.prime;
            place *= self.prime;
        }
        sum
    }

    /// Which power of the generator `element` is. That of 0 is taken to be 0.
    #[cfg(feature = "large")]
    pub(super) fn logarithm(&self, element: usize) -> usize {
        self.logarithms[element]
    }

    /// The sum of the products of the coordinates.
    pub(super) fn dot(&self, first: &[usize], second: &[usize]) -> usize {
        first.iter().zip(second).fold(0, |sum, (&a, &b)| self.add(sum, self.multiply(a, b)))
    }

    pub(super) fn multiply(&self, a: usize, b: usize) -> usize {
        if a == 0 || b == 0 {
            0
        } else {
            self.powers[(self.logarithms[a] + self.logarithms[b]) % (self.order - 1)]
        }
    }
}

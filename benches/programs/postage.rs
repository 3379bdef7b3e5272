//! Prices a parcel.

pub struct Parcel {
    pub grams: i64,
    pub zone: i64,
    pub value: i64,
    pub express: bool,
    pub insured: bool,
    pub fragile: bool,
    pub member: bool,
}

fn by_weight(grams: i64) -> i64 {
    if grams < 500 {
        return 300;
    }
    if grams < 5000 {
        return 300 + grams / 10;
    }
    let extra = (grams - 5000) / 1000;
    900 + extra * 80
}

fn insurance(parcel: &Parcel) -> i64 {
    let mut fee = parcel.value / 50;
    if parcel.fragile {
        fee = fee * 2;
    }
    if fee < 100 {
        fee = 100;
    }
    fee
}

pub fn price(parcel: &Parcel) -> i64 {
    let mut price = by_weight(parcel.grams);
    if parcel.zone == 1 {
        price = price + 250;
    } else if parcel.zone == 2 {
        price = price * 2;
        if parcel.value > 10_000 {
            price = price + parcel.value / 20;
        }
    }
    if parcel.express {
        price = price + 700;
        if parcel.fragile && parcel.grams > 1000 {
            price = price + 450;
        }
    }
    if parcel.insured {
        price = price + insurance(parcel);
    }
    if parcel.member && !parcel.express {
        price = price - price / 10;
    }
    price
}

// TEST
#[combinatorial(t = 3, grams = [100, 500, 2000, 9000], zone = 0..3, value = [1000, 50_000])]
fn check(grams: i64, zone: i64, value: i64, express: bool, insured: bool, fragile: bool, member: bool) {
    same!(price(&Parcel { grams, zone, value, express, insured, fragile, member }));
}

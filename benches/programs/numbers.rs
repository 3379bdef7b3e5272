//! Formats integers, with many options.

pub struct Options {
    pub radix: u32,
    pub width: usize,
    pub align: char,
    pub plus: bool,
    pub group: bool,
    pub prefix: bool,
    pub brackets: bool,
}

fn digits(mut value: u64, radix: u32) -> String {
    let mut text = String::new();
    while value > 0 || text.is_empty() {
        text.insert(0, char::from_digit((value % u64::from(radix)) as u32, radix).unwrap());
        value /= u64::from(radix);
    }
    text
}

fn grouped(text: &str, radix: u32) -> String {
    let size = if radix == 10 { 3 } else { 4 };
    let mut out = String::new();
    for (at, digit) in text.chars().enumerate() {
        if at > 0 && (text.len() - at) % size == 0 {
            out.push(if radix == 10 { ',' } else { '_' });
        }
        out.push(digit);
    }
    out
}

pub fn format(value: i64, options: &Options) -> String {
    let mut text = digits(value.unsigned_abs(), options.radix);
    if options.group {
        text = grouped(&text, options.radix);
    }
    if options.prefix && options.radix != 10 {
        text.insert_str(0, if options.radix == 16 { "0x" } else { "0b" });
    }
    if value < 0 {
        if options.brackets {
            text.insert(0, '(');
            text.push(')');
        } else {
            text.insert(0, '-');
        }
    } else if options.plus {
        text.insert(0, '+');
    }
    if text.len() < options.width {
        let room = options.width - text.len();
        let left = match options.align {
            '<' => 0,
            '^' => room / 2,
            _ => room,
        };
        text = " ".repeat(left) + &text + &" ".repeat(room - left);
    }
    text
}

// TEST
#[combinatorial(t = 3, value = [0, 7, -42, 1234567], radix = [2, 10, 16], width = [0, 12], align = ['<', '^', '>'])]
fn check(value: i64, radix: u32, width: usize, align: char, plus: bool, group: bool, prefix: bool, brackets: bool) {
    same!(format(value, &Options { radix, width, align, plus, group, prefix, brackets }));
}

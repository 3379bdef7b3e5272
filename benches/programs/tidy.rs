//! Tidies lines of text.

pub struct Options {
    pub tab: usize,
    pub limit: usize,
    pub number: bool,
    pub squeeze: bool,
    pub ellipsis: bool,
    pub crlf: bool,
}

fn expand(line: &str, tab: usize) -> String {
    let mut out = String::new();
    for letter in line.chars() {
        if letter == '\t' {
            let spaces = tab - out.len() % tab;
            out.push_str(&" ".repeat(spaces));
        } else {
            out.push(letter);
        }
    }
    out
}

fn shorten(line: &mut String, options: &Options) {
    if options.ellipsis {
        line.truncate(options.limit - 3);
        line.push_str("...");
    } else {
        line.truncate(options.limit);
    }
}

pub fn tidy(text: &str, options: &Options) -> String {
    let (mut out, mut blanks) = (String::new(), 0);
    for (at, line) in text.lines().enumerate() {
        if line.is_empty() {
            blanks = blanks + 1;
            if options.squeeze && blanks > 1 {
                continue;
            }
        } else {
            blanks = 0;
        }
        let mut line = line.to_owned();
        if options.tab > 0 {
            line = expand(&line, options.tab);
        }
        if options.limit > 0 && line.len() > options.limit {
            shorten(&mut line, options);
        }
        if options.number {
            let label = at + 1;
            out.push_str(&format!("{label:>3} "));
        }
        out.push_str(&line);
        out.push_str(if options.crlf { "\r\n" } else { "\n" });
    }
    out
}

// TEST
#[combinatorial(t = 3, text = ["one", "a\tb", "a\n\n\nb", "a rather long line"], tab = [0, 4], limit = [0, 10])]
fn check(text: &str, tab: usize, limit: usize, number: bool, squeeze: bool, ellipsis: bool, crlf: bool) {
    same!(tidy(text, &Options { tab, limit, number, squeeze, ellipsis, crlf }));
}

#[combinatorial(
    timeout("250ms"),
    text = [
        empty: "",
        word: "wrap",
        prose: "Memory safety without garbage collection, and no data races.",
        hyphens: "a well-known, self-made --flag can't-be",
        lines: "  first line\n\n    second one \n  third\n",
        long: "incomprehensibilities abound",
        colour: "\x1b[31mred\x1b[0m and \x1b]8;;url\x1b\\link\x1b]8;;\x1b\\ text",
        quoted: "> one two\r\n> three four\r\n",
    ],
    width = [1, 7, 16, 80],
    first = ["", "* "],
    rest = ["", "  "],
    job = ["wrap", "fill", "refill", "columns", "in place", "dedent"],
)]
fn it(text: &str, width: usize, first: &str, rest: &str, breaks: bool, hyphens: bool, optimal: bool, crlf: bool, job: &str) {
    same! {
        use library::{LineEnding, Options, WordSplitter, WrapAlgorithm};

        let options = Options::new(width)
            .initial_indent(first)
            .subsequent_indent(rest)
            .break_words(breaks)
            .line_ending(if crlf { LineEnding::CRLF } else { LineEnding::LF })
            .word_splitter(if hyphens { WordSplitter::HyphenSplitter } else { WordSplitter::NoHyphenation })
            .wrap_algorithm(if optimal { WrapAlgorithm::new_optimal_fit() } else { WrapAlgorithm::FirstFit });
        match job {
            "wrap" => library::wrap(text, options).join("|"),
            "fill" => library::fill(text, options),
            "refill" => library::refill(text, options),
            "columns" => library::wrap_columns(text, 2, options.width(2 * width + 20), "[", "|", "]").join("\n"),
            "dedent" => library::indent(&library::dedent(text), first),
            _ => {
                let mut text = text.to_owned();
                library::fill_inplace(&mut text, width);
                text
            }
        }
    }
}

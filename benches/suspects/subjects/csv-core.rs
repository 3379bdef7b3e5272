#[combinatorial(
    timeout("250ms"),
    field = ["", "plain", "a,b", "say \"hi\"", "two\nlines", "#note", "12.5", "a\\b;"],
    fields = [1, 3],
    style = ["necessary", "always", "never", "text"],
    ending = ["crlf", "lf", "semicolon"],
    room = [2, 5, 100],
)]
fn it(field: &str, fields: usize, style: &str, ending: &str, doubles: bool, comments: bool, nfa: bool, by_record: bool, room: usize) {
    same! {
        use library::{QuoteStyle, ReadFieldResult, ReadRecordResult, Terminator, WriteResult};

        let terminator = match ending {
            "crlf" => Terminator::CRLF,
            "lf" => Terminator::Any(b'\n'),
            _ => Terminator::Any(b';'),
        };
        let style = match style {
            "necessary" => QuoteStyle::Necessary,
            "always" => QuoteStyle::Always,
            "never" => QuoteStyle::Never,
            _ => QuoteStyle::NonNumeric,
        };
        let comment = comments.then_some(b'#');
        let mut builder = library::WriterBuilder::new();
        builder.terminator(terminator).quote_style(style).double_quote(doubles).comment(comment);
        let mut writer = builder.build();
        let mut text = Vec::new();
        let mut buffer = [0; 100];
        for position in 0..2 * fields {
            let mut rest = field.as_bytes();
            loop {
                let (result, read, written) = writer.field(rest, &mut buffer[..room]);
                text.extend(&buffer[..written]);
                rest = &rest[read..];
                if result == WriteResult::InputEmpty {
                    break;
                }
            }
            let (_, written) = match position + 1 {
                last if last == 2 * fields => writer.finish(&mut buffer),
                last if last == fields => writer.terminator(&mut buffer),
                _ => writer.delimiter(&mut buffer),
            };
            text.extend(&buffer[..written]);
        }

        let mut builder = library::ReaderBuilder::new();
        builder.terminator(terminator).double_quote(doubles).comment(comment).nfa(nfa);
        let mut reader = builder.escape((!doubles).then_some(b'\\')).build();
        let mut events = Vec::new();
        let mut rest = &text[..];
        let mut is_done = false;
        while !is_done && events.len() < 500 {
            let input = &rest[..rest.len().min(room + 1)];
            let mut ends = [0; 2];
            let read = if by_record {
                let (result, read, written, ended) = reader.read_record(input, &mut buffer[..room], &mut ends);
                is_done = result == ReadRecordResult::End;
                events.push(format!("{result:?} {:?} {:?}", &buffer[..written], &ends[..ended]));
                read
            } else {
                let (result, read, written) = reader.read_field(input, &mut buffer[..room]);
                is_done = result == ReadFieldResult::End;
                events.push(format!("{result:?} {:?}", &buffer[..written]));
                read
            };
            rest = &rest[read..];
        }
        (text, events, reader.line())
    }
}

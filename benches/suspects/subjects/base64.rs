#[combinatorial(
    timeout("250ms"),
    alphabet = ["standard", "url"],
    expects = ["either", "padding", "none"],
    length = [0, 1, 2, 3, 8, 25, 26, 100, 1500],
    way = ["string", "slice", "stream", "display"],
    damage = ["none", "symbol", "last", "cut", "padding"],
)]
fn it(alphabet: &str, pads: bool, expects: &str, lenient: bool, length: usize, way: &str, damage: &str) {
    same! {
        use std::io::{Read, Write};
        use library::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
        use library::{Engine, alphabet};

        let mode = match expects {
            "either" => DecodePaddingMode::Indifferent,
            "padding" => DecodePaddingMode::RequireCanonical,
            _ => DecodePaddingMode::RequireNone,
        };
        let config = GeneralPurposeConfig::new()
            .with_encode_padding(pads)
            .with_decode_padding_mode(mode)
            .with_decode_allow_trailing_bits(lenient);
        let symbols = if alphabet == "url" { &alphabet::URL_SAFE } else { &alphabet::STANDARD };
        let engine = GeneralPurpose::new(symbols, config);
        let data: Vec<u8> = (0..length).map(|at| (at * 89 + 251) as u8).collect();
        let mut text = match way {
            "string" => engine.encode(&data).into_bytes(),
            "display" => library::display::Base64Display::new(&data, &engine).to_string().into_bytes(),
            "slice" => {
                let mut text = vec![0; 2 * length + 4];
                let written = engine.encode_slice(&data, &mut text).unwrap();
                text[..written].to_vec()
            }
            _ => {
                let mut writer = library::write::EncoderWriter::new(Vec::new(), &engine);
                for chunk in data.chunks(7) {
                    writer.write_all(chunk).unwrap();
                }
                writer.finish().unwrap()
            }
        };
        let encoded = text.clone();
        let middle = text.len() / 2;
        match damage {
            "symbol" => text.insert(middle, b'*'),
            "last" => text.extend(b"AB"),
            "cut" => drop(text.pop()),
            "padding" => text.push(b'='),
            _ => {}
        }
        let decoded = match way {
            "slice" => {
                let mut bytes = vec![0; length + 3];
                let written = engine.decode_slice(&text, &mut bytes);
                written.map(|written| bytes[..written].to_vec()).map_err(|error| error.to_string())
            }
            "stream" => {
                let mut reader = library::read::DecoderReader::new(&text[..], &engine);
                let mut bytes = vec![0; length.min(2)];
                let read = reader.read_exact(&mut bytes).and_then(|()| reader.read_to_end(&mut bytes));
                read.map(|_| bytes).map_err(|error| error.to_string())
            }
            _ => engine.decode(&text).map_err(|error| error.to_string()),
        };
        (encoded, decoded)
    }
}

//! Writing JSON. It is done by hand because every user would have to compile a library.

use std::fmt::{self, Display, Formatter, Write};

use ct_core::lean::CollectVec;

/// A JSON value, which displays as one line.
pub enum Json {
    /// It must be finite.
    Number(f64),
    /// A string.
    Text(String),
    /// An array.
    List(Vec<Json>),
    /// The fields keep their order.
    Object(Vec<(String, Json)>),
}

impl Json {
    /// An object of `fields`, in their order.
    pub fn object(fields: Vec<(&str, Json)>) -> Json {
        Json::Object(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect_vec())
    }

    /// What `convert` makes of each of `items`.
    pub(super) fn list<T>(items: &[T], convert: impl Fn(&T) -> Json) -> Json {
        let mut list = Vec::new();
        for item in items {
            list.push(convert(item));
        }
        Json::List(list)
    }
}

impl From<usize> for Json {
    fn from(number: usize) -> Json {
        Json::Number(number as f64)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::Text(text.into())
    }
}

impl Display for Json {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let comma = |position: usize| if position == 0 { "" } else { ", " };
        match self {
            Json::Number(number) => write!(out, "{number}"),
            Json::Text(text) => write_text(out, text),
            Json::List(items) => {
                out.write_char('[')?;
                for (position, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", comma(position))?;
                }
                out.write_char(']')
            }
            Json::Object(fields) => {
                out.write_char('{')?;
                for (position, (key, value)) in fields.iter().enumerate() {
                    out.write_str(comma(position))?;
                    write_text(out, key)?;
                    write!(out, ": {value}")?;
                }
                out.write_char('}')
            }
        }
    }
}

fn write_text(out: &mut Formatter<'_>, text: &str) -> fmt::Result {
    out.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(out, "\\{letter}")?,
            '\n' => out.write_str("\\n")?,
            ..' ' => write!(out, "\\u{:04x}", u32::from(letter))?,
            _ => out.write_char(letter)?,
        }
    }
    out.write_char('"')
}

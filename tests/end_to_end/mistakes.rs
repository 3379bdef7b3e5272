//! Each mistake is one compile error, at the token to blame.

use serde_json::Value;

use crate::project::Project;

#[test]
fn each_mistake_is_one_error_at_its_token() {
    let source = include_str!("../fixtures/mistakes.txt");
    let ran = Project::new("mistakes", source).cargo("check --test libtest --message-format=json");
    let messages = ran.text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let describe = |message: Value| {
        let message = message.get("message").filter(|message| message["level"] == "error")?;
        let span = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
        let [line, start, end] = ["line_start", "byte_start", "byte_end"]
            .map(|key| span[key].as_u64().unwrap() as usize);
        Some((line, &source[start..end], message["message"].as_str()?.to_owned()))
    };
    let mut errors: Vec<(usize, &str, String)> = messages.filter_map(describe).collect();

    let mut unmet = Vec::new();
    for (line, text) in source.lines().enumerate() {
        let Some((token, message)) =
            text.strip_prefix("//~ ").and_then(|text| text.split_once(" ~ "))
        else {
            continue;
        };
        match errors
            .iter()
            .position(|error| (error.0, error.1) == (line, token) && error.2.contains(message))
        {
            Some(at) => _ = errors.remove(at),
            None => unmet.push(text),
        }
    }
    assert!(
        unmet.is_empty() && errors.is_empty(),
        "not reported: {unmet:#?}\nnot expected: {errors:#?}"
    );
}

//! The docs show the real output of their tests.

use crate::exploring::AMPLE;
use crate::project::Project;

/// The fenced blocks of `page` that are in `language`.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let fenced = page.split("```").skip(1).step_by(2);
    let own = fenced.filter(|block| block.starts_with(language));
    own.map(|block| block.split_once('\n').unwrap().1.replace('\r', "")).collect()
}

/// The first report in `page`. Its replay is quoted for a POSIX shell.
fn report(page: &str) -> String {
    if cfg!(windows) { "fails when".into() } else { blocks(page, "text").remove(0) }
}

#[test]
fn the_readme_shows_the_real_output_of_its_test() {
    let readme = include_str!("../../README.md");
    let project =
        Project::bare("app", "[dev-dependencies]\nct-runtime.path = $CT\ncsv = \"=1.4.0\"");
    project.write("tests/csv.rs", &blocks(readme, "rust")[0]);
    project.cargo_with(&[AMPLE], "test --test csv").fails().says(&report(readme));
}

#[test]
fn the_first_page_goes_from_a_cause_to_its_fix() {
    let page = include_str!("../../docs/start.md");
    let sources = blocks(page, "rust");
    let project = Project::bare("postage", "[dev-dependencies]\nct-runtime.path = $CT");
    project.write("src/lib.rs", &sources[0]);
    project.write("tests/extras.rs", &sources[1]);
    project.cargo_with(&[AMPLE], "test --test extras").fails().says(&report(page));

    project.write("src/lib.rs", &sources[0].replace("cents = 900", "cents += 900"));
    project.cargo_with(&[AMPLE], "test --test extras").passes().says(&blocks(page, "text")[1]);
}

#[combinatorial(
    timeout("250ms"),
    operator = ["", "=", ">", ">=", "<", "<=", "~", "^"],
    bound = ["1", "0.0", "1.2", "1.*", "1.2.3", "0.2.3", "0.0.3", "1.2.3-beta.2", "01.2"],
    second = ["", ", <2", " oops"],
    version = ["0.0.3", "0.2.9", "1.2.0", "1.2.3", "1.10.4", "2.0.0"],
    pre = ["", "-beta.2", "-beta.11", "-alphabetical.x", "-01"],
    build = ["", "+7", "+007.z"],
    job = ["match", "print", "order"],
)]
fn it(operator: &str, bound: &str, second: &str, version: &str, pre: &str, build: &str, job: &str) {
    same! {
        use library::{Version, VersionReq};

        let requirement = VersionReq::parse(&format!("{operator}{bound}{second}"));
        let version = Version::parse(&format!("{version}{pre}{build}"));
        match (requirement, version, job) {
            (Ok(requirement), Ok(version), "match") => requirement.matches(&version).to_string(),
            (Ok(requirement), Ok(version), "print") => format!("{requirement} {version:>30}"),
            (_, Ok(version), "order") => {
                let others = ["1.2.3+07.a", "1.2.3-beta.3", "0.2.9-beta", "2.0.0+8"];
                format!("{:?}", others.map(|other| version.cmp(&Version::parse(other).unwrap())))
            }
            (Err(error), _, _) | (_, Err(error), _) => error.to_string(),
            _ => unreachable!(),
        }
    }
}

use std::time::Duration;

use ct_runtime::{combinatorial, row_name};
use serial_test::serial;
use tokio::runtime::{Handle, RuntimeFlavor};

#[combinatorial(millis = [0, 1])]
#[tokio::test]
async fn on_one_thread(millis: u64, #[values("a")] text: &str) -> Result<(), String> {
    let name = row_name();
    tokio::time::sleep(Duration::from_millis(millis)).await;
    assert_eq!(
        (Handle::current().runtime_flavor(), name, text),
        (RuntimeFlavor::CurrentThread, row_name(), "a")
    );
    Ok(())
}

#[combinatorial(isolate)]
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[serial]
async fn on_many_threads(flag: bool) {
    assert_eq!(tokio::spawn(async move { flag }).await.unwrap(), flag);
    assert_eq!(Handle::current().runtime_flavor(), RuntimeFlavor::MultiThread);
}

#[combinatorial(size = [1, 2])]
#[should_panic(expected = "size")]
fn panics(size: u8) {
    panic!("size {size}");
}

#[combinatorial]
#[serial]
#[test_log::test]
fn wrapped(_flag: bool) {
    assert!(serial_test::is_locked_serially(None));
}

#[combinatorial(size = [missing()])]
#[cfg(false)]
fn configured_out(size: Missing) {}

/// A `#[test]` out of habit does no harm.
#[combinatorial]
#[test]
fn with_a_test_attribute(flag: bool) -> std::process::ExitCode {
    std::process::ExitCode::from(u8::from(flag) / 2)
}

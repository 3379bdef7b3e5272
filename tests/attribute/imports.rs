//! Names mean what the user's module has made them mean.

use crate::rows::rows;

mod logging {
    use test_log::test;

    #[ct_runtime::combinatorial]
    #[test]
    fn with_an_imported_test(_flag: bool) {
        assert!(tracing::dispatcher::has_been_set());
    }
}

mod asynchronous {
    use tokio::test;

    #[derive(ct_runtime::Values)]
    enum Pause {
        Short,
        Long,
    }

    #[ct_runtime::combinatorial]
    #[test]
    async fn with_an_imported_runtime(pause: Pause) {
        tokio::time::sleep(std::time::Duration::from_millis(pause as u64)).await;
    }
}

mod own_macros {
    macro_rules! doubled {
        ($($item:expr),*) => { [$($item * 2),*].to_vec() };
    }
    use doubled as vec;

    #[ct_runtime::combinatorial(sizes = [vec![1], vec![2, 3]])]
    #[expect(clippy::needless_pass_by_value)]
    fn with_an_imported_macro(sizes: Vec<u8>) {
        assert!(sizes.iter().all(|size| size % 2 == 0));
    }
}

#[test]
fn each_function_has_its_rows() {
    assert_eq!(rows("with_an_imported_test"), ["false", "true"]);
    assert_eq!(rows("with_an_imported_runtime"), ["Pause::Long", "Pause::Short"]);
    assert_eq!(rows("with_an_imported_macro"), ["vec![1]", "vec![2, 3]"]);
}

// Not a module: an expansion includes this in the place of the macro that a type does not have.
macro_rules! __ct_answer {
    ($resume:path, $state:tt) => {
        $resume! { $state () }
    };
}
pub(super) use __ct_answer;

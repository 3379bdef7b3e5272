//! An empty library, for rustc to compile with the flags of `model.txt`.

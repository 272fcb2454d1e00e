//! Errors in words for someone who has the Python package, and may not have the program.

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pub fn bad(cause: impl ToString) -> PyErr {
    let mut message = cause.to_string().replace(
        "`unstuck list` shows what there is",
        "unstuck.tracks() and unstuck.cars() list the built-in ones",
    );
    if message.contains("`unstuck ") || message.contains(" --") || message.contains("`--") {
        message += " (that is for the program `unstuck`, which pip does not install: \
                    run `cargo install --path .` in its source)";
    }
    PyValueError::new_err(message)
}

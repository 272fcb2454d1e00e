/// A track, car or setting that cannot be read or driven. Its message names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(super) String);

impl Error {
    pub(super) fn with_causes(error: anyhow::Error) -> Error {
        Error(format!("{error:#}"))
    }
}

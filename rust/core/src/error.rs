/// Why a file or an argument cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A word table or index is damaged.
    #[error("not a whole word table ({0})")]
    Table(#[from] fst::Error),
    /// A file of settings or trees is damaged.
    #[error("not the JSON that was expected ({0})")]
    Json(#[from] serde_json::Error),
    /// A function that the caller supplied has failed.
    #[error(transparent)]
    Caller(Box<dyn std::error::Error + Send + Sync>),
    /// The input breaks its format; the text says what was expected and what was found.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// The same, after the name of the file that it is about.
    pub fn in_file(self, path: &std::path::Path) -> Self {
        Self::Invalid(format!("{}: {self}", path.display()))
    }
}

/// The result of anything that reads a file or checks an argument.
pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(message.into()))
}

//! The stored form of tracks and cars: gzipped JSON that states its format and version.

use std::io::{self, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::params::Problem;

/// Several times the JSON of the longest track that the robot is made for.
pub const MOST_BYTES: u64 = 64 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Something that can be stored as a recording.
pub trait Recorded: Serialize + DeserializeOwned {
    const FORMAT: &str;
    const VERSION: u32;

    fn to_recording(&self) -> io::Result<Vec<u8>> {
        let stored =
            Envelope { format: Self::FORMAT.to_owned(), version: Self::VERSION, data: self };
        let mut packer = GzEncoder::new(Vec::new(), Compression::best());
        packer.write_all(&serde_json::to_vec(&stored)?)?;
        packer.finish()
    }

    /// Reads a recording, gzipped or not. `file` names it in messages.
    fn from_recording(bytes: &[u8], file: &Path) -> Result<Self, Problem> {
        let json = unpack(bytes).map_err(|error| Problem::in_file(file, error))?;
        let malformed = |error| {
            Problem::in_file(file, format!("cannot be read as an {}: {error}", Self::FORMAT))
        };
        let Envelope::<serde::de::IgnoredAny> { format, version, .. } =
            serde_json::from_slice(&json).map_err(malformed)?;
        if format != Self::FORMAT {
            return Err(Problem::in_file(
                file,
                format!("its format is \"{format}\", not \"{}\"", Self::FORMAT),
            ));
        }
        if version != Self::VERSION {
            let cause = format!(
                "it has format version {version}, and this release reads {}",
                Self::VERSION
            );
            return Err(Problem::in_file(file, cause));
        }
        Ok(serde_json::from_slice::<Envelope<Self>>(&json).map_err(malformed)?.data)
    }
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: String,
    version: u32,
    data: T,
}

fn unpack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = if bytes.starts_with(&GZIP_MAGIC) {
        Box::new(GzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    };
    let mut json = Vec::new();
    if source.take(MOST_BYTES + 1).read_to_end(&mut json)? as u64 > MOST_BYTES {
        return Err(io::Error::other(format!(
            "it holds more than the limit of {} MB",
            MOST_BYTES >> 20
        )));
    }
    Ok(json)
}

//! Footage packed for a page. Its script, `reel.js`, undoes each step.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use super::marks::Mark;

/// A whole race. It lives only in the page that plays it, so it is no stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reel {
    /// The time of each frame in milliseconds, packed.
    pub times: String,
    /// The time between frames, if it is longer than usual.
    pub thinned_to_s: Option<f64>,
    /// The modes and limits, which intents give by their index here.
    pub words: Vec<String>,
    /// In the order of the grid.
    pub cars: Vec<CarReel>,
    /// In the order of time.
    pub marks: Vec<Mark>,
    pub marks_left_out: usize,
}

/// Each car is packed on its own, so that a page unpacks only the intents that it shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CarReel {
    pub size: [f32; 2],
    pub motion: String,
    /// None unless one of our drivers drives it.
    pub intent: Option<String>,
    /// The poses of its escape plans, to which its intents refer.
    pub escapes: String,
}

impl Reel {
    /// All but the marks.
    pub(super) fn bytes(&self) -> usize {
        let of_car = |car: &CarReel| {
            car.motion.len() + car.intent.as_ref().map_or(0, String::len) + car.escapes.len()
        };
        self.times.len() + self.cars.iter().map(of_car).sum::<usize>()
    }
}

/// Column after column, each value as its change from the last: zigzag, LEB128, zlib and Base64.
pub fn pack<const COLUMNS: usize>(rows: &[[i32; COLUMNS]]) -> String {
    let mut bytes = Vec::new();
    for column in 0..COLUMNS {
        let mut last = 0;
        for row in rows {
            let change = row[column].wrapping_sub(std::mem::replace(&mut last, row[column]));
            let mut rest = ((change << 1) ^ (change >> 31)) as u32;
            while rest >= 0x80 {
                bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            bytes.push(rest as u8);
        }
    }
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
    let packed = packer.write_all(&bytes).and_then(|()| packer.finish());
    BASE64_STANDARD.encode(packed.expect("writing to memory cannot fail"))
}

//! Feeds libFuzzer's inputs to the reader that `READER` names. The crate exports nothing, so its
//! modules are compiled in here.

#![no_main]
#![allow(dead_code, unused_imports, unexpected_cfgs, reason = "only the readers are used")]

#[path = "../../src/car/mod.rs"]
mod car;
#[path = "../../src/driver/mod.rs"]
mod driver;
#[path = "../../src/geometry/mod.rs"]
mod geometry;
#[path = "../../src/params/mod.rs"]
mod params;
#[path = "../../src/physics/mod.rs"]
mod physics;
#[path = "../../src/recording.rs"]
mod recording;
#[path = "../../src/telemetry/mod.rs"]
mod telemetry;
#[path = "../../src/track/mod.rs"]
mod track;

use std::path::Path;
use std::sync::LazyLock;

use car::{Car, Conditions, Level, Spec};
use params::{Document, Inspector};
use recording::Recorded;
use track::Track;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER is set"));
static CAR: LazyLock<Car> = LazyLock::new(|| {
    let bytes = include_bytes!("../../track-data/cars/p406.json.gz");
    Car::from_recording(bytes, Path::new("p406")).expect("the recording is sound")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Its folder does not exist, so no entity is ever read from a file.
    let file = Path::new("nowhere/input.xml");
    let (document, inspector) = (|| Document::parse(bytes, file), Inspector::default());
    match READER.as_str() {
        "track" => {
            let imported = document().and_then(|it| track::import(it, bytes.len() % 2 == 0, &inspector));
            imported.iter().for_each(|it| survey(&it.track));
        }
        "car" => {
            let examples = std::slice::from_ref(&*CAR);
            document().and_then(|it| car::import(it, &[], examples, &inspector)).iter().for_each(weigh);
        }
        "tuning" => drop(document().map(|it| driver::Tuning::default().apply(&it, Some(&CAR)))),
        "recording" => {
            Track::from_recording(bytes, file).iter().for_each(survey);
            Car::from_recording(bytes, file).iter().for_each(weigh);
        }
        "telemetry" => drop(telemetry::Run::parse(bytes, file)),
        other => panic!("there is no reader \"{other}\""),
    }
});

/// A track that was accepted must answer questions.
fn survey(track: &Track) {
    for step in 0..8 {
        let place = track.place(track.length() * step as f32 / 8.0, step as f32 - 4.0);
        track.ground(track.locate(track.pose(place).position, 0));
    }
}

fn weigh(car: &Car) {
    drop(Spec::new(car, Conditions::torcs(Level::SemiPro)));
}

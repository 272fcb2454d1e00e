//! The entry for `fuzz/`, which only the feature `fuzz` builds.

use std::path::Path;
use std::sync::LazyLock;

use crate::car::{self, Car, Conditions, Level};
use crate::params::{Document, Inspector};
use crate::recording::Recorded;
use crate::scr::request::Request;
use crate::track::{self, Track};
use crate::{driver, physics, telemetry};

static CAR: LazyLock<Car> = LazyLock::new(|| {
    let bytes = include_bytes!("../../track-data/cars/p406.json.gz");
    Car::from_recording(bytes, Path::new("p406")).expect("the recording is sound")
});

/// Hands any bytes to one of the readers, which must not panic.
#[doc(hidden)]
pub fn fuzz(reader: &str, bytes: &[u8]) {
    // Its folder does not exist, so no entity is ever read from a file.
    let file = Path::new("nowhere/input.xml");
    let (document, inspector) = (|| Document::parse(bytes, file), Inspector::default());
    match reader {
        "track" => {
            let imported = document()
                .and_then(|it| track::import(it, bytes.len().is_multiple_of(2), &inspector));
            imported.iter().for_each(|it| survey(&it.track));
        }
        "circuit" => {
            let circuit = track::circuit::from_centre_line(bytes, file, Default::default());
            circuit.iter().for_each(|it| survey(&it.track));
        }
        "car" => {
            let examples = std::slice::from_ref(&*CAR);
            document()
                .and_then(|it| car::import(it, &[], examples, &inspector))
                .iter()
                .for_each(weigh);
        }
        "tuning" => drop(document().map(|it| driver::Tuning::default().apply(&it, Some(&CAR)))),
        "recording" => {
            Track::from_recording(bytes, file).iter().for_each(survey);
            Car::from_recording(bytes, file).iter().for_each(weigh);
        }
        "telemetry" => drop(telemetry::Run::parse(bytes, file)),
        "script" => drop(super::script::parse(bytes, file)),
        "datagram" => match Request::parse(bytes) {
            Ok(Request::Action(action)) => assert_eq!(action.controls, action.controls.limited()),
            Ok(Request::Handshake(Some(rays))) => assert!(rays.iter().all(|it| it.is_finite())),
            _ => {}
        },
        other => panic!("there is no reader \"{other}\""),
    }
}

/// A track that was accepted must answer questions.
fn survey(track: &Track) {
    for step in 0..8 {
        let place = track.place(track.length() * step as f32 / 8.0, step as f32 - 4.0);
        track.ground(track.locate(track.pose(place).position, 0));
    }
}

fn weigh(car: &Car) {
    drop(physics::spec(car, Conditions::torcs(Level::SemiPro)));
}

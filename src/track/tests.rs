use std::f32::consts::PI;
use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::fixtures;

fn strip(width: [f32; 2], style: Style) -> Strip {
    Strip { surface: 0, width, height: [1.0, 3.0], slope: [0.1, 0.1], style }
}

/// A circle of 50 m radius to the left, in two halves, with a kerb inside and a pit wall outside.
fn circle() -> Layout {
    let half = |start: Vec2, heading: f32| Segment {
        start,
        heading,
        length: 50.0 * PI,
        curvature: 0.02,
        road: strip([10.0; 2], Style::Flat),
        verges: [
            Verge {
                strips: vec![strip([1.0; 2], Style::Wall(1.0)), strip([4.0, 8.0], Style::Flat)],
                barrier: 0,
            },
            Verge { strips: vec![strip([2.0; 2], Style::Kerb(0.1))], barrier: 0 },
        ],
    };
    let tarmac = Surface {
        name: "tarmac".into(),
        friction: 1.2,
        rolling_resistance: 0.001,
        roughness: 0.0,
        wavenumber: 1.0,
        rebound: 0.5,
        damage: 10.0,
    };
    Layout {
        name: "circle".into(),
        author: String::new(),
        surfaces: vec![tarmac],
        segments: vec![half(Vec2::ZERO, 0.0), half(Vec2::new(0.0, 100.0), PI)],
        pits: None,
        grid: Grid::default(),
        names: Vec::new(),
    }
}

#[test]
fn heights_and_walls_follow_the_strips() {
    let track = Track::try_from(circle()).unwrap();
    let halfway = |offset| track.place(25.0 * PI, offset);
    assert!(track.pose(halfway(5.0)).position.abs_diff_eq(Vec2::new(45.0, 50.0), 1e-3));
    assert!((track.ground(halfway(0.0)).height() - 2.5).abs() < 1e-4);
    assert!((track.ground(halfway(6.0)).height() - 2.15).abs() < 1e-3, "half way up the kerb");
    assert!((track.to_wall(halfway(0.0), Side::Right) - 5.0).abs() < 1e-4);
    assert!((track.to_barrier(halfway(0.0), Side::Right) - 12.0).abs() < 1e-4);
    assert_eq!(track.cutting_side(halfway(0.0)), Some(Side::Left));
}

#[test]
fn a_recording_reads_back_whole() {
    let track = Track::try_from(circle()).unwrap();
    let read = Track::from_recording(&track.to_recording().unwrap(), Path::new("circle")).unwrap();
    assert_eq!(read.layout(), track.layout());
}

#[test]
fn a_faulty_recording_is_refused_with_its_cause() {
    let mut no_surface = circle();
    no_surface.segments[1].road.surface = 7;
    let stored = |version: u32, layout: &Layout| {
        serde_json::json!({"format": "unstuck track", "version": version, "data": layout})
            .to_string()
            .into_bytes()
    };
    let whole = Track::try_from(circle()).unwrap().to_recording().unwrap();
    let cases = [
        (stored(1, &no_surface), "segment 1: there is no surface 7"),
        (stored(2, &circle()), "format version 2"),
        (stored(1, &Layout { segments: Vec::new(), ..circle() }), "length"),
        (fixtures::car("p406").to_recording().unwrap(), "unstuck car"),
        (whole[..whole.len() / 2].to_vec(), ""),
    ];
    for (bytes, cause) in cases {
        let message = Track::from_recording(&bytes, Path::new("my.json")).unwrap_err().to_string();
        assert!(message.starts_with("my.json: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_place_is_found_again_from_its_point_on_every_recorded_track() {
    for track in fixtures::tracks() {
        proptest!(fixtures::seeded(), |(share in 0.01f32..0.99, across in -1f32..1.0, stale in -10f32..10.0)| {
            let distance = share * track.length();
            let offset = across * track.segment(track.place(distance, 0.0)).half_width();
            let point = track.pose(track.place(distance, offset)).position;
            let found = track.locate(point, track.place(distance + stale, 0.0).segment);
            prop_assert!((track.distance(found) - distance).abs() < 0.05, "{}: {found:?}", track.name());
            prop_assert!((found.offset - offset).abs() < 0.02, "{}: {found:?}", track.name());
        });
    }
}

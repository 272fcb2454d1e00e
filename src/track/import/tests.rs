use std::path::{Path, PathBuf};

use super::*;
use crate::fixtures;
use crate::params::Finding;
use crate::track::Place;

const TORCS_DATA: &str = "/usr/share/games/torcs";

fn read(file: &Path, data: &[PathBuf]) -> (Result<Track, Problem>, Vec<Finding>) {
    let inspector = Inspector::default();
    let imported =
        Document::read_with_data(file, data).and_then(|it| import(it, false, &inspector));
    (imported.map(|imported| imported.track), inspector.into_findings())
}

fn installed_file(name: &str) -> PathBuf {
    let files = ["road", "oval", "dirt"]
        .map(|kind| format!("{TORCS_DATA}/tracks/{kind}/{name}/{name}.xml"));
    files.into_iter().map(PathBuf::from).find(|file| file.exists()).unwrap()
}

/// The furthest that the road's edges, the walls or the barriers lie apart, in three dimensions and
/// seen from the start. The ground there must be of one kind.
fn worst_gap(ours: &Track, games: &Track) -> f32 {
    assert_eq!(ours.segments().len(), games.segments().len(), "{}", games.name());
    let landmarks = |track: &Track, segment: usize, share: f32, side: Side| {
        let each = &track.segments()[segment];
        let middle = Place { segment, along: share * each.length, offset: 0.0 };
        [each.half_width(), track.to_wall(middle, side), track.to_barrier(middle, side)].map(
            |reach| {
                // Just inside, so that rounding does not decide which strip it is on.
                let place = Place { offset: side.sign() * (reach - 0.002), ..middle };
                let ground = track.ground(place);
                (
                    (track.pose(place).position - track.segments()[0].start).extend(ground.level),
                    ground.surface.clone(),
                )
            },
        )
    };
    let mut worst: f32 = 0.0;
    for segment in 0..games.segments().len() {
        for (share, side) in
            [0.01, 0.5, 0.99].into_iter().flat_map(|at| Side::BOTH.map(|it| (at, it)))
        {
            let [marks, their_marks] =
                [ours, games].map(|track| landmarks(track, segment, share, side));
            for ((point, surface), (their_point, their_surface)) in
                marks.into_iter().zip(their_marks)
            {
                worst = worst.max(point.distance(their_point));
                assert_alike(&surface, &their_surface);
            }
            let [ours, theirs] =
                [ours, games].map(|it| it.surface(it.segments()[segment].verge(side).barrier));
            assert_alike(ours, theirs);
        }
    }
    worst
}

fn assert_alike(ours: &crate::track::Surface, theirs: &crate::track::Surface) {
    let [a, b] = [ours, theirs].map(|it| {
        [it.friction, it.rolling_resistance, it.roughness, it.wavenumber, it.rebound, it.damage]
    });
    let agree = a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs());
    assert!(ours.name == theirs.name && agree, "{ours:?} is not {theirs:?}");
}

fn pit_figures(track: &Track) -> Vec<f32> {
    let figures = track.pits().map(|pits| {
        let lane = [pits.entry, pits.start, pits.end, pits.exit, pits.speed_limit, pits.box_width];
        lane.into_iter().chain(pits.boxes.iter().flat_map(|it| [it.distance, it.offset]))
    });
    figures.into_iter().flatten().collect()
}

fn assert_agrees(ours: &Track, games: &Track) {
    let (name, gap) = (games.name(), worst_gap(ours, games));
    println!("{name}: {:.1} mm", gap * 1e3);
    assert!(gap < 0.05, "{name} is {gap} m off");
    let [our_pits, their_pits] = [ours, games].map(pit_figures);
    let agree = our_pits.iter().zip(&their_pits).all(|(a, b)| (a - b).abs() < 0.05);
    assert!(agree && our_pits.len() == their_pits.len(), "{name}: {our_pits:?} {their_pits:?}");
    assert_eq!(ours.layout().grid, games.layout().grid, "{name}");
}

#[test]
#[ignore = "needs TORCS"]
fn every_track_of_torcs_agrees_with_its_recording() {
    for recorded in fixtures::tracks() {
        let (track, findings) = read(&installed_file(recorded.name()), &[TORCS_DATA.into()]);
        findings.iter().for_each(|it| println!("{:?} {}", it.severity, it.problem));
        assert_agrees(&track.unwrap(), &recorded);
    }
}

#[test]
#[ignore = "needs TORCS"]
fn the_built_in_surfaces_serve_every_track_of_torcs() {
    let folder = tempfile::tempdir().unwrap();
    for recorded in fixtures::tracks() {
        let copy = folder.path().join("track.xml");
        std::fs::copy(installed_file(recorded.name()), &copy).unwrap();
        worst_gap(&read(&copy, &[]).0.unwrap(), &recorded);
    }
}

use std::path::{Path, PathBuf};

use super::*;
use crate::fixtures;
use crate::params::{Finding, Severity};
use crate::recording::Recorded;
use crate::track::{Place, Surface};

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

fn assert_alike(ours: &Surface, theirs: &Surface) {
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
    assert_eq!(ours.layout().names, games.layout().names, "{name}");
}

#[test]
#[ignore = "needs TORCS"]
fn every_track_of_torcs_agrees_with_its_recording() {
    for recorded in fixtures::tracks() {
        let (track, findings) = read(&installed_file(recorded.name()), &[TORCS_DATA.into()]);
        let is_built_wrong =
            |it: &&Finding| ["the loop", "pit"].iter().any(|word| it.problem.cause.contains(word));
        assert_eq!(findings.iter().find(is_built_wrong), None);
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

fn odd(name: &str) -> String {
    std::fs::read_to_string(fixtures::data(&format!("odd/{name}.xml"))).unwrap()
}

/// One of the odd tracks, with the first of each text replaced.
fn edited(name: &str, edits: &[(&str, &str)]) -> (Result<Track, Problem>, Vec<Finding>) {
    let xml = edits.iter().fold(odd(name), |xml, (old, new)| {
        assert!(xml.contains(old), "no {old}");
        xml.replacen(old, new, 1)
    });
    let inspector = Inspector::default();
    let document = Document::parse(xml.as_bytes(), Path::new("track.xml"));
    let imported = document.and_then(|it| import(it, false, &inspector));
    (imported.map(|imported| imported.track), inspector.into_findings())
}

/// Holds an edited odd track against a game's recording of it, in place as well as in shape.
fn assert_as_recorded(name: &str, edits: &[(&str, &str)], recording: &str) {
    let file = fixtures::data(&format!("odd/recorded/{recording}.json.gz"));
    let recorded = Track::from_recording(&std::fs::read(&file).unwrap(), &file).unwrap();
    let (track, findings) = edited(name, edits);
    let track = track.unwrap();
    assert_agrees(&track, &recorded);
    assert!(track.segments()[0].start.distance(recorded.segments()[0].start) < 0.05);
    assert_eq!(findings, []);
}

#[test]
fn the_odd_tracks_agree_with_torcs_and_have_no_flaws() {
    for name in ["dirt", "hairpins", "hilly", "narrow"] {
        assert_as_recorded(name, &[], name);
    }
}

#[test]
fn version_5_agrees_with_speed_dreams() {
    let placed = r#"<section name="Main Track">
        <attnum name="original bearing" unit="deg" val="30"/> <attnum name="minimum Y" val="100"/>
        <attnum name="start X" val="500"/> <attnum name="start Y" val="700"/>"#;
    let edits = [
        (r#""version" val="4""#, r#""version" val="5""#),
        (r#"<section name="Main Track">"#, placed),
        (r#"<section name="Pits">"#, r#"<section name="Pits"><attnum name="max pits" val="4"/>"#),
    ];
    assert_as_recorded("hilly", &edits, "hilly-5");
}

#[test]
fn what_the_games_would_misread_is_a_warning_and_an_open_loop_an_error() {
    for (old, new, cause) in [
        (r#"val="70""#, r#"val="80""#, "the loop does not close: it ends 10.00 m beyond the start"),
        (
            r#"val="kerb""#,
            r#"val="krb""#,
            "\"krb\" is unknown, and gets a friction of 0.8; did you mean \"kerb\"",
        ),
        (r#""z end""#, r#""Z End""#, "ignore \"Z End\"; did you mean \"z end\""),
        (r#""Left Side""#, r#""Left Side ""#, "did you mean \"Left Side\""),
        (r#"val="tangent""#, r#"val="Tangent""#, "is none of \"level\", \"tangent\""),
        (r#""z end" unit="m""#, r#""z end" unit="deg""#, "is given in \"deg\""),
        (r#"<attnum name="z end""#, r#"<attstr name="z end""#, "unless it is an <attnum>"),
        (r#"val="pit exit""#, r#"val="pit exti""#, "no segment; did you mean \"pit exit\""),
        (r#"val="pit entry""#, r#"val="start""#, "not in driving order"),
        (r#"val="plan""#, r#"val="wall""#, "no opening between the last box and the exit"),
    ] {
        let (track, findings) = edited("hilly", &[(old, new)]);
        let severity = if cause.contains("loop") { Severity::Error } else { Severity::Warning };
        let is_it = |it: &Finding| it.severity == severity && it.problem.cause.contains(cause);
        assert!(track.is_ok() && findings.iter().any(is_it), "{new}: {findings:#?}");
    }
}

#[test]
fn what_makes_no_track_is_refused_at_its_line() {
    let lg = r#"<attnum name="lg" unit="m" val="120"/>"#;
    for (old, new, cause) in [
        (r#"val="120""#, r#"val="120,5""#, "read as 120; write a decimal point"),
        (r#"val="120""#, r#"val="nan""#, "read as NaN"),
        (r#"val="120""#, r#"val="1e9""#, "the limit of 100000 segments"),
        (lg, "", "has no \"lg\""),
        (r#"val="str""#, r#"val="STR""#, "none of \"str\""),
        (r#""arc" unit="deg""#, r#""arc""#, "is unit=\"deg\" missing?"),
        (r#""radius" unit="m" val="30""#, r#""radius" val="0""#, "not above 0"),
        (r#"name="link""#, r#"name="first""#, "second section \"first\""),
        (r#""version" val="4""#, r#""version" val="6""#, "format version 6"),
    ] {
        let problem = edited("narrow", &[(old, new)]).0.unwrap_err();
        let edited_line =
            odd("narrow").lines().position(|line| line.contains(old)).unwrap() as u32 + 1;
        // A fault of a whole segment is told at the segment's first line.
        let is_there = (edited_line - 3..=edited_line).contains(&problem.line.unwrap());
        assert!(problem.cause.contains(cause) && is_there, "{new}: {problem}");
    }
}

#[test]
fn built_in_figures_stand_in_for_missing_surfaces_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let xml = odd("narrow")
        .replace("<params", "<!DOCTYPE params [<!ENTITY all SYSTEM 'surfaces.xml'>]><params")
        .replace(r#"<section name="Surfaces">"#, r#"<section name="Surfaces">&all;"#)
        .replace(r#"val="tarmac""#, r#"val="asphalt2""#);
    let file = folder.path().join("track.xml");
    std::fs::write(&file, xml).unwrap();
    let (track, findings) = read(&file, &[]);
    assert_eq!(track.unwrap().surface(0).friction, 1.25);
    assert!(matches!(&findings[..], [it] if it.problem.cause.contains("built-in figures")));
}

mod speed_dreams {
    use super::*;

    #[test]
    #[ignore = "needs Speed Dreams"]
    fn its_track_agrees_with_its_recording() {
        let prefix = std::env::var_os("UNSTUCK_SPEED_DREAMS").expect("UNSTUCK_SPEED_DREAMS is set");
        let data = [Path::new(&prefix).join("share/games/speed-dreams-2")];
        let file = fixtures::data("speed-dreams/tracks/espie.json.gz");
        let recorded = Track::from_recording(&std::fs::read(&file).unwrap(), &file).unwrap();
        let document =
            Document::read_with_data(&data[0].join("tracks/circuit/espie/espie.xml"), &data);
        assert_agrees(
            &import(document.unwrap(), true, &Inspector::default()).unwrap().track,
            &recorded,
        );
    }
}

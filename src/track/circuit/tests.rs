use std::f64::consts::TAU;
use std::path::Path;

use glam::{DVec2, Vec2};

use super::*;
use crate::geometry::{Side, wrap_angle};
use crate::track::{Place, Track};

const HEADER: &str = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n";

/// So many points of a closed curve, which is given for angles round a full circle.
fn points(count: u32, curve: impl Fn(f64) -> DVec2) -> Vec<DVec2> {
    (0..count).map(|index| curve(TAU * f64::from(index) / f64::from(count))).collect()
}

/// It turns both ways, with radii from 25 m up.
fn clover() -> Vec<DVec2> {
    points(500, |angle| (250.0 + 110.0 * (3.0 * angle).cos()) * DVec2::from_angle(angle))
}

fn csv(points: &[DVec2], widths: impl Fn(usize) -> [f64; 2]) -> String {
    let row = |(index, point): (usize, &DVec2)| {
        let [right, left] = widths(index);
        format!("{:.4},{:.4},{right:.3},{left:.3}\n", point.x, point.y)
    };
    HEADER.to_owned() + &points.iter().enumerate().map(row).collect::<String>()
}

fn read(text: &str, remedies: Remedies) -> Result<Circuit, String> {
    from_centre_line(text.as_bytes(), Path::new("a.csv"), remedies).map_err(|it| it.to_string())
}

fn circuit(text: &str) -> Circuit {
    read(text, Remedies::default()).unwrap()
}

fn places(track: &Track, points: &[DVec2]) -> Vec<Place> {
    let mut place = Place::default();
    let next = |point: &DVec2| {
        place = track.locate(point.as_vec2(), place.segment);
        place
    };
    points.iter().map(next).collect()
}

fn assert_joins_up(track: &Track) {
    let segments = track.segments();
    for (segment, (each, next)) in segments.iter().zip(segments.iter().cycle().skip(1)).enumerate()
    {
        let end = track.pose(Place { segment, along: each.length, offset: 0.0 });
        assert!(end.position.distance(next.start) < 2e-3, "{}: {segment}", track.name());
        assert!(wrap_angle(end.heading - next.heading).abs() < 1e-4, "{}: {segment}", track.name());
    }
}

/// No wall stands on ground that belongs to another part of the track.
fn assert_keeps_apart(track: &Track) {
    for metres in (0..track.length() as u32).step_by(10) {
        for side in Side::BOTH {
            let place = track.place(metres as f32, 0.0);
            let reach = track.to_barrier(place, side);
            let wall = track.pose(Place { offset: side.sign() * reach, ..place }).position;
            let nearest =
                track.segments().iter().map(|it| it.start.distance(wall)).fold(reach, f32::min);
            assert!(nearest > reach - 0.01, "{}: {metres} m, {side:?}", track.name());
        }
    }
}

#[test]
fn the_road_closes_and_keeps_to_the_points_and_their_widths() {
    let widths = |index: usize| [5.0 + (index as f64 * TAU / 250.0).sin(), 5.5];
    let Circuit { track, remarks } = circuit(&csv(&clover(), widths));
    assert_eq!(remarks, []);
    assert_joins_up(&track);
    for (index, place) in places(&track, &clover()).into_iter().enumerate() {
        assert!(place.offset.abs() < 0.3, "{index}: {place:?}");
        for side in Side::BOTH {
            let friction = |beyond: f32| {
                let offset = side.sign() * (widths(index)[side as usize] as f32 + beyond);
                track.ground(Place { offset, ..place }).surface.friction
            };
            assert_eq!([friction(-0.1), friction(0.1)], [1.2, 0.4], "{index}, {side:?}");
        }
    }
}

#[test]
fn run_offs_and_then_the_road_shrink_where_it_comes_near_itself() {
    let waisted = |waist_m: f64| {
        let half = |angle: f64| 0.5 * waist_m + 150.0 * angle.cos().powi(2);
        let line = points(400, |angle| DVec2::new(300.0 * angle.cos(), half(angle) * angle.sin()));
        let circuit = circuit(&csv(&line, |_| [6.0; 2]));
        assert_keeps_apart(&circuit.track);
        let place = places(&circuit.track, &line)[100];
        let walls = Side::BOTH.map(|side| circuit.track.to_barrier(place, side));
        (Vec2::from(walls), circuit.track.segment(place).half_width(), circuit.remarks.len())
    };
    let (walls, half_width, remarks) = waisted(18.0);
    assert!(walls.abs_diff_eq(Vec2::new(14.0, 8.5), 0.2), "{walls}");
    assert_eq!((half_width, remarks), (6.0, 0));
    let (walls, half_width, remarks) = waisted(10.0);
    assert!(walls.y < 5.0 && half_width < walls.y && remarks == 1, "{walls}");
}

#[test]
fn a_figure_of_eight_gets_a_bridge() {
    let line = points(400, |angle| DVec2::new(300.0 * angle.cos(), 120.0 * (2.0 * angle).sin()));
    let Circuit { track, remarks } = circuit(&csv(&line, |_| [6.0; 2]));
    let [lower, upper] = [100, 300].map(|index| places(&track, &line)[index]);
    assert!(track.ground(upper).level - track.ground(lower).level > 4.5);
    assert_eq!(track.to_barrier(lower, Side::Left), 14.0);
    assert!(remarks[0].cause.contains("bridge"), "{remarks:?}");
}

#[test]
fn a_line_near_the_edge_gives_way_to_the_middle_of_the_road() {
    let line = points(200, |angle| 100.0 * DVec2::from_angle(angle));
    let Circuit { track, remarks } = circuit(&csv(&line, |_| [11.0, 1.0]));
    assert!((f64::from(track.length()) - TAU * 105.0).abs() < 0.5 && remarks.len() == 1);
    assert_eq!(track.segments()[0].half_width(), 6.0);
}

#[test]
fn a_file_gives_the_same_track_however_it_is_saved() {
    let plain = csv(&clover(), |_| [5.0, 6.0]);
    let rows = plain.strip_prefix(HEADER).unwrap();
    let (first, expected) = (rows.lines().next().unwrap(), circuit(&plain).track);
    for text in [
        rows.to_owned(),
        format!("# a title, with a comma\n{rows}"),
        format!("# surveyed in May\n{}", plain.replace(',', ", ")),
        plain.replace("# ", "").to_uppercase(),
        format!("\u{feff}{}", plain.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        rows.replace(',', ";").replace('.', ","),
        format!("{HEADER}{first}\n{rows}{first}\n\n"),
    ] {
        assert!(circuit(&text).track == expected, "{text:.100}");
    }
}

#[test]
fn a_file_that_is_no_circuit_is_told_its_remedy() {
    let (line, usual) = (clover(), Remedies::default());
    let small: Vec<_> = line.iter().map(|it| 0.1 * *it).collect();
    let bare: String = line.iter().map(|it| format!("{},{}\n", it.x, it.y)).collect();
    for (text, message, remedies) in [
        (csv(&small, |_| [0.6; 2]), "--scale 10`", Remedies { scale: Some(10.0), ..usual }),
        (
            format!("# x_m,y_m\n{bare}"),
            "a.csv:2: it has no widths",
            Remedies { width: Some(12.0), ..usual },
        ),
        (
            csv(&line[..480], |_| [6.0; 2]),
            "a.csv:481: the loop does not close",
            Remedies { close: true, ..usual },
        ),
    ] {
        let refusal = read(&text, usual).unwrap_err();
        assert!(refusal.contains(message), "{refusal}");
        let track = read(&text, remedies).unwrap().track;
        assert_joins_up(&track);
        assert_eq!(track.segments()[100].half_width(), 6.0);
    }
}

#[test]
fn a_broken_file_is_refused_at_its_line() {
    let line = clover();
    let there_and_back = points(100, |angle| DVec2::X * 200.0 * angle.cos());
    for (text, message) in [
        (String::new(), "it has no column \"x_m\""),
        (HEADER.to_owned(), "it has 0 points"),
        (csv(&[DVec2::ONE; 20], |_| [6.0; 2]), "must be in metres"),
        (csv(&line, |at| [if at == 7 { -6.0 } else { 6.0 }; 2]), "a.csv:9: a width is below 0"),
        (csv(&line, |at| [if at == 7 { 0.5 } else { 6.0 }; 2]), "a.csv:9: the road is 1.00 m wide"),
        (csv(&line, |at| [if at == 7 { f64::NAN } else { 6.0 }; 2]), "a.csv:9: \"w_tr_right_m\""),
        (csv(&there_and_back, |_| [6.0; 2]), "runs into itself"),
        (csv(&[line.clone(), line.clone()].concat(), |_| [6.0; 2]), "must be one lap"),
    ] {
        let refusal = read(&text, Remedies::default()).map(drop).unwrap_err();
        assert!(refusal.contains(message), "{refusal}, not {message}");
    }
}

#[test]
fn a_file_from_numpy_or_pandas_gives_the_same_track() {
    let plain = csv(&clover(), |_| [5.0, 6.0]);
    let (rows, expected) = (plain.strip_prefix(HEADER).unwrap(), circuit(&plain).track);
    let indexed: String =
        rows.lines().enumerate().map(|(at, row)| format!("{at},{row}\n")).collect();
    for text in [
        format!("0,1,2,3\n{rows}"),
        format!(",0,1,2,3\n{indexed}"),
        format!(",x_m,y_m,w_tr_right_m,w_tr_left_m\n{indexed}"),
        format!("X,Y,w_tr_right,w_tr_left\n{rows}"),
        plain.replace(',', " "),
        rows.replace(',', "   "),
        format!("0 1 2 3\n{}", rows.replace(',', " ")),
        HEADER.to_owned() + &rows.replace(',', " "),
        HEADER.replace(',', " ") + rows,
        format!("# x and y are in metres\n{rows}"),
    ] {
        assert!(circuit(&text).track == expected, "{text:.100}");
    }
}

#[test]
fn another_form_of_circuit_is_named() {
    let rows = |row: fn(DVec2) -> String| clover().into_iter().map(row).collect::<String>();
    let degrees = rows(|it| format!("{},{}\n", 45.0 + it.y / 111e3, 9.0 + it.x / 79e3));
    let edges = rows(|it| format!("{},{},{},{}\n", it.x, it.y, 1.04 * it.x, 1.04 * it.y));
    for (text, form) in [
        (r#"{"type": "LineString", "coordinates": [[9.1, 45.2]]}"#.to_owned(), "GeoJSON"),
        ("<?xml version='1.0'?>\n<gpx version='1.1'/>".to_owned(), "GPX"),
        (format!("Lat,Lon\n{degrees}"), "degrees of latitude"),
        (format!("x,y\n{degrees}"), "degrees of latitude"),
        (degrees, "degrees of latitude"),
        (format!("left_x,left_y,right_x,right_y\n{edges}"), "left and right edges"),
        (format!("# My track\neast,north,a,b\n{edges}"), r#"are "east", "north", "a", "b", and"#),
        (edges, "left and right edges"),
    ] {
        let refusal = read(&text, Remedies::default()).map(drop).unwrap_err();
        assert!(refusal.contains(form) && refusal.contains("x_m, y_m, w_tr_right_m"), "{refusal}");
    }
    let array = from_centre_line(b"\x93NUMPY\x01\0v\0{", Path::new("a.npy"), Remedies::default());
    assert!(array.unwrap_err().cause.contains("NumPy array"));
}

#[test]
fn a_width_that_reaches_past_a_corners_centre_is_trimmed() {
    let (line, radius_m) = (points(100, |angle| 25.0 * DVec2::from_angle(angle)), 25.0);
    let widths = |index| if (40..42).contains(&index) { [5.0, 35.0] } else { [5.0; 2] };
    let Circuit { track, remarks } = circuit(&csv(&line, widths));
    assert!((f64::from(track.length()) - TAU * radius_m).abs() < 0.5);
    assert_eq!(remarks.len(), 1, "{remarks:?}");
    assert!(remarks[0].cause.contains("inner side is trimmed"), "{remarks:?}");
}

#[test]
fn a_line_that_overruns_its_start_is_cut_there() {
    let (line, widths) = (clover(), |_| [6.0; 2]);
    let expected = circuit(&csv(&line, widths)).track;
    for overrun in [2, 20, 200] {
        let Circuit { track, remarks } = circuit(&csv(&[&line, &line[..overrun]].concat(), widths));
        assert!(track == expected, "{overrun}");
        assert!(remarks[0].to_string().starts_with("a.csv:502: the line runs on"), "{remarks:?}");
    }
}

#[test]
fn a_model_circuit_with_a_broad_road_is_told_a_width_too() {
    let small: Vec<_> = clover().iter().map(|it| 0.1 * *it).collect();
    let refusal = read(&csv(&small, |_| [1.1; 2]), Remedies::default()).unwrap_err();
    assert!(refusal.contains("--scale 10 --width 12`"), "{refusal}");
}

#[test]
fn a_random_circuit_keeps_its_course_at_another_width() {
    let wide = random_with_width(3, 20.0).unwrap().track;
    assert_eq!((wide.length(), wide.segments()[0].half_width()), (random(3).length(), 10.0));
    assert!(random_with_width(3, 1.0).is_err());
}

#[test]
fn random_circuits_close_keep_apart_and_run_both_ways_round() {
    let tracks: Vec<Track> = (0..20).map(random).collect();
    let mut clockwise = 0;
    for track in &tracks {
        assert_joins_up(track);
        assert_keeps_apart(track);
        let turn: f32 = track.segments().iter().map(|it| it.length * it.curvature).sum();
        assert!((f64::from(turn.abs()) - TAU).abs() < 1e-3);
        clockwise += usize::from(turn < 0.0);
    }
    assert!((4..=16).contains(&clockwise), "{clockwise}");
    assert!(tracks[7] == random(7) && tracks[7].length() != tracks[8].length());
}

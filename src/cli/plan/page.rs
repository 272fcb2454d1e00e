//! The plan as a map, and as a page.

use glam::Vec2;
use serde_json::{Value, json};

use super::corners::Corner;
use super::summary::{Summary, Table};
use crate::cli::page::{BADGES_SCRIPT, CHART_SCRIPT, Page, rounded, table};
use crate::cli::picture::Picture;
use crate::driver::Waypoint;
use crate::params::escape;
use crate::track::{Place, Track};

const MAP_PX: f32 = 700.0;

/// The line coloured by speed, with each corner's number outside its slowest point.
pub fn map(track: &Track, line: &[Waypoint], summary: &Summary) -> Picture {
    let mut picture = unnumbered_map(track, line, summary);
    for corner in &summary.corners {
        let (edge, outwards) = outside_of(track, corner);
        picture.badge(edge, outwards, corner.number);
    }
    picture
}

fn unnumbered_map(track: &Track, line: &[Waypoint], summary: &Summary) -> Picture {
    let mut picture = Picture::sized(track, &summary.title(), MAP_PX);
    let lap = line.iter().chain(line.first()).map(|it| (it.position, it.planned.speed));
    picture.trail(&lap.collect::<Vec<_>>());
    picture
}

/// The road's outer edge at a corner's slowest point, and the way out from there.
fn outside_of(track: &Track, corner: &Corner) -> (Vec2, Vec2) {
    let middle = track.place(corner.slowing.slowest_m as f32, 0.0);
    let offset = -corner.direction.sign() * track.segment(middle).half_width();
    let [middle, edge] = [middle, Place { offset, ..middle }].map(|it| track.pose(it).position);
    (edge, edge - middle)
}

pub fn html(track: &Track, line: &[Waypoint], summary: &Summary) -> String {
    // The page's script numbers the corners, at a size that suits the screen.
    let map = unnumbered_map(track, line, summary);
    let to_html = |id, Table { headings, rows }| {
        table(id, headings, rows.iter().map(|row| row.iter().map(|it| escape(it)).collect()))
    };
    let body = format!(
        include_str!("body.html"),
        sentences = summary.sentences().join(" "),
        map = map.to_svg(),
        stops = summary.stop_table().map(|it| to_html("stops", it)).unwrap_or_default(),
        corners = to_html("corners", summary.corner_table()),
        setup = to_html("setup", summary.setup_table()),
    );
    let station = |it: &Waypoint| {
        json!({
            "pixel": map.pixel(it.position).to_array().map(|px| rounded(px, 1)),
            "km_h": rounded(3.6 * it.planned.speed, 1),
            "modelled_km_h": rounded(3.6 * it.modelled.speed, 1),
            "offset": rounded(it.offset, 2),
            "gear": it.gear,
            "reason": it.planned.reason.name(),
        })
    };
    let mut stations: Value = line.iter().map(station).collect();
    // At its slowest the car may be gaining speed again, having been held back just before.
    for (_, slowing) in summary.slowings() {
        stations[slowing.station]["reason"] = slowing.limited_by.into();
    }
    let corner = |corner: &Corner| {
        let (edge, outwards) = outside_of(track, corner);
        json!({
            "number": corner.number,
            "from": corner.from_m,
            "to": corner.to_m,
            "slowest": corner.slowing.station,
            "tip": map.pixel(edge),
            "away": map.pixel(edge + outwards) - map.pixel(edge),
        })
    };
    let data = json!({
        "length": track.length(),
        "names": track.named_distances().collect::<Vec<_>>(),
        "stations": stations,
        "corners": summary.corners.iter().map(corner).collect::<Value>(),
        "slowest": summary.slowings().iter().map(|(_, it)| it.station).collect::<Value>(),
    });
    let style = include_str!("page.css");
    let scripts = &[CHART_SCRIPT, BADGES_SCRIPT, include_str!("page.js")];
    Page { title: &summary.title(), style, body: &body, data, scripts }.to_html()
}

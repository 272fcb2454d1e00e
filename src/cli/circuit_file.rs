//! A circuit as a track's XML file, in version 4, which both games read alike.
//!
//! The games have one width for the whole road. It is the circuit's least, and what the circuit has
//! more becomes a paved border, so that the ground and the walls stay where they were.

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::{Result, anyhow};
use glam::{Mat2, Vec2};

use crate::geometry::{Side, wrap_angle};
use crate::params::xml::Section;
use crate::params::{Document, Inspector};
use crate::track::{self, Place, Segment, Surface, Track};

/// The games cut a longer segment into steps of about this length, which their robots count on.
const STEP_M: f32 = 5.0;
/// Segments whose borders and walls differ by less are written as one.
const SAME_WIDTH_M: f32 = 1e-3;
/// A shorter straight is not stretched to close the loop.
const SHORTEST_SLACK_M: f32 = 1.0;

/// One segment of the file.
#[derive(Clone, Copy)]
struct Stretch {
    length: f32,
    curvature: f32,
    /// Where the file has it start.
    heading: f32,
    /// At its start and end, like `walls`.
    height: [f32; 2],
    /// Right, then left: from the centre line to the grass, and to the wall.
    paved: [f32; 2],
    walls: [[f32; 2]; 2],
}

/// The road's least and greatest width.
pub fn widths(track: &Track) -> [f32; 2] {
    let all = || track.segments().iter().map(|it| 2.0 * it.half_width());
    [all().fold(f32::INFINITY, f32::min), all().fold(0.0, f32::max)]
}

/// `name` is the file's, without its ending: the games' trackgen names the 3D model after that.
pub fn write(track: &Track, name: &str) -> Result<Vec<u8>> {
    let mut stretches = stretches(track);
    // The games add up the segments in `f32`, and so does the import.
    let document = Document::parse(&file(track, name, &stretches), Path::new(name)).map_err(|it| {
        anyhow!(
            "{} needs {} segments, which is too many for an XML file ({}); smooth its points and \
             widths, or write a recording with `unstuck convert --out FILE.json.gz`",
            track.name(),
            stretches.len(),
            it.cause
        )
    })?;
    let built = track::import(document, false, &Inspector::default())?.track;
    close(&mut stretches, gap(&built));
    Ok(file(track, name, &stretches))
}

fn stretches(track: &Track) -> Vec<Stretch> {
    let (mut all, first_heading) = (Vec::<Stretch>::new(), track.segments()[0].heading);
    for (segment, each) in track.segments().iter().enumerate() {
        let ends = [0.0, each.length].map(|along| Place { segment, along, offset: 0.0 });
        let next = Stretch {
            length: each.length,
            curvature: each.curvature,
            heading: wrap_angle(each.heading - first_heading),
            height: each.road.height,
            paved: Side::BOTH.map(|side| paved(each, side)),
            walls: Side::BOTH.map(|side| ends.map(|end| track.to_barrier(end, side))),
        };
        match all.last_mut() {
            Some(last) if last.goes_on_as(&next) => last.length += next.length,
            _ => all.push(next),
        }
    }
    all
}

fn paved(segment: &Segment, side: Side) -> f32 {
    let borders = segment.verge(side).strips.iter().filter(|it| it.surface == segment.road.surface);
    segment.half_width() + borders.map(|it| it.width[0]).sum::<f32>()
}

impl Stretch {
    fn goes_on_as(&self, next: &Stretch) -> bool {
        let is_even = |side: usize| {
            let walls = [self.walls[side][1], next.walls[side][1]];
            (self.paved[side] - next.paved[side]).abs() < SAME_WIDTH_M
                && walls.iter().all(|it| (it - self.walls[side][0]).abs() < SAME_WIDTH_M)
        };
        let is_level = [self.height[1], next.height[1]] == [self.height[0]; 2];
        self.curvature == next.curvature && is_level && is_even(0) && is_even(1)
    }

    fn is_slack(&self) -> bool {
        self.curvature == 0.0 && self.length >= SHORTEST_SLACK_M
    }

    fn section(&self, number: usize, width: f32) -> Section {
        let section = Section::new(format!("segment {number}"));
        let mut section = if self.curvature == 0.0 {
            section.text("type", "str").quantity("lg", self.length, "m")
        } else {
            section
                .text("type", if self.curvature > 0.0 { "lft" } else { "rgt" })
                .quantity("radius", self.curvature.abs().recip(), "m")
                .quantity("arc", (self.length * self.curvature).abs().to_degrees(), "deg")
        };
        if self.height != [0.0; 2] {
            section = section
                .text("profil", "linear")
                .quantity("z start", self.height[0], "m")
                .quantity("z end", self.height[1], "m");
        }
        for (index, side) in ["Right", "Left"].into_iter().enumerate() {
            let [start, end] = self.walls[index].map(|wall| to_mm(wall - self.paved[index]));
            let border = to_mm(self.paved[index] - 0.5 * width);
            let run_off = Section::new(format!("{side} Side"));
            section = section
                .with(Section::new(format!("{side} Border")).quantity("width", border, "m"))
                .with(run_off.quantity("start width", start, "m").quantity("end width", end, "m"));
        }
        section
    }
}

/// From a track's end to its start.
fn gap(track: &Track) -> Vec2 {
    let segment = track.segments().len() - 1;
    let end = Place { segment, along: track.segments()[segment].length, offset: 0.0 };
    track.segments()[0].start - track.pose(end).position
}

/// Stretches the straights, as little as will do, to take back what rounding has opened.
fn close(stretches: &mut [Stretch], gap: Vec2) {
    // Starting from the identity keeps parallel straights from being asked for a move across them.
    let slack = stretches.iter().filter(|it| it.is_slack());
    let give = slack.fold(Mat2::IDENTITY, |sum, it| {
        let ahead = Vec2::from_angle(it.heading);
        sum + it.length * Mat2::from_cols(ahead.x * ahead, ahead.y * ahead)
    });
    let strain = give.inverse() * gap;
    for stretch in stretches.iter_mut().filter(|it| it.is_slack()) {
        stretch.length *= 1.0 + strain.dot(Vec2::from_angle(stretch.heading));
    }
}

fn file(track: &Track, name: &str, stretches: &[Stretch]) -> Vec<u8> {
    let (first, [width, _]) = (&track.segments()[0], widths(track));
    let header = Section::new("Header")
        .text("name", track.name())
        .text("category", "road")
        .number("version", 4)
        .text("description", "Converted by unstuck");
    let road = &track.surface(first.road.surface).name;
    let mut main = Section::new("Main Track")
        .quantity("width", width, "m")
        .quantity("profil steps length", STEP_M, "m")
        .text("surface", road);
    for (verge, side) in first.verges.iter().zip(["Right", "Left"]) {
        let part = |part: &str, surface: u16| {
            Section::new(format!("{side} {part}")).text("surface", &track.surface(surface).name)
        };
        main = main
            .with(part("Border", first.road.surface).text("style", "plan"))
            .with_all(verge.strips.last().map(|run_off| part("Side", run_off.surface)))
            .with(part("Barrier", verge.barrier));
    }
    let segments = stretches.iter().zip(1..).map(|(it, number)| it.section(number, width));
    Section::new(name)
        .with(Section::new("Surfaces").with_all(track.layout().surfaces.iter().map(surface)))
        .with(header)
        .with(Section::new("Graphic").text("3d description", &format!("{name}.ac")))
        .with(main.with(Section::new("Track Segments").with_all(segments)))
        .into_file("1.0")
}

fn surface(surface: &Surface) -> Section {
    Section::new(&surface.name)
        .number("friction", surface.friction)
        .number("rolling resistance", surface.rolling_resistance)
        .quantity("roughness", 2.0 * surface.roughness, "m")
        .quantity("roughness wavelength", TAU / surface.wavenumber, "m")
        .number("dammage", surface.damage)
        .number("rebound", surface.rebound)
}

fn to_mm(metres: f32) -> f32 {
    (1e3 * metres).round() / 1e3
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::track::circuit::{self, Remedies};

    /// Of 6 km, with a bridge and a width that changes on one side.
    fn figure_of_eight() -> Track {
        let row = |index: u32| {
            let angle = TAU * index as f32 / 1000.0;
            let (x, y) = (1200.0 * angle.cos(), 400.0 * (2.0 * angle).sin());
            format!("{x},{y},{},5\n", 6.0 + 2.0 * (5.0 * angle).sin())
        };
        let rows: String = (0..1000).map(row).collect();
        let read = circuit::from_centre_line(rows.as_bytes(), "8".as_ref(), Remedies::default());
        read.unwrap().track
    }

    #[test]
    fn either_game_builds_a_closed_loop_with_the_circuits_ground_and_walls() {
        for (track, is_speed_dreams) in
            [(figure_of_eight(), false), (figure_of_eight(), true), (circuit::random(4), true)]
        {
            let document = Document::parse(&write(&track, "a").unwrap(), "a.xml".as_ref()).unwrap();
            let inspector = Inspector::default();
            let built = track::import(document, is_speed_dreams, &inspector).unwrap().track;
            assert!(inspector.into_findings().is_empty());
            assert!(gap(&built).length() < 0.01, "{}", gap(&built));
            let starts = [&track, &built].map(|it| it.pose(Place::default()));
            let mut twin = Place::default();
            for metres in (2..track.length() as u32).step_by(7) {
                let place = track.place(metres as f32, 0.0);
                let point = starts[1].to_world(starts[0].to_local(track.pose(place).position));
                twin = built.locate(point, twin.segment);
                assert!(twin.offset.abs() < 0.1, "{metres} m: {twin:?}");
                for side in Side::BOTH {
                    let apart = track.to_barrier(place, side) - built.to_barrier(twin, side);
                    assert!(apart.abs() < 0.02, "{metres} m: {apart}");
                    for beyond in [-0.2, 0.2] {
                        let offset = side.sign() * (paved(track.segment(place), side) + beyond);
                        let ours = track.ground(Place { offset, ..place });
                        let theirs = built.ground(Place { offset, ..twin });
                        assert_eq!(ours.surface, theirs.surface, "{metres} m");
                        assert!((ours.level - theirs.level).abs() < 0.01, "{metres} m");
                    }
                }
            }
        }
    }
}

//! The track as far as telemetry shows it: each tick tells of the road and walls beside the car.

use std::collections::BTreeMap;

use glam::Vec2;

use super::lap::STEPS;
use super::subject::Subject;
use crate::cli::picture::Picture;
use crate::cli::picture::ground::{ROAD, VERGE, WALL};
use crate::geometry::{Pose, Side};
use crate::telemetry::Tick;

const MAP_PX: f32 = 600.0;
/// Ticks further apart along the track have unknown ground between them.
const LONGEST_GAP_M: f32 = 25.0;
/// A tick tells of the road this far before and behind it.
const NEAR_M: f32 = 3.0;

/// One tick for each half metre of track that a car has passed.
pub struct Survey<'a> {
    pub ticks: Vec<&'a Tick>,
    /// The centre line at each step of a lap, where the car has been.
    pub road: Vec<Option<Pose>>,
}

impl<'a> Survey<'a> {
    pub fn new(subject: &'a Subject) -> Survey<'a> {
        let ticks = subject.run.ticks.iter().map(|tick| ((2.0 * tick.distance) as i32, tick));
        let ticks: Vec<&Tick> = ticks.collect::<BTreeMap<_, _>>().into_values().collect();
        let road_at = |step: usize| {
            let distance = subject.run.lap_length * step as f32 / STEPS as f32;
            let next = ticks.partition_point(|tick| tick.distance < distance - NEAR_M);
            let near = ticks[next..].iter().map(|tick| (tick.road, distance - tick.distance));
            let (road, ahead) = near
                .take_while(|&(_, ahead)| ahead > -NEAR_M)
                .min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
            Some(Pose { position: road.to_world(Vec2::X * ahead), ..road })
        };
        Survey { road: (0..=STEPS).map(road_at).collect(), ticks }
    }

    /// The one that shows the most of the track.
    pub fn widest(surveys: &'a [Survey]) -> &'a Survey<'a> {
        let widest = surveys.iter().max_by_key(|it| it.road.iter().flatten().count());
        widest.expect("a report is of at least one run")
    }

    /// How far apart two surveys' roads come, when they are laid together where they first meet.
    pub fn distance_from(&self, other: &Survey) -> f32 {
        let pairs = self.road.iter().zip(&other.road).filter_map(|(own, other)| own.zip(*other));
        let shifts: Vec<Vec2> = pairs.map(|(own, other)| own.position - other.position).collect();
        shifts.iter().map(|shift| shift.distance(shifts[0])).fold(0.0, f32::max)
    }

    /// The ground within the given points.
    pub fn picture(&self, points: Vec<Vec2>, title: &str, size_px: f32) -> Picture {
        let mut picture = Picture::blank(points, title, size_px);
        let is_near =
            |a: &&Tick, b: &&Tick| a.road.position.distance(b.road.position) < LONGEST_GAP_M;
        for stretch in self.ticks.chunk_by(is_near) {
            // Short pieces, so that a close-up need not hold those out of its sight.
            const PIECE: usize = 40;
            for start in (0..stretch.len()).step_by(PIECE) {
                draw(&mut picture, &stretch[start..stretch.len().min(start + PIECE + 1)]);
            }
        }
        if let Some((last, first)) =
            self.ticks.last().zip(self.ticks.first()).filter(|(a, b)| is_near(a, b))
        {
            draw(&mut picture, &[last, first]);
            picture.line(Side::BOTH.map(|side| edge(first, 0, side)), "#fff", 3.0);
        }
        picture
    }

    /// The whole track.
    pub fn whole(&self, title: &str) -> Picture {
        let barriers =
            self.ticks.iter().flat_map(|tick| Side::BOTH.map(|side| edge(tick, 2, side)));
        self.picture(barriers.collect(), title, MAP_PX)
    }
}

fn draw(picture: &mut Picture, ticks: &[&Tick]) {
    let line = |reach, side| ticks.iter().map(move |tick| edge(tick, reach, side));
    for (reach, colour) in [(2, VERGE), (0, ROAD)] {
        picture.area(line(reach, Side::Right).chain(line(reach, Side::Left).rev()), colour);
    }
    for side in Side::BOTH {
        picture.line(line(2, side), WALL, 1.0);
        let has_pit_wall =
            |tick: &Tick| tick.reaches[1][side as usize] < tick.reaches[2][side as usize];
        for wall in ticks
            .chunk_by(|a, b| has_pit_wall(a) == has_pit_wall(b))
            .filter(|it| has_pit_wall(it[0]))
        {
            picture.line(wall.iter().map(|tick| edge(tick, 1, side)), WALL, 1.5);
        }
    }
}

/// `reach` is an index into [`Tick::reaches`].
fn edge(tick: &Tick, reach: usize, side: Side) -> Vec2 {
    tick.road.to_world(Vec2::Y * side.sign() * tick.reaches[reach][side as usize])
}

//! The pit lane, which a file marks out by the names of four segments.

use super::road::Road;
use super::source::{Group, Source};
use crate::geometry::Side;
use crate::params::{Kind, Problem, nearest_name};
use crate::track::{PitBox, Pits, Segment};

const DEFAULT_SPEED_LIMIT: f32 = 25.0;
const DEFAULT_BOX_M: [f32; 2] = [15.0, 5.0];
/// Speed Dreams' `pit style`s in which cars are served: with and without buildings.
const SERVED_STYLES: [f32; 2] = [1.0, 3.0];
const MOST_BOXES: usize = 10_000;

struct Marker<'a> {
    source: &'a Source<'a>,
    road: &'a Road<'a>,
    keys: Group<'a>,
    /// From the start line to the start of each segment, and to the end of the last.
    distances: Vec<f32>,
}

/// None for a track without pits, or with pits that the games cannot use.
pub fn read<'a>(source: &'a Source<'a>, road: &'a Road<'a>) -> Option<Pits> {
    let keys = source.pits();
    let is_served = if source.is_old() {
        keys.choice("type", &["track side", "no pit", "seperate path"]) == Some("track side")
    } else {
        let style = keys.fields.number("pit style", "").filter(|_| source.is_for_speed_dreams);
        style.is_none_or(|style| SERVED_STYLES.contains(&style))
    };
    let is_marked = |key| keys.fields.text(&keys.key(key)).is_some_and(|name| !name.is_empty());
    if !is_served || !["entry", "start", "end", "exit"].into_iter().any(is_marked) {
        return None;
    }
    let mut distances = vec![0.0];
    for segment in &road.segments {
        distances.push(distances[distances.len() - 1] + segment.length);
    }
    let pits = Marker { source, road, keys, distances }.pits();
    pits.map_err(|problem| keys.fields.inspector.warn(problem)).ok()
}

/// A problem with the pits, at the line of one of their keys.
pub fn problem(source: &Source, key: &str, cause: impl std::fmt::Display) -> Problem {
    let keys = source.pits();
    match (keys.fields.attribute(&keys.key(key), Kind::Text), keys.fields.section) {
        (Some(attribute), _) => attribute.problem(cause),
        (None, Some(section)) => section.problem(cause),
        (None, None) => source.problem(cause),
    }
}

impl Marker<'_> {
    fn pits(&self) -> Result<Pits, Problem> {
        let (keys, distances) = (self.keys, &self.distances);
        let (start, end) = (self.first_of("start")?, self.last_of("end")?);
        let is_left = keys.choice("side", &["right", "left"]) == Some("left");
        let mut pits = Pits {
            side: if is_left { Side::Left } else { Side::Right },
            entry: distances[self.first_of("entry")?],
            start: distances[start],
            end: distances[end + 1],
            exit: distances[self.last_of("exit")? + 1],
            speed_limit: keys.fields.number("speed limit", "m/s").unwrap_or(DEFAULT_SPEED_LIMIT),
            box_length: keys.metres("length").unwrap_or(DEFAULT_BOX_M[0]),
            box_width: keys.metres("width").unwrap_or(DEFAULT_BOX_M[1]),
            boxes: Vec::new(),
        };
        let (mut first, mut last, mut most) = (start, end, MOST_BOXES);
        if self.source.is_for_speed_dreams && !self.source.is_old() {
            first = self.first_of("start buildings").unwrap_or(start);
            last = self.last_of("stop buildings").unwrap_or(end);
            most =
                keys.fields.number("max pits", "").map_or(most, |stated| most.min(stated as usize));
        }
        let wrap = if first > last { self.lap() } else { 0.0 };
        let room = wrap + distances[last + 1] - distances[first];
        let count = ((room / pits.box_length + 0.5) as usize).min(most);
        let starts = (0..count).map(|index| distances[first] + index as f32 * pits.box_length);
        pits.boxes = starts.map(|start| self.pit_box(&pits, start)).collect::<Result<_, _>>()?;
        Ok(pits)
    }

    fn lap(&self) -> f32 {
        self.distances[self.road.segments.len()]
    }

    /// A box lies against the barrier, as it is where the box begins.
    fn pit_box(&self, pits: &Pits, start: f32) -> Result<PitBox, Problem> {
        let start = start % self.lap();
        let index = self.distances.partition_point(|&distance| distance <= start).saturating_sub(1);
        let segment = &self.road.segments[index.min(self.road.segments.len() - 1)];
        let reach = reach(segment, pits.side, start - self.distances[index]).ok_or_else(|| {
            let cause = format!("nothing lies beside the road at the pit box at {start:.0} m");
            problem(self.source, "start", cause + ", which crashes the games")
        })?;
        Ok(PitBox {
            distance: (start + 0.5 * pits.box_length) % self.lap(),
            offset: pits.side.sign() * (reach - 0.5 * pits.box_width),
        })
    }

    fn segments_of(&self, key: &str) -> Result<std::ops::Range<usize>, Problem> {
        let spelt = self.keys.key(key);
        let lost =
            |cause: String| problem(self.source, key, format!("the games make no pits: {cause}"));
        let name =
            self.keys.fields.text(&spelt).ok_or_else(|| lost(format!("\"{spelt}\" is missing")))?;
        let stretches = self.road.stretches.iter();
        let named = stretches.clone().find(|stretch| stretch.section.name == name);
        named.map(|stretch| stretch.segments.clone()).ok_or_else(|| {
            let hint = nearest_name(name, stretches.map(|stretch| stretch.section.name.as_str()));
            lost(format!("\"{spelt}\" is \"{name}\", which is no segment{hint}"))
        })
    }

    /// The games seek it backwards, and overshoot at the start line.
    fn first_of(&self, key: &str) -> Result<usize, Problem> {
        let first = self.segments_of(key)?.start;
        Ok(if first == 0 { self.road.segments.len() - 1 } else { first })
    }

    /// In version 3 the games seek it forwards, and overshoot likewise.
    fn last_of(&self, key: &str) -> Result<usize, Problem> {
        let end = self.segments_of(key)?.end;
        Ok(if self.source.is_old() && end == self.road.segments.len() { 0 } else { end - 1 })
    }
}

/// From the centre line to the barrier, as the games reckon it for a box.
fn reach(segment: &Segment, side: Side, along: f32) -> Option<f32> {
    let (outermost, within) = segment.verge(side).strips.split_last()?;
    // On an arc they take the metres for radians.
    let turn = (segment.length * segment.curvature).abs();
    let share = along / if turn == 0.0 { segment.length } else { turn };
    let border: f32 = within.iter().map(|strip| strip.width[0]).sum();
    Some(segment.half_width() + border + outermost.width_at(share))
}

//! Lays the file's segments end to end.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::profile::Profile;
use super::shape::{Pen, Shape};
use super::source::Source;
use super::surfaces::Palette;
use super::verge::{VergePlan, edge_heights};
use crate::geometry::Side;
use crate::params::{Fields, Problem, Section};
use crate::track::validate::{self, MOST_SEGMENTS};
use crate::track::{Segment, Strip, Style, Surface};

/// A segment of the file, and the track's segments that it was cut into.
#[derive(Clone, Debug)]
pub struct Stretch<'a> {
    pub section: &'a Section,
    pub segments: Range<usize>,
}

pub struct Road<'a> {
    pub segments: Vec<Segment>,
    pub surfaces: Vec<Surface>,
    pub stretches: Vec<Stretch<'a>>,
}

struct Builder<'a> {
    source: &'a Source<'a>,
    palette: Palette<'a>,
    pen: Pen,
    profile: Profile,
    surface: u16,
    verges: [VergePlan; 2],
    step_length: f32,
    segments: Vec<Segment>,
    /// The games move the track so that this corner of its bounds lies at the origin.
    least: Vec3,
}

pub fn build<'a>(source: &'a Source<'a>) -> Result<Road<'a>, Problem> {
    let mut builder = Builder::new(source);
    let mut stretches = Vec::new();
    for section in source.main.child(source.list_name()).sections() {
        let first = builder.segments.len();
        builder.add(section)?;
        if builder.segments.len() > first {
            stretches.push(Stretch { section, segments: first..builder.segments.len() });
        }
    }
    if stretches.is_empty() {
        let (version, list) = (source.version, source.list_name());
        return Err(source.problem(format!(
            "it has no segments, which a track of version {version} lists in \"Main Track/{list}\""
        )));
    }
    builder.move_to_origin();
    builder.palette.inspect_defaults(&builder.segments);
    Ok(Road { segments: builder.segments, surfaces: builder.palette.surfaces, stretches })
}

impl<'a> Builder<'a> {
    fn new(source: &'a Source<'a>) -> Builder<'a> {
        let (main, mut palette) = (source.main, Palette::new(source));
        let (start, heading) = if source.version == 5 {
            let start = ["start X", "start Y", "start Z"].map(|key| main.number(key, "m"));
            let heading = main.number("original bearing", "deg").unwrap_or(0.0);
            (Vec3::from(start.map(Option::unwrap_or_default)), heading)
        } else {
            (Vec3::Y * 0.5 * source.width, 0.0)
        };
        Builder {
            source,
            pen: Pen::new(start.truncate(), heading, source.width),
            profile: Profile::level(start.z),
            surface: palette.read(main, "surface").unwrap_or_else(|| palette.number("asphalt")),
            verges: Side::BOTH.map(|side| VergePlan::new(source, side, &mut palette)),
            step_length: main.number("profil steps length", "m").unwrap_or(0.0),
            segments: Vec::new(),
            least: if source.version == 5 { Vec3::INFINITY } else { Vec3::ZERO },
            palette,
        }
    }

    fn add(&mut self, section: &'a Section) -> Result<(), Problem> {
        let (inspector, name) = (self.source.main.inspector, &section.name);
        let fields = inspector.fields(section);
        let Some(shape) = Shape::read(section, fields)? else {
            inspector.warn(section.problem(format!("\"{name}\" has no \"type\", and is skipped")));
            return Ok(());
        };
        self.surface = self.palette.read(fields, "surface").unwrap_or(self.surface);
        self.profile = self.profile.next(fields, shape.length.max(f32::EPSILON), self.source.width);
        for verge in &mut self.verges {
            verge.advance(self.source, fields, &mut self.palette);
        }
        let count = self.step_count(fields, shape.length);
        if count == 0 || shape.length == 0.0 {
            inspector.warn(
                section.problem(format!("\"{name}\" has no length or no steps, and is skipped")),
            );
            return Ok(());
        }
        if count > MOST_SEGMENTS - self.segments.len() {
            return Err(section.problem(format!(
                "with the steps of \"{name}\", there are more than the limit of {MOST_SEGMENTS} segments"
            )));
        }
        self.lay(shape, count).map_err(|cause| section.problem(format!("\"{name}\": {cause}")))
    }

    fn step_count(&self, fields: Fields, length: f32) -> usize {
        let count = fields.number("profil steps", "").map_or(1, |count| count as usize);
        let step_length = fields.number("profil steps length", "m").unwrap_or(self.step_length);
        match count {
            _ if self.profile.is_linear => 1,
            1 if step_length != 0.0 => ((length / step_length) as usize).saturating_add(1),
            _ => count,
        }
    }

    fn lay(&mut self, shape: Shape, count: usize) -> Result<(), String> {
        let width = self.source.width;
        for side in Side::BOTH {
            self.least.z = self.least.z.min(self.profile.height(side, 0.0));
        }
        for (index, step) in shape.steps(count).into_iter().enumerate() {
            let shares = [index, index + 1].map(|end| end as f32 / count as f32);
            let [right, left] =
                Side::BOTH.map(|side| shares.map(|at| self.profile.height(side, at)));
            let road = Strip {
                surface: self.surface,
                width: [width; 2],
                height: right,
                slope: [0, 1].map(|end| (left[end] - right[end]) / width),
                style: Style::Flat,
            };
            let segment = Segment {
                start: self.pen.centre(),
                heading: self.pen.heading,
                length: step.length,
                curvature: step.curvature(),
                verges: self.verges.map(|verge| verge.beside(&road, shares)),
                road,
            };
            validate::segment(&segment, self.palette.surfaces.len())?;
            self.least = self.least.min(least_corner(&segment));
            self.segments.push(segment);
            self.pen.draw(step);
        }
        Ok(())
    }

    fn move_to_origin(&mut self) {
        let mut least = self.least;
        if self.source.version == 5 {
            for (axis, key) in ["minimum X", "minimum Y", "minimum Z"].into_iter().enumerate() {
                least[axis] = self.source.main.number(key, "m").unwrap_or(least[axis]);
            }
        }
        for Segment { start, road, verges, .. } in &mut self.segments {
            *start -= least.truncate();
            for strip in verges.iter_mut().flat_map(|verge| &mut verge.strips).chain([road]) {
                strip.height = strip.height.map(|height| height - least.z);
            }
        }
    }
}

/// The least coordinates of a segment, as the games find them: at its end, and along an arc.
fn least_corner(segment: &Segment) -> Vec3 {
    const POINTS_ON_AN_ARC: usize = 36;
    let is_straight = segment.curvature == 0.0;
    let points = if is_straight { 1 } else { POINTS_ON_AN_ARC };
    let (mut least, mut lowest) = (Vec2::INFINITY, f32::INFINITY);
    for side in Side::BOTH {
        let strips = &segment.verge(side).strips;
        let width =
            |it: &Strip| if is_straight { it.width[1] } else { it.width[0].max(it.width[1]) };
        let reach = segment.half_width() + strips.iter().map(width).sum::<f32>();
        for point in 1..=points {
            let along = segment.length * point as f32 / points as f32;
            let centre = segment.start_pose().advanced(along, segment.curvature);
            least = least.min(centre.to_world(Vec2::Y * side.sign() * reach));
        }
        lowest = strips.iter().map(|strip| edge_heights(strip, side)[1]).fold(lowest, f32::min);
    }
    least.extend(lowest)
}

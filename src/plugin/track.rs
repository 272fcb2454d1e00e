//! Copies the game's track. This comes before any car exists, so it is also a table's first test.

use crate::car::Weather;
use glam::Vec2;

use super::bindings::Layout as Offsets;
use super::handle::Handle;
use super::memory::{Address, Block, Readable};
use crate::geometry::Side;
use crate::track::{
    Grid, Layout, PitBox, Pits, Segment, SegmentName, Strip, Style, Surface, Verge,
};

const RIGHT: i32 = 1;
const LEFT: i32 = 2;
const STRAIGHT: i32 = 3;
const KERB: i32 = 1;
const WALL: i32 = 2;
/// Pits beside the road, with and without buildings. Neither game serves cars in any other kind.
const SERVED_PITS: [i32; 2] = [1, 3];
const HEAVY_RAIN: f32 = 3.0;
/// A border and a side.
const MOST_STRIPS: usize = 2;
const MOST_SEGMENTS: i32 = 1_000_000;
const MOST_BOXES: i32 = 10_000;

/// The game's track, seen through a table that may be the wrong one.
pub struct Reader<'a> {
    memory: &'a Readable<'a>,
    at: &'a Offsets,
    track: Block<'a>,
    surfaces: Vec<(Address<'a>, Surface)>,
}

impl<'a> Reader<'a> {
    pub fn new(
        memory: &'a Readable<'a>,
        at: &'a Offsets,
        track: Address<'a>,
    ) -> Option<Reader<'a>> {
        Some(Reader {
            memory,
            at,
            track: memory.block(track, at.track_size)?,
            surfaces: Vec::new(),
        })
    }

    /// The track without its grid; none if the table does not lead round a lap of the right length.
    pub fn layout(&mut self) -> Option<Layout> {
        let (at, track) = (self.at, self.track);
        let count = Some(track.get(at.track_segments)).filter(|&n| n <= MOST_SEGMENTS)?;
        let last = self.segment_at(track.get(at.track_last_segment))?;
        let (mut block, mut segments) = (last, Vec::new());
        let mut names: Vec<SegmentName> = Vec::new();
        for _ in 0..count {
            block = self.segment_at(block.get(at.segment_next))?;
            let name = block.get_if_present(at.segment_name).and_then(|it| self.memory.text(it));
            let name = name.filter(|name| names.last().is_none_or(|last| last.name != *name));
            names.extend(name.map(|name| SegmentName { name, first: segments.len() }));
            segments.push(self.segment(block)?);
        }
        let length: f32 = segments.iter().map(|segment| segment.length).sum();
        let closes = block.address() == last.address()
            && (length - track.get(at.track_length)).abs() < 1e-3 * length;
        let has_pits = SERVED_PITS.contains(&track.get(at.pits_kind));
        closes.then_some(Layout {
            name: self.memory.text(track.get(at.track_name))?,
            author: self.memory.text(track.get(at.track_author)).unwrap_or_default(),
            surfaces: self.surfaces.drain(..).map(|(_, surface)| surface).collect(),
            segments,
            pits: if has_pits { self.pits() } else { None },
            grid: Grid::default(),
            names,
        })
    }

    /// Releases that agree on the rest of a track differ here, so it is none unless
    /// the air pressure beside it makes sense.
    pub fn weather(&self) -> Option<Weather> {
        let pressure_pa = self.track.get_if_present(self.at.track_air_pressure)?;
        let rain = self.track.get_if_present(self.at.track_rain)? as f32 / HEAVY_RAIN;
        let air_temperature = self.track.get_if_present(self.at.track_air_temperature)?;
        let makes_sense = (3e4..2e5).contains(&pressure_pa) && (0.0..=1.0).contains(&rain);
        makes_sense.then_some(Weather { rain, air_temperature })
    }

    fn segment_at(&self, address: Address<'a>) -> Option<Block<'a>> {
        self.memory.block(address, self.at.segment_size)
    }

    fn segment(&mut self, block: Block<'a>) -> Option<Segment> {
        let at = self.at;
        let length = block.get(at.segment_length);
        // The games measure along a straight in metres, and along an arc in radians.
        let (curvature, extent) = match block.get(at.segment_turn) {
            STRAIGHT => (0.0, length),
            LEFT => (1.0 / block.get(at.segment_radius), block.get(at.segment_arc)),
            RIGHT => (-1.0 / block.get(at.segment_radius), block.get(at.segment_arc)),
            _ => return None,
        };
        let left = Vec2::new(block.get(at.segment_left_x), block.get(at.segment_left_y));
        let right = Vec2::new(block.get(at.segment_right_x), block.get(at.segment_right_y));
        let road = Strip { width: [block.get(at.segment_width); 2], ..self.strip(block, extent)? };
        let [right_verge, left_verge] = Side::BOTH.map(|side| self.verge(block, side, extent));
        Some(Segment {
            start: left.midpoint(right),
            heading: block.get(at.segment_heading),
            length,
            curvature,
            road,
            verges: [right_verge?, left_verge?],
        })
    }

    fn verge(&mut self, road: Block<'a>, side: Side, extent: f32) -> Option<Verge> {
        let (outwards, barrier) = match side {
            Side::Right => (self.at.segment_right_strip, self.at.segment_right_barrier),
            Side::Left => (self.at.segment_left_strip, self.at.segment_left_barrier),
        };
        let (mut block, mut strips) = (road, Vec::new());
        while strips.len() < MOST_STRIPS && !block.get(outwards).is_null() {
            block = self.segment_at(block.get(outwards))?;
            strips.push(self.strip(block, extent)?);
        }
        let barrier = self.memory.block(road.get(barrier), self.at.barrier_size)?;
        Some(Verge { strips, barrier: self.surface(barrier.get(self.at.barrier_surface))? })
    }

    fn strip(&mut self, block: Block<'a>, extent: f32) -> Option<Strip> {
        let at = self.at;
        let ends = |start, rate| [block.get(start), block.get(start) + block.get(rate) * extent];
        Some(Strip {
            surface: self.surface(block.get(at.segment_surface))?,
            width: ends(at.segment_start_width, at.segment_taper),
            height: ends(at.segment_right_z, at.segment_rise),
            slope: ends(at.segment_banking, at.segment_twist).map(f32::tan),
            style: match block.get(at.segment_style) {
                KERB => Style::Kerb(block.get(at.segment_height)),
                WALL => Style::Wall(block.get(at.segment_height)),
                _ => Style::Flat,
            },
        })
    }

    /// The index of a surface, which is copied when it is first met.
    fn surface(&mut self, address: Address<'a>) -> Option<u16> {
        if let Some(index) = self.surfaces.iter().position(|(known, _)| *known == address) {
            return index.try_into().ok();
        }
        let (at, block) = (self.at, self.memory.block(address, self.at.surface_size)?);
        let surface = Surface {
            name: self.memory.text(block.get(at.surface_name)).unwrap_or_default(),
            friction: block.get(at.surface_friction),
            rolling_resistance: block.get(at.surface_rolling_resistance),
            roughness: block.get(at.surface_roughness),
            wavenumber: block.get(at.surface_wavenumber),
            rebound: block.get(at.surface_rebound),
            damage: block.get(at.surface_damage),
        };
        self.surfaces.push((address, surface));
        (self.surfaces.len() - 1).try_into().ok()
    }

    fn pits(&self) -> Option<Pits> {
        let (at, track) = (self.at, self.track);
        let start_of = |field| Some(self.segment_at(track.get(field))?.get(at.segment_distance));
        let end_of = |field| {
            Some(start_of(field)? + self.segment_at(track.get(field))?.get(at.segment_length))
        };
        let boxes = 0..track.get(at.pits_box_count).clamp(0, MOST_BOXES) as usize;
        Some(Pits {
            side: if track.get(at.pits_side) == RIGHT { Side::Right } else { Side::Left },
            entry: start_of(at.pits_entry)?,
            start: start_of(at.pits_start)?,
            end: end_of(at.pits_end)?,
            exit: end_of(at.pits_exit)?,
            speed_limit: track.get(at.pits_speed_limit),
            box_length: track.get(at.pits_box_length),
            box_width: track.get(at.pits_box_width),
            boxes: boxes.map_while(|index| self.pit_box(index)).collect(),
        })
    }

    fn pit_box(&self, index: usize) -> Option<PitBox> {
        let at = self.at;
        let so_far =
            self.memory.block(self.track.get(at.pits_boxes), (index as i32 + 1) * at.box_size)?;
        let block = so_far.element(index, at.box_size);
        let segment = self.segment_at(block.get(at.box_segment))?;
        // Unlike any other place, a box is measured in metres even on an arc.
        let distance = segment.get(at.segment_distance) + block.get(at.box_along);
        Some(PitBox {
            distance: distance % self.track.get(at.track_length),
            offset: block.get(at.box_from_right) - 0.5 * segment.get(at.segment_width),
        })
    }
}

/// What a track's file says of its starting grid.
pub fn grid(params: Handle) -> Grid {
    const SECTION: &str = "Starting Grid";
    let side = |name: String| if name == "left" { Side::Left } else { Side::Right };
    Grid {
        abreast: params.number(SECTION, "rows").map(|rows| rows as u32),
        pole_side: params.text(SECTION, "pole position side").map(side),
        to_start: params.number(SECTION, "distance to start"),
        between_ranks: params.number(SECTION, "distance between columns"),
        stagger: params.number(SECTION, "offset within a column"),
        drop_height: params.number(SECTION, "initial height"),
    }
}

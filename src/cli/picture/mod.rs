//! A track seen from above, with whatever happened on it drawn over it.

mod format;
pub mod ground;

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use glam::Vec2;
use svg::node::element::{Circle, Group, Path as Shape, Rectangle as Panel, Text};
use svg::{Document, Node};

pub use format::Format;
use ground::WALL;

use crate::geometry::{Rectangle, ramp};
use crate::track::Track;

/// The longer side of the map, and the least width that leaves room for the captions.
const MAP_PX: f32 = 1000.0;
const LEAST_WIDTH_PX: f32 = 520.0;
const CAPTION_PX: f32 = 44.0;
const MARGIN_M: f32 = 8.0;
/// From slow to fast: an even rise in lightness, so that it also reads in grey.
pub const SPEED_COLOURS: [&str; 8] =
    ["#2a0a78", "#5b02a3", "#8b0aa5", "#b83289", "#db5c68", "#f48849", "#febd2a", "#f0f921"];

/// What a line or an outline stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Ours,
    Other,
    Plan,
}

impl Ink {
    fn colour(self) -> &'static str {
        match self {
            Ink::Ours => "#0b57d0",
            Ink::Other => "#c5221f",
            Ink::Plan => "#00875a",
        }
    }
}

/// Later strokes cover earlier ones.
pub struct Picture {
    /// The world's point at the top left of the map.
    origin: Vec2,
    pixels_per_metre: f32,
    size: Vec2,
    map: Group,
    captions: Group,
    /// Their middles, in pixels.
    badges: Vec<Vec2>,
}

impl Picture {
    /// The whole track.
    pub fn of(track: &Track, title: &str) -> Picture {
        Picture::sized(track, title, MAP_PX)
    }

    /// The whole track, with its longer side `map_px` long.
    pub fn sized(track: &Track, title: &str, map_px: f32) -> Picture {
        let points = ground::shapes(track).into_iter().flat_map(|shape| shape.points);
        let mut picture = Picture::blank(points, title, map_px);
        picture.draw_track(track);
        picture
    }

    /// The part of the track that holds the given points.
    pub fn around(track: &Track, points: impl IntoIterator<Item = Vec2>, title: &str) -> Picture {
        let mut picture = Picture::blank(points, title, MAP_PX);
        picture.draw_track(track);
        picture
    }

    /// Empty ground that holds the given points, with its longer side `map_px` long.
    pub fn blank(points: impl IntoIterator<Item = Vec2>, title: &str, map_px: f32) -> Picture {
        let bounds = points.into_iter().map(|point| (point, point));
        let (least, most) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let extent = most - least + 2.0 * MARGIN_M;
        let pixels_per_metre = map_px / extent.max_element();
        let size = (extent * pixels_per_metre).max(Vec2::new(LEAST_WIDTH_PX, 0.0)).round();
        let origin = least.midpoint(most) + Vec2::new(-0.5, 0.5) * size / pixels_per_metre;
        let map = Group::new().set("fill", "none").set("stroke-linejoin", "round");
        let captions = Group::new().set("font-family", "sans-serif").set("font-size", 13);
        let mut picture =
            Picture { origin, pixels_per_metre, size, map, captions, badges: Vec::new() };
        picture.draw_captions(title);
        picture
    }

    /// Where a car went, coloured by the speed that is given with each point.
    pub fn trail(&mut self, trail: &[(Vec2, f32)]) {
        let fastest = trail.iter().map(|(_, speed)| speed.abs()).fold(1.0, f32::max);
        let slowest = trail.iter().map(|(_, speed)| speed.abs()).fold(fastest - 1.0, f32::min);
        let band = |speed: f32| {
            let band = ramp(speed.abs(), [slowest, fastest]) * SPEED_COLOURS.len() as f32;
            (band as usize).min(SPEED_COLOURS.len() - 1)
        };
        let mut start = 0;
        for stretch in trail.chunk_by(|a, b| band(a.1) == band(b.1)) {
            let joined = trail[start..].iter().take(stretch.len() + 1).map(|&(point, _)| point);
            self.line(joined, SPEED_COLOURS[band(stretch[0].1)], 2.5);
            start += stretch.len();
        }
        self.speed_key([slowest, fastest]);
    }

    /// A dashed line.
    pub fn path(&mut self, points: impl IntoIterator<Item = Vec2>, ink: Ink) {
        if let Some(outline) = self.outline(points) {
            self.map.append(stroke(outline, ink.colour(), 2.0).set("stroke-dasharray", "6 4"));
        }
    }

    /// A sensor's ray, with a dot where it ends.
    pub fn ray(&mut self, from: Vec2, to: Vec2) {
        const COLOUR: &str = "#0097a7";
        self.line([from, to], COLOUR, 0.8);
        if let Some(end) = self.outline([to]) {
            self.map.append(stroke(end + "h0", COLOUR, 5.0).set("stroke-linecap", "round"));
        }
    }

    /// A car's outline, with an arrowhead towards its nose; nothing if it lies outside the picture.
    pub fn car(&mut self, body: &Rectangle, ink: Ink) {
        let corners = body.corners();
        let [front_right, front_left, rear_left, rear_right] = corners;
        let nose = front_right.midpoint(front_left);
        let arrow = [front_right.midpoint(rear_right), nose, front_left.midpoint(rear_left)];
        let Some(outline) = self.outline(corners) else { return };
        let outline = stroke(outline + "Z", ink.colour(), 1.5);
        self.map.append(outline.set("fill", ink.colour()).set("fill-opacity", 0.15));
        self.line(arrow, ink.colour(), 1.0);
    }

    /// A number in a disc, on one side of a point. If it would cover another there it takes the
    /// nearest free place. A line joins it to the point.
    pub fn badge(&mut self, point: Vec2, side: Vec2, number: u32) {
        const RADIUS_PX: f32 = 13.0;
        /// Places are tried along a sunflower's spiral, which leaves no gaps.
        const GOLDEN_ANGLE: f32 = 2.4;
        const MOST_TRIES: u16 = 5000;
        let tip = self.pixel(point);
        let wanted = tip + 1.4 * RADIUS_PX * (self.pixel(point + side) - tip).normalize_or_zero();
        let mut places = (0..MOST_TRIES).map(f32::from).map(|turn| {
            let place = wanted + Vec2::from_angle(GOLDEN_ANGLE * turn) * 3.0 * turn.sqrt();
            place.min(self.size - RADIUS_PX).max(Vec2::splat(RADIUS_PX))
        });
        let is_free = |at: &Vec2| self.badges.iter().all(|it| it.distance(*at) > 2.0 * RADIUS_PX);
        let at = places.find(is_free).unwrap_or(wanted);
        self.badges.push(at);
        self.map.append(stroke(format!("M{},{} {},{}", tip.x, tip.y, at.x, at.y), WALL, 1.0));
        let disc = Circle::new().set("cx", at.x).set("cy", at.y).set("r", RADIUS_PX);
        self.captions.append(disc.set("fill", "#fff").set("stroke", WALL));
        let text = label(&number.to_string(), at.x, at.y + 6.0).set("font-size", 17);
        self.captions.append(text.set("text-anchor", "middle"));
    }

    /// Where a point of the world lies in the picture.
    pub fn pixel(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * Vec2::new(1.0, -1.0) * self.pixels_per_metre
    }

    /// A solid line; nothing if it lies outside the picture.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, colour: &str, width_px: f32) {
        if let Some(outline) = self.outline(points) {
            self.map.append(stroke(outline, colour, width_px));
        }
    }

    /// A filled shape; nothing if it lies outside the picture.
    pub fn area(&mut self, points: impl IntoIterator<Item = Vec2>, colour: &str) {
        if let Some(outline) = self.outline(points) {
            // The stroke hides the seams between neighbours.
            self.map.append(stroke(outline + "Z", colour, 0.6).set("fill", colour));
        }
    }

    pub fn to_svg(&self) -> String {
        let height = self.size.y + CAPTION_PX;
        let document = Document::new().set("viewBox", (0.0, 0.0, self.size.x, height));
        let ground = panel(Vec2::ZERO, self.size, "#f6f6f2");
        document.add(ground).add(self.map.clone()).add(self.captions.clone()).to_string()
    }

    /// In the format that the file's ending names.
    pub fn save(&self, command: &str, file: &Path) -> Result<()> {
        let contents = Format::of(file)?.encode(self.to_svg())?;
        super::output::write(file, super::output::sealed(command, contents))
    }

    /// Path data through the points, less those too close to see; none if all are out of sight.
    fn outline(&self, points: impl IntoIterator<Item = Vec2>) -> Option<String> {
        const FINEST_PX: f32 = 0.5;
        let mut pixels: Vec<Vec2> = points.into_iter().map(|point| self.pixel(point)).collect();
        pixels.dedup_by(|a, b| a.distance(*b) < FINEST_PX);
        let least = pixels.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        let most = pixels.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max);
        (least.cmple(self.size).all() && most.cmpge(Vec2::ZERO).all()).then(|| {
            let mut data = String::new();
            for pixel in pixels {
                let command = if data.is_empty() { 'M' } else { ' ' };
                let _ = write!(data, "{command}{:.1},{:.1}", pixel.x, pixel.y);
            }
            data
        })
    }

    fn draw_track(&mut self, track: &Track) {
        for ground::Shape { colour, line_px, points } in ground::shapes(track) {
            match line_px {
                Some(width_px) => self.line(points, colour, width_px),
                None => self.area(points, colour),
            }
        }
    }

    fn draw_captions(&mut self, title: &str) {
        let top = self.size.y;
        self.captions.append(panel(
            Vec2::new(0.0, top),
            Vec2::new(self.size.x, CAPTION_PX),
            "#fff",
        ));
        self.captions.append(label(title, 12.0, top + 27.0).set("font-size", 16));
        // The scale bar: the longest 1, 2 or 5 times a power of ten that fits.
        let room_m = 110.0 / self.pixels_per_metre;
        let power = 10f32.powf(room_m.log10().floor());
        let metres =
            [5.0, 2.0].into_iter().find(|step| step * power <= room_m).unwrap_or(1.0) * power;
        let length = metres * self.pixels_per_metre;
        let left = self.size.x - 12.0 - length;
        self.captions.append(panel(Vec2::new(left, top + 14.0), Vec2::new(length, 3.0), "#202124"));
        self.captions.append(label(&format!("{metres:.0} m"), left, top + 35.0));
    }

    /// Says which speeds the [`SPEED_COLOURS`] stand for.
    pub fn speed_key(&mut self, [slowest, fastest]: [f32; 2]) {
        const SWATCH_PX: Vec2 = Vec2::new(16.0, 10.0);
        let corner = Vec2::new(self.size.x - 280.0, self.size.y + 10.0);
        for (index, colour) in SPEED_COLOURS.iter().enumerate() {
            let swatch = corner + Vec2::X * SWATCH_PX.x * index as f32;
            self.captions.append(panel(swatch, SWATCH_PX, colour));
        }
        let (right, baseline) =
            (corner.x + SWATCH_PX.x * SPEED_COLOURS.len() as f32, corner.y + 25.0);
        self.captions.append(label(&format!("{:.0}", slowest * 3.6), corner.x, baseline));
        let top_speed = label(&format!("{:.0} km/h", fastest * 3.6), right, baseline);
        self.captions.append(top_speed.set("text-anchor", "end"));
    }
}

/// Fails now, before the work, on a file that [`Picture::save`] would refuse.
pub fn claim(file: &Path) -> Result<()> {
    super::output::claim(file)?;
    Format::of(file).map(drop)
}

fn stroke(outline: String, colour: &str, width_px: f32) -> Shape {
    Shape::new().set("d", outline).set("stroke", colour).set("stroke-width", width_px)
}

fn panel(corner: Vec2, size: Vec2, colour: &str) -> Panel {
    let panel = Panel::new().set("x", corner.x).set("y", corner.y);
    panel.set("width", size.x).set("height", size.y).set("fill", colour)
}

fn label(text: &str, x: f32, y: f32) -> Text {
    // XML has no way to write most control characters.
    Text::new(text.replace(char::is_control, " ")).set("x", x).set("y", y)
}

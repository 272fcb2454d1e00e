//! The picture from the driver's seat, in flat colours. It needs no display and no GPU.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::body::{Body, Sight};
use super::canvas::{Canvas, Colour};
use super::scenery::{LAND, SKY, Scenery, between, shaded};
use crate::track::Track;

/// From the picture's left edge to its right, in degrees.
pub const FIELD_OF_VIEW: f32 = 70.0;
/// Above the middle of the car's floor, in metres.
pub const EYE_HEIGHT: f32 = 1.1;
/// How far it sees along the centre line, either way, in metres.
const REACH: f32 = 300.0;

const PAINT: Colour = [250, 200, 30];
const GLASS: Colour = [40, 60, 130];
/// A car is two boxes. Each has its shares of the car's length and width, and its bottom and top in
/// metres above the floor.
const BOXES: [(Vec2, [f32; 2], Colour); 2] =
    [(Vec2::ONE, [0.0, 0.7], PAINT), (Vec2::new(0.5, 0.8), [0.7, 1.15], GLASS)];

/// For one track. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Camera {
    track: Arc<Track>,
    scenery: Arc<Scenery>,
}

impl Camera {
    pub fn new(track: &Arc<Track>) -> Camera {
        Camera { track: Arc::clone(track), scenery: Arc::new(Scenery::new(track)) }
    }

    /// A picture of that width and height, which are above 0: row by row from the top, with a byte
    /// each for red, green and blue.
    pub fn picture(&self, sight: &Sight, size: [usize; 2]) -> Vec<u8> {
        let eye = sight.own.frame * Affine3A::from_translation(EYE_HEIGHT * Vec3::Z);
        let focal_length = 0.5 * size[0] as f32 / (0.5 * FIELD_OF_VIEW).to_radians().tan();
        let mut canvas = Canvas::new(size, eye, focal_length, [SKY, LAND]);
        sight.near(&self.track, REACH).for_each(|car| draw_car(&mut canvas, car));
        for slice in self.scenery.near(&self.track, sight.own.distance, REACH) {
            if !canvas.is_behind(slice.centre, slice.radius) {
                slice.faces.iter().for_each(|face| canvas.draw(face));
            }
        }
        canvas.into_bytes()
    }
}

fn draw_car(canvas: &mut Canvas, car: &Body) {
    for (shares, levels, colour) in BOXES {
        let Vec2 { x, y } = 0.5 * shares * car.size;
        let [bottom, top] = levels.map(|z| {
            [(x, -y), (x, y), (-x, y), (-x, -y)]
                .map(|(x, y)| car.frame.transform_point3(Vec3::new(x, y, z)))
        });
        canvas.draw(&between([top[0], top[1]], [top[3], top[2]], colour));
        for (from, light) in [0.9, 0.7, 0.9, 0.7].into_iter().enumerate() {
            let [lower, upper] = [bottom, top].map(|ring| [ring[from], ring[(from + 1) % 4]]);
            canvas.draw(&between(lower, upper, shaded(colour, light)));
        }
    }
}

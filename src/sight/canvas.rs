//! A scanline rasteriser with a depth buffer, for flat four-cornered faces.

use glam::{Affine3A, Vec2, Vec3, Vec4};

/// Nothing is drawn that is nearer to the eye than this, in metres.
const NEAR: f32 = 0.1;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Its corners are stored by coordinate, so that all four are projected at once.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    coordinates: [Vec4; 3],
    colour: Colour,
}

pub struct Canvas {
    width: usize,
    middle: Vec2,
    /// From the world to the eye's frame, with what is to the left and up scaled by the focal length.
    rows: [Vec4; 3],
    pixels: Vec<Colour>,
    /// One over the depth of what each pixel shows.
    nearness: Vec<f32>,
}

impl Face {
    /// The corners go once round.
    pub fn new(corners: [Vec3; 4], colour: Colour) -> Face {
        Face { coordinates: [0, 1, 2].map(|axis| corners.map(|it| it[axis]).into()), colour }
    }
}

impl Canvas {
    /// Shows `sky` above the horizon and `land` below. `focal_length` is in pixels.
    pub fn new(
        [width, height]: [usize; 2],
        eye: Affine3A,
        focal_length: f32,
        [sky, land]: [Colour; 2],
    ) -> Canvas {
        let row = |axis: usize| {
            let direction = eye.matrix3.col(axis);
            direction.extend(-direction.dot(eye.translation))
        };
        let middle = 0.5 * Vec2::new(width as f32, height as f32);
        let [ahead, left, up] = [0, 1, 2].map(|axis| row(axis).z);
        let mut pixels = vec![land; width * height];
        for (y, line) in pixels.chunks_mut(width).enumerate() {
            let rise = ahead * focal_length + up * (middle.y - y as f32 - 0.5);
            let is_sky = |x: usize| rise + left * (middle.x - x as f32 - 0.5) > 0.0;
            match [0, width - 1].map(is_sky) {
                [true, true] => line.fill(sky),
                [false, false] => {}
                _ => (0..width).filter(|&x| is_sky(x)).for_each(|x| line[x] = sky),
            }
        }
        let rows = [row(0), focal_length * row(1), focal_length * row(2)];
        Canvas { width, middle, rows, pixels, nearness: vec![0.0; width * height] }
    }

    /// Whether all of a ball lies behind the eye.
    pub fn is_behind(&self, centre: Vec3, radius: f32) -> bool {
        self.rows[0].dot(centre.extend(1.0)) < -radius
    }

    pub fn draw(&mut self, face: &Face) {
        let [x, y, z] = face.coordinates;
        let seen = |row: Vec4| row.x * x + row.y * y + row.z * z + row.w;
        let (depth, left, up) = (seen(self.rows[0]), seen(self.rows[1]), seen(self.rows[2]));
        let (half_width, half_height) = (self.middle.x * depth, self.middle.y * depth);
        let is_too_near = depth.cmplt(Vec4::splat(NEAR));
        if is_too_near.all()
            || left.cmpgt(half_width).all()
            || left.cmplt(-half_width).all()
            || up.cmpgt(half_height).all()
            || up.cmplt(-half_height).all()
        {
            return;
        }
        if is_too_near.any() {
            let corners = [0, 1, 2, 3].map(|it| Vec3::new(depth[it], left[it], up[it]));
            return self.draw_clipped(corners, face.colour);
        }
        let nearness = depth.recip();
        let (x, y) = (self.middle.x - left * nearness, self.middle.y - up * nearness);
        // Most of the distant ground lies between two rows of pixels.
        if first_pixel(y.min_element()) != first_pixel(y.max_element()) {
            let corner = |it: usize| Vec3::new(x[it], y[it], nearness[it]);
            self.fill(&[corner(0), corner(1), corner(2), corner(3)], face.colour);
        }
    }

    /// Row by row from the top, with three bytes for a pixel.
    pub fn into_bytes(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }

    /// Sutherland and Hodgman's clipping, of corners in the eye's frame.
    fn draw_clipped(&mut self, corners: [Vec3; 4], colour: Colour) {
        let (mut kept, mut count) = ([Vec3::ZERO; 8], 0);
        let mut keep = |Vec3 { x: depth, y: left, z: up }| {
            kept[count] = (self.middle - Vec2::new(left, up) / depth).extend(depth.recip());
            count += 1;
        };
        for (index, from) in corners.into_iter().enumerate() {
            let to = corners[(index + 1) % 4];
            if from.x >= NEAR {
                keep(from);
            }
            if (from.x >= NEAR) != (to.x >= NEAR) {
                keep(from.lerp(to, (NEAR - from.x) / (to.x - from.x)));
            }
        }
        self.fill(&kept[..count], colour);
    }

    /// Each corner has a column, a row and a nearness.
    fn fill(&mut self, corners: &[Vec3], colour: Colour) {
        let (top, bottom) = corners
            .iter()
            .fold((f32::INFINITY, 0f32), |(top, bottom), it| (top.min(it.y), bottom.max(it.y)));
        for row in first_pixel(top)..first_pixel(bottom.min(2.0 * self.middle.y)) {
            let y = row as f32 + 0.5;
            let (mut left, mut right) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
            let mut from = corners[corners.len() - 1];
            for &to in corners {
                if (from.y < y) != (to.y < y) {
                    // Always downwards, so that two faces agree on the edge that they share.
                    let (upper, lower) = if from.y < y { (from, to) } else { (to, from) };
                    let crossing = upper + (lower - upper) * ((y - upper.y) / (lower.y - upper.y));
                    left = if crossing.x < left.x { crossing } else { left };
                    right = if crossing.x > right.x { crossing } else { right };
                }
                from = to;
            }
            let (first, end) = (first_pixel(left.x), first_pixel(right.x).min(self.width));
            if first >= end {
                continue;
            }
            let slope = (right.z - left.z) / (right.x - left.x);
            let mut nearness = left.z + slope * (first as f32 + 0.5 - left.x);
            let span = row * self.width + first..row * self.width + end;
            for (pixel, shown) in self.pixels[span.clone()].iter_mut().zip(&mut self.nearness[span])
            {
                if nearness > *shown {
                    (*pixel, *shown) = (colour, nearness);
                }
                nearness += slope;
            }
        }
    }
}

/// The first pixel whose middle lies beyond a coordinate; 0 for one before the picture.
fn first_pixel(coordinate: f32) -> usize {
    (coordinate + 0.5) as u32 as usize
}

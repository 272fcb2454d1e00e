//! The server's datagrams. Each ends in NUL, and clients count on it: some drop the last byte unseen.

use std::fmt::Write;

use super::request::MOST_BYTES;
use super::sensors::Sensors;

pub const IDENTIFIED: &str = "***identified***\0";
pub const RESTART: &str = "***restart***\0";
pub const SHUTDOWN: &str = "***shutdown***\0";
/// The width and height of gym_torcs's picture.
pub const PICTURE_SIZE: [usize; 2] = [64, 64];
/// The original's significant digits.
const DIGITS: usize = 6;

/// A state as the patched TORCS 1.3.7 writes it.
pub fn state(sensors: &Sensors) -> String {
    write(&sensors.named())
}

/// A state as gym_torcs's TORCS writes it: with the metres from the start line in all laps together,
/// and without the car's pose in the world.
pub fn gym_torcs_state(sensors: &Sensors, total_distance: f32) -> String {
    let (mut groups, total) = (Vec::new(), [total_distance]);
    for group in sensors.named() {
        groups.push(group);
        match group.0 {
            "distFromStart" => groups.push(("totalDistFromStart", &total)),
            "focus" => break,
            _ => {}
        }
    }
    write(&groups)
}

/// Adds a picture, whose RGB rows run from the top. gym_torcs's TORCS sends OpenGL's, from the bottom.
pub fn add_picture(state: &mut String, picture: &[u8]) {
    state.pop();
    state.push_str("(img");
    for byte in picture.chunks(3 * PICTURE_SIZE[0]).rev().flatten() {
        let _ = write!(state, " {byte}");
    }
    state.push_str(")\0");
}

/// With fewer digits if it would not fit a client's buffer, as among many cars.
fn write(groups: &[(&str, &[f32])]) -> String {
    let mut text = String::with_capacity(MOST_BYTES);
    for digits in (1..=DIGITS).rev() {
        text.clear();
        for (name, values) in groups {
            text.extend(["(", name]);
            values.iter().for_each(|&value| push_number(&mut text, value, digits));
            text.push(')');
        }
        text.push('\0');
        if text.len() < MOST_BYTES {
            break;
        }
    }
    text
}

/// Like C's " %g".
fn push_number(text: &mut String, value: f32, digits: usize) {
    let rounded: f32 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let is_plain = rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs());
    // Adding 0 turns -0 into 0, and writing to a string cannot fail.
    let _ =
        if is_plain { write!(text, " {}", rounded + 0.0) } else { write!(text, " {rounded:e}") };
}

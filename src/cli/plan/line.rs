//! The racing line as the "race trajectory" that TUM's and F1TENTH's tools read.

use std::f32::consts::FRAC_PI_2;

use crate::driver::Waypoint;
use crate::geometry::wrap_angle;

/// Those tools skip exactly three lines.
const HEADER: &str = "# unstuck line 1\n\
    # psi_rad is 0 along the y axis, and the last point is the first again\n\
    # s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2\n";

pub fn csv(line: &[Waypoint]) -> String {
    let (mut text, mut along) = (HEADER.to_owned(), 0.0);
    for index in 0..=line.len() {
        let [here, next] = [index, index + 1].map(|index| &line[index % line.len()]);
        let (Waypoint { position, curvature, .. }, speed) = (here, here.planned.speed);
        let length = position.distance(next.position);
        let acceleration = (next.planned.speed.powi(2) - speed.powi(2)) / (2.0 * length);
        let psi = wrap_angle(here.heading - FRAC_PI_2);
        text += &format!(
            "{along:.3};{:.3};{:.3};{psi:.5};{curvature:.6};{speed:.3};{acceleration:.3}\n",
            position.x, position.y
        );
        along += f64::from(length);
    }
    text
}

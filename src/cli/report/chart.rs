//! A quantity over the distance of a lap, as SVG.

use svg::node::element::{Path, Text};
use svg::{Document, Node};

use super::lap::STEPS;

/// The plot has one unit per step. `page.js` counts on this margin.
const LEFT: f32 = 48.0;
const RIGHT: f32 = 12.0;
const TOP: f32 = 26.0;
const BOTTOM: f32 = 22.0;

pub struct Chart<'a> {
    pub title: &'a str,
    pub height: f32,
    pub lap_length: f32,
    /// Each line's colour, and its value at each step.
    pub lines: Vec<(&'a str, Vec<f32>)>,
}

impl Chart<'_> {
    pub fn to_svg(&self) -> String {
        let values = self.lines.iter().flat_map(|(_, values)| values);
        let (least, most) =
            values.fold((0f32, 0.01f32), |(least, most), &it| (least.min(it), most.max(it)));
        let step = round_step((most - least) * 28.0 / self.height);
        let (low, high) = ((least / step).floor() as i32, (most / step).ceil() as i32);
        let y = |value: f32| TOP + self.height * (high as f32 - value / step) / (high - low) as f32;

        let size = (0, 0, LEFT + STEPS as f32 + RIGHT, TOP + self.height + BOTTOM);
        let mut chart = Document::new().set("viewBox", size).set("class", "chart");
        chart
            .append(Text::new(self.title).set("x", LEFT).set("y", TOP - 9.0).set("class", "title"));
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        for value in (low..=high).map(|index| index as f32 * step) {
            let class = if value == 0.0 { "zero" } else { "grid" };
            chart.append(
                Path::new().set("d", format!("M{LEFT},{}h{STEPS}", y(value))).set("class", class),
            );
            chart.append(label(format!("{value:.decimals$}"), LEFT - 6.0, y(value) + 4.0, "end"));
        }
        self.draw_distances(&mut chart);
        for (colour, values) in self.lines.iter().filter(|(_, values)| !values.is_empty()) {
            let points = values
                .iter()
                .zip(0u16..)
                .map(|(&value, x)| format!("{},{:.1}", LEFT + f32::from(x), y(value)));
            let outline = format!("M{}", points.collect::<Vec<_>>().join(" "));
            chart.append(Path::new().set("d", outline).set("stroke", *colour).set("class", "line"));
        }
        chart.add(self.upright(0.0, "cursor")).to_string()
    }

    fn draw_distances(&self, chart: &mut Document) {
        let step = round_step(self.lap_length / 12.0);
        for distance in
            (0..=(0.98 * self.lap_length / step) as u32).map(|index| index as f32 * step)
        {
            let x = STEPS as f32 * distance / self.lap_length;
            chart.append(self.upright(x, "grid"));
            chart.append(label(
                format!("{distance:.0} m"),
                LEFT + x,
                TOP + self.height + 16.0,
                "middle",
            ));
        }
    }

    fn upright(&self, x: f32, class: &str) -> Path {
        Path::new().set("d", format!("M{},{TOP}v{}", LEFT + x, self.height)).set("class", class)
    }
}

fn label(text: String, x: f32, y: f32, anchor: &str) -> Text {
    Text::new(text).set("x", x).set("y", y).set("text-anchor", anchor)
}

/// The least 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f32) -> f32 {
    let power = 10f32.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power
}

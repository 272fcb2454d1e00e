//! The plan in figures: as JSON, and as tables for a terminal or a page.

use serde::Serialize;

use super::corners::{self, Corner, Slowing};
use super::saving::Saving;
use super::setup::{self, Figure};
use crate::cli::page::rounded;
use crate::cli::pit_trial::PitTrial;
use crate::driver::{Briefing, Outline, Reason};
use crate::geometry::Side;

const VERSION: u32 = 1;

#[derive(Debug, Serialize)]
pub struct Summary {
    format: u32,
    track: String,
    car: String,
    planned_lap_s: f64,
    ideal_lap_s: f64,
    laps: u32,
    fuel_per_lap_l: f64,
    starting_fuel_l: f64,
    stops: u32,
    fuel_stops: Vec<Stop>,
    setup: Vec<Figure>,
    pub corners: Vec<Corner>,
    slow_spots: Vec<Slowing>,
    pub fuel_saving: Option<Saving>,
    pub pits: Option<PitTrial>,
}

#[derive(Debug, Serialize)]
struct Stop {
    after_lap: u32,
    fuel_l: f64,
}

/// Its cells are plain text.
pub struct Table {
    pub headings: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

impl Summary {
    pub fn new(briefing: &Briefing, outline: &Outline) -> Summary {
        let corners = corners::find(&briefing.track, &outline.stations);
        Summary {
            format: VERSION,
            track: briefing.track.name().to_owned(),
            car: briefing.car.name.clone(),
            planned_lap_s: rounded(outline.planned_lap, 3),
            ideal_lap_s: rounded(outline.ideal_lap, 3),
            laps: briefing.event.laps,
            fuel_per_lap_l: rounded(outline.fuel_per_lap, 2),
            starting_fuel_l: rounded(outline.starting_fuel, 1),
            stops: outline.stops.len() as u32,
            fuel_stops: (outline.stops.iter())
                .map(|it| Stop { after_lap: it.after_lap, fuel_l: rounded(it.litres, 1) })
                .collect(),
            setup: setup::figures(&outline.setup, &briefing.car),
            slow_spots: corners::slow_spots(&briefing.track, &outline.stations, &corners),
            corners,
            fuel_saving: None,
            pits: None,
        }
    }

    pub fn is_short_of_fuel(&self) -> bool {
        self.stops == 0 && f64::from(self.laps) * self.fuel_per_lap_l > self.starting_fuel_l
    }

    pub fn title(&self) -> String {
        format!("{}, {}", self.track, self.car)
    }

    pub fn sentences(&self) -> Vec<String> {
        let Summary { planned_lap_s, ideal_lap_s, fuel_per_lap_l, starting_fuel_l, .. } = self;
        let count =
            |count: u32, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        let (laps, stops) = (count(self.laps, "lap"), count(self.stops, "stop"));
        let mut sentences = vec![
            format!(
                "Planned lap {planned_lap_s:.3} s; quasi-steady reference lap {ideal_lap_s:.3} s."
            ),
            format!(
                "{laps} at {fuel_per_lap_l:.2} l each: {starting_fuel_l:.1} l at the start, and {stops}."
            ) + &self.fuel_saving.as_ref().map(Saving::sentence).unwrap_or_default(),
        ];
        sentences.extend(self.pits.as_ref().map(PitTrial::sentence));
        sentences
    }

    /// None for a race without a stop.
    pub fn stop_table(&self) -> Option<Table> {
        let row = |(stop, number): (&Stop, u32)| {
            vec![number.to_string(), stop.after_lap.to_string(), format!("{:.1} l", stop.fuel_l)]
        };
        let rows = self.fuel_stops.iter().zip(1..).map(row).collect();
        (self.stops > 0).then_some(Table { headings: &["Stop", "After lap", "Fuel"], rows })
    }

    /// The corners in their order, with each slow spot before the first that is slowest after it.
    pub fn slowings(&self) -> Vec<(Option<&Corner>, &Slowing)> {
        let mut rows: Vec<_> = self.corners.iter().map(|it| (Some(it), &it.slowing)).collect();
        for spot in &self.slow_spots {
            let next = rows.iter().position(|(_, row)| row.station > spot.station);
            rows.insert(next.unwrap_or(rows.len()), (None, spot));
        }
        rows
    }

    pub fn corner_table(&self) -> Table {
        let row = |(corner, slowing): (Option<&Corner>, &Slowing)| {
            let km_h = |speed: f64| format!("{:.0} km/h", 3.6 * speed);
            let braking = slowing.braking_m.zip(slowing.braking_speed_m_s);
            let radius = |corner: &Corner| {
                let side = if corner.direction == Side::Left { "left" } else { "right" };
                format!("{side}, {:.0} m", corner.radius_m)
            };
            vec![
                corner.map_or("-".to_owned(), |it| it.number.to_string()),
                match slowing.segments.as_slice() {
                    [first, _, .., last] => format!("{first} to {last}"),
                    few => few.join(", "),
                },
                corner.map_or("-".to_owned(), radius),
                braking.map_or("-".to_owned(), |(at, speed)| format!("{at} m, {}", km_h(speed))),
                format!("{} m, {}", slowing.slowest_m, km_h(slowing.least_speed_m_s)),
                slowing.gear.to_string(),
                if slowing.limited_by == Reason::Margin.name() {
                    let Slowing { modelled_limit, modelled_speed_m_s, .. } = *slowing;
                    format!("margin; else {modelled_limit}, {}", km_h(modelled_speed_m_s))
                } else {
                    slowing.limited_by.to_owned()
                },
            ]
        };
        Table {
            headings: &[
                "Corner",
                "Segments",
                "Radius",
                "Brakes at",
                "Slowest at",
                "Gear",
                "Limited by",
            ],
            rows: self.slowings().into_iter().map(row).collect(),
        }
    }

    /// What differs from the car's own, with one row for both sides where they agree.
    pub fn setup_table(&self) -> Table {
        let is_mirrored = |figure: &Figure, from: &str, to: &str| {
            let twin = (figure.section.replace(from, to), figure.key, figure.value, figure.stock);
            figure.section.contains(from)
                && self
                    .setup
                    .iter()
                    .any(|it| (it.section.clone(), it.key, it.value, it.stock) == twin)
        };
        let is_shown =
            |it: &&Figure| it.stock != Some(it.value) && !is_mirrored(it, " Left ", " Right ");
        let row = |figure: &Figure| {
            let Figure { section, key, unit, value, stock } = figure;
            let shown = |value: f64| {
                let decimals = (3 - value.abs().max(1.0).log10() as i32).max(0);
                format!("{} {unit}", rounded(value, decimals)).trim_end().to_owned()
            };
            let side = if is_mirrored(figure, " Right ", " Left ") { " " } else { " Right " };
            let name = format!("{}/{key}", section.replace(" Right ", side));
            vec![name, shown(*value), stock.map_or("-".to_owned(), shown)]
        };
        Table {
            headings: &["Figure", "Chosen", "The car's own"],
            rows: self.setup.iter().filter(is_shown).map(row).collect(),
        }
    }

    pub fn to_text(&self) -> String {
        let opening = [printable(&self.title()), self.sentences().join("\n")].join("\n");
        let tables = self.stop_table().into_iter().chain([self.setup_table(), self.corner_table()]);
        tables.fold(opening, |text, table| text + "\n\n" + &table.to_text())
    }
}

impl Table {
    fn to_text(&self) -> String {
        let headings: Vec<String> = self.headings.iter().map(|&it| it.to_owned()).collect();
        let rows: Vec<&Vec<String>> = std::iter::once(&headings).chain(&self.rows).collect();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<usize> = (0..headings.len()).filter_map(width).collect();
        let line = |row: &&Vec<String>| {
            let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
            printable(cells.collect::<String>().trim_end())
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// A name from a file must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

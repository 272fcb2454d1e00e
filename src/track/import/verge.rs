//! What lies on one side of the road. What a segment leaves unsaid carries on from the last.

use super::source::{Group, Part, Source};
use super::surfaces::Palette;
use crate::geometry::{Side, lerp};
use crate::params::Fields;
use crate::track::{Strip, Style, Verge};

const BORDER_STYLES: [&str; 3] = ["plan", "curb", "wall"];

#[derive(Clone, Copy)]
pub struct VergePlan {
    side: Side,
    /// Whether it goes on at the road's banking, or lies level.
    is_banked: bool,
    border_width: f32,
    border_height: f32,
    border_style: &'static str,
    border_surface: u16,
    side_widths: [f32; 2],
    side_surface: u16,
    barrier: u16,
}

impl VergePlan {
    /// What the main section says for the whole track.
    pub fn new<'a>(source: &Source<'a>, side: Side, palette: &mut Palette<'a>) -> VergePlan {
        let [border, strip, barrier] = [Part::Border, Part::Side, Part::Barrier]
            .map(|part| source.part(source.main, side, part));
        let banking_key = if source.is_old() { "type" } else { "banking type" };
        let mut surface_or =
            |group, default| surface(group, palette).unwrap_or_else(|| palette.number(default));
        VergePlan {
            side,
            is_banked: strip.choice(banking_key, &["level", "tangent"]) == Some("tangent"),
            border_width: border.metres("width").unwrap_or(0.0),
            border_height: border.metres("height").unwrap_or(0.0),
            border_style: border.choice("style", &BORDER_STYLES).unwrap_or("plan"),
            border_surface: surface_or(border, "grass"),
            side_widths: [strip.metres("width").unwrap_or(0.0); 2],
            side_surface: surface_or(strip, "grass"),
            barrier: surface_or(barrier, "barrier"),
        }
    }

    /// Goes on to the next segment.
    pub fn advance<'a>(
        &mut self,
        source: &Source<'a>,
        segment: Fields<'a>,
        palette: &mut Palette<'a>,
    ) {
        let part = |part| source.part(segment, self.side, part);
        let (border, strip) = (part(Part::Border), part(Part::Side));
        if source.is_old() {
            // Version 3 forgets the height, and a slip in the games swaps the style as it carries on.
            self.border_height = 0.0;
            self.border_style = match self.border_style {
                "curb" => "wall",
                "wall" => "curb",
                other => other,
            };
        } else {
            self.barrier = surface(part(Part::Barrier), palette).unwrap_or(self.barrier);
        }
        self.border_width = border.metres("width").unwrap_or(self.border_width);
        self.border_height = border.metres("height").unwrap_or(self.border_height);
        self.border_style = border.choice("style", &BORDER_STYLES).unwrap_or(self.border_style);
        self.border_surface = surface(border, palette).unwrap_or(self.border_surface);
        self.side_surface = surface(strip, palette).unwrap_or(self.side_surface);

        let start = strip.metres("start width").unwrap_or(self.side_widths[1]);
        let width = strip.metres("width").filter(|_| !source.is_old());
        self.side_widths = match width {
            Some(width) if source.is_for_speed_dreams => [width; 2],
            _ => [start, strip.metres("end width").or(width).unwrap_or(start)],
        };
    }

    /// The verge beside the piece of road between two shares of the segment.
    pub fn beside(&self, road: &Strip, shares: [f32; 2]) -> Verge {
        let border_style = match self.border_style {
            "plan" => Style::Flat,
            "curb" => Style::Kerb(self.border_height),
            _ => Style::Wall(self.border_height),
        };
        let bands = [
            (self.border_surface, [self.border_width; 2], border_style),
            (self.side_surface, shares.map(|share| lerp(self.side_widths, share)), Style::Flat),
        ];
        let slope = if self.is_banked { road.slope } else { [0.0; 2] };
        let mut inner = edge_heights(road, self.side);
        let mut strips = Vec::new();
        for (surface, width, style) in bands {
            if width.iter().any(|&width| width > 0.0) {
                let outer =
                    [0, 1].map(|end| inner[end] + self.side.sign() * width[end] * slope[end]);
                let height = if self.side == Side::Left { inner } else { outer };
                strips.push(Strip { surface, width, height, slope, style });
                inner = outer;
            }
        }
        Verge { strips, barrier: self.barrier }
    }
}

/// The heights of a strip's edge at its start and end.
pub fn edge_heights(strip: &Strip, side: Side) -> [f32; 2] {
    let across = if side == Side::Left { 1.0 } else { 0.0 };
    [0, 1].map(|end| strip.height[end] + across * strip.width[end] * strip.slope[end])
}

fn surface<'a>(group: Group<'a>, palette: &mut Palette<'a>) -> Option<u16> {
    palette.read(group.fields, &group.key("surface"))
}

//! The kinds of file that a picture can be.

use std::path::Path;

use anyhow::{Context, Result, bail};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Family, Query};
use resvg::usvg::{Options, Tree};

/// Of a PNG, for each of the SVG's.
const PIXELS_PER_UNIT: f32 = 2.0;
const FONTS: [&str; 4] = ["DejaVu Sans", "Liberation Sans", "Noto Sans", "Arial"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
}

impl Format {
    /// By the file's ending. One with none, such as `/dev/stdout`, gets SVG.
    pub fn of(file: &Path) -> Result<Format> {
        match file.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
            None | Some("svg") => Ok(Format::Svg),
            Some("png") => Ok(Format::Png),
            Some(other) => {
                bail!("{}: a picture ends in .svg or .png, not .{other}", file.display())
            }
        }
    }

    pub fn encode(self, svg: String) -> Result<Vec<u8>> {
        if self == Format::Svg {
            return Ok(svg.into_bytes());
        }
        let tree = Tree::from_str(&svg, &Options { fontdb: fonts().into(), ..Options::default() })?;
        let size = tree.size().to_int_size().scale_by(PIXELS_PER_UNIT);
        let pixels = size.and_then(|size| Pixmap::new(size.width(), size.height()));
        let mut pixels = pixels.context("the picture has no area")?;
        let scale = Transform::from_scale(PIXELS_PER_UNIT, PIXELS_PER_UNIT);
        resvg::render(&tree, scale, &mut pixels.as_mut());
        Ok(pixels.encode_png()?)
    }
}

fn fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let usual = fonts.query(&Query { families: &FONTS.map(Family::Name), ..Query::default() });
    let face = usual.and_then(|id| fonts.face(id)).or_else(|| fonts.faces().next());
    match face.and_then(|face| face.families.first()).cloned() {
        Some((family, _)) => fonts.set_sans_serif_family(family),
        None => log::warn!("no font is installed, so the PNG has no captions; an SVG would"),
    }
    fonts
}

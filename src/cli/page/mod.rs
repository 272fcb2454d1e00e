//! What the pages share. Each is one file of HTML, which can fetch nothing.

use serde_json::Value;

use crate::params::escape;

pub const BADGES_SCRIPT: &str = include_str!("badges.js");
pub const CHART_SCRIPT: &str = include_str!("chart.js");

pub struct Page<'a> {
    pub title: &'a str,
    pub style: &'a str,
    /// HTML, in which every name from a file has passed through [`escape`] or the SVG writer.
    pub body: &'a str,
    /// For the scripts, which put it into the page only as text.
    pub data: Value,
    /// Modules, each after those that it imports.
    pub scripts: &'a [&'a str],
}

impl Page<'_> {
    pub fn to_html(&self) -> String {
        let scripts =
            [include_str!("dom.js"), include_str!("finger.js")].iter().chain(self.scripts);
        format!(
            include_str!("frame.html"),
            title = escape(self.title),
            style = [include_str!("page.css"), self.style].concat(),
            body = self.body,
            // Nothing else can end a script's element.
            data = self.data.to_string().replace('<', "\\u003c"),
            script = scripts.map(|module| inline(module)).collect::<String>(),
        )
    }
}

/// A module as part of one script, in which all share their names.
fn inline(mut module: &str) -> String {
    if let Some((_, last_import)) = module.rsplit_once("\nimport ") {
        module = last_import.split_once(';').unwrap_or_default().1;
    }
    module.replace("\nexport ", "\n")
}

/// The cells are HTML.
pub fn table(id: &str, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows = rows.map(|cells| format!("<tr><td>{}</tr>\n", cells.join("<td>")));
    let (headings, rows) = (headings.join("<th>"), rows.collect::<String>());
    format!(
        "<div class=\"wide\"><table id=\"{id}\">\n<tr><th>{headings}</tr>\n{rows}</table></div>\n"
    )
}

/// A number that JSON writes with no more than that many decimals.
pub fn rounded(value: impl Into<f64>, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value.into() * scale).round() / scale + 0.0
}

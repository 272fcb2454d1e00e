//! The other forms in which circuits are published, so that a refusal can name the one at hand.

pub const DEGREES: &str = "it holds degrees of latitude and longitude";
pub const EDGES: &str = "it holds the road's left and right edges";
/// A file's kind shows within this many bytes.
const HEAD_BYTES: usize = 2000;

/// Why a file that could not be read as a centre line is none, if its form tells.
pub fn refusal(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_lowercase();
    let words: Vec<&str> = head.split(|it: char| !it.is_alphabetic()).collect();
    let has = |wanted: &[&str]| wanted.iter().any(|word| words.contains(word));
    let form = if bytes.starts_with(b"\x93NUMPY") {
        "it is a NumPy array (.npy), which `numpy.savetxt` turns into text"
    } else if bytes.starts_with(b"PK\x03\x04") {
        "it is a workbook or another zip archive"
    } else if ["\"coordinates\"", "\"featurecollection\""].iter().any(|it| head.contains(it)) {
        "it is GeoJSON, in degrees"
    } else if head.contains("<gpx") {
        "it is GPX, in degrees"
    } else if head.contains("<kml") {
        "it is KML, in degrees"
    } else if head.contains("x_m") {
        return None;
    } else if has(&["lat", "latitude"]) && has(&["lon", "lng", "long", "longitude"]) {
        DEGREES
    } else if names_an_edge(&words) {
        EDGES
    } else {
        return None;
    };
    Some(cannot_take(form))
}

/// Whether two sides each have a coordinate, as in `left_x` and `x_right`.
fn names_an_edge(words: &[&str]) -> bool {
    let is_edge = |side| words.windows(2).any(|pair| pair.contains(&side) && pair.contains(&"x"));
    (is_edge("left") && is_edge("right")) || (is_edge("inner") && is_edge("outer"))
}

pub fn cannot_take(form: &str) -> String {
    format!(
        "{form}; a circuit is read from a CSV file of its centre line in metres, with the columns \
         x_m, y_m, w_tr_right_m and w_tr_left_m"
    )
}

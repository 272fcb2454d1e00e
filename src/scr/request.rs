//! A client's datagrams: the handshake, and then an action for each state.

use crate::car::Controls;

/// The original's buffers hold this many bytes, and so do most clients'.
pub const MOST_BYTES: usize = 1000;
/// The focus looks no further aside than this many degrees.
const WIDEST_FOCUS: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    /// With the range finders' angles in degrees, if it names all of them.
    Handshake(Option<[f32; 19]>),
    Action(Action),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    pub controls: Controls,
    /// Where to look, in degrees to the right.
    pub focus: Option<f32>,
    pub wants_restart: bool,
    /// The first control whose value is no plain, finite number, and what it is read as.
    pub misread: Option<(&'static str, f32)>,
}

/// Why a datagram is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it has more than {MOST_BYTES} bytes")]
    Oversized,
    #[error("it is neither a handshake nor an action such as \"(accel 1)(steer 0)\"")]
    Malformed,
    #[error(
        "it is a handshake whose name does not begin with \"SCR\", as that of \"SCR(init …)\" does"
    )]
    Misnamed,
}

impl Request {
    pub fn parse(datagram: &[u8]) -> Result<Request, Fault> {
        if datagram.len() > MOST_BYTES {
            return Err(Fault::Oversized);
        }
        // Clients in C send their string's NUL too.
        let bytes = datagram.split(|&byte| byte == 0).next().unwrap_or_default();
        let text = str::from_utf8(bytes).map_err(|_| Fault::Malformed)?;
        if text.starts_with("SCR") {
            Ok(Request::Handshake(rays(text)))
        } else if group(text, "init").is_some() {
            Err(Fault::Misnamed)
        } else {
            action(text).map(Request::Action)
        }
    }
}

fn rays(text: &str) -> Option<[f32; 19]> {
    let angles = group(text, "init")?.take(19).map(finite);
    angles.collect::<Option<Vec<f32>>>()?.try_into().ok()
}

fn action(text: &str) -> Result<Action, Fault> {
    const NAMES: [&str; 7] = ["accel", "brake", "steer", "clutch", "gear", "focus", "meta"];
    let is_cut_short = text.rfind('(') > text.rfind(')');
    if is_cut_short || NAMES.iter().all(|name| group(text, name).is_none()) {
        return Err(Fault::Malformed);
    }
    let word = |name| group(text, name).map(|mut words| words.next().unwrap_or_default());
    let number = |name, missing: f32| word(name).map_or(missing, leading_number);
    // Clients get away with "(meta False)" and a list as the focus, which does them no harm.
    let mut driving = ["accel", "brake", "steer", "clutch", "gear"].into_iter();
    let misread = driving.find(|&name| word(name).is_some_and(|it| finite(it).is_none()));
    let controls = Controls {
        steer: number("steer", 0.0),
        throttle: number("accel", 0.0),
        brake: number("brake", 0.0),
        clutch: number("clutch", 0.0),
        gear: number("gear", 1.0) as i32,
        ..Controls::default()
    };
    Ok(Action {
        controls: controls.limited(),
        focus: Some(number("focus", 0.0).trunc()).filter(|it| it.abs() <= WIDEST_FOCUS),
        wants_restart: number("meta", 0.0) as i32 == 1,
        misread: misread.map(|name| (name, number(name, 0.0))),
    })
}

/// The words that follow the name in the first `(name word …)`.
fn group<'a>(text: &'a str, name: &str) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
    text.split_inclusive(')').find_map(|piece| {
        let mut words = piece.strip_suffix(')')?.split_once('(')?.1.split_ascii_whitespace();
        (words.next()? == name).then_some(words)
    })
}

fn finite(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.is_finite())
}

/// As the original's C++ stream reads a word: up to the first character that no number has, or as 0.
fn leading_number(word: &str) -> f32 {
    let mut pieces = word.split(|it: char| !it.is_ascii_digit() && !"+-.eE".contains(it));
    pieces.next().and_then(finite).unwrap_or(0.0)
}

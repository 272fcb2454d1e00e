//! A guest: someone's own pilot, in a library of its own name.
//!
//! Such a library outlives the program that it was built with, so all that passes between the two is
//! a stored format: the [`label`], the games' own interface, tuning files, and [`TELEMETRY_FILE`].

pub mod label;
mod seated;

use std::ffi::CStr;
use std::fs;

use seated::{Make, Seated};

use super::entry::Exported;
use super::library::Library;
use super::occupant::{Occupant, Terms};
use super::os;
use crate::pilot;
use crate::telemetry::Destination;

/// Lies beside the library in a race that the program runs, and holds a [`Destination`].
pub const TELEMETRY_FILE: &str = "telemetry.json";

/// Makes a crate a robot that TORCS and Speed Dreams load. It needs the feature `robot`, and
/// `crate-type = ["cdylib"]`.
///
/// ```ignore
/// unstuck::robot!("myrobot", |briefing| NeverStuck::new(briefing, MyPilot::default()));
/// ```
///
/// The name has up to 20 small letters and digits, and begins with a letter. The function
/// takes a [`&Briefing`](crate::Briefing) and makes a [`Pilot`](crate::Pilot) that is `Send`. It is
/// called for each car on the grid of each race.
///
/// A panic is logged, the car brakes for that tick, and its pilot is made afresh. After the fifth, or
/// a panic in the function itself, the car stands still. The game goes on. Whatever you write with the
/// `log` crate goes to the game's standard error: warnings and errors, or what `UNSTUCK_LOG` says.
#[cfg(any(feature = "robot", doc))]
#[macro_export]
macro_rules! robot {
    ($name:literal, $make:expr $(,)?) => {
        #[cfg(not(panic = "unwind"))]
        ::std::compile_error!("with `panic = \"abort\"`, a pilot's panic would end the game");

        const _: () = {
            static __GUEST: $crate::__export::Guest =
                $crate::__export::Guest::new($name, |it| $crate::__export::Guest::make(it, $make));
            #[unsafe(export_name = ::std::concat!($name, "Label"))]
            static __LABEL: $crate::__export::Label = $crate::__export::Label::new($name);
            $crate::__export_entries!($name, __GUEST.exported());
        };
    };
}

/// What `robot!` makes of a name and a function.
pub struct Guest {
    name: &'static str,
    make: Make,
}

#[allow(missing_docs, reason = "only `robot!` calls these")]
impl Guest {
    pub const fn new(name: &'static str, make: Make) -> Guest {
        Guest { name, make }
    }

    /// Tells the compiler the type of a closure's argument.
    pub fn make<P: pilot::Pilot + Send + 'static>(
        briefing: &pilot::Briefing,
        make: impl FnOnce(&pilot::Briefing) -> P,
    ) -> Box<dyn pilot::Pilot + Send> {
        Box::new(make(briefing))
    }

    pub fn exported(&'static self) -> Exported {
        Exported(self)
    }
}

impl Library for Guest {
    fn name(&self) -> &'static str {
        self.name
    }

    fn description(&self) -> &'static CStr {
        c"A robot written with unstuck"
    }

    fn own_section(&self) -> Option<&'static str> {
        Some(pilot::SECTION)
    }

    fn hire(&self, terms: Terms) -> Result<Box<dyn Occupant>, String> {
        Ok(Box::new(Seated::new(terms, self.make)))
    }

    fn telemetry(&self) -> Option<Destination> {
        let json = fs::read(os::own_library()?.with_file_name(TELEMETRY_FILE)).ok()?;
        let destination = serde_json::from_slice(&json);
        destination.inspect_err(|error| log::error!("{TELEMETRY_FILE} is not used: {error}")).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_telemetry_file_keeps_the_fields_that_built_libraries_read() {
        let written = serde_json::to_value(Destination::default()).unwrap();
        let first = serde_json::json!({
            "files": [], "names": [], "folder": null, "names_driver": false, "others": null
        });
        for (field, value) in first.as_object().unwrap() {
            assert_eq!(written.get(field), Some(value), "{field}");
        }
    }
}

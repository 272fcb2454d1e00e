//! The games' parameter handles, through which a car is handed over and a setup handed back.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::path::Path;
use std::ptr;

use super::memory::Address;
use super::os::{capture_file, function};
use crate::car::{Car, Figure, Setup};
use crate::params::Document;

type Raw = *mut c_void;
type Text = *const c_char;

/// The game's functions on handles.
pub struct Functions {
    number: unsafe extern "C" fn(Raw, Text, Text, Text, f32) -> f32,
    range: unsafe extern "C" fn(Raw, Text, Text, *mut f32, *mut f32) -> c_int,
    text: unsafe extern "C" fn(Raw, Text, Text, Text) -> Text,
    set_number: Setter,
    make: Maker,
    write: unsafe extern "C" fn(Text, Raw, Text) -> c_int,
}

/// TORCS 1.3.4 for Windows lends no function that also sets a number's range.
enum Setter {
    WithRange(unsafe extern "C" fn(Raw, Text, Text, Text, f32, f32, f32) -> c_int),
    Plain(unsafe extern "C" fn(Raw, Text, Text, Text, f32) -> c_int),
}

/// No TORCS for Windows lends one that reads a buffer.
enum Maker {
    FromBuffer(unsafe extern "C" fn(*mut c_char) -> Raw),
    FromFile(unsafe extern "C" fn(Text, c_int) -> Raw),
}

/// A handle that the game has lent for the length of a callback.
#[derive(Clone, Copy)]
pub struct Handle<'a> {
    raw: Raw,
    functions: &'a Functions,
}

impl Functions {
    pub fn find() -> Result<Functions, String> {
        // SAFETY: each mangled name states the signature of its field. The plain ones are of TORCS
        // for Windows, and have the same.
        unsafe {
            Ok(Functions {
                number: function(&[c"_Z12GfParmGetNumPvPKcS1_S1_f", c"GfParmGetNum"])?,
                range: function(&[
                    c"_Z22GfParmGetNumBoundariesPvPKcS1_PfS2_",
                    c"_Z22GfParmGetNumBoundariesPvPcS0_PfS1_",
                    c"GfParmGetNumBoundaries",
                ])?,
                text: function(&[c"_Z12GfParmGetStrPvPKcS1_S1_", c"GfParmGetStr"])?,
                set_number: function(&[
                    c"_Z14GfParmSetNumExPvPKcS1_S1_fff",
                    c"_Z12GfParmSetNumPvPKcS1_S1_fff",
                    c"GfParmSetNumEx",
                ])
                .map(Setter::WithRange)
                .or_else(|_| function(&[c"GfParmSetNum"]).map(Setter::Plain))?,
                make: function(&[c"_Z13GfParmReadBufPc"])
                    .map(Maker::FromBuffer)
                    .or_else(|_| function(&[c"GfParmReadFile"]).map(Maker::FromFile))?,
                write: function(&[c"_Z15GfParmWriteFilePKcPvS0_", c"GfParmWriteFile"])?,
            })
        }
    }

    /// Whether they are those of TORCS 1.3.4. The layout cannot tell before there is a car, and by
    /// then the setup has been chosen.
    pub fn are_early(&self) -> bool {
        matches!(self.set_number, Setter::Plain(_))
    }

    /// # Safety
    /// The address must be null or one of the game's handles.
    pub unsafe fn handle<'a>(&'a self, address: Address<'a>) -> Option<Handle<'a>> {
        (!address.is_null()).then_some(Handle { raw: address.pointer(), functions: self })
    }

    /// A new handle that holds a setup, for the game to own; null if the game cannot make one.
    pub fn setup(&self, setup: &Setup, car: &Car) -> Raw {
        let raw = self.empty_handle();
        for (setting, value) in setup.iter().take_while(|_| !raw.is_null()) {
            let (min, max) = car.range_of(setting).unwrap_or(value..=value).into_inner();
            let (section, key) = (c_text(&setting.section()), c_text(setting.key()));
            let (section, key, unit) = (section.as_ptr(), key.as_ptr(), ptr::null());
            // SAFETY: the handle is the game's, and a null unit means SI.
            unsafe {
                match self.set_number {
                    Setter::WithRange(set) => set(raw, section, key, unit, value, min, max),
                    Setter::Plain(set) => set(raw, section, key, unit, value),
                }
            };
        }
        raw
    }

    fn empty_handle(&self) -> Raw {
        /// The modes that give an empty handle for a missing file, and share it with nobody.
        const CREATE_PRIVATE: c_int = 0x4 | 0x8;
        let mut empty = *b"<?xml version=\"1.0\"?>\n<params name=\"setup\"></params>\n\0";
        // SAFETY: each is given a C string.
        unsafe {
            match self.make {
                Maker::FromBuffer(parse) => parse(empty.as_mut_ptr().cast()),
                // No file on Windows can have this name.
                Maker::FromFile(read) => read(c"unstuck's setup?".as_ptr(), CREATE_PRIVATE),
            }
        }
    }
}

impl Handle<'_> {
    /// In SI units.
    pub fn number(self, section: &str, key: &str) -> Option<f32> {
        let (section, key) = (c_text(section), c_text(key));
        // SAFETY: the handle is the game's, and a null unit means SI.
        let value = unsafe {
            (self.functions.number)(self.raw, section.as_ptr(), key.as_ptr(), ptr::null(), f32::NAN)
        };
        value.is_finite().then_some(value)
    }

    pub fn text(self, section: &str, key: &str) -> Option<String> {
        let (section, key) = (c_text(section), c_text(key));
        // SAFETY: the handle is the game's, and the result is null or a string that it keeps.
        unsafe {
            let text = (self.functions.text)(self.raw, section.as_ptr(), key.as_ptr(), ptr::null());
            (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
        }
    }

    /// The car that the handle describes.
    pub fn car(self, name: &str) -> Result<Car, String> {
        let xml =
            self.to_xml().map_err(|error| format!("cannot list the car's figures: {error}"))?;
        let document = Document::parse(&xml, Path::new(name)).map_err(|error| error.to_string())?;
        let mut car = Car::from_params(name, &document.root);
        // The XML told which figures there are, but only to six digits.
        for (path, figure) in &mut car.numbers {
            let exact = path.rsplit_once('/').and_then(|(section, key)| self.figure(section, key));
            *figure = exact.unwrap_or(*figure);
        }
        Ok(car)
    }

    fn figure(self, section: &str, key: &str) -> Option<Figure> {
        let value = self.number(section, key)?;
        let (section, key) = (c_text(section), c_text(key));
        let (mut min, mut max) = (value, value);
        // SAFETY: the handle is the game's.
        unsafe {
            (self.functions.range)(self.raw, section.as_ptr(), key.as_ptr(), &mut min, &mut max)
        };
        // TORCS's merging leaves a range upside down where a car lies outside its category's.
        Some(Figure { value, min: min.min(value), max: max.max(value) })
    }

    /// TORCS can list a handle's keys only by writing it to a file.
    fn to_xml(self) -> io::Result<Vec<u8>> {
        let xml = capture_file(|path| {
            // SAFETY: the handle is the game's, and a null name keeps the one that it has.
            match unsafe { (self.functions.write)(path.as_ptr(), self.raw, ptr::null()) } {
                0 => Ok(()),
                _ => Err(io::Error::other("the game did not write them")),
            }
        })?;
        // Speed Dreams' formulas are no figures.
        let is_formula = |line: &&[u8]| line.trim_ascii_start().starts_with(b"<attform");
        let lines = xml.split_inclusive(|&byte| byte == b'\n').filter(|line| !is_formula(line));
        Ok(lines.flatten().copied().collect())
    }
}

pub fn c_text(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

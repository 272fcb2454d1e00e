//! The game's structures as blocks of bytes, read and written through a layout table.

use std::ffi::c_void;
use std::fs;
use std::ops::Range;

use super::bindings::{ABSENT, DoubleAt, FlagAt, FloatAt, IntAt, PointerAt, TEXT_BYTES, TextAt};

/// An address in the game, which nothing can be read from until it is made a [`Block`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Address(pub usize);

impl<T> From<*mut T> for Address {
    fn from(pointer: *mut T) -> Address {
        Address(pointer.expose_provenance())
    }
}

impl Address {
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    pub fn pointer(self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.0)
    }

    /// The address of an element of the array that starts here.
    pub fn element(self, index: usize, size: i32) -> Address {
        Address(self.0.wrapping_add(index * size as usize))
    }
}

/// An entry of a layout table.
///
/// # Safety
/// Any bytes must make a valid `Value`.
pub unsafe trait Field: Copy {
    type Value: Copy;
    fn offset(self) -> i32;
}

macro_rules! fields {
    ($($field:ident => $value:ty),*) => {$(
        // SAFETY: these are plain numbers.
        unsafe impl Field for $field {
            type Value = $value;
            fn offset(self) -> i32 {
                self.offset
            }
        }

        impl From<i32> for $field {
            fn from(offset: i32) -> $field {
                $field { offset }
            }
        }
    )*};
}

fields! {
    FlagAt => u8,
    IntAt => i32,
    FloatAt => f32,
    DoubleAt => f64,
    PointerAt => Address,
    TextAt => [u8; TEXT_BYTES as usize]
}

pub const POINTER_BYTES: i32 = size_of::<Address>() as i32;

/// One of the game's structures. It must not be used once the race is over.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    address: Address,
    size: usize,
}

impl Block {
    /// # Safety
    /// Unless it is null, the address must hold `size` bytes for as long as the block is used.
    pub unsafe fn new(address: Address, size: i32) -> Option<Block> {
        (!address.is_null()).then_some(Block { address, size: size as usize })
    }

    pub fn address(self) -> Address {
        self.address
    }

    pub fn get<F: Field>(self, field: F) -> F::Value {
        // SAFETY: `place` keeps within the block, and any bytes are a value.
        unsafe { self.place(field).read_unaligned() }
    }

    /// Reads a field that not every release has.
    pub fn get_if_present<F: Field>(self, field: F) -> Option<F::Value> {
        (field.offset() != ABSENT).then(|| self.get(field))
    }

    /// Does nothing where the release lacks the field.
    ///
    /// # Safety
    /// The field must come from the layout that this block was found to have.
    pub unsafe fn set<F: Field>(self, field: F, value: F::Value) {
        if field.offset() != ABSENT {
            // SAFETY: `place` keeps within the block, and the caller vouches for the field.
            unsafe { self.place(field).write_unaligned(value) }
        }
    }

    /// The block seen so that a field of an array's first element leads to that of another.
    pub fn element(self, index: usize, size: i32) -> Block {
        let address = self.address.element(index, size);
        Block { address, size: self.size.saturating_sub(index * size as usize) }
    }

    /// The element of a block that is an array of pointers.
    pub fn pointer_at(self, index: usize) -> Address {
        self.element(index, POINTER_BYTES).get(PointerAt::from(0))
    }

    fn place<F: Field>(self, field: F) -> *mut F::Value {
        let room = self.size.checked_sub(size_of::<F::Value>());
        let offset = usize::try_from(field.offset()).ok().filter(|&offset| Some(offset) <= room);
        self.address.pointer().wrapping_byte_add(offset.expect("a field lies in its block")).cast()
    }
}

/// The memory that the process may read. While a layout is still a guess, any pointer that it
/// leads to may be no pointer at all, and following that would crash the game.
pub struct Readable(Vec<Range<usize>>);

impl Readable {
    pub fn now() -> Result<Readable, String> {
        const MAPS: &str = "/proc/self/maps";
        let maps = fs::read(MAPS).map_err(|error| format!("cannot read {MAPS}: {error}"))?;
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for range in String::from_utf8_lossy(&maps).lines().filter_map(readable_range) {
            match ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => ranges.push(range),
            }
        }
        Ok(Readable(ranges))
    }

    pub fn block(&self, address: Address, size: i32) -> Option<Block> {
        let size = usize::try_from(size).ok()?;
        (self.bytes_from(address) >= size.max(1)).then_some(Block { address, size })
    }

    /// A C string.
    pub fn text(&self, address: Address) -> Option<String> {
        const LONGEST: usize = 1024;
        let start = address.pointer().cast::<u8>();
        let mut bytes = Vec::new();
        for index in 0..self.bytes_from(address).min(LONGEST) {
            // SAFETY: the index lies within readable memory.
            match unsafe { start.add(index).read() } {
                0 => return Some(String::from_utf8_lossy(&bytes).into_owned()),
                byte => bytes.push(byte),
            }
        }
        None
    }

    fn bytes_from(&self, address: Address) -> usize {
        let next = self.0.partition_point(|range| range.end <= address.0);
        let range = self.0.get(next).filter(|range| range.contains(&address.0));
        range.map_or(0, |range| range.end - address.0)
    }
}

/// Reads a line such as `7f00-7f80 rw-p 0000 00:00 0 [heap]`.
fn readable_range(line: &str) -> Option<Range<usize>> {
    let (span, rest) = line.split_once(' ')?;
    let (start, end) = span.split_once('-')?;
    let number = |digits| usize::from_str_radix(digits, 16).ok();
    // The kernel's own pages are listed as readable, yet some of them fault.
    (rest.starts_with('r') && !rest.contains("[vvar")).then_some(number(start)?..number(end)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mapped_memory_becomes_a_block() {
        let mut numbers = vec![7i32, 8, 9];
        let readable = Readable::now().unwrap();
        let block = readable.block(numbers.as_mut_ptr().into(), 12).unwrap();
        assert_eq!(block.element(1, 4).get(IntAt::from(4)), 9);
        assert_eq!(block.get_if_present(IntAt::from(ABSENT)), None);
        for wild in [0, 8, 0x3f80_0000_3f80_0000, usize::MAX] {
            assert!(readable.block(Address(wild), 12).is_none());
            assert!(readable.text(Address(wild)).is_none());
        }
    }

    #[test]
    #[should_panic = "a field lies in its block"]
    fn a_field_beyond_the_block_is_not_read() {
        let mut numbers = vec![7i32, 8, 9];
        let block = Readable::now().unwrap().block(numbers.as_mut_ptr().into(), 8).unwrap();
        block.get(IntAt::from(5));
    }
}

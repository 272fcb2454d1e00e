//! The game's structures as blocks of bytes, read and written through a layout table.
//!
//! Any bytes of the game can be read as an [`Address`], so that type promises nothing: safe code can
//! only have [`Readable`] check it, and read the [`Block`] that it gets. Writing takes a [`Writable`],
//! which comes only from what the game has [`Lent`]. None outlives its callback but an [`Identity`].

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use super::bindings::{ABSENT, DoubleAt, FlagAt, FloatAt, IntAt, PointerAt, TEXT_BYTES, TextAt};
use super::os;

/// What may be an address in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Address<'call>(usize, PhantomData<&'call c_void>);

/// An address that the game has passed to the running callback, or that a trusted table leads to.
#[derive(Clone, Copy, Debug)]
pub struct Lent<'call>(Address<'call>);

/// Tells whether two addresses were the same, after the callbacks that lent them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity(usize);

impl<'call> Lent<'call> {
    /// # Safety
    /// It must be an argument of the running callback, whose memory the game leaves alone meanwhile.
    pub unsafe fn new<T>(argument: &'call *mut T) -> Lent<'call> {
        Lent(Address(argument.expose_provenance(), PhantomData))
    }

    pub fn address(self) -> Address<'call> {
        self.0
    }

    pub fn identity(self) -> Identity {
        self.0.identity()
    }
}

impl Address<'_> {
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    pub fn pointer(self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.0)
    }

    pub fn identity(self) -> Identity {
        Identity(self.0)
    }

    /// Its index in the array that starts at `first`.
    pub fn index_from(self, first: Identity, element_size: i32) -> Option<usize> {
        self.0.checked_sub(first.0)?.checked_div(element_size as usize)
    }
}

#[cfg(feature = "harness")]
impl Identity {
    /// The address again, to be [`Lent`] where the game is known to have kept it.
    pub fn pointer(self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.0)
    }
}

/// An entry of a layout table.
///
/// # Safety
/// Any bytes must make a valid `Value`.
pub unsafe trait Field: Copy {
    type Value<'call>: Copy;
    fn offset(self) -> i32;
}

macro_rules! fields {
    ($($field:ident => $value:ty),*) => {$(
        // SAFETY: these are plain numbers.
        unsafe impl Field for $field {
            type Value<'call> = $value;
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
    PointerAt => Address<'call>,
    TextAt => [u8; TEXT_BYTES as usize]
}

pub const POINTER_BYTES: i32 = size_of::<Address>() as i32;

/// Memory that can be read for the length of a callback, whatever it holds.
#[derive(Clone, Copy, Debug)]
pub struct Block<'call> {
    address: Address<'call>,
    size: usize,
}

/// One of the game's structures, whose layout is known.
#[derive(Clone, Copy, Debug)]
pub struct Writable<'call>(Block<'call>);

impl<'call> Block<'call> {
    pub fn address(self) -> Address<'call> {
        self.address
    }

    pub fn get<F: Field>(self, field: F) -> F::Value<'call> {
        // SAFETY: `place` keeps within the block, and any bytes are a value.
        unsafe { self.place(field).read_unaligned() }
    }

    /// Reads a field that not every release has.
    pub fn get_if_present<F: Field>(self, field: F) -> Option<F::Value<'call>> {
        (field.offset() != ABSENT).then(|| self.get(field))
    }

    /// The block seen so that a field of an array's first element leads to that of another.
    pub fn element(self, index: usize, size: i32) -> Block<'call> {
        let skipped = index.saturating_mul(size as usize).min(self.size);
        Block { address: Address(self.address.0 + skipped, PhantomData), size: self.size - skipped }
    }

    /// The element of a block that is an array of pointers.
    pub fn pointer_at(self, index: usize) -> Address<'call> {
        self.element(index, POINTER_BYTES).get(PointerAt::from(0))
    }

    fn place<F: Field>(self, field: F) -> *mut F::Value<'call> {
        let room = self.size.checked_sub(size_of::<F::Value<'call>>());
        let offset = usize::try_from(field.offset()).ok().filter(|&offset| Some(offset) <= room);
        self.address.pointer().wrapping_byte_add(offset.expect("a field lies in its block")).cast()
    }
}

impl<'call> Writable<'call> {
    /// # Safety
    /// Unless it is null, the address must hold `size` bytes.
    pub unsafe fn new(Lent(address): Lent<'call>, size: i32) -> Option<Writable<'call>> {
        (!address.is_null()).then_some(Writable(Block { address, size: size as usize }))
    }

    /// # Safety
    /// The field must come from the layout that this block was found to have.
    pub unsafe fn follow(self, field: PointerAt) -> Lent<'call> {
        Lent(self.get(field))
    }

    /// Does nothing where the release lacks the field.
    ///
    /// # Safety
    /// The field must come from the layout that this block was found to have.
    pub unsafe fn set<F: Field>(self, field: F, value: F::Value<'call>) {
        if field.offset() != ABSENT {
            // SAFETY: `place` keeps within the block, and the caller vouches for the field.
            unsafe { self.place(field).write_unaligned(value) }
        }
    }

    /// As [`Block::element`].
    pub fn element(self, index: usize, size: i32) -> Writable<'call> {
        Writable(self.0.element(index, size))
    }
}

impl<'call> Deref for Writable<'call> {
    type Target = Block<'call>;

    fn deref(&self) -> &Block<'call> {
        &self.0
    }
}

/// The memory that the process may read. While a layout is still a guess, any pointer that it
/// leads to may be no pointer at all, and following that would crash the game.
pub struct Readable<'call>(Vec<Range<usize>>, PhantomData<Address<'call>>);

impl<'call> Readable<'call> {
    /// It holds for the callback that lent the address.
    pub fn during(_: Lent<'call>) -> Result<Readable<'call>, String> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for range in os::readable_ranges()? {
            match ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => ranges.push(range),
            }
        }
        Ok(Readable(ranges, PhantomData))
    }

    pub fn block(&self, address: Address<'call>, size: i32) -> Option<Block<'call>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mapped_memory_becomes_a_block() {
        let mut numbers = vec![7i32, 8, 9];
        let pointer = numbers.as_mut_ptr();
        // SAFETY: the numbers outlive the pointer.
        let lent = unsafe { Lent::new(&pointer) };
        let readable = Readable::during(lent).unwrap();
        let block = readable.block(lent.address(), 12).unwrap();
        assert_eq!(block.element(1, 4).get(IntAt::from(4)), 9);
        assert_eq!(block.get_if_present(IntAt::from(ABSENT)), None);
        for wild in [0, 8, 0x3f80_0000_3f80_0000_u64 as usize, usize::MAX] {
            assert!(readable.block(Address(wild, PhantomData), 12).is_none());
            assert!(readable.text(Address(wild, PhantomData)).is_none());
        }
    }

    #[test]
    #[should_panic = "a field lies in its block"]
    fn a_field_beyond_the_block_is_not_read() {
        let mut numbers = vec![7i32, 8, 9];
        let pointer = numbers.as_mut_ptr();
        // SAFETY: the numbers outlive the pointer, and hold more than eight bytes.
        let block = unsafe { Writable::new(Lent::new(&pointer), 8) }.unwrap();
        block.get(IntAt::from(5));
    }
}

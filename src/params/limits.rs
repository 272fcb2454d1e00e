//! What one file may ask of the reader. The largest real track has 0.2 MB, 4,600 elements, sections
//! six deep and two entities. A converted circuit of 50 km has about 10 MB and 180,000 elements.

/// Of a file, together with all that its entities stand for.
pub const MOST_BYTES: usize = 16 << 20;
pub const MOST_ELEMENTS: usize = 250_000;
/// Elements within elements.
pub const MOST_DEPTH: usize = 32;
/// Entities within entities.
pub const MOST_ENTITY_DEPTH: usize = 8;
/// Uses of entities, counting those within other entities.
pub const MOST_ENTITY_USES: usize = 10_000;
/// Of a key, or of a section's whole path. The games' own buffers hold no more.
pub const MOST_NAME_BYTES: usize = 255;
/// Of any other value.
pub const MOST_VALUE_BYTES: usize = 4096;
/// Further problems in a file go unreported.
pub const MOST_PROBLEMS: usize = 100;

use std::ops::RangeInclusive;

use super::Unit;

/// The declaration of one tunable constant. Its default and range are in its own unit.
#[derive(Clone, Debug)]
pub struct Key {
    pub section: &'static str,
    pub name: &'static str,
    pub unit: &'static str,
    pub default: f32,
    pub range: RangeInclusive<f32>,
    /// What it does, as written in its doc comment.
    pub effect: &'static str,
}

impl Key {
    /// A value in this key's unit as SI.
    pub fn to_si(&self, value: f32) -> f32 {
        (f64::from(value) * Unit::parse(self.unit).in_si) as f32
    }

    /// The range in SI.
    pub fn si_range(&self) -> RangeInclusive<f32> {
        self.to_si(*self.range.start())..=self.to_si(*self.range.end())
    }
}

/// Declares a struct of tunable constants. Each is written once, with its effect, XML key, default,
/// unit and range; `default.xml` and the reference page are made from that. Fields hold SI values.
///
/// ```text
/// tunables! {
///     pub struct Example {
///         "Section" {
///             /// How far ahead it looks.
///             reach: "reach" = 20.0 "m", 5.0..=50.0;
///         }
///     }
/// }
/// ```
macro_rules! tunables {
    ($(#[$about:meta])* pub struct $group:ident {
        $($section:literal {
            $($(#[doc = $effect:literal])+ $field:ident: $name:literal = $default:literal $unit:literal, $range:expr;)*
        })*
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $group {
            $($($(#[doc = $effect])+ pub $field: f32,)*)*
        }

        impl $group {
            /// Each constant's declaration and value.
            pub fn entries(&mut self) -> Vec<($crate::params::Key, &mut f32)> {
                vec![$($((
                    $crate::params::Key {
                        section: $section,
                        name: $name,
                        unit: $unit,
                        default: $default,
                        range: $range,
                        effect: concat!($($effect),+).trim_ascii(),
                    },
                    &mut self.$field,
                ),)*)*]
            }
        }

        impl Default for $group {
            fn default() -> Self {
                let mut group = $group { $($($field: 0.0,)*)* };
                for (key, value) in group.entries() {
                    *value = key.to_si(key.default);
                }
                group
            }
        }
    };
}
pub(crate) use tunables;

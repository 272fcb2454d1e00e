//! A car: the figures that the game holds for it, what a garage may change, and its parts in the
//! form that physics and driver compute with.

mod aero;
mod category;
mod conditions;
mod controls;
mod curve;
mod drivetrain;
mod engine;
mod figures;
mod heat;
#[cfg(feature = "sim")]
mod import;
mod setting;
mod setup;
mod spec;
mod state;
mod suspension;
mod tyre;

pub use aero::{AIR_DENSITY, Aero, Wing};
pub use category::find_category;
pub use conditions::{Conditions, Level, Model, Weather};
pub use controls::Controls;
pub use curve::Curve;
pub use drivetrain::{Coupling, Differential, Drive, Drivetrain, Gear};
pub use engine::{Engine, TorqueCurve};
pub use figures::{Car, Figure, Part, is_car_section};
pub use heat::{Cooling, TyreHeat, TyreWork, ZERO_CELSIUS};
#[cfg(feature = "sim")]
pub use import::import;
pub use setting::{Adjustment, Component, End, Setting};
pub use setup::Setup;
pub use spec::{Axle, Balance, Features, GRAVITY, Parts, Spec, Wheel};
pub use state::{CarState, WheelState};
pub use suspension::Suspension;
pub use tyre::{Compound, Tyre, TyreLaw};

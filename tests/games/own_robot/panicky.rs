//! A robot whose pilot borrows nothing, and panics as often as its constants say.

use std::sync::atomic::{AtomicU32, Ordering};

use unstuck::{Controls, Pilot, View};

static PANICS: AtomicU32 = AtomicU32::new(0);

unstuck::robot!("panicky", |briefing| {
    assert!(briefing.constant("on the grid", 0.0) == 0.0, "a drill on the grid");
    Panicky { panics: briefing.constant("panics", 0.0) as u32 }
});

struct Panicky {
    panics: u32,
}

impl Pilot for Panicky {
    fn drive(&mut self, view: &View) -> Controls {
        if view.time() > 5.0 && PANICS.fetch_add(1, Ordering::Relaxed) < self.panics {
            panic!("a drill under way");
        }
        let [ahead, left] = view.road_point(10.0, 0.0);
        let mut controls = Controls::default();
        controls.steer = left.atan2(ahead) / view.steer_lock();
        controls.throttle = (0.3 * (18.0 - view.velocity()[0])).min(0.5);
        controls.gear = 1;
        controls
    }
}

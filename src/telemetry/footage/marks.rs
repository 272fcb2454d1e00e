//! Finds the moments of a race that are worth a look.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::contact;
use super::sighting::{Intent, Sighting, Status};
use crate::geometry::Side;
use crate::track::Track;

/// Touches or recoveries less than this apart are one.
const PAUSE_S: f64 = 1.0;
/// A pass counts once the car leads by this much, so that a duel side by side is none.
const CLEAR_M: f32 = 6.0;
const MOST_OF_A_KIND: usize = 1500;
const MOST_MODES_NAMED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Contact,
    Wall,
    Recovery,
    Stop,
    Pass,
    Retirement,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub kind: Kind,
    pub time: f64,
    pub until: f64,
    /// By their places on the grid. Of two, the first is the one that hit or passed.
    pub cars: Vec<usize>,
    /// The first car's.
    pub raced: f32,
    /// The closing speed of a contact, and otherwise the first car's.
    pub speed: f32,
    /// What each of the cars took, in a contact or at a wall.
    pub damage: Vec<f32>,
    /// The part that was hit in a contact, or the modes of a recovery.
    pub words: Vec<String>,
}

/// A kind of mark and its cars, the lesser first. A single car stands twice.
type Key = (Kind, [usize; 2]);

pub struct Marks {
    track: Arc<Track>,
    pub all: Vec<Mark>,
    pub left_out: usize,
    counts: HashMap<Kind, usize>,
    /// When each was last seen, and its mark if it got one.
    latest: HashMap<Key, (f64, Option<usize>)>,
    /// Of the last look.
    pub time: f64,
    before: Vec<Sighting>,
    /// Whether the car of the row was the last to lead that of the column clearly.
    leads: Vec<Vec<bool>>,
}

impl Marks {
    pub fn new(track: Arc<Track>) -> Marks {
        Marks {
            track,
            all: Vec::new(),
            left_out: 0,
            counts: HashMap::new(),
            latest: HashMap::new(),
            time: 0.0,
            before: Vec::new(),
            leads: Vec::new(),
        }
    }

    pub fn last_seen(&self) -> (f64, Vec<Sighting>) {
        (self.time, self.before.clone())
    }

    pub fn observe<'a>(
        &mut self,
        time: f64,
        cars: &[Sighting],
        intents: impl Iterator<Item = Option<&'a Intent>>,
    ) {
        self.time = time;
        if self.before.len() != cars.len() {
            self.before = cars.to_vec();
            let leads = |car: &Sighting| cars.iter().map(|it| car.raced >= it.raced).collect();
            self.leads = cars.iter().map(leads).collect();
        }
        self.find_touches(cars);
        self.find_passes(cars);
        for (id, intent) in intents.enumerate() {
            match (self.before[id].status, cars[id].status) {
                (_, Status::InPit) => drop(self.mark(Kind::Stop, &[id], cars)),
                (Status::Racing | Status::InPit, Status::Retired) => {
                    self.mark(Kind::Retirement, &[id], cars);
                }
                (_, Status::Racing) => self.find_recovery(id, intent, cars),
                _ => {}
            }
        }
        self.before.copy_from_slice(cars);
    }

    /// Where a game's flags stay set, only the damage tells of later touches.
    fn find_touches(&mut self, cars: &[Sighting]) {
        let mut touches: Vec<Key> = Vec::new();
        for (id, car) in cars.iter().enumerate() {
            let before = self.before[id];
            let is_hurt = car.damage > before.damage;
            let is_new_wall = car.touches_wall && !before.touches_wall;
            let is_new_car = car.touches_car && !before.touches_car;
            if !(before.status.is_in_the_race() && (is_hurt || is_new_wall || is_new_car)) {
                continue;
            }
            let partners = (0..cars.len()).filter(|&other| {
                other != id && car.touches_car && cars[other].touches_car && (is_hurt || is_new_car)
            });
            for pair in partners.map(|other| [id.min(other), id.max(other)]) {
                if !touches.contains(&(Kind::Contact, pair)) && self.find_contact(pair, cars) {
                    touches.push((Kind::Contact, pair));
                }
            }
            let has_partner = touches.iter().any(|(_, pair)| pair.contains(&id));
            if is_new_wall || (!has_partner && contact::is_by_a_wall(&self.track, car)) {
                self.mark(Kind::Wall, &[id], cars);
                touches.push((Kind::Wall, [id; 2]));
            }
        }
        self.share_damage(&touches, cars);
    }

    /// The games tell only a car's total, so its touches of one tick get even shares.
    fn share_damage(&mut self, touches: &[Key], cars: &[Sighting]) {
        for index in touches.iter().filter_map(|key| self.latest[key].1) {
            let mark = &mut self.all[index];
            for (&id, damage) in mark.cars.iter().zip(&mut mark.damage) {
                let shares = touches.iter().filter(|(_, pair)| pair.contains(&id)).count();
                if self.before[id].status.is_in_the_race() {
                    *damage += (cars[id].damage - self.before[id].damage).max(0.0) / shares as f32;
                }
            }
        }
    }

    fn find_contact(&mut self, pair: [usize; 2], cars: &[Sighting]) -> bool {
        let Some(meeting) = contact::meeting(&self.track, pair.map(|id| &cars[id])) else {
            return false;
        };
        let blow = contact::blow(&self.track, pair.map(|id| &self.before[id]), &meeting);
        let pair = if blow.is_by_first { pair } else { [pair[1], pair[0]] };
        if let Some(mark) = self.mark(Kind::Contact, &pair, cars).filter(|it| it.words.is_empty()) {
            (mark.speed, mark.words) = (blow.closing_speed, vec![blow.part.to_owned()]);
        }
        true
    }

    fn find_passes(&mut self, cars: &[Sighting]) {
        for (id, car) in cars.iter().enumerate() {
            for (other, passed) in cars.iter().enumerate() {
                if car.raced > passed.raced + CLEAR_M && !self.leads[id][other] {
                    (self.leads[id][other], self.leads[other][id]) = (true, false);
                    if self.is_racing(car) && self.is_racing(passed) {
                        self.mark(Kind::Pass, &[id, other], cars);
                    }
                }
            }
        }
    }

    fn is_racing(&self, car: &Sighting) -> bool {
        let place = car.place(&self.track);
        let is_in_pit_lane = place.offset.abs() > self.track.segment(place).half_width()
            && self.track.is_by_pit_lane(place, Side::of(place.offset));
        car.status == Status::Racing && !is_in_pit_lane
    }

    fn find_recovery(&mut self, id: usize, intent: Option<&Intent>, cars: &[Sighting]) {
        let Some(Intent { mode, is_recovering: true, .. }) = intent else { return };
        let Some(Mark { words, .. }) = self.mark(Kind::Recovery, &[id], cars) else { return };
        if words.len() < MOST_MODES_NAMED && !words.iter().any(|word| word == mode) {
            words.push((*mode).to_owned());
        }
    }

    /// Makes a mark, or prolongs the one that is going on. None once there are too many.
    fn mark(&mut self, kind: Kind, ids: &[usize], cars: &[Sighting]) -> Option<&mut Mark> {
        let (first, last) = (ids[0], ids[ids.len() - 1]);
        let key = (kind, [first.min(last), first.max(last)]);
        let goes_on = |seen: f64| match kind {
            Kind::Pass => false,
            Kind::Stop => self.before[first].status == Status::InPit,
            _ => self.time - seen < PAUSE_S,
        };
        let index = match self.latest.get(&key) {
            Some(&(seen, index)) if goes_on(seen) => index,
            _ => self.begin(kind, ids, cars[first].raced),
        };
        self.latest.insert(key, (self.time, index));
        let mark = &mut self.all[index?];
        mark.until = self.time;
        Some(mark)
    }

    fn begin(&mut self, kind: Kind, ids: &[usize], raced: f32) -> Option<usize> {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        if *count > MOST_OF_A_KIND {
            self.left_out += 1;
            return None;
        }
        self.all.push(Mark {
            kind,
            time: self.time,
            until: self.time,
            cars: ids.to_vec(),
            raced,
            speed: self.before[ids[0]].velocity.length(),
            damage: vec![0.0; ids.len()],
            words: Vec::new(),
        });
        Some(self.all.len() - 1)
    }
}

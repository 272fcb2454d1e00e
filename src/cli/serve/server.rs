//! The exchange with the clients: handshakes, and then a state and an action in every step.

use std::net::IpAddr;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::options::Options;
use super::port::{Heard, Port};
use crate::cli::interrupt;
use crate::scr::reply;
use crate::scr::request::Action;

/// How often a wait looks up, for Ctrl-C, for a client that has gone, or for another port.
const GLANCE: Duration = Duration::from_millis(20);
/// A client whose datagram was dropped may believe that it has answered. After this long it gets the
/// next state, where both would else wait for ever.
const TIME_TO_CORRECT: Duration = Duration::from_secs(1);

/// One run of a race, as the server sees it.
pub trait Served {
    fn time(&self) -> f64;

    /// Whether a client's car is on the track, which it still is after it has finished.
    fn is_running(&self, client: usize) -> bool;

    /// Whether each of their cars has finished or retired.
    fn is_over_for_clients(&self) -> bool;

    /// Whether no state follows this one.
    fn is_over(&self) -> bool;

    /// The message for a client with those range finders.
    fn state(&mut self, client: usize, rays: [f32; 19]) -> String;

    /// It holds until the client's next.
    fn act(&mut self, client: usize, action: Action);

    /// Moves on to the moment of the next state.
    fn advance(&mut self);
}

pub struct Server {
    ports: Vec<Port>,
    is_real_time: bool,
    timeout: Option<Duration>,
    patience: Option<Duration>,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    /// The race has been run, or the user has interrupted it.
    Over,
    Restart,
    /// With the message that says so.
    Gone(String),
}

impl Server {
    pub fn listen(options: &Options, address: IpAddr, clients: u16) -> Result<Server> {
        let ports =
            options.ports(clients)?.into_iter().map(|port| Port::bind((address, port).into()));
        let ports: Vec<Port> = ports.collect::<Result<_>>()?;
        ports.iter().for_each(|port| eprintln!("listening on UDP {}", port.address));
        Ok(Server {
            ports,
            is_real_time: options.real_time,
            timeout: options.timeout(),
            patience: options.patience.map(|seconds| Duration::from_secs(seconds.into())),
        })
    }

    /// Waits until every port has a client, or says why there is no race. After a restart a closed
    /// socket tells nothing, since a learner may think for long before it opens the next.
    pub fn await_clients(&mut self, is_restart: bool) -> Result<Option<Ending>> {
        let (began, patience) = (Instant::now(), self.patience.filter(|_| is_restart));
        while !self.ports.iter().all(Port::has_client) {
            if interrupt::is_requested() {
                return Ok(Some(Ending::Over));
            }
            if let Some(patience) = patience.filter(|&it| began.elapsed() > it) {
                let seconds = patience.as_secs();
                let why =
                    format!("a client has gone: no handshake for {seconds} s after a restart");
                return Ok(Some(Ending::Gone(why)));
            }
            for port in self.ports.iter_mut().filter(|port| !port.has_client()) {
                port.listen(GLANCE)?;
            }
        }
        Ok(None)
    }

    /// Runs one race.
    pub fn serve(&mut self, heat: &mut impl Served) -> Result<Ending> {
        self.ports.iter_mut().for_each(Port::restart_patience);
        let (began, first) = (Instant::now(), heat.time());
        loop {
            match self.exchange(heat)? {
                Some(Ending::Restart) => {
                    self.ports.iter_mut().for_each(|port| port.dismiss(reply::RESTART));
                    log::info!("restarting, once every client has shaken hands again");
                    return Ok(Ending::Restart);
                }
                Some(Ending::Gone(_)) if heat.is_over_for_clients() => return Ok(Ending::Over),
                Some(ending) => return Ok(ending),
                // Only now, since clients read their last lap's time from a state.
                None if heat.is_over() => return Ok(Ending::Over),
                None => heat.advance(),
            }
            if self.is_real_time {
                let due = began + Duration::from_secs_f64(heat.time() - first);
                thread::sleep(due.saturating_duration_since(Instant::now()));
            }
        }
    }

    pub fn shut_down(mut self) {
        self.ports.iter_mut().for_each(|port| port.dismiss(reply::SHUTDOWN));
    }

    /// All get their states before any is waited for, so that they think at the same time.
    fn exchange(&mut self, heat: &mut impl Served) -> Result<Option<Ending>> {
        let asked: Vec<usize> = (0..self.ports.len()).filter(|&it| heat.is_running(it)).collect();
        for &client in &asked {
            self.ports[client].send(&heat.state(client, self.ports[client].rays));
        }
        let deadline = self.timeout.map(|timeout| Instant::now() + timeout);
        for client in asked {
            if let Some(ending) = self.await_action(heat, client, deadline)? {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }

    fn await_action(
        &mut self,
        heat: &mut impl Served,
        client: usize,
        mut deadline: Option<Instant>,
    ) -> Result<Option<Ending>> {
        let port = &mut self.ports[client];
        while !interrupt::is_requested() {
            let left = deadline.map(|it| it.saturating_duration_since(Instant::now()));
            match port.listen(left.map_or(GLANCE, |left| left.min(GLANCE)))? {
                Heard::Action(action) => {
                    heat.act(client, action);
                    return Ok(action.wants_restart.then_some(Ending::Restart));
                }
                Heard::Handshake => port.send(&heat.state(client, port.rays)),
                Heard::Nonsense => deadline = deadline.or(Some(Instant::now() + TIME_TO_CORRECT)),
                Heard::Nothing if deadline.is_none() => port.explain_wait(),
                Heard::Nothing => {}
            }
            if let Some(why) = port.absence(self.patience) {
                return Ok(Some(Ending::Gone(why)));
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(None);
            }
        }
        Ok(Some(Ending::Over))
    }
}

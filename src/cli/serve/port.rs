//! One car's UDP port, which belongs to the client that last shook hands on it.

use std::io::ErrorKind::{self, ConnectionReset, Interrupted, TimedOut, WouldBlock};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::cli::platform;
use crate::scr::request::{Action, Fault, Request};
use crate::scr::{DEFAULT_RAYS, reply};

/// A client may close its socket and shake hands from another within this time.
const TIME_TO_RECONNECT: Duration = Duration::from_secs(2);
/// Few clients think this long about one action.
const LONG_WAIT: Duration = Duration::from_secs(1);
/// For a client on another machine, where nothing tells a slow one from one that has gone.
const USUAL_PATIENCE: Duration = Duration::from_secs(60);
/// No UDP datagram is longer. Windows gives an error for one that does not fit the buffer.
const BUFFER_BYTES: usize = 1 << 16;

pub struct Port {
    socket: UdpSocket,
    buffer: Vec<u8>,
    pub address: SocketAddr,
    /// As its client has chosen them.
    pub rays: [f32; 19],
    client: Option<SocketAddr>,
    /// The client before that, whose last actions may still be on their way.
    former: Option<SocketAddr>,
    silent_since: Instant,
    warned: Vec<Topic>,
}

/// Each is warned of once, so that a flood cannot fill a log.
#[derive(PartialEq)]
enum Topic {
    /// With no fault, it is a stranger's datagram.
    Dropped(Option<Fault>),
    Misread(&'static str),
    Waiting,
}

pub enum Heard {
    /// It has been answered.
    Handshake,
    Action(Action),
    /// From the client.
    Nonsense,
    Nothing,
}

impl Port {
    pub fn bind(address: SocketAddr) -> Result<Port> {
        let socket = match UdpSocket::bind(address) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                bail!(
                    "UDP port {address} is in use; end the other server, or choose another --port"
                )
            }
            socket => socket.with_context(|| format!("cannot listen on {address}"))?,
        };
        Ok(Port {
            address: socket.local_addr()?,
            socket,
            buffer: vec![0; BUFFER_BYTES],
            rays: DEFAULT_RAYS,
            client: None,
            former: None,
            silent_since: Instant::now(),
            warned: Vec::new(),
        })
    }

    pub fn has_client(&self) -> bool {
        self.client.is_some()
    }

    /// A datagram that cannot be sent is one that the client never answers, which is told then.
    pub fn send(&self, message: &str) {
        if let Some(Err(error)) = self.client.map(|to| self.socket.send_to(message.as_bytes(), to))
        {
            log::info!("cannot send from {}: {error}", self.address);
        }
    }

    /// Sends the last message of a race. The client has to shake hands again.
    pub fn dismiss(&mut self, message: &str) {
        self.send(message);
        self.former = self.client.take();
    }

    /// Waits for one datagram.
    pub fn listen(&mut self, at_most: Duration) -> Result<Heard> {
        self.socket.set_read_timeout(Some(at_most.max(Duration::from_micros(1))))?;
        let (length, sender) = match self.socket.recv_from(&mut self.buffer) {
            // Windows also reports here that an earlier datagram found the client's socket closed.
            Err(error)
                if matches!(
                    error.kind(),
                    WouldBlock | TimedOut | Interrupted | ConnectionReset
                ) =>
            {
                return Ok(Heard::Nothing);
            }
            received => received.with_context(|| format!("cannot receive on {}", self.address))?,
        };
        let heard = match Request::parse(&self.buffer[..length]) {
            Ok(Request::Handshake(rays)) => {
                self.former = self.client.replace(sender).or(self.former);
                self.rays = rays.unwrap_or(DEFAULT_RAYS);
                self.send(reply::IDENTIFIED);
                Heard::Handshake
            }
            Ok(Request::Action(action)) if self.client == Some(sender) => {
                if let Some((name, value)) =
                    action.misread.filter(|it| self.is_new(Topic::Misread(it.0)))
                {
                    eprintln!(
                        "warning: the {name} from {sender} is no plain number, and counts as \
                         {value}, as in the original server"
                    );
                }
                Heard::Action(action)
            }
            Ok(Request::Action(_)) if self.former == Some(sender) => Heard::Nothing,
            Err(fault) if self.client == Some(sender) => {
                self.warn(sender, Some(fault));
                Heard::Nonsense
            }
            stray => {
                self.warn(sender, stray.err());
                Heard::Nothing
            }
        };
        if self.client == Some(sender) {
            self.restart_patience();
        }
        Ok(heard)
    }

    pub fn restart_patience(&mut self) {
        self.silent_since = Instant::now();
    }

    /// Says why the client counts as gone, if it does.
    pub fn absence(&self, patience: Option<Duration>) -> Option<String> {
        let (client, silence) = (self.client?, self.silent_since.elapsed());
        if silence < TIME_TO_RECONNECT.min(patience.unwrap_or(Duration::MAX)) {
            return None;
        }
        // Asking the system sends a client that is only slow nothing that it would have to understand.
        let patience = match platform::is_udp_socket_open(client) {
            Some(false) => {
                return Some(format!("the client at {client} has gone: its socket is closed"));
            }
            Some(true) => patience?,
            None => patience.unwrap_or(USUAL_PATIENCE),
        };
        (silence > patience).then(|| {
            let seconds = patience.as_secs();
            format!(
                "the client at {client} has gone: it was silent for {seconds} s (see --patience)"
            )
        })
    }

    /// A client that waits for a second state before it answers the first would stall in silence.
    pub fn explain_wait(&mut self) {
        let late = self.client.filter(|_| self.silent_since.elapsed() > LONG_WAIT);
        if let Some(client) = late.filter(|_| self.is_new(Topic::Waiting)) {
            eprintln!(
                "waiting for {client} to answer the last state with an action. If it reads \
                 several states for each action, --timeout 10000 sends them as the original does"
            );
        }
    }

    fn warn(&mut self, sender: SocketAddr, fault: Option<Fault>) {
        if self.is_new(Topic::Dropped(fault)) {
            let why = fault.map_or("it has not shaken hands".to_owned(), |it| it.to_string());
            eprintln!("warning: dropped a datagram from {sender}, and will any like it: {why}");
        }
    }

    fn is_new(&mut self, topic: Topic) -> bool {
        let is_new = !self.warned.contains(&topic);
        self.warned.extend(is_new.then_some(topic));
        is_new
    }
}

//! A server to test, and clients for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, UdpSocket};
use std::ops::Index;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use crate::common::Said;

pub struct Server {
    child: Child,
    errors: BufReader<ChildStderr>,
}

pub struct Client(UdpSocket);

/// A state's groups, in their order.
#[derive(Debug, PartialEq)]
pub struct State(pub Vec<(String, Vec<f32>)>);

impl Server {
    pub fn start(arguments: &str) -> Server {
        Server::of("serve", arguments)
    }

    /// Started by that one of the program's commands.
    pub fn of(verb: &str, arguments: &str) -> Server {
        Server::with(verb, arguments, &[])
    }

    /// Each variable is `NAME=VALUE`.
    pub fn with(verb: &str, arguments: &str, variables: &[&str]) -> Server {
        // Under nohup it would not hear of a hang-up.
        let mut command = Command::new("env");
        command.args(["--default-signal=HUP", "--unset=UNSTUCK_LOG"]).args(variables);
        command.arg(env!("CARGO_BIN_EXE_unstuck"));
        command.args([verb, "--port", "0"]).args(arguments.split_whitespace());
        Server::spawn(&mut command)
    }

    pub fn spawn(command: &mut Command) -> Server {
        command.stdin(Stdio::piped());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Server { errors: BufReader::new(child.stderr.take().unwrap()), child }
    }

    /// The next of those that it says it listens on.
    pub fn address(&mut self) -> SocketAddr {
        let mut line = String::new();
        self.errors.read_line(&mut line).unwrap();
        line.trim().strip_prefix("listening on UDP ").expect(&line).parse().unwrap()
    }

    pub fn client(&mut self) -> Client {
        Client::identified(self.address())
    }

    pub fn interrupt(&self) {
        self.signal(rustix::process::Signal::INT);
    }

    pub fn type_a_line(&mut self) {
        self.child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        let process = rustix::process::Pid::from_child(&self.child);
        rustix::process::kill_process(process, signal).unwrap();
    }

    #[track_caller]
    pub fn exits(mut self, status: i32) -> Said {
        let (mut out, mut err) = (String::new(), String::new());
        self.child.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        self.errors.read_to_string(&mut err).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{out}\n{err}");
        Said { out, err }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Client {
    pub fn stranger(server: SocketAddr) -> Client {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(server).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Client(socket)
    }

    pub fn identified(server: SocketAddr) -> Client {
        let client = Client::stranger(server);
        client.send("SCR");
        assert_eq!(client.receive(), "***identified***");
        client
    }

    pub fn send(&self, datagram: impl AsRef<[u8]>) {
        self.0.send(datagram.as_ref()).unwrap();
    }

    /// Without the NUL that it must end in.
    pub fn receive(&self) -> String {
        let mut buffer = [0; 1 << 16];
        let length = self.0.recv(&mut buffer).unwrap();
        str::from_utf8(&buffer[..length]).unwrap().strip_suffix('\0').unwrap().to_owned()
    }

    pub fn state(&self) -> State {
        State::parse(&self.receive())
    }

    pub fn has_mail(&self) -> bool {
        self.0.set_nonblocking(true).unwrap();
        let has_mail = self.0.peek(&mut [0]).is_ok();
        self.0.set_nonblocking(false).unwrap();
        has_mail
    }

    /// Answers so many states alike, and returns the last of them.
    pub fn hold(&self, action: &str, states: usize) -> State {
        let answered = std::iter::repeat_with(|| (self.state(), self.send(action)).0);
        answered.take(states).last().unwrap()
    }

    /// Follows the road at 80 km/h until the server shuts down, and returns the last state.
    pub fn race(&self) -> State {
        self.race_at(80.0)
    }

    pub fn race_at(&self, km_h: f32) -> State {
        let mut state = self.state();
        loop {
            self.send(follow(&state, km_h));
            match self.receive() {
                last if last == "***shutdown***" => return state,
                next => state = State::parse(&next),
            }
        }
    }
}

/// Crosses the start line and backs over it, and asserts that these sensors never leap.
pub fn assert_steady_back_over_the_line(client: &Client, sensors: &[&str]) {
    let mut state = client.state();
    for (gear, ends_past_the_line) in [(1, true), (-1, false)] {
        while (state["distFromStart"] < 200.0) != ends_past_the_line {
            let is_rolling_on = gear < 0 && state["speedX"] > 1.0;
            let pedal = if is_rolling_on { "brake" } else { "accel" };
            client.send(format!("({pedal} 0.4)(gear {gear})"));
            let before = std::mem::replace(&mut state, client.state());
            for &sensor in sensors {
                assert!((state[sensor] - before[sensor]).abs() < 10.0, "{before:?} {state:?}");
            }
        }
    }
}

/// The action that follows the road at that speed.
pub fn follow(state: &State, km_h: f32) -> String {
    let steer = 2.0 * state["angle"] - 0.2 * state["trackPos"];
    let accel = if state["speedX"] < km_h { 0.4 } else { 0.0 };
    let gear = if km_h > 80.0 && state["speedX"] > 60.0 { 2 } else { 1 };
    format!("(steer {steer})(accel {accel})(gear {gear})")
}

impl State {
    pub fn parse(text: &str) -> State {
        let groups = text.split_terminator(')').map(|group| {
            let mut words = group.strip_prefix('(').expect(text).split(' ');
            (words.next().unwrap().to_owned(), words.map(|it| it.parse().unwrap()).collect())
        });
        State(groups.collect())
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn all(&self, name: &str) -> &[f32] {
        &self.0.iter().find(|(each, _)| each == name).expect(name).1
    }
}

impl Index<&str> for State {
    type Output = f32;

    fn index(&self, name: &str) -> &f32 {
        &self.all(name)[0]
    }
}

//! The SCR server for Windows, with a client on the loopback.

use std::io::{BufRead, BufReader, Read};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread;
use std::time::Duration;

use super::unstuck;
use crate::common::assert_has;

/// Starts a server, and gives its address and the rest of what it says.
pub fn listening(server: &mut Command) -> (Child, SocketAddr, BufReader<ChildStderr>) {
    server.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = server.spawn().unwrap();
    let (mut errors, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    errors.read_line(&mut line).unwrap();
    let address = line.trim().strip_prefix("listening on UDP ").expect(&line).parse().unwrap();
    (child, address, errors)
}

#[test]
#[ignore = "needs Wine, MinGW and UNSTUCK_EXE"]
fn a_client_may_pause_and_send_the_longest_datagram_and_is_missed_once_it_has_gone() {
    const LONGEST_DATAGRAM: usize = 65_507;
    let (mut server, address, mut errors) =
        listening(&mut unstuck("serve --port 0 --end-on-input"));
    // As snakeoil's is, this socket is on the wildcard address and not connected.
    let client = UdpSocket::bind("0.0.0.0:0").unwrap();
    client.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let receive = || {
        let mut buffer = [0; 2000];
        let length = client.recv(&mut buffer).unwrap();
        String::from_utf8_lossy(&buffer[..length]).into_owned()
    };
    client.send_to(b"SCR", address).unwrap();
    assert_has(&receive(), "***identified***");
    assert_has(&receive(), "(angle ");
    thread::sleep(Duration::from_secs(3));
    for datagram in [&b"(accel 1)"[..], &[b' '; LONGEST_DATAGRAM]] {
        client.send_to(datagram, address).unwrap();
        assert_has(&receive(), "(angle ");
    }
    drop(client);
    let mut said = String::new();
    errors.read_to_string(&mut said).unwrap();
    assert_eq!(server.wait().unwrap().code(), Some(1));
    assert_has(&said, "more than 1000 bytes");
    assert_has(&said, "has gone: its socket is closed");
}

//! The system's table of UDP sockets.

use std::mem::offset_of;

use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, NO_ERROR};
use windows_sys::Win32::NetworkManagement::IpHelper::{
    GetExtendedUdpTable, MIB_UDP6ROW_OWNER_PID as Row6, MIB_UDPROW_OWNER_PID as Row4,
    UDP_TABLE_OWNER_PID,
};
use windows_sys::Win32::Networking::WinSock::{AF_INET, AF_INET6};

const WORD_BYTES: usize = size_of::<u32>();

/// Of both families, since a socket for IPv6 may speak IPv4 too, as Java's do.
pub fn open_udp_ports() -> Option<Vec<u16>> {
    let ipv4 = ports(AF_INET, size_of::<Row4>(), offset_of!(Row4, dwLocalPort))?;
    let ipv6 = ports(AF_INET6, size_of::<Row6>(), offset_of!(Row6, dwLocalPort));
    Some([ipv4, ipv6.unwrap_or_default()].concat())
}

fn ports(family: u16, row_bytes: usize, port_offset: usize) -> Option<Vec<u16>> {
    let words = table(family)?;
    let (&count, rows) = words.split_first()?;
    let rows = rows.chunks_exact(row_bytes / WORD_BYTES).take(count as usize);
    Some(rows.map(|row| u16::from_be(row[port_offset / WORD_BYTES] as u16)).collect())
}

/// The number of rows, and then the rows.
fn table(family: u16) -> Option<Vec<u32>> {
    let mut bytes = WORD_BYTES as u32;
    loop {
        let mut words = vec![0u32; (bytes as usize).div_ceil(WORD_BYTES)];
        let buffer = words.as_mut_ptr().cast();
        // SAFETY: the buffer has that many bytes.
        let status = unsafe {
            GetExtendedUdpTable(buffer, &mut bytes, 0, family.into(), UDP_TABLE_OWNER_PID, 0)
        };
        if status != ERROR_INSUFFICIENT_BUFFER {
            return (status == NO_ERROR).then_some(words);
        }
    }
}

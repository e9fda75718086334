//! Selects the local IPv4 address that a phone on the same network can reach.

use std::net::{IpAddr, Ipv4Addr};

use anyhow::{Context, Result, ensure};
use if_addrs::Interface;

/// Name prefixes of container, virtual-machine and tunnel interfaces.
const VIRTUAL_INTERFACE_PREFIXES: [&str; 15] = [
    "br-", "bridge", "cni", "docker", "lxc", "lxd", "podman", "tap", "tun", "vboxnet", "veth",
    "virbr", "vmnet", "wg", "zt",
];

/// Returns `requested_address`, or else the preferred private address. Fails for a public address.
pub fn select_lan_address(requested_address: Option<Ipv4Addr>) -> Result<Ipv4Addr> {
    let Some(address) = requested_address else {
        let interfaces = if_addrs::get_if_addrs().context("cannot list the network interfaces")?;
        return find_preferred_address(&interfaces).context(
            "this computer has no private IPv4 address; join the phone's Wi-Fi and try again",
        );
    };
    ensure!(
        address.is_private() || address.is_loopback(),
        "{address} is not a private address; expected one that begins with 192.168, 10 or 172.16 to 172.31"
    );
    Ok(address)
}

fn find_preferred_address(interfaces: &[Interface]) -> Option<Ipv4Addr> {
    let candidates = interfaces.iter().filter_map(|interface| {
        let IpAddr::V4(address) = interface.ip() else {
            return None;
        };
        let is_reachable = address.is_private() && interface.is_oper_up() && !interface.is_p2p();
        let name = interface.name.to_lowercase();
        let is_virtual = VIRTUAL_INTERFACE_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix));
        // Home routers mostly assign 192.168/16, and container runtimes 172.16/12.
        let range_rank = [192, 10, 172].map(|first_octet| first_octet != address.octets()[0]);
        is_reachable.then_some((is_virtual, range_rank, address))
    });
    candidates.min().map(|(.., address)| address)
}

#[cfg(test)]
mod tests {
    use if_addrs::{IfAddr, IfOperStatus, Ifv4Addr};

    use super::*;

    fn build_interface(name: &str, address: &str) -> Interface {
        Interface {
            name: name.into(),
            addr: IfAddr::V4(Ifv4Addr {
                ip: address.parse().unwrap(),
                netmask: Ipv4Addr::new(255, 255, 255, 0),
                prefixlen: 24,
                broadcast: None,
            }),
            index: None,
            oper_status: IfOperStatus::Up,
            is_p2p: false,
            mac_addr: None,
            #[cfg(windows)]
            adapter_name: name.into(),
        }
    }

    #[test]
    fn prefers_same_interface_in_any_order() {
        let ranked_interfaces = [
            build_interface("wlan0", "192.168.1.20"),
            build_interface("eth0", "10.0.0.7"),
            build_interface("en0", "172.20.10.2"),
            build_interface("virbr0", "192.168.122.1"),
            build_interface("docker0", "172.17.0.1"),
        ];
        for (index, expected) in ranked_interfaces.iter().enumerate() {
            let mut remaining_interfaces = ranked_interfaces[index..].to_vec();
            for _ in 0..remaining_interfaces.len() {
                assert_eq!(
                    find_preferred_address(&remaining_interfaces).map(IpAddr::V4),
                    Some(expected.ip())
                );
                remaining_interfaces.rotate_left(1);
            }
        }
    }

    #[test]
    fn skips_non_private_and_inactive_interfaces() {
        let interfaces = [
            build_interface("lo", "127.0.0.1"),
            build_interface("eth0", "203.0.113.5"),
            build_interface("eth1", "169.254.3.4"),
            Interface {
                oper_status: IfOperStatus::Down,
                ..build_interface("eth2", "192.168.1.20")
            },
            Interface {
                is_p2p: true,
                ..build_interface("utun3", "10.8.0.2")
            },
        ];
        assert_eq!(find_preferred_address(&interfaces), None);
    }

    #[test]
    fn rejects_public_requested_address() {
        let private_address = Ipv4Addr::new(192, 168, 1, 20);
        assert_eq!(
            select_lan_address(Some(private_address)).unwrap(),
            private_address
        );
        for public_address in [Ipv4Addr::UNSPECIFIED, Ipv4Addr::new(203, 0, 113, 5)] {
            let message = select_lan_address(Some(public_address))
                .unwrap_err()
                .to_string();
            assert!(message.starts_with(&format!("{public_address} is not a private address")));
        }
    }
}

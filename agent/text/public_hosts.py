"""Tells public hosts from private and local ones, without a DNS query."""

import ipaddress
import re

from agent.text.addresses import IPAddress, ip_literal

_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".home", ".corp", ".arpa")
_CARRY_IPV4 = [ipaddress.ip_network(net) for net in ("64:ff9b::/96", "::ffff:0:0/96")]
_ALSO_PRIVATE = [ipaddress.ip_network(net) for net in ("192.0.0.0/24", "168.63.129.16/32", "fec0::/10")]


def is_public(address: IPAddress) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _CARRY_IPV4):
            return is_public(ipaddress.IPv4Address(address.packed[-4:]))
        if address.sixtofour:
            return is_public(address.sixtofour)
    special = address.is_multicast or address.is_reserved or any(address in network for network in _ALSO_PRIVATE)
    return address.is_global and not special


def is_public_host(host: str) -> bool:
    if address := ip_literal(host):
        return is_public(address)
    host = host.lower().rstrip(".")
    # A name that ends in a number is a malformed IP address, which another program may read its own way.
    return "." in host and not host.endswith(_LOCAL_SUFFIXES) and not re.search(r"\.(\d+|0x\w*)$", host)

"""Addresses and the guard, as pure functions: nothing here opens a connection."""

import pytest

from agent.reading import ReadingOptions
from agent.reading.errors import ReadError
from agent.reading.guard import Guard
from agent.text.addresses import parse_address


def allowed(url, internal_hosts=()):
    address = parse_address(url)
    try:
        Guard(internal_hosts).check(address.raw_host, address.port)
    except ReadError:
        return False
    return True


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.1",
        "127.1",
        "2130706433",
        "0x7f.0.0.1",
        "0177.0.0.1",
        "0.0.0.0",
        "10.0.0.8",
        "172.16.3.4",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.1",
        "[::1]",
        "[::]",
        "[fe80::1]",
        "[fd00::1]",
        "[::ffff:127.0.0.1]",
        "[64:ff9b::a00:1]",
        "[2002:a00:1::]",
        "localhost",
        "LOCALHOST.",
        "app.localhost",
        "printer.local",
        "db.internal",
        "intranet",
        "１２７．０．０．１",
        "%31%32%37.0.0.1",
        "127.0.0.1.",
        "1.2.3.4.5",
    ],
)
def test_private_hosts_are_refused_in_every_spelling(host):
    assert not allowed(f"http://{host}/")


@pytest.mark.parametrize("host", ["a.example", "93.184.216.34", "[2606:4700::1]", "localhost.example.com", "163.com"])
def test_public_hosts_pass(host):
    assert allowed(f"http://{host}/")


def test_a_name_with_any_private_address_is_refused():
    Guard().check_resolved("a.example", 80, ["93.184.216.34"])
    with pytest.raises(ReadError, match="private"):
        Guard().check_resolved("a.example", 80, ["93.184.216.34", "10.0.0.1"])


def test_the_operator_allows_only_the_named_hosts():
    hosts = ReadingOptions(internal_hosts="HTTP://Wiki.corp/, *.eng.internal 10.1.2.3:8080").internal_hosts
    assert all(allowed(url, hosts) for url in ["wiki.corp", "http://a.eng.internal", "http://10.1.2.3:8080"])
    assert not any(allowed(url, hosts) for url in ["x.wiki.corp", "http://xeng.internal", "http://10.1.2.3"])

"""Runs a command as an ordinary user under a container's seccomp profile, without a container engine. Linux only.

python standins/container.py PROFILE COMMAND...

PROFILE is a file in Docker's format, or `default` for what Docker's own does to Chromium: no new user namespace.
"""

import ctypes
import errno
import json
import os
import sys
from pathlib import Path

CLONE_NEWUSER = 0x10000000
ALLOW, ERRNO = 0x7FFF0000, 0x00050000
OPERATORS = {"SCMP_CMP_EQ": 4, "SCMP_CMP_MASKED_EQ": 7}
USER = 10001
DEFAULT = {
    "defaultAction": "SCMP_ACT_ALLOW",
    "syscalls": [
        {"action": "SCMP_ACT_ERRNO", "names": ["unshare", "setns"]},
        {"action": "SCMP_ACT_ERRNO", "names": ["clone3"], "errnoRet": errno.ENOSYS},
        {
            "action": "SCMP_ACT_ERRNO",
            "names": ["clone"],
            "args": [{"index": 0, "op": "SCMP_CMP_MASKED_EQ", "value": CLONE_NEWUSER, "valueTwo": CLONE_NEWUSER}],
        },
    ],
}


class Comparison(ctypes.Structure):
    _fields_ = [("index", ctypes.c_uint), ("op", ctypes.c_int), ("a", ctypes.c_uint64), ("b", ctypes.c_uint64)]


def action(name, code):
    return ctypes.c_uint32({"SCMP_ACT_ALLOW": ALLOW, "SCMP_ACT_ERRNO": ERRNO | (code or errno.EPERM)}[name])


def become_ordinary_user():
    """In name only, so that the same files can be read. Chromium has no sandbox as root."""
    assert ctypes.CDLL(None).unshare(CLONE_NEWUSER) == 0
    for file, text in (("setgroups", "deny"), ("uid_map", f"{USER} 0 1"), ("gid_map", f"{USER} 0 1")):
        Path("/proc/self", file).write_text(text)


def confine(profile):
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(action(profile["defaultAction"], profile.get("defaultErrnoRet"))))
    for rule in profile["syscalls"]:
        given = [
            Comparison(each["index"], OPERATORS[each["op"]], each["value"], each.get("valueTwo", 0))
            for each in rule.get("args", [])
        ]
        for name in rule["names"]:
            # As the engines do, pass over a call that this machine does not have.
            if (number := library.seccomp_syscall_resolve_name(name.encode())) >= 0:
                verdict, tests = action(rule["action"], rule.get("errnoRet")), (Comparison * len(given))(*given)
                assert library.seccomp_rule_add_array(rules, verdict, number, len(given), tests) == 0, name
    assert library.seccomp_load(rules) == 0  # also sets no-new-privileges


if __name__ == "__main__":
    if os.geteuid() == 0:
        become_ordinary_user()
    confine(DEFAULT if sys.argv[1] == "default" else json.loads(Path(sys.argv[1]).read_text()))
    os.execvp(sys.argv[2], sys.argv[2:])

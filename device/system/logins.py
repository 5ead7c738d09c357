"""Linux's users and groups."""

import os
from typing import NamedTuple


class Login(NamedTuple):
    name: str
    is_root: bool
    groups: set[str]


def login(name: str | None = None) -> Login:
    """This process's own, unless one is named."""
    import grp
    import pwd

    user = pwd.getpwnam(name) if name else pwd.getpwuid(os.geteuid())
    groups = {grp.getgrgid(group).gr_name for group in os.getgrouplist(user.pw_name, user.pw_gid)}
    return Login(user.pw_name, user.pw_uid == 0, groups)

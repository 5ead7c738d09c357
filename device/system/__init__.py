"""Everything that differs between Linux, macOS and Windows. Nothing outside it imports a Unix-only module."""

import sys

NAME = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)

import select
import socket


class PowerSockets:
    """Stands in for systemd, and only notes which socket was knocked on."""

    def __init__(self, folder):
        self.sockets = {
            unit: socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) for unit in ("poweroff", "reboot")
        }
        for unit, listener in self.sockets.items():
            listener.bind(f"{folder}/{unit}")

    def knocked(self):
        return [unit for unit, listener in self.sockets.items() if select.select([listener], [], [], 0)[0]]

    def close(self):
        for listener in self.sockets.values():
            listener.close()

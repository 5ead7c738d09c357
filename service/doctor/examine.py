"""Every check, in the order in which it is printed."""

from collections.abc import Callable, Iterator
from pathlib import Path

from device.errors import UpcardError
from service.doctor import board, running, storage
from service.doctor.finding import FAULT, Finding, fault
from service.doctor.libraries import REBUILD, check_libraries
from service.files import SERVICE_HOME
from service.settings.file import load_settings
from service.settings.schema import Settings
from service.web.addresses import listening


def examine(home: Path) -> Iterator[tuple[str, Finding]]:
    """Changes nothing. A check that breaks is a fault of its own, and the others still run."""
    try:
        settings = load_settings(home)
    except UpcardError:
        settings = Settings()  # the settings check says why
    for_service, daemon = home == SERVICE_HOME, listening(home)
    failed: set[str] = set()
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "libraries": check_libraries,
        "settings": lambda: storage.check_settings(home),
        "service": running.check_service,
        "port": lambda: running.check_port(settings.web, daemon),
        "camera": lambda: (
            running.check_daemon_camera(daemon) if daemon else running.check_camera(settings.camera)
        ),
        "gpio": board.check_gpio,
        "groups": lambda: board.check_groups(for_service),
        "disk": lambda: storage.check_disk(home, for_service),
        "data": lambda: storage.check_stored(home),
        "daemon": lambda: running.check_daemon_faults(daemon, failed),
        "temperature": board.check_temperature,
        "power": board.check_power,
    }
    for part, check in checks.items():
        try:
            for finding in check():
                if finding.level == FAULT:
                    failed.add(part)
                yield part, finding
        except Exception as error:
            failed.add(part)
            yield (
                part,
                fault(f"could not be checked: {error}", f"mend the faults above; failing that, {REBUILD}"),
            )

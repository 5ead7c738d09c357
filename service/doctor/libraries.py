"""Whether numpy, OpenCV, picamera2 and gpiozero load together. The installer runs this module too."""

import inspect
import sys
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path

from device.errors import CameraError
from device.health import pi_model
from service.doctor.finding import FAULT, Finding, fault, note, ok

SYSTEM_PACKAGES = Path("/usr/lib/python3/dist-packages")
REBUILD = "in the project's folder run `sudo make install-service`, or `make clean install` for a checkout"


def check_libraries() -> Iterator[Finding]:
    try:
        numpy, cv2 = import_module("numpy"), import_module("cv2")
        import_module("gpiozero")
    except Exception as error:  # a numpy clash is an ImportError, a ValueError or an AttributeError
        yield fault(f"numpy, OpenCV and gpiozero do not load together: {error}", REBUILD)
        return
    yield ok(f"Python {sys.version.split()[0]}, numpy {numpy.__version__}, OpenCV {cv2.__version__}")
    yield _check_picamera2(numpy.__version__)


def _check_picamera2(numpy_version: str) -> Finding:
    from device.camera.base import CameraAbsent
    from device.camera.picamera import import_picamera2

    try:
        import_picamera2()
    except CameraAbsent as absence:
        if (SYSTEM_PACKAGES / "picamera2").is_dir():
            return fault("picamera2 is installed, but this environment cannot see the system's", REBUILD)
        fix = "for a Pi camera, run `sudo apt install --no-install-recommends python3-picamera2`"
        return note(f"{absence}, so a Pi camera cannot be used", fix if pi_model() else "")
    except CameraError as error:
        installed = metadata.distributions(name="numpy", path=[str(SYSTEM_PACKAGES)])
        system = next((found.version for found in installed), numpy_version)
        if system != numpy_version:
            cause = f"numpy {numpy_version} hides the system's numpy {system}, which picamera2 was built for"
            return fault(cause, f"run `{sys.executable} -m pip uninstall numpy`, or {REBUILD}")
        fix = "run `sudo apt update && sudo apt full-upgrade`, and then " + REBUILD
        return fault(str(error).rpartition("; ")[0], fix)
    if missing := _missing_controls():
        cause = f"libcamera is too old for this picamera2: it has no {', '.join(missing)}"
        return fault(cause, "run `sudo apt update && sudo apt install python3-libcamera`")
    return ok("picamera2 loads, and libcamera has every control")


def _missing_controls() -> list[str]:
    """picamera2 loads over an old libcamera, and fails only when the exposure is set."""
    from device.camera.picamera_controls import CONTROLS

    source = inspect.getsource(import_module("picamera2.request"))
    added = [name for name in ("ExposureTimeMode", "AnalogueGainMode") if name in source]
    controls = import_module("libcamera").controls
    return [name for name in (*CONTROLS, *added) if not hasattr(controls, name)]


if __name__ == "__main__":
    findings = list(check_libraries())
    print("\n".join("; ".join(filter(None, (finding.text, finding.fix))) for finding in findings))
    sys.exit(any(finding.level == FAULT for finding in findings))

"""For `make run`: exits 0 if a camera is connected, even a busy or broken one, and 1 if none is."""

import os
import sys


def camera_present() -> bool:
    from device.camera.base import CameraAbsent
    from device.camera.sources import open_camera
    from device.errors import CameraError

    try:
        open_camera("auto").close()
    except CameraError as error:
        return not isinstance(error, CameraAbsent)
    return True


if __name__ == "__main__":
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    sys.exit(0 if camera_present() else 1)

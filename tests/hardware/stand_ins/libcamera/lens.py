"""A Module 3's focus motor, with the states of libcamera's autofocus."""

IDLE, SCANNING, FOCUSED, FAILED = range(4)
MANUAL, AUTO = 0, 1


class Lens:
    """Tests set `subject` (in dioptres), `finds_focus` and `scan_frames`, and read `scans`."""

    def __init__(self):
        self.subject, self.finds_focus, self.scan_frames = 1.75, True, 110
        self.position, self.mode, self.state = self.subject, MANUAL, IDLE
        self.scans = self._scanned = 0

    def obey(self, controls):
        if controls.get("AfMode", self.mode) != self.mode:
            self.mode, self.state = controls["AfMode"], IDLE  # which abandons a scan
        if "AfTrigger" in controls and self.mode == AUTO and self.state != SCANNING:
            self.state, self._scanned, self.scans = SCANNING, 0, self.scans + 1
        if "LensPosition" in controls and self.mode == MANUAL:
            self.position = controls["LensPosition"]

    def pass_frame(self):
        if self.state == SCANNING:
            self._scanned += 1
            self.position = float(12 * self._scanned // self.scan_frames)
            if self._scanned >= self.scan_frames:
                self.state, self.position = (FOCUSED, self.subject) if self.finds_focus else (FAILED, 12.0)

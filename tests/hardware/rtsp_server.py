"""rtsp_server.py PORT FOLDER USER PASSWORD [ENCODER]: GStreamer's RTSP server on loopback.

It needs the system's Python. It serves FOLDER/0.jpg, 1.jpg and so on, looped, at /table, and prints its port.
"""

import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

port, folder, user, password = sys.argv[1:5]
encoder = sys.argv[5] if sys.argv[5:] else "jpegenc ! rtpjpegpay"
Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    f'( multifilesrc location="{folder}/%d.jpg" loop=true caps=image/jpeg,framerate=15/1 ! jpegdec'
    f" ! videorate ! videoconvert ! video/x-raw,format=I420,framerate=15/1 ! {encoder} name=pay0 )"
)
rights = GstRtspServer.RTSPPermissions()
for right in ("media.factory.access", "media.factory.construct"):
    rights.add_permission_for_role("viewer", right, True)
factory.set_permissions(rights)
token = GstRtspServer.RTSPToken()
token.set_string("media.factory.role", "viewer")
auth = GstRtspServer.RTSPAuth()
auth.add_basic(GstRtspServer.RTSPAuth.make_basic(user, password), token)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(auth)
server.get_mount_points().add_factory("/table", factory)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()

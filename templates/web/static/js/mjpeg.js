// Cuts an MJPEG stream into pictures.

const JPEG_START = [0xff, 0xd8];
const JPEG_END = [0xff, 0xd9, 0x0d, 0x0a, 0x2d, 0x2d]; // and the "\r\n--" of the next boundary

/** Calls `onPicture` with the newest whole JPEG in each read, until the stream ends. */
export async function readPictures(body, onPicture) {
  const reader = body.getReader();
  let pending = new Uint8Array();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const searched = Math.max(0, pending.length - JPEG_END.length);
    pending = joined(pending, read.value);
    let newest = null;
    for (let end = find(pending, JPEG_END, searched); end >= 0; end = find(pending, JPEG_END, 0)) {
      newest = pending.subarray(find(pending, JPEG_START, 0), end + 2);
      pending = pending.subarray(end + 2);
    }
    if (newest) onPicture(new Blob([newest], { type: "image/jpeg" }));
  }
}

function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function find(bytes, wanted, from) {
  for (let at = bytes.indexOf(wanted[0], from); at >= 0; at = bytes.indexOf(wanted[0], at + 1)) {
    if (wanted.every((byte, offset) => bytes[at + offset] === byte)) return at;
  }
  return -1;
}

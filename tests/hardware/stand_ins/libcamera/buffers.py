"""Frame buffers in ordinary memory, in place of the kernel's DMA heap."""

import mmap
from contextlib import nullcontext
from types import SimpleNamespace


class Buffer:
    def __init__(self, length):
        self.memory = mmap.mmap(-1, length)
        self.metadata = SimpleNamespace(status="success")


class MemoryAllocator:
    def allocate(self, configuration, use_case):
        self._buffers = {
            s.stream: [Buffer(s.frame_size) for _ in range(s.buffer_count)] for s in configuration
        }

    def buffers(self, stream):
        return self._buffers[stream]

    def acquire(self, buffers):
        pass

    release = acquire

    def sync(self, allocator, buffer, write):
        return _Mapping(buffer.memory)


class _Mapping(nullcontext):
    def __exit__(self, *error):
        pass

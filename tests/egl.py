"""An OpenGL context with no window, and the little of OpenGL that the tests call."""

import ctypes
from collections import Counter
from ctypes import CFUNCTYPE, byref, c_char_p, c_int, c_ssize_t, c_uint, c_void_p

import numpy as np

from pinhole.arrays import FORMATS
from pinhole.opengl import OPENGL_FORMATS

EGL_PLATFORM_DEVICE, EGL_OPENGL_API = 0x313F, 0x30A2
TEXTURE_2D, TEXTURE_RECTANGLE = 0x0DE1, 0x84F5
PACK_ALIGNMENT, UNPACK_ALIGNMENT = 0x0D05, 0x0CF5
CHANNELS = {1: 0x1903, 2: 0x8227, 4: 0x1908}
TYPES = {"uint8": 0x1401, "uint16": 0x1403, "float32": 0x1406, "float16": 0x140B}


def get_proc_address(name):
    find = CFUNCTYPE(c_void_p, c_char_p)(("eglGetProcAddress", ctypes.CDLL("libEGL.so.1")))
    return find(name.encode())


def call(name, *arguments, result=c_ssize_t):
    """Any function of EGL or OpenGL that takes only whole numbers and pointers."""
    return CFUNCTYPE(result, *[c_void_p] * len(arguments))(get_proc_address(name))(*arguments)


def create(name, *arguments):
    created = c_uint()
    call(name, *arguments, 1, byref(created))
    return created.value


def get(setting):
    values = (c_int * 4)()
    call("glGetIntegerv", setting, values)
    return values[0]


class Context:
    """On the first device, which is a GPU if there is one."""

    def __enter__(self):
        device, count = c_void_p(), c_int()
        assert call("eglQueryDevicesEXT", 1, byref(device), byref(count), result=c_int)
        self.display = call("eglGetPlatformDisplayEXT", EGL_PLATFORM_DEVICE, device, None)
        assert call("eglInitialize", self.display, None, None, result=c_int)
        call("eglBindAPI", EGL_OPENGL_API)
        self.handle = call("eglCreateContext", self.display, None, None, None)
        self.make_current()
        call("glPixelStorei", PACK_ALIGNMENT, 1)
        call("glPixelStorei", UNPACK_ALIGNMENT, 1)
        return self

    def make_current(self):
        assert call("eglMakeCurrent", self.display, None, None, self.handle, result=c_int)

    def __exit__(self, *_):
        call("eglMakeCurrent", self.display, None, None, None)
        call("eglDestroyContext", self.display, self.handle)


def layout_of(format):
    dtype, channels = FORMATS[format]
    return CHANNELS[channels], TYPES[np.dtype(dtype).name]


def upload(image, format="rgba8", target=TEXTURE_2D):
    name, size = create("glCreateTextures", target), image.shape[1::-1]
    image = np.ascontiguousarray(image)
    call("glTextureStorage2D", name, 1, OPENGL_FORMATS[format], *size)
    call("glTextureSubImage2D", name, 0, 0, 0, *size, *layout_of(format), image.ctypes.data)
    return name


def download(name, like, format="rgba8"):
    image = np.zeros(like.shape, like.dtype)
    call("glGetTextureImage", name, 0, *layout_of(format), image.nbytes, image.ctypes.data)
    return image


class Spy:
    """A get_proc_address that counts the calls which wait, or move pixels through the host."""

    ARGUMENTS = (("glFinish", 0), ("glGetTextureImage", 6), ("glTextureSubImage2D", 9))

    def __init__(self):
        self.calls = Counter()
        self.spies = {name: self.spy_on(name, count) for name, count in self.ARGUMENTS}

    def spy_on(self, name, count):
        def spy(*arguments):
            self.calls[name] += 1
            call(name, *arguments)

        return CFUNCTYPE(None, *[c_void_p] * count)(spy)

    def __call__(self, name):
        assert name in self.spies or not any(
            word in name for word in ("Read", "Map", "GetTexImage")
        )
        spy = self.spies.get(name)
        return ctypes.cast(spy, c_void_p).value if spy else get_proc_address(name)

"""The classes `Camera` and `Viewer` of Evolution Gym's compiled module."""

import numpy as np
from numpy.typing import NDArray

from deme import _native
from deme._arguments import wrong_type
from deme._errors import InputError
from deme.evogym._sim import Sim
from deme.evogym._window import Window


class Camera:
    """Its place is the middle of its view. That and its size are in world units."""

    def __init__(self, renders_to_image: bool, /) -> None:
        self._renders_to_image = renders_to_image
        self._centre = (0.0, 0.0)
        self._size = (1.0, 1.0)
        self._pixels = (320, 320)
        self._image: NDArray[np.uint8] | None = None

    def set_pos(self, x: float, y: float) -> None:
        self._centre = (float(x), float(y))

    def set_size(self, x: float, y: float) -> None:
        self._size = (float(x), float(y))

    def set_resolution(self, x: float, y: float) -> None:
        most = _native.Sandbox.MAX_PIXELS
        if not (1 <= x <= most and 1 <= y <= most):
            raise InputError(f"each side must be from 1 to {most}, not {x} by {y}", "resolution")
        self._pixels = (int(x), int(y))
        self._image = None

    def get_resolution_width(self) -> int:
        return self._pixels[0]

    def get_resolution_height(self) -> int:
        return self._pixels[1]

    def get_image(self) -> memoryview:
        """The bytes of the latest picture, which is black before the first."""
        if self._image is None:
            self._image = np.zeros((*self._pixels[::-1], 3), dtype=np.uint8)
        return self._image.reshape(-1).data


class Viewer:
    def __init__(self, sim: Sim, /) -> None:
        if not isinstance(sim, Sim):
            raise wrong_type(sim, "sim", "a Sim")
        self._sandbox = sim._deme_sandbox
        self._window = Window()

    @staticmethod
    def init() -> None:
        """Drawing needs no preparation."""

    def render(
        self,
        camera: Camera,
        hide_background: bool = False,
        hide_grid: bool = False,
        hide_edges: bool = False,
        hide_boxels: bool = False,
        dont_clear: bool = False,
    ) -> None:
        if not isinstance(camera, Camera):
            raise wrong_type(camera, "camera", "a Camera")
        if dont_clear and hide_background:
            raise InputError("deme does not draw over an earlier picture", "dont_clear")
        if not camera._renders_to_image and not self._window.is_open:
            return
        layers = [not hide for hide in (hide_background, hide_grid, hide_edges, hide_boxels)]
        image = self._sandbox.picture(camera._centre, camera._size, camera._pixels, layers)
        if camera._renders_to_image:
            camera._image = image
        else:
            self._window.paint(image)

    def show_debug_window(self) -> None:
        self._window.open()

    def hide_debug_window(self) -> None:
        self._window.close()

    def get_debug_window_pos(self) -> list[int]:
        return self._window.place()

    def close(self) -> None:
        self._window.close()

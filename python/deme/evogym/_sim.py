"""The class `Sim` of Evolution Gym's compiled module."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deme import _native
from deme._arguments import AnyPath, path
from deme._errors import InputError

Numbers = NDArray[np.float64]

_MUSCLES = (3, 4)


class Sim:
    """Where the original prints an error and carries on, or crashes, this raises."""

    def __init__(self) -> None:
        # Subclasses have attributes of their own.
        self._deme_sandbox = _native.Sandbox()
        self._deme_muscles: dict[str, Numbers] = {}

    @staticmethod
    def get_version() -> None:
        print(f"Using deme {_native.VERSION} in place of Evolution Gym Simulator v2.2.5")

    def init(self, width: int, height: int, /) -> None:
        """Objects may lie outside a world of that size."""

    def read_object_from_array(
        self, grid: ArrayLike, connections: ArrayLike, name: str, x: float, y: float, /
    ) -> bool:
        self._deme_sandbox.add(name, *_codes_and_joins(grid, connections, name), (x, y), False)
        return True

    def read_robot_from_array(
        self, grid: ArrayLike, connections: ArrayLike, name: str, x: float, y: float, /
    ) -> bool:
        codes, joins = _codes_and_joins(grid, connections, name)
        self._deme_sandbox.add(name, codes, joins, (x, y), True)
        self._deme_muscles[name] = np.flatnonzero(np.isin(codes, _MUSCLES)).astype(np.float64)
        return True

    def read_object_from_file(self, file: AnyPath, name: str, x: float, y: float, /) -> bool:
        return Sim.read_object_from_array(self, *_read_object(file), name, x, y)

    def read_robot_from_file(self, file: AnyPath, name: str, x: float, y: float, /) -> bool:
        return Sim.read_robot_from_array(self, *_read_object(file), name, x, y)

    def get_indices_of_actuators(self, name: str, /) -> NDArray[np.int32]:
        return self._deme_muscles_of(name).astype(np.int32)[np.newaxis]

    def set_action(self, name: str, action: ArrayLike, /) -> None:
        """Takes a row for each muscle, with its cell's index and its action."""
        muscles = self._deme_muscles_of(name)
        rows = np.asarray(action, dtype=np.float64)
        has_shape = rows.shape == (len(muscles), 2)
        # This runs at every step, and comparing bytes is much quicker than comparing arrays.
        if not has_shape or rows[:, 0].tobytes() != muscles.tobytes():
            if not has_shape or not np.array_equal(np.sort(rows[:, 0]), muscles):
                cause = f'expected a row with the index and action of each muscle of "{name}"'
                raise InputError(cause, "action")
            rows = rows[np.argsort(rows[:, 0])]
        self._deme_sandbox.drive(name, rows[:, 1].copy())

    def step(self) -> bool:
        """Whether the step failed."""
        return self._deme_sandbox.step() is not None

    def revert(self, time: int, /) -> None:
        self._deme_sandbox.go_back(time, False)

    def get_time(self) -> int:
        return self._deme_sandbox.time()

    def translate_object(self, dx: float, dy: float, name: str, /) -> None:
        self._deme_sandbox.move(name, dx, dy)

    # Transposed, these have the original's layout too, which decides how NumPy rounds their means.
    def pos_at_time(self, time: int, /) -> Numbers:
        return self._deme_sandbox.positions(None, time).T

    def vel_at_time(self, time: int, /) -> Numbers:
        return self._deme_sandbox.velocities(None, time).T

    def object_pos_at_time(self, time: int, name: str, /) -> Numbers:
        return self._deme_sandbox.positions(name, time).T

    def object_vel_at_time(self, time: int, name: str, /) -> Numbers:
        return self._deme_sandbox.velocities(name, time).T

    def object_orientation_at_time(self, time: int, name: str, /) -> float:
        return self._deme_sandbox.orientation(name, time)

    def _deme_muscles_of(self, name: str) -> Numbers:
        if name not in self._deme_muscles:
            raise InputError(f'no robot is named "{name}"')
        return self._deme_muscles[name]


def _codes_and_joins(
    grid: ArrayLike, connections: ArrayLike, name: str
) -> tuple[Numbers, list[list[float]] | None]:
    codes = np.ascontiguousarray(grid, dtype=np.float64)
    pairs = np.asarray(connections, dtype=np.float64)
    if codes.ndim != 2 or pairs.ndim != 2 or len(pairs) != 2:
        cause = "expected rows of cells and two rows of connections, but their shapes are"
        raise InputError(f"{cause} {codes.shape} and {pairs.shape}", f'object "{name}"')
    # For an object of one cell, Evolution Gym passes memory that it has not filled.
    if np.count_nonzero(codes) == 1:
        return codes, None
    return codes, [[a, b] for a, b in pairs.T.tolist() if a != b]


def _read_object(file: AnyPath) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The file has a width and a height, the cells row by row, and then pairs of joined cells."""
    try:
        width, height, *rest = map(int, path(file, "file").read_text("utf-8-sig").split())
        cells, pairs = np.split(np.array(rest, dtype=np.int64), [width * height])
        return cells.reshape(height, width), pairs.reshape(-1, 2).T
    except OSError as error:
        raise InputError(error.strerror or str(error), file=str(file)) from None
    except (ValueError, OverflowError):
        cause = "expected whole numbers: a width, a height, the cells, and pairs of joined cells"
        raise InputError(cause, file=str(file)) from None

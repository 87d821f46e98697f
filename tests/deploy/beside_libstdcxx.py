"""Uses the wheel after the Python's own libstdc++ was made global, as importing PyTorch does."""

import ctypes
from pathlib import Path

theirs = ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
assert not hasattr(theirs, "_ZSt28__throw_bad_array_new_lengthv"), "this libstdc++ is not old"

import pytest  # noqa: E402

import deme  # noqa: E402

print(deme.run({"ecosystem": {"days": 3}}, "beside").runs.status[0])
assert Path("beside/report.html").exists()
with pytest.raises(deme.InputError):
    deme.run({"ecosystem": {"days": -3}})
# Two runtimes would count that exception as thrown in one and caught in the other.
assert theirs._ZSt19uncaught_exceptionsv() == 0

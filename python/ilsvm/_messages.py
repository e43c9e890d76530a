"""The library's warnings as Python's."""

import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType

from sklearn.exceptions import ConvergenceWarning

_UNFINISHED = re.compile("did not converge|duality gap|search for features")


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        category = ConvergenceWarning if _UNFINISHED.search(message) else UserWarning
        warnings.warn(message, category, stacklevel=_frames_in_package())


def _frames_in_package() -> int:
    count = 0
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        count += 1
        frame = frame.f_back
    return count

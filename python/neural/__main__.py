"""The `neural` command. It imports nothing heavy until a file needs it."""

import os
import signal
import sys

from . import _core


def main() -> None:
    # Python's own handler could not stop the engine.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # pyarrow would import NumPy, which takes as long as reading a million rows. It can do without.
    if "numpy" not in sys.modules:
        sys.modules["numpy"] = None  # type: ignore[assignment]
    # The engine has flushed its output, and Python's clean-up would only take time.
    os._exit(_core.run_command([os.fsencode(argument) for argument in sys.argv[1:]]))


if __name__ == "__main__":
    main()

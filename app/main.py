"""The entry point: a command if the arguments name one, else the window. Only this module reaches into ui."""

import atexit
import gc
import os
import sys

from app.cli import COMMANDS


def main() -> int:
    # Looking for plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # The solver never multiplies matrices, and numpy would start a busy thread for that on each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if len(arguments) > 1 or (arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-"))):
        # Nearly all that a command makes lives to its end, and is not worth searching for garbage then either.
        gc.set_threshold(50_000, 20, 100)
        atexit.register(gc.freeze)
        from app.cli import dispatch

        # Only a windowed Windows program has no streams. It borrows the terminal that started it, if there is one.
        if sys.platform == "win32" and sys.stdout is None:
            import ctypes

            if ctypes.windll.kernel32.AttachConsole(-1):
                sys.stdout = open("CONOUT$", "w")  # noqa: SIM115, PTH123
                sys.stderr = sys.stderr or sys.stdout
        return dispatch.run(arguments, _pdf)
    # Start-up makes many objects and no garbage. The collector comes back on once the window is open.
    gc.disable()
    if sys.platform == "linux":
        from ui.shell.preloading import preload

        preload()
    from ui.shell.launch import launch

    return launch(arguments[0] if arguments else None)


def _pdf(handout: object, layout: str, paper: str | None) -> bytes:
    from app.exports import Handout
    from ui.printing.headless import make_pdf

    assert isinstance(handout, Handout)
    return make_pdf(handout, layout, paper)


if __name__ == "__main__":
    sys.exit(main())

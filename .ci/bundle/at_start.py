"""Runs inside the executable, before the entry point. It must import nothing that takes time."""

import os
import sys
import typing

if sys.platform == "linux":
    # The loader has already read the bundle's path. A browser that we open must not load our libraries.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original

# Qt finds our plugins beside its libraries, but would prefer those of another Qt that these point to.
os.environ.pop("QT_PLUGIN_PATH", None)
os.environ.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)

# A bundle has no pydantic plugins, and the module that looks for them takes 25 ms to import.
plugin_loader = sys.modules["pydantic.plugin._loader"] = type(sys)("pydantic.plugin._loader")
vars(plugin_loader)["get_plugins"] = tuple

# typing compiles each annotation that is given as text, and pydantic has hundreds that nothing reads. eval takes text.
vars(typing)["compile"] = lambda source, *_: source

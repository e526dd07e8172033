"""The window of `venus play`. It is a host like any other, and imports only public names from `venus`."""

import logging

# raylib announces itself as it is imported, and trimesh warns with tracebacks of what a message here says better.
logging.getLogger("raylib").setLevel(logging.ERROR)
logging.getLogger("trimesh").setLevel(logging.CRITICAL)

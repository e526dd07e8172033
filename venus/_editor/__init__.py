"""`venus edit`. Like the window, whose drawing it borrows, it is a host that imports only public names from `venus`."""

import venus._play  # noqa: F401  It quietens raylib, before any module here imports that.

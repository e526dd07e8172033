"""New files that other users of the machine cannot read, from the moment that they exist."""

import os
import sys

if sys.platform == "win32":
    import _winapi
    import ctypes
    import msvcrt
    from ctypes import wintypes

    # Nothing inherited from the folder; all rights to the system, administrators and the file's owner.
    _ACCESS = "D:P(A;;FA;;;SY)(A;;FA;;;BA)(A;;FA;;;OW)"
    _REVISION, _CREATE_NEW = 1, 1

    class _Security(ctypes.Structure):
        _fields_ = (("size", wintypes.DWORD), ("descriptor", wintypes.LPVOID), ("inherit", wintypes.BOOL))

    def create_private(name: str, flags: int) -> int:
        """An `opener` for the mode "xb". Windows ignores the permissions that `os.open` takes."""
        kernel, advapi = (ctypes.WinDLL(each, use_last_error=True) for each in ("kernel32", "advapi32"))
        kernel.CreateFileW.restype = wintypes.HANDLE
        descriptor, parse = wintypes.LPVOID(), advapi.ConvertStringSecurityDescriptorToSecurityDescriptorW
        if not parse(_ACCESS, _REVISION, ctypes.byref(descriptor), None):
            raise ctypes.WinError(ctypes.get_last_error())
        try:
            security = ctypes.byref(_Security(ctypes.sizeof(_Security), descriptor, False))
            handle = kernel.CreateFileW(os.fspath(name), _winapi.GENERIC_WRITE, 0, security, _CREATE_NEW, 0, None)
            if handle == wintypes.HANDLE(-1).value:
                raise ctypes.WinError(ctypes.get_last_error())
        finally:
            kernel.LocalFree(descriptor)
        return msvcrt.open_osfhandle(handle, flags)

else:

    def create_private(name: str, flags: int) -> int:
        """An `opener` for the mode "xb"."""
        return os.open(name, flags, 0o600)

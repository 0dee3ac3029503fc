"""For Windows' Python under Wine, where asking `cmd` for the system's version hangs a kernel."""

import platform

platform._syscmd_ver = lambda *_, **__: ("Microsoft", "Windows", "10.0.19041")

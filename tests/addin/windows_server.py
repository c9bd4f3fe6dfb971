"""xlwings' real Windows code, run on any system: one JSON request a line in, one answer a line out.

Only pywin32 and the Windows loaders of ctypes are stand-ins. COM and xlwings' DLL stay untested.
"""

import ctypes
import datetime
import io
import json
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import xlwings


def load_windows_engine():
    pywin32 = "pythoncom pywintypes win32api win32con win32event win32gui win32process win32timezone win32com"
    inner = "win32com.client win32com.server win32com.server.dispatcher win32com.server.policy win32com.server.util"
    for name in [*pywin32.split(), *inner.split(), "xlwings._win32patch"]:
        sys.modules[name] = MagicMock()
    sys.modules["pythoncom"].__file__ = "pythoncom"
    sys.modules["pywintypes"].TimeType = type("TimeType", (datetime.datetime,), {})
    sys.modules["win32com"].server.util.unwrap.side_effect = ValueError
    ctypes.oledll = ctypes.windll = MagicMock()
    loader, ctypes.PyDLL = ctypes.PyDLL, MagicMock()
    from xlwings import _xlwindows, com_server, udfs

    ctypes.PyDLL = loader
    xlwings.engines.add(xlwings.Engine(impl=_xlwindows.engine))
    xlwings.engines.active = xlwings.engines["excel"]
    xlwings.func, xlwings.arg, xlwings.ret = udfs.xlfunc, udfs.xlarg, udfs.xlret
    return com_server.XLPython(), udfs


def as_com(value):
    """Excel hands over ranges as tuples of tuples."""
    return tuple(map(as_com, value)) if isinstance(value, list) else value


def main():
    if sys.platform == "win32":
        from xlwings import com_server, udfs

        server = com_server.XLPython()
    else:
        server, udfs = load_windows_engine()
    for line in sys.stdin:
        name, arguments = json.loads(line)
        if name == "generate":
            module, text = udfs.get_udf_module("xl_addin.udfs", None), io.StringIO()
            udfs.generate_vba_wrapper("xl_addin.udfs", module, text, SimpleNamespace(Name="live.xlsm"))
            declared = [f.__xlfunc__ for f in vars(module).values() if hasattr(f, "__xlfunc__")]
            answer = text.getvalue(), {f["name"]: [f["ret"]["doc"], *(a["doc"] for a in f["args"])] for f in declared}
        elif name == "echo":  # The cost of this pipe, for benchmarks.
            answer = as_com(arguments)
        else:
            answer = server.CallUDF("xl_addin.udfs", name, as_com(arguments))
        print(json.dumps(answer, allow_nan=False), flush=True)


if __name__ == "__main__":
    main()

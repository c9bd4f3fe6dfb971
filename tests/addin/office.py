"""A workbook open in headless LibreOffice. Needs LibreOffice's Python."""

import subprocess
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(300):
        try:
            context = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.2)
    raise TimeoutError("LibreOffice did not start")


@contextmanager
def opened(soffice, workbook, folder):
    pipe = uuid.uuid4().hex
    profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
    office = subprocess.Popen([soffice, profile, "--headless", "--norestore", f"--accept=pipe,name={pipe};urp;"])
    desktop = connect(pipe)
    try:
        options = (PropertyValue(Name="Hidden", Value=True), PropertyValue(Name="MacroExecutionMode", Value=4))
        book = desktop.loadComponentFromURL(Path(workbook).as_uri(), "_blank", 0, options)
        yield book
        book.close(True)
    finally:
        desktop.terminate()
        office.wait(60)

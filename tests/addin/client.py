"""Call worksheet functions the way the VBA does, through `windows_server`."""

import json
import subprocess
from pathlib import Path

MISSING = -2147352572
ERRORS = {"#DIV/0!": -2146826281, "#N/A": -2146826246, "#SPILL!": -2146826243}


class Client:
    def __init__(self, python):
        command = [python, "-m", "tests.addin.windows_server"]
        root = Path(__file__).parents[2]
        self.server = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __call__(self, name, *arguments):
        print(json.dumps([name, arguments]), file=self.server.stdin, flush=True)
        return json.loads(self.server.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.server.communicate()

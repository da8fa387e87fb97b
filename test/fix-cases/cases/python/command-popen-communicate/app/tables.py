import subprocess as sp


class Table:
    def __init__(self, text):
        self.text = text

    def select(self, fields):
        parts = ["cut", "-d,", "--fields=" + fields]
        process = sp.Popen(
            " ".join(parts),
            shell=True,
            stdin=sp.PIPE,
            stdout=sp.PIPE,
            stderr=sp.DEVNULL,
            universal_newlines=True,
        )
        output, _ = process.communicate(self.text)
        return process.returncode, output

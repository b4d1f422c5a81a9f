"""Run by each kernel as it starts, to list the files and folders that its page opens."""


def _record() -> None:
    import json
    import os
    import sys

    log = os.open(os.environ["BOOK_OPENED"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def hook(event: str, arguments: tuple[object, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir"):
            return
        # An import looks through the page's folder, whose other files are nothing to the page.
        if event != "open" and "importlib" in sys._getframe(1).f_code.co_filename:
            return
        if isinstance(path := arguments[0] or ".", str | bytes | os.PathLike):
            flags = arguments[-1]
            replaced = isinstance(flags, int) and bool(flags & (os.O_TRUNC | os.O_EXCL))
            line = json.dumps([os.path.abspath(os.fsdecode(path)), replaced])
            os.write(log, line.encode() + b"\n")

    sys.addaudithook(hook)


if __name__ == "__main__":
    _record()
    del _record

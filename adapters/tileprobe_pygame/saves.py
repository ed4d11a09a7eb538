"""What the game writes, renames and deletes. It all stays in memory, so that a reset undoes it."""

import builtins
import errno
import io
import os
import shutil
import stat
from collections.abc import Callable
from typing import Any


class SavedFile(io.BytesIO):
    def __init__(self, contents: dict[str, bytes | None], path: str) -> None:
        super().__init__(contents[path] or b"")
        self.contents = contents
        self.path = path

    def close(self) -> None:
        if not self.closed:
            self.contents[self.path] = self.getvalue()
        super().close()


def full_path(path: Any) -> str:
    return os.fsdecode(os.path.abspath(path))


class Saves:
    def __init__(self, note_a_reading: Callable[[str], None]) -> None:
        #: By path. A file that the game has deleted has none.
        self.contents: dict[str, bytes | None] = {}
        self.note_a_reading = note_a_reading
        self.real_open = builtins.open
        self.real_stat = os.stat
        vars(builtins)["open"] = vars(io)["open"] = self.open
        vars(os).update(stat=self.stat, remove=self.remove, unlink=self.remove, rename=self.rename, replace=self.rename)
        vars(shutil)["rmtree"] = self.remove_a_folder
        for name in ("exists", "isfile"):
            vars(os.path)[name] = self.asking_us_first(vars(os.path)[name])

    def is_ours(self, path: Any) -> bool:
        return bool(self.contents) and not isinstance(path, int) and full_path(path) in self.contents

    def asking_us_first(self, test: Callable[[Any], bool]) -> Callable[[Any], bool]:
        return lambda path: self.contents[full_path(path)] is not None if self.is_ours(path) else test(path)

    def read(self, path: Any) -> bytes:
        if not self.is_ours(path):
            with self.real_open(path, "rb") as original:
                return original.read()
        contents = self.contents[full_path(path)]
        if contents is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return contents

    def stat(self, path: Any, **options: Any) -> os.stat_result:
        if not self.is_ours(path):
            return self.real_stat(path, **options)
        return os.stat_result((stat.S_IFREG | 0o644, 0, 0, 1, 0, 0, len(self.read(path)), 0, 0, 0))

    def remove(self, path: Any, **_options: object) -> None:
        self.stat(path)
        self.contents[full_path(path)] = None

    def rename(self, old: Any, new: Any, **_options: object) -> None:
        contents = self.read(old)
        self.remove(old)
        self.contents[full_path(new)] = contents

    def remove_a_folder(self, folder: Any, *_arguments: object, **_options: object) -> None:
        on_disk = [os.path.join(holder, name) for holder, _, names in os.walk(folder) for name in names]
        saved = [path for path in self.contents if path.startswith(full_path(folder) + os.sep)]
        self.contents.update(dict.fromkeys(map(full_path, on_disk + saved)))

    def open(self, file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if isinstance(file, int) or "opener" in options or file == os.devnull:
            return self.real_open(file, mode, *arguments, **options)
        path = full_path(file)
        if path not in self.contents and not set(mode) & set("wax+"):
            self.note_a_reading(path)
            return self.real_open(file, mode, *arguments, **options)
        is_new = "w" in mode or ("r" not in mode and not os.path.exists(path))
        self.contents[path] = b"" if is_new else self.read(path)
        saved = SavedFile(self.contents, path)
        saved.seek(0, io.SEEK_END if "a" in mode else io.SEEK_SET)
        if "b" in mode:
            return saved
        return io.TextIOWrapper(saved, options.get("encoding"), newline=options.get("newline"))

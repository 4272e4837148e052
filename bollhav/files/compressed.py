"""Unpacking a compressed file, or a zip of one data file, to a temporary file."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import DEFAULT_BUFFER_SIZE
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

import pyarrow as pa

from bollhav.errors import DataError
from bollhav.files.layout import list_names

_ARROW_CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_SUFFIXES = (*_ARROW_CODECS, ".xz", ".zip")
_NOT_DATA = ("thumbs.db", "desktop.ini", "readme", "readme.txt", "readme.md", "license", "license.txt")
_CHUNK_BYTES = 2**20


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Gives the path of the file's plain content, under the inner file's name. A plain file is given as it is.

    The readers go through a file more than once, or seek in it, so one copy on disk costs less than unpacking for each
    pass. It also means that the checksum, which comes last, is checked before any row is read.
    """
    if path.suffix.lower() not in _SUFFIXES:
        yield path
        return
    if path.stat().st_size == 0:
        raise DataError("the file has no bytes: it is empty, as after a transfer that broke off")
    with TemporaryDirectory(prefix="bollhav-") as folder, unpacked(_unpack(path, Path(folder))) as plain:
        yield plain


def _unpack(path: Path, folder: Path) -> Path:
    suffix = path.suffix.lower()
    try:
        return _unzip(path, folder) if suffix == ".zip" else _decompress(path, folder)
    except DataError:
        raise
    except Exception as error:  # each codec has exceptions of its own
        if isinstance(error, OSError) and error.errno:
            raise DataError(f"it could not be unpacked to {folder.parent}: {error.strerror}") from None
        raise DataError(f"the file is cut short, damaged or not a {suffix} file ({error}); fetch it again") from None


def _decompress(path: Path, folder: Path) -> Path:
    suffix = path.suffix.lower()
    plain = folder / path.stem
    with plain.open("wb") as target:
        if suffix == ".xz":
            target.writelines(_xz_chunks(path))
        else:
            with pa.input_stream(str(path), compression=_ARROW_CODECS[suffix]) as source:
                shutil.copyfileobj(source, target, _CHUNK_BYTES)
    return plain


def _xz_chunks(path: Path) -> Iterator[bytes]:
    """Decompresses each stream of an .xz file. `lzma.open` would take a damaged second stream for the file's end."""
    from lzma import LZMADecompressor  # Python can be built without it

    decompressor = LZMADecompressor()
    with path.open("rb") as file:
        while packed := decompressor.unused_data or file.read(DEFAULT_BUFFER_SIZE):
            if decompressor.eof:
                decompressor = LZMADecompressor()
            yield decompressor.decompress(packed)
    if not decompressor.eof:
        raise EOFError("its end is missing")


def _unzip(path: Path, folder: Path) -> Path:
    with ZipFile(path) as archive:
        members = [member for member in archive.infolist() if _is_data(member)]
        if not members:
            raise DataError("the zip holds no data file")
        if len(members) > 1:
            names = list_names([member.filename for member in members])
            raise DataError(f"the zip holds {len(members)} files ({names}); unpack it, or zip one file by itself")
        try:
            return Path(archive.extract(members[0].filename, folder))
        except RuntimeError as error:  # a password, or a method such as Deflate64
            raise DataError(f"the zip cannot be opened ({error}); unpack it first") from None


def _is_data(member: ZipInfo) -> bool:
    """Whether a member is neither a folder, a note, nor something that macOS or Windows adds unasked."""
    path = PurePosixPath(member.filename.lower())
    return not (member.is_dir() or "__macosx" in path.parts or path.name.startswith(".") or path.name in _NOT_DATA)

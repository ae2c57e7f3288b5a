"""Every problem, kept in one SQLite file. A write is a transaction, so a kill leaves no half."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from autoopt.cli.typeset import typeset
from autoopt.result import Result
from autoopt.transcript import Box
from autoopt_desktop.problem import Draft, Problem, Sheet

FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS problems (
    key TEXT PRIMARY KEY, changed REAL NOT NULL, title TEXT NOT NULL, outcome TEXT NOT NULL,
    words TEXT NOT NULL, thumbnail BLOB NOT NULL, state TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS newest ON problems (changed);
CREATE TABLE IF NOT EXISTS pictures (
    key TEXT NOT NULL REFERENCES problems ON DELETE CASCADE, digest TEXT NOT NULL,
    content BLOB NOT NULL, PRIMARY KEY (key, digest)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class Entry:
    key: str
    changed: float
    title: str
    outcome: str
    thumbnail: bytes


class Store:
    """The file. Used from one thread."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._db = sqlite3.connect(path)
        try:
            if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise sqlite3.DatabaseError("it was written by a newer version of AutoOpt")
            # With these and the default journal, a deleted picture leaves nothing on the disk.
            self._db.executescript(
                "PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;"
                + _SCHEMA
            )
        except sqlite3.Error:
            self._db.close()
            raise

    def save(self, problem: Problem, outcome: str = "", thumbnail: bytes = b"") -> None:
        pictures = {_digest(sheet): sheet.content for sheet in problem.sheets}
        texts = [problem.text, *(draft.transcript.latex for draft in problem.drafts)]
        title = _title(problem)
        words = _searchable(" ".join([title, problem.name, outcome, *texts]))
        with self._db as db:
            db.execute(
                """INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET
                changed = iif(state = excluded.state, changed, excluded.changed),
                title = excluded.title, outcome = excluded.outcome, words = excluded.words,
                thumbnail = iif(length(excluded.thumbnail), excluded.thumbnail, thumbnail),
                state = excluded.state""",
                (problem.key, time.time(), title, outcome, words, thumbnail, _encode(problem)),
            )
            rows = db.execute("SELECT digest FROM pictures WHERE key = ?", (problem.key,))
            stored = {digest for (digest,) in rows}
            db.executemany(
                "DELETE FROM pictures WHERE key = ? AND digest = ?",
                [(problem.key, digest) for digest in stored - pictures.keys()],
            )
            db.executemany(
                "INSERT INTO pictures VALUES (?, ?, ?)",
                [(problem.key, digest, pictures[digest]) for digest in pictures.keys() - stored],
            )

    def load(self, key: str) -> Problem | None:
        row = self._db.execute("SELECT state FROM problems WHERE key = ?", (key,)).fetchone()
        pictures = self._db.execute("SELECT digest, content FROM pictures WHERE key = ?", (key,))
        return _decode(row[0], dict(pictures)) if row else None

    def search(self, query: str = "", most: int = 300) -> list[Entry]:
        """The newest entries whose name, text, LaTeX or outcome has every word of the query."""
        terms = [_searchable(term) for term in query.split()[:20]]
        rows = self._db.execute(
            "SELECT key, changed, title, outcome, thumbnail FROM problems WHERE 1"
            + " AND instr(words, ?)" * len(terms)
            + " ORDER BY changed DESC LIMIT ?",
            (*terms, most),
        )
        return [Entry(*row) for row in rows]

    def delete(self, key: str | None) -> None:
        """Delete one entry, or with None all of them."""
        with self._db as db:
            db.execute("DELETE FROM problems WHERE key = coalesce(?, key)", (key,))

    def close(self) -> None:
        self._db.close()


class History(QObject):
    """The store behind a thread, since a write waits for the disk."""

    changed = Signal()
    failed = Signal(str)
    _answered = Signal(object, object)

    def __init__(self, path: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._path = path
        self._store: Store | None = None
        self._thread = ThreadPoolExecutor(1)
        self._unsaved: dict[str, tuple[Problem, str, bytes]] = {}
        self._closed = False
        self._answered.connect(self._hand_over)

    def save(self, problem: Problem, outcome: str, thumbnail: bytes) -> None:
        def write(store: Store) -> None:
            # Keys can be struck faster than a disk commits, and only the last state matters.
            if latest := self._unsaved.pop(problem.key, None):
                store.save(*latest)

        self._unsaved[problem.key] = problem, outcome, thumbnail
        self._run(write, lambda _: self.changed.emit())

    def load(self, key: str, then: Callable[[Problem | None], None]) -> None:
        self._run(lambda store: store.load(key), then)

    def search(self, query: str, then: Callable[[list[Entry]], None]) -> None:
        self._run(lambda store: store.search(query), then)

    def delete(self, key: str | None) -> None:
        self._run(lambda store: store.delete(key), lambda _: self.changed.emit())

    def close(self) -> None:
        """Wait for what has not been written yet."""
        if not self._closed:
            self._closed = True
            self._thread.submit(lambda: self._store.close() if self._store else None)
            self._thread.shutdown()

    def _run(self, work: Callable[[Store], Any], then: Callable[[Any], None]) -> None:
        def run() -> None:
            try:
                self._store = self._store or Store(self._path)
                self._answered.emit(then, work(self._store))
            except (sqlite3.Error, OSError, ValueError, KeyError, TypeError) as error:
                self.failed.emit(
                    f"The history in {self._path} cannot be used ({error}), so problems are not "
                    "being saved. To start a new history, move that file elsewhere."
                )

        if not self._closed:
            self._thread.submit(run)

    def _hand_over(self, then: Callable[[Any], None], value: object) -> None:
        if not self._closed:
            then(value)


def _title(problem: Problem) -> str:
    """A pasted or captured picture has no name of its own, so its first words stand for it."""
    is_nameless = not problem.name or (problem.sheets and not Path(problem.name).suffix)
    start = (problem.text or (problem.draft.transcript.latex if problem.draft else ""))[:400]
    if not (is_nameless and start):
        return problem.name
    return (typeset(start) if "\\" in start else " ".join(start.split()))[:120]


def _digest(sheet: Sheet) -> str:
    return hashlib.sha256(sheet.content).hexdigest()


def _searchable(text: str) -> str:
    """Without case, spacing and subscript marks, so that "3x1" finds "3 x_{1}"."""
    return "".join(text.casefold().split()).translate(dict.fromkeys(map(ord, "_{}\\")))


def _encode(problem: Problem) -> str:
    sheets = [vars(sheet) | {"content": _digest(sheet)} for sheet in problem.sheets]
    drafts = [
        vars(draft) | {"transcript": Result(**vars(draft.transcript)).to_dict()}
        for draft in problem.drafts
    ]
    return json.dumps(vars(problem) | {"sheets": sheets, "drafts": drafts})


def _decode(state: str, pictures: dict[str, bytes]) -> Problem:
    plain = json.loads(state)
    plain["sheets"] = tuple(
        Sheet(**s | {"content": pictures[s["content"]], "crop": s["crop"] and Box(*s["crop"])})
        for s in plain["sheets"]
    )
    plain["drafts"] = tuple(
        Draft(
            Result.from_dict(draft["transcript"]).transcript,
            draft["offset"],
            draft["data"],
            {key: tuple(map(tuple, cells)) for key, cells in draft["tables"].items()},
            draft["roles"],
            tuple(draft["confirmed"]),
            draft["words_at"],
        )
        for draft in plain["drafts"]
    )
    return Problem(**plain)

"""Works out the answers that are wanted now: at once for a replay, on a thread for the daemon."""

import threading
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class Worker(Generic[Question, Answer]):
    """The last thing that `work` yields is the answer. It is dropped at any yield if it is not wanted."""

    def __init__(self, work: Callable[[Question], Iterator[Answer]], thread_name: str | None) -> None:
        self.serial = 0  # rises when an answer comes in later than its question
        self._work = work
        self._wanted: list[Question] = []
        self._answers: dict[Question, Answer] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._thread = (
            threading.Thread(target=self._run, name=thread_name, daemon=True) if thread_name else None
        )
        if self._thread:
            self._thread.start()

    def ask(self, questions: list[Question]) -> dict[Question, Answer]:
        """They are worked through in their order. One that is absent from the result is not yet answered."""
        with self._changed:
            self._wanted = questions
            if questions:
                self._answers = {one: self._answers[one] for one in questions if one in self._answers}
            while not self._thread and (question := self._next()):
                self._answer(question)
            self._changed.notify()
            return dict(self._answers) if questions else {}

    def close(self) -> None:
        with self._changed:
            self._closed, self._wanted = True, []
            self._changed.notify()
        if self._thread:
            self._thread.join(timeout=0.5)

    def _next(self) -> Question | None:
        return next((one for one in self._wanted if one not in self._answers), None)

    def _answer(self, question: Question) -> None:
        answered = {}
        for answer in self._work(question):
            if question not in self._wanted:
                return
            answered[question] = answer
        with self._changed:
            self._answers |= answered

    def _run(self) -> None:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._next())
                question = self._next()
            if question:
                self._answer(question)
                self.serial += 1

"""What a timer's `notify` is told when a model turns failing, late or undecided, and when it recovers."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from airflow.sdk import BaseNotifier, Context, Variable, conf

from airflow_provider_bollhav.links import ROUTE, page_path
from bollhav.api import digest
from bollhav.errors import DefinitionError

if TYPE_CHECKING:
    from bollhav.model import Contact
    from bollhav.state.notices import Turn

Notifier = Callable[[Any], object]  # an Airflow notifier is one too

_MOST_READERS_NAMED = 20
# For a mail notifier that is given none. Its own templates would tell only of the task.
_USUAL_MAIL = {"subject": "{{ notice.subject }}", "html_content": "{{ notice.html }}"}


@dataclass(frozen=True)
class Notice:
    """One model's turn for the worse, or its recovery. A notifier finds it in its context as `notice`."""

    model: str
    """The model's full name. Where health cannot be told, it is `The health check of` and the DAG's id."""
    condition: str
    """`failing`, `late`, `undecided` or `recovered`."""
    since: datetime
    """When the trouble began."""
    cause: str
    """The root cause, as a sentence. After a recovery it is empty, unless something else is wrong."""
    owners: Sequence[str]
    """The names of the model's owners."""
    emails: Sequence[str]
    """The addresses of those owners who have one."""
    held_up: Sequence[str]
    """The readers that are in trouble only because of this model. They get no notice of their own."""
    link: str
    """The address of the model on the page."""

    @classmethod
    def of(cls, turn: Turn) -> Notice:
        """Returns the notice that tells of a turn."""
        health = turn.health
        return cls(
            model=health.name,
            condition="recovered" if turn.has_recovered else health.condition.value,
            since=turn.since,
            cause=health.cause,
            owners=[owner.name for owner in health.owners],
            emails=[owner.email for owner in health.owners if owner.email],
            held_up=list(turn.held_up),
            link=f"{_page_url()}?{urlencode({'model': health.name})}",
        )

    @classmethod
    def of_outage(cls, dag_id: str, cause: str, since: datetime, owners: Sequence[Contact]) -> Notice:
        """Returns the notice that a timer cannot tell its models' health or, with no cause, that it can again."""
        return cls(
            model=f"The health check of {dag_id}",
            condition="failing" if cause else "recovered",
            since=since,
            cause=cause,
            owners=list(dict.fromkeys(owner.name for owner in owners)),
            emails=list(dict.fromkeys(owner.email for owner in owners if owner.email)),
            held_up=[],
            link=_page_url(),
        )

    @property
    def subject(self) -> str:
        """One line, such as `shop.raw.orders is late`."""
        verb = "has" if self.condition == "recovered" else "is"
        return " ".join(f"{self.model} {verb} {self.condition}".split())

    @property
    def text(self) -> str:
        """The whole notice as plain text."""
        return "\n".join([*self._lines(), self.link])

    @property
    def html(self) -> str:
        """The whole notice as HTML, in which names and errors are escaped."""
        paragraphs = [*map(escape, self._lines()), f'<a href="{escape(self.link)}">Open the page</a>']
        return "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)

    def _lines(self) -> list[str]:
        readers = ", ".join(self.held_up[:_MOST_READERS_NAMED])
        if len(self.held_up) > _MOST_READERS_NAMED:
            readers += f" and {len(self.held_up) - _MOST_READERS_NAMED} more"
        facts = {
            "Still to mend" if self.condition == "recovered" else "Cause": self.cause,
            "Held up by it": readers,
            "Owners": ", ".join(self.owners),
        }
        opening = f"{self.subject}. The trouble began at {self.since.astimezone(UTC):%Y-%m-%d %H:%M} UTC."
        return [opening, *(f"{label}: {fact}" for label, fact in facts.items() if fact)]


def listed(notify: Notifier | Sequence[Notifier] | None) -> list[Notifier]:
    """Returns the notifiers as a list, and refuses one that could never send."""
    notifiers: list[Any] = list(notify) if isinstance(notify, list | tuple) else [] if notify is None else [notify]
    for notifier in notifiers:
        if not callable(notifier) or isinstance(notifier, type) or inspect.iscoroutinefunction(notifier):
            raise DefinitionError(
                f"notify takes a notifier object, a plain function of the context, or a list of them, not {notifier!r}"
            )
    return notifiers


def tell_of_outage(notifier: Notifier, context: Context, channel: str, cause: str, owners: Sequence[Contact]) -> None:
    """Tells a channel once that health cannot be told, and once that it can again, which is when `cause` is empty."""
    # State may be what is out of reach, so Airflow has to remember this one.
    key = f"bollhav_outage_{digest(channel)}"
    told = Variable.get(key, default=None)
    if bool(cause) == bool(told):
        return
    since = datetime.fromisoformat(told) if told else datetime.now(UTC)
    _send(notifier, context, Notice.of_outage(context["dag"].dag_id, cause, since, owners))
    if cause:
        Variable.set(key, since.isoformat(), f"Since when {channel} has been unable to tell its models' health")
    else:
        Variable.delete(key)


def send(notifier: Notifier, context: Context, turn: Turn) -> None:
    """Sends the notice of a turn, and raises if that fails."""
    _send(notifier, context, Notice.of(turn))


def _send(notifier: Notifier, context: Context, notice: Notice) -> None:
    with_notice: Any = {**context, "notice": notice}
    if isinstance(notifier, BaseNotifier):
        # Rendering replaces a notifier's templates, so the next notice would repeat this one's text.
        notifier = copy.deepcopy(notifier)
        for field, template in _USUAL_MAIL.items():
            if field in notifier.template_fields and getattr(notifier, field) is None:
                setattr(notifier, field, template)
    notifier(with_notice)


def _page_url() -> str:
    airflow_url = (conf.get("api", "base_url", fallback="") or "http://localhost:8080").rstrip("/")
    return f"{airflow_url}/plugin/{ROUTE}{page_path()}"

"""Every view names who may open it. `ClosedByDefault` turns away any that does not."""

from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from typing import Any, TypedDict, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.db.models import BigIntegerField, Exists, Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.models import User
from cases import access, clock
from cases.access import Who
from cases.models import Case
from reviews.models import Application
from reviews.services.lapses import settle

View = Callable[..., HttpResponseBase]
AnyView = TypeVar("AnyView", bound=View)
PUBLIC = "anyone"
_WAYS_TO_CASE = ("case", "application__case", "violation__case", "assurance__case", "permit__case", "parent")


class By(TypedDict):
    actor: User
    now: datetime


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def by(request: HttpRequest) -> By:
    """The actor and time that a service takes."""
    return {"actor": user_of(request), "now": clock.now()}


def _ruled(view: AnyView, rule: str) -> AnyView:
    view.rule = rule  # type: ignore[attr-defined]
    return view


def public(view: AnyView) -> AnyView:
    return _ruled(view, PUBLIC)


def signed_in(view: AnyView) -> AnyView:
    return _ruled(view, "anyone signed in")


def staff_view(who: Who) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not user_of(request).holds(*who.staff):
                raise PermissionDenied(f"Only {who.described} can open this page.")
            return view(request, **arguments)

        return _ruled(guarded, who.described)

    return decorate


def about(model: type[Model], needs: Who) -> Callable[[View], View]:
    """Finds the record that the URL's `pk` or `number` names, settles its case, and checks the user against it."""
    records = _with_case(model)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            lookup = {key: arguments.pop(key) for key in ("pk", "number") if key in arguments}
            if lookup.get("pk", 0) > BigIntegerField.MAX_BIGINT:  # SQLite would raise, where the key is a foreign one.
                raise Http404
            record: Any = get_object_or_404(records, **lookup)
            application = record if isinstance(record, Application) else getattr(record, "application", None)
            case = record if isinstance(record, Case) else (application or record).case
            user, now = user_of(request), clock.now()
            can = request.can = Can(user, case)  # type: ignore[attr-defined]
            # Not found, rather than forbidden: a stranger learns nothing, and staff learn nothing of drafts.
            if not can.do(access.ANYONE_ON_CASE) or (application and not application.submission_id and not can.party):
                raise Http404
            if not can.do(needs):
                raise PermissionDenied(f"Only {needs.described} can open this page.")
            if _time_has_run_out(case, clock.day_of(now)):
                settle(case, now)
                record = get_object_or_404(records, **lookup)
            return view(request, record, **arguments)

        return _ruled(guarded, needs.described)

    return decorate


def _with_case(model: type[Model]) -> QuerySet[Any]:
    """With the rows that every page about such a record goes on to read."""
    records = model._default_manager.all()
    if model is Application:
        return records.select_related("case", "period", "submission", "assignee", "permit", "about_permit")
    links = {field.name for field in model._meta.concrete_fields}
    wanted = [path for path in _WAYS_TO_CASE if path.partition("__")[0] in links]
    return records.select_related(wanted[0]) if wanted else records


def _time_has_run_out(case: Case, today: date) -> bool:
    lapsed, expired = case.applications.past_due(today), case.permits.past_expiry(today)
    return Case.objects.filter(Exists(lapsed) | Exists(expired), pk=case.pk).exists()


class Can:
    """What this user may do on this case. Templates use it to show only the buttons that will work."""

    def __init__(self, user: User, case: Case) -> None:
        places = access.roles_on(case, user)
        self._user, self._case, self._places = user, case, places
        self.audiences = access.audiences_with(user, case, places)
        self.party = self.do(access.APPLICANT)
        self.staff = self.do(access.STAFF)
        self.review = self.do(access.REVIEWER)
        self.clerk = self.do(access.CLERK)
        self.desk = self.do(access.DESK)
        self.inspect = self.do(access.FIELD)
        self.file = self.do(access.APPLICANT_OR_DESK)
        self.manage_people = self.do(access.OWNER_OR_DESK)

    def do(self, who: Who) -> bool:
        return who.allows_with(self._user, self._case, self._places)


def can_of(request: HttpRequest) -> Can:
    return cast(Can, request.can)  # type: ignore[attr-defined]

"""The ORM, reading each queryset by itself, is the reference."""

from datetime import date
from decimal import Decimal

from django.db import connection, transaction
from django.db.models import Count, Exists, OuterRef

from cases.access import is_party
from cases.models import Case, Event, Office
from cases.reading import only_reading
from cases.together import attach_all, counted, one_of, prepared, prepared_on_case, together
from reviews.models import Application, Submission


def values_of(record):
    return {name: (type(value), str(value)) for name, value in vars(record).items() if name != "_state"}


def test_rows_come_back_as_the_orm_gives_them_in_one_query(village, django_assert_num_queries):
    first = village.file(title='100% "Barn" \\ é [1]')
    village.file(title="[1, 2]")
    Application.objects.filter(pk=first.pk).update(corrected_sq_ft=Decimal("999999999999.10"), late=True)
    reads = {
        "applications": Application.objects.select_related("case", "period", "assignee").order_by("-pk"),
        "submissions": Submission.objects.all(),
        "events": Event.objects.defer("detail").reverse()[:3],
        "cases": Case.objects.annotate(
            happenings=Count("events"), has_lots=Exists(Case.objects.filter(parent=OuterRef("pk")))
        ).order_by("title"),
    }
    with django_assert_num_queries(1):
        found = together(**reads)
        related = [(values_of(each.case), values_of(each.period), each.assignee) for each in found["applications"]]
    for name, rows in reads.items():
        assert found[name] and list(map(values_of, found[name])) == list(map(values_of, rows))
    assert related == [(values_of(each.case), values_of(each.period), None) for each in reads["applications"]]


def test_tuples_counts_and_nothing(village, django_assert_num_queries):
    case = village.file().case
    with django_assert_num_queries(1):
        found = together(
            days=Application.objects.values_list("period__due_on", "late", "case__title"),
            number=counted(Case.objects.all()),
            some=one_of(Case.objects.all()),
            none=one_of(Case.objects.filter(title="Other")),
            impossible=Case.objects.filter(pk__in=[]),
            own=case.applications.all(),
        )
        assert found.pop("own")[0].case is case
    days = [(date(2027, 3, 15), False, "Pole barn")]
    assert found == {"days": days, "number": [1], "some": [(case.pk,)], "none": [], "impossible": []}


def test_a_prepared_read_keeps_its_sql_and_never_its_rows(village):
    built = []

    @prepared
    def titled(title):
        built.append(title)
        return {"cases": Case.objects.filter(title=title)}

    assert titled("Shed") == {"cases": []}
    case = village.file(title="Shed").case
    assert titled("Shed") == {"cases": [case]} and titled("Barn") == {"cases": []}
    assert built == ["Shed", "Barn"]


def test_a_prepared_read_outlives_a_rollback_and_its_connection(live_village):
    every = prepared(lambda: {"cases": Case.objects.filter(title__contains="%").values_list("title", flat=True)})
    with transaction.atomic():
        Case.objects.create(number="SW-0", title="5%")
        assert every() == {"cases": ["5%"]}
        transaction.set_rollback(True)
    assert every() == {"cases": []}
    connection.close()
    assert every() == {"cases": []}


def test_one_kept_statement_serves_each_case_its_own_rows(village):
    first, second, built = village.file_on_paper(), village.file_on_paper(), []

    @prepared_on_case
    def filed(case):
        built.append(case)
        return {"own": case.applications.all(), "listed": Application.objects.filter(case__in=[case.pk])}

    for each in (first, second):
        assert filed(each.case) == {"own": [each], "listed": [each]}
    assert len(built) == 1


def test_attached_rows_are_served_without_a_query(village, django_assert_num_queries):
    filed, empty = village.file(), Case.objects.create(number="SW-0")
    found = together(cases=Case.objects.order_by("pk"), applications=Application.objects.all())
    with django_assert_num_queries(0):
        attach_all(found["cases"], "applications", found["applications"])
        assert {case: list(case.applications.all()) for case in found["cases"]} == {filed.case: [filed], empty: []}
        assert found["applications"][0].case is found["cases"][0]


def test_attached_rows_still_answer_as_a_queryset(village, django_assert_num_queries):
    first, other = village.file(), village.file()
    found = together(cases=Case.objects.order_by("pk"), applications=Application.objects.all())
    attach_all(found["cases"], "applications", found["applications"])
    theirs = found["cases"][0].applications
    with django_assert_num_queries(0):
        assert (theirs.count(), theirs.exists(), theirs.all()[0]) == (1, True, first)
    assert list(theirs.filter(pk__in=[first.pk, other.pk])) == [first]
    assert list(Application.objects.filter(pk__in=theirs.all())) == [first]


def test_a_question_is_asked_once_only_while_a_page_reads(village, django_assert_num_queries):
    case = village.file().case
    with django_assert_num_queries(2), only_reading():
        assert [is_party(user, case) for user in (village.owner, village.clerk) * 2] == [True, False] * 2
    case.parties.update(ended_on=date(2027, 3, 1))
    assert not is_party(village.owner, case)


def test_the_office_is_read_once_only_while_a_page_reads(village, django_assert_num_queries):
    with django_assert_num_queries(1), only_reading():
        assert Office.load() is Office.load()
    village.configure(name="Town of Example")
    assert Office.load().name == "Town of Example"

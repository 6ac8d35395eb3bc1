"""Design summaries: one that a reviewer has questioned, and one that its engineer is still working on."""

from collections.abc import Callable
from decimal import Decimal

from demo.cast import Owner
from demo.folder import Folder
from demo.stage import Stage, Story
from reviews.design.columns import tables
from reviews.design.reading import ABSENT, Typed, with_pasted
from reviews.models import Submission
from reviews.models.design import ReleaseRate
from reviews.services import design, design_review, filing, release_rates
from reviews.services.versions import Signature

# Rows as an engineer would paste them, in the order of each table's columns.
_OFFICE_PARK = {
    "erosion": "4.2,4,yes,40,yes",
    "rainfall": "2.4,2.7,3.81,,6.18,yes",
    "predevelopment": "North field,cropland,B,69\nSouth woods,woodland,C,70",
    "peaks": "North culvert,1.6,2.4,6.1,16.2,0.26,0.31,0.84,5.8\nSouth ditch,0.47,0.69,1.7,4.4,0.45,0.66,1.76,4.3",
    "pollutants": "North culvert,new,84,76\nSouth ditch,new,81,71",
    "fueling": "no",
    "infiltration": "North culvert,58,470000,330000,,5.2,4800\nSouth ditch,12,121000,112000,,1.3,,no",
    "practices": "Rain garden,North culvert,parking,yes,6.5,3,24,,,no,no,no,no,,,yes,2400,310",
    "waters": "Cattail marsh,degraded_wetland,,42,220,,no",
    "channels": "South swale,1.3,4,10",
    "buildings": "Office A,yes,no,,,918.5,914.2,4.2,85",
    "access": "Wet pond,12,0",
    "basins": "North field,before,North culvert,5.2,69,22\nSouth woods,before,South ditch,1.3,70,20\n"
    "Offices,after,Wet pond\nSouth lawn,after,South ditch,1.3,70,21",
    "covers": "Offices,impervious,B,3\nOffices,open_space_good,B,2.2",
    "segments": "Offices,sheet,100,0.02,dense_grass\nOffices,paved,380,0.01",
    "ponds": "Wet pond,North culvert",
    "stages": "Wet pond,910,0\nWet pond,912,17000\nWet pond,914,41000\nWet pond,916,73000",
    "outlets": "Wet pond,orifice,910,3\nWet pond,sharp_weir,912.5,,1\nWet pond,broad_weir,914.5,,10",
    "conduits": "Pond outlet pipe,0.01,0.013,5.8,18\nSouth swale,0.015,0.035,1.8,,2,4,1",
}
_GARDEN_CENTER = {
    "erosion": "3.6,6,no,,yes",
    "peaks": "Road ditch,0.9,1.3,3.1,7.6,0.6,0.9,1.1,1.6,2.4,Sample Creek\nBack lot line,0.2,0.3,0.8,2.1,0.2,0.3,0.9,2",
    "pollutants": "Road ditch,redevelopment,52,34\nBack lot line,redevelopment,44,31",
}


def _typed(pasted: dict[str, str], *absent: str) -> Typed:
    def rows(name: str, text: str) -> list[dict[str, str]]:
        table = tables()[name]
        if table.most:
            return with_pasted(table, [], text)
        return [dict(zip((column.name for column in table.columns), text.split(","), strict=False))]

    return {**{name: rows(name, text) for name, text in pasted.items()}, ABSENT: list(absent)}


def questioned(stage: Stage) -> Story:
    """One miss is a comment, one is accepted, and one is left for the visitor."""
    yield 9
    job = Folder(
        stage,
        "Prairie Gate Office Park",
        Owner("Lena Brandt", "880 Prairie Gate Road", 71, "Prairie Gate Sample Holdings LLC", "llc"),
        tax_keys=["EXLK 0467.002"],
        description="Build two office buildings with parking, a wet pond and a rain garden.",
        disturbed_sq_ft=283000,
        new_impervious_sq_ft=137000,
    )
    job.start()
    design.save(job.application, _typed(_OFFICE_PARK, "roads"), **job.as_filer)
    job.invite_owner()
    signature = Signature(Submission.Method.ONLINE, job.owner.name, "Member")
    filing.submit(job.application, signature=signature, **stage.by(job.owner.user))
    yield 8
    job.take_in()
    yield 3
    design_review.comment_on(job.application, "peaks/south ditch/10-year peak flow", **job.as_reviewer)
    reason = "This point drains lawn and woods. More treatment would mean clearing mature oaks."
    design_review.accept(job.application, "pollutants/south ditch/Phosphorus removed", reason=reason, **job.as_reviewer)
    job.approve_agreement()
    job.ask("The pond works well. One peak flow needs another look.")


def still_designing(stage: Stage) -> Story:
    yield 2
    rate = ReleaseRate(
        watershed="Sample Creek", rate_10=Decimal("0.5"), rate_100=Decimal("0.7"), approved_on=stage.ago(200)
    )
    release_rates.keep_rate(rate, **stage.by(stage.reviewer))
    job = Folder(
        stage,
        "Fieldstone Garden Center",
        Owner("Omar Haddad", "1520 County Line Road", 72, "Fieldstone Sample Gardens LLC", "llc"),
        tax_keys=["EXLK 0471.019"],
        description="Replace the sales yard and parking lot, and add a greenhouse.",
        disturbed_sq_ft=98000,
        new_impervious_sq_ft=26000,
    )
    job.start(with_documents=False)
    design.save(job.application, _typed(_GARDEN_CENTER), **job.as_filer)


STORIES: list[Callable[[Stage], Story]] = [questioned, still_designing]
